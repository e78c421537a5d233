//! Saves ink: fills become a faint wash with a line of their colour, so types stay apart.

use crate::base::{Color, Length};
use crate::game::Tint;
use crate::layout::template::{Fill, Fit, Measure};
use crate::layout::tree::{Content, Node};
use crate::scene::Region;

/// How much ink a wash takes, where solid black takes 1.
const WASH: f32 = 0.08;
pub(super) const LINE: Length = Length::mm(0.3);
const FACE_RIM: Length = Length::mm(1.0);
/// An empty box thinner than this, in mm, is a rule, a bullet or a pip, and keeps its fill.
const THIN: f32 = 3.0;
pub(super) const BACKGROUND_OPACITY: f32 = 0.2;

/// For boxes that are placed already, so that nothing moves. A front that `is_picture` has its words in that.
pub fn save(nodes: &mut [Node], is_back: bool, is_picture: bool) {
    let (mut emblems, mut has_faded_art) = (Vec::new(), false);
    for (index, node) in nodes.iter_mut().enumerate().filter(|(_, node)| !node.rule.is_layer()) {
        (node.style.shadow, node.inherited.text_shadow) = (None, None);
        // Art that stays as it is may be what light text is there to stand out on.
        let middle = node.inner.center();
        if node.style.arc != 0.0
            || !emblems
                .iter()
                .any(|emblem: &Region| emblem.contains(middle, Default::default(), [0.0; 4]))
        {
            darken_text(node);
        }
        match &node.content {
            Content::Art(_) if node.style.fit != Fit::Contain && (is_back || !is_picture) => {
                node.inherited.opacity *= BACKGROUND_OPACITY;
                has_faded_art = true;
            }
            Content::Art(art) if !art.is_white() && node.inherited.opacity > 0.6 => {
                emblems.push(node.inner)
            }
            _ => {}
        }
        let is_empty = node.children.is_empty() && matches!(node.content, Content::Boxes);
        if index == 0 {
            // A back has no line on its cut, since that would show the printer's drift.
            lighten(node, FACE_RIM * if is_back { 0.0 } else { 1.0 });
            node.style.fill = None;
        } else if !(is_empty && node.outer.width.min(node.outer.height) < THIN) {
            lighten(node, LINE);
        }
    }
    if has_faded_art {
        // Or a neighbour's bleed would show through it.
        nodes[0].style.fill = Some(Fill::Solid(Color::WHITE));
    }
}

fn darken_text(node: &mut Node) {
    let (ink, backdrop) = (node.inherited.ink(), node.inherited.backdrop);
    node.style.border_color.get_or_insert(ink);
    node.inherited.color = Some(if ink.is_light() { backdrop.deep() } else { ink });
    node.inherited.on_bare_paper = ink.is_light() || !backdrop.is_light();
    if node.style.tint.is_some_and(|tint| matches!(tint, Tint::Color(color) if color.is_light())) {
        node.style.tint = Some(Tint::Text);
    }
}

fn coverage(color: Color) -> f32 {
    1.0 - color.channels().iter().sum::<f32>() / 3.0
}

pub(super) fn wash(color: Color) -> Color {
    color.mix(Color::WHITE, 1.0 - (WASH / coverage(color)).min(1.0))
}

/// Whether a fill loses so much that a line must keep its colour.
pub(super) fn needs_line(color: Color) -> bool {
    coverage(color) > 1.5 * WASH
}

fn lighten(node: &mut Node, line: Length) {
    let Some(fill) = &node.style.fill else { return };
    let is_glow = matches!(fill, Fill::Linear(colors, _) | Fill::Radial(colors) if colors.iter().any(|&color| coverage(color) < WASH));
    let color = match fill {
        Fill::Picture(picture) if picture.mean.opacity() < 0.5 => return node.style.fill = None,
        _ if is_glow => Color::WHITE,
        _ => fill.middle(),
    };
    if needs_line(color) && node.style.border.resolve(node.inherited.em, 0.0) == 0.0 {
        (node.style.border, node.style.border_color) = (Measure::Fixed(line), Some(color));
    }
    node.style.fill = Some(Fill::Solid(wash(color)));
}
