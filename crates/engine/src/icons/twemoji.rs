//! Twemoji's drawings.

use std::collections::HashMap;
use std::sync::LazyLock;

use twemoji_assets::svg::SvgTwemojiAsset;

use crate::fetched;

/// Its index has a line for each: the emoji, a tab and the label.
static FETCHED: LazyLock<HashMap<&str, Twemoji>> = LazyLock::new(|| {
    let lines = fetched::text("emoji/index").lines().filter_map(|line| line.split_once('\t'));
    let entry = |(number, (emoji, label))| {
        (emoji, Twemoji { emoji, label: Some(label), drawing: Drawing::Fetched(number) })
    };
    lines.enumerate().map(entry).collect()
});

#[derive(Clone, Copy)]
pub struct Twemoji {
    pub emoji: &'static str,
    pub label: Option<&'static str>,
    drawing: Drawing,
}

#[derive(Clone, Copy)]
enum Drawing {
    Here(&'static str),
    Fetched(usize),
}

impl Twemoji {
    /// It must be spelt as Twemoji spells it.
    pub fn from_emoji(emoji: &str) -> Option<Self> {
        if fetched::IS_ON {
            return FETCHED.get(emoji).copied();
        }
        let SvgTwemojiAsset { data, emoji, label } = SvgTwemojiAsset::from_emoji(emoji)?;
        Some(Self { emoji, label: *label, drawing: Drawing::Here(data.0) })
    }

    pub fn svg(&self) -> &'static str {
        match self.drawing {
            Drawing::Here(svg) => svg,
            Drawing::Fetched(number) => fetched::drawing("emoji", number),
        }
    }
}
