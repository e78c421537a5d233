//! One line of a paragraph: its glyphs and icons, in em, and how they are drawn.

use std::ops::Range;
use std::sync::Arc;

use parley::{BreakReason, PositionedLayoutItem, Run};
use skrifa::MetadataProvider;
use skrifa::instance::Size;

use super::breaks::is_cjk;
use super::hyphens::SOFT_HYPHEN;
use super::markup::Emphasis;
use super::paragraph::{EM, Paragraph};
use crate::base::Color;
use crate::game::Outline;
use crate::layout::art::Art;
use crate::layout::frame::{
    Frame, Glyph, GlyphRun, Glyphs, Item, LineJoin, Point, Stroke, Transform,
};
use crate::layout::region::Region;

const ICON_HEIGHT: f32 = 1.04;
/// How far above the baseline the middle of digits and Chinese characters lies.
const MIDDLE: f32 = 0.37;
/// A line whose gaps would each have to grow by more than this is left ragged.
const WIDEST_STRETCH: f32 = 1.0;

#[derive(Default)]
pub struct Line {
    pub width: f32,
    parts: Vec<Part>,
}

enum Part {
    Glyphs(Arc<Glyphs>, Emphasis),
    Icon(Arc<Art>, Range<f32>),
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    /// The font size in mm.
    pub size: f32,
    pub color: Color,
    pub opacity: f32,
    /// How far a rim reaches out from each letter, in mm, and its colour.
    pub outline: Option<(f32, Color)>,
    /// The fill behind it was taken away to save ink, so what is light must be darkened.
    pub on_bare_paper: bool,
}

impl Pen {
    pub fn plain(size: f32, color: Color) -> Self {
        Self { size, color, opacity: 1.0, outline: None, on_bare_paper: false }
    }

    /// Art as it is drawn with this pen's text.
    pub fn art(self, art: &Arc<Art>) -> Arc<Art> {
        let art = art.beside(self.color);
        if self.on_bare_paper && art.is_light() { art.tinted(self.color) } else { art }
    }

    fn ink(self, emphasis: &Emphasis) -> Color {
        let own = emphasis
            .color
            .map(|own| if self.on_bare_paper && own.is_light() { own.deep() } else { own });
        own.unwrap_or(self.color).faded(self.opacity)
    }
}

/// The hyphen of a run's font, and its width.
pub fn hyphen_of(run: &Run<Emphasis>) -> Option<(u16, f32)> {
    let font = skrifa::FontRef::from_index(run.font().data.data(), run.font().index).ok()?;
    let glyph = font.charmap().map('-')?;
    let location = skrifa::instance::LocationRef::default();
    let width = font.glyph_metrics(Size::new(EM), location).advance_width(glyph)?;
    Some((glyph.to_u32() as u16, width / EM))
}

/// Without the spaces that it ends in, and with the hyphen.
pub fn visible_width(line: &parley::Line<Emphasis>, text: &str) -> f32 {
    let hyphen = ending_hyphen(line, text).map_or(0.0, |(_, width)| width);
    (line.metrics().advance - line.metrics().hanging_advance) / EM + hyphen
}

fn ending_hyphen(line: &parley::Line<Emphasis>, text: &str) -> Option<(u16, f32)> {
    let is_divided = line.break_reason() == BreakReason::Regular
        && text.get(line.text_range()).is_some_and(|text| text.ends_with(SOFT_HYPHEN));
    is_divided.then(|| hyphen_of(&line.runs().last()?)).flatten()
}

/// The places where a justified line may stretch: in spaces, and between Chinese characters.
fn gaps(line: &parley::Line<Emphasis>, text: &str, left: f32, width: f32) -> Vec<f32> {
    let (mut x, mut was_cjk) = (line.metrics().offset / EM - left, false);
    let mut gaps = Vec::new();
    for run in line.runs() {
        for cluster in run.visual_clusters() {
            let (advance, is_cjk) =
                (cluster.advance() / EM, text[cluster.text_range()].starts_with(is_cjk));
            if cluster.is_space_or_nbsp() {
                gaps.push(x + advance / 2.0);
            } else if is_cjk && was_cjk {
                gaps.push(x - 0.01);
            }
            (x, was_cjk) = (x + advance, is_cjk);
        }
    }
    gaps.retain(|gap| (0.0..width).contains(gap));
    gaps
}

impl Line {
    /// A line that was wrapped is stretched to `justified_width`, if that is given.
    pub(super) fn new(
        paragraph: &Paragraph,
        line: &parley::Line<Emphasis>,
        justified_width: Option<f32>,
    ) -> Self {
        let (text, metrics) = (&paragraph.text, line.metrics());
        let natural = visible_width(line, text);
        // Right to left, the spaces that a line ends in lie before its first glyph.
        let left =
            (metrics.offset + if paragraph.is_rtl { metrics.hanging_advance } else { 0.0 }) / EM;
        let justified = justified_width.filter(|_| line.break_reason() == BreakReason::Regular);
        let gaps = justified.map_or_else(Vec::new, |_| gaps(line, text, left, natural));
        let stretch = justified.map(|width| (width - natural) / gaps.len() as f32);
        let stretch =
            stretch.filter(|stretch| (0.0..=WIDEST_STRETCH).contains(stretch)).unwrap_or(0.0);
        let place = |x: f32| {
            let x = x / EM - left;
            x + stretch * gaps.partition_point(|&gap| gap < x) as f32
        };
        let width = natural + stretch * gaps.len() as f32;

        let mut parts = Vec::new();
        // parley cuts a run wherever the style changes; this counts the glyphs already taken.
        let mut taken = (usize::MAX, 0);
        for item in line.items() {
            match item {
                PositionedLayoutItem::InlineBox(icon) => {
                    let (art, start) = (paragraph.icons[icon.id as usize].clone(), place(icon.x));
                    parts.push(Part::Icon(art, start..start + icon.width / EM));
                }
                PositionedLayoutItem::GlyphRun(styled) => {
                    let run = styled.run();
                    let Some(font) = paragraph.fonts.iter().find(|font| font.serves(run)) else {
                        continue;
                    };
                    if taken.0 != run.index() {
                        taken = (run.index(), 0);
                    }
                    let texts = glyph_texts(run).into_iter().skip(taken.1);
                    let mut glyphs: Vec<Glyph> = (styled.positioned_glyphs().zip(texts))
                        .map(|(glyph, text)| Glyph {
                            id: glyph.id as u16,
                            x: place(glyph.x),
                            y: (glyph.y - styled.baseline()) / EM,
                            text,
                        })
                        .collect();
                    taken.1 += glyphs.len();
                    glyphs.retain(|glyph| &text[glyph.text.clone()] != "\u{ad}");
                    let glyphs = Glyphs {
                        font: font.clone(),
                        embolden: run.synthesis().embolden(),
                        slant: run.synthesis().skew().is_some(),
                        extent: place(styled.offset()).max(0.0)
                            ..place(styled.offset() + styled.advance()).min(width),
                        text: text.clone(),
                        glyphs,
                    };
                    parts.push(Part::Glyphs(Arc::new(glyphs), styled.style().brush));
                }
            }
        }
        if let Some((id, advance)) = ending_hyphen(line, text)
            && let Some(Part::Glyphs(last, emphasis)) = parts.last()
        {
            let hyphen = Glyphs {
                font: last.font.clone(),
                extent: width - advance..width,
                text: "-".into(),
                glyphs: vec![Glyph { id, x: width - advance, y: 0.0, text: 0..1 }],
                ..**last
            };
            parts.push(Part::Glyphs(Arc::new(hyphen), *emphasis));
        }
        Self { width, parts }
    }

    /// Draws the line starting at `x`, with the middle of its characters at `middle`.
    pub fn draw(&self, x: f32, middle: f32, pen: Pen, frame: &mut Frame) {
        let (size, origin) = (pen.size, baseline(x, middle, pen));
        for part in &self.parts {
            match part {
                Part::Icon(art, extent) => {
                    let scale = ICON_HEIGHT * size / art.height;
                    let left = x + ((extent.start + extent.end) * size - art.width * scale) / 2.0;
                    let top = middle - art.height * scale / 2.0;
                    let place = Transform::from_row(scale, 0.0, 0.0, scale, left, top);
                    frame.push(Item::Art(pen.art(art), place).faded(pen.opacity));
                }
                Part::Glyphs(glyphs, emphasis) => {
                    let color = pen.ink(emphasis);
                    frame.push(Item::Text(GlyphRun {
                        glyphs: glyphs.clone(),
                        origin,
                        size,
                        color,
                    }));
                    let rules = [(emphasis.underline, -0.14), (emphasis.strike, MIDDLE - 0.03)];
                    for (_, height) in rules.into_iter().filter(|(is_drawn, _)| *is_drawn) {
                        let Range { start, end } = glyphs.extent;
                        let rule = Region {
                            x: x + start * size,
                            y: origin.y - height * size,
                            width: (end - start) * size,
                            height: 0.06 * size,
                        };
                        if let Some(path) = rule.path(Outline::Square, [0.0; 4]) {
                            frame.fill(path, color);
                        }
                    }
                }
            }
        }
    }

    /// Draws the pen's outline, which goes under all lines of the text. It is a path, so that a
    /// search finds each word once.
    pub fn draw_outline(&self, x: f32, middle: f32, pen: Pen, frame: &mut Frame) {
        let Some((reach, color)) = pen.outline else { return };
        let stroke = Stroke {
            join: LineJoin::Round,
            ..Stroke::solid(color.faded(pen.opacity), 2.0 * reach)
        };
        for part in &self.parts {
            if let Part::Glyphs(glyphs, _) = part {
                let run = GlyphRun {
                    glyphs: glyphs.clone(),
                    origin: baseline(x, middle, pen),
                    size: pen.size,
                    color,
                };
                frame.items.extend(run.path().map(|path| Item::Stroke(path, stroke.clone())));
            }
        }
    }
}

fn baseline(x: f32, middle: f32, pen: Pen) -> Point {
    Point::from_xy(x, middle + MIDDLE * pen.size)
}

/// The text behind each of a run's glyphs, so that a ligature is copied as all its letters.
fn glyph_texts(run: &Run<Emphasis>) -> Vec<Range<usize>> {
    let mut texts: Vec<Range<usize>> = Vec::new();
    let mut waiting: Option<Range<usize>> = None;
    let join = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
    for cluster in run.visual_clusters() {
        let range = cluster.text_range();
        match (cluster.glyphs().count(), texts.last_mut()) {
            (0, _) if !cluster.is_ligature_continuation() => {}
            (0, Some(last)) if !run.is_rtl() => *last = join(last, &range),
            (0, _) => {
                waiting = Some(waiting.map_or(range.clone(), |waiting| join(&waiting, &range)))
            }
            (count, _) => {
                texts.push(waiting.take().map_or(range.clone(), |waiting| join(&waiting, &range)));
                texts.extend(std::iter::repeat_n(range.end..range.end, count - 1));
            }
        }
    }
    texts
}
