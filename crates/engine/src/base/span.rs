//! Places in input files.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::ProjectPath;
use crate::tr;

/// An input file, under the name that messages call it by.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where paths written in it start from, within the project.
    pub folder: ProjectPath,
    /// A spreadsheet has its columns' names instead of a text.
    pub columns: Option<Vec<String>>,
}

impl Source {
    /// Text that comes from no file.
    pub fn detached(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), ..Self::default() })
    }
}

/// A value, and where it is written.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

/// A place in a source.
#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    place: Place,
    /// The offset at which a stretch of text ends.
    end: u32,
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
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        let [start, end] =
            [range.start, range.end].map(|at| source.text.floor_char_boundary(at) as u32);
        Self { source: source.clone(), place: Place::Offset(start), end: end.max(start) }
    }

    /// All of a text that comes from no file, such as a flag's value.
    pub fn detached(name: &str, text: &str) -> Self {
        Self::new(&Source::detached(name, text), 0..text.len())
    }

    pub fn cell(source: &Arc<Source>, row: usize, column: Option<usize>) -> Self {
        let place = Place::Cell { row: row as u32, column: column.map(|column| column as u16) };
        Self { source: source.clone(), place, end: 0 }
    }

    /// Whether this is in a file compiled into the binary, which the user cannot edit.
    pub fn is_builtin(&self) -> bool {
        self.source.name.starts_with("builtin:")
    }

    pub fn is_in_art(&self) -> bool {
        ProjectPath::new(&self.source.name).ending().starts_with("svg")
    }

    pub fn is_cell(&self) -> bool {
        matches!(self.place, Place::Cell { .. })
    }

    /// Where a path written here starts from. A spreadsheet's cells count as the game file's.
    pub fn folder(&self) -> ProjectPath {
        if self.is_cell() { ProjectPath::ROOT } else { self.source.folder.clone() }
    }

    /// Orders spans by file, then by place in the file.
    pub fn position(&self) -> (&str, Place) {
        (&self.source.name, self.place)
    }

    /// Whether `other` starts within it.
    pub fn covers(&self, other: &Self) -> bool {
        let is_within = match (self.place, other.place) {
            (Place::Offset(start), Place::Offset(at)) => (start..self.end).contains(&at),
            (own, other) => own == other,
        };
        is_within && self.source.name == other.source.name
    }

    /// As it is written. A cell has none.
    pub fn text(&self) -> &str {
        let Place::Offset(start) = self.place else { return "" };
        &self.source.text[start as usize..self.end as usize]
    }

    pub fn line(&self) -> usize {
        self.ends()[0].0
    }

    /// The line and column of its start and of its end, from 1. A cell has its row and column.
    pub fn ends(&self) -> [(usize, usize); 2] {
        match self.place {
            Place::Offset(start) => [start, self.end].map(|offset| {
                let before = &self.source.text[..offset as usize];
                (
                    before.matches('\n').count() + 1,
                    before.chars().rev().take_while(|&c| c != '\n').count() + 1,
                )
            }),
            Place::Cell { row, column } => {
                [(row as usize + 1, usize::from(column.unwrap_or(0)) + 1); 2]
            }
        }
    }

    /// The line that it starts on, in three parts: before, within and after it. A cell has none.
    pub fn line_parts(&self) -> [&str; 3] {
        let Place::Offset(start) = self.place else { return [""; 3] };
        let (before, rest) = self.source.text.split_at(start as usize);
        let rest = rest.lines().next().unwrap_or_default();
        let (within, after) = rest.split_at(rest.len().min((self.end - start) as usize));
        [before.rsplit('\n').next().unwrap_or_default(), within, after]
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
        let (row, name) = (
            self.line(),
            column.and_then(|column| self.source.columns.as_ref()?.get(usize::from(column))),
        );
        let cell = match (column.map(|column| letters(column.into())), name) {
            (None, _) => tr!("row {row}", row),
            (Some(column), None) => tr!("row {row}, column {column}", row, column),
            (Some(column), Some(name)) => {
                tr!("row {row}, column {column} \"{name}\"", row, column, name)
            }
        };
        write!(f, " ({cell})")
    }
}
