//! Shapes marked-up text into paragraphs.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use parley::fontique::{Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{
    FontContext, FontFamily, FontFamilyName, FontStyle, FontWeight, InlineBox, InlineBoxKind,
    Language, Layout, LayoutContext, StyleProperty, VerticalAlign,
};

use super::breaks::rules_for;
use super::library::{Face, FontLibrary};
use super::markup::Emphasis;
use super::paragraph::{EM, ICON_ADVANCE, Paragraph};
use super::prepare::Prepared;
use super::punctuation::{crowded_punctuation, wide_punctuation};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::Project;
use crate::game::Settings;
use crate::layout::art::Gallery;
use crate::layout::frame::Font;

/// Enough for the labels that a deck repeats, without keeping every card's text.
const CACHED_PARAGRAPHS: usize = 1024;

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
    /// Each font once, since exporters tell fonts apart by their addresses.
    fonts: Mutex<Vec<Arc<Font>>>,
}

impl<'a> Supplies<'a> {
    pub fn new(project: &'a Project, diagnostics: &mut Diagnostics) -> Self {
        Self {
            library: FontLibrary::new(project, diagnostics),
            gallery: Gallery::new(project),
            fonts: Mutex::default(),
        }
    }
}

pub struct Typesetter<'a> {
    pub(super) settings: &'a Settings,
    pub(super) supplies: Arc<Supplies<'a>>,
    context: FontContext,
    scratch: LayoutContext<Emphasis>,
    /// The faces given to parley, each with the family name that parley knows it by.
    registered: Vec<(Face, String)>,
    fallbacks: Vec<String>,
    fonts: Vec<Arc<Font>>,
    cache: HashMap<(String, Typeface), Rc<Paragraph>>,
}

impl<'a> Typesetter<'a> {
    pub fn new(settings: &'a Settings, supplies: Arc<Supplies<'a>>) -> Self {
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let local = supplies.library.local_faces().to_vec();
        let mut typesetter = Self {
            settings,
            supplies,
            context: FontContext { collection, source_cache: SourceCache::default() },
            scratch: LayoutContext::new(),
            registered: Vec::new(),
            fallbacks: Vec::new(),
            fonts: Vec::new(),
            cache: HashMap::new(),
        };
        typesetter.fallbacks = local.iter().map(|face| typesetter.register(face)).collect();
        typesetter.fallbacks.dedup();
        typesetter
    }

    /// Makes the named families available, and gives the value for `Typeface::families`.
    pub fn families(&mut self, names: &[String]) -> Result<Rc<[String]>, Diagnostic> {
        let mut families = Vec::new();
        for name in names {
            for face in self.supplies.library.family(name.trim())? {
                families.push(self.register(&face));
            }
        }
        families.dedup();
        Ok(families.into())
    }

    fn register(&mut self, face: &Face) -> String {
        if let Some((_, family)) = self.registered.iter().find(|(known, _)| known.data == face.data)
        {
            return family.clone();
        }
        // A private name keeps a project's own copy of Noto apart from our cut one.
        let private = face.asset.is_none().then(|| bundled(&face.family));
        let rename =
            FontInfoOverride { family_name: private.as_deref(), ..FontInfoOverride::default() };
        let collection = &mut self.context.collection;
        let family = (collection.register_fonts(face.data.data.clone(), Some(rename)).into_iter())
            .find(|(_, fonts)| fonts.iter().any(|font| font.index() == face.data.index))
            .and_then(|(id, _)| collection.family_name(id).map(str::to_owned))
            .unwrap_or_else(|| face.family.clone());
        self.registered.push((face.clone(), family.clone()));
        family
    }

    pub fn paragraph(
        &mut self,
        text: &str,
        typeface: &Typeface,
    ) -> Result<Rc<Paragraph>, Vec<TextError>> {
        let key = (text.to_owned(), typeface.clone());
        if let Some(paragraph) = self.cache.get(&key) {
            return Ok(paragraph.clone());
        }
        let mut errors = Vec::new();
        let prepared = self.prepare(text, typeface, &mut errors);
        let layout = self.shape(&prepared, typeface);
        let fonts = self.fonts_of(&layout, &prepared.text, &mut errors);
        if !errors.is_empty() {
            return Err(errors);
        }
        let icons = prepared.icons.into_iter().map(|(_, art)| art).collect();
        let is_neutral =
            self.settings.is_right_to_left() && !prepared.text.contains(char::is_alphabetic);
        let mut paragraph =
            Paragraph::new(prepared.text.into(), layout, fonts, icons, prepared.declarations);
        paragraph.starts_right |= is_neutral;
        let paragraph = Rc::new(paragraph);
        if self.cache.len() >= CACHED_PARAGRAPHS {
            self.cache.clear();
        }
        self.cache.insert(key, paragraph.clone());
        Ok(paragraph)
    }

    fn shape(
        &mut self,
        Prepared { text, emphasised, icons, .. }: &Prepared,
        typeface: &Typeface,
    ) -> Layout<Emphasis> {
        let cjk_family = bundled(FontLibrary::CJK_FAMILY);
        let stack = |preferred: Option<&String>| {
            let names = typeface.families.iter().chain(preferred).chain(&self.fallbacks);
            let names: Vec<FontFamilyName> =
                names.map(|name| FontFamilyName::Named(name.clone().into())).collect();
            StyleProperty::FontFamily(FontFamily::List(Cow::Owned(names)))
        };
        let bold = || StyleProperty::FontWeight(FontWeight::BOLD);
        let italic = || StyleProperty::FontStyle(FontStyle::Italic);
        let mut builder = self.scratch.ranged_builder(&mut self.context, text, 1.0, false);
        builder.set_line_break_override(Some(rules_for(text)));
        builder.push_default(stack(None));
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::Locale(Language::parse(&self.settings.language).ok()));
        builder.push_default(StyleProperty::LetterSpacing(
            typeface.letter_spacing as f32 * EM / 1000.0,
        ));
        typeface.bold.then(|| builder.push_default(bold()));
        typeface.italic.then(|| builder.push_default(italic()));
        for (range, emphasis) in emphasised {
            builder.push(StyleProperty::Brush(*emphasis), range.clone());
            emphasis.bold.then(|| builder.push(bold(), range.clone()));
            emphasis.italic.then(|| builder.push(italic(), range.clone()));
        }
        for range in wide_punctuation(text) {
            builder.push(stack(Some(&cjk_family)), range);
        }
        for range in crowded_punctuation(text) {
            builder.push(
                StyleProperty::FontFeatures(parley::FontFeatures::Source("\"halt\"".into())),
                range,
            );
        }
        for (id, (index, art)) in icons.iter().enumerate() {
            builder.push_inline_box(InlineBox {
                id: id as u64,
                kind: InlineBoxKind::InFlow,
                index: *index,
                width: (ICON_ADVANCE - 1.0 + art.width / art.height) * EM,
                height: 0.0,
                baseline: None,
                vertical_align: VerticalAlign::BASELINE,
            });
        }
        let mut layout = builder.build(text);
        // Lines are aligned when they are placed, so here all start at the left.
        layout.set_alignment(parley::Alignment::Left, parley::AlignmentOptions::default());
        layout.break_all_lines(None);
        layout
    }

    /// The fonts that the layout uses. Reports every character that fell through all of them.
    fn fonts_of(
        &mut self,
        layout: &Layout<Emphasis>,
        text: &str,
        errors: &mut Vec<TextError>,
    ) -> Vec<Arc<Font>> {
        let mut used: Vec<Arc<Font>> = Vec::new();
        for run in layout.lines().flat_map(|line| line.runs()) {
            for cluster in
                run.clusters().filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0))
            {
                let missing = &text[cluster.text_range()];
                errors.push((missing_character(missing), missing.into()));
            }
            if used.iter().any(|font| font.serves(&run)) {
                continue;
            }
            used.push(self.fonts.iter().find(|font| font.serves(&run)).cloned().unwrap_or_else(
                || {
                    let face = self.registered.iter().find(|(face, _)| face.data == *run.font());
                    let mut shared =
                        self.supplies.fonts.lock().unwrap_or_else(PoisonError::into_inner);
                    let font =
                        shared.iter().find(|font| font.serves(&run)).cloned().unwrap_or_else(
                            || {
                                let font = Arc::new(Font::of(&run, face.map(|(face, _)| face)));
                                shared.push(font.clone());
                                font
                            },
                        );
                    self.fonts.push(font.clone());
                    font
                },
            ));
        }
        used
    }
}

fn bundled(family: &str) -> String {
    format!("builtin:{family}")
}

pub fn missing_character(cluster: &str) -> Diagnostic {
    let codes: Vec<String> = cluster.chars().map(|c| format!("U+{:04X}", u32::from(c))).collect();
    Diagnostic::error(
        format!("no font has the character `{cluster}` ({})", codes.join(" ")),
        "put a font that has it in fonts/, name a system font with `font`, or use another character",
    )
}
