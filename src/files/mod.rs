//! The one reader of a project's files.

mod builtin;
mod document;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use builtin::{BUNDLED_FONTS, builtin_template, builtin_template_names};
pub use document::{Data, Entry, Key, Table, overlay};

use crate::base::{Diagnostic, Diagnostics, Source, Span, closest};

const GAME_FILE: &str = "cards.toml";

/// A game file and the folder around it. Paths given to it are relative to that folder.
pub struct Project {
    folder: PathBuf,
    game_file: PathBuf,
}

impl Project {
    /// `path` is a game file, or a folder that holds a `cards.toml`.
    pub fn new(path: &Path) -> Self {
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => {
                Self { folder: folder.into(), game_file: name.into() }
            }
            _ => Self { folder: path.into(), game_file: GAME_FILE.into() },
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn game_document(&self) -> Result<Table, Diagnostics> {
        self.document(&self.game_file)
    }

    pub fn document(&self, path: &Path) -> Result<Table, Diagnostics> {
        Table::parse(&self.text(path)?)
    }

    fn text(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let bytes = self.bytes(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let folder = path.parent().unwrap_or(path).to_owned();
        let source = Arc::new(Source { name: self.name(path), text: text.into_owned(), folder });
        if malformed {
            let offset = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let error = Diagnostic::error("this file is not UTF-8 text", "save it again as UTF-8");
            return Err(error.at(&Span::new(&source, offset)));
        }
        Ok(source)
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        fs::read(self.folder.join(path)).map_err(|error| {
            let name = self.name(path);
            if error.kind() == ErrorKind::NotFound {
                Diagnostic::error(
                    format!("there is no file `{name}`"),
                    self.remedy_for_missing(path),
                )
            } else {
                let message = format!("cannot read `{name}`: {error}");
                Diagnostic::error(message, "check that it is a file that you may read")
            }
        })
    }

    /// The files in and below `folder`, sorted. A folder that does not exist has none.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        walkdir::WalkDir::new(self.folder.join(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file())
            .filter_map(|entry| Some(entry.path().strip_prefix(&self.folder).ok()?.to_owned()))
            .collect()
    }

    /// What messages call a file: its path from where the user stands.
    pub fn name(&self, path: &Path) -> String {
        self.folder.join(path).display().to_string()
    }

    fn remedy_for_missing(&self, path: &Path) -> String {
        let full = Path::new(".").join(&self.folder).join(path);
        let neighbours: Vec<String> = (full.parent().map(fs::read_dir).into_iter())
            .flatten()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        match closest(&wanted, neighbours.iter().map(String::as_str)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if path == self.game_file => {
                format!("name a game file, or a folder that holds a {GAME_FILE}")
            }
            None => "put the file there, or correct the path".into(),
        }
    }
}
