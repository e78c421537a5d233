//! Shapes marked-up text into paragraphs.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::breaks::opportunities;
use super::hyphens::SOFT_HYPHEN;
use super::library::FontLibrary;
use super::paragraph::{Paragraph, Shaped};
use super::prepare::Prepared;
use super::runs::{self, RunKind, Wish};
use super::shaper::{Shaper, Stack};
use super::wrap::{Cluster, ClusterKind};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::Project;
use crate::game::Settings;
use crate::layout::art::Gallery;

/// Enough for the labels that a deck repeats, without keeping every card's text.
const CACHED_PARAGRAPHS: usize = 128;
/// The room beside an icon in a line, in em.
const ICON_MARGINS: f32 = 0.2;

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

/// The fonts and art that the typesetters of all threads share.
pub struct Supplies<'a> {
    pub(super) library: FontLibrary,
    pub(super) gallery: Gallery<'a>,
}

impl<'a> Supplies<'a> {
    pub fn new(project: &'a Project, diagnostics: &mut Diagnostics) -> Self {
        Self { library: FontLibrary::new(project, diagnostics), gallery: Gallery::new(project) }
    }
}

/// What a typesetter keeps for one typeface.
#[derive(Default)]
struct Case {
    /// Among the typesetter's stacks, for each way that a character can want its font.
    stacks: [Option<usize>; 8],
    paragraphs: HashMap<String, Rc<Paragraph>>,
}

pub struct Typesetter<'a> {
    pub(super) settings: &'a Settings,
    pub(super) supplies: Arc<Supplies<'a>>,
    shaper: Shaper,
    stacks: Vec<Stack>,
    cases: HashMap<Typeface, Case>,
}

impl<'a> Typesetter<'a> {
    pub fn new(settings: &'a Settings, supplies: Arc<Supplies<'a>>) -> Self {
        let shaper = Shaper::new(&settings.language);
        Self { settings, supplies, shaper, stacks: Vec::new(), cases: HashMap::default() }
    }

    /// Checks the named families, and gives the value for `Typeface::families`.
    pub fn families(&self, names: &[String]) -> Result<Rc<[String]>, Diagnostic> {
        let checked = |name: &String| {
            self.supplies.library.check_family(name.trim()).map(|()| name.trim().into())
        };
        names.iter().map(checked).collect()
    }

    pub fn paragraph(
        &mut self,
        text: &str,
        typeface: &Typeface,
    ) -> Result<Rc<Paragraph>, Vec<TextError>> {
        if let Some(paragraph) = self.cases.get(typeface).and_then(|case| case.paragraphs.get(text))
        {
            return Ok(paragraph.clone());
        }
        let mut errors = Vec::new();
        let prepared = self.prepare(text, typeface, &mut errors);
        let shaped = self.shape(&prepared, typeface);
        errors.extend(
            shaped.missing(&prepared.text).map(|text| (missing_character(text), text.into())),
        );
        if !errors.is_empty() {
            return Err(errors);
        }
        let is_neutral =
            self.settings.is_right_to_left() && !prepared.text.contains(char::is_alphabetic);
        let paragraph = Rc::new(Paragraph::new(prepared, shaped, is_neutral));
        let paragraphs = &mut self.cases.entry(typeface.clone()).or_default().paragraphs;
        if paragraphs.len() >= CACHED_PARAGRAPHS {
            paragraphs.clear();
        }
        paragraphs.insert(text.into(), paragraph.clone());
        Ok(paragraph)
    }

    fn shape(&mut self, prepared: &Prepared, typeface: &Typeface) -> Shaped {
        let (text, case) = (&prepared.text, self.cases.entry(typeface.clone()).or_default());
        let directions = runs::directions(text, self.settings.is_right_to_left());
        let levels = directions.as_ref().map(|(_, levels)| &levels[..]);
        let runs = runs::runs(prepared, levels, &mut self.stacks, |wish, stacks| {
            let wish = Wish {
                bold: wish.bold || typeface.bold,
                italic: wish.italic || typeface.italic,
                ..wish
            };
            let slot = usize::from(wish.bold)
                + 2 * usize::from(wish.italic)
                + 4 * usize::from(wish.chinese);
            *case.stacks[slot].get_or_insert_with(|| {
                stacks.push(
                    self.shaper.stack(self.supplies.library.choices(&typeface.families, wish)),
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

        let (mut offsets, mut hyphens) = (opportunities(text).peekable(), Vec::new());
        for index in 1..clusters.len() {
            let start = clusters[index].text.start as usize;
            while offsets.next_if(|&offset| offset < start).is_some() {}
            if offsets.peek() == Some(&start) {
                let font = &runs[clusters[index - 1].run as usize].choice.font;
                let hyphen = text[..start]
                    .ends_with(SOFT_HYPHEN)
                    .then(|| self.shaper.hyphen(font))
                    .flatten();
                clusters[index].break_before = Some(hyphen.map_or(0.0, |(_, width)| width));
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

pub fn missing_character(cluster: &str) -> Diagnostic {
    let codes: Vec<String> = cluster.chars().map(|c| format!("U+{:04X}", u32::from(c))).collect();
    Diagnostic::error(
        format!("no font has the character `{cluster}` ({})", codes.join(" ")),
        "put a font that has it in fonts/, name a system font with `font`, or use another character",
    )
}
