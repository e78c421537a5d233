//! CSV and TSV.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Cell, limits};
use crate::base::{Diagnostic, Source, Span};

const DELIMITERS: [u8; 3] = [b'\t', b';', b','];
const SAMPLE_ROWS: usize = 50;

pub fn rows(
    source: &Arc<Source>,
    delimiter: Option<u8>,
    is_tsv: bool,
) -> Result<Vec<Vec<Cell>>, Diagnostic> {
    limits::check_lines(&source.name, &source.text)?;
    // Excel's own way to name the delimiter. It takes no row in the spreadsheet.
    let (declared, start) = match source.text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n', ..] => (Some(*delimiter), 7),
        [b's', b'e', b'p', b'=', delimiter, b'\n', ..] => (Some(*delimiter), 6),
        _ => (None, 0),
    };
    let text = &source.text[start..];
    let delimiter = delimiter.or(declared).unwrap_or_else(|| {
        if is_tsv && is_tab_separated(text) { b'\t' } else { likely_delimiter(text) }
    });
    let (tidied, quoting) = match tidy(text, delimiter.into()) {
        Ok(tidied) => (tidied, true),
        // Tab-separated text is often saved without any quoting, so there a quote is just a quote.
        Err(_) if delimiter == b'\t' => (
            text.lines()
                .flat_map(|line| [line, if line.is_empty() { "\t\n" } else { "\n" }])
                .collect(),
            false,
        ),
        Err(offset) => {
            let remedy = "put quotes around the whole cell, and double each quote inside it: \"a \"\"big\"\" one\"";
            let error =
                Diagnostic::error("a cell starts with a quote, and does not end with one", remedy);
            return Err(error.at(&Span::new(source, start + offset..start + offset + 1)));
        }
    };
    let mut reader = reader(&tidied, delimiter, quoting);
    let (mut rows, mut record, mut widest) = (Vec::new(), csv::StringRecord::new(), 0);
    let unreadable = |error: csv::Error| {
        Diagnostic::error(format!("cannot read `{}`: {error}", source.name), "save it again as CSV")
    };
    let mut blank_rows = 0;
    while reader.read_record(&mut record).map_err(unreadable)? {
        // A spreadsheet may be saved with any number of empty rows and columns after its last cell.
        let Some(last) = (0..record.len()).rfind(|&column| !record[column].is_empty()) else {
            blank_rows += 1;
            continue;
        };
        widest = widest.max(last + 1);
        limits::check_grid(&source.name, rows.len() + blank_rows + 1, widest)?;
        rows.resize(rows.len() + std::mem::take(&mut blank_rows), Vec::new());
        rows.push(record.iter().take(limits::MOST_COLUMNS).map(Cell::new).collect());
    }
    Ok(rows)
}

fn reader(text: &str, delimiter: u8, quoting: bool) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .quoting(quoting)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
}

/// A TSV of one column has no tab, but neither has its header any other delimiter.
fn is_tab_separated(text: &str) -> bool {
    text.contains('\t')
        || !text.trim_start().lines().next().is_some_and(|header| header.contains([',', ';']))
}

/// The one that cuts the most rows into the same number of cells.
fn likely_delimiter(text: &str) -> u8 {
    let agreement = |&delimiter: &u8| {
        let mut rows_by_width: BTreeMap<usize, usize> = BTreeMap::new();
        for record in reader(text, delimiter, true).records().flatten().take(SAMPLE_ROWS) {
            *rows_by_width.entry(record.len()).or_default() += 1;
        }
        rows_by_width
            .into_iter()
            .filter(|&(width, _)| width > 1)
            .map(|(width, rows)| (rows, width))
            .max()
    };
    // If the first rows agree on none, as with a single column, commas are the convention.
    let in_first_rows = |delimiter: &u8| {
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .take(4)
            .any(|line| line.contains(char::from(*delimiter)))
    };
    DELIMITERS.into_iter().filter(in_first_rows).max_by_key(agreement).unwrap_or(b',')
}

/// The csv crate forgives a stray quote by merging rows, and skips empty lines, which would put
/// row numbers out. So this finds the first, as an offset, and keeps the second. It also drops
/// the spaces that people type around a quoted cell.
fn tidy(text: &str, delimiter: char) -> Result<String, usize> {
    let mut tidied = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let cell = rest.trim_start_matches(' ');
        let after = if cell.starts_with('"') {
            let opened_at = text.len() - cell.len();
            let length = quoted_length(cell).ok_or(opened_at)?;
            tidied.push_str(&cell[..length]);
            Some(cell[length..].trim_start_matches(' '))
                .filter(|after| after.is_empty() || after.starts_with([delimiter, '\r', '\n']))
                .ok_or(opened_at)?
        } else {
            let (plain, after) =
                cell.split_at(cell.find([delimiter, '\r', '\n']).unwrap_or(cell.len()));
            tidied.push_str(if plain.is_empty() { "\"\"" } else { plain });
            after
        };
        let (end, next) =
            after.split_at(if after.starts_with("\r\n") { 2 } else { after.len().min(1) });
        tidied.push_str(end);
        rest = next;
    }
    Ok(tidied)
}

/// Up to and with the closing quote.
fn quoted_length(cell: &str) -> Option<usize> {
    let mut length = 1;
    loop {
        length += cell[length..].find('"')? + 1;
        if !cell[length..].starts_with('"') {
            return Some(length);
        }
        length += 1;
    }
}
