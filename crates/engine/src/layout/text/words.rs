//! Where words start in Thai, Lao, Khmer and Burmese, which put no spaces between them.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, LineBreak};
use icu_segmenter::LineSegmenter;
use icu_segmenter::options::LineBreakOptions;

/// Vowels that are letters of their own, and the signs for "again" and "and so on".
const NEVER_FIRST: [char; 12] = ['ะ', 'า', 'ำ', 'ๅ', 'ๆ', 'ฯ', 'ະ', 'າ', 'ຳ', 'ໆ', 'ຯ', 'ៗ'];

pub fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '\u{3131}'..='\u{318e}' | '\u{ac00}'..='\u{d7ff}')
}

pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        && CodePointMapData::<LineBreak>::new().get(c) == LineBreak::ComplexContext
}

/// Their byte offsets. The model that finds them can be wrong, but may not split a syllable.
pub fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let is_mark = |c: char| {
        GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c))
    };
    // Vowels that are written before their consonant, and signs that stack the next one below.
    let needs_next = |c: char| matches!(c, 'เ'..='ไ' | 'ເ'..='ໄ' | '\u{17d2}' | '\u{1039}');
    // Signs that make the consonant before them the end of a syllable.
    let is_closing = |c: char| matches!(c, '\u{e4c}' | '\u{103a}' | '\u{1039}');
    LineSegmenter::new_lstm(LineBreakOptions::default()).segment_str(text).filter(move |&offset| {
        let Some((before, after)) = text.split_at_checked(offset) else { return false };
        before.ends_with(|c| is_unspaced(c) && !needs_next(c))
            && after.starts_with(|c| is_unspaced(c) && !is_mark(c) && !NEVER_FIRST.contains(&c))
            && !after.chars().nth(1).is_some_and(is_closing)
    })
}
