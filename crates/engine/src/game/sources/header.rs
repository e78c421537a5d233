//! Finds a spreadsheet's header row, and the field that each column stands for.

use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, Source, Span, suggest};
use crate::files::spreadsheet::{Cell, Grid};
use crate::files::{Key, Table};

pub const COUNT_NAMES: [&str; 5] = ["count", "qty", "quantity", "copies", "数量"];
/// Names that tell a header from a title above it.
const USUAL_NAMES: [&str; 7] = ["id", "name", "type", "cost", "icon", "text", "value"];
const ROWS_SEARCHED: usize = 30;

/// `columns`: from a column's name to a field's, or to "" to leave the column out.
#[derive(Default)]
pub struct Mapping(Vec<(String, String, Span)>);

pub struct Header {
    pub row: usize,
    source: Arc<Source>,
    /// Each column's name as `field_name` spells it, and its field unless it is left out.
    columns: Vec<(String, Option<Key>)>,
}

/// " Card Name" and "card-name" are both `card_name`.
pub fn field_name(column: &str) -> String {
    let words = column
        .trim()
        .trim_end_matches(['.', ':', '：'])
        .split(|c: char| c.is_whitespace() || matches!(c, '-' | '\u{feff}' | '\u{200b}'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

impl Mapping {
    pub fn read(columns: Table, errors: &mut Diagnostics) -> Self {
        let pairs = columns.entries.into_iter().filter_map(|(column, entry)| {
            let span = entry.span.clone();
            Some((field_name(&column), errors.keep(entry.into_text())?.trim().into(), span))
        });
        Self(pairs.collect())
    }

    fn field_of(&self, column: &str) -> Option<&str> {
        self.0.iter().find(|(name, ..)| name == column).map(|(_, field, _)| field.as_str())
    }
}

impl Header {
    pub fn find(grid: &Grid, row: Option<usize>, mapping: &Mapping) -> Result<Self, Diagnostics> {
        let row = row.or_else(|| likely_row(grid, mapping)).filter(|&row| row < grid.rows.len());
        let row = row.ok_or_else(|| {
            Diagnostic::error(
                "the spreadsheet has no header row",
                "name the columns in its first row",
            )
        })?;
        let names: Vec<String> =
            grid.rows[row].iter().map(|cell| field_name(cell.text())).collect();
        let field = |name: &String| match mapping.field_of(name) {
            Some(field) => Some(field.into()),
            // A column that another is mapped over gives way to it.
            None if mapping.0.iter().any(|(_, field, _)| field == name) => None,
            None if COUNT_NAMES.contains(&name.as_str())
                && !mapping.0.iter().any(|(_, field, _)| field == "count") =>
            {
                Some("count".into())
            }
            // These two are ours on a piece, and mean something else in most spreadsheets.
            None if matches!(name.as_str(), "back" | "options") => None,
            None => Some(name.as_str().into()),
        };
        let columns = names
            .iter()
            .map(|name| (name.clone(), field(name).filter(|field: &Key| !field.is_empty())))
            .collect();
        let header = Self { row, source: grid.source(row), columns };

        let mut errors = Diagnostics::default();
        for (column, field, span) in mapping.0.iter().filter(|(column, ..)| !names.contains(column))
        {
            let remedy = match names.contains(&field_name(field)) {
                true => format!("the column's name goes first: \"{field}\" = \"{column}\""),
                false => suggest(
                    column,
                    names.iter().map(String::as_str).filter(|name| !name.is_empty()),
                ),
            };
            errors.push(
                Diagnostic::error(
                    format!("row {} of `{}` has no column `{column}`", row + 1, header.source.name),
                    remedy,
                )
                .at(span),
            );
        }
        for (index, (_, field)) in header.columns.iter().enumerate() {
            let Some(field) = field else { continue };
            if let Some((first, _)) =
                header.columns[..index].iter().find(|(_, other)| other.as_ref() == Some(field))
            {
                let message = format!(
                    "this column and the column `{first}` before it would both be `{field}`"
                );
                let remedy = "rename one in the spreadsheet, or say which is which with `columns`";
                errors.push(Diagnostic::error(message, remedy).at(&Span::cell(
                    &header.source,
                    row,
                    Some(index),
                )));
            }
        }
        errors.or(header)
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|(_, field)| field.as_deref())
    }

    /// The texts in a field's column.
    pub fn cells_of<'g>(&self, field: &str, grid: &'g Grid) -> impl Iterator<Item = &'g str> {
        let column = self.columns.iter().position(|(_, own)| own.as_deref() == Some(field));
        grid.rows[self.row + 1..].iter().filter_map(move |cells| Some(cells.get(column?)?.text()))
    }

    /// The field that `name` means, whether that is the field's name or its column's.
    pub fn field_called(&self, name: &str) -> Result<&str, Diagnostic> {
        let by_column = || {
            self.columns
                .iter()
                .find(|(column, _)| column == name)
                .and_then(|(_, field)| field.as_deref())
        };
        (self.fields().find(|field| *field == name).or_else(by_column)).ok_or_else(|| {
            Diagnostic::error(
                format!("the spreadsheet has no column `{name}`"),
                suggest(name, self.fields()),
            )
        })
    }

    pub fn table(
        &self,
        row: usize,
        cells: &[Cell],
        is_delimited: bool,
    ) -> Result<Table, Diagnostic> {
        let span = |column: Option<usize>| Span::cell(&self.source, row, column);
        let stray =
            cells.iter().enumerate().skip(self.columns.len()).find(|(_, cell)| !cell.is_empty());
        if let Some((column, cell)) = stray.filter(|_| is_delimited) {
            let message =
                format!("this row has more cells than the header, such as `{}`", cell.text());
            return Err(Diagnostic::error(
                message,
                "put \"quotes\" around a cell that holds the delimiter",
            )
            .at(&span(Some(column))));
        }
        let blank = Cell::Text(String::new());
        let entries = self.columns.iter().enumerate().filter_map(|(column, (_, field))| {
            Some((field.clone()?, cells.get(column).unwrap_or(&blank).to_entry(span(Some(column)))))
        });
        Ok(Table::new(span(None), entries.collect()))
    }
}

/// The first row that has names we know, or else the first that is about as full as the rest.
fn likely_row(grid: &Grid, mapping: &Mapping) -> Option<usize> {
    let rows = &grid.rows;
    let filled = |row: &Vec<Cell>| row.iter().filter(|cell| !cell.is_empty()).count();
    let is_known = |cell: &&Cell| {
        let name = field_name(cell.text());
        COUNT_NAMES.contains(&name.as_str())
            || USUAL_NAMES.contains(&name.as_str())
            || mapping.field_of(&name).is_some()
    };
    let widest = rows.iter().map(filled).max()?;
    let first = rows.iter().position(|row| filled(row) > 0)?;
    let mut near_top = rows.iter().enumerate().skip(first).take(ROWS_SEARCHED);
    let named = near_top.find(|(_, row)| row.iter().filter(is_known).count() >= widest.min(2));
    named.map(|(index, _)| index).or_else(|| rows.iter().position(|row| filled(row) * 2 > widest))
}
