//! Slips in a spreadsheet's layout, which would lose a row or shift its cells.

use super::header::{Header, filled};
use super::names::{field_name, is_likely_name};
use crate::base::{Diagnostic, Diagnostics, letters, shortened};
use crate::files::spreadsheet::{Cell, Grid, unreadable};
use crate::tr;

const WIDE_DELIMITERS: [char; 2] = ['，', '；'];

/// `is_chosen` says whether the game names the header's row.
pub fn in_header(grid: &Grid, header: &Header, is_chosen: bool) -> Diagnostics {
    let mut found = Diagnostics::default();
    let names = &grid.rows[header.row];
    let is_name = |text: &str| is_likely_name(&field_name(text));
    for (column, cell) in names.iter().enumerate().filter(|_| grid.is_delimited) {
        let (text, is_alone) = (cell.text(), filled(names) == 1);
        let odd = text.chars().find(|c| WIDE_DELIMITERS.contains(c));
        let known = text.split(WIDE_DELIMITERS).filter(|part| is_name(part)).count();
        if let Some(odd) = odd.filter(|_| {
            if header.columns[column].is_mapped {
                is_alone && known > 1
            } else {
                is_alone || known > 1
            }
        }) {
            let message = tr!(
                "`{odd}` is a full-width mark, so `{text}` is the name of one column",
                odd,
                text
            );
            let error = unreadable(message, tr!("type a plain `,` between the cells of every row"));
            found.push(error.at(&header.span(header.row, Some(column))));
        }
    }
    // A title is shorter than the header, and a header that we know leaves less doubt.
    let known = header
        .columns
        .iter()
        .filter(|column| column.is_mapped || is_likely_name(&column.name))
        .count();
    let above = || {
        (0..header.row).filter(|row| filled(&grid.rows[*row]) > 0 && !grid.headings.contains(row))
    };
    let is_doubtful = (known == 0 || filled(names) == 1) && above().nth(1).is_some();
    let is_like_a_piece = |row: &usize| {
        let cells = &grid.rows[*row];
        let is_group_row =
            cells.iter().zip(names).any(|(group, name)| group == name && !name.is_empty());
        !is_group_row
            && (is_doubtful || (filled(cells) >= filled(names) && known < filled(names).min(2)))
    };
    if let Some(row) = above().take(100).find(is_like_a_piece).filter(|_| !is_chosen) {
        let warning = Diagnostic::warning(
            tr!(
                "this row is passed over as a title, since row {header} seems to be the header",
                header = header.row + 1
            ),
            tr!(
                "say which row names the columns, such as header_row = {header}",
                header = header.row + 1
            ),
        );
        found.push(warning.at(&header.span(row, None)));
    }
    found
}

/// In a row of CSV.
pub fn in_delimiters(grid: &Grid, header: &Header, row: usize) -> Option<Diagnostic> {
    let (cells, width) = (&grid.rows[row], header.columns.len());
    let at = |diagnostic: Diagnostic, column| Some(diagnostic.at(&header.span(row, Some(column))));
    let has = |cell: &Cell, mark: char| cell.text().contains(mark);
    let opened = cells.iter().position(|cell| cell.text().starts_with('“') && !has(cell, '”'));
    if let Some(column) = opened.filter(|&column| {
        cells[column..].iter().any(|cell| cell.text().ends_with('”') && !has(cell, '“'))
    }) {
        let message = tr!("`“` is a curly quote, which does not keep a cell together");
        return at(
            Diagnostic::error(message, tr!("put straight \"quotes\" around the cell")),
            column,
        );
    }
    // Past the last named column, or into the place of an empty cell, whose delimiter is then left over.
    let is_sentence = grid.spaced_rows.contains(&row)
        && !grid.spaced_rows.contains(&header.row)
        && cells.len() > width;
    let stray = (width..cells.len()).find(|&column| !cells[column].is_empty());
    if let Some(column) =
        stray.or_else(|| cells.iter().rposition(|cell| !cell.is_empty()).filter(|_| is_sentence))
    {
        let message = tr!(
            "this row has more cells than the header, such as `{text}`",
            text = cells[column].text()
        );
        return at(
            Diagnostic::error(
                message,
                tr!("put \"quotes\" around a cell that holds the delimiter"),
            ),
            column,
        );
    }
    let missing = width.checked_sub(cells.len()).filter(|&missing| missing > 0)?;
    cells.iter().enumerate().find_map(|(column, cell)| {
        let odd = cell.text().chars().find(|c| WIDE_DELIMITERS.contains(c))?;
        let mut parts = cell.text().split(WIDE_DELIMITERS).map(str::trim);
        // In a row's last cell, it is most often a sentence's own.
        let is_suspect = (cells.len() == 1 || column + 1 < cells.len()) && parts.clone().count() > missing;
        (is_suspect || parts.any(|part| part.parse::<u32>().is_ok())).then_some(())?;
        let warning = Diagnostic::warning(
            tr!("this row has fewer cells than the header, and `{odd}` is a full-width mark, which ends no cell", odd),
            tr!("type a plain `,` between cells, and one for each empty cell at the row's end"),
        );
        at(warning, column)
    })
}

/// For a row that gives no field a value.
pub fn in_nameless_column(grid: &Grid, header: &Header, row: usize) -> Option<Diagnostic> {
    let is_nameless = |column: &usize| {
        header.columns.get(*column).is_some_and(|own| own.name.is_empty() && !own.is_mapped)
    };
    let cells = &grid.rows[row];
    let column = (0..cells.len()).filter(is_nameless).find(|&column| !cells[column].is_empty())?;
    let warning = Diagnostic::warning(
        tr!(
            "this row is passed over, since `{text}` stands in a column without a name",
            text = shortened(cells[column].text(), 40)
        ),
        tr!(
            "move it under a name, or leave the column out: columns = {{ {letter} = \"\" }}",
            letter = letters(column)
        ),
    );
    Some(warning.at(&header.span(row, Some(column))))
}

pub fn headings(header: &Header, rows: &[usize]) -> Option<Diagnostic> {
    let warning = Diagnostic::warning(
        tr!(
            "a row that is one merged cell is passed over as a heading: row {rows}",
            rows = listed(rows)
        ),
        tr!("if it is a piece, unmerge it; if not, remove it, or leave it out with a `filter`"),
    );
    Some(warning.at(&header.span(*rows.first()?, None)))
}

/// As the spreadsheet numbers them.
pub fn listed(rows: &[usize]) -> String {
    let numbers = Vec::from_iter(rows.iter().take(12).map(|row| (row + 1).to_string()));
    numbers.join(", ") + if rows.len() > numbers.len() { "…" } else { "" }
}
