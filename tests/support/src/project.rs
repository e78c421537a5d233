//! Scratch projects, in memory or on the disk.

use std::fs;
use std::ops::Deref;

use crate::repository;

pub const GAMES: [&str; 6] =
    [".", "games/voyage", "games/classic", "games/duel", "games/frontier", "games/lantern"];

pub trait Files: Default {
    fn put(&self, name: &str, contents: &[u8]);
    fn get(&self, name: &str) -> Vec<u8>;
}

pub struct Project<F>(F);

impl<F> Deref for Project<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0
    }
}

impl<F: Files> Project<F> {
    pub fn empty() -> Self {
        Self(F::default())
    }

    pub fn new(game: &str) -> Self {
        Self::empty().with("cards.toml", game)
    }

    /// A deck of one card, whose fields start on line 4.
    pub fn card(fields: &str) -> Self {
        Self::new(&format!("[[deck]]\nid = \"d\"\n[[deck.card]]\n{fields}\n"))
    }

    /// The same, drawn by `template`.
    pub fn templated(template: &str, fields: &str) -> Self {
        Self::card(fields).with("templates/card.toml", template)
    }

    /// A copy of one of the repository's games.
    pub fn copy_of(folder: &str) -> Self {
        files_of(folder)
            .into_iter()
            .fold(Self::empty(), |project, (name, bytes)| project.with(&name, bytes))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.put(name, contents.as_ref());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        self.get(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replacen(old, new, 1));
    }
}

/// The paths and contents of the files of a game in the repository.
pub fn files_of(folder: &str) -> Vec<(String, Vec<u8>)> {
    let source = repository().join(folder);
    // The first game shares its folder with everything else.
    let own = if folder == "." { &["cards.toml", "templates"][..] } else { &[""] };
    let entries = own.iter().flat_map(|part| {
        walkdir::WalkDir::new(source.join(part))
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "out")
    });
    let file = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&source).ok()?.to_str()?.replace('\\', "/");
        Some((name, fs::read(entry.path()).ok()?))
    };
    entries.flatten().filter_map(file).collect()
}
