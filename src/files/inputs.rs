//! The files and folders that a run has read, and whether any has been saved since.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file, or each file in a folder, with its time and length. A missing one has none.
type Stamp = Vec<(PathBuf, Option<SystemTime>, u64)>;

#[derive(Clone, Default, PartialEq)]
pub struct Inputs(BTreeMap<PathBuf, Stamp>);

impl Inputs {
    /// Call this before reading, so that a save during the read still counts as later.
    pub fn note(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
    }

    /// The same paths, as they are now.
    pub fn restamped(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), stamp(path))).collect())
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

/// The files in and below `path`, sorted, without the hidden ones that editors leave about.
pub fn files_below(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| !is_hidden(entry));
    entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

fn stamp(path: &Path) -> Stamp {
    let stamp = |path: PathBuf| {
        fs::metadata(&path).ok().map(|file| (path, file.modified().ok(), file.len()))
    };
    files_below(path).filter_map(stamp).collect()
}
