//! Measures a spreadsheet before it is read, since a small file can claim a vast grid.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use crate::base::Diagnostic;

const MOST_CELLS: usize = 3_000_000;
const MOST_ROWS: usize = 200_000;
pub const MOST_COLUMNS: usize = 2_000;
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

/// What is no zip file, or a damaged one, passes: the workbook's reader has a message for that.
pub fn check_archive(bytes: &[u8], file: &str) -> Result<(), Diagnostic> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut left = MOST_UNPACKED;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        // Pictures are never unpacked.
        if !part
            .enclosed_name()
            .is_some_and(|name| super::super::is_picture_path(&name.to_string_lossy()))
        {
            let size = io::copy(&mut part.take(left + 1), &mut io::sink()).unwrap_or(0);
            left = left.checked_sub(size).ok_or_else(|| {
                let message = format!(
                    "`{file}` unpacks to more than the limit of {} MB",
                    MOST_UNPACKED / 1_000_000
                );
                Diagnostic::limit(message, "save the cards' worksheet in a workbook of its own")
            })?;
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
    loop {
        buffer.clear();
        let (tag, has_contents) = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => (tag, true),
            Ok(Event::Empty(tag)) => (tag, false),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => continue,
        };
        match tag.local_name().as_ref() {
            "table" => (row, widest) = (0, 0),
            "table-row" => {
                (row, column) = (row.saturating_add(repeats(&tag, "table:number-rows-repeated")), 0)
            }
            "table-cell" | "covered-table-cell" => {
                column = column.saturating_add(repeats(&tag, "table:number-columns-repeated"));
                let is_value = |key: &str| key.starts_with("office:") || key == "table:formula";
                if has_contents
                    || tag.attributes().flatten().any(|attribute| is_value(attribute.key.as_ref()))
                {
                    widest = widest.max(column);
                    check_grid(file, row, widest)?;
                }
            }
            _ => {}
        }
    }
}
