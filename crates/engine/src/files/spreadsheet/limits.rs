//! Measures a spreadsheet before it is read, since a small file can claim a vast grid.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use crate::base::Diagnostic;
use crate::files::is_picture_path;

const MOST_CELLS: usize = 3_000_000;
const MOST_ROWS: usize = 200_000;
pub const MOST_COLUMNS: usize = 2_000;
const LONGEST_LINE: usize = 1_000_000;
const MOST_UNPACKED: u64 = 64_000_000;

/// For the rectangle from the first cell to the last that has a value.
pub fn check_grid(file: &str, rows: usize, columns: usize) -> Result<(), Diagnostic> {
    if rows <= MOST_ROWS && columns <= MOST_COLUMNS && rows * columns <= MOST_CELLS {
        return Ok(());
    }
    Err(Diagnostic::limit(
        format!(
            "`{file}` reaches row {rows} and column {columns}, past the limit of {MOST_ROWS} rows, {MOST_COLUMNS} columns or {MOST_CELLS} cells"
        ),
        "delete stray cells far below or beside the cards, or split the file",
    ))
}

/// A workbook stores a text once, however many cells have it.
pub fn check_text(file: &str, bytes: usize) -> Result<(), Diagnostic> {
    if bytes as u64 <= MOST_UNPACKED {
        return Ok(());
    }
    let message =
        format!("`{file}` unpacks to more than the limit of {} MB", MOST_UNPACKED / 1_000_000);
    Err(Diagnostic::limit(message, "save the cards' worksheet in a workbook of its own"))
}

/// Before a line is cut into cells, each of which costs far more than its delimiter.
pub fn check_lines(file: &str, text: &str) -> Result<(), Diagnostic> {
    let lines = text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r'));
    if lines.map(<[u8]>::len).all(|length| length <= LONGEST_LINE) {
        return Ok(());
    }
    Err(Diagnostic::limit(
        format!("`{file}` has a line longer than the limit of {LONGEST_LINE} bytes"),
        "save it again as CSV",
    ))
}

/// What is no zip file, or a damaged one, passes: the workbook's reader has a message for that.
pub fn check_archive(bytes: &[u8], file: &str) -> Result<(), Diagnostic> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        // Pictures are never unpacked.
        if !part.enclosed_name().is_some_and(|name| is_picture_path(&name.to_string_lossy())) {
            unpacked += io::copy(&mut part.take(MOST_UNPACKED + 1), &mut io::sink()).unwrap_or(0);
            check_text(file, unpacked as usize)?;
        }
    }
    archive.by_name("content.xml").map_or(Ok(()), |content| check_ods(content, file))
}

/// ODS says how often each row and cell is repeated, and calamine spells all of that out.
fn check_ods(content: impl Read, file: &str) -> Result<(), Diagnostic> {
    let repeats = |tag: &BytesStart, key: &str| {
        let given = tag.try_get_attribute(key).ok().flatten();
        given.and_then(|given| given.value.parse().ok()).unwrap_or(1usize)
    };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut row, mut column, mut widest) = (0usize, 0usize, 0);
    // How often the present row, and the present cell with it, is repeated.
    let (mut rows, mut copies, mut text) = (1, 1usize, 0usize);
    loop {
        check_text(file, text)?;
        buffer.clear();
        let before = reader.buffer_position();
        let event = reader.read_event_into(&mut buffer);
        // All that is written within a cell counts, since a text may be an attribute too.
        text = text
            .saturating_add(copies.saturating_mul((reader.buffer_position() - before) as usize));
        let (tag, has_contents) = match event {
            Ok(Event::End(tag)) if tag.local_name().as_ref().ends_with("table-cell") => {
                copies = 1;
                continue;
            }
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        match tag.local_name().as_ref() {
            "table" => (row, widest) = (0, 0),
            "table-row" => {
                rows = repeats(&tag, "table:number-rows-repeated");
                (row, column) = (row.saturating_add(rows), 0);
            }
            "table-cell" | "covered-table-cell" => {
                let columns = repeats(&tag, "table:number-columns-repeated");
                column = column.saturating_add(columns);
                let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
                if has_contents
                    || tag.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref()))
                {
                    widest = widest.max(column);
                    check_grid(file, row, widest)?;
                    text = text.saturating_add((rows * columns).saturating_sub(1) * tag.len());
                    copies = if has_contents { rows * columns } else { 1 };
                }
            }
            _ => {}
        }
    }
}
