//! Embeds each font, cut down to the glyphs in use, and writes runs of them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use printpdf::{
    Codepoint, FontId, Op, ParsedFont, PdfFont, PdfFontHandle, PdfResources, Pt, TextItem,
    TextMatrix,
};
use subsetter::{GlyphRemapper, Tag};

use super::survey::Survey;
use crate::base::{Diagnostic, Length};
use crate::layout::frame::{Font, GlyphRun, Glyphs};

pub struct Fonts<'f>(HashMap<*const Font, Embedded<'f>>);

struct Embedded<'f> {
    id: FontId,
    /// By the glyph's id in the whole font.
    glyphs: BTreeMap<u16, SubsetGlyph<'f>>,
}

struct SubsetGlyph<'f> {
    id: u16,
    /// In thousandths of an em, as the PDF has it.
    width: f32,
    text: &'f str,
}

impl<'f> Fonts<'f> {
    pub fn embed(survey: &Survey<'f>, resources: &mut PdfResources) -> Result<Self, Diagnostic> {
        let mut fonts = HashMap::new();
        for (index, (font, texts)) in survey.fonts.iter().enumerate() {
            let ids: Vec<u16> = texts.keys().copied().collect();
            let remapper = GlyphRemapper::new_from_glyphs_sorted(&ids);
            let mut parsed = subset(font, &remapper).map_err(|problem| {
                Diagnostic::error(
                    format!("cannot embed the font `{}`: {problem}", font.name),
                    "use another font",
                )
            })?;
            parsed.font_name = Some(format!("{}+{}", subset_tag(&ids, index), font.name));
            let glyph = |(&original, &text): (&u16, &&'f str)| {
                let id = remapper.get(original).unwrap_or_default();
                let units = f32::from(parsed.glyph_widths.get(&id).copied().unwrap_or_default());
                (
                    original,
                    SubsetGlyph {
                        id,
                        width: (units * 1000.0 / f32::from(parsed.units_per_em)).trunc(),
                        text,
                    },
                )
            };
            let embedded = Embedded {
                id: FontId(format!("T{index}")),
                glyphs: texts.iter().map(glyph).collect(),
            };
            resources.fonts.map.insert(embedded.id.clone(), PdfFont::new(parsed));
            fonts.insert(Arc::as_ptr(font), embedded);
        }
        Ok(Self(fonts))
    }

    pub fn select(&self, run: &GlyphRun) -> Op {
        let font = PdfFontHandle::External(self.0[&Arc::as_ptr(&run.glyphs.font)].id.clone());
        Op::SetFont { font, size: Pt(points(run.size)) }
    }

    /// Shows a run, in a space that is in points with y pointing up.
    pub fn show(&self, GlyphRun { glyphs, origin, size, .. }: &GlyphRun, ops: &mut Vec<Op>) {
        let font = &self.0[&Arc::as_ptr(&glyphs.font)];
        let slant = if glyphs.slant { Glyphs::SLANT } else { 0.0 };
        // A raised or lowered glyph, such as an accent, starts a stretch of its own.
        for stretch in glyphs.glyphs.chunk_by(|a, b| a.y == b.y) {
            let (start, rise) = (stretch[0].x, -stretch[0].y);
            let (x, y) = (origin.x + (start + rise * slant) * size, rise * size - origin.y);
            ops.push(Op::SetTextMatrix {
                matrix: TextMatrix::Raw([1.0, 0.0, slant, 1.0, points(x), points(y)]),
            });
            let mut pen = 0.0;
            let codepoints = stretch.iter().enumerate().map(|(index, glyph)| {
                let subset = &font.glyphs[&glyph.id];
                pen += subset.width;
                let offset = stretch
                    .get(index + 1)
                    .map_or(0.0, |next| (pen - (next.x - start) * 1000.0).round());
                pen -= offset;
                Codepoint { gid: subset.id, offset, cid: Some(subset.text.replace('\u{ad}', "")) }
            });
            ops.push(Op::ShowText { items: vec![TextItem::GlyphIds(codepoints.collect())] });
        }
    }
}

pub fn points(mm: f32) -> f32 {
    (Length::mm(mm).to_pt() * 100.0).round() / 100.0
}

fn subset(font: &Font, remapper: &GlyphRemapper) -> Result<ParsedFont, String> {
    let variations: Vec<(Tag, f32)> =
        font.variations.iter().map(|(tag, value)| (Tag::new(tag), *value)).collect();
    let bytes = subsetter::subset_with_variations(
        font.data.data.data(),
        font.data.index,
        &variations,
        remapper,
    );
    // It warns only that a subset has no character map, which a PDF does not need.
    ParsedFont::from_bytes(&bytes.map_err(|error| error.to_string())?, 0, &mut Vec::new())
        .ok_or("it is damaged".into())
}

/// Six capitals that mark a subset. They follow from its glyphs, so that a print queue that is
/// sent two files does not take two subsets for one.
fn subset_tag(glyphs: &[u16], index: usize) -> String {
    let hash = glyphs
        .iter()
        .fold(index as u32, |hash, &id| hash.wrapping_mul(65_599).wrapping_add(id.into()));
    (0..6).map(|place| char::from(b'A' + (hash / 26u32.pow(place) % 26) as u8)).collect()
}
