//! `[icons]` and `[keywords]`: what a name in a piece's text stands for.

use std::sync::Arc;

use super::expr::Scope;
use super::markup::Scale;

use crate::base::{Color, Diagnostic, Diagnostics, Located, Span};
use crate::files::{Data, Entry, Table};
use crate::tr;

pub struct Icon {
    pub name: String,
    /// An emoji or a picture's path.
    pub art: Located<String>,
    pub tint: Option<Tint>,
    /// Its size within a text, and how that is written.
    pub size: Option<(Scale, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    /// The colour of the text around it.
    Text,
    Color(Color),
}

pub struct Keyword {
    /// Its name, then its other forms.
    pub words: Vec<String>,
    pub span: Span,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub color: Option<Color>,
    pub icon: Option<String>,
}

impl Tint {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        match text.trim() {
            "text" => Ok(Self::Text),
            color => Color::parse(color).map(Self::Color).map_err(|e| e.adding(tr!("or \"text\""))),
        }
    }
}

impl Icon {
    /// All that decides how it looks, as `printed.lock` has it.
    pub fn declaration(&self) -> String {
        match self.tint {
            None => self.art.value.clone(),
            Some(Tint::Text) => format!("{} in the text's colour", self.art.value),
            Some(Tint::Color(color)) => format!("{} in {color}", self.art.value),
        }
    }
}

impl Keyword {
    /// All that decides how it looks, as `printed.lock` has it.
    pub fn declaration(&self) -> String {
        let flags = [(self.bold, "bold"), (self.italic, "italic"), (self.underline, "underline")];
        let flags = flags.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_owned());
        let parts = flags.chain(self.color.map(|color| color.to_string())).chain(self.icon.clone());
        parts.collect::<Vec<String>>().join(" ")
    }
}

/// Takes a key whose text may hold expressions, and reads the result.
fn evaluated<T>(
    table: &mut Table,
    key: &'static str,
    scope: &Arc<Scope>,
    errors: &mut Diagnostics,
    read: impl FnOnce(&str) -> Result<T, Diagnostic>,
) -> Option<T> {
    let Located { value, span } = Located::text(table.take(key)?, scope, errors)?;
    errors.keep(read(&value).map_err(|error| error.at(&span)))
}

pub fn read_icons(icons: Table, scope: &Arc<Scope>, errors: &mut Diagnostics) -> Vec<Icon> {
    let read = |(name, entry): (Arc<str>, Entry)| {
        let name = name.to_string();
        let Data::Table(mut table) = entry.data else {
            let art = Located::text(entry, scope, errors)?;
            return Some(Icon { name, art, tint: None, size: None });
        };
        let (art, tint) =
            (table.take("art"), evaluated(&mut table, "tint", scope, errors, Tint::parse));
        let read_size = |text: &str| Ok((Scale::of_icon(text)?, text.to_owned()));
        let size = evaluated(&mut table, "size", scope, errors, read_size);
        table.finish(errors);
        let lacking =
            Diagnostic::error(tr!("this icon has no `art`"), tr!("name an emoji or a picture"));
        let art = errors.keep(art.ok_or(lacking.at(&entry.span)))?;
        Some(Icon { name, art: Located::text(art, scope, errors)?, tint, size })
    };
    icons.entries.into_iter().filter_map(read).collect()
}

pub fn read_keywords(
    keywords: Table,
    scope: &Arc<Scope>,
    errors: &mut Diagnostics,
) -> Vec<Keyword> {
    let read = |(name, entry): (Arc<str>, Entry)| {
        let span = entry.span.clone();
        let mut table = match entry.data {
            Data::Bool(false) => return None,
            Data::Bool(true) => Table::new(span.clone(), Vec::new()),
            Data::Text(_) => Table::new(span.clone(), vec![("color".into(), entry)]),
            _ => errors.keep(entry.into_table())?,
        };
        let mut flag = |key: &'static str| table.read(key, errors, Entry::into_bool);
        let [bold, italic, underline] = ["bold", "italic", "underline"].map(&mut flag);
        let also = table.read("also", errors, Entry::into_texts).unwrap_or_default();
        let keyword = Keyword {
            words: std::iter::once(name.to_string()).chain(also).collect(),
            bold: bold.unwrap_or(true),
            italic: italic.unwrap_or(false),
            underline: underline.unwrap_or(false),
            color: evaluated(&mut table, "color", scope, errors, Color::parse),
            icon: evaluated(&mut table, "icon", scope, errors, |icon| Ok(icon.to_owned())),
            span,
        };
        table.finish(errors);
        if keyword.words.iter().any(|word| word.trim().is_empty()) {
            errors.push(
                Diagnostic::error(tr!("a keyword cannot be empty"), tr!("remove it"))
                    .at(&keyword.span),
            );
            return None;
        }
        Some(keyword)
    };
    keywords.entries.into_iter().filter_map(read).collect()
}
