//! Puts a build's files in place, all of them or none.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

use super::manifest::GENERATOR;
use crate::base::Diagnostic;
use crate::files::read_ordinary;

/// How the name of a file that is not in place yet starts and ends.
const STAGED: (&str, &str) = (".cropmark-", ".part");
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub struct Output {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn json(name: &str, value: &impl serde::Serialize) -> Result<Self, Diagnostic> {
        let mut bytes = serde_json::to_vec_pretty(value).map_err(Diagnostic::fault)?;
        bytes.push(b'\n');
        Ok(Self { name: name.into(), bytes })
    }
}

/// Files written under temporary names, so that a full disk or a killed build leaves the earlier
/// ones whole.
pub struct Staging<'f> {
    folder: &'f Path,
    /// The files there that an earlier run of this kind wrote. Those not written again are removed.
    earlier: HashSet<String>,
    files: Vec<(TempPath, String)>,
}

impl<'f> Staging<'f> {
    pub fn new(
        folder: &'f Path,
        earlier: impl IntoIterator<Item = String>,
    ) -> Result<Self, Diagnostic> {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        remove_leftovers(folder);
        Ok(Self { folder, earlier: earlier.into_iter().collect(), files: Vec::new() })
    }

    pub fn add(&mut self, output: &Output) -> Result<(), Diagnostic> {
        let path = self.folder.join(&output.name);
        if !self.earlier.remove(&output.name) && is_someone_elses(&path) {
            return Err(Diagnostic::error(
                format!("`{}` is in the way, and cropmark did not write it", path.display()),
                "move it away, or choose another folder with --out",
            ));
        }
        let staged =
            stage(self.folder, &path, &output.bytes).map_err(|error| unwritable(&path, error))?;
        self.files.push((staged, output.name.clone()));
        Ok(())
    }

    /// Waits for the disk, so that not even a power cut leaves an empty file in an old one's place.
    pub fn sync(&self) -> Result<(), Diagnostic> {
        let sync = |file: &Path| File::options().write(true).open(file)?.sync_all();
        self.files.iter().try_for_each(|(file, name)| {
            sync(file).map_err(|error| unwritable(&self.folder.join(name), error))
        })
    }

    pub fn commit(mut self) -> Result<(), Diagnostic> {
        let stale: Vec<PathBuf> = self.earlier.iter().map(|name| self.folder.join(name)).collect();
        for path in &stale {
            check_unlocked(path).map_err(|error| unwritable(path, error))?;
        }
        for path in &stale {
            match fs::remove_file(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(unwritable(path, error));
                }
                _ => {}
            }
        }
        // The manifest goes first, so that even after a kill it names every file that is ours.
        self.files.sort_by_key(|(_, name)| !name.ends_with("manifest.json"));
        self.files.into_iter().try_for_each(|(file, name)| {
            let path = self.folder.join(name);
            file.persist(&path).map_err(|error| unwritable(&path, error.error))
        })
    }
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(
        format!("cannot write `{}`: {error}", path.display()),
        "close it in your viewer, free some disk space, or choose another folder with --out",
    )
}

/// A file that a viewer has locked must stop the build before any other is replaced.
fn check_unlocked(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(file) if file.is_file() || file.is_dir() => {
            File::options().write(true).open(path).map(drop)
        }
        _ => Ok(()),
    }
}

fn stage(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    check_unlocked(path)?;
    // Unlike the default, `create_new` gives the permissions of an ordinary file.
    let mut file: NamedTempFile = tempfile::Builder::new()
        .prefix(STAGED.0)
        .suffix(STAGED.1)
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Of builds that were killed. A newer one may belong to a build that is still running.
fn remove_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staged = entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(STAGED.0) && name.ends_with(STAGED.1));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_staged && age().is_some_and(|age| age > ABANDONED_AFTER) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// For a file that no manifest lists. Our PDFs say who made them.
fn is_someone_elses(path: &Path) -> bool {
    let is_our_pdf = || {
        let pdf = lopdf::Document::load_mem(&read_ordinary(path).ok()?).ok()?;
        let info = pdf.dereference(pdf.trailer.get(b"Info").ok()?).ok()?.1.as_dict().ok()?;
        Some(lopdf::decode_text_string(info.get(b"Creator").ok()?).ok()? == GENERATOR)
    };
    fs::symlink_metadata(path).is_ok_and(|file| file.len() > 0 && !file.is_dir())
        && is_our_pdf() != Some(true)
}

/// The manifest and the files that it lists, if it is one of ours.
pub fn written_earlier(folder: &Path, manifest: &str) -> Vec<String> {
    #[derive(serde::Deserialize)]
    struct Listing {
        generator: String,
        files: Vec<Listed>,
    }
    #[derive(serde::Deserialize)]
    struct Listed {
        path: String,
        #[serde(default)]
        pages: Vec<ListedPage>,
    }
    #[derive(serde::Deserialize)]
    struct ListedPage {
        cut_file: Option<String>,
    }
    // A downloaded project may come with a manifest that names anything.
    let is_in_folder =
        |name: &String| Path::new(name).file_name().is_some_and(|file| file == name.as_str());
    let listing = read_ordinary(&folder.join(manifest))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Listing>(&bytes).ok());
    let files =
        listing.filter(|listing| listing.generator == GENERATOR).map(|listing| listing.files);
    files
        .map(|files| {
            files
                .into_iter()
                .flat_map(|file| {
                    file.pages.into_iter().filter_map(|page| page.cut_file).chain([file.path])
                })
                .filter(is_in_folder)
                .chain([manifest.into()])
                .collect()
        })
        .unwrap_or_default()
}
