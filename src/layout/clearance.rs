//! Checks that placed boxes cannot make for themselves: that text is clear of edges and of
//! other text, that art has room, and that slots hold their pieces.

use super::frame::{Point, Rect};
use super::region::Region;
use super::tree::{Node, outwards};
use crate::base::{Diagnostic, Diagnostics, Size};
use crate::game::Outline;

/// The height of a line's ink, in em.
const INK: f32 = 0.9;
/// Art smaller than this, in mm, is as good as dropped.
const VISIBLE: f32 = 0.5;

#[derive(Clone, Copy)]
pub enum Collision {
    Edge,
    Text,
}

pub fn collisions(nodes: &[Node], flows: bool) -> Vec<(usize, Collision)> {
    let mut collisions = Vec::new();
    // Boxes in rows and columns cannot overlap, so only loose ones need comparing with the rest.
    let (mut inks, mut loose): (Vec<(usize, Rect)>, Vec<usize>) = (Vec::new(), Vec::new());
    for (index, node) in nodes.iter().enumerate() {
        let Some(text) = node.text() else { continue };
        let is_loose =
            outwards(nodes, index).any(|node| node.style.is_absolute() || node.style.rotate != 0.0);
        let may_overlap = outwards(nodes, index).any(|node| node.style.overlap);
        for (_, line) in text.lines.iter().filter(|(_, line)| line.width > 0.0) {
            let lead = (line.height - INK * text.size) / 2.0;
            let Some(corners) = on_piece(nodes, index, line.inset([lead, 0.0, lead, 0.0]), flows)
            else {
                collisions.push((index, Collision::Edge));
                break;
            };
            if let Some(ink) = Rect::from_points(&corners).filter(|_| !may_overlap) {
                loose.extend(is_loose.then_some(inks.len()));
                inks.push((index, ink));
            }
        }
    }
    for (index, ink) in loose.into_iter().map(|position| inks[position]) {
        let overlaps = |other: &Rect| {
            ink.intersect(other).is_some_and(|both| both.width().min(both.height()) > 0.1)
        };
        for (other, _) in inks.iter().filter(|(other, rect)| *other != index && overlaps(rect)) {
            collisions.extend([(index, Collision::Text), (*other, Collision::Text)]);
        }
    }
    collisions
}

/// Where a region's corners end up on the piece, unless one is cut off on the way.
fn on_piece(nodes: &[Node], index: usize, region: Region, flows: bool) -> Option<[Point; 4]> {
    let mut corners = region.corners();
    let runs_on = flows
        && !outwards(nodes, index).any(|node| node.parent == Some(0) && node.style.is_absolute());
    for node in outwards(nodes, index) {
        let is_face = node.parent.is_none();
        if is_face {
            node.turn().map_points(&mut corners);
        }
        let is_inside = |corner: &Point| match is_face && runs_on {
            true => node.contains(Point::from_xy(corner.x, node.outer.center().y)),
            false => node.contains(*corner),
        };
        let is_edge = is_face
            || node.style.clip
            || (node.style.outline != Outline::Square && std::ptr::eq(node, &nodes[index]));
        if is_edge && !corners.iter().all(is_inside) {
            return None;
        }
        if !is_face {
            node.turn().map_points(&mut corners);
        }
    }
    Some(corners)
}

pub fn check_room(nodes: &[Node], flows: bool) -> Diagnostics {
    let mut errors = Diagnostics::default();
    for (index, node) in nodes.iter().enumerate() {
        let center =
            Region { x: node.inner.center().x, y: node.inner.center().y, ..Region::default() };
        let has_point_on_piece = || {
            let points =
                node.inner.corners().map(|corner| Region { x: corner.x, y: corner.y, ..center });
            points
                .into_iter()
                .chain([center])
                .any(|point| on_piece(nodes, index, point, flows).is_some())
        };
        if node.is_art()
            && (node.inner.width.min(node.inner.height) < VISIBLE || !has_point_on_piece())
        {
            let message =
                format!("the art in the box `{}` has no room on the piece", node.rule.name);
            errors.push(node.blame(Diagnostic::error(
                message,
                "give the box a width and a height, within the piece",
            )));
        }
        let Some((id, shapes)) = &node.holds else { continue };
        let fits = |&&(size, outline): &&(Size, Outline)| {
            takes(node, size, outline) || takes(node, size.turned(), outline)
        };
        if let Some((size, _)) = shapes.iter().find(|shape| !fits(shape)) {
            let message = format!(
                "`{id}` is {size}, and does not fit the {} place that is to hold it",
                node.outer.size()
            );
            let remedy = format!("make this piece larger, its places fewer, or `{id}` smaller");
            errors.push(node.blame(Diagnostic::error(message, remedy)));
        } else if node.style.outline == Outline::Square
            && on_piece(nodes, index, node.outer.inset([1.0; 4]), flows).is_none()
        {
            let message = format!("the place that is to hold `{id}` crosses the edge of the piece");
            errors.push(
                node.blame(Diagnostic::error(
                    message,
                    "move it inwards, or make this piece larger",
                )),
            );
        }
    }
    errors
}

/// Whether a piece laid in the middle of the box stays within it.
fn takes(node: &Node, size: Size, outline: Outline) -> bool {
    let place = node.outer;
    if node.style.outline == Outline::Square || node.style.outline == outline {
        return size.fits_in(place.size());
    }
    let (width, height) = (size.width.to_mm(), size.height.to_mm());
    let piece = Region {
        x: place.center().x - width / 2.0,
        y: place.center().y - height / 2.0,
        width,
        height,
    };
    piece.extremes(outline).into_iter().all(|point| node.contains(point))
}
