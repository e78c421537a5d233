//! Puts a build's files in place, all of them or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::manifest::GENERATOR;
use crate::base::Diagnostic;

pub struct Output {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Output {
    pub fn json(name: &str, value: &impl serde::Serialize) -> Result<Self, Diagnostic> {
        let text = serde_json::to_string_pretty(value).map_err(Diagnostic::fault)?;
        Ok(Self { name: name.into(), bytes: (text + "\n").into() })
    }
}

/// Files written under temporary names, so that a full disk or a killed build leaves the earlier
/// ones whole.
pub struct Staging<'f> {
    folder: &'f Path,
    files: Vec<(TempPath, PathBuf)>,
}

impl<'f> Staging<'f> {
    pub fn new(folder: &'f Path) -> Result<Self, Diagnostic> {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        Ok(Self { folder, files: Vec::new() })
    }

    pub fn add(&mut self, output: &Output) -> Result<(), Diagnostic> {
        let path = self.folder.join(&output.name);
        let staged =
            stage(self.folder, &path, &output.bytes).map_err(|error| unwritable(&path, error))?;
        self.files.push((staged, path));
        Ok(())
    }

    /// Removes the `stale` files, and puts the new ones in place.
    pub fn commit(self, stale: &[String]) -> Result<(), Diagnostic> {
        for path in stale.iter().map(|name| self.folder.join(name)) {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(unwritable(&path, error));
                }
                _ => {}
            }
        }
        self.files.into_iter().try_for_each(|(file, path)| {
            file.persist(&path).map_err(|error| unwritable(&path, error.error))
        })
    }
}

/// Writes `outputs`, and removes the `stale` files.
pub fn replace<'o>(
    folder: &Path,
    outputs: impl IntoIterator<Item = &'o Output>,
    stale: &[String],
) -> Result<(), Diagnostic> {
    let mut staging = Staging::new(folder)?;
    outputs.into_iter().try_for_each(|output| staging.add(output))?;
    staging.commit(stale)
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(
        format!("cannot write `{}`: {error}", path.display()),
        "close it in your viewer, free some disk space, or choose another folder with --out",
    )
}

fn stage(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // A file that a viewer has locked must stop the build before any other is replaced.
    if path.exists() {
        File::options().write(true).open(path)?;
    }
    // Unlike the default, `create_new` gives the permissions of an ordinary file.
    let mut file: NamedTempFile = tempfile::Builder::new()
        .prefix(".cropmark-")
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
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
    let listing = fs::read(folder.join(manifest))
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
