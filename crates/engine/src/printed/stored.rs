//! Values in the form in which they are stored and compared.

use std::collections::BTreeMap;

use minijinja::value::ValueKind;

use crate::base::Span;
use crate::game::expr::{Formula, Record, Value, to_text};
use crate::game::path_in_kit;

pub type Stored = toml::Value;
pub type Values = BTreeMap<String, Stored>;

/// Deeper than any file nests, and more items than any piece can show.
const DEEPEST: usize = 32;
const MOST_ITEMS: usize = 100_000;

pub fn store(value: &Value) -> Stored {
    store_within(value, DEEPEST)
}

fn store_within(value: &Value, depth: usize) -> Stored {
    let nested = |value: &Value| store_within(value, depth - 1);
    let items = || value.try_iter().into_iter().flatten().take(MOST_ITEMS);
    if let Some(path) = path_in_kit(value) {
        return path.into();
    }
    match (value.kind(), value.downcast_object_ref::<Record>()) {
        _ if depth == 0 => "…".into(),
        // Going through its members does not count as using them.
        (_, Some(record)) => Stored::Table(
            record
                .members()
                .iter()
                .map(|member| (member.key.to_string(), nested(&member.value)))
                .collect(),
        ),
        (ValueKind::Map, _) => Stored::Table(
            items()
                .map(|key| (key.to_string(), nested(&value.get_item(&key).unwrap_or_default())))
                .collect(),
        ),
        (ValueKind::Seq | ValueKind::Iterable, _) => {
            Stored::Array(items().map(|item| nested(&item)).collect())
        }
        (ValueKind::Bool, _) => value.is_true().into(),
        (ValueKind::Number, _) => {
            let text = to_text(value).unwrap_or_default();
            let float = || text.parse().ok().map(Stored::Float);
            text.parse().ok().map(Stored::Integer).or_else(float).unwrap_or(Stored::String(text))
        }
        _ => Stored::String(to_text(value).unwrap_or_default()),
    }
}

/// Back to a value that expressions can read. Its text is not evaluated again.
pub fn restore(stored: &Stored, span: &Span) -> Value {
    match stored {
        Stored::Integer(number) => (*number).into(),
        Stored::Float(number) => (*number).into(),
        Stored::Boolean(flag) => (*flag).into(),
        Stored::Array(items) => items.iter().map(|item| restore(item, span)).collect(),
        Stored::Table(table) => Value::from_object(Record::new(table.iter().map(|(key, item)| {
            let value = restore(item, span);
            (key.as_str().into(), Formula::fixed(value.clone(), span), value)
        }))),
        Stored::String(_) | Stored::Datetime(_) => show(stored).into(),
    }
}

/// As it would print. So 3 and "3" are the same.
pub fn show(stored: &Stored) -> String {
    let quoted = |item: &Stored| {
        if item.is_array() || item.is_table() { show(item) } else { format!("{:?}", show(item)) }
    };
    match stored {
        Stored::String(text) => text.clone(),
        Stored::Float(number) => number.to_string(),
        Stored::Boolean(flag) => flag.to_string().to_uppercase(),
        Stored::Integer(_) | Stored::Datetime(_) => stored.to_string(),
        Stored::Array(items) => {
            format!("[{}]", items.iter().map(quoted).collect::<Vec<_>>().join(", "))
        }
        Stored::Table(table) => {
            let entries: Vec<String> =
                table.iter().map(|(key, item)| format!("{key} = {}", quoted(item))).collect();

            format!("{{ {} }}", entries.join(", "))
        }
    }
}
