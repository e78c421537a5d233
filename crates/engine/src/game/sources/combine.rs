//! A component's `combine`: a piece for every combination of some lists, such as suits × ranks.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, Span};
use crate::files::{Data, Entry, Key, Table};
use crate::game::MOST_PIECES;
use crate::game::expr::{Formula, Scope, Value, to_list, to_text};
use crate::tr;

/// The fields that one item gives a piece, and its part of the piece's id.
type Choice = (Table, String);

/// The last list runs fastest. A list that is an expression can see `vars`.
pub fn read(component: &mut Table, vars: &Arc<Scope>, errors: &mut Diagnostics) -> Vec<Table> {
    let Some(table) = component.read("combine", errors, Entry::into_table) else {
        return Vec::new();
    };
    let lists: Vec<Vec<Choice>> = (table.entries.into_iter())
        .filter_map(|(field, entry)| errors.keep(choices(&field, entry, vars)))
        .collect();
    let total = lists.iter().fold(1usize, |total, list| total.saturating_mul(list.len()));
    if total > MOST_PIECES {
        let message =
            tr!("these lists make more than the limit of {most} pieces", most = MOST_PIECES);
        errors.push(Diagnostic::error(message, tr!("shorten them")).at(&table.span));
    }
    if lists.is_empty() || errors.has_errors() {
        return Vec::new();
    }
    let has_ids = matches!(component.get_mut("defaults"), Some(Entry { data: Data::Table(defaults), .. }) if defaults.has("id"));
    let mut seen: HashMap<String, usize> = HashMap::new();
    let piece = |mut number: usize| {
        let mut chosen: Vec<&Choice> = Vec::new();
        for list in lists.iter().rev() {
            chosen.insert(0, &list[number % list.len()]);
            number /= list.len();
        }
        let mut piece = Table::new(table.span.clone(), Vec::new());
        chosen.iter().for_each(|(fields, _)| piece.overlay(fields.clone()));
        if !has_ids && !piece.has("id") {
            let id = chosen.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join("-");
            let times = seen.entry(id.clone()).and_modify(|times| *times += 1).or_insert(1);
            let id = if *times == 1 { id } else { format!("{id}#{times}") };
            piece
                .entries
                .push(("id".into(), Entry { span: table.span.clone(), data: Data::Text(id) }));
        }
        piece
    };
    (0..total).map(piece).collect()
}

fn choices(field: &Key, entry: Entry, vars: &Arc<Scope>) -> Result<Vec<Choice>, Diagnostics> {
    let span = entry.span.clone();
    let items = match entry.data {
        Data::List(items) => items,
        _ => Formula::compile(entry).read(vars, |list| computed_items(list, &span))?,
    };
    if items.is_empty() {
        let message = tr!("`{field}` is an empty list, so there is no combination", field);
        return Err(Diagnostic::error(message, tr!("give it an item, or remove it"))
            .at(&span)
            .into());
    }
    let choice = |item: Entry| {
        let fields = match item.data {
            Data::Table(fields) => fields,
            _ => Table::new(item.span.clone(), vec![(field.clone(), item)]),
        };
        let own = fields.entries.iter().find(|(key, _)| key == field).or(fields.entries.first());
        let name = own.and_then(|(_, entry)| entry.clone().into_text().ok()).unwrap_or_default();
        (fields, name)
    };
    Ok(items.into_iter().map(choice).collect())
}

fn computed_items(list: &Value, span: &Span) -> Result<Vec<Entry>, Diagnostic> {
    let items = to_list(list).ok_or_else(|| {
        Diagnostic::error(
            tr!("`{list}` is not a list", list),
            tr!("write one, such as [1, 2, 3] or \"{{ range(1, 11) }}\""),
        )
    })?;
    let entry = |item: Value| {
        let data = match item.as_i64().filter(|_| item.is_integer()) {
            Some(number) => Data::Integer(number),
            None => Data::Text(
                to_text(&item)
                    .map_err(|error| error.adding(tr!("or write the tables out here")))?,
            ),
        };
        Ok(Entry { span: span.clone(), data })
    };
    items.take(MOST_PIECES + 1).map(entry).collect()
}
