//! A component's `source`: each row of a spreadsheet becomes a piece.

use std::sync::Arc;

use super::doubts::{self, Doubt};
use super::filter::Filter;
use super::header::{Header, Mapping, filled};
use super::{slips, totals};
use crate::base::{Diagnostic, Diagnostics, ProjectPath, suggest};
use crate::files::spreadsheet::{Cell, Grid, Meaning, Options};
use crate::files::{Data, Entry, Key, Project, Table};
use crate::game::MAKING_KEYS;
use crate::game::expr::{Formula, Scope, Shown, Value, Verdict, to_text};
use crate::tr;

/// These are there to be read, so a word in them is never a switch.
const WORDED_FIELDS: [&str; 4] = ["id", "name", "type", "text"];

#[derive(Default)]
pub struct Rows {
    pub tables: Vec<Table>,
    pub shown: ShownCells,
    pub doubts: Vec<Doubt>,
    pub sheet: Option<Sheet>,
}

/// A spreadsheet, and how it was read.
pub struct Sheet {
    pub path: ProjectPath,
    pub options: Options,
    pub header: Header,
}

/// The cells that count as something other than their text, by row and column.
#[derive(Default)]
pub struct ShownCells(foldhash::HashMap<(usize, usize), Value>);

/// The rows of `component`'s spreadsheet, if it names one. A filter can see `vars`.
pub fn read(
    component: &mut Table,
    project: &Project,
    vars: &Arc<Scope>,
    errors: &mut Diagnostics,
) -> Rows {
    let Some((span, path)) =
        component.read("source", errors, |entry| Ok((entry.span.clone(), entry.into_text()?)))
    else {
        return Rows::default();
    };
    let options = Options {
        worksheet: component.read("sheet", errors, Entry::into_text),
        encoding: component.read("encoding", errors, |entry| encoding(&entry.into_text()?)),
        delimiter: component.read("delimiter", errors, |entry| delimiter(&entry.into_text()?)),
    };
    let header_row = component.read("header_row", errors, |entry| {
        let row = entry.into_text()?.parse::<usize>().ok().and_then(|row| row.checked_sub(1));
        row.ok_or_else(|| {
            Diagnostic::error(tr!("this is no row number"), tr!("count the rows from 1"))
        })
    });
    let mapping = Mapping::read(component.section("columns", errors), errors);
    let filter = component.read("filter", errors, Filter::read);
    let path = errors.keep(
        Formula::compile(Entry { span: span.clone(), data: Data::Text(path) }).read(vars, to_text),
    );
    let Some(path) = path.filter(|_| !errors.has_errors()) else { return Rows::default() };

    let mut found = Diagnostics::default();
    let mut usable_header = None;
    let mut read = || {
        let mut grid = Grid::read(project, &ProjectPath::new(&path), &options)?;
        found.push(std::mem::take(&mut grid.warnings));
        let header = Header::mapped(&grid, header_row, &mapping)?;
        found.push(slips::in_header(&grid, &header, header_row.is_some()));
        found.stop_on_errors()?;
        header.check(&mapping)?;
        let header = usable_header.insert(header);
        let rows = pieces(&grid, header, filter.as_ref(), vars, &mut found)?;
        if rows.tables.is_empty() && !found.has_errors() {
            let remedy = if filter.is_some() {
                tr!("check the `filter`'s spelling")
            } else {
                tr!("add rows below the header")
            };
            return Err(Diagnostic::error(tr!("`{path}` gives no pieces", path), remedy).into());
        }
        Ok::<_, Diagnostics>(rows)
    };
    let rows = read();
    let mut rows = found.keep(rows).unwrap_or_default();
    errors.push(found.placed(&span, &span));
    let path = ProjectPath::new(&path);
    rows.sheet = usable_header.map(|header| Sheet { path, options, header });
    // Left empty, these fall back on the component's.
    for row in &mut rows.tables {
        row.entries.retain(|(key, entry)| !(MAKING_KEYS.contains(&&**key) && entry.is_blank()));
    }
    rows
}

pub fn encoding(label: &str) -> Result<&'static encoding_rs::Encoding, Diagnostic> {
    encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = [
            "utf-8",
            "utf-16",
            "gbk",
            "gb18030",
            "big5",
            "shift_jis",
            "euc-kr",
            "windows-1252",
            "windows-1251",
            "macintosh",
        ];
        Diagnostic::error(tr!("unknown encoding `{label}`", label), suggest(label, known))
    })
}

fn delimiter(text: &str) -> Result<u8, Diagnostic> {
    match text.as_bytes() {
        [delimiter] if !b"\" \r\n".contains(delimiter) => Ok(*delimiter),
        _ => Err(Diagnostic::error(
            tr!("`{text}` cannot be a delimiter", text),
            tr!("give one character, such as \";\", \"|\" or \"\\t\""),
        )),
    }
}

/// A row with an error is left out, so that the others can be checked.
fn pieces(
    grid: &Grid,
    header: &Header,
    filter: Option<&Filter>,
    vars: &Arc<Scope>,
    found: &mut Diagnostics,
) -> Result<Rows, Diagnostics> {
    // Where no variable has it, a column's own name stands for its field.
    let renamed = Vec::from_iter(header.renamed().filter(|(name, _)| !vars.has(name)));
    let scope =
        vars.knowing(header.fields().chain(renamed.iter().map(|(name, _)| *name)).map(Into::into));
    filter.map_or(Ok(()), |filter| filter.check(header, &scope))?;
    let (places, tables): (Vec<usize>, Vec<Table>) =
        filled_rows(grid, header, found).into_iter().unzip();
    let shown = ShownCells::of(grid, header);
    let totals = totals::find(&tables);
    let (mut chosen, mut rows, mut open, mut headings) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, (row, table)) in places.into_iter().zip(tables).enumerate() {
        let verdict = filter.map_or(Ok(Verdict::Decided(true)), |filter| {
            filter.admits(&table, (header, &shown), &scope)
        });
        match verdict {
            Ok(Verdict::Decided(false)) => {}
            _ if grid.headings.contains(&row) => headings.push(row),
            Ok(Verdict::Open(odd)) => open.push((row, odd)),
            Err(errors) => found.push(errors),
            _ if totals.binary_search(&index).is_ok() => {
                let remedy = tr!(
                    "move it to another worksheet, or leave it out with a `filter`; if it is a piece, give it an `id` and a `name`"
                );
                found.push(
                    Diagnostic::error(tr!("this row looks like a total, not a piece"), remedy)
                        .at(&table.span),
                );
            }
            _ => {
                chosen.push(with_column_names(table, &renamed));
                rows.push(row);
            }
        }
    }
    let left_out = slips::headings(header, &headings)
        .into_iter()
        .chain(filter.and_then(|filter| filter.open_rows(&open)));
    left_out.for_each(|warning| found.push(warning));
    if let Some(filter) =
        filter.filter(|filter| !chosen.is_empty() || matches!(filter, Filter::Condition(_)))
    {
        found.push(filter.doubts(&chosen, grid, (header, &shown), &scope));
    }
    Ok(Rows { tables: chosen, shown, doubts: doubts::find(grid, header, &rows), sheet: None })
}

/// Lets a cell's expression read another cell by the name that the spreadsheet has for it.
fn with_column_names(mut row: Table, renamed: &[(&str, &Key)]) -> Table {
    for &(name, field) in renamed {
        let reads_it = |entry: &Entry| {
            matches!(&entry.data, Data::Text(text) if text.contains("{{") && text.contains(name))
                && Formula::compile(entry.clone()).names().any(|read| read == name)
        };
        let is_ours =
            ["back", "options", "notes"].iter().chain(&MAKING_KEYS).any(|ours| *ours == name);
        if let Some((_, reader)) = row.entries.iter().find(|(_, entry)| !is_ours && reads_it(entry))
        {
            let entry =
                Entry { span: reader.span.clone(), data: Data::Text(format!("{{{{ {field} }}}}")) };
            row.entries.push((name.into(), entry));
        }
    }
    row
}

/// Those below the header that give a field a value, each with its place.
fn filled_rows(grid: &Grid, header: &Header, found: &mut Diagnostics) -> Vec<(usize, Table)> {
    let mut rows = Vec::new();
    for (row, cells) in grid.rows.iter().enumerate().skip(header.row + 1) {
        if filled(cells) == 0 || *cells == grid.rows[header.row] {
            continue;
        }
        let slip = grid.is_delimited.then(|| slips::in_delimiters(grid, header, row)).flatten();
        let slip = slip.map(Diagnostics::from).unwrap_or_default();
        let is_broken = slip.has_errors();
        found.push(slip);
        // A column of tick boxes is often filled down far past the last card.
        let is_unticked = |field: &str, cell: &Cell| {
            cell.meaning() == Some(Meaning::Switch(false))
                && !WORDED_FIELDS.contains(&field)
                && header.fields().nth(1).is_some()
        };
        let is_used = header.columns.iter().zip(cells).any(|(column, cell)| {
            column.field.as_ref().is_some_and(|field| !cell.is_empty() && !is_unticked(field, cell))
        });
        match is_used {
            _ if is_broken => {}
            true => rows.push((row, header.table(row, cells))),
            false => slips::in_nameless_column(grid, header, row)
                .into_iter()
                .for_each(|warning| found.push(warning)),
        }
    }
    rows
}

impl ShownCells {
    fn of(grid: &Grid, header: &Header) -> Self {
        let mut shown = Self::default();
        for (place, column) in header.columns.iter().enumerate() {
            let Some(field) = column.field.as_deref() else { continue };
            for (row, cell) in header.cells_in(place, grid) {
                let text = cell.text();
                // A number that is only rounded counts as it shows.
                let is_plain = |number: f64| {
                    text.parse::<f64>()
                        .is_ok_and(|own| own.to_string() == text && (own - number).abs() < 1.0)
                };
                let value = match cell.meaning() {
                    Some(Meaning::Number(number)) if !is_plain(number) => {
                        Shown::number(text, number)
                    }
                    Some(Meaning::Switch(_))
                        if text == "TRUE" || text == "FALSE" || WORDED_FIELDS.contains(&field) =>
                    {
                        continue;
                    }
                    // As text, a word for true is true already.
                    Some(Meaning::Switch(true)) if grid.is_delimited => continue,
                    Some(Meaning::Switch(is_on)) => Shown::switch(text, is_on),
                    _ => continue,
                };
                shown.0.insert((row + 1, place + 1), value);
            }
        }
        shown
    }

    pub fn compile(&self, entry: Entry) -> Arc<Formula> {
        let is_cell = !self.0.is_empty() && entry.span.is_cell();
        match is_cell.then(|| self.0.get(&entry.span.ends()[0])).flatten() {
            Some(value) => Formula::fixed(value.clone(), &entry.span),
            None => Formula::compile(entry),
        }
    }
}
