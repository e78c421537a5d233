//! What is wrong with a file that is not TOML: each cause once, without the errors that follow from it.

use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, Phrase, Source, Span, retype, retype_as};
use crate::tr;

const MOST_ERRORS: usize = 100;
/// How the parser's usual messages start.
const COMMON: [Phrase; 9] = [
    Phrase("invalid unquoted key"),
    Phrase("missing comma"),
    Phrase("missing escaped value"),
    Phrase("duplicate key"),
    Phrase("key with no value"),
    Phrase("string values must be quoted"),
    Phrase("unclosed array"),
    Phrase("unclosed inline table"),
    Phrase("unclosed table"),
];

pub fn syntax_errors(source: &Arc<Source>, mut errors: Vec<toml::de::Error>) -> Diagnostics {
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let (mut found, mut last_line, mut is_shaken) = (Diagnostics::default(), 0, false);
    let open_block = errors.first().and_then(|_| unclosed_block(&source.text));
    for error in errors.iter().take(MOST_ERRORS) {
        let range = error.span().unwrap_or_default();
        if let Some(start) = open_block.filter(|&start| start <= range.start) {
            let remedy = tr!("end its text with the same three quotes");
            found.push(unclosed(remedy).at(&Span::new(source, start..start + 3)));
            break;
        }
        let span = Span::new(source, range.clone());
        let (line, start) =
            (span.line_parts().concat(), range.start.saturating_sub(span.line_parts()[0].len()));
        let follows = std::mem::replace(&mut last_line, span.line());
        let (code, open_quote) = outside_quotes(&line);
        let at =
            |index: usize, c: char| Span::new(source, start + index..start + index + c.len_utf8());
        // A text that was opened with a straight quote may be closed with a curly one.
        let closing = open_quote
            .and_then(|_| line.trim_end().char_indices().next_back())
            .filter(|(_, c)| "’”＂＇".contains(*c));
        let odd = code.iter().copied().chain(closing).find_map(|(index, c)| {
            let remedy = if c == '：' { retype_as(c, "=") } else { retype(c)? };
            Some((at(index, c), remedy))
        });
        match (odd, open_quote) {
            _ if follows == last_line => {}
            (Some((place, remedy)), _) => {
                found.push(
                    Diagnostic::error(
                        tr!("not valid TOML: a character only looks like the right one"),
                        remedy,
                    )
                    .at(&place),
                );
                is_shaken = true;
            }
            // The parser may not have found its feet again.
            _ if is_shaken => {}
            (None, Some(index)) if !error.message().contains("escape") => {
                let remedy = tr!(
                    "close it on the same line, or write text of several lines in \"\"\"triple quotes\"\"\""
                );
                found.push(unclosed(remedy).at(&at(index, '"')));
                break;
            }
            _ => {
                is_shaken = error.message().contains("unclosed")
                    || error.message().contains("missing comma");
                found.push(
                    other(error.message(), &String::from_iter(code.iter().map(|(_, c)| c)))
                        .at(&span),
                );
            }
        }
    }
    found
}

fn unclosed(remedy: &str) -> Diagnostic {
    Diagnostic::error(tr!("not valid TOML: a quote is not closed"), remedy)
}

/// Where a text in triple quotes starts that has no end, or ends only where the next one starts.
fn unclosed_block(text: &str) -> Option<usize> {
    let starts_value = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('=');
    let first_of = |quotes: &str| {
        let mut places = text.match_indices(quotes).map(|(at, _)| at);
        loop {
            let start = places.next()?;
            if places.next().is_none_or(starts_value) {
                return Some(start).filter(|&start| starts_value(start));
            }
        }
    };
    ["\"\"\"", "'''"].into_iter().filter_map(first_of).min()
}

/// A line's characters outside texts and comments, and the quote that it leaves open, with their offsets.
fn outside_quotes(line: &str) -> (Vec<(usize, char)>, Option<usize>) {
    let (mut code, mut open, mut chars) = (Vec::new(), None, line.char_indices());
    while let Some((index, c)) = chars.next() {
        match (open, c) {
            (Some((_, '"')), '\\') => drop(chars.next()),
            (Some((_, quote)), _) if c == quote => open = None,
            (Some(_), _) => {}
            (None, '#') => break,
            // Within a word, it is an apostrophe in a text that has no quotes.
            (None, '\'') if line[..index].ends_with(char::is_alphabetic) => code.push((index, c)),
            (None, '"' | '\'') => open = Some((index, c)),
            (None, _) => code.push((index, c)),
        }
    }
    let is_block = line.contains("\"\"\"") || line.contains("'''");
    (code, open.filter(|_| !is_block).map(|(index, _)| index))
}

/// `message` is the parser's.
fn other(message: &str, code: &str) -> Diagnostic {
    let remedy = if code.starts_with("```") {
        tr!("remove this line: it is Markdown's fence around the code")
    } else if code.contains("{{") {
        tr!("put the expression in quotes: \"{{ … }}\"")
    } else if message.contains("escape") {
        tr!("write a backslash as \\\\, or put the text in 'single quotes'")
    } else if message.contains("missing comma") {
        tr!("put a comma after the value before this one")
    } else if message.contains("duplicate") {
        tr!(
            "give each key once; each further deck or card starts with its own [[double-bracket]] heading"
        )
    } else if message.contains("unquoted key") {
        tr!("put the key in quotes: \"键\" = 1")
    } else {
        tr!(
            "TOML wants `key = value`, with text in \"quotes\", or in \"\"\"triple quotes\"\"\" over several lines"
        )
    };
    Diagnostic::error(
        tr!("not valid TOML: {message}", message = Phrase::for_start_of(message, &COMMON)),
        remedy,
    )
}
