//! Finished art, which covers a whole piece and may bring its own bleed.

use crate::base::{Diagnostic, Diagnostics, Length};
use crate::layout::template::Fit;
use crate::layout::tree::{Content, Node};
use crate::tr;

/// In mm. A poker card of 2.5×3.5 in on 63×88 mm loses less.
const UNNOTICED: f32 = 0.6;

/// Fits art that covers the face to that and its `own_bleed`, and warns if it has another shape.
pub fn place(nodes: &mut [Node], own_bleed: Length) -> Diagnostics {
    let (face, mut warnings) = (nodes[0].outer, Diagnostics::default());
    let covers = |node: &&mut Node| {
        node.style.fit != Fit::Contain
            && !node.rule.is_layer()
            && node
                .inner
                .insets_in(face)
                .iter()
                .all(|inset| inset.abs() <= Length::TOLERANCE.to_mm())
    };
    for node in nodes.iter_mut().filter(covers) {
        let Content::Art(art) = &node.content else { continue };
        node.inner = face.inset([-own_bleed.to_mm(); 4]);
        let scale = (node.inner.width / art.width).max(node.inner.height / art.height);
        let excess =
            (art.width * scale - node.inner.width).max(art.height * scale - node.inner.height);
        if excess > UNNOTICED {
            let (shape, size) = (format!("{:.0}×{:.0}", art.width, art.height), node.inner.size());
            let message = match node.style.fit {
                Fit::Stretch => tr!(
                    "this picture of {shape} has another shape than {size}, so it is stretched",
                    shape,
                    size
                ),
                _ => tr!(
                    "this picture of {shape} has another shape than {size}, so {excess} of it are cut off",
                    shape,
                    size,
                    excess = Length::mm(excess)
                ),
            };
            let remedy =
                tr!("check `size`, and that `art_bleed` is the bleed that it has on each side");
            warnings.push(node.blame(Diagnostic::warning(message, remedy)));
        }
    }
    warnings
}
