//! Finds texts that still name a piece which was removed or renamed since the kit was printed.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{KitRecord, show};
use crate::base::{Diagnostic, Diagnostics};
use crate::game::Game;
use crate::game::expr::to_text;
use crate::game::markup::plain_text;
use crate::scene::{Drawing, GlyphRun};
use crate::tr;

/// With more gone, it is another game.
const MOST_NAMES: usize = 100;

pub fn stale_names(printed: &KitRecord, game: &Game, drawings: &[Drawing]) -> Diagnostics {
    let pieces = game.components.iter().flat_map(|component| &component.pieces);
    let fields = pieces.filter(|piece| piece.count > 0).flat_map(|piece| {
        let slots = ["name", "type"].into_iter().filter_map(|key| piece.fields.slot(key));
        slots.filter_map(|slot| to_text(&piece.fields.resolve(slot).ok()?).ok())
    });
    let titles =
        game.components.iter().map(|component| &component.title).chain([&game.settings.title]);
    let in_use: HashSet<String> = fields
        .chain(titles.map(|title| title.value.clone()))
        .map(|name| plain_text(&name))
        .collect();
    let names = printed.pieces().filter_map(|piece| Some(plain_text(&show(piece.field("name")?))));
    // "7" and "A" are in many a text.
    let is_word = |name: &String| name.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let gone: IndexSet<String> =
        names.filter(|name| is_word(name) && !in_use.contains(name)).collect();
    let mut found = Diagnostics::default();
    for name in gone.iter().filter(|_| gone.len() <= MOST_NAMES) {
        let longer = Vec::from_iter(in_use.iter().filter(|other| other.contains(name)));
        let names_it = |run: &GlyphRun| {
            let text = &*run.glyphs.text;
            let without_longer =
                || longer.iter().fold(text.to_owned(), |text, other| text.replace(*other, " "));
            text.contains(name) && has_word(&without_longer(), name)
        };
        for Drawing { piece, pages, .. } in drawings.iter().flat_map(Drawing::sides) {
            if !pages.iter().flat_map(|page| page.runs()).any(names_it) {
                continue;
            }
            let mut formulas = piece.fields.slots().iter().filter_map(|slot| slot.formula());
            let warning = Diagnostic::warning(
                tr!(
                    "it still names `{name}`, which was removed or renamed since the kit was printed",
                    name
                ),
                tr!(
                    "reword it; if it is right as it stands, the next `cropmark printed` ends this warning"
                ),
            );
            let span = formulas.find_map(|formula| formula.find(name)).unwrap_or(&piece.span);
            found.push(Diagnostics::from(warning.at(span)).about(&piece.label));
        }
    }
    found
}

/// In a script with capitals, a word stands apart from other letters, but for a plural's `s`.
fn has_word(text: &str, word: &str) -> bool {
    let is_cased = |c: Option<char>| c.is_some_and(|c| c.is_lowercase() || c.is_uppercase());
    text.match_indices(word).any(|(start, _)| {
        let after = &text[start + word.len()..];
        let ends = [
            (text[..start].chars().next_back(), word.chars().next()),
            (after.strip_prefix('s').unwrap_or(after).chars().next(), word.chars().next_back()),
        ];
        !ends.into_iter().any(|(outside, inside)| is_cased(outside) && is_cased(inside))
    })
}
