//! The variables, the game's own keys, and those of its components.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::draft::Draft;
use super::fields::{change_in, check_keys};
use super::listed::{Fields, Listed, find, members, refuse_variant, stamp_of};
use super::pieces::unusable_id;
use super::request::{Done, Outcome, Refusal};
use super::stamp::Stamp;
use super::table::loaded;
use super::toml_text::{Path, TomlText};
use super::written::{Cell, Typed, Written};
use crate::base::{Diagnostic, Diagnostics, suggest};
use crate::files::{Data, Table};
use crate::tr;

const SECTIONS: [&str; 7] = ["game", "vars", "print", "colors", "icons", "keywords", "shorthands"];

pub fn settings(draft: &Draft) -> Result<Value, Diagnostics> {
    let (document, game) = (draft.project().game_document()?, loaded(draft).ok());
    let keys = keys_in(&document);
    let section = |name: &'static str| {
        keys.iter().filter_map(move |(key, entry)| Some((key.strip_prefix(name)?, *entry)))
    };
    let vars = section("vars.").map(|(name, entry)| {
        let value = || game.as_ref()?.vars().get_own(name);
        (name, Cell::new(entry, false, value))
    });
    Ok(json!({
        "stamp": stamp_of(&keys).to_string(),
        "vars": BTreeMap::from_iter(vars),
        "order": Vec::from_iter(section("vars.").map(|(name, _)| name)),
        "game": BTreeMap::from_iter(section("game.").map(|(key, entry)| (key, Written::of(entry)))),
    }))
}

/// Such as `vars.damage`.
fn keys_in(document: &Table) -> Fields<'_> {
    let section = |name: &str| match document.get(name).map(|entry| &entry.data) {
        Some(Data::Table(table)) => members(name, table),
        _ => Vec::new(),
    };
    SECTIONS.into_iter().flat_map(section).collect()
}

pub fn set_in_game(
    draft: &mut Draft,
    key: &str,
    text: Option<&str>,
    seen: Option<&Stamp>,
) -> Outcome {
    let (section, name) = key.split_once('.').unwrap_or((key, ""));
    let section = SECTIONS.into_iter().find(|known| *known == section).ok_or_else(|| {
        Diagnostic::error(tr!("unknown key `{key}`", key), suggest(section, SECTIONS))
    })?;
    let is_nested = ["vars", "icons", "keywords"].contains(&section);
    let keys = Vec::from_iter([section].into_iter().chain(name.split(|c| c == '.' && is_nested)));
    let document = draft.project().game_document()?;
    let (stamped, before) = (keys[..2].join("."), keys_in(&document));
    let mut stamp = checked(&before, &stamped, seen)?;
    // A variable that is text must not become a number by a slip, but a new one may be of any kind.
    let is_setting = section != "vars" || find(&before, &stamped).is_none();
    set(
        draft,
        (&Path::default(), &document),
        &keys,
        text.map(|text| Typed { text, is_setting, inherited: None }),
    )?;
    let document = draft.project().game_document()?;
    stamp.set(&stamped, text_of(&keys_in(&document), &stamped).as_deref());
    Ok(Done { stamp: Some(stamp), piece: None })
}

pub fn set_in_component(
    draft: &mut Draft,
    id: &str,
    (key, text): (&str, Option<&str>),
    seen: Option<&Stamp>,
) -> Outcome {
    let listed = Listed::read(draft, id)?;
    let keys = Vec::from_iter(key.split('.'));
    let new_id = if key == "id" { text.unwrap_or_default() } else { id };
    if keys[0] == listed.listing.kind.keys().1 {
        let message = tr!("`{key}` holds the pieces, and is no setting", key);
        return Err(Diagnostic::error(message, tr!("edit the file as text")).into());
    }
    if new_id != id && (new_id.trim().is_empty() || Listed::read(draft, new_id).is_ok()) {
        return Err(unusable_id(new_id).into());
    }
    let stamped =
        if keys[0] == "defaults" { keys[..keys.len().min(2)].join(".") } else { keys[0].into() };
    checked(&listed.settings(), &stamped, seen)?;
    let mut stamp = seen.cloned().unwrap_or_else(|| listed.table_stamp());
    let is_field = keys[0] == "defaults" && find(&listed.settings(), &stamped).is_some();
    let typed = text.map(|text| Typed { text, is_setting: !is_field, inherited: None });
    set(draft, (&listed.path(), &listed.listing.keys), &keys, typed)?;
    stamp.set(&stamped, text_of(&Listed::read(draft, new_id)?.settings(), &stamped).as_deref());
    Ok(Done { stamp: Some(stamp), piece: None })
}

fn text_of(fields: &Fields, key: &str) -> Option<String> {
    Some(Written::of(find(fields, key)?).text)
}

/// The stamp to carry on with, if `key` is as it was seen.
pub fn checked(fields: &Fields, key: &str, seen: Option<&Stamp>) -> Result<Stamp, Refusal> {
    let now = stamp_of(fields);
    match seen {
        Some(seen) if !seen.agrees_on(&now, key) => {
            Err(Refusal::changed_outside(key, Some(text_of(fields, key).unwrap_or_default())))
        }
        _ => Ok(seen.cloned().unwrap_or(now)),
    }
}

fn set(
    draft: &mut Draft,
    (path, table): (&Path, &Table),
    keys: &[&str],
    typed: Option<Typed>,
) -> Result<(), Diagnostic> {
    refuse_variant(draft.options().variant.as_deref())?;
    check_keys(keys)?;
    let mut text = TomlText::open(draft, &draft.game_file())?;
    text.change(Vec::from_iter(change_in(path, table, keys, typed)?))?;
    text.save(draft)
}
