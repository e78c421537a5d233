//! Saves the editor's changes: only within the game's folder, and only over what the editor read.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use cropmark_engine::unstable::Write;
use cropmark_engine::{Diagnostic, tr};
use tempfile::TempPath;

use super::Disk;
use super::fence::{LARGEST_OUTPUT, read_ordinary, stays_inside, unlinked};
use super::staging::{check_unlocked, stage};

/// Every file is on the disk, under another name, before the first is replaced.
pub fn apply(disk: &Disk, writes: &[Write]) -> Result<(), Diagnostic> {
    let staged = writes.iter().map(|write| prepare(disk, write)).collect::<Result<Vec<_>, _>>()?;
    // Held until the new files are stamped, so that they do not count as changed outside.
    let mut inputs = disk.inputs();
    for (Write { path, before, .. }, (full, _)) in writes.iter().zip(&staged) {
        if read_ordinary(full, LARGEST_OUTPUT).ok() != *before {
            let message =
                tr!("`{path}` has just been changed outside, so it was left as it is", path);
            return Err(Diagnostic::error(message, tr!("make the change again")));
        }
    }
    for (write, (full, file)) in writes.iter().zip(staged) {
        file.map_or_else(|| fs::remove_file(&full), |file| fs::rename(&file, &full))
            .map_err(|error| unsaved(&write.path, error))?;
        disk.readable(&write.path)?.ancestors().for_each(|path| inputs.restamp(path));
    }
    Ok(())
}

/// A link within the folder stays a link.
fn prepare(
    disk: &Disk,
    Write { path, after, .. }: &Write,
) -> Result<(PathBuf, Option<TempPath>), Diagnostic> {
    let inside = Some(Path::new(path)).filter(|path| stays_inside(path));
    let inside = inside.and_then(|path| unlinked(&disk.folder, path)).ok_or_else(|| {
        let message = tr!("`{path}` leads outside the game's folder", path);
        Diagnostic::error(message, tr!("edit that file with another program"))
    })?;
    let full = Path::new(".").join(&disk.folder).join(inside);
    let staged = |bytes: &Vec<u8>| {
        let folder = full.with_file_name("");
        fs::create_dir_all(&folder)?;
        check_unlocked(&full)?;
        let file = stage(&folder, bytes)?;
        File::options().write(true).open(&file)?.sync_all()?;
        if let Ok(old) = fs::metadata(&full) {
            fs::set_permissions(&file, old.permissions())?;
        }
        Ok(file)
    };
    let file = after.as_ref().map(staged).transpose().map_err(|error| unsaved(path, error))?;
    Ok((full, file))
}

fn unsaved(path: &str, error: io::Error) -> Diagnostic {
    Diagnostic::error(
        tr!("cannot write `{path}`: {error}", path, error),
        tr!("close it in other programs, or free some disk space"),
    )
}
