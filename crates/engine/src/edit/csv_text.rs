//! A CSV or TSV file that is being changed, cell by cell.

use std::ops::Range;

use super::draft::Draft;
use super::text::{Splice, TextFile, line_end, spliced, with_plain_line_ends};
use crate::base::Diagnostic;
use crate::files::spreadsheet::CellPlaces;
use crate::game::Sheet;
use crate::tr;

pub struct CsvText<'s> {
    sheet: &'s Sheet,
    file: TextFile,
    places: CellPlaces,
    splices: Vec<Splice>,
}

impl<'s> CsvText<'s> {
    pub fn open(draft: &Draft, sheet: &'s Sheet) -> Result<Self, Diagnostic> {
        let file = draft.text(&sheet.path, sheet.options.encoding)?;
        Ok(Self { sheet, places: places(sheet, &file.text), file, splices: Vec::new() })
    }

    pub fn save(self, draft: &mut Draft) -> Result<(), Diagnostic> {
        let text = spliced(&self.file.text, self.splices);
        // Unless the game names it, the delimiter is guessed from the contents, as is the quoting.
        let after = places(self.sheet, &text);
        let as_before = || CellPlaces::of(&text, u8::try_from(self.places.delimiter).ok(), false);
        if (after.delimiter != self.places.delimiter && after.rows != as_before().rows)
            || (after.has_quoting != self.places.has_quoting && text.contains('"'))
        {
            return Err(Diagnostic::error(
                tr!(
                    "with this change, `{file}` would be cut into other cells",
                    file = self.sheet.path
                ),
                tr!("name its `delimiter` beside `source`, or edit the file as text"),
            ));
        }
        draft.put(&self.sheet.path, self.file.encode(&text)?)
    }

    fn line(&self, row: usize) -> Range<usize> {
        let cells = &self.places.rows[row];
        cells[0].start..cells[cells.len() - 1].end
    }

    /// Without the spaces around it.
    fn cell(&self, row: usize, column: usize) -> Option<Range<usize>> {
        let range = self.places.rows[row].get(column)?;
        let padded = &self.file.text[range.clone()];
        let start = range.end - padded.trim_start_matches(' ').len();
        Some(start..start + padded.trim_matches(' ').len())
    }

    fn written(&self, row: usize, column: usize) -> &str {
        self.cell(row, column).map_or("", |range| &self.file.text[range])
    }

    /// In quotes if it needs them, or if the cell that it is `like` has them.
    fn spelt(&self, text: &str, like: &str) -> Result<String, Diagnostic> {
        let text = match with_plain_line_ends(text.trim()) {
            word if ["TRUE", "FALSE"].contains(&like) && ["true", "false"].contains(&&*word) => {
                word.to_uppercase()
            }
            text if like.contains("\r\n") => text.replace('\n', "\r\n"),
            text => text,
        };
        let is_list = self.places.rows[self.sheet.header.row].len() == 1;
        let breaks = text.contains([self.places.delimiter, '\n']);
        if !self.places.has_quoting {
            return (!breaks).then_some(text).ok_or_else(|| {
                Diagnostic::error(
                    tr!(
                        "`{file}` does not quote its cells, so none can hold a tab or a line break",
                        file = self.sheet.path
                    ),
                    tr!("write <br> for a line break"),
                )
            });
        }
        let is_quoted = breaks
            || like.starts_with('"')
            || text.starts_with('"')
            || (text.contains('"') && !like.contains('"'))
            || (is_list && text.contains([',', ';', '\t']));
        Ok(if is_quoted { format!("\"{}\"", text.replace('"', "\"\"")) } else { text })
    }

    /// Once for a row, with each column once.
    pub fn set(&mut self, row: usize, mut cells: Vec<(usize, &str)>) -> Result<(), Diagnostic> {
        cells.sort();
        let (end, mut width) = (self.line(row).end, self.places.rows[row].len());
        for (column, text) in cells {
            let new = self.spelt(text, self.written(row, column))?;
            match self.cell(row, column) {
                Some(range) => self.splices.push((range, new)),
                None if new.is_empty() => {}
                None => {
                    let gap = self.places.delimiter.to_string().repeat(column + 1 - width);
                    self.splices.push((end..end, gap + &new));
                    width = column + 1;
                }
            }
        }
        Ok(())
    }

    /// The rows that are as wide as the header stay so.
    pub fn add_columns(&mut self, names: &[&str]) -> Result<(), Diagnostic> {
        let (header, delimiter) = (self.sheet.header.row, self.places.delimiter);
        let width = self.places.rows[header].len();
        for row in header..self.places.rows.len() {
            let line = self.line(row);
            if self.places.rows[row].len() == width && !line.is_empty() {
                for name in names {
                    let name = (row == header).then(|| self.spelt(name, self.written(header, 0)));
                    let cell = format!("{delimiter}{}", name.transpose()?.unwrap_or_default());
                    self.splices.push((line.end..line.end, cell));
                }
            }
        }
        Ok(())
    }

    pub fn add_row(&mut self, after: usize, cells: &[(usize, &str)]) -> Result<(), Diagnostic> {
        let header = self.sheet.header.row;
        let mut row = Vec::new();
        for column in 0..self.places.rows[header].len() {
            let text = cells.iter().find(|(own, _)| *own == column).map_or("", |(_, text)| text);
            // Some programs quote all text, headers included.
            let like = [header, after].map(|row| self.written(row, column));
            let is_quoted = like.iter().all(|cell| cell.starts_with('"'));
            row.push(self.spelt(text, if is_quoted { "\"" } else { "" })?);
        }
        self.add_line(after, &row.join(&self.places.delimiter.to_string()));
        Ok(())
    }

    fn add_line(&mut self, after: usize, line: &str) {
        let (end, header) = (self.line(after).end, self.line(self.sheet.header.row));
        self.splices.push((end..end, format!("{}{line}", line_end(&self.file.text[header.end..]))));
    }

    /// With another text in one of the copy's cells.
    pub fn duplicate(&mut self, row: usize, cell: Option<(usize, &str)>) -> Result<(), Diagnostic> {
        let line = self.line(row);
        let mut copy = self.file.text[line.clone()].to_owned();
        if let Some((column, text)) = cell
            && let Some(range) = self.cell(row, column)
        {
            let new = self.spelt(text, self.written(row, column))?;
            copy.replace_range(range.start - line.start..range.end - line.start, &new);
        }
        self.add_line(row, &copy);
        Ok(())
    }

    /// One below the header.
    pub fn remove(&mut self, row: usize) {
        self.splices.push((self.line(row - 1).end..self.line(row).end, String::new()));
    }
}

fn places(sheet: &Sheet, text: &str) -> CellPlaces {
    CellPlaces::of(text, sheet.options.delimiter, sheet.path.ending() == "tsv")
}
