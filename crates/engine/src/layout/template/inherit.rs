//! How a box takes over the keys of another: of its namesake in an extended template, or of the one
//! that it `extends`.

use super::compile::DEEPEST;
use crate::base::{Diagnostic, Diagnostics, suggest};
use crate::files::{Data, Entry, Table};
use crate::tr;

/// A box shows one thing, so new content of any kind replaces the old.
pub fn override_box(inherited: &mut Table, own: Table) {
    let is_content = |key: &str| matches!(key, "text" | "art" | "use");
    if own.entries.iter().any(|(key, _)| is_content(key)) {
        inherited.entries.retain(|(key, _)| !is_content(key));
    }
    inherited.span = own.span.clone();
    inherited.overlay(own);
}

pub fn extend_boxes(boxes: &mut Table, errors: &mut Diagnostics) {
    let extends = |entry: &Entry| matches!(&entry.data, Data::Table(table) if table.has("extends"));
    let Some(written) =
        boxes.entries.iter().any(|(_, entry)| extends(entry)).then(|| boxes.clone())
    else {
        return;
    };
    for (_, entry) in &mut boxes.entries {
        if let Data::Table(table) = &mut entry.data {
            errors.keep(extend(table, &written, 0));
        }
    }
}

fn extend(own: &mut Table, all: &Table, depth: usize) -> Result<(), Diagnostic> {
    let Some(entry) = own.remove("extends") else { return Ok(()) };
    let (span, name) = (entry.span.clone(), entry.into_text()?);
    let Some((_, base)) = all.entries.iter().find(|(other, _)| **other == name) else {
        let remedy = suggest(&name, all.entries.iter().map(|(other, _)| &**other));
        return Err(Diagnostic::error(tr!("there is no box `{name}`", name), remedy).at(&span));
    };
    if depth == DEEPEST {
        let message =
            tr!("boxes extend one another in a circle, or more than {most} deep", most = DEEPEST);
        return Err(Diagnostic::error(message, tr!("remove one `extends`")).at(&span));
    }
    let mut base = base.clone().into_table()?;
    extend(&mut base, all, depth + 1)?;
    // `if = false` makes a box that is only there to be extended.
    base.entries.retain(|(key, entry)| {
        !matches!((&**key, &entry.data), ("before", _) | ("if", Data::Bool(false)))
    });
    std::mem::swap(own, &mut base);
    override_box(own, base);
    Ok(())
}
