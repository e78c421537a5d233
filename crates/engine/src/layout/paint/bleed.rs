//! Lets fills and art that touch the trim run on past it, so that a cut that strays shows no white.

use crate::base::Length;
use crate::game::Outline;
use crate::layout::template::{Fit, Measure};
use crate::layout::tree::{Node, outwards};

/// Stretches placed boxes, or with `face_only` just the face. Text and art stay where they are.
pub fn extend(nodes: &mut [Node], bleed: Length, face_only: bool) {
    let (trim, reach) = (nodes[0].outer, bleed.to_mm());
    for index in 0..if face_only { 1 } else { nodes.len() } {
        let is_turned = index > 0 && outwards(nodes, index).any(|node| node.style.rotate != 0.0);
        let node = &mut nodes[index];
        let outer = node.outer;
        let inside = outer.insets_in(trim);
        let growth = inside.map(|inside| {
            if inside <= Length::TOLERANCE.to_mm() { (reach + inside).max(0.0) } else { 0.0 }
        });
        let (border, radii) = (node.style.border.resolve(node.inherited.em, 0.0), node.radii());
        let fills_face = inside.iter().all(|inside| inside.abs() <= Length::TOLERANCE.to_mm());
        // Any other shape or border would visibly change on the piece itself.
        let is_plain = border == 0.0 && radii == [0.0; 4] && node.style.outline == Outline::Square;
        if is_turned || !(fills_face || is_plain) {
            continue;
        }
        let thicker = |length: f32| {
            Measure::Fixed(Length::mm(if length > 0.0 { length + reach } else { 0.0 }))
        };
        (node.style.border, node.style.radius) = (thicker(border), radii.map(thicker));
        (node.outer, node.bleed) = (outer.inset(growth.map(|growth| -growth)), growth);
        if node.is_art()
            && (node.style.fit != Fit::Contain || node.style.slice.is_some())
            && outer.insets_in(node.inner).iter().all(|&inset| inset >= -Length::TOLERANCE.to_mm())
        {
            (node.art_bleeds, node.style.clip) = (true, true);
        }
    }
}
