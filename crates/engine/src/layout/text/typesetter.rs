//! Shapes marked-up text into paragraphs.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::breaks::opportunities;
use super::cautions::{Cautions, Licences};
use super::hyphens::SOFT_HYPHEN;
use super::paragraph::{Paragraph, Shaped};
use super::prepare::{Prepared, TextError, Typeface};
use super::runs;
use super::shaper::{RunKind, Shaper, Stack};
use super::wrap::{Cluster, ClusterKind};
use crate::base::Diagnostic;
use crate::game::Settings;
use crate::layout::art::Resources;
use crate::layout::fonts::FontStyle;

/// Enough for the labels that a deck repeats, without keeping every card's text.
const CACHED_PARAGRAPHS: usize = 128;
/// The room beside an icon in a line, in em.
const ICON_MARGINS: f32 = 0.2;

/// What a typesetter keeps for one typeface.
#[derive(Default)]
struct TypefaceCache {
    /// Among the typesetter's stacks, for each way that a character can want its font.
    stacks: [Option<usize>; 8],
    paragraphs: HashMap<String, Rc<Paragraph>>,
}

pub struct Typesetter<'a> {
    settings: &'a Settings,
    pub resources: Arc<Resources<'a>>,
    shaper: Shaper,
    stacks: Vec<Stack>,
    caches: HashMap<Typeface, TypefaceCache>,
    licences: Licences,
}

impl<'a> Typesetter<'a> {
    pub fn new(settings: &'a Settings, resources: Arc<Resources<'a>>) -> Self {
        let shaper = Shaper::new(&settings.language.tag);
        let (stacks, caches, licences) = Default::default();
        Self { settings, resources, shaper, stacks, caches, licences }
    }

    /// Checks the named families, and gives the value for `Typeface::families`.
    pub fn families(&self, names: &[String]) -> Result<Rc<[String]>, Diagnostic> {
        let checked = |name: &String| {
            self.resources.fonts.check_family(name.trim()).map(|()| name.trim().into())
        };
        names.iter().map(checked).collect()
    }

    pub fn paragraph(
        &mut self,
        text: &str,
        typeface: &Typeface,
    ) -> Result<Rc<Paragraph>, Vec<TextError>> {
        if let Some(paragraph) =
            self.caches.get(typeface).and_then(|cache| cache.paragraphs.get(text))
        {
            return Ok(paragraph.clone());
        }
        let mut prepared = Prepared::new(text, typeface, self.settings, &self.resources);
        let mut errors = std::mem::take(&mut prepared.errors);
        let shaped = self.shape(&prepared, typeface);
        let cautions = Cautions {
            text: &prepared.text,
            shaped: &shaped,
            stacks: &self.stacks,
            fonts: &self.resources.fonts,
            named: &typeface.families,
        };
        errors.extend(cautions.errors());
        if !errors.is_empty() {
            return Err(errors);
        }
        let warnings = cautions.warnings(&self.settings.language, &mut self.licences);
        let is_neutral =
            self.settings.language.is_right_to_left && !prepared.text.contains(char::is_alphabetic);
        let paragraph = Rc::new(Paragraph::new(prepared, shaped, is_neutral, warnings));
        let paragraphs = &mut self.caches.entry(typeface.clone()).or_default().paragraphs;
        if paragraphs.len() >= CACHED_PARAGRAPHS {
            paragraphs.clear();
        }
        paragraphs.insert(text.into(), paragraph.clone());
        Ok(paragraph)
    }

    fn shape(&mut self, prepared: &Prepared, typeface: &Typeface) -> Shaped {
        let (text, cache) = (&prepared.text, self.caches.entry(typeface.clone()).or_default());
        let directions = runs::directions(text, self.settings.language.is_right_to_left);
        let levels = directions.as_ref().map(|(_, levels)| &levels[..]);
        let runs = runs::runs(prepared, levels, &mut self.stacks, |style, stacks| {
            let style = FontStyle {
                bold: style.bold || typeface.bold,
                italic: style.italic || typeface.italic,
                ..style
            };
            let slot = usize::from(style.bold)
                + 2 * usize::from(style.italic)
                + 4 * usize::from(style.chinese);
            *cache.stacks[slot].get_or_insert_with(|| {
                stacks.push(
                    self.shaper.stack(self.resources.fonts.choices(&typeface.families, style)),
                );
                stacks.len() - 1
            })
        });

        let (spacing, most) = (typeface.letter_spacing as f32 / 1000.0, text.chars().count());
        let (mut clusters, mut glyphs) =
            (Vec::<Cluster>::with_capacity(most), Vec::with_capacity(most));
        let mut icons = prepared.icons.iter().enumerate();
        for (index, run) in runs.iter().enumerate() {
            let mut add = |start: usize, glyphs: std::ops::Range<usize>, width: f32| {
                let kind = match run.kind {
                    RunKind::Icon => ClusterKind::Icon,
                    RunKind::Break => ClusterKind::Break,
                    RunKind::Glyphs if text[start..].starts_with([' ', '\u{3000}']) => {
                        ClusterKind::Space
                    }
                    RunKind::Glyphs => ClusterKind::Ink,
                };
                if let Some(last) = clusters.last_mut() {
                    last.text.end = start as u32;
                }
                let (text, glyphs) =
                    (start as u32..run.text.end as u32, glyphs.start as u32..glyphs.end as u32);
                // An accent has no width, and must stay on its letter.
                let width =
                    if width > 0.0 && kind != ClusterKind::Icon { width + spacing } else { width };
                clusters.push(Cluster {
                    text,
                    glyphs,
                    run: index as u32,
                    width,
                    kind,
                    break_before: None,
                });
            };
            match run.kind {
                RunKind::Glyphs => self.shaper.shape((text, run), spacing != 0.0, &mut glyphs, add),
                RunKind::Icon => icons.next().into_iter().for_each(|(icon, art)| {
                    add(run.text.start, icon..icon + 1, ICON_MARGINS + art.width / art.height)
                }),
                RunKind::Break => add(run.text.start, 0..0, 0.0),
            }
        }

        let (mut offsets, mut hyphens) = (opportunities(text).into_iter().peekable(), Vec::new());
        for index in 1..clusters.len() {
            let start = clusters[index].text.start as usize;
            while offsets.next_if(|&(offset, _)| offset < start).is_some() {}
            if let Some((_, kind)) = offsets.next_if(|&(offset, _)| offset == start) {
                let font = &runs[clusters[index - 1].run as usize].choice.font;
                let hyphen = text[..start]
                    .ends_with(SOFT_HYPHEN)
                    .then(|| self.shaper.hyphen(font))
                    .flatten();
                clusters[index].break_before = Some((kind, hyphen.map_or(0.0, |(_, width)| width)));
                hyphens.extend(hyphen.map(|(glyph, _)| (index, glyph)));
            }
        }
        Shaped {
            runs,
            clusters,
            glyphs,
            hyphens,
            is_rtl: directions.is_some_and(|(base, _)| base.is_rtl()),
        }
    }
}
