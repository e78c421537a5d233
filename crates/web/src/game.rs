//! A game's folder in memory.

use std::collections::{BTreeMap, BTreeSet};

use cropmark_engine::unstable::Write;
use cropmark_engine::{Diagnostic, FontFile, World};

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Game {
    pub files: Files,
    fonts: Vec<FontFile>,
}

impl Game {
    pub fn new(fonts: Vec<FontFile>) -> Self {
        Self { files: Files::new(), fonts }
    }

    pub fn put(&mut self, path: String, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.files.insert(path, bytes),
            None => self.files.remove(&path),
        };
    }

    /// Nothing can have changed a file since the engine read it.
    pub fn apply(&mut self, writes: Vec<Write>) {
        for write in writes {
            self.put(write.path, write.after);
        }
    }
}

impl World for Game {
    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>, Diagnostic> {
        let most = usize::try_from(limit.saturating_add(1)).unwrap_or(usize::MAX);
        Ok(self.files.get(path).map(|bytes| bytes[..bytes.len().min(most)].to_vec()))
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below =
            self.files.range(start.clone()..).map_while(|(path, _)| path.strip_prefix(&start));
        let names = BTreeSet::from_iter(below.filter_map(|path| path.split_inclusive('/').next()));
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    fn fonts(&self) -> Vec<FontFile> {
        self.fonts.clone()
    }
}
