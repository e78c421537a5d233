//! Keeps a project to its own folder, since it may be a stranger's, and its files to a sane size.

use cropmark_engine::tr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// In bytes, for what is read back from an output folder.
pub const LARGEST_OUTPUT: u64 = 1_000_000_000;

/// Where a path really leads, through any links, even if its end does not exist yet.
fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let existing = path
        .ancestors()
        .find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    existing.map_or_else(|| path.clone(), |(start, rest)| start.join(rest))
}

pub fn is_within(path: &Path, folder: &Path) -> bool {
    real(path).strip_prefix(real(folder)).is_ok_and(stays_inside)
}

/// `path` with its links followed, unless they lead out of `folder`, which it starts from.
pub fn unlinked(folder: &Path, path: &Path) -> Option<PathBuf> {
    Some(real(&folder.join(path)).strip_prefix(real(folder)).ok()?.to_owned())
        .filter(|path| stays_inside(path))
}

/// By its spelling alone.
pub fn stays_inside(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A path as it is written on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// Reads one byte past `limit` at most. A device or a pipe might never end, or never start.
pub fn read_ordinary(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = fs::metadata(path)?;
    if !file.is_file() {
        return Err(io::Error::other(tr!("it is not an ordinary file")));
    }
    let mut bytes = Vec::with_capacity(file.len().min(limit) as usize + 1);
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
