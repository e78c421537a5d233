//! Tells emoji from text, and finds each one's Twemoji drawing.

use icu_properties::CodePointSetData;
use icu_properties::props::{Emoji, EmojiModifier, EmojiPresentation};

use crate::icons::Twemoji;

const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presentation {
    Text,
    /// Such as ♠ or 🛡 without a variation selector: text, if a font has it.
    Either,
    Emoji,
}

/// A quick test, which every emoji has a character that passes.
pub fn may_be_in_emoji(c: char) -> bool {
    c == KEYCAP || (!c.is_ascii() && CodePointSetData::new::<Emoji>().contains(c))
}

/// How Unicode says that one grapheme cluster is to be shown.
pub fn presentation(cluster: &str) -> Presentation {
    let mut chars = cluster.chars();
    let Some(first) = chars.next() else { return Presentation::Text };
    let is_plain = first.is_ascii() && !cluster.contains(KEYCAP);
    if is_plain || !CodePointSetData::new::<Emoji>().contains(first) || cluster.contains(AS_TEXT) {
        Presentation::Text
    } else if chars.next().is_some() || CodePointSetData::new::<EmojiPresentation>().contains(first)
    {
        Presentation::Emoji
    } else {
        Presentation::Either
    }
}

/// Keyboards add and drop variation selectors freely, so any spelling finds the drawing.
pub fn emoji_svg(cluster: &str) -> Option<Twemoji> {
    let bare = cluster.replace(AS_EMOJI, "");
    Twemoji::from_emoji(&bare).or_else(|| Twemoji::from_emoji(&qualified(&bare)))
}

/// With a selector after every character that would be text without one.
fn qualified(bare: &str) -> String {
    let mut qualified = String::new();
    let mut chars = bare.chars().peekable();
    while let Some(c) = chars.next() {
        qualified.push(c);
        let is_toned = chars
            .peek()
            .is_some_and(|&next| CodePointSetData::new::<EmojiModifier>().contains(next));
        if !is_toned && presentation(c.encode_utf8(&mut [0; 4])) == Presentation::Either {
            qualified.push(AS_EMOJI);
        }
    }
    qualified
}
