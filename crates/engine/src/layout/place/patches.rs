//! Where a box's pictures lie: whole, in tiles, or in nine parts.

use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics};
use crate::layout::template::{Cut, Fill, Fit, Measure, NineSlice};
use crate::layout::tree::{Content, Node};
use crate::scene::{Art, Region};
use crate::tr;

const MOST_TILES: usize = 10_000;

/// A picture, or the part of it that is `shown`.
#[derive(Clone, Copy)]
pub struct Patch {
    /// Of the whole picture.
    pub place: Region,
    pub shown: Region,
}

impl Patch {
    pub fn whole(place: Region) -> Self {
        Self { place, shown: place }
    }
}

/// How much of the room beside a box's art lies to the left.
pub fn art_share(node: &Node) -> f32 {
    node.style.text_align.map_or(0.5, |align| align.share(false))
}

/// How many mm one of the art's units takes, across and down.
pub fn art_scale(node: &Node, art: &Art) -> [f32; 2] {
    scale(node, art, node.inner, node.style.fit)
}

fn scale(node: &Node, art: &Art, room: Region, fit: Fit) -> [f32; 2] {
    let (across, down) = (room.width / art.width, room.height / art.height);
    let fitted = match fit {
        Fit::Contain => [across.min(down); 2],
        Fit::Cover => [across.max(down); 2],
        Fit::Stretch => [across, down],
    };
    fitted.map(|scale| scale * node.style.framing().zoom.unwrap_or(1.0))
}

pub fn art_place(node: &Node, art: &Art) -> Region {
    let shares = [art_share(node), node.style.valign.unwrap_or(0.5)];
    place(node, art, (node.inner, node.style.fit), shares)
}

/// The focus comes as near to the middle as leaves no part of the room bare.
fn place(node: &Node, art: &Art, (room, fit): (Region, Fit), shares: [f32; 2]) -> Region {
    let [across, down] = scale(node, art, room, fit);
    let (width, height) = (art.width * across, art.height * down);
    let offset = |axis: usize, room: f32, length: f32| match node.style.framing().focus {
        Some(focus) if length > room => {
            (room / 2.0 - focus[axis] * length).clamp(room - length, 0.0)
        }
        _ => (room - length) * shares[axis],
    };
    let (x, y) = (room.x + offset(0, room.width, width), room.y + offset(1, room.height, height));
    Region { x, y, width, height }
}

/// Of a box's `art`.
pub fn of_art(node: &Node, art: &Art) -> Vec<Patch> {
    match node.style.slice {
        Some(slice) => nine(node, art, slice, node.inner),
        None => vec![Patch::whole(art_place(node, art))],
    }
}

/// Of a picture that is its `fill`, which ends at the trim.
pub fn of_fill(node: &Node) -> Option<(&Arc<Art>, Vec<Patch>)> {
    let Some(Fill::Picture(fill)) = &node.style.fill else { return None };
    let (art, room) = (fill.art.as_ref()?, node.trimmed());
    let patches = match (fill.tile, node.style.slice.filter(|_| !node.is_art())) {
        (Some(tile), _) => tiles(art, tile.resolve(node.inherited.em, room.width), room),
        (_, Some(slice)) => nine(node, art, slice, room),
        _ => vec![Patch::whole(place(node, art, (room, Fit::Cover), [0.5; 2]))],
    };
    Some((art, patches))
}

/// One lies in the middle, so that opposite edges are alike. There are none past the limit.
fn tiles(art: &Art, width: f32, room: Region) -> Vec<Patch> {
    let height = width * art.height / art.width;
    let [columns, rows] = [room.width / width, room.height / height]
        .map(|count| 2.0 * ((count - 1.0) / 2.0 - 1e-4).ceil().max(0.0) + 1.0);
    if width <= 0.0 || columns * rows > MOST_TILES as f32 {
        return Vec::new();
    }
    let (left, top) =
        (room.center().x - columns * width / 2.0, room.center().y - rows * height / 2.0);
    let tile = |index: usize| {
        let (column, row) = (index % columns as usize, index / columns as usize);
        Patch::whole(Region {
            x: left + column as f32 * width,
            y: top + row as f32 * height,
            width,
            height,
        })
    };
    (0..(columns * rows) as usize).map(tile).collect()
}

/// In the art's units.
fn cuts(node: &Node, art: &Art, slice: NineSlice) -> [f32; 4] {
    let sides = [art.height, art.width, art.height, art.width];
    std::array::from_fn(|side| match slice.cuts[side] {
        Cut::Pixels(pixels) => pixels,
        Cut::Length(Measure::Share(share)) => share * sides[side],
        Cut::Length(length) => length.resolve(node.inherited.em, 0.0) / unit(art),
    })
}

/// In mm: pixels are at 300 dpi, and an SVG's units at 96.
fn unit(art: &Art) -> f32 {
    25.4 / if art.is_pixels() { 300.0 } else { 96.0 }
}

/// The middle first and the corners last. A box too small for its corners gets smaller ones.
fn nine(node: &Node, art: &Art, slice: NineSlice, room: Region) -> Vec<Patch> {
    let [top, right, bottom, left] = cuts(node, art, slice);
    let deepest = top.max(right).max(bottom).max(left).max(f32::EPSILON);
    let wanted =
        slice.size.map_or(unit(art), |size| size.resolve(node.inherited.em, 0.0) / deepest);
    let scale = wanted.min(room.width / (left + right)).min(room.height / (top + bottom));
    // For the middle and each end: where the picture starts, its length, and the same of what shows.
    let spans = |start: f32, room: f32, whole: f32, [first, last]: [f32; 2]| {
        let middle = room - (first + last) * scale;
        let stretch = middle / (whole - first - last);
        [
            [start + first * (scale - stretch), whole * stretch, start + first * scale, middle],
            [start, whole * scale, start, first * scale],
            [
                start + room - whole * scale,
                whole * scale,
                start + room - last * scale,
                last * scale,
            ],
        ]
    };
    let (columns, rows) = (
        spans(room.x, room.width, art.width, [left, right]),
        spans(room.y, room.height, art.height, [top, bottom]),
    );
    let patch = |(across, down): ([f32; 4], [f32; 4])| Patch {
        place: Region { x: across[0], y: down[0], width: across[1], height: down[1] },
        shown: Region { x: across[2], y: down[2], width: across[3], height: down[3] },
    };
    let all = rows.into_iter().flat_map(|down| columns.map(|across| patch((across, down))));
    all.filter(|patch| patch.shown.width.min(patch.shown.height) > 1e-3).collect()
}

pub fn check(nodes: &[Node]) -> Diagnostics {
    let mut errors = Diagnostics::default();
    for node in nodes {
        let fill = of_fill(node);
        if fill.as_ref().is_some_and(|(_, patches)| patches.is_empty())
            && node.style.slice.is_none()
        {
            let message = tr!("this takes more than the limit of {most} tiles", most = MOST_TILES);
            errors.push(Diagnostic::limit(message, tr!("make `tile` larger")).at(&node.rule.span));
        }
        let Some(slice) = node.style.slice else { continue };
        let art = match &node.content {
            Content::Art(art) => Some(art),
            _ => fill.map(|(art, _)| art),
        };
        let Some(art) = art else { continue };
        let [top, right, bottom, left] = cuts(node, art, slice);
        if left + right >= art.width || top + bottom >= art.height {
            let shape = format!("{:.0}×{:.0}", art.width, art.height);
            let error = Diagnostic::error(
                tr!("`slice` leaves no middle in this picture of {shape} pixels", shape),
                tr!(
                    "give the depth of its corners in its own pixels, such as \"40px\", or as \"25%\""
                ),
            );
            errors.push(error.at(&node.rule.span));
        }
    }
    errors
}
