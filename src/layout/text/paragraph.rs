//! Shaped text, broken into lines at any width. All measures are in em, so any size can use them.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use parley::{BreakReason, Layout, LineBreakData, Run, YieldData};

use super::breaks::{CLAUSE_ENDS, ends_clause};
use super::hyphens::SOFT_HYPHEN;
use super::library::Face;
use super::line::{Line, hyphen_of, visible_width};
use super::markup::Emphasis;
use crate::files::Asset;
use crate::layout::art::Art;
use crate::layout::frame::Font;

/// The font size that parley works at.
pub const EM: f32 = 100.0;
/// The room that a square icon takes in a line.
pub const ICON_ADVANCE: f32 = 1.2;
/// A last line shorter than this looks like a mistake.
const RUNT: f32 = 2.75;
const SHORT_TEXT_LINES: usize = 4;
/// Forgives rounding, so that text given exactly its own width does not wrap.
const SLACK: f32 = 0.005;

#[derive(Clone, Copy, PartialEq)]
pub enum TextAlign {
    /// The side that the text's own script starts from.
    Start,
    End,
    Justify,
    /// From 0 at the left to 1 at the right.
    At(f32),
}

impl TextAlign {
    /// How much of the spare room lies to the left.
    pub fn share(self, is_rtl: bool) -> f32 {
        match self {
            Self::At(share) => share,
            Self::Start | Self::Justify => f32::from(is_rtl),
            Self::End => f32::from(!is_rtl),
        }
    }
}

pub struct Paragraph {
    pub(super) text: Arc<str>,
    layout: RefCell<Layout<Emphasis>>,
    pub(super) fonts: Vec<Arc<Font>>,
    pub(super) icons: Vec<Arc<Art>>,
    /// The keywords and settings that it depends on.
    declarations: Vec<Asset>,
    pub(super) is_rtl: bool,
    /// As `is_rtl`, but for a text without letters, as the game's language has it.
    pub starts_right: bool,
    /// Zero if no word can be divided.
    hyphen_width: f32,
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

fn extent(layout: &Layout<Emphasis>, text: &str) -> Extent {
    let widths = layout.lines().map(|line| visible_width(&line, text));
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
        declarations: Vec<Asset>,
    ) -> Self {
        let divisible =
            text.contains(SOFT_HYPHEN).then(|| layout.lines().flat_map(|line| line.runs()));
        let hyphens = divisible.into_iter().flatten().filter_map(|run| hyphen_of(&run));
        let hyphen_width = hyphens.map(|(_, width)| width).fold(0.0, f32::max);
        let min_width = layout.calculate_content_widths().min / EM + hyphen_width;
        let unwrapped = if text.is_empty() {
            Extent { width: 0.0, lines: 0, last_width: 0.0 }
        } else {
            extent(&layout, &text)
        };
        let (is_rtl, min_width) =
            (layout.is_rtl(), min_width.min(unwrapped.width.max(min_width - hyphen_width)));
        Self {
            text,
            layout: layout.into(),
            fonts,
            icons,
            declarations,
            is_rtl,
            starts_right: is_rtl,
            hyphen_width,
            min_width,
            unwrapped,
        }
    }

    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        let fonts = self.fonts.iter().filter_map(|font| font.asset.as_ref());
        fonts.chain(self.icons.iter().flat_map(|icon| &icon.assets)).chain(&self.declarations)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn extent(&self, width: f32) -> Extent {
        if width + SLACK >= self.unwrapped.width {
            return self.unwrapped;
        }
        extent(&self.broken(&[width]), &self.text)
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
            for end in ends.chain([visible_width(&line, &self.text)]) {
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

    pub fn lines(&self, width: f32, align: TextAlign) -> Vec<Line> {
        if self.text.is_empty() {
            return Vec::new();
        }
        let (balanced, justified) = (align == TextAlign::At(0.5), align == TextAlign::Justify);
        let clauses =
            if justified { Some(vec![width]) } else { self.clause_widths(width, balanced) };
        let widths = clauses.unwrap_or_else(|| vec![self.pleasing_width(width, balanced)]);
        let layout = self.broken(&widths);
        layout.lines().map(|line| Line::new(self, &line, justified.then_some(width))).collect()
    }

    /// The last of `widths` serves for all further lines.
    fn broken(&self, widths: &[f32]) -> RefMut<'_, Layout<Emphasis>> {
        let mut layout = self.layout.borrow_mut();
        let mut breaker = layout.break_lines();
        for row in 0.. {
            let advance = ((widths[row.min(widths.len() - 1)] + SLACK) * EM).min(f32::MAX);
            breaker.state_mut().set_layout_max_advance(advance);
            breaker.state_mut().set_line_max_advance(advance);
            let Some(YieldData::LineBreak(LineBreakData { reason, metrics, .. })) =
                breaker.break_next()
            else {
                break;
            };
            // parley leaves no room for the hyphen of a divided word.
            let with_hyphen = advance - self.hyphen_width * EM;
            let is_in_word = reason == BreakReason::Regular && metrics.hanging_advance == 0.0;
            if self.hyphen_width > 0.0 && is_in_word && metrics.advance > with_hyphen {
                breaker.revert();
                breaker.state_mut().set_line_max_advance(with_hyphen);
                breaker.break_next();
            }
        }
        breaker.finish();
        layout
    }
}
