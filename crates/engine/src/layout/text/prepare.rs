//! Gets text ready for shaping: reads its tags, and finds its keywords, emoji and icons.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::breaks::{ICON, is_ideograph};
use super::hyphens::hyphenated;
use super::keywords;
use crate::base::Diagnostic;
use crate::game::expr::budget;
use crate::game::markup::{self, Emphasis, IconTag, Inline};
use crate::game::{Keyword, Language, Settings};
use crate::layout::art::{
    Loaded, Presentation, Resources, emoji_svg, may_be_in_emoji, presentation,
};
use crate::layout::fonts::missing_character;
use crate::scene::{Art, Asset, Declaration};

/// All that shaping depends on. Size is not part of it: a paragraph is shaped once, then scaled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Typeface {
    /// Tried before the bundled ones. They come from `Typesetter::families`.
    pub families: Rc<[String]>,
    pub bold: bool,
    pub italic: bool,
    /// In thousandths of an em.
    pub letter_spacing: i32,
    pub hyphenate: bool,
    pub keywords: bool,
}

/// A problem, and the part of the text that has it.
pub type TextError = (Diagnostic, String);

/// Tags are gone, and each emoji or icon is a placeholder character.
#[derive(Default)]
pub struct Prepared {
    pub text: String,
    pub emphasised: Vec<(Range<usize>, Emphasis)>,
    pub icons: Vec<Arc<Art>>,
    pub declarations: Vec<Asset>,
    pub errors: Vec<TextError>,
}

impl Prepared {
    pub fn new(
        text: &str,
        typeface: &Typeface,
        settings: &Settings,
        resources: &Resources,
    ) -> Self {
        let mut prepared = Self::default();
        if let Err(error) = budget::check_length(text) {
            prepared.errors.push((error, String::new()));
            return prepared;
        }
        let known = if typeface.keywords { &settings.keywords[..] } else { &[] };
        let text = text.trim_end().trim_start_matches('\n').replace('\t', " ");
        let inlines =
            markup::parse(&text).map_err(|(error, tag)| prepared.errors.push((error, tag.into())));
        for inline in inlines.unwrap_or_default() {
            match inline {
                Inline::Icon(tag, emphasis) => prepared.add_icons(&tag, emphasis, resources),
                Inline::Text(text, around) => {
                    for (text, keyword) in keywords::split(text, known) {
                        let emphasis = keyword.map_or(around, |keyword| {
                            prepared.open_keyword(text, keyword, around, resources)
                        });
                        let divided = typeface
                            .hyphenate
                            .then(|| prepared.hyphenated(text, &settings.language));
                        prepared.add_text(divided.as_deref().unwrap_or(text), emphasis, resources);
                    }
                }
            }
        }
        prepared
    }

    fn add_text(&mut self, text: &str, emphasis: Emphasis, resources: &Resources) {
        let start = self.text.len();
        if !text.contains(|c| c == ICON || (!is_ideograph(c) && may_be_in_emoji(c))) {
            self.text.push_str(text);
        } else {
            for cluster in text.graphemes(true) {
                match emoji(cluster, resources) {
                    Some(art) => self.push_icon(art, cluster),
                    // A word processor leaves it where a picture was.
                    None if cluster.contains(ICON) => {
                        self.push_icon(Err(missing_character(cluster)), cluster)
                    }
                    None => self.text.push_str(cluster),
                }
            }
        }
        if emphasis != Emphasis::default() && start < self.text.len() {
            self.emphasised.push((start..self.text.len(), emphasis));
        }
    }

    fn hyphenated<'t>(&mut self, text: &'t str, language: &Language) -> Cow<'t, str> {
        self.declarations.push(Asset::setting("language", &language.tag));
        let marked =
            hyphenated(text, language).map_err(|error| self.errors.push((error, String::new())));
        marked.unwrap_or(Cow::Borrowed(text))
    }

    /// Adds its icon, and gives its style. A colour that the text gives itself wins over the keyword's.
    fn open_keyword(
        &mut self,
        text: &str,
        keyword: &Keyword,
        around: Emphasis,
        resources: &Resources,
    ) -> Emphasis {
        let emphasis = Emphasis {
            bold: around.bold || keyword.bold,
            italic: around.italic || keyword.italic,
            underline: around.underline || keyword.underline,
            color: around.color.or(keyword.color),
            ..around
        };
        if let Some(name) = &keyword.icon {
            let art = resources.tinted_icon(name, None, emphasis.color);
            self.push_icon(art.map_err(|error| error.at(&keyword.span)), text);
        }
        self.declarations.push(Asset::Declared(
            Declaration::Keyword,
            text.into(),
            keyword.declaration(),
        ));
        emphasis
    }

    fn add_icons(&mut self, tag: &IconTag, emphasis: Emphasis, resources: &Resources) {
        let art = resources.tinted_icon(tag.name, tag.tint, emphasis.color);
        // A misspelt name is an error even where the count is 0.
        let count = if art.is_ok() { tag.count } else { 1 };
        (0..count).for_each(|_| self.push_icon(art.clone(), tag.name));
    }

    fn push_icon(&mut self, art: Loaded, written: &str) {
        match art {
            Ok(art) => {
                self.icons.push(art);
                self.text.push(ICON);
            }
            Err(error) => self.errors.push((error, written.into())),
        }
    }
}

fn emoji(cluster: &str, resources: &Resources) -> Option<Loaded> {
    let is_emoji = match presentation(cluster) {
        Presentation::Text => false,
        Presentation::Either => {
            cluster.chars().all(|c| resources.fonts.face_with(c, 400).is_none())
        }
        Presentation::Emoji => true,
    };
    let svg = is_emoji.then(|| emoji_svg(cluster).ok_or_else(|| missing_character(cluster)))?;
    Some(svg.and_then(|svg| resources.emoji(svg)))
}
