//! Where a line may break, beyond Unicode's own rules.

use parley::{LineBreakContext, LineBreakOverrideFn};

pub const CLOSING: &str = "，。、；：）」』】》”";
pub const CLAUSE_ENDS: [char; 8] = ['，', '。', '；', '：', '！', '？', '、', '（'];

/// A rule sees only the characters around a break, and cannot tell `a-b+3` from `two-handed`.
/// So a text with such a formula does not break at hyphens at all.
pub fn rules_for(text: &str) -> &'static LineBreakOverrideFn {
    let is_formula = |word: &str| {
        let has_short_part = word
            .split(['-', '/'])
            .any(|part| part.chars().filter(char::is_ascii_alphabetic).count() == 1);
        word.contains(['-', '/']) && (has_short_part || word.contains(['+', '*', '=']))
    };
    if text.split(|c: char| !c.is_ascii_graphic()).any(is_formula) {
        &|context| rules(context, false)
    } else {
        &|context| rules(context, true)
    }
}

/// Unicode already keeps ，。）」 off the start of a line and （「 off its end.
fn rules(context: LineBreakContext, breaks_at_hyphens: bool) -> Option<bool> {
    let LineBreakContext { before_before, before, after, .. } = context;
    // Unicode cannot tell which way a quote faces, but Chinese uses them one way only.
    let is_after_cjk = is_ideograph(before) || CLOSING.contains(before);
    if (after == '“' && is_after_cjk) || (before == '”' && (is_ideograph(after) || after == '（'))
    {
        return Some(true);
    }
    let joins_words = breaks_at_hyphens
        && matches!(before, '-' | '/')
        && before_before.is_some_and(|c| c.is_ascii_alphabetic())
        && after.is_ascii_alphabetic();
    let is_formula = before.is_ascii_graphic() && after.is_ascii_graphic() && !joins_words;
    // "3 枚", "3枚": a number stays with its measure word, or its icon.
    let number = if before == ' ' { before_before } else { Some(before) };
    let is_quantity =
        number.is_some_and(|c| c.is_ascii_digit()) && (is_ideograph(after) || after == '\u{fffc}');
    let is_trailing = matches!(after, '—' | '…' | '·' | '～' | '”' | '’') && before != ' ';
    let is_after_icon = before == '\u{fffc}' && after.is_ascii_alphanumeric();
    (is_formula || is_quantity || is_after_icon || is_trailing || matches!(before, '“' | '‘'))
        .then_some(false)
}

/// Whether a Chinese clause ends at this byte offset.
pub fn ends_clause(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let starts_word = |c: char| is_ideograph(c) || c.is_ascii_alphanumeric() || c == '“';
    let is_after_stop = before.ends_with(CLAUSE_ENDS) && !before.ends_with('（');
    (is_after_stop && after.starts_with(starts_word))
        || (after.starts_with('（') && before.ends_with(starts_word))
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

pub fn is_cjk(c: char) -> bool {
    is_ideograph(c) || matches!(c, '\u{2e80}'..='\u{33ff}' | '\u{ff00}'..='\u{ffef}')
}
