//! Which curly mark each straight quote stands for.

use super::breaks::{ICON, is_cjk};

const APOSTROPHE: &str = "’";
/// English words that start with an apostrophe.
const CLIPPED: [&str; 6] = ["n", "em", "tis", "twas", "til", "cause"];

pub fn is_straight(c: char) -> bool {
    matches!(c, '"' | '\'')
}

/// Chinese has no apostrophes, and no spaces to tell which way a quote faces.
fn is_letter(c: char) -> bool {
    c == ICON || (c.is_alphanumeric() && !is_cjk(c))
}

/// A mark for each straight quote in the text, in order. `marks` are the opening and the closing
/// one for double quotes, then for single. Feet and inches stay straight.
pub fn curled(text: &str, marks: [&'static str; 4]) -> Vec<&'static str> {
    let may_close = |&(at, _): &(usize, &str)| {
        !text[..at].ends_with(char::is_whitespace) && !text[at + 1..].starts_with(is_letter)
    };
    let last_closing = text.rmatch_indices('\'').find(may_close).map_or(0, |(at, _)| at);
    let (mut is_open, mut last_opened) = ([false; 2], None);
    let mut curled = Vec::new();
    for (at, quote) in text.match_indices(is_straight) {
        let (before, after, is_single) = (&text[..at], &text[at + 1..], quote == "'");
        let kind = usize::from(is_single);
        let is_digit = |c: char| c.is_ascii_digit();
        let follows_gap = before.is_empty()
            || before.ends_with(|c: char| c.is_whitespace() || "([{（".contains(c))
            || last_opened == Some(at - 1);
        let starts_words = after.starts_with(|c: char| !c.is_whitespace());
        let opens =
            starts_words && (follows_gap || !(is_open[kind] || before.ends_with(is_letter)));
        let is_clipped = || {
            let word = after.split(|c| !is_letter(c)).next().unwrap_or_default().to_lowercase();
            let is_decade = word.len() == 3 && word.starts_with(is_digit) && word.ends_with("0s");
            last_closing <= at || is_decade || CLIPPED.contains(&word.as_str())
        };
        let is_in_word = is_single && before.ends_with(is_letter) && after.starts_with(is_letter);
        let is_measure = before.ends_with(is_digit)
            && if is_in_word { after.starts_with(is_digit) } else { !is_open[kind] };
        curled.push(if is_measure {
            ["\"", "'"][kind]
        } else if is_single && (is_in_word || if opens { is_clipped() } else { !is_open[kind] }) {
            APOSTROPHE
        } else {
            is_open[kind] = opens;
            last_opened = opens.then_some(at);
            marks[2 * kind + usize::from(!opens)]
        });
    }
    curled
}
