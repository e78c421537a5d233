//! Shaped text, broken into lines at any width. All measures are in em, so any size can use them.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use parley::{Layout, PositionedLayoutItem, Run};

use super::breaks::{CLAUSE_ENDS, ends_clause};
use super::library::Face;
use super::markup::Emphasis;
use crate::base::Color;
use crate::files::Asset;
use crate::game::Outline;
use crate::layout::art::Art;
use crate::layout::frame::{Font, Frame, Glyph, GlyphRun, Glyphs, Item, Point, Transform};
use crate::layout::region::Region;

/// The font size that parley works at.
pub const EM: f32 = 100.0;
/// The room that a square icon takes in a line.
pub const ICON_ADVANCE: f32 = 1.2;
const ICON_HEIGHT: f32 = 1.04;
/// How far above the baseline the middle of digits and Chinese characters lies.
const MIDDLE: f32 = 0.37;
/// A last line shorter than this looks like a mistake.
const RUNT: f32 = 2.75;
const SHORT_TEXT_LINES: usize = 4;
/// Forgives rounding, so that text given exactly its own width does not wrap.
const SLACK: f32 = 0.005;

pub struct Paragraph {
    text: Arc<str>,
    layout: RefCell<Layout<Emphasis>>,
    fonts: Vec<Arc<Font>>,
    icons: Vec<Arc<Art>>,
    /// The widest part that cannot be broken.
    pub min_width: f32,
    unwrapped: Extent,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub width: f32,
    pub lines: usize,
    last_width: f32,
}

#[derive(Default)]
pub struct Line {
    pub width: f32,
    parts: Vec<Part>,
}

enum Part {
    Glyphs(Arc<Glyphs>, Emphasis),
    Icon(Arc<Art>, Range<f32>),
}

impl Font {
    pub(super) fn of(run: &Run<Emphasis>, face: Option<&Face>) -> Self {
        let (name, asset) = face.map_or(("Font", None), |face| (&face.name, face.asset.clone()));
        Self { name: name.into(), asset, data: run.font().clone(), variations: variations(run) }
    }

    pub(super) fn serves(&self, run: &Run<Emphasis>) -> bool {
        self.data == *run.font() && self.variations == variations(run)
    }
}

fn variations(run: &Run<Emphasis>) -> Vec<([u8; 4], f32)> {
    run.synthesis()
        .variation_settings()
        .iter()
        .map(|(tag, value)| (tag.to_be_bytes(), *value))
        .collect()
}

fn visible_width(line: &parley::Line<Emphasis>) -> f32 {
    (line.metrics().advance - line.metrics().hanging_advance) / EM
}

fn extent(layout: &Layout<Emphasis>) -> Extent {
    let widths = layout.lines().map(|line| visible_width(&line));
    let (width, last_width) =
        widths.fold((0.0, 0.0), |(widest, _), width| (width.max(widest), width));
    Extent { width, lines: layout.len(), last_width }
}

impl Paragraph {
    /// `layout` has been broken with no limit on its width.
    pub(super) fn new(
        text: Arc<str>,
        layout: Layout<Emphasis>,
        fonts: Vec<Arc<Font>>,
        icons: Vec<Arc<Art>>,
    ) -> Self {
        let min_width = layout.calculate_content_widths().min / EM;
        let unwrapped = if text.is_empty() {
            Extent { width: 0.0, lines: 0, last_width: 0.0 }
        } else {
            extent(&layout)
        };
        Self { text, layout: layout.into(), fonts, icons, min_width, unwrapped }
    }

    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let fonts = self.fonts.iter().filter_map(|font| font.asset.as_ref());
        fonts.chain(self.icons.iter().flat_map(|icon| &icon.assets))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn extent(&self, width: f32) -> Extent {
        if width + SLACK >= self.unwrapped.width {
            return self.unwrapped;
        }
        let mut layout = self.layout.borrow_mut();
        layout.break_all_lines(Some((width + SLACK) * EM));
        extent(&layout)
    }

    /// A narrower width that takes no more lines but looks better: lines of even length if
    /// `balanced`, or else a last line that is more than a stub.
    fn pleasing_width(&self, width: f32, balanced: bool) -> f32 {
        let natural = self.extent(width);
        if natural.lines == self.unwrapped.lines {
            return width;
        }
        let same_lines =
            |width: f32| Some(self.extent(width)).filter(|extent| extent.lines == natural.lines);
        if balanced {
            let (mut narrow, mut wide) = ((width / 2.0).max(self.min_width), width);
            while wide - narrow > 0.25 {
                let middle = (narrow + wide) / 2.0;
                *(if same_lines(middle).is_some() { &mut wide } else { &mut narrow }) = middle;
            }
            return wide;
        }
        let candidates = [0.0, 1.0, 2.0].into_iter().map(|less| width - less);
        let mut candidates = candidates.filter(|&narrower| narrower >= self.min_width);
        let has_no_runt =
            |&width: &f32| same_lines(width).is_some_and(|extent| extent.last_width >= RUNT);
        candidates.find(has_no_runt).unwrap_or(width)
    }

    /// The width of each line if Chinese text is broken between clauses only, as a short
    /// text would be by hand. `None` if that takes more lines, or leaves them too ragged.
    fn clause_widths(&self, width: f32, balanced: bool) -> Option<Vec<f32>> {
        let natural = self.extent(width).lines;
        if natural == self.unwrapped.lines
            || natural > SHORT_TEXT_LINES
            || !self.text.contains(CLAUSE_ENDS)
        {
            return None;
        }
        let mut layout = self.layout.borrow_mut();
        layout.break_all_lines(None);
        let mut widths = Vec::new();
        for line in layout.lines() {
            let clusters = line.runs().flat_map(|run| run.clusters());
            let ends = clusters.filter(|cluster| ends_clause(&self.text, cluster.text_range().end));
            let ends = ends.filter_map(|end| Some((end.visual_offset()? + end.advance()) / EM));
            let (mut start, mut reached) = (0.0, 0.0);
            for end in ends.chain([visible_width(&line)]) {
                if end - start > width + SLACK {
                    widths.push(reached - start);
                    start = reached;
                }
                reached = end;
            }
            widths.push(reached - start);
        }
        let is_even = |line: &f32| (RUNT..=width + SLACK).contains(line);
        let is_full = balanced || widths.iter().rev().skip(1).all(|line| *line >= width * 0.6);
        (widths.len() == natural && is_full && widths.iter().all(is_even)).then_some(widths)
    }

    pub fn lines(&self, width: f32, balanced: bool) -> Vec<Line> {
        if self.text.is_empty() {
            return Vec::new();
        }
        let clauses = self.clause_widths(width, balanced);
        let widths = clauses.unwrap_or_else(|| vec![self.pleasing_width(width, balanced)]);
        let mut layout = self.layout.borrow_mut();
        let mut breaker = layout.break_lines();
        for row in 0.. {
            let advance = ((widths[row.min(widths.len() - 1)] + SLACK) * EM).min(f32::MAX);
            breaker.state_mut().set_layout_max_advance(advance);
            breaker.state_mut().set_line_max_advance(advance);
            if breaker.break_next().is_none() {
                break;
            }
        }
        breaker.finish();
        layout.lines().map(|line| self.line(&line)).collect()
    }

    fn line(&self, line: &parley::Line<Emphasis>) -> Line {
        let mut parts = Vec::new();
        // parley cuts a run wherever the style changes; this counts the glyphs already taken.
        let mut taken = (usize::MAX, 0);
        for item in line.items() {
            match item {
                PositionedLayoutItem::InlineBox(icon) => {
                    let art = self.icons[icon.id as usize].clone();
                    parts.push(Part::Icon(art, icon.x / EM..(icon.x + icon.width) / EM));
                }
                PositionedLayoutItem::GlyphRun(styled) => {
                    let run = styled.run();
                    let Some(font) = self.fonts.iter().find(|font| font.serves(run)) else {
                        continue;
                    };
                    if taken.0 != run.index() {
                        taken = (run.index(), 0);
                    }
                    let texts = glyph_texts(run).into_iter().skip(taken.1);
                    let glyphs: Vec<Glyph> = (styled.positioned_glyphs().zip(texts))
                        .map(|(glyph, text)| Glyph {
                            id: glyph.id as u16,
                            x: glyph.x / EM,
                            y: (glyph.y - styled.baseline()) / EM,
                            text,
                        })
                        .collect();
                    taken.1 += glyphs.len();
                    let glyphs = Glyphs {
                        font: font.clone(),
                        embolden: run.synthesis().embolden(),
                        slant: run.synthesis().skew().is_some(),
                        extent: styled.offset() / EM
                            ..((styled.offset() + styled.advance()) / EM).min(visible_width(line)),
                        text: self.text.clone(),
                        glyphs,
                    };
                    parts.push(Part::Glyphs(Arc::new(glyphs), styled.style().brush));
                }
            }
        }
        Line { width: visible_width(line), parts }
    }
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

impl Line {
    /// Draws the line starting at `x`, with the middle of its characters at `middle`.
    pub fn draw(
        &self,
        x: f32,
        middle: f32,
        size: f32,
        color: Color,
        opacity: f32,
        frame: &mut Frame,
    ) {
        let origin = Point::from_xy(x, middle + MIDDLE * size);
        for part in &self.parts {
            match part {
                Part::Icon(art, extent) => {
                    let scale = ICON_HEIGHT * size / art.height;
                    let left = x + ((extent.start + extent.end) * size - art.width * scale) / 2.0;
                    let place = Transform::from_row(
                        scale,
                        0.0,
                        0.0,
                        scale,
                        left,
                        middle - art.height * scale / 2.0,
                    );
                    frame.push(Item::Art(art.clone(), place).faded(opacity));
                }
                Part::Glyphs(glyphs, emphasis) => {
                    let color = emphasis.color.unwrap_or(color).faded(opacity);
                    frame.push(Item::Text(GlyphRun {
                        glyphs: glyphs.clone(),
                        origin,
                        size,
                        color,
                    }));
                    for (is_drawn, height) in
                        [(emphasis.underline, -0.14), (emphasis.strike, MIDDLE - 0.03)]
                    {
                        let Range { start, end } = glyphs.extent;
                        let rule = Region {
                            x: x + start * size,
                            y: origin.y - height * size,
                            width: (end - start) * size,
                            height: 0.06 * size,
                        };
                        if let Some(path) =
                            is_drawn.then(|| rule.path(Outline::Square, [0.0; 4])).flatten()
                        {
                            frame.fill(path, color);
                        }
                    }
                }
            }
        }
    }
}
