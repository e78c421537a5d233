//! XLSX and ODS.

use std::io::Cursor;

use calamine::{Data, DataRef, Range, Reader, SheetVisible, Sheets, Xlsx};

use super::{Cell, limits};
use crate::base::{Diagnostic, suggest};

type Workbook<'b> = Sheets<Cursor<&'b [u8]>>;

/// The worksheet's name, and its rows. A workbook with several must be told which.
pub fn rows(
    bytes: &[u8],
    file: &str,
    wanted: Option<&str>,
) -> Result<(String, Vec<Vec<Cell>>), Diagnostic> {
    let unreadable = |error: calamine::Error| {
        Diagnostic::error(
            format!("cannot read the workbook `{file}`: {error}"),
            "save it again as XLSX or ODS, without a password",
        )
    };
    limits::check_archive(bytes, file)?;
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    if let Sheets::Xlsx(workbook) = &mut workbook {
        let is_wanted = |name: &String| wanted.is_none_or(|wanted| is_called(name, wanted));
        workbook
            .sheet_names()
            .iter()
            .filter(|name| is_wanted(name))
            .try_for_each(|name| check_extent(workbook, name, file))?;
    }
    let name = choose_worksheet(&mut workbook, file, wanted)?;
    let values = workbook.worksheet_range(&name).map_err(unreadable)?;
    let mut rows = Vec::new();
    for (place, value) in used_cells(&values) {
        set(&mut rows, place, Cell::new(&plain_text(value)));
    }
    if let Sheets::Xlsx(workbook) = &mut workbook {
        show_as_excel_does(workbook, &name, &values, &mut rows)
            .map_err(|error| unreadable(error.into()))?;
    }
    Ok((name, rows))
}

fn is_called(name: &str, wanted: &str) -> bool {
    name.trim().to_lowercase() == wanted.trim().to_lowercase()
}

/// calamine makes room for every cell between the first and the last. Damage is left for it to report.
fn check_extent(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    file: &str,
) -> Result<(), Diagnostic> {
    let Ok(mut cells) = workbook.worksheet_cells_reader(name) else { return Ok(()) };
    let (mut rows, mut columns, mut text) = (0, 0, 0);
    while let Ok(Some(cell)) = cells.next_cell_with_formula() {
        if cell.formula.is_some() || cell.value != DataRef::Empty {
            (rows, columns) =
                (rows.max(cell.pos.0 as usize + 1), columns.max(cell.pos.1 as usize + 1));
            text += if let DataRef::SharedString(shared) = cell.value { shared.len() } else { 0 };
            limits::check_grid(file, rows, columns)
                .and_then(|()| limits::check_text(file, text))?;
        }
    }
    Ok(())
}

fn choose_worksheet(
    workbook: &mut Workbook,
    file: &str,
    wanted: Option<&str>,
) -> Result<String, Diagnostic> {
    let mut names = workbook.sheet_names();
    if let Some(wanted) = wanted {
        let found = names.iter().find(|name| is_called(name, wanted));
        return found.cloned().ok_or_else(|| {
            Diagnostic::error(
                format!("`{file}` has no worksheet `{wanted}`"),
                suggest(wanted, names.iter().map(String::as_str)),
            )
        });
    }
    if names.len() > 1 {
        let visible = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible);
        names = visible.map(|sheet| sheet.name.clone()).collect();
        names.retain(|name| workbook.worksheet_range(name).is_ok_and(|range| !range.is_empty()));
    }
    match &names[..] {
        [only] => Ok(only.clone()),
        [] => Err(Diagnostic::error(
            format!("`{file}` is empty"),
            "put a header row and some cards in it",
        )),
        [first, ..] => Err(Diagnostic::error(
            format!("`{file}` has several worksheets: {}", names.join(", ")),
            format!("name one beside `source`, such as sheet = \"{first}\""),
        )),
    }
}

fn used_cells(values: &Range<Data>) -> impl Iterator<Item = ((u32, u32), &Data)> {
    let (top, left) = values.start().unwrap_or_default();
    values
        .used_cells()
        .map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

fn set(rows: &mut Vec<Vec<Cell>>, (row, column): (u32, u32), cell: Cell) {
    let (row, column) = (row as usize, column as usize);
    rows.resize(rows.len().max(row + 1), Vec::new());
    let width = rows[row].len().max(column + 1);
    rows[row].resize(width, Cell::new(""));
    rows[row][column] = cell;
}

fn plain_text(value: &Data) -> String {
    match value {
        // Nine decimals hide a formula's binary noise.
        Data::Float(number) if number.abs() < 1e6 => {
            ((number * 1e9).round() / 1e9 + 0.0).to_string()
        }
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

/// Applies number formats, spreads merged cells down their rows, drops merged headings, and finds formulas with no value.
fn show_as_excel_does(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    values: &Range<Data>,
    rows: &mut Vec<Vec<Cell>>,
) -> Result<(), calamine::XlsxError> {
    let styles = workbook.worksheet_style(name)?;
    let mut options = ssfmt::FormatOptions::default();
    if workbook.has_1904_epoch() {
        options.date_system = ssfmt::DateSystem::Date1904;
    }
    for (place, value) in used_cells(values) {
        let number = match value {
            Data::Float(number) => *number,
            Data::Int(number) => *number as f64,
            Data::DateTime(date) => date.as_f64(),
            _ => continue,
        };
        let format = styles.get(place).and_then(|style| style.number_format.as_ref());
        let code = format
            .map(|format| format.format_code.as_str())
            .filter(|code| !code.eq_ignore_ascii_case("general"));
        if let Some(shown) = code.and_then(|code| ssfmt::format(number, code, &options).ok())
            && !is_only_dressed_up(shown.trim(), &plain_text(value))
        {
            set(rows, place, Cell::new(&shown));
        }
    }
    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell_with_formula()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            set(rows, cell.pos, Cell::Uncalculated);
        }
    }
    drop(cells);
    for merged in workbook.merge_cells_by_sheet_name(name)? {
        let (top, left) = merged.start;
        let Some(cell) = rows.get(top as usize).and_then(|row| row.get(left as usize)).cloned()
        else {
            continue;
        };
        // Alone in its row and merged across it, a cell is a heading between the cards.
        let row = &mut rows[top as usize];
        if merged.end.1 > left
            && row.iter().filter(|cell| !cell.is_empty()).count() == 1
            && !cell.is_empty()
        {
            row.clear();
            continue;
        }
        for row in (top + 1..=merged.end.0).take(rows.len() - top as usize - 1) {
            set(rows, (row, left), cell.clone());
        }
    }
    Ok(())
}

/// "1,000.00" is just the number 1000, but "007", "+1" and "25%" say more than their values.
fn is_only_dressed_up(shown: &str, plain: &str) -> bool {
    let shown = shown.replace(',', "");
    plain
        == if shown.contains('.') {
            shown.trim_end_matches('0').trim_end_matches('.')
        } else {
            &shown
        }
}
