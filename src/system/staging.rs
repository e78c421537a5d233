//! Puts a build's files in place, all of them or none.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cropmark_engine::tr;
use cropmark_engine::unstable::{folded, is_our_pdf};
use cropmark_engine::{Diagnostic, Output};
use tempfile::{NamedTempFile, TempPath};

use super::fence::{LARGEST_OUTPUT, read_ordinary};

/// How the name of a file that is not in place yet starts and ends.
const STAGED: (&str, &str) = (".cropmark-", ".part");
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Files written under temporary names, so that a full disk or a killed build leaves the earlier
/// ones whole.
pub struct Staging {
    folder: PathBuf,
    /// By their `folded` names: the files there that an earlier run of this kind wrote. Those not
    /// written again are removed.
    earlier: HashMap<String, String>,
    files: Vec<(TempPath, String)>,
}

impl Staging {
    pub fn new(folder: &Path) -> Self {
        remove_leftovers(folder);
        Self { folder: folder.into(), earlier: HashMap::new(), files: Vec::new() }
    }

    pub fn replaces(&mut self, earlier: &str) {
        self.earlier.insert(folded(earlier), earlier.into());
    }

    pub fn add(&mut self, Output { name, bytes, .. }: &Output) -> Result<(), Diagnostic> {
        fs::create_dir_all(&self.folder).map_err(|error| unwritable(&self.folder, error))?;
        let path = self.folder.join(name);
        check_unlocked(&path).map_err(|error| unwritable(&path, error))?;
        let is_ours = match self.earlier.get(&folded(name)) {
            Some(earlier) if earlier == name => self.earlier.remove(&folded(name)).is_some(),
            // Where case is ignored, a card that was renamed only in case finds its old file in its place.
            Some(earlier) => {
                self.folder.join(earlier).canonicalize().ok() == path.canonicalize().ok()
            }
            None => false,
        };
        if !is_ours && is_someone_elses(&path) {
            return Err(Diagnostic::error(
                tr!("`{path}` is in the way, and cropmark did not write it", path = path.display()),
                tr!("move it away, or choose another folder with --out"),
            ));
        }
        let staged = stage(&self.folder, bytes).map_err(|error| unwritable(&path, error))?;
        self.files.push((staged, name.clone()));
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
        let stale: Vec<PathBuf> =
            self.earlier.values().map(|name| self.folder.join(name)).collect();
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
            fs::rename(&file, &path).map_err(|error| unwritable(&path, error))
        })
    }
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(
        tr!("cannot write `{path}`: {error}", path = path.display(), error),
        tr!("close it in your viewer, free some disk space, or choose another folder with --out"),
    )
}

/// A file that a viewer has locked must stop the build before any other is replaced.
pub(super) fn check_unlocked(path: &Path) -> io::Result<()> {
    let mut replacing = File::options();
    // Most Windows viewers let others write to an open file, but not delete or replace it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut replacing, {
        use windows_sys::Win32::Storage::FileSystem::{DELETE, FILE_GENERIC_WRITE};
        FILE_GENERIC_WRITE | DELETE
    });
    match fs::symlink_metadata(path) {
        Ok(file) if file.is_file() || file.is_dir() => replacing.write(true).open(path).map(drop),
        _ => Ok(()),
    }
}

pub(super) fn stage(folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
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

/// For a file that no manifest lists.
fn is_someone_elses(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.len() > 0 && !file.is_dir())
        && !read_ordinary(path, LARGEST_OUTPUT).is_ok_and(|bytes| is_our_pdf(&bytes))
}
