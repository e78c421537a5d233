//! Gets text ready for shaping: reads its tags, and finds its keywords, emoji and icons.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::breaks::is_ideograph;
use super::hyphens::hyphenated;
use super::keywords;
use super::markup::{self, Emphasis, IconTag, Inline};
use super::typesetter::{TextError, Typeface, Typesetter, missing_character};
use crate::base::{Diagnostic, closest, suggest};
use crate::files::{Asset, is_picture_path};
use crate::game::expr::budget;
use crate::game::{Keyword, Tint};
use crate::layout::art::{Art, Presentation, emoji_svg, may_be_in_emoji, presentation};

/// Stands in the text for an emoji or icon.
pub const ICON: char = '\u{fffc}';

/// Tags are gone, and each emoji or icon is a placeholder character.
#[derive(Default)]
pub struct Prepared {
    pub text: String,
    pub emphasised: Vec<(Range<usize>, Emphasis)>,
    pub icons: Vec<Arc<Art>>,
    pub declarations: Vec<Asset>,
    errors: Vec<TextError>,
}

impl Typesetter<'_> {
    /// An icon's name, a picture's path or a single emoji. `None` for characters to be set as art.
    pub fn art(
        &self,
        name: &str,
        folder: impl FnOnce() -> Box<Path>,
    ) -> Option<Result<Arc<Art>, Diagnostic>> {
        if self.settings.icons.iter().any(|icon| icon.name == name) {
            return Some(self.icon(name));
        }
        let has_word = |part: &str| part.chars().filter(char::is_ascii_alphabetic).count() > 2;
        let is_path = name
            .split_once(['/', '\\'])
            .is_some_and(|(folder, _)| has_word(folder) && !folder.contains('<'));
        let is_shortcode = name.starts_with(':') && name.ends_with(':') && has_word(name);
        let icons = self.settings.icons.iter().map(|icon| icon.name.as_str());
        if let Some(likely) =
            closest(name, icons).filter(|_| name.len() > 3 && !is_picture_path(name))
        {
            let remedy =
                format!("did you mean `{likely}`? To print the word itself, write <b>{name}</b>");
            return Some(Err(Diagnostic::error(format!("there is no icon `{name}`"), remedy)));
        }
        self.picture(name, folder).or_else(|| {
            let remedy = "write the emoji itself, a path that ends in .svg, .png or .jpg, or a name from [icons]";
            (is_path || is_shortcode).then(|| Err(Diagnostic::error(format!("`{name}` names no art"), remedy)))
        })
    }

    /// `path` starts from the game's folder.
    pub fn file(&self, path: &str) -> Result<Arc<Art>, Diagnostic> {
        self.supplies.gallery.file(Path::new(""), path, &self.supplies.library)
    }

    fn picture(
        &self,
        name: &str,
        folder: impl FnOnce() -> Box<Path>,
    ) -> Option<Result<Arc<Art>, Diagnostic>> {
        if is_picture_path(name) {
            return Some(self.supplies.gallery.file(&folder(), name, &self.supplies.library));
        }
        let is_one_emoji =
            name.graphemes(true).nth(1).is_none() && presentation(name) != Presentation::Text;
        Some(self.supplies.gallery.emoji(emoji_svg(name).filter(|_| is_one_emoji)?))
    }

    pub(super) fn prepare(
        &self,
        text: &str,
        typeface: &Typeface,
        errors: &mut Vec<TextError>,
    ) -> Prepared {
        let mut prepared = Prepared::default();
        if let Err(error) = budget::check_length(text) {
            errors.push((error, String::new()));
            return prepared;
        }
        let known = if typeface.keywords { &self.settings.keywords[..] } else { &[] };
        let text = text.trim_end().trim_start_matches('\n').replace('\t', " ");
        let inlines = markup::parse(&text).map_err(|(error, tag)| errors.push((error, tag.into())));
        for inline in inlines.unwrap_or_default() {
            match inline {
                Inline::Icon(tag, emphasis) => self.add_icon(&tag, emphasis, &mut prepared),
                Inline::Text(text, emphasis) => {
                    for (text, keyword) in keywords::split(text, known) {
                        let emphasis = keyword.map_or(emphasis, |keyword| {
                            self.open_keyword(text, keyword, emphasis, &mut prepared)
                        });
                        match typeface.hyphenate {
                            true => self.add_hyphenated(text, emphasis, &mut prepared),
                            false => self.add_text(text, emphasis, &mut prepared),
                        }
                    }
                }
            }
        }
        errors.append(&mut prepared.errors);
        prepared
    }

    fn add_text(&self, text: &str, emphasis: Emphasis, prepared: &mut Prepared) {
        let start = prepared.text.len();
        if !text.contains(|c| c == ICON || (!is_ideograph(c) && may_be_in_emoji(c))) {
            prepared.text.push_str(text);
        } else {
            for cluster in text.graphemes(true) {
                match self.emoji(cluster) {
                    Some(art) => prepared.push_icon(art, cluster),
                    // A word processor leaves it where a picture was.
                    None if cluster.contains(ICON) => {
                        prepared.push_icon(Err(missing_character(cluster)), cluster)
                    }
                    None => prepared.text.push_str(cluster),
                }
            }
        }
        if emphasis != Emphasis::default() && start < prepared.text.len() {
            prepared.emphasised.push((start..prepared.text.len(), emphasis));
        }
    }

    fn add_hyphenated(&self, text: &str, emphasis: Emphasis, prepared: &mut Prepared) {
        let language = &self.settings.language;
        prepared
            .declarations
            .push(Asset { path: "<setting=language>".into(), digest: language.clone() });
        let marked = hyphenated(text, language)
            .map_err(|error| prepared.errors.push((error, String::new())));
        self.add_text(&marked.unwrap_or(Cow::Borrowed(text)), emphasis, prepared);
    }

    /// Adds its icon, and gives its style. A colour that the text gives itself wins over the keyword's.
    fn open_keyword(
        &self,
        text: &str,
        keyword: &Keyword,
        around: Emphasis,
        prepared: &mut Prepared,
    ) -> Emphasis {
        let emphasis = Emphasis {
            bold: around.bold || keyword.bold,
            italic: around.italic || keyword.italic,
            underline: around.underline || keyword.underline,
            color: around.color.or(keyword.color),
            ..around
        };
        if let Some(name) = &keyword.icon {
            let art = self.tinted_icon(name, None, emphasis);
            prepared.push_icon(art.map_err(|error| error.at(&keyword.span)), text);
        }
        let path = format!("<keyword={text}>");
        prepared.declarations.push(Asset { path, digest: keyword.declaration() });
        emphasis
    }

    fn add_icon(&self, tag: &IconTag, emphasis: Emphasis, prepared: &mut Prepared) {
        let art = self.tinted_icon(tag.name, tag.tint, emphasis);
        // A misspelt name is an error even where the count is 0.
        let count = if art.is_ok() { tag.count } else { 1 };
        (0..count).for_each(|_| prepared.push_icon(art.clone(), tag.name));
    }

    fn tinted_icon(
        &self,
        name: &str,
        tint: Option<Tint>,
        around: Emphasis,
    ) -> Result<Arc<Art>, Diagnostic> {
        let art = self.icon(name)?;
        Ok(match (tint, around.color) {
            (Some(Tint::Color(color)), _) | (Some(Tint::Text), Some(color)) => art.tinted(color),
            (Some(Tint::Text), None) => self
                .supplies
                .gallery
                .icon(&format!("<{name}>"), || Ok(Arc::new(art.alias(None, true))))?,
            (None, Some(color)) => art.beside(color),
            (None, None) => art,
        })
    }

    fn emoji(&self, cluster: &str) -> Option<Result<Arc<Art>, Diagnostic>> {
        let is_emoji = match presentation(cluster) {
            Presentation::Text => false,
            Presentation::Either => {
                cluster.chars().all(|c| self.supplies.library.face_with(c, 400).is_none())
            }
            Presentation::Emoji => true,
        };
        let svg = is_emoji.then(|| emoji_svg(cluster).ok_or_else(|| missing_character(cluster)))?;
        Some(svg.and_then(|svg| self.supplies.gallery.emoji(svg)))
    }

    /// A name from `[icons]`, or else an emoji or a picture's path itself.
    fn icon(&self, name: &str) -> Result<Arc<Art>, Diagnostic> {
        self.supplies.gallery.icon(name, || self.load_icon(name))
    }

    fn load_icon(&self, name: &str) -> Result<Arc<Art>, Diagnostic> {
        let icons = &self.settings.icons;
        let Some(icon) = icons.iter().find(|icon| icon.name == name) else {
            return self.picture(name, || Path::new("").into()).unwrap_or_else(|| {
                let remedy = match icons.is_empty() {
                    true => {
                        format!("declare it under [icons]: {name} = \"🪙\" or \"art/{name}.svg\"")
                    }
                    false => suggest(name, icons.iter().map(|icon| icon.name.as_str())),
                };
                Err(Diagnostic::error(format!("there is no icon `{name}`"), remedy))
            });
        };
        let art = self.picture(icon.art.value.trim(), || icon.art.span.folder().into());
        let neither = || {
            Err(Diagnostic::error("an icon is one emoji or a picture's path", "write one of those"))
        };
        let mut art = art.unwrap_or_else(neither).map_err(|error| error.at(&icon.art.span))?;
        if let Some(Tint::Color(color)) = icon.tint {
            art = art.tinted(color);
        }
        // A drawing of its own, so that a piece that shows it depends on what `[icons]` says.
        let declaration = Asset { path: format!("<icon={name}>"), digest: icon.declaration() };
        Ok(Arc::new(art.alias(Some(declaration), icon.tint == Some(Tint::Text))))
    }
}

impl Prepared {
    fn push_icon(&mut self, art: Result<Arc<Art>, Diagnostic>, written: &str) {
        match art {
            Ok(art) => {
                self.icons.push(art);
                self.text.push(ICON);
            }
            Err(error) => self.errors.push((error, written.into())),
        }
    }
}
