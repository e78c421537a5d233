//! The files and folders that a run has read, and whether any has been saved since.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time and length, or the names in a folder. What is missing has neither.
type Stamp = (Option<(SystemTime, u64)>, BTreeSet<OsString>);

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

    /// For what we have just written ourselves.
    pub fn restamp(&mut self, path: &Path) {
        self.0.get_mut(path).into_iter().for_each(|known| *known = stamp(path));
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok().filter(|file| file.is_file());
    let folder = file.is_none().then(|| fs::read_dir(path).ok()).flatten();
    let names = folder.into_iter().flatten().flatten().map(|entry| entry.file_name());
    // Editors leave hidden files about.
    let names = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    (file.and_then(|file| Some((file.modified().ok()?, file.len()))), names.collect())
}
