//! Adds, copies and removes pieces and components.

use std::collections::HashSet;

use super::csv_text::CsvText;
use super::draft::Draft;
use super::fields::{in_columns, keys_of, set_fields, typed_field, with_columns};
use super::listed::{Listed, Place, find};
use super::request::{Address, Done, Outcome, Values};
use super::stamp::Stamp;
use super::toml_text::{Change, Pairs, Path, TomlText};
use super::written::{Written, braced, quoted};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::{Data, Entry, Table};
use crate::game::{Kind, MOST_PIECES, Origin, Sheet, field_name};
use crate::tr;

/// A new piece's fields come in this order, after those that others have.
const USUAL_ORDER: [&str; 7] = ["id", "name", "count", "type", "cost", "icon", "text"];

/// Over the pieces from `at` on, and then as new ones.
pub fn write_rows(
    draft: &mut Draft,
    listed: &Listed,
    (at, mut rows): (Option<usize>, Vec<Values>),
    seen: Option<&Stamp>,
) -> Outcome {
    let at = at.unwrap_or(listed.count());
    if at > listed.count() {
        listed.check_index(at)?;
    }
    if at + rows.len() > MOST_PIECES {
        let message =
            tr!("the game has more than the limit of {limit} pieces", limit = MOST_PIECES);
        return Err(Diagnostic::limit(message, tr!("split it into several games")).into());
    }
    for text in rows.iter_mut().flat_map(Values::values_mut) {
        text.take_if(|text| text.is_empty());
    }
    let added = rows.split_off(rows.len().min(listed.count() - at));
    if !rows.is_empty() {
        listed.check_rows(seen)?;
        let inherited = listed.inherited_fields();
        for (index, row) in (at..).zip(&mut rows) {
            // A cell that was copied from the table may only have shown the default.
            let own = listed.own_fields(index);
            let default =
                |field: &str| find(&inherited, field).map(|entry| Written::of(entry).text);
            row.retain(|field, text| find(&own, field).is_some() || default(field) != *text);
        }
        set_fields(draft, listed, &Vec::from_iter((at..).zip(&rows)))?;
    }
    let mut now = Listed::read(draft, &listed.id)?;
    let piece =
        (!added.is_empty()).then(|| Address { component: now.id.clone(), index: now.count() });
    if !added.is_empty() {
        now = append(draft, &now, &added)?;
    }
    Ok(Done { stamp: Some(now.table_stamp()), piece })
}

fn append(draft: &mut Draft, listed: &Listed, rows: &[Values]) -> Result<Listed, Diagnostics> {
    match listed.place_for_more()? {
        Place::Toml(file, list) => {
            let mut text = TomlText::open(draft, file)?;
            text.append(&list, &as_tables(listed, rows)?)?;
            text.save(draft)?;
        }
        Place::Row(sheet, after) => append_to_sheet(draft, listed, (sheet, after), rows)?,
    }
    read_with_more(draft, listed, rows.len())
}

/// A row that was written and is no piece would be lost from sight.
fn read_with_more(draft: &Draft, listed: &Listed, added: usize) -> Result<Listed, Diagnostics> {
    let now = Listed::read(draft, &listed.id)?;
    if now.count() == listed.count() + added {
        return Ok(now);
    }
    Err(Diagnostic::error(
        tr!("not every new row would be a piece of `{id}`", id = listed.id),
        tr!("give each a name, and the values that the `filter` asks for"),
    )
    .into())
}

fn as_tables(listed: &Listed, rows: &[Values]) -> Result<Vec<Pairs>, Diagnostic> {
    let inherited = listed.inherited_fields();
    let model =
        listed.count().checked_sub(1).map(|last| listed.own_fields(last)).unwrap_or_default();
    let order = Vec::from_iter(model.iter().map(|(name, _)| name.as_str()).chain(USUAL_ORDER));
    let table = |row: &Values| {
        let mut cells = filled_cells(row);
        cells.sort_by_key(|(field, _)| {
            order.iter().position(|known| known == field).unwrap_or(order.len())
        });
        let (mut pairs, mut nested) =
            (Pairs::new(), [("back", Vec::new()), ("options", Vec::new())]);
        for (field, text) in cells {
            // Of another piece's field, only that it is a list or table carries over.
            let like = find(&model, field)
                .filter(|like| matches!(like.data, Data::List(_) | Data::Table(_)));
            let (keys, typed) =
                (keys_of(field)?, typed_field(field, text, like.or(find(&inherited, field))));
            let key = keys[keys.len() - 1];
            let literal = typed.literal(key, None)?;
            match nested.iter_mut().find(|(table, _)| keys.len() > 1 && *table == keys[0]) {
                Some((_, members)) => members.push((key, literal)),
                None => pairs.push((key.into(), literal)),
            }
        }
        for (table, members) in nested.into_iter().filter(|(_, members)| !members.is_empty()) {
            pairs.retain(|(key, _)| key != table);
            pairs.push((table.into(), braced(members)));
        }
        Ok(pairs)
    };
    rows.iter().map(table).collect()
}

fn filled_cells(row: &Values) -> Vec<(&str, &str)> {
    row.iter().filter_map(|(field, text)| Some((field.as_str(), text.as_deref()?))).collect()
}

fn append_to_sheet(
    draft: &mut Draft,
    listed: &Listed,
    (sheet, after): (&Sheet, usize),
    rows: &[Values],
) -> Result<(), Diagnostics> {
    let asked = asked_by_filter(listed, sheet);
    let title = ["name", "id"].into_iter().find(|field| sheet.header.place_of(field).is_some());
    let title = title.or(sheet.header.fields().next()).unwrap_or("name");
    let number = (listed.count() + 1).to_string();
    let mut rows = Vec::from_iter(rows.iter().map(filled_cells));
    for cells in &mut rows {
        // An empty row is no piece.
        let stand_in = cells.is_empty().then_some((title, number.as_str()));
        for (field, text) in
            asked.iter().map(|(field, text)| (*field, text.as_str())).chain(stand_in)
        {
            if cells.iter().all(|(own, _)| *own != field) {
                cells.push((field, text));
            }
        }
    }
    let widened = with_columns(draft, listed, rows.iter().flatten())?;
    let sheet = widened.as_ref().and_then(Listed::sheet).unwrap_or(sheet);
    let mut text = CsvText::open(draft, sheet)?;
    rows.iter().try_for_each(|cells| text.add_row(after, &in_columns(sheet, cells)))?;
    Ok(text.save(draft)?)
}

/// The first value that it takes for each field that it names.
fn asked_by_filter<'s>(listed: &Listed, sheet: &'s Sheet) -> Vec<(&'s str, String)> {
    let Some(Entry { data: Data::Table(filter), .. }) = listed.listing.keys.get("filter") else {
        return Vec::new();
    };
    let asked = filter.entries.iter().filter_map(|(column, values)| {
        let field = sheet.header.field_called(&field_name(column)).ok()?;
        Some((field, Written::of(values.clone().into_list().first()?).text))
    });
    asked.collect()
}

pub fn duplicate(draft: &mut Draft, piece: &Address, seen: Option<&Stamp>) -> Outcome {
    let (listed, index) = (Listed::read(draft, &piece.component)?, piece.index);
    // Nothing is overwritten, so it need only be the same piece.
    listed.check_row(index, Some("id"), seen)?;
    let place = listed.place_of(index)?;
    let (origin, table) = &listed.listing.pieces[index];
    let (mut id, is_component) = (listed.id.clone(), *origin == Origin::Component);
    // The copy needs an identity of its own.
    let key =
        ["id", "name"].into_iter().find(|key| table.get(key).is_some_and(|old| !old.is_blank()));
    let taken = match (is_component, key) {
        (false, Some(key)) => texts_of(listed.listing.pieces.iter().map(|(_, table)| table), key),
        _ => component_ids(draft)?,
    };
    let renamed = key.and_then(|key| {
        let old = table.get(key)?;
        Some((
            key,
            old,
            unused(&Written::of(old).text, if key == "id" { "-" } else { " " }, &taken),
        ))
    });
    match place {
        Place::Toml(file, path) => {
            let mut text = TomlText::open(draft, file)?;
            text.duplicate(&path)?;
            if let Some((key, old, new)) = renamed {
                let literal = Some(typed_field(key, &new, None).literal(key, Some(old))?);
                text.change(vec![Change {
                    path: path.next().keys([key]),
                    old: Some(old),
                    literal,
                }])?;
                id = if is_component && key == "id" { new } else { id };
            }
            text.save(draft)?;
        }
        Place::Row(sheet, row) => {
            let mut text = CsvText::open(draft, sheet)?;
            let cell = renamed
                .as_ref()
                .and_then(|(key, _, new)| Some((sheet.header.place_of(key)?, &**new)));
            text.duplicate(row, cell)?;
            text.save(draft)?;
        }
    }
    let (now, index) = match is_component {
        true => (Listed::read(draft, &id)?, 0),
        false => (read_with_more(draft, &listed, 1)?, index + 1),
    };
    Ok(Done { stamp: Some(now.row_stamp(index)), piece: Some(Address { component: id, index }) })
}

pub fn remove(draft: &mut Draft, piece: &Address, seen: Option<&Stamp>) -> Outcome {
    let listed = Listed::read(draft, &piece.component)?;
    listed.check_row(piece.index, None, seen)?;
    match listed.place_of(piece.index)? {
        Place::Toml(file, path) => {
            let mut text = TomlText::open(draft, file)?;
            text.remove(&path)?;
            text.save(draft)?;
        }
        Place::Row(sheet, row) => {
            let mut text = CsvText::open(draft, sheet)?;
            text.remove(row);
            text.save(draft)?;
        }
    }
    Ok(Done::default())
}

/// With one piece, so that it builds as it stands.
pub fn add_component(draft: &mut Draft, kind: &str, id: &str) -> Outcome {
    let (kind, id) = (Kind::parse(kind)?, id.trim());
    if id.is_empty() || id.contains(',') || component_ids(draft)?.contains(id) {
        return Err(unusable_id(id).into());
    }
    let (list, name) = (Path::of([kind.keys().0]), ("name".to_owned(), quoted(id)));
    let mut document = draft.project().game_document()?;
    let place = document.remove(kind.keys().0).map_or(0, |list| list.into_list().len());
    let deck = document.remove("deck").and_then(|decks| decks.into_list().into_iter().next());
    let deck = deck.and_then(|deck| deck.into_table().ok()?.remove("id")?.into_text().ok());
    let mut keys = vec![("id".to_owned(), quoted(id))];
    keys.extend(kind.is_one_piece().then(|| name.clone()));
    keys.extend(match (kind, deck) {
        (Kind::Box, Some(deck)) => vec![("holds".into(), quoted(&deck))],
        (Kind::Box, None) => vec![("size".into(), quoted("poker")), ("depth".into(), "20".into())],
        _ => Vec::new(),
    });
    let mut text = TomlText::open(draft, &draft.game_file())?;
    text.append(&list, &[keys])?;
    if !kind.is_one_piece() {
        let first = if kind == Kind::Token { ("value".to_owned(), "1".to_owned()) } else { name };
        text.append(&list.index(place).keys([kind.keys().1]), &[vec![first]])?;
    }
    text.save(draft)?;
    let stamp = Some(Listed::read(draft, id)?.row_stamp(0));
    Ok(Done { stamp, piece: Some(Address { component: id.into(), index: 0 }) })
}

pub fn unusable_id(id: &str) -> Diagnostic {
    Diagnostic::error(
        tr!("`{id}` cannot be this component's id", id),
        tr!("give it a short name without commas, which no other has"),
    )
}

fn component_ids(draft: &Draft) -> Result<HashSet<String>, Diagnostics> {
    let mut document = draft.project().game_document()?;
    let tables =
        Kind::ALL.map(|kind| document.sections(kind.keys().0, &mut Diagnostics::default()));
    Ok(texts_of(tables.iter().flatten(), "id"))
}

fn texts_of<'t>(tables: impl Iterator<Item = &'t Table>, key: &str) -> HashSet<String> {
    tables.filter_map(|table| Some(Written::of(table.get(key)?).text)).collect()
}

fn unused(name: &str, separator: &str, taken: &HashSet<String>) -> String {
    let mut names = (2..).map(|number| format!("{name}{separator}{number}"));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}
