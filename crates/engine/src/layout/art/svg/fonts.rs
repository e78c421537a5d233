//! Finds the fonts for the text in an SVG, and makes sure that all of that text is drawn.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use usvg::layout::PositionedGlyph;
use usvg::{FontData, FontFamily, FontKey, FontResolver, Group, Node, Tree};

use super::place::SvgFile;
use super::plain::PlainSvg;
use crate::base::{Diagnostic, Span};
use crate::credit::Credit;
use crate::layout::fonts::{DEFAULT_FAMILY, FontLibrary, FontStyle, missing_character};
use crate::scene::{Asset, is_invisible};
use crate::{fetched, tr};

pub struct SvgFonts<'a> {
    library: &'a FontLibrary<'a>,
    file: &'a SvgFile,
    plain: &'a PlainSvg<'a>,
    problem: &'a OnceLock<Diagnostic>,
    asked: Mutex<Asked>,
}

#[derive(Default)]
struct Asked {
    /// A key is an index in here.
    faces: Vec<FontData>,
    families: Vec<String>,
    /// Characters that no local font has.
    missing: Vec<char>,
}

fn is_same(a: &FontData, b: &FontData) -> bool {
    Arc::ptr_eq(&a.data, &b.data) && a.index == b.index
}

impl<'a> SvgFonts<'a> {
    pub fn new(
        library: &'a FontLibrary,
        file: &'a SvgFile,
        plain: &'a PlainSvg,
        problem: &'a OnceLock<Diagnostic>,
    ) -> Self {
        Self { library, file, plain, problem, asked: Mutex::default() }
    }

    fn asked(&self) -> MutexGuard<'_, Asked> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn key(&self, face: FontData) -> FontKey {
        // usvg does not say which characters it will set in it.
        if let Some(font) = fetched::Font::behind(&face.data) {
            font.make_whole();
        }
        let faces = &mut self.asked().faces;
        let index = faces.iter().position(|known| is_same(known, &face)).unwrap_or_else(|| {
            faces.push(face);
            faces.len() - 1
        });
        FontKey(index as u64)
    }

    /// The fonts that the tree's glyphs come from. The bundled ones are only credited.
    pub fn used_in(&self, tree: &Tree) -> Result<Vec<Asset>, Diagnostic> {
        let asked = self.asked();
        if asked.faces.is_empty() {
            return Ok(Vec::new());
        }
        let (mut keys, mut drawn, mut lost) = (BTreeSet::new(), HashSet::new(), Vec::new());
        each_glyph(tree.root(), &mut HashSet::new(), &mut |glyph| {
            keys.insert(glyph.font.0 as usize);
            match glyph.id.0 {
                0 => lost.extend(glyph.text.chars()),
                _ => drawn.extend(glyph.text.chars()),
            }
        });
        let missing = asked.missing.iter().filter(|c| !drawn.contains(c));
        if let Some(&c) = missing.chain(&lost).find(|&&c| !is_invisible(c)) {
            return Err(self.lost(c));
        }
        let styles = [false, true].map(|bold| {
            [false, true].map(|italic| FontStyle { bold, italic, ..FontStyle::default() })
        });
        let choices = styles
            .as_flattened()
            .iter()
            .flat_map(|&style| self.library.choices(&asked.families, style));
        let choices = Vec::from_iter(choices);
        let asset = |key: usize| {
            let choice =
                choices.iter().find(|choice| is_same(&choice.font.data, &asked.faces[key]))?;
            Some(Asset::FontInArt(Box::new(choice.font.asset.clone()?)))
        };
        let credits = keys.iter().map(|&key| Asset::Credited(Credit::font(&asked.faces[key])));
        Ok(keys.iter().copied().filter_map(asset).chain(credits).collect())
    }

    fn lost(&self, c: char) -> Diagnostic {
        let error = match self.library.face_with(c, 400) {
            None => missing_character(&c.to_string()),
            Some(_) => Diagnostic::error(
                tr!("the font of this text lacks `{c}`, and cannot be mixed with another here", c),
                tr!("give that character a <text> of its own, or convert the text to paths"),
            ),
        };
        let text =
            self.plain.texts.iter().find(|(text, _)| text.contains(c)).or(self.plain.texts.first());
        let at = self.file.find(text.map(|(_, at)| at.clone()).unwrap_or_default(), &c.to_string());
        error.within(self.file.name()).at(&at)
    }

    fn face(&self, font: &usvg::Font) -> Result<FontData, Diagnostic> {
        let mut first_error = None;
        for family in font.families() {
            let name = match family {
                FontFamily::Named(name) => name,
                _ => DEFAULT_FAMILY,
            };
            match self.library.face(name, font.weight(), font.style() != usvg::FontStyle::Normal) {
                Ok(face) => {
                    let families = &mut self.asked().families;
                    if !families.iter().any(|known| known == name) {
                        families.push(name.into());
                    }
                    return Ok(face);
                }
                // Its author has never seen the next one in the list.
                Err(error) if self.is_web_font(name) => {
                    let why = tr!("fonts that an SVG embeds or imports are not read");
                    return Err(error.adding(why).at(&self.place_of(name)));
                }
                Err(error) => first_error = first_error.or(Some(error.at(&self.place_of(name)))),
            }
        }
        Err(first_error.unwrap_or_else(|| Diagnostic::fault("a font without a family")))
    }

    fn is_web_font(&self, family: &str) -> bool {
        let family = family.to_lowercase();
        let names = |written: &String| {
            written.split(['=', '|', ':', '&', '"', '\'', ')']).any(|part| part == family)
        };
        self.plain.web_fonts.iter().any(names)
    }

    fn place_of(&self, family: &str) -> Span {
        let quoted = format!("\"{family}\"");
        let written = self.plain.families.iter().find(|(list, _)| list.contains(&quoted));
        written.map_or_else(|| self.file.span(0..0), |(_, at)| at.clone())
    }
}

/// Masks and patterns may be shared, and are gone through once.
fn each_glyph(
    group: &Group,
    seen: &mut HashSet<*const Group>,
    visit: &mut dyn FnMut(&PositionedGlyph),
) {
    for node in group.children() {
        match node {
            Node::Group(inner) => each_glyph(inner, seen, visit),
            Node::Text(text) => {
                let spans = text.layouted().iter().filter(|span| span.visible);
                spans.flat_map(|span| &span.positioned_glyphs).for_each(&mut *visit)
            }
            Node::Path(_) => {}
            // An SVG in it has had its own turn.
            Node::Image(_) => continue,
        }
        node.subroots(|root| {
            if seen.insert(root) {
                each_glyph(root, seen, visit);
            }
        });
    }
}

impl FontResolver for SvgFonts<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let report = |error: Diagnostic| self.problem.set(error.within(self.file.name()));
        self.face(font).map_err(report).ok().map(|face| self.key(face))
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let face = self.library.face_with(c, font.weight());
        // Not an error yet: usvg sets a whole line in the font of each of its parts.
        self.asked().missing.extend(face.is_none().then_some(c));
        Some(self.key(face?))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.asked().faces.get(key.0 as usize).cloned()
    }
}
