//! Unfolds a standee: two faces that meet head to head, with a flap at each foot.

use std::sync::Arc;

use crate::base::{Color, Length, Size};
use crate::game::Outline;
use crate::scene::{Drawing, Frame, Group, Item, Region, Transform};

/// `face` is the drawing of one face; the flaps take `flap_color`.
pub fn unfold(mut face: Drawing<'_>, base: Length, flap_color: Color) -> Drawing<'_> {
    let (width, middle) = (face.size.width, base + face.size.height);
    let size = Size::new(width, middle * 2.0);
    let mut frame = Frame::default();
    if let Some(path) =
        Region::of(size).inset([-face.bleed.to_mm(); 4]).path(Outline::Square, [0.0; 4])
    {
        frame.fill(path, flap_color);
    }
    // Turned, not mirrored: once folded, both faces read upright.
    let upper = Transform::from_row(-1.0, 0.0, 0.0, -1.0, width.to_mm(), middle.to_mm());
    for transform in [Transform::from_translate(0.0, middle.to_mm()), upper] {
        frame
            .items
            .extend(face.pages.iter().map(|page| Item::Group(Group::new(transform, page.clone()))));
    }
    face.boxes.iter_mut().for_each(|placed| placed.y += middle.to_mm());
    let folds =
        if base > Length::ZERO { vec![base, middle, size.height - base] } else { vec![middle] };
    let folds = folds.into_iter().map(|y| [(0.0, y.to_mm()), (width.to_mm(), y.to_mm())]).collect();
    Drawing { size, folds, pages: vec![Arc::new(frame)], ..face }
}
