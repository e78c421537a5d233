//! The parts of messages: users' text made safe, counts, and spelling suggestions.

use super::{filled, speaks_chinese, translated};
use crate::tr;

/// Anything longer is no misspelt word, and slow to compare.
const LONGEST_WORD: usize = 100;

/// The catalogue has each noun with its measure word, under a key such as `1 row`.
pub fn counted(count: usize, noun: &str) -> String {
    if speaks_chinese() {
        return filled(translated(&format!("1 {noun}")), &[("count", &count)]);
    }
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}

/// Keeps a file's control characters from steering the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of a text, on one line.
pub fn shortened(text: &str, most_chars: usize) -> String {
    let start: String = text.chars().take(most_chars).collect();
    printable(&start) + if start.len() < text.len() { "…" } else { "" }
}

/// The known word that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    known
        .into_iter()
        .filter(|known| known.len().max(word.len()) <= LONGEST_WORD)
        .map(|known| (strsim::damerau_levenshtein(&word, &known.to_lowercase()), known))
        .filter(|&(distance, _)| distance < length && distance <= (length / 3).max(1))
        .min()
        .map(|(_, known)| known)
}

/// A remedy for an unknown word: its likely spelling, or else the choices.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match closest(word, known.iter().copied()) {
        Some(likely) => tr!("did you mean `{likely}`?", likely),
        None if known.is_empty() => tr!("remove it: there is nothing to choose from here").into(),
        None => tr!("use one of: {choices}", choices = known.join(", ")),
    }
}
