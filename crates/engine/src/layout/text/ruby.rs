//! Readings, such as pinyin, over the text that they belong to.

use std::ops::Range;

use super::breaks::is_cjk;
use super::line::Line;
use super::paragraph::Shaped;
use super::reach::top;
use super::typeface::RunStyle;
use crate::base::Diagnostic;
use crate::tr;

/// A reading's size, as a share of its base's.
const SIZE: f32 = 0.5;
/// The room that a reading has for its tone marks and tails, and between it and the next, in its own em.
pub const LINE_HEIGHT: f32 = 1.25;
const GAP: f32 = 0.3;

/// As it is written.
pub struct Reading {
    /// The part of the prepared text that it stands over.
    pub base: Range<usize>,
    pub text: String,
    pub look: RunStyle,
}

/// A reading that has been set.
#[derive(Clone)]
pub struct Ruby {
    pub clusters: Range<usize>,
    pub line: Line,
    pub look: RunStyle,
}

/// For the end of a text, from `start` on. With a syllable for each character, each gets its own,
/// so that lines can break between them.
pub fn readings(
    text: &str,
    start: usize,
    reading: &str,
    look: RunStyle,
) -> Result<Vec<Reading>, Diagnostic> {
    let (base, reading) = (text[start..].trim(), reading.trim());
    if reading.is_empty() {
        return Ok(Vec::new());
    }
    if base.is_empty() || base.contains('\n') || reading.contains('\n') {
        return Err(misplaced());
    }
    let start = text.len() - text[start..].trim_start().len();
    let over = |at: usize, length: usize, text: &str| Reading {
        base: start + at..start + at + length,
        text: text.into(),
        look,
    };
    let characters = || base.char_indices().filter(|(_, c)| c.is_alphanumeric());
    let is_one_each = characters().all(|(_, c)| is_cjk(c))
        && characters().count() == reading.split_whitespace().count()
        && !reading.contains('<');
    if !is_one_each {
        return Ok(vec![over(0, base.len(), reading)]);
    }
    let pairs = characters().zip(reading.split_whitespace());
    Ok(pairs.map(|((at, c), syllable)| over(at, c.len_utf8(), syllable)).collect())
}

pub fn misplaced() -> Diagnostic {
    Diagnostic::error(
        tr!("a reading is one line, and stands over text on one line"),
        tr!("write it as <ruby>汉<rt>hàn</rt></ruby>"),
    )
}

impl Shaped {
    /// Keeps the base of each reading together, and widens it where the reading is the wider.
    pub fn annotate(&mut self, lines: impl Iterator<Item = (Line, RunStyle)>) {
        let mut end = 0;
        for (index, (line, look)) in lines.enumerate() {
            let is_base = |at: &usize| self.run_of(&self.clusters[*at]).ruby == Some(index as u32);
            let Some(start) = (end..self.clusters.len()).find(is_base) else { continue };
            end = start + (start..self.clusters.len()).take_while(is_base).count();
            let ruby = Ruby { clusters: start..end, line, look };
            let width: f32 = self.clusters[start..end].iter().map(|cluster| cluster.width).sum();
            let side = (((ruby.line.width + GAP) * self.seat(&ruby).0 - width) / 2.0).max(0.0);
            let is_rtl = self.run_of(&self.clusters[start]).level.is_rtl();
            let leftmost = &self.clusters[if is_rtl { end - 1 } else { start }];
            let (first, count) = (leftmost.glyphs.start as usize, self.glyphs_of(leftmost).len());
            let shift = side / self.run_of(leftmost).look.scale();
            self.glyphs.iter_mut().skip(first).take(count).for_each(|glyph| glyph.x += shift);
            self.clusters[start].width += side;
            self.clusters[end - 1].width += side;
            self.clusters[start + 1..end].iter_mut().for_each(|next| next.break_before = None);
            self.rubies.push(ruby);
        }
    }

    /// A reading's size, and how far above the baseline its line ends, in the paragraph's em.
    pub fn seat(&self, ruby: &Ruby) -> (f32, f32) {
        self.clusters[ruby.clusters.clone()].iter().fold((0.0, 0.0), |(size, height), cluster| {
            let look = &self.run_of(cluster).look;
            (f32::max(size, SIZE * look.size), f32::max(height, top(look, cluster.kind)))
        })
    }

    /// Those whose bases start among these clusters.
    pub fn rubies_in(&self, clusters: &Range<usize>) -> &[Ruby] {
        let before = |end: usize| self.rubies.partition_point(|ruby| ruby.clusters.start < end);
        &self.rubies[before(clusters.start)..before(clusters.end)]
    }
}
