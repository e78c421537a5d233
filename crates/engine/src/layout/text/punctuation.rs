//! The widths of punctuation in Chinese text.

use std::ops::Range;

use super::breaks::{CLOSING, is_cjk};

const OPENING: [char; 6] = ['（', '「', '『', '【', '《', '“'];

/// Quotes, dashes and dots that Latin fonts have too, but that Chinese text wants full width.
pub fn wide_punctuation(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has_cjk = text.chars().any(is_cjk);
    let marks =
        text.match_indices(move |c| has_cjk && matches!(c, '“' | '”' | '‘' | '’' | '—' | '…'));
    marks.map(|(start, mark)| start..start + mark.len()).filter(|range| {
        let is_apostrophe = &text[range.clone()] == "’"
            && text[..range.start].ends_with(|c: char| c.is_ascii_alphabetic());
        !is_apostrophe
    })
}

/// Marks that are half blank and stand beside another such mark. They are set half width, or the
/// pair would leave a hole in the line.
pub fn crowded_punctuation(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has_cjk = text.chars().any(is_cjk);
    let pairs = text.char_indices().zip(text.char_indices().skip(1)).filter(move |_| has_cjk);
    pairs.filter_map(|((start, first), (middle, second))| {
        if CLOSING.contains(&first) && (CLOSING.contains(&second) || OPENING.contains(&second)) {
            Some(start..middle)
        } else {
            (OPENING.contains(&first) && OPENING.contains(&second))
                .then(|| middle..middle + second.len_utf8())
        }
    })
}
