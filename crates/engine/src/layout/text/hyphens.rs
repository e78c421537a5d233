//! Marks the places where a word may be divided.

use std::borrow::Cow;

use hypher::Lang;

use crate::base::Diagnostic;
use crate::game::Language;
use crate::{fetched, tr};

pub const SOFT_HYPHEN: char = '\u{ad}';
/// Dividing anything shorter gains less than it costs the reader.
const SHORTEST_WORD: usize = 6;
/// These never divide a word, so one template can serve them and English alike.
const UNDIVIDED: [&str; 12] =
    ["zh", "ja", "ko", "ar", "he", "fa", "ur", "th", "lo", "km", "my", "vi"];

/// A word with soft hyphens of the user's own, or with capitals inside it, stays as it is.
pub fn hyphenated<'t>(text: &'t str, language: &Language) -> Result<Cow<'t, str>, Diagnostic> {
    let code = language.code();
    let Some(patterns) = code.as_bytes().try_into().ok().and_then(Lang::from_iso) else {
        let unknown = Diagnostic::error(
            tr!("there are no rules for hyphenating `{language}`", language = language.tag),
            tr!("check `language` under [game], or turn `hyphenate` off"),
        );
        return if UNDIVIDED.contains(&code) { Ok(text.into()) } else { Err(unknown) };
    };
    fetched::restore_patterns(patterns);
    let is_in_word = |c: char| c.is_alphanumeric() || c == SOFT_HYPHEN;
    let mut marked = String::with_capacity(text.len() * 2);
    for piece in text.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let is_plain = word.chars().skip(1).all(char::is_lowercase);
        if is_plain && word.chars().count() >= SHORTEST_WORD {
            marked += &hypher::hyphenate(word, patterns).join("\u{ad}");
            marked += &piece[word.len()..];
        } else {
            marked += piece;
        }
    }
    Ok(marked.into())
}
