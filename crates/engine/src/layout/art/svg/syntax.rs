//! The little of CSS's grammar that all its parts share: strings, brackets and comments.

use std::ops::Range;

/// The characters that stand outside all strings and brackets, the outermost brackets included.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote, mut is_escaped) = (0usize, None, false);
    text.char_indices().filter(move |&(_, c)| {
        match (std::mem::take(&mut is_escaped), quote, c) {
            (true, ..) => {}
            (_, _, '\\') => is_escaped = true,
            (_, Some(open), _) => quote = Some(open).filter(|_| c != open && c != '\n'),
            (_, None, '"' | '\'') => quote = Some(c),
            (_, None, '(' | '[' | '{') => {
                depth += 1;
                return depth == 1;
            }
            (_, None, ')' | ']' | '}') => {
                depth = depth.saturating_sub(1);
                return depth == 0;
            }
            _ => return depth == 0,
        }
        false
    })
}

/// The parts between separators, trimmed, and without the empty ones.
pub fn split(text: &str, separators: &'static [char]) -> impl Iterator<Item = Range<usize>> {
    let ends = outermost(text).filter(|(_, c)| separators.contains(c)).map(|(at, _)| at);
    let mut start = 0;
    ends.chain([text.len()]).filter_map(move |end| {
        let part = text[start..end].trim_start();
        start = end + 1;
        let from = end - part.len();
        Some(from..from + part.trim_end().len()).filter(|range| !range.is_empty())
    })
}

pub fn list(text: &str) -> Vec<&str> {
    split(text, &[',']).map(|range| &text[range]).collect()
}

pub fn words(text: &str) -> Vec<&str> {
    split(text, &[' ', '\t', '\n', '\r']).map(|range| &text[range]).collect()
}

/// For a text that starts with a bracket: what is inside, and what follows.
pub fn bracketed(text: &str) -> (&str, &str) {
    match outermost(text).nth(1) {
        Some((end, _)) => (&text[1..end], &text[end + 1..]),
        None => (&text[1..], ""),
    }
}

/// The name and the arguments of a text that is one function.
pub fn call(text: &str) -> Option<(String, &str)> {
    let open = text.find('(')?;
    let (arguments, rest) = bracketed(&text[open..]);
    rest.is_empty().then(|| (text[..open].trim().to_ascii_lowercase(), arguments))
}

pub fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'']).trim()
}

/// With spaces in their place, so that all else stays where it is.
pub fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once("/*") {
        let length = rest.find("*/").map_or(rest.len(), |end| end + 2);
        kept.extend([before, &" ".repeat(length + 2)]);
        text = &rest[length..];
    }
    kept + text
}
