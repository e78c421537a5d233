//! Characters that look like those of an expression, as an input method or a word processor types them.

use unicode_normalization::UnicodeNormalization;

use crate::base::Diagnostic;
use crate::tr;

/// For an expression that cannot be read, if it has such a character outside its quotes.
pub fn remedy(source: &str) -> Option<String> {
    let mut quote = None;
    let mut is_outside_quotes = |c: &char| {
        match quote {
            Some(open) if open == *c => quote = None,
            None if matches!(c, '\'' | '"') => quote = Some(*c),
            _ => {}
        }
        quote.is_none()
    };
    let code: String = source.chars().filter(&mut is_outside_quotes).collect();
    // A text that was opened with a straight quote may be closed with a curly one.
    let closing = || source.chars().rfind(|c| "‘’“”＇＂".contains(*c)).filter(|_| quote.is_some());
    let Some(odd) = code.chars().find(|c| meant(*c).is_some()).or_else(closing) else {
        return other_language(&code);
    };
    let (plain, code) = (meant(odd)?, format!("U+{:04X}", u32::from(odd)));
    Some(match odd {
        _ if matches!(plain.as_str(), "'" | "\"") => {
            tr!("`{odd}` ({code}) is a curly quote; type the straight `{plain}`", odd, code, plain)
        }
        _ if plain.trim().is_empty() => {
            tr!("it has an unusual space ({code}); type a plain one", code)
        }
        '！'..='～' | '、' | '。' | '【' | '】' => {
            tr!(
                "`{odd}` ({code}) is a full-width character; type the plain `{plain}`",
                odd,
                code,
                plain
            )
        }
        _ => tr!("`{odd}` ({code}) is no part of an expression; type `{plain}`", odd, code, plain),
    })
}

fn meant(odd: char) -> Option<String> {
    let plain = match odd {
        '！'..='～' => return Some(odd.nfkc().collect()),
        '‘' | '’' | '‚' | '「' | '」' | '´' => "'",
        '“' | '”' | '„' | '«' | '»' => "\"",
        '\u{a0}' | '\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}' => " ",
        '−' | '–' | '—' => "-",
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '《' => "<",
        '》' => ">",
        '×' => "*",
        '÷' => "/",
        '≥' => ">=",
        '≤' => "<=",
        '≠' => "!=",
        _ => return None,
    };
    Some(plain.into())
}

/// Operators from spreadsheets and other languages.
fn other_language(code: &str) -> Option<String> {
    let rest =
        ["==", "!=", "<=", ">="].iter().fold(code.to_owned(), |rest, own| rest.replace(own, " "));
    let others =
        [("&&", "and"), ("||", "or"), ("<>", "!="), (" AND ", "and"), (" OR ", "or"), ("=", "==")];
    let (typed, plain) = others.into_iter().find(|(typed, _)| rest.contains(typed))?;
    // In brackets, `=` may name an argument.
    (typed != "=" || !rest.contains('('))
        .then(|| tr!("write `{plain}` for `{typed}`", plain, typed = typed.trim()))
}

/// Text outside any expression, which would print an intended one as it stands.
pub fn check_braces(text: &str) -> Result<(), Diagnostic> {
    let is_closed = |rest: &str| ["｝｝", "}}", "｝}", "}｝"].iter().any(|end| rest.contains(end));
    let is_opened = |start: &&str| text.split_once(start).is_some_and(|(_, rest)| is_closed(rest));
    match ["｛｛", "｛{", "{｛"].into_iter().find(is_opened) {
        Some(braces) => Err(Diagnostic::error(
            tr!(
                "`{braces}` has a full-width brace, so what follows would print as it stands",
                braces
            ),
            tr!("type the plain `{{` and `}}`; to print the full-width ones, write {{ '｛｛' }}"),
        )),
        None => Ok(()),
    }
}
