//! Sets the fields of pieces, wherever they are written.

use std::collections::BTreeMap;

use super::csv_text::CsvText;
use super::draft::Draft;
use super::listed::{Listed, Place, find};
use super::request::{Address, Done, Outcome, Values};
use super::stamp::Stamp;
use super::toml_text::{Change, Path, TomlText};
use super::written::{Typed, Written, braced};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::{Data, Entry, Table};
use crate::game::Sheet;
use crate::tr;

pub fn set_field(
    draft: &mut Draft,
    piece: &Address,
    (field, text): (&str, Option<&str>),
    seen: Option<&Stamp>,
) -> Outcome {
    let listed = Listed::read(draft, &piece.component)?;
    listed.check_row(piece.index, Some(field), seen)?;
    let values = Values::from([(field.into(), text.map(Into::into))]);
    set_fields(draft, &listed, &[(piece.index, &values)])?;
    // What else has changed elsewhere, the page has still not seen.
    let mut stamp = seen.cloned().unwrap_or_else(|| listed.row_stamp(piece.index));
    stamp.set(field, text);
    if field.starts_with("back") || field == "options" {
        // One of these may take the place of others.
        let listed = Listed::read(draft, &piece.component)?;
        stamp = listed.check_index(piece.index).map_or(stamp, |()| listed.row_stamp(piece.index));
    }
    Ok(Done { stamp: Some(stamp), piece: None })
}

/// Each piece at most once.
pub fn set_fields(
    draft: &mut Draft,
    listed: &Listed,
    pieces: &[(usize, &Values)],
) -> Result<(), Diagnostics> {
    let (mut rows, mut in_toml) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &(index, values) in pieces {
        let own = listed.own_fields(index);
        let is_new = |(field, text): &(&String, &Option<String>)| {
            find(&own, field).map(|old| Written::of(old).text) != **text
                || (text.is_none() && ["back", "options"].contains(&field.as_str()))
        };
        let values =
            values.iter().filter(is_new).map(|(field, text)| (field.as_str(), text.as_deref()));
        match listed.place_of(index)? {
            Place::Toml(file, path) => values.for_each(|(field, text)| {
                in_toml.entry((field, file)).or_default().push((index, path.clone(), text));
            }),
            Place::Row(_, row) => {
                let cells = values.map(|(field, text)| (field, text.unwrap_or_default()));
                rows.push((row, Vec::from_iter(cells)));
            }
        }
    }
    // One field of all pieces at a time, so a file is parsed no more often than a piece has fields.
    let (inherited, mut follows_back) = (listed.inherited_fields(), false);
    for ((field, file), texts) in in_toml {
        // The field before may have turned a back into a table.
        let is_stale =
            std::mem::replace(&mut follows_back, field.starts_with("back")) && follows_back;
        let fresh = is_stale.then(|| Listed::read(draft, &listed.id)).transpose()?;
        let (pieces, mut changes) = (&fresh.as_ref().unwrap_or(listed).listing.pieces, Vec::new());
        for (index, path, text) in texts {
            let typed = text.map(|text| typed_field(field, text, find(&inherited, field)));
            changes.extend(change_in(&path, &pieces[index].1, &keys_of(field)?, typed)?);
        }
        let mut text = TomlText::open(draft, file)?;
        text.change(changes)?;
        text.save(draft)?;
    }
    if rows.iter().any(|(_, cells)| !cells.is_empty()) {
        set_cells(draft, listed, &rows)?;
    }
    Ok(())
}

pub fn typed_field<'t>(field: &str, text: &'t str, inherited: Option<&'t Entry>) -> Typed<'t> {
    let is_setting =
        ["back", "options", "size", "count"].contains(&field) || field.starts_with("options.");
    Typed { text, is_setting, inherited }
}

/// Only these two have keys within them; any other dot is part of a field's name.
pub fn keys_of(field: &str) -> Result<Vec<&str>, Diagnostic> {
    let keys = match field.split_once('.') {
        Some((table @ ("back" | "options"), key)) => vec![table, key],
        _ => vec![field],
    };
    check_keys(&keys).map(|()| keys)
}

pub fn check_keys(keys: &[&str]) -> Result<(), Diagnostic> {
    match keys.iter().any(|key| key.trim().is_empty()) {
        true => Err(Diagnostic::error(tr!("this value has no name"), tr!("give it one"))),
        false => Ok(()),
    }
}

/// What gives the `table` at `path` that value, unless it has it already.
pub fn change_in<'e>(
    path: &Path,
    table: &'e Table,
    keys: &[&str],
    typed: Option<Typed>,
) -> Result<Option<Change<'e>>, Diagnostic> {
    let [first, rest @ ..] = keys else { return Ok(None) };
    let old = table.get(first);
    match (old.map(|old| (old, &old.data)), rest) {
        (Some((_, Data::Table(inner))), [_, ..]) => {
            change_in(&path.keys([*first]), inner, rest, typed)
        }
        (Some((_, Data::Text(_))), ["icon"]) if *first == "back" => {
            let typed = typed.map(|typed| Typed { is_setting: false, ..typed });
            let literal = typed.map(|typed| typed.literal("icon", old)).transpose()?;
            Ok(Some(Change { path: path.keys([*first]), old, literal }))
        }
        // A back that was only a switch or an icon becomes a table.
        (Some((back, Data::Text(_) | Data::Bool(_))), [key]) if *first == "back" => {
            let Some(typed) = typed else { return Ok(None) };
            let icon = matches!(back.data, Data::Text(_))
                .then(|| ("icon", back.span.text().replace('\r', "")));
            let literal = braced(icon.into_iter().chain([(*key, typed.literal(key, None)?)]));
            Ok(Some(Change { path: path.keys([*first]), old, literal: Some(literal) }))
        }
        _ => {
            let old = old.filter(|_| rest.is_empty());
            if old.map(|old| Written::of(old).text).as_deref() == typed.map(|typed| typed.text) {
                return Ok(None);
            }
            let literal = typed.map(|typed| typed.literal(rest.last().unwrap_or(first), old));
            Ok(Some(Change {
                path: path.keys(keys.iter().copied()),
                old,
                literal: literal.transpose()?,
            }))
        }
    }
}

fn set_cells(
    draft: &mut Draft,
    listed: &Listed,
    rows: &[(usize, Vec<(&str, &str)>)],
) -> Result<(), Diagnostics> {
    let widened = with_columns(draft, listed, rows.iter().flat_map(|(_, cells)| cells))?;
    let Some(sheet) = widened.as_ref().unwrap_or(listed).sheet() else { return Ok(()) };
    let mut text = CsvText::open(draft, sheet)?;
    rows.iter().try_for_each(|(row, cells)| text.set(*row, in_columns(sheet, cells)))?;
    Ok(text.save(draft)?)
}

fn column_of(sheet: &Sheet, field: &str) -> Option<usize> {
    sheet.header.place_of(if field == "back.icon" { "back" } else { field })
}

/// Those that have a column, which `with_columns` gives all but the empty ones.
pub fn in_columns<'t>(sheet: &Sheet, cells: &[(&str, &'t str)]) -> Vec<(usize, &'t str)> {
    let mut placed = Vec::from_iter(
        cells.iter().filter_map(|&(field, text)| Some((column_of(sheet, field)?, text))),
    );
    placed.dedup_by_key(|(column, _)| *column);
    placed
}

/// Adds the columns that the spreadsheet lacks for these cells. If there were any, it is read again.
pub fn with_columns<'c>(
    draft: &mut Draft,
    listed: &Listed,
    cells: impl Iterator<Item = &'c (&'c str, &'c str)>,
) -> Result<Option<Listed>, Diagnostics> {
    let Some(sheet) = listed.sheet() else { return Ok(None) };
    let mut missing = Vec::new();
    for &(field, text) in cells {
        if !text.trim().is_empty() && column_of(sheet, field).is_none() && !missing.contains(&field)
        {
            if keys_of(field)?.len() > 1 {
                return Err(Diagnostic::error(
                    tr!("a row of a spreadsheet cannot have a `{field}` of its own", field),
                    tr!(
                        "set it for the whole component, where \"{{ NAME }}\" reads a row's column"
                    ),
                )
                .into());
            }
            missing.push(field);
        }
    }
    if missing.is_empty() {
        return Ok(None);
    }
    let mut text = CsvText::open(draft, sheet)?;
    text.add_columns(&missing)?;
    text.save(draft)?;
    let widened = Listed::read(draft, &listed.id)?;
    let is_read = |field: &str| {
        widened.sheet().is_some_and(|new| {
            new.header.row == sheet.header.row && column_of(new, field).is_some()
        })
    };
    match missing.into_iter().find(|field| !is_read(field)) {
        Some(field) => Err(Diagnostic::error(
            tr!(
                "a new column of `{file}` would not be read as `{field}`",
                file = sheet.path,
                field
            ),
            tr!("choose a name in lower case without spaces, or give it a column with `columns`"),
        )
        .into()),
        None => Ok(Some(widened)),
    }
}
