//! Breaks shaped text into lines. All measures are in em.

use std::ops::Range;

/// Forgives rounding, so that text given exactly its own width does not wrap.
pub const SLACK: f32 = 0.005;

/// The least part of a text that can be placed: a character, a ligature or an icon.
pub struct Cluster {
    pub text: Range<u32>,
    /// Among the paragraph's glyphs; for an icon, among its icons.
    pub glyphs: Range<u32>,
    pub run: u32,
    pub width: f32,
    pub kind: ClusterKind,
    /// If a line may start with it, the width of the hyphen that the line before then ends in.
    pub break_before: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClusterKind {
    Ink,
    Icon,
    /// Takes no room at the end of a line.
    Space,
    Break,
}

/// The clusters of one line, without the spaces that it ends in.
#[derive(Clone)]
pub struct Span {
    pub clusters: Range<usize>,
    /// With its hyphen.
    pub width: f32,
    /// Whether the text goes on in the next line without a break of its own.
    pub is_wrapped: bool,
    pub hyphen_width: f32,
}

/// Fills each line as far as it goes. The last of `widths` serves for all further lines, and a
/// word that is wider than its line sticks out.
pub fn wrap(clusters: &[Cluster], widths: &[f32]) -> impl Iterator<Item = Span> {
    let mut next = (!clusters.is_empty()).then_some(0);
    (0..).map_while(move |row: usize| {
        let span;
        (span, next) = line(clusters, next?, widths[row.min(widths.len() - 1)] + SLACK);
        Some(span)
    })
}

/// Also gives where the next line starts.
fn line(clusters: &[Cluster], start: usize, room: f32) -> (Span, Option<usize>) {
    let mut inked =
        Span { clusters: start..start, width: 0.0, is_wrapped: false, hyphen_width: 0.0 };
    let (mut x, mut best) = (0.0, None);
    for (index, cluster) in clusters.iter().enumerate().skip(start) {
        if cluster.kind == ClusterKind::Break {
            return (inked, Some(index + 1));
        }
        if let Some(hyphen_width) = cluster.break_before.filter(|_| !inked.clusters.is_empty()) {
            let width = inked.width + hyphen_width;
            if width <= room || best.is_none() {
                best = Some((
                    Span { width, is_wrapped: true, hyphen_width, ..inked.clone() },
                    Some(index),
                ));
            }
        }
        x += cluster.width;
        if cluster.kind != ClusterKind::Space {
            (inked.clusters.end, inked.width) = (index + 1, x);
            if let Some(best) = best.take_if(|_| x > room) {
                return best;
            }
        }
    }
    (inked, None)
}
