//! Keeps a project to its own folder, since it may be a stranger's, and its files to a sane size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::base::Diagnostic;

const MB: u64 = 1_000_000;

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

/// In bytes. Text costs far more memory than its size once it is parsed.
fn largest(path: &Path) -> u64 {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    match ending.to_str() {
        Some("toml" | "md") => 5 * MB,
        Some("csv" | "tsv" | "txt" | "svg" | "svgz") => 30 * MB,
        _ => 100 * MB,
    }
}

pub fn check_size(path: &Path, name: &str, size: u64) -> Result<(), Diagnostic> {
    if size <= largest(path) {
        return Ok(());
    }
    let message = format!(
        "`{name}` is larger than the limit of {} MB for its kind of file",
        largest(path) / MB
    );
    Err(Diagnostic::limit(message, "make it smaller, or split it"))
}

/// Reads one byte more than `check_size` allows, at most.
pub fn read_limited(path: &Path, reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(largest(path)) as usize + 1);
    reader.take(largest(path) + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A device or a pipe might never end, or never start.
pub fn read_ordinary(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::metadata(path)?;
    if !file.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    read_limited(path, File::open(path)?, file.len())
}
