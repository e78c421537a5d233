//! Where a line may break: Unicode's rules, and ours on top.

use std::borrow::Cow;

use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;

use super::words::{is_hangul, is_unspaced, word_starts};
use super::wrap::BreakKind;

/// Stands in the text for an emoji or icon.
pub const ICON: char = '\u{fffc}';
/// Any letter that is as long in UTF-8 as those of Korean and Thai.
const LETTER: &str = "ḁ";

pub const CLOSING: [char; 11] = ['，', '。', '、', '；', '：', '）', '」', '』', '】', '》', '”'];
pub const CLAUSE_ENDS: [char; 8] = ['，', '。', '；', '：', '！', '？', '、', '（'];

/// The byte offsets at which a line may start, in order.
pub fn opportunities(text: &str) -> Vec<(usize, BreakKind)> {
    let has = |is_it: fn(char) -> bool| !text.is_ascii() && text.contains(is_it);
    let spelt = |text, is_it: fn(char) -> bool| match has(is_it) {
        true => Cow::Owned(str::replace(text, is_it, LETTER)),
        false => Cow::Borrowed(text),
    };
    // Around a stretch of Thai, lines break as around any other word.
    let lettered = spelt(text, is_unspaced);
    let mut offsets: Vec<usize> = by_rule(&lettered).collect();
    if let Cow::Owned(_) = lettered {
        offsets.extend(word_starts(text));
        offsets.sort_unstable();
        offsets.dedup();
    }
    // Unicode breaks Korean after any syllable, where its readers expect it to break like English.
    let between_words: Option<Vec<usize>> =
        has(is_hangul).then(|| by_rule(&spelt(&lettered, is_hangul)).collect());
    let kind = |offset: usize| {
        let (before, after) = text.split_at(offset);
        let is_in_korean_word = between_words.as_ref().is_some_and(|between| {
            // A particle belongs to the hanja or the icon before it.
            let is_particle = after.starts_with(is_hangul) && before.ends_with(is_icon);
            let is_hanja = before.ends_with(is_ideograph)
                && after.chars().take(6).find(|&c| !is_ideograph(c)).is_some_and(is_hangul);
            let is_korean = after.starts_with(is_hangul) || before.ends_with(is_hangul);
            is_particle || is_hanja || (is_korean && between.binary_search(&offset).is_err())
        });
        let before = before.strip_suffix(' ').unwrap_or(before);
        if is_in_korean_word {
            BreakKind::InWord
        } else if after.starts_with(is_icon) && before.ends_with(is_icon) {
            BreakKind::AmongIcons
        } else {
            BreakKind::Free
        }
    };
    offsets.into_iter().map(|offset| (offset, kind(offset))).collect()
}

/// Symbols such as ★ and ☂ are counted out like icons.
fn is_icon(c: char) -> bool {
    matches!(c, ICON | '\u{25a0}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}')
}

fn by_rule(text: &str) -> impl Iterator<Item = usize> {
    let mut by_unicode = LineSegmenter::new_for_non_complex_scripts(LineBreakOptions::default())
        .segment_str(text)
        .peekable();
    let breaks_at_hyphens = !has_formula(text);
    let (mut before_before, mut before) = (None, None);
    text.char_indices().filter_map(move |(offset, after)| {
        let is_allowed = by_unicode.next_if_eq(&offset).is_some();
        let ours = before
            .map_or(Some(false), |before| rules((before_before, before, after), breaks_at_hyphens));
        (before_before, before) = (before, Some(after));
        ours.unwrap_or(is_allowed).then_some(offset)
    })
}

/// A rule sees only the characters around a break, and cannot tell `a-b+3` from `two-handed`.
/// So a text with such a formula does not break at hyphens at all.
fn has_formula(text: &str) -> bool {
    let is_formula = |word: &str| {
        let has_short_part = word
            .split(['-', '/'])
            .any(|part| part.chars().filter(char::is_ascii_alphabetic).count() == 1);
        word.contains(['-', '/']) && (has_short_part || word.contains(['+', '*', '=']))
    };
    text.bytes().any(|byte| matches!(byte, b'-' | b'/'))
        && text.split(|c: char| !c.is_ascii_graphic()).any(is_formula)
}

/// Unicode already keeps ，。）」 off the start of a line and （「 off its end.
fn rules(
    (before_before, before, after): (Option<char>, char, char),
    breaks_at_hyphens: bool,
) -> Option<bool> {
    if is_ideograph(before) && is_ideograph(after) {
        return None;
    }
    // Unicode cannot tell which way a quote faces, but Chinese uses them one way only.
    let is_after_cjk = is_ideograph(before) || CLOSING.contains(&before);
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
        number.is_some_and(|c| c.is_ascii_digit()) && (is_ideograph(after) || after == ICON);
    let is_trailing = matches!(after, '—' | '…' | '·' | '～' | '”' | '’') && before != ' ';
    let is_after_icon = before == ICON && after.is_ascii_alphanumeric();
    let is_in_blank = before == '＿' && after == before;
    (is_formula
        || is_quantity
        || is_in_blank
        || is_after_icon
        || is_trailing
        || matches!(before, '“' | '‘'))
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

pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

pub fn is_cjk(c: char) -> bool {
    is_ideograph(c) || matches!(c, '\u{2e80}'..='\u{33ff}' | '\u{ff00}'..='\u{ffef}')
}
