//! Where a line may not break, beyond Unicode's own rules.

use parley::LineBreakContext;

/// Unicode already keeps ，。）」 off the start of a line and （「 off its end.
pub fn game_text_rules(
    LineBreakContext { before_before, before, after, .. }: LineBreakContext,
) -> Option<bool> {
    let joins_words = matches!(before, '-' | '/')
        && before_before.is_some_and(|c| c.is_ascii_alphabetic())
        && after.is_ascii_alphabetic();
    let is_formula = before.is_ascii_graphic() && after.is_ascii_graphic() && !joins_words;
    // "3 枚": a number stays with its measure word.
    let is_quantity =
        before == ' ' && before_before.is_some_and(|c| c.is_ascii_digit()) && is_cjk(after);
    let is_trailing = matches!(after, '—' | '…' | '·' | '～' | '”' | '’') && before != ' ';
    (is_formula || is_quantity || is_trailing || matches!(before, '“' | '‘')).then_some(false)
}

pub fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}
