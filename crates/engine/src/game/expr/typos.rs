//! Characters that look like those of an expression, as an input method or a word processor types them.

use crate::base::{Diagnostic, retype, retype_as};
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
    // A double quote might end the text that the expression is in.
    let in_single_quotes = |c: char| {
        if "“”".contains(c) && quote != Some('"') { Some(retype_as(c, "'")) } else { retype(c) }
    };
    code.chars().chain(closing()).find_map(in_single_quotes).or_else(|| other_language(&code))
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
