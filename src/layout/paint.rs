//! Draws placed boxes into a frame.

use std::ops::Range;
use std::sync::Arc;

use super::art::Art;
use super::flow::Slice;
use super::frame::{
    FillRule, Frame, Gradient, GradientKind, Group, Item, LineCap, Paint, Point, Stroke, Transform,
};
use super::region::Region;
use super::template::{BorderStyle, Fill, Fit};
use super::text::Paragraph;
use super::tree::{Content, Node};
use crate::base::Color;

/// In mm; without it a hair of white would show between art and its mirror image.
const MIRROR_OVERLAP: f32 = 0.08;
const EVERYTHING: Range<f32> = f32::NEG_INFINITY..f32::INFINITY;

/// The whole piece or, with a `slice`, one page of it. Nothing reaches past the face.
pub fn paint(nodes: &[Node], slice: Option<&Slice>) -> Frame {
    let face = &nodes[0];
    let mut frame = Frame::default();
    paint_box(face, face.outer, &mut frame);
    match slice {
        None => paint_contents(nodes, face, &EVERYTHING, &mut frame),
        Some(slice) => paint_page(nodes, slice, &mut frame),
    }
    if face.style.rotate != 0.0 {
        frame = Frame { items: vec![Item::Group(Group::new(face.turn(), frame))] };
    }
    let trim = face.outer.path(face.style.outline, [0.0; 4]);
    Frame { items: vec![Item::Group(Group::new(Transform::identity(), frame).clipped(trim))] }
}

fn paint_page(nodes: &[Node], slice: &Slice, frame: &mut Frame) {
    let face = &nodes[0];
    let (fixed, flowing): (Vec<usize>, Vec<usize>) =
        face.children.iter().partition(|&&child| nodes[child].style.is_absolute());
    fixed.iter().for_each(|&index| paint_node(nodes, index, &EVERYTHING, frame));
    let mut top = face.inner.y;
    let head = slice.head.iter().map(|(heads, span)| (heads, span));
    for (boxes, span) in head.chain([(&flowing, &slice.span)]) {
        let mut part = Frame::default();
        // What lies between the last line and the next page's first is not on this page.
        let start = if span.start <= face.inner.y { f32::NEG_INFINITY } else { span.start };
        let shown = start..span.end.min(span.start + face.inner.bottom() - top + 0.1);
        paint_own_content(face, &shown, &mut part);
        boxes.iter().for_each(|&index| paint_node(nodes, index, &shown, &mut part));
        frame.push(Item::Group(Group::new(Transform::from_translate(0.0, top - span.start), part)));
        top += span.end - span.start;
    }
}

fn paint_node(nodes: &[Node], index: usize, shown: &Range<f32>, frame: &mut Frame) {
    let node = &nodes[index];
    let (top, bottom) = (node.outer.y.max(shown.start), node.outer.bottom().min(shown.end));
    if *shown != EVERYTHING && bottom - top < 0.05 && node.children.is_empty() {
        return;
    }
    let visible = Region { y: top, height: bottom - top, ..node.outer };
    let mut turned = Frame::default();
    let target = if node.style.rotate == 0.0 { &mut *frame } else { &mut turned };
    if *shown == EVERYTHING || visible.height >= 0.05 {
        paint_box(node, visible, target);
    }
    if node.style.clip
        || (node.is_art()
            && (node.style.fit == Fit::Cover
                || node.radii() != [0.0; 4]
                || node.style.outline != Default::default()))
    {
        let mut inside = Frame::default();
        paint_contents(nodes, node, shown, &mut inside);
        let border = node.style.border.resolve(node.inherited.em, 0.0);
        let clip = node
            .outer
            .inset([border; 4])
            .path(node.style.outline, node.radii().map(|radius| (radius - border).max(0.0)));
        target.push(Item::Group(Group::new(Transform::identity(), inside).clipped(clip)));
    } else {
        paint_contents(nodes, node, shown, target);
    }
    if node.style.rotate != 0.0 {
        frame.push(Item::Group(Group::new(node.turn(), turned)));
    }
}

fn paint_contents(nodes: &[Node], node: &Node, shown: &Range<f32>, frame: &mut Frame) {
    paint_own_content(node, shown, frame);
    node.children.iter().for_each(|&child| paint_node(nodes, child, shown, frame));
}

fn paint_own_content(node: &Node, shown: &Range<f32>, frame: &mut Frame) {
    match &node.content {
        Content::Boxes => {}
        Content::Art(art) => paint_art(node, art, frame),
        Content::Symbol(paragraph) => paint_symbol(node, paragraph, frame),
        Content::Text(text) => {
            for (line, place) in
                text.lines.iter().filter(|(_, place)| shown.contains(&place.center().y))
            {
                line.draw(
                    place.x,
                    place.center().y,
                    text.size,
                    node.inherited.ink(),
                    node.inherited.opacity,
                    frame,
                );
            }
        }
    }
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
    Paint::Gradient(Gradient {
        kind,
        transform,
        stops: colors.iter().enumerate().map(stop).collect(),
    })
}

fn paint_art(node: &Node, art: &Arc<Art>, frame: &mut Frame) {
    let room = node.inner;
    let (across, down) = node.art_scale(art);
    let x = room.x + (room.width - art.width * across) * node.style.text_align.unwrap_or(0.5);
    let y = room.y + (room.height - art.height * down) * node.style.valign.unwrap_or(0.5);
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
    for (row, line) in paragraph.lines(f32::INFINITY, false).iter().enumerate() {
        let x = room.x + (room.width - line.width * size) * node.style.text_align.unwrap_or(0.5);
        let middle =
            room.center().y + (row as f32 + 0.5 - extent.lines as f32 / 2.0) * LINE_HEIGHT * size;
        line.draw(x, middle, size, node.inherited.ink(), node.inherited.opacity, frame);
    }
}
