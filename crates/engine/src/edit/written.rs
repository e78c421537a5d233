//! A value as the page shows and types it, and as TOML spells it.

use std::sync::Arc;

use serde::Serialize;

use super::text::with_plain_line_ends;
use crate::base::{Diagnostic, Diagnostics};
use crate::files::{Data, Entry};
use crate::game::expr::{Formula, Scope, Value, to_text};
use crate::tr;

/// These are there to be read, so `1984` in them is no number unless it was one.
const WORDED_KEYS: [&str; 8] = ["id", "name", "title", "type", "text", "icon", "notes", "revision"];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Text,
    Number,
    Switch,
    Toml,
}

#[derive(Clone, Serialize)]
pub struct Written {
    pub text: String,
    pub kind: Form,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    #[serde(flatten)]
    pub written: Written,
    pub value: Option<String>,
    pub is_inherited: bool,
}

/// What was typed for a key, and how to take it.
#[derive(Clone, Copy)]
pub struct Typed<'t> {
    pub text: &'t str,
    /// Whether the key is one of ours, which take values of several kinds.
    pub is_setting: bool,
    /// What the key would be without a value of its own.
    pub inherited: Option<&'t Entry>,
}

impl Written {
    pub fn of(entry: &Entry) -> Self {
        let (text, kind) = match &entry.data {
            Data::Text(text) => (text.clone(), Form::Text),
            Data::Unreadable(_) => (String::new(), Form::Text),
            Data::Integer(_) | Data::Float(_) => (inline(entry), Form::Number),
            Data::Bool(_) => (inline(entry), Form::Switch),
            // With its comments and layout, unless it is spread over headings or dotted keys.
            _ => {
                let (own, plain) = (entry.span.text(), inline(entry));
                let is_whole = Entry::parse("", own).is_some_and(|own| inline(&own) == plain);
                (if is_whole { with_plain_line_ends(own) } else { in_lines(entry) }, Form::Toml)
            }
        };
        Self { text, kind }
    }
}

impl Cell {
    pub fn new(
        entry: &Entry,
        is_inherited: bool,
        evaluate: impl FnOnce() -> Option<Result<Value, Diagnostics>>,
    ) -> Self {
        let written = Written::of(entry);
        let value = written.text.contains("{{").then(evaluate).flatten().and_then(Result::ok);
        let value = value.map(|value| to_text(&value).unwrap_or_else(|_| value.to_string()));
        Self { value: value.filter(|value| *value != written.text), written, is_inherited }
    }

    /// For a value that is no name of `scope`.
    pub fn within(entry: &Entry, is_inherited: bool, scope: Option<&Arc<Scope>>) -> Self {
        Self::new(entry, is_inherited, || {
            Some(Formula::compile(entry.clone()).evaluate(scope?, None))
        })
    }
}

impl Typed<'_> {
    /// In TOML, of the same kind and in the same quotes as the `old` value where that can be.
    pub fn literal(&self, key: &str, old: Option<&Entry>) -> Result<String, Diagnostic> {
        let text = with_plain_line_ends(self.text);
        let like = old.or(self.inherited).map(|entry| &entry.data);
        let stays_text = match like {
            Some(Data::Text(old)) if !self.is_setting && !old.is_empty() && !old.contains("{{") => {
                true
            }
            None | Some(Data::Text(_)) => WORDED_KEYS.contains(&key),
            _ => false,
        };
        let was_nested = matches!(like, Some(Data::List(_) | Data::Table(_)));
        let (value, parsed) = (text.trim(), Entry::parse(key, &text));
        let parsed = parsed.filter(|entry| entry.span.text() == value);
        let is_bare = match parsed.as_ref().map(|entry| &entry.data) {
            _ if stays_text => false,
            // 007 and 1.50 are to print as they were typed.
            Some(Data::Integer(number)) => number.to_string() == value,
            Some(Data::Float(number)) => number.to_string() == value,
            Some(Data::Bool(_)) => true,
            Some(Data::List(_) | Data::Table(_)) => was_nested || self.is_setting,
            None if was_nested && value.starts_with(['[', '{']) && !value.starts_with("{{") => {
                return Err(Diagnostic::error(
                    tr!("`{key}` is no whole list or table", key),
                    tr!(
                        "close its brackets, put commas between its items, and put text in \"quotes\""
                    ),
                ));
            }
            _ => false,
        };
        Ok(if is_bare { value.into() } else { quoted_like(&text, old.map(|old| old.span.text())) })
    }
}

/// The first spelling that reads back as `text`.
fn quoted_like(text: &str, old: Option<&str>) -> String {
    let mut spellings = Vec::new();
    match old.map(with_plain_line_ends) {
        Some(old) if old.starts_with("'''") => {
            spellings
                .extend([block(text, "'''", &old), block(&escaped(text, true), "\"\"\"", &old)]);
        }
        Some(old) if old.starts_with("\"\"\"") => {
            spellings.push(block(&escaped(text, true), "\"\"\"", &old));
        }
        Some(old) if old.starts_with('\'') => spellings.push(format!("'{text}'")),
        None if text.contains('\n') => {
            spellings.push(format!("\"\"\"\n{}\"\"\"", escaped(text, true)))
        }
        _ => {}
    }
    let reads_back = |spelling: &String| {
        let entry = Entry::parse("", spelling).filter(|entry| entry.span.text() == spelling);
        entry.is_some_and(|entry| matches!(entry.data, Data::Text(read) if read == text))
    };
    spellings.into_iter().find(reads_back).unwrap_or_else(|| quoted(text))
}

/// In triple quotes, which open and are indented as `old`'s.
fn block(text: &str, quotes: &str, old: &str) -> String {
    let within = old.get(3..old.len().saturating_sub(3)).unwrap_or_default();
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = within.lines().filter(|line| !line.trim().is_empty());
    let margin = filled.map(|line| &line[..indent(line)]).min_by_key(|margin| margin.len());
    let margin = margin.unwrap_or_default();
    let opening = if within.starts_with('\n') || text.starts_with('\n') { "\n" } else { "" };
    let indented = |line: &str| if line == "\n" { line.into() } else { format!("{margin}{line}") };
    let lines = String::from_iter(text.split_inclusive('\n').map(indented));
    let closing = if text.ends_with('\n') && !within.ends_with('\n') { margin } else { "" };
    format!("{quotes}{opening}{lines}{closing}{quotes}")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text, false))
}

fn escaped(text: &str, is_block: bool) -> String {
    let keeps_quotes = is_block && !text.contains("\"\"\"");
    let escape = |c: char| match c {
        '\n' | '\t' if is_block => c.into(),
        '"' if keeps_quotes => c.into(),
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if c.is_ascii_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

pub fn key_literal(key: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    if !key.is_empty() && key.chars().all(is_bare) { key.into() } else { quoted(key) }
}

/// A table in braces, from keys and literals.
pub fn braced<K: AsRef<str>>(pairs: impl IntoIterator<Item = (K, String)>) -> String {
    let pair = |(key, literal): (K, String)| format!("{} = {literal}", key_literal(key.as_ref()));
    match Vec::from_iter(pairs.into_iter().map(pair)).join(", ") {
        pairs if pairs.is_empty() => "{}".into(),
        pairs => format!("{{ {pairs} }}"),
    }
}

/// As TOML on one line.
pub fn inline(entry: &Entry) -> String {
    match &entry.data {
        Data::Text(text) => quoted(text),
        Data::Integer(number) => number.to_string(),
        Data::Float(number) => number.to_string(),
        Data::Bool(flag) => flag.to_string(),
        Data::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Data::Table(table) => braced(table.entries.iter().map(|(key, entry)| (key, inline(entry)))),
        Data::Unreadable(_) => quoted(""),
    }
}

fn in_lines(entry: &Entry) -> String {
    let Data::List(items) = &entry.data else { return inline(entry) };
    format!("[\n{}]", String::from_iter(items.iter().map(|item| format!("  {},\n", inline(item)))))
}
