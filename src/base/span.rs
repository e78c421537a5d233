//! Places in input files.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An input file's text, under the name that messages call it by.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where paths written in it start from, within the project.
    pub folder: PathBuf,
}

impl Source {
    /// Text that comes from no file.
    pub fn detached(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder: PathBuf::new() })
    }
}

/// A place in a source.
#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    offset: usize,
}

impl Span {
    pub fn new(source: &Arc<Source>, offset: usize) -> Self {
        let offset = source.text.floor_char_boundary(offset);
        Self { source: source.clone(), offset }
    }

    /// Whether this is in a file compiled into the binary, which the user cannot edit.
    pub fn is_builtin(&self) -> bool {
        self.source.name.starts_with("builtin:")
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    /// Orders spans by file, then by place in the file.
    pub fn position(&self) -> (&str, usize) {
        (&self.source.name, self.offset)
    }

    pub fn line(&self) -> usize {
        self.source.text[..self.offset].matches('\n').count() + 1
    }

    /// The whole line that the span starts on.
    pub fn line_text(&self) -> &str {
        let text = &self.source.text;
        let start = text[..self.offset].rfind('\n').map_or(0, |newline| newline + 1);
        text[start..].lines().next().unwrap_or_default()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
