//! TOML as a tree in which every key and value knows its place.
//!
//! Readers take the keys they know out of a table, then report the rest. Unlike a derived
//! deserialiser, that finds every mistake in one run.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::syntax_errors;
use crate::base::{Diagnostic, Diagnostics, Source, Span, closest, suggest};
use crate::tr;

const MOST_KEYS: usize = 5_000;

#[derive(Clone, Debug)]
pub struct Entry {
    pub span: Span,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Text(String),
    Integer(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Entry>),
    Table(Table),
    /// A spreadsheet cell without a value, which is an error only if something needs it.
    Unreadable(Box<Diagnostic>),
}

pub type Key = Arc<str>;

#[derive(Clone, Debug)]
pub struct Table {
    pub span: Span,
    pub entries: Vec<(Key, Entry)>,
    /// The keys that a reader has asked for, as suggestions for the ones it did not.
    asked: Vec<&'static str>,
}

impl Table {
    pub fn new(span: Span, entries: Vec<(Key, Entry)>) -> Self {
        Self { span, entries, asked: Vec::new() }
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostics> {
        let (root, errors) = DeTable::parse_recoverable(&source.text);
        let root = syntax_errors(source, errors).or(root)?;
        Ok(convert_table(root.into_inner(), Span::new(source, 0..0), source)?)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, _)| &**name == key)
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|(name, _)| &**name == key).map(|(_, entry)| entry)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|(name, _)| &**name == key).map(|(_, entry)| entry)
    }

    /// Replaces the keys that `other` has too, and adds the rest.
    pub fn overlay(&mut self, other: Self) {
        overlay(&mut self.entries, other.entries);
    }

    pub fn take(&mut self, key: &'static str) -> Option<Entry> {
        self.asked.push(key);
        self.remove(key)
    }

    /// Like `take`, for a key that is not to be suggested.
    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        let index = self.entries.iter().position(|(name, _)| &**name == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Takes a key and reads it; a key that cannot be read is reported and counts as absent.
    pub fn read<T>(
        &mut self,
        key: &'static str,
        diagnostics: &mut Diagnostics,
        read: impl FnOnce(Entry) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let entry = self.take(key)?;
        let span = entry.span.clone();
        diagnostics.keep(read(entry).map_err(|error| error.at(&span)))
    }

    /// Takes a table, which is empty if the key is absent.
    pub fn section(&mut self, key: &'static str, diagnostics: &mut Diagnostics) -> Self {
        let table = self.read(key, diagnostics, Entry::into_table);
        table.unwrap_or_else(|| Self::new(self.span.clone(), Vec::new()))
    }

    /// Takes an array of tables.
    pub fn sections(&mut self, key: &'static str, diagnostics: &mut Diagnostics) -> Vec<Self> {
        let entries = self.take(key).map(Entry::into_list).unwrap_or_default();
        entries.into_iter().filter_map(|entry| diagnostics.keep(entry.into_table())).collect()
    }

    /// Spells out the contents, with nothing of their comments, order or layout.
    pub fn canonical(&self) -> String {
        let mut entries: Vec<String> = self
            .entries
            .iter()
            .map(|(key, entry)| format!("{key}={}", entry.canonical()))
            .collect();
        entries.sort();
        format!("{{{}}}", entries.join(","))
    }

    /// Reports every key that was not taken.
    pub fn finish(self, diagnostics: &mut Diagnostics) {
        self.finish_or("", diagnostics);
    }

    /// Like `finish`, with `advice` for keys that look like no known one.
    pub fn finish_or(self, advice: &str, diagnostics: &mut Diagnostics) {
        for (key, entry) in &self.entries {
            let mut remedy = suggest(key, self.asked.iter().copied());
            if !advice.is_empty() && closest(key, self.asked.iter().copied()).is_none() {
                remedy = tr!("{first}; {second}", first = remedy, second = advice);
            }
            diagnostics
                .push(Diagnostic::error(tr!("unknown key `{key}`", key), remedy).at(&entry.span));
        }
    }
}

impl Entry {
    /// Reads one TOML value from outside any file, such as the command line.
    pub fn parse(name: &str, text: &str) -> Option<Self> {
        let source = Source::detached(name, text.trim());
        convert(DeValue::parse(&source.text).ok()?, &source).ok()
    }

    pub fn is_blank(&self) -> bool {
        matches!(&self.data, Data::Text(text) if text.is_empty())
    }

    pub fn into_table(self) -> Result<Table, Diagnostic> {
        match self.data {
            Data::Table(table) => Ok(table),
            Data::List(_) => {
                let remedy = tr!("write it once, with single brackets: [name], not [[name]]");
                Err(Diagnostic::error(tr!("expected a table, not a list"), remedy).at(&self.span))
            }
            _ => Err(self.expected(
                tr!("a table"),
                tr!("write it under a [heading], or as { key = value }"),
            )),
        }
    }

    /// One value stands for a list of one.
    pub fn into_list(self) -> Vec<Self> {
        match self.data {
            Data::List(entries) => entries,
            _ => vec![self],
        }
    }

    pub fn into_text(self) -> Result<String, Diagnostic> {
        match self.data {
            Data::Text(text) => Ok(text),
            Data::Integer(number) => Ok(number.to_string()),
            Data::Float(number) => Ok(number.to_string()),
            Data::List(_) => {
                Err(self.expected(tr!("text"), tr!("give only one, without brackets")))
            }
            _ => Err(self.expected(tr!("text"), tr!("write it in quotes"))),
        }
    }

    pub fn into_texts(self) -> Result<Vec<String>, Diagnostic> {
        self.into_list().into_iter().map(Self::into_text).collect()
    }

    pub fn into_bool(self) -> Result<bool, Diagnostic> {
        match self.data {
            Data::Bool(flag) => Ok(flag),
            _ => Err(self.expected(tr!("true or false"), tr!("write one of them, without quotes"))),
        }
    }

    fn canonical(&self) -> String {
        match &self.data {
            Data::Text(text) => format!("{}:{text}", text.len()),
            Data::Integer(number) => number.to_string(),
            Data::Float(number) => number.to_string(),
            Data::Bool(flag) => flag.to_string(),
            Data::List(items) => {
                format!("[{}]", items.iter().map(Self::canonical).collect::<Vec<_>>().join(","))
            }
            Data::Table(table) => table.canonical(),
            Data::Unreadable(_) => String::new(),
        }
    }

    fn expected(&self, wanted: &str, remedy: &str) -> Diagnostic {
        Diagnostic::error(tr!("expected {wanted}", wanted), remedy).at(&self.span)
    }
}

pub fn overlay<T>(entries: &mut Vec<(Key, T)>, more: impl IntoIterator<Item = (Key, T)>) {
    for (key, value) in more {
        match entries.iter_mut().find(|(known, _)| *known == key) {
            Some(entry) => entry.1 = value,
            None => entries.push((key, value)),
        }
    }
}

/// Text in triple quotes is indented to suit the file, not the piece.
fn dedented(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    text.split_inclusive('\n').map(|line| &line[common.min(indent(line))..]).collect()
}

fn convert_table(table: DeTable, span: Span, source: &Arc<Source>) -> Result<Table, Diagnostic> {
    if table.len() > MOST_KEYS {
        let message = tr!("this table has more than the limit of {limit} keys", limit = MOST_KEYS);
        return Err(Diagnostic::limit(message, tr!("split it")).at(&span));
    }
    let entries = (table.into_iter())
        .map(|(key, value)| Ok((Key::from(key.into_inner()), convert(value, source)?)))
        .collect::<Result<_, Diagnostic>>()?;
    Ok(Table::new(span, entries))
}

fn convert(value: Spanned<DeValue>, source: &Arc<Source>) -> Result<Entry, Diagnostic> {
    let range = value.span();
    let span = Span::new(source, range.clone());
    let unusable = || {
        let remedy = tr!("write a finite number, or put it in quotes to print it as it stands");
        Diagnostic::error(tr!("this number is out of range"), remedy).at(&span)
    };
    let data = match value.into_inner() {
        DeValue::String(text) => {
            let text = text.replace("\r\n", "\n");
            let is_block = ["\"\"\"", "'''"]
                .iter()
                .any(|quotes| source.text[range.clone()].starts_with(quotes));
            Data::Text(if is_block { dedented(&text) } else { text })
        }
        DeValue::Integer(number) => Data::Integer(
            i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| unusable())?,
        ),
        DeValue::Float(number) => {
            let number = number.as_str().parse().ok().filter(|number: &f64| number.is_finite());
            Data::Float(number.ok_or_else(unusable)?)
        }
        DeValue::Boolean(flag) => Data::Bool(flag),
        DeValue::Datetime(_) => Data::Text(source.text[range].to_owned()),
        DeValue::Array(items) => Data::List(
            items.into_iter().map(|item| convert(item, source)).collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => Data::Table(convert_table(table, span.clone(), source)?),
    };
    Ok(Entry { span, data })
}
