//! Cells as a spreadsheet copies them: with tabs between them, and quotes around those that need any.

use super::draft::Draft;
use super::listed::Listed;
use super::request::Values;
use super::table::{columns, loaded};
use super::text::with_plain_line_ends;
use crate::base::Diagnostic;
use crate::files::spreadsheet::CellPlaces;
use crate::game::field_name;
use crate::tr;

/// `shown` are the fields that the cells land on, unless a header says otherwise.
pub fn pasted_rows(
    draft: &Draft,
    listed: &Listed,
    (at, shown): (Option<usize>, &[String]),
    text: &str,
) -> Result<Vec<Values>, Diagnostic> {
    let mut rows = cells(text);
    let header = rows.first().filter(|_| rows.len() > 1);
    let header = header.and_then(|first| as_header(draft, listed, shown, first));
    if header.is_some() {
        rows.remove(0);
    }
    // An empty row clears a piece's cells, but makes no new piece.
    let mut over = at.unwrap_or(usize::MAX)..listed.count();
    rows.retain(|cells| over.next().is_some() || cells.iter().any(|cell| !cell.is_empty()));
    let fields = header.as_deref().unwrap_or(shown);
    let row = |cells: Vec<String>| {
        let mut row = Values::new();
        for (column, text) in cells.into_iter().enumerate() {
            match fields.get(column).filter(|field| !field.is_empty() && !row.contains_key(*field))
            {
                Some(field) => drop(row.insert(field.clone(), Some(text))),
                None if text.is_empty() => {}
                None => {
                    return Err(Diagnostic::error(
                        tr!("there is no column for the pasted cell `{text}`", text),
                        tr!(
                            "paste further to the left, or copy a first row that names each column once"
                        ),
                    ));
                }
            }
        }
        Ok(row)
    };
    rows.into_iter().map(row).collect()
}

fn cells(text: &str) -> Vec<Vec<String>> {
    let text = with_plain_line_ends(text);
    let text = text.trim_end_matches('\n');
    let places = CellPlaces::of(text, Some(b'\t'), true);
    let cell =
        |written: &str| match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(within) if places.has_quoting => within.replace("\"\"", "\""),
            _ => written.into(),
        };
    let rows = places.rows.iter();
    rows.map(|row| row.iter().map(|range| cell(text[range.clone()].trim())).collect()).collect()
}

/// The fields that it names, if at least half of its cells name known ones.
fn as_header(
    draft: &Draft,
    listed: &Listed,
    shown: &[String],
    row: &[String],
) -> Option<Vec<String>> {
    let known = columns(draft, listed, loaded(draft).ok().as_ref());
    let field = |cell: &String| {
        let name = field_name(cell);
        let own = shown.iter().chain(&known).find(|field| field_name(field) == name);
        let by_column = || listed.sheet()?.header.field_called(&name).ok().map(String::from);
        own.cloned().or_else(by_column)
    };
    let filled = Vec::from_iter(row.iter().filter(|cell| !cell.is_empty()));
    let named = filled.iter().filter_map(|cell| field(cell)).count();
    // A card may well be called "Text".
    let is_header = named >= filled.len().clamp(1, 2) && named * 2 >= filled.len();
    is_header
        .then(|| row.iter().map(|cell| field(cell).unwrap_or_else(|| field_name(cell))).collect())
}
