//! A component's pieces as rows.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::Draft;
use super::listed::{Listed, find};
use super::written::{Cell, Written};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::Data;
use crate::game::expr::Scope;
use crate::game::{Carryover, Game, Piece};
use crate::layout::Templates;

/// What a template can read that is no field.
const SUPPLIED: [&str; 9] =
    ["kit", "vars", "game", "component", "color_of", "piece_number", "panel", "range", "error"];
const SUPPLIED_STARTS: [&str; 3] = ["trim_", "safe_", "icon_"];

#[derive(Deserialize)]
pub struct Request {
    component: String,
    index: Option<usize>,
}

pub fn table(draft: &Draft, Request { component, index }: Request) -> Result<Value, Diagnostics> {
    let listed = Listed::read(draft, &component)?;
    let game = loaded(draft).ok();
    let scopes = game.iter().flat_map(|game| declared(game, &component));
    let scopes = Vec::from_iter(scopes.map(|(fields, _)| fields));
    let inherited = listed.inherited_fields();
    let row = |index: usize| {
        // With an error, the game may have left some pieces out.
        let scope = scopes.get(index).copied().filter(|_| scopes.len() == listed.count());
        let own = listed.own_fields(index);
        let has_no_back =
            find(&own, "back").is_some_and(|back| matches!(back.data, Data::Bool(false)));
        let passed_on =
            inherited.iter().filter(|(name, _)| !(has_no_back && name.starts_with("back.")));
        let fields =
            passed_on.map(|field| (field, true)).chain(own.iter().map(|field| (field, false)));
        let cells = fields.map(|((name, entry), is_inherited)| {
            let cell = match scope.and_then(|scope| Some((scope, scope.slot(name)?))) {
                Some((scope, slot)) => Cell::new(entry, is_inherited, || Some(scope.resolve(slot))),
                None => Cell::within(entry, is_inherited, scope),
            };
            (name, cell)
        });
        json!({
            "index": index,
            "stamp": listed.row_stamp(index).to_string(),
            "cells": BTreeMap::from_iter(cells),
            "readOnly": listed.place_of(index).err().as_ref().map(Diagnostic::brief),
        })
    };
    let rows = (0..listed.count()).filter(|&own| index.is_none_or(|index| index == own)).map(row);
    let settings = listed.settings().into_iter().map(|(key, entry)| (key, Written::of(entry)));
    let mut table = json!({
        "columns": columns(draft, &listed, game.as_ref()),
        "written": written_columns(&listed),
        "settings": BTreeMap::from_iter(settings),
        "stamp": listed.table_stamp().to_string(),
        "readOnly": listed.place_for_more().err().as_ref().map(Diagnostic::brief),
    });
    table["rows"] = rows.collect();
    Ok(table)
}

/// As far as it can be, whatever errors it has.
pub fn loaded(draft: &Draft) -> Result<Game, Diagnostics> {
    draft.job().load(&Carryover::default(), &mut Diagnostics::default())
}

/// The fields of each piece of a component, and the piece itself unless it has errors.
pub fn declared<'g>(
    game: &'g Game,
    id: &str,
) -> impl Iterator<Item = (&'g Arc<Scope>, Option<&'g Piece>)> + use<'g> {
    let place = game.components.iter().position(|component| component.id == id);
    let pieces = place.into_iter().flat_map(|place| game.declared(place));
    pieces.map(|(declared, piece)| (&declared.fields, piece))
}

fn written_columns(listed: &Listed) -> Vec<String> {
    let in_sheet = listed.sheet().into_iter().flat_map(|sheet| sheet.header.fields());
    let in_sheet = in_sheet.map(|field| if field == "back" { "back.icon" } else { field }.into());
    let own = (0..listed.count()).flat_map(|index| listed.own_fields(index));
    let written = own.chain(listed.inherited_fields()).map(|(name, _)| name);
    distinct(in_sheet.chain(written))
}

pub fn columns(draft: &Draft, listed: &Listed, game: Option<&Game>) -> Vec<String> {
    let shown = game.map(|game| shown_fields(draft, game, &listed.id)).unwrap_or_default();
    distinct(written_columns(listed).into_iter().chain(shown).chain(["count".into()]))
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

fn shown_fields(draft: &Draft, game: &Game, id: &str) -> Vec<String> {
    let Ok(component) = game.component(id) else { return Vec::new() };
    let Some(first) = component.pieces.first() else { return Vec::new() };
    let job = draft.job();
    let mut templates = Templates::new((&job.project, job.cache), game, component, first);
    let (mut seen, mut fields) = (HashSet::new(), Vec::new());
    for piece in &component.pieces {
        let name = piece.template.as_ref().map_or(component.kind.name(), |name| &name.value);
        if seen.insert(name) {
            fields.extend(templates.fields(name, &piece.span));
        }
    }
    fields.retain(|name| {
        !SUPPLIED.contains(&name.as_str())
            && !SUPPLIED_STARTS.iter().any(|start| name.starts_with(start))
            && !game.vars().has(name)
    });
    fields
}
