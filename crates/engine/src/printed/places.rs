//! Where two values differ, named as a reader of the piece would find the place.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Stored, show};
use crate::base::shortened;
use crate::game::markup::plain_text;
use crate::tr;

/// The keys that name an entry of a list. The first also names the entries after it.
const NAMING_KEYS: [&str; 4] = ["heading", "name", "title", "label"];
const LONGEST_LABEL: usize = 30;

type Side<'k> = Option<&'k Stored>;

pub struct Difference<'k> {
    /// From the outside in.
    pub place: Vec<String>,
    /// Old and new; `None` if only the order of its parts has changed.
    pub values: Option<[Side<'k>; 2]>,
}

fn is_wording(key: &str) -> bool {
    key == "text" || NAMING_KEYS.contains(&key)
}

/// Adds the differences under `key`. The key of a list is not printed anywhere, so it is left out.
pub fn under_key<'k>(
    place: &[String],
    key: &str,
    values: [Side<'k>; 2],
    found: &mut Vec<Difference<'k>>,
) {
    let is_list = values.iter().flatten().all(|value| value.is_array());
    let is_plain = is_wording(key) && !place.is_empty();
    let start = found.len();
    let place = [place, &Vec::from_iter((!is_list && !is_plain).then(|| key.into()))].concat();
    compare(place, values, None, found);
    for unnamed in found[start..].iter_mut().filter(|difference| difference.place.is_empty()) {
        unnamed.place.push(key.into());
    }
}

/// `head` is the first row of the table that the values are a row of.
fn compare<'k>(
    place: Vec<String>,
    values: [Side<'k>; 2],
    head: Option<&[Stored]>,
    found: &mut Vec<Difference<'k>>,
) {
    let start = found.len();
    match values {
        [old, new] if old.map(show) == new.map(show) => return,
        [Some(Stored::Table(old)), Some(Stored::Table(new))] => {
            for key in IndexSet::<&String>::from_iter(old.keys().chain(new.keys())) {
                under_key(&place, key, [old.get(key), new.get(key)], found);
            }
        }
        [Some(Stored::Array(old)), Some(Stored::Array(new))] => {
            for [before, after] in pairs(old, new) {
                let (list, index) = before.map_or((new, after.unwrap_or(0)), |index| (old, index));
                let mut place = place.clone();
                // A table may have several entries in a row, each under the same heads.
                let repeats =
                    |&column: &usize| head.is_some_and(|head| head.get(column) == head.first());
                if let Some(start) = (1..=index).rev().find(repeats) {
                    place.pop();
                    place.extend(quoted(&list[start]));
                }
                place.extend(label(list, index, head));
                let head = list[0].as_array().filter(|_| index > 0).map(Vec::as_slice);
                let values = [before.map(|index| &old[index]), after.map(|index| &new[index])];
                compare(place, values, head, found);
            }
        }
        _ => return found.push(Difference { place, values: Some(values) }),
    }
    if found.len() == start {
        found.push(Difference { place, values: None });
    }
}

/// The places of the items that only one list has, paired where one took the other's place.
fn pairs(old: &[Stored], new: &[Stored]) -> Vec<[Option<usize>; 2]> {
    let is_plain = |item: &Stored| !item.is_array() && !item.is_table();
    if old.len() == new.len() && old.iter().all(is_plain) {
        return (0..old.len()).map(|index| [Some(index); 2]).collect();
    }
    let (gone, mut come) = (lacking(old, new), lacking(new, old));
    let is_edit = |before: &Stored, after: &Stored| match (before, after) {
        (Stored::Table(before), Stored::Table(after)) => {
            before.keys().any(|key| after.contains_key(key))
        }
        (Stored::Array(before), Stored::Array(after)) if old.len() != new.len() => {
            before.first() == after.first()
        }
        _ => true,
    };
    let mut pairs = Vec::new();
    for before in gone {
        let after = come.iter().position(|&after| is_edit(&old[before], &new[after]));
        pairs.push([Some(before), after.map(|after| come.remove(after))]);
    }
    pairs.into_iter().chain(come.into_iter().map(|after| [None, Some(after)])).collect()
}

/// The places of the items that `others` has no twin for.
fn lacking(items: &[Stored], others: &[Stored]) -> Vec<usize> {
    let mut twins: HashMap<String, usize> = HashMap::new();
    others.iter().for_each(|other| *twins.entry(show(other)).or_default() += 1);
    let has_twin = |item: &Stored, twins: &mut HashMap<String, usize>| {
        twins.get_mut(&show(item)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    (0..items.len()).filter(|&index| !has_twin(&items[index], &mut twins)).collect()
}

fn quoted(value: &Stored) -> Option<String> {
    let text = shortened(plain_text(&words(value)).trim(), LONGEST_LABEL);
    (!text.is_empty()).then(|| format!("“{text}”"))
}

/// A block goes by its heading, a row by its first words, and a cell by its place or its column's head.
fn label(list: &[Stored], index: usize, head: Option<&[Stored]>) -> Option<String> {
    match &list[index] {
        Stored::Table(table) if table.contains_key("column") && table.contains_key("row") => {
            Some(tr!(
                "column {column}, row {row}",
                column = show(&table["column"]),
                row = show(&table["row"])
            ))
        }
        Stored::Table(table) => {
            let above = || list[..index].iter().rev().find_map(|item| item.get(NAMING_KEYS[0]));
            NAMING_KEYS.iter().find_map(|key| table.get(*key)).or_else(above).and_then(quoted)
        }
        Stored::Array(cells) => cells.iter().find_map(quoted),
        _ => {
            let column = head.and_then(|head| quoted(head.get(index)?));
            Some(column.unwrap_or_else(|| tr!("item {number}", number = index + 1)))
        }
    }
}

/// All that a value says, without the brackets and keys that hold it.
pub fn words(value: &Stored) -> String {
    let joined = |parts: &mut dyn Iterator<Item = &Stored>| {
        Vec::from_iter(parts.map(words).filter(|part| !part.is_empty())).join(" | ")
    };
    match value {
        Stored::Array(items) => joined(&mut items.iter()),
        Stored::Table(table) => {
            // Its other keys say how that is set.
            let is_content =
                |(key, value): &(&String, &Stored)| is_wording(key) || value.is_array();
            let has_content = table.iter().any(|entry| is_content(&entry));
            joined(
                &mut table
                    .iter()
                    .filter(|entry| !has_content || is_content(entry))
                    .map(|(_, value)| value),
            )
        }
        _ => show(value),
    }
}
