//! Warns of values that a template takes otherwise than their author most likely meant them.

use std::sync::Arc;

use super::tree::Node;
use crate::base::Diagnostic;
use crate::files::spreadsheet::{means_no, switch_in};
use crate::game::expr::{Expression, Scope, to_text};
use crate::icons::GameIcon;
use crate::tr;

/// A condition that is a bare name, and that held for `0` or `no`.
pub struct Switch {
    name: String,
    warning: Diagnostic,
}

impl Switch {
    pub fn in_doubt(condition: &Expression, scope: &Arc<Scope>) -> Option<Self> {
        let (name, span) = condition.only_name().filter(|(_, span)| !span.is_builtin())?;
        let value = to_text(&scope.get(name)?.ok()?).ok()?;
        (value == "0" || means_no(&value) || switch_in(&value) == Some(false)).then(|| {
            let message =
                tr!("its `{name}` is `{value}`, and `if {name}` holds for that too", name, value);
            let remedy = tr!(
                "leave it empty or write false, or compare it, as in `{name} != '{value}'`; to keep it, write `{name} != ''`",
                name,
                value
            );
            Self { name: name.into(), warning: Diagnostic::warning(message, remedy).at(span) }
        })
    }

    /// None for a value that is printed, as a cost of 0 is.
    pub fn warning(self, nodes: &[Node]) -> Option<Diagnostic> {
        let mut shown = nodes.iter().flat_map(|node| node.rule.text.iter().chain(&node.rule.art));
        (!shown.any(|formula| formula.names().any(|name| name == self.name)))
            .then_some(self.warning)
    }
}

/// For a word that stands where art may.
pub fn word_for_art(word: &str) -> Option<Diagnostic> {
    let is_like_a_name =
        word.len() > 3 && word.bytes().all(|c| c.is_ascii_lowercase() || c == b'-');
    let icon = is_like_a_name.then(|| GameIcon::called(&format!("gi:{word}")))??.written();
    Some(Diagnostic::warning(
        tr!("`{word}` prints as a word, not as a picture", word),
        tr!(
            "did you mean `{likely}`? To print the word itself, write <b>{name}</b>",
            likely = icon,
            name = word
        ),
    ))
}
