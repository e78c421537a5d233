//! Finds fields that nothing uses: most are misspellings, and all would be missing from the print.

use std::collections::BTreeSet;

use super::expr::{Record, Value, to_list};
use super::{Component, Piece};
use crate::base::{Diagnostic, Diagnostics, closest};

/// Ours, or a piece's identity.
const ALWAYS_USED: [&str; 5] = ["id", "name", "count", "size", "template"];
const OUR_OTHER_KEYS: [&str; 9] =
    ["notes", "options", "back", "title", "stock", "shape", "one_page", "data_only", "cut"];

/// Checks a piece whose template mentions the names `shown`, and the keys `shown_within` of
/// nested tables. Those are checked only if the piece was `drawn`, since drawing reads them.
pub fn unused_fields(
    component: &Component,
    piece: &Piece,
    shown: &BTreeSet<String>,
    shown_within: Option<&BTreeSet<String>>,
) -> Diagnostics {
    let mut errors = Diagnostics::default();
    let is_data = |name: &str| component.data_only.iter().any(|field| field == name);
    let slots = piece.fields.slots();
    for slot in slots.iter().filter(|slot| !is_data(&slot.name)) {
        let name = &*slot.name;
        let Some(formula) = slot.formula() else { continue };
        let mentioned = || {
            let others = slots.iter().filter(|other| other.name != slot.name);
            others
                .filter_map(|other| other.formula())
                .any(|other| other.names().any(|read| read == name))
        };
        if !(ALWAYS_USED.contains(&name) || shown.contains(name) || slot.was_read() || mentioned())
        {
            let known = shown.iter().map(String::as_str).chain(ALWAYS_USED).chain(OUR_OTHER_KEYS);
            errors.push(unused(name, known).at(&formula.span));
        } else if let (Some(known), Ok(value)) = (shown_within, piece.fields.resolve(slot)) {
            unread_keys(&value, known, &is_data, &mut errors);
        }
    }
    errors.about(&piece.label)
}

fn unread_keys(
    value: &Value,
    known: &BTreeSet<String>,
    is_data: &dyn Fn(&str) -> bool,
    errors: &mut Diagnostics,
) {
    let Some(record) = value.downcast_object_ref::<Record>() else {
        // Only written lists can hold written tables; a computed one may be endless.
        let is_written = value.downcast_object_ref::<Vec<Value>>().is_some();
        for item in to_list(value).filter(|_| is_written).into_iter().flatten() {
            unread_keys(&item, known, is_data, errors);
        }
        return;
    };
    for member in record.members().iter().filter(|member| !is_data(&member.key)) {
        if member.was_read() {
            unread_keys(&member.value, known, is_data, errors);
        } else if &*member.key != "notes" {
            errors.push(
                unused(&member.key, known.iter().map(String::as_str)).at(&member.formula.span),
            );
        }
    }
}

fn unused<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let remedy = match closest(name, known.filter(|known| *known != name)) {
        Some(likely) => format!(
            "did you mean `{likely}`? If `{name}` is not for printing, list it in `data_only`"
        ),
        None => format!(
            "show it in the template, remove it, or add data_only = [\"{name}\"] to its component"
        ),
    };
    Diagnostic::error(
        format!("nothing uses the field `{name}`, so it would not be printed"),
        remedy,
    )
}
