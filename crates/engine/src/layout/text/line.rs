//! One line of a paragraph: its glyphs and icons, in em, and how they are drawn.

use std::ops::Range;
use std::sync::Arc;

use unicode_bidi::BidiInfo;

use super::breaks::is_cjk;
use super::mark::Mark;
use super::paragraph::{Paragraph, TextAlign};
use super::wrap::{Cluster, ClusterKind, Span, wrap};
use crate::base::Color;
use crate::game::Outline;
use crate::game::markup::Emphasis;
use crate::scene::{
    Art, Frame, Glyph, GlyphRun, Glyphs, Item, LineJoin, Point, Region, Stroke, Transform,
};

const ICON_HEIGHT: f32 = 1.04;
/// How far above the baseline the middle of digits and Chinese characters lies.
pub const MIDDLE: f32 = 0.37;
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
    /// The dark fill behind it was taken away to save ink, so what is light must be darkened.
    pub on_bare_paper: bool,
}

impl Pen {
    pub fn plain(size: f32, color: Color) -> Self {
        Self { size, color, opacity: 1.0, outline: None, on_bare_paper: false }
    }

    /// Art as it is drawn with this pen's text.
    pub fn art(self, art: &Arc<Art>) -> Arc<Art> {
        let art = art.beside(self.color);
        if self.on_bare_paper && art.is_white() { art.tinted(self.color) } else { art }
    }

    fn ink(self, emphasis: &Emphasis) -> Color {
        let own = emphasis
            .color
            .map(|own| if self.on_bare_paper && own.is_light() { own.deep() } else { own });
        own.unwrap_or(self.color).faded(self.opacity)
    }
}

/// For each cluster, whether a justified line may stretch before it: after a space, and between
/// Chinese characters.
fn gaps<'c>(clusters: &'c [&Cluster], text: &'c str) -> impl Iterator<Item = bool> + Clone + 'c {
    let first =
        |cluster: &Cluster| text[cluster.text.start as usize..].chars().next().unwrap_or_default();
    let between = clusters.windows(2).map(move |pair| {
        matches!(first(pair[0]), ' ' | '\u{a0}')
            || (is_cjk(first(pair[0])) && is_cjk(first(pair[1])) && pair[1].width > 0.0)
    });
    std::iter::once(false).chain(between)
}

impl Paragraph {
    pub fn lines(&self, width: f32, align: TextAlign) -> Vec<Line> {
        let (widths, justified) = (self.line_widths(width, align), align == TextAlign::Justify);
        wrap(&self.shaped.clusters, &widths)
            .map(|span| Line::new(self, &span, justified.then_some(width)))
            .collect()
    }
}

impl Line {
    /// A line that was wrapped is stretched to `justified_width`, if that is given.
    fn new(paragraph: &Paragraph, span: &Span, justified_width: Option<f32>) -> Self {
        let (text, shaped) = (&paragraph.text, &paragraph.shaped);
        let run_of = |cluster: &Cluster| &shaped.runs[cluster.run as usize];
        let mut clusters: Vec<&Cluster> = shaped.clusters[span.clusters.clone()].iter().collect();
        if shaped.runs.iter().any(|run| run.level.is_rtl()) {
            let levels: Vec<_> = clusters.iter().map(|cluster| run_of(cluster).level).collect();
            clusters = BidiInfo::reorder_visual(&levels)
                .into_iter()
                .map(|index| clusters[index])
                .collect();
        }
        let gaps =
            justified_width.filter(|_| span.is_wrapped).map(|width| (width, gaps(&clusters, text)));
        let stretch = gaps.clone().map(|(width, gaps)| {
            (width - span.width) / gaps.filter(|&is_gap| is_gap).count() as f32
        });
        let stretch =
            stretch.filter(|stretch| (0.0..=WIDEST_STRETCH).contains(stretch)).unwrap_or(0.0);
        let mut stretches = gaps
            .into_iter()
            .flat_map(|(_, gaps)| gaps)
            .map(|is_gap| if is_gap { stretch } else { 0.0 });

        let part = |cluster: &Cluster, text: Arc<str>, extent: Range<f32>, glyphs: Vec<Glyph>| {
            let (run, choice) = (run_of(cluster), &run_of(cluster).choice);
            let glyphs = Glyphs {
                font: choice.font.clone(),
                embolden: choice.embolden,
                slant: choice.slant,
                extent,
                text,
                glyphs,
            };
            Part::Glyphs(Arc::new(glyphs), run.emphasis)
        };
        let (mut parts, mut x) = (Vec::new(), 0.0);
        // A change of script alone is no reason for a part of its own.
        let is_alike = |a: &&Cluster, b: &&Cluster| {
            a.run == b.run
                || ([a.kind, b.kind].iter().all(|kind| *kind != ClusterKind::Icon)
                    && (&run_of(a).choice, run_of(a).emphasis)
                        == (&run_of(b).choice, run_of(b).emphasis))
        };
        for alike in clusters.chunk_by(is_alike) {
            let (start, mut glyphs) = (x, Vec::with_capacity(alike.len()));
            for cluster in alike {
                x += stretches.next().unwrap_or(0.0);
                // The first glyph stands for all the text, so that a ligature is copied as its letters.
                let texts = std::iter::once(cluster.text.clone()).chain(std::iter::repeat(0..0));
                glyphs.extend(
                    shaped.glyphs_of(cluster).iter().zip(texts).map(|(glyph, text)| Glyph {
                        id: glyph.id,
                        x: x + glyph.x,
                        y: glyph.y,
                        text,
                    }),
                );
                x += cluster.width;
            }
            parts.push(match alike[0] {
                icon @ Cluster { kind: ClusterKind::Icon, .. } => Part::Icon(
                    paragraph.icons[icon.glyphs.start as usize].clone(),
                    x - icon.width..x,
                ),
                first => part(first, text.clone(), start..x, glyphs),
            });
        }
        let hyphen = shaped
            .hyphens
            .iter()
            .filter(|_| span.hyphen_width > 0.0)
            .find(|(index, _)| *index >= span.clusters.end);
        if let Some((&(_, id), last)) = hyphen.zip(clusters.last()) {
            parts.push(part(
                last,
                "-".into(),
                x..x + span.hyphen_width,
                vec![Glyph { id, x, y: 0.0, text: 0..1 }],
            ));
        }
        Self { width: x + span.hyphen_width, parts }
    }

    /// All that it prints, in em from the start of the line's middle.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.parts.iter().flat_map(|part| {
            let (glyphs, icon) = match part {
                Part::Glyphs(glyphs, _) => (Some(glyphs), None),
                Part::Icon(art, extent) => {
                    let width = ICON_HEIGHT * art.width / art.height;
                    let left = (extent.start + extent.end - width) / 2.0;
                    (
                        None,
                        Some(Mark::Icon(Region {
                            x: left,
                            y: -ICON_HEIGHT / 2.0,
                            width,
                            height: ICON_HEIGHT,
                        })),
                    )
                }
            };
            let letters = glyphs
                .into_iter()
                .flat_map(|glyphs| glyphs.glyphs.iter().map(|glyph| Mark::Glyph(glyphs, glyph)));
            letters.chain(icon)
        })
    }

    /// Its stretches of letters, each with the colour that it asks for and the one that it gets.
    pub fn colors(&self, pen: Pen) -> impl Iterator<Item = (&Glyphs, Option<Color>, Color)> {
        self.parts.iter().filter_map(move |part| match part {
            Part::Glyphs(glyphs, emphasis) => Some((&**glyphs, emphasis.color, pen.ink(emphasis))),
            Part::Icon(..) => None,
        })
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
