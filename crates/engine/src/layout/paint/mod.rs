//! Draws placed boxes into a frame.

pub mod bleed;
pub mod contrast;
pub mod finished;
pub mod ink;
pub mod revision;
mod unreadable;

use std::ops::Range;
use std::sync::Arc;

use super::place::flow::Slice;
use super::place::space::{art_place, art_share, clips, tinted_art};
use super::template::{BorderStyle, Fill};
use super::text::{Line, Paragraph, Pen, TextAlign};
use super::tree::{Content, Node};
use crate::base::Color;
use crate::game::Tint;
use crate::scene::{
    Art, FillRule, Frame, Gradient, GradientKind, Group, Item, LineCap, LineJoin, Paint, Point,
    Region, Stroke, Transform,
};

/// In mm; without it a hair of white would show between art and its mirror image.
const MIRROR_OVERLAP: f32 = 0.08;
const EVERYTHING: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

const PROOF_COLOR: Color = Color::hex(0xf08c00);

/// The whole piece or, with `slices`, one page of it. Nothing reaches past the face. A `proof`
/// shows every box's outline.
pub fn paint(nodes: &[Node], slices: &[Slice], proof: bool) -> Frame {
    let (face, painter) = (&nodes[0], Painter { nodes, proof });
    let mut frame = Frame::default();
    paint_box(face, face.outer, &mut frame);
    match slices {
        [] => painter.contents(face, &EVERYTHING, &mut frame),
        _ => painter.page(slices, &mut frame),
    }
    // It is kept until the end, along with thousands like it.
    frame.items.shrink_to_fit();
    if face.style.rotate != 0.0 {
        frame = Frame { items: vec![Item::Group(Group::new(face.turn(), frame))] };
    }
    // With bleed, an odd shape is painted out to the box around it.
    let contour =
        face.contour.as_ref().filter(|_| face.outer.x == 0.0).map(|contour| contour.path.clone());
    Frame {
        items: vec![Item::clipped(
            frame,
            contour.or_else(|| face.outer.path(face.style.outline, [0.0; 4])),
        )],
    }
}

struct Painter<'n> {
    nodes: &'n [Node],
    proof: bool,
}

impl Painter<'_> {
    fn page(&self, slices: &[Slice], frame: &mut Frame) {
        let face = &self.nodes[0];
        let (fixed, flowing): (Vec<usize>, Vec<usize>) =
            face.children.iter().partition(|&&child| self.nodes[child].style.is_absolute());
        fixed.iter().for_each(|&index| self.node(index, &EVERYTHING, frame));
        for slice in slices {
            let mut top = slice.top;
            let head = slice.head.iter().map(|(heads, span)| (heads, span));
            for (boxes, span) in head.chain([(&flowing, &slice.span)]) {
                let mut part = Frame::default();
                // What lies between the last line and the next page's first is not on this page.
                let start = if span.start <= face.inner.y { f32::NEG_INFINITY } else { span.start };
                let shown = start..span.end.min(span.start + face.inner.bottom() - top + 0.1);
                paint_own_content(face, &shown, &mut part);
                boxes.iter().for_each(|&index| self.node(index, &shown, &mut part));
                frame.push(Item::Group(Group::new(
                    Transform::from_translate(slice.shift, top - span.start),
                    part,
                )));
                top += span.end - span.start;
            }
        }
    }

    fn node(&self, index: usize, shown: &Range<f32>, frame: &mut Frame) {
        let node = &self.nodes[index];
        let place = node.outer.transformed(node.turn());
        let is_whole = *shown == EVERYTHING || node.style.rotate != 0.0;
        let (top, bottom) = (place.y.max(shown.start), place.bottom().min(shown.end));
        let is_visible = *shown == EVERYTHING || bottom - top >= 0.05;
        if !is_visible && (node.children.is_empty() || is_whole) {
            return;
        }
        let (visible, shown) = match is_whole {
            true => (node.outer, &EVERYTHING),
            false => (Region { y: top, height: bottom - top, ..node.outer }, shown),
        };
        let mut turned = Frame::default();
        let target = if node.style.rotate == 0.0 { &mut *frame } else { &mut turned };
        if is_visible {
            paint_box(node, visible, target);
        }
        if clips(node) {
            let mut inside = Frame::default();
            self.contents(node, shown, &mut inside);
            let border = node.style.border.resolve(node.inherited.em, 0.0);
            let radii = node.radii().map(|radius| (radius - border).max(0.0));
            target.push(Item::clipped(
                inside,
                node.outer.inset([border; 4]).path(node.style.outline, radii),
            ));
        } else {
            self.contents(node, shown, target);
        }
        if self.proof && is_visible {
            let outline = visible.path(Default::default(), [0.0; 4]);
            target
                .items
                .extend(outline.map(|path| Item::Stroke(path, Stroke::solid(PROOF_COLOR, 0.12))));
        }
        if node.style.rotate != 0.0 {
            frame.push(Item::Group(Group::new(node.turn(), turned)));
        }
    }

    fn contents(&self, node: &Node, shown: &Range<f32>, frame: &mut Frame) {
        paint_own_content(node, shown, frame);
        node.children.iter().for_each(|&child| self.node(child, shown, frame));
    }
}

fn paint_own_content(node: &Node, shown: &Range<f32>, frame: &mut Frame) {
    match &node.content {
        Content::Boxes => {}
        Content::Art(art) => paint_art(node, art, frame),
        Content::Symbol(paragraph) => paint_symbol(node, paragraph, frame),
        Content::Text(text) => {
            let lines = text.lines.iter().filter(|(_, place)| shown.contains(&place.center().y));
            let lines = lines.map(|(line, place)| (line, place.x, place.center().y));
            paint_lines(lines, node.inherited.pen(text.size), frame);
        }
    }
}

/// Each line comes with where it starts, and with its middle.
fn paint_lines<'l>(
    lines: impl Iterator<Item = (&'l Line, f32, f32)> + Clone,
    pen: Pen,
    frame: &mut Frame,
) {
    lines.clone().for_each(|(line, x, middle)| line.draw_outline(x, middle, pen, frame));
    lines.for_each(|(line, x, middle)| line.draw(x, middle, pen, frame));
}

fn paint_box(node: &Node, region: Region, frame: &mut Frame) {
    let (style, opacity) = (&node.style, node.inherited.opacity);
    if let Some(fill) = &style.fill {
        let path = region.path(style.outline, node.radii());
        frame.items.extend(
            path.map(|path| Item::Fill(path, FillRule::Winding, fill_paint(fill, region, opacity))),
        );
    }
    let width = style.border.resolve(node.inherited.em, 0.0);
    if width > 0.0 {
        let mut stroke =
            Stroke::solid(style.border_color.unwrap_or(node.inherited.ink()).faded(opacity), width);
        match style.border_style {
            BorderStyle::Solid => {}
            BorderStyle::Dashed => stroke.dashes = vec![width * 4.0, width * 3.0],
            BorderStyle::Dotted => {
                (stroke.dashes, stroke.cap) = (vec![0.0, width * 2.2], LineCap::Round)
            }
        }
        if let Some(contour) = &node.contour {
            // Half of it falls outside. `width` takes in the bleed, which is how far `region` sticks out.
            let stroke =
                Stroke { width: 2.0 * (width + region.x), join: LineJoin::Round, ..stroke };
            return frame.push(Item::Stroke(contour.path.clone(), stroke));
        }
        let radii = node.radii().map(|radius| (radius - width / 2.0).max(0.0));
        frame.items.extend(
            region
                .inset([width / 2.0; 4])
                .path(style.outline, radii)
                .map(|path| Item::Stroke(path, stroke)),
        );
    }
}

fn fill_paint(fill: &Fill, region: Region, opacity: f32) -> Paint {
    let center = region.center();
    let (colors, kind, transform): (&[Color], _, _) = match fill {
        Fill::Solid(color) => return Paint::Solid(color.faded(opacity)),
        Fill::Linear(colors, angle) => {
            let (sin, cos) = angle.to_radians().sin_cos();
            let reach = ((region.width * sin).abs() + (region.height * cos).abs()) / 2.0;
            let half = Point::from_xy(sin * reach, -cos * reach);
            (
                colors,
                GradientKind::Linear { from: center - half, to: center + half },
                Transform::identity(),
            )
        }
        Fill::Radial(colors) => {
            let (focus, radius) = (Point::zero(), std::f32::consts::FRAC_1_SQRT_2);
            let stretch =
                Transform::from_row(region.width, 0.0, 0.0, region.height, center.x, center.y);
            (
                colors,
                GradientKind::Radial { focus, focus_radius: 0.0, center: focus, radius },
                stretch,
            )
        }
    };
    let stop = |(index, color): (usize, &Color)| {
        (index as f32 / (colors.len() - 1) as f32, color.faded(opacity))
    };
    Paint::Gradient(
        Gradient { kind, transform, stops: colors.iter().enumerate().map(stop).collect() }.into(),
    )
}

fn paint_art(node: &Node, art: &Arc<Art>, frame: &mut Frame) {
    let art = tinted_art(node, art);
    let ((across, down), Region { x, y, .. }) = (node.art_scale(&art), art_place(node, &art));
    // Enlarging the art would change what the piece shows, so its mirror images fill the bleed.
    let copies = |start: f32, length: f32, scale: f32, (first, last): (f32, f32)| {
        let before = (node.art_bleeds && start > first).then_some((-scale, start + MIRROR_OVERLAP));
        let after = (node.art_bleeds && start + length < last)
            .then_some((-scale, start + 2.0 * length - MIRROR_OVERLAP));
        before.into_iter().chain(after).chain([(scale, start)])
    };
    for (down, y) in copies(y, art.height * down, down, (node.outer.y, node.outer.bottom())) {
        for (across, x) in copies(x, art.width * across, across, (node.outer.x, node.outer.right()))
        {
            let place = Transform::from_row(across, 0.0, 0.0, down, x, y);
            frame.push(Item::Art(art.clone(), place).faded(node.inherited.opacity));
        }
    }
}

fn paint_symbol(node: &Node, paragraph: &Paragraph, frame: &mut Frame) {
    /// Leaves room for accents and descenders.
    const LINE_HEIGHT: f32 = 1.15;
    let (room, extent) = (node.inner, paragraph.extent(f32::INFINITY));
    let size = (room.width / extent.width).min(room.height / (extent.lines as f32 * LINE_HEIGHT));
    let lines = paragraph.lines(f32::INFINITY, TextAlign::Start);
    let lines = lines.iter().enumerate().map(|(row, line)| {
        let x = room.x + (room.width - line.width * size) * art_share(node);
        let from_middle = (row as f32 + 0.5 - extent.lines as f32 / 2.0) * LINE_HEIGHT * size;
        (line, x, room.center().y + from_middle)
    });
    let mut pen = node.inherited.pen(size);
    if let Some(Tint::Color(color)) = node.style.tint {
        pen.color = color;
    }
    paint_lines(lines, pen, frame);
}
