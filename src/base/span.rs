//! Places in input files.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An input file, under the name that messages call it by.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where paths written in it start from, within the project.
    pub folder: PathBuf,
    /// A spreadsheet has its columns' names instead of a text.
    pub columns: Option<Vec<String>>,
}

impl Source {
    /// Text that comes from no file.
    pub fn detached(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), ..Self::default() })
    }
}

/// A place in a source.
#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Offset(u32),
    /// Counted from 0; with no column, the whole row.
    Cell {
        row: u32,
        column: Option<u16>,
    },
}

impl Span {
    pub fn new(source: &Arc<Source>, offset: usize) -> Self {
        let offset = source.text.floor_char_boundary(offset.min(u32::MAX as usize));
        Self { source: source.clone(), place: Place::Offset(offset as u32) }
    }

    pub fn cell(source: &Arc<Source>, row: usize, column: Option<usize>) -> Self {
        let place = Place::Cell { row: row as u32, column: column.map(|column| column as u16) };
        Self { source: source.clone(), place }
    }

    /// Whether this is in a file compiled into the binary, which the user cannot edit.
    pub fn is_builtin(&self) -> bool {
        self.source.name.starts_with("builtin:")
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.place, Place::Cell { .. })
    }

    /// Where a path written here starts from. A spreadsheet's cells count as the game file's.
    pub fn folder(&self) -> &Path {
        if self.is_cell() { Path::new("") } else { &self.source.folder }
    }

    /// Orders spans by file, then by place in the file.
    pub fn position(&self) -> (&str, Place) {
        (&self.source.name, self.place)
    }

    pub fn line(&self) -> usize {
        match self.place {
            Place::Offset(offset) => self.source.text[..offset as usize].matches('\n').count() + 1,
            Place::Cell { row, .. } => row as usize + 1,
        }
    }

    /// The whole line that the span starts on; nothing for a cell.
    pub fn line_text(&self) -> &str {
        let (Place::Offset(offset), text) = (self.place, &self.source.text) else { return "" };
        let start = text[..offset as usize].rfind('\n').map_or(0, |newline| newline + 1);
        text[start..].lines().next().unwrap_or_default()
    }
}

/// A column's name in a spreadsheet or on a map, counting from 0: A to Z, then AA.
pub fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())?;
        let Place::Cell { column, .. } = self.place else { return Ok(()) };
        write!(f, " (row {}", self.line())?;
        if let Some(column) = column {
            write!(f, ", column {}", letters(column.into()))?;
            if let Some(name) = self.source.columns.iter().flatten().nth(column.into()) {
                write!(f, " \"{name}\"")?;
            }
        }
        f.write_str(")")
    }
}
