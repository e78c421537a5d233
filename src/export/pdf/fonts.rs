//! Embeds each font, cut down to the glyphs in use, and writes runs of them.

use std::sync::Arc;

use foldhash::HashMap;
use printpdf::{
    Codepoint, DictItem, FontId, Op, ParsedFont, PdfFont, PdfFontHandle, PdfResources, Pt, TextItem,
};
use rayon::prelude::*;
use subsetter::{GlyphRemapper, Tag};

use super::page::{numeric, operation};
use super::survey::{Survey, UsedFont};
use crate::base::{Diagnostic, Length};
use crate::layout::frame::{Font, GlyphRun, Glyphs};
use crate::layout::is_invisible;

pub struct Fonts(Vec<Subset>);

struct Subset {
    font: Arc<Font>,
    id: FontId,
    parsed: ParsedFont,
    /// By a glyph's id in the whole font: its id here, and its width in thousandths of an em.
    glyphs: HashMap<u16, (u16, f32)>,
    texts: Vec<Codepoint>,
}

impl Subset {
    fn new(index: usize, UsedFont { font, texts }: &UsedFont) -> Result<Self, Diagnostic> {
        let mut ids: Vec<u16> = texts.keys().copied().collect();
        ids.sort_unstable();
        let remapper = GlyphRemapper::new_from_glyphs_sorted(&ids);
        let mut parsed = subset(font, &remapper).map_err(|problem| {
            Diagnostic::error(
                format!("cannot embed the font `{}`: {problem}", font.name),
                "use another font",
            )
        })?;
        parsed.font_name = Some(format!("{}+{}", subset_tag(&ids, index), font.name));
        let (mut glyphs, mut codepoints) = (HashMap::default(), Vec::with_capacity(ids.len()));
        for &original in &ids {
            let gid = remapper.get(original).unwrap_or_default();
            let units = f32::from(parsed.glyph_widths.get(&gid).copied().unwrap_or_default());
            glyphs
                .insert(original, (gid, (units * 1000.0 / f32::from(parsed.units_per_em)).trunc()));
            codepoints.push(Codepoint {
                gid,
                offset: 0.0,
                cid: Some(texts[&original].replace(is_invisible, "")),
            });
        }
        Ok(Self {
            font: Arc::clone(font),
            id: FontId(format!("T{index}")),
            parsed,
            glyphs,
            texts: codepoints,
        })
    }
}

impl Fonts {
    pub fn subset(survey: &Survey) -> Result<Self, Diagnostic> {
        let subsets =
            survey.fonts.par_iter().enumerate().map(|(index, used)| Subset::new(index, used));
        subsets.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>().map(Self)
    }

    /// Gives operations that show every glyph once, from which printpdf learns what to embed.
    pub fn embed(&self, resources: &mut PdfResources) -> Vec<Op> {
        let mut ops = vec![Op::StartTextSection];
        for Subset { id, parsed, texts, .. } in &self.0 {
            resources.fonts.map.insert(id.clone(), PdfFont::new(parsed.clone()));
            ops.push(Op::SetFont { font: PdfFontHandle::External(id.clone()), size: Pt(1.0) });
            ops.push(Op::ShowText { items: vec![TextItem::GlyphIds(texts.clone())] });
        }
        ops.push(Op::EndTextSection);
        ops
    }

    /// The survey has seen every run, so its font is here.
    fn of(&self, glyphs: &Glyphs) -> &Subset {
        let index = self.0.iter().position(|subset| Arc::ptr_eq(&subset.font, &glyphs.font));
        &self.0[index.unwrap_or_default()]
    }

    pub fn select(&self, run: &GlyphRun) -> Op {
        let name = DictItem::Name(self.of(&run.glyphs).id.0.clone().into());
        operation("Tf", vec![name, DictItem::Real(points(run.size))])
    }

    /// Shows a run, in a space that is in points with y pointing up. `line_start` is where the
    /// last text began, unless that was slanted.
    pub fn show(
        &self,
        GlyphRun { glyphs, origin, size, .. }: &GlyphRun,
        line_start: &mut Option<(f32, f32)>,
        ops: &mut Vec<Op>,
    ) {
        let (subset, slant) = (self.of(glyphs), if glyphs.slant { Glyphs::SLANT } else { 0.0 });
        // A raised or lowered glyph, such as an accent, starts a stretch of its own.
        for stretch in glyphs.glyphs.chunk_by(|a, b| a.y == b.y) {
            let (start, rise) = (stretch[0].x, -stretch[0].y);
            let (x, y) =
                (points(origin.x + (start + rise * slant) * size), points(rise * size - origin.y));
            ops.push(match line_start.filter(|_| !glyphs.slant) {
                Some(last) => numeric("Td", &[hundredths(x - last.0), hundredths(y - last.1)]),
                None => numeric("Tm", &[1.0, 0.0, slant, 1.0, x, y]),
            });
            *line_start = (!glyphs.slant).then_some((x, y));

            let (mut items, mut codes, mut pen) =
                (Vec::new(), Vec::with_capacity(2 * stretch.len()), 0.0);
            for glyph in stretch {
                let offset = (pen - (glyph.x - start) * 1000.0).round();
                if offset != 0.0 {
                    items
                        .push(DictItem::String { data: std::mem::take(&mut codes), literal: true });
                    items.push(DictItem::Int(offset as i64));
                }
                let (id, width) = subset.glyphs[&glyph.id];
                codes.extend(id.to_be_bytes());
                pen += width - offset;
            }
            items.push(DictItem::String { data: codes, literal: true });
            ops.push(match items.len() {
                1 => operation("Tj", items),
                _ => operation("TJ", vec![DictItem::Array(items)]),
            });
        }
    }
}

fn hundredths(number: f32) -> f32 {
    (number * 100.0).round() / 100.0
}

pub fn points(mm: f32) -> f32 {
    hundredths(Length::mm(mm).to_pt())
}

fn subset(font: &Font, remapper: &GlyphRemapper) -> Result<ParsedFont, String> {
    let variations: Vec<(Tag, f32)> =
        font.variations.iter().map(|(tag, value)| (Tag::new(tag), *value)).collect();
    let bytes = subsetter::subset_with_variations(
        font.data.as_bytes(),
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
