//! `[shorthands]`: what `{T}` and the like stand for.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::{Diagnostic, Diagnostics, Located, closest};
use crate::files::{Table, is_picture_path};
use crate::game::Icon;
use crate::game::expr::{Scope, budget};
use crate::tr;

/// Prints a brace that starts no shorthand.
const BRACE: &str = "&lbrace;";
const DEEPEST: usize = 8;
/// In bytes. What is longer, or has a space, is not taken for a misspelt shorthand.
const LONGEST_SLIP: usize = 24;

/// By name, each with those within it written out.
#[derive(Default)]
pub struct Shorthands(IndexMap<String, Located<String>>);

/// A text with its shorthands written out.
#[derive(Default)]
pub struct Expanded<'s> {
    pub text: String,
    pub used: Vec<(&'s str, &'s Located<String>)>,
    /// A warning for each `{…}` that is none.
    pub unknown: Vec<(Diagnostic, String)>,
}

impl Shorthands {
    pub fn read(
        table: Table,
        icons: &[Icon],
        scope: &Arc<Scope>,
        errors: &mut Diagnostics,
    ) -> Self {
        let mut written = Self::default();
        for (key, entry) in table.entries {
            let Some(mut text) = Located::text(entry, scope, errors) else { continue };
            let name = key.strip_prefix('{').and_then(|key| key.strip_suffix('}')).unwrap_or(&key);
            if name.is_empty() || name.contains(['{', '}']) || written.0.contains_key(name) {
                let message = tr!("`{key}` cannot name a shorthand", key);
                let remedy = tr!("give each a name of its own, without braces");
                errors.push(Diagnostic::error(message, remedy).at(&text.span));
                continue;
            }
            let value = text.value.as_str();
            let is_art = !value.contains(['<', '{'])
                && (is_picture_path(value) || (value.starts_with("gi:") && !value.contains(' ')));
            if is_art || icons.iter().any(|icon| icon.name == value) {
                text.value = format!("<icon={value}>");
            }
            written.0.insert(name.into(), text);
        }
        let whole = written.0.iter().map(|(name, Located { value, span })| {
            let text = written.written_out(name, value).and_then(|text| {
                super::parse(&text).map_err(|(error, _)| error)?;
                Ok(text)
            });
            let value = errors.keep(text.map_err(|error| error.at(span))).unwrap_or_default();
            (name.clone(), Located { value, span: span.clone() })
        });
        Self(whole.collect())
    }

    fn written_out(&self, name: &str, text: &str) -> Result<String, Diagnostic> {
        let mut text = text.to_owned();
        for _ in 0..DEEPEST {
            let expanded = self.replace(&text)?;
            if expanded.used.is_empty() {
                return Ok(text);
            }
            if expanded.used.iter().any(|(used, _)| *used == name) {
                break;
            }
            text = expanded.text;
        }
        Err(Diagnostic::error(
            tr!("shorthands stand for one another in a circle, or {most} deep", most = DEEPEST),
            tr!("write one of them out"),
        ))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `None` for a text that stays as it is.
    pub fn expand(&self, text: &str) -> Result<Option<Expanded<'_>>, Diagnostic> {
        if self.0.is_empty() || !(text.contains('{') || text.contains(BRACE)) {
            return Ok(None);
        }
        let expanded = self.replace(text)?;
        Ok(Some(Expanded { text: expanded.text.replace(BRACE, "{"), ..expanded }))
    }

    fn replace(&self, text: &str) -> Result<Expanded<'_>, Diagnostic> {
        let mut parts = text.split('{');
        let mut all = Expanded { text: parts.next().unwrap_or("").into(), ..Expanded::default() };
        for part in parts {
            let is_doubled = |after: &str| all.text.ends_with('{') && after.starts_with('}');
            let braced = part.split_once('}').filter(|(_, after)| !is_doubled(after));
            match braced.map(|(name, after)| (name, self.0.get_key_value(name), after)) {
                Some((_, Some((name, meaning)), after)) => {
                    all.text.extend([&meaning.value, after]);
                    if all.used.iter().all(|(used, _)| used != name) {
                        all.used.push((name, meaning));
                    }
                }
                other => {
                    all.text.extend(["{", part]);
                    all.unknown.extend(other.and_then(|(name, ..)| self.slip(name)));
                }
            }
            budget::check_length(&all.text)?;
        }
        Ok(all)
    }

    fn slip(&self, name: &str) -> Option<(Diagnostic, String)> {
        if name.is_empty() || name.len() > LONGEST_SLIP || name.contains(char::is_whitespace) {
            return None;
        }
        let written = format!("{{{name}}}");
        let remedy = match closest(name, self.0.keys().map(String::as_str)) {
            Some(likely) => tr!("did you mean `{likely}`?", likely = format!("{{{likely}}}")),
            None => {
                tr!("declare it under [shorthands], or write &lbrace; for its first brace").into()
            }
        };
        let message = tr!("`{written}` is no shorthand, and prints as it stands", written);
        Some((Diagnostic::warning(message, remedy), written))
    }
}
