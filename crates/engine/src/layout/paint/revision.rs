//! The small mark that tells one printing of a piece from another.

use crate::base::{Color, Diagnostic, Length};
use crate::game::Outline;
use crate::layout::place::clearance::is_clear;
use crate::layout::text::{Line, Pen};
use crate::layout::tree::Node;
use crate::scene::{Frame, Region};
use crate::tr;

const SIZE: f32 = Length::pt(4.0).to_mm();
const HEIGHT: f32 = 1.15 * SIZE;
const PADDING: f32 = 0.45;
const FROM_EDGE: f32 = 0.6;

/// A white tab along the bottom edge, or else the top, wherever it covers no text.
pub fn mark(lines: &[Line], nodes: &[Node], flows: bool) -> Result<Frame, Diagnostic> {
    let [line] = lines else {
        return Err(Diagnostic::error(
            tr!("a revision mark is one short line"),
            tr!("write one such as \"v2\""),
        ));
    };
    let face = nodes[0].outer;
    let width = line.width * SIZE + 2.0 * PADDING;
    let across = [face.width - width - 4.0, (face.width - width) / 2.0, 4.0];
    // A round or hex piece is narrow at its very edge, so there the mark moves inwards.
    let insets = (0..8u8).map(|step| FROM_EDGE + f32::from(step) * 0.4);
    let downs = insets.clone().map(|inset| face.height - HEIGHT - inset).chain(insets);
    let mut places = downs.flat_map(|y| across.map(|x| Region { x, y, width, height: HEIGHT }));
    let place = places.find(|&place| is_clear(nodes, place, flows)).ok_or_else(|| {
        Diagnostic::warning(
            tr!("it has no room for the revision mark, and is printed without one"),
            tr!("shorten the mark"),
        )
    })?;
    let mut frame = Frame::default();
    if let Some(tab) = place.path(Outline::Square, [HEIGHT; 4]) {
        frame.fill(tab, Color::WHITE);
    }
    line.draw(place.x + PADDING, place.center().y, Pen::plain(SIZE, Color::INK), &mut frame);
    Ok(frame)
}
