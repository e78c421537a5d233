//! What one box paints at a point of the piece: its fill, its border and its art.

use std::cell::OnceCell;
use std::f32::consts::FRAC_1_SQRT_2;
use std::rc::Rc;
use std::sync::Arc;

use super::patches::{self, Patch};
use super::space::{self, is_within_border, moved, onto_piece, tinted_art, touch, unclipped};
use super::spread::Spread;
use super::swatch::{Swatch, Swatches};
use crate::base::Color;
use crate::layout::template::{BorderStyle, Fill};
use crate::layout::tree::{Content, Node};
use crate::scene::trigonometry::{hypot, sin_cos};
use crate::scene::{Art, Point, Region, Transform};

#[derive(Clone, Copy, PartialEq)]
pub enum Coat {
    Fill,
    Border,
    Art,
}

pub struct Layer<'n> {
    nodes: &'n [Node],
    swatches: &'n Swatches,
    pub index: usize,
    /// The upright box around it, on the piece.
    pub area: Region,
    from_piece: Transform,
    art: OnceCell<Option<Sampled>>,
    fill: OnceCell<Option<Sampled>>,
}

/// A picture as its box lays it out.
struct Sampled {
    swatch: Rc<Swatch>,
    patches: Vec<Patch>,
}

impl Sampled {
    fn color_at(&self, point: Point) -> Option<Color> {
        let patch = self.patches.iter().find(|patch| space::has_point(patch.shown, point))?;
        self.swatch.color_at(patch.place, point)
    }

    fn spread(&self, area: Region) -> Spread {
        if let [only] = self.patches[..] {
            return self.swatch.spread(only.place, area);
        }
        let within = |Patch { place, shown }: &Patch| {
            self.swatch
                .spread(*place, shown.inset(area.insets_in(*shown).map(|inset| inset.max(0.0))))
        };
        let near = self.patches.iter().filter(|patch| touch(patch.shown, area));
        near.map(within).fold(Spread::EMPTY, Spread::join)
    }
}

impl<'n> Layer<'n> {
    /// `None` for a box that paints nothing but text.
    pub fn new(nodes: &'n [Node], index: usize, swatches: &'n Swatches) -> Option<Self> {
        let node = &nodes[index];
        let has_art = matches!(node.content, Content::Art(_));
        if !has_art && node.style.fill.is_none() && space::border(node) == 0.0 {
            return None;
        }
        let onto = onto_piece(nodes, index);
        let area = if onto.is_identity() { node.outer } else { node.outer.transformed(onto) };
        Some(Self {
            nodes,
            swatches,
            index,
            area,
            from_piece: onto.invert()?,
            art: OnceCell::new(),
            fill: OnceCell::new(),
        })
    }

    pub fn node(&self) -> &'n Node {
        &self.nodes[self.index]
    }

    fn sampled(&self, art: &Arc<Art>, patches: Vec<Patch>) -> Option<Sampled> {
        let swatch = self.swatches.of(&tinted_art(self.node(), art), patches.first()?.place)?;
        Some(Sampled { swatch, patches })
    }

    fn art(&self) -> Option<&Sampled> {
        let make = || {
            let Content::Art(art) = &self.node().content else { return None };
            self.sampled(art, patches::of_art(self.node(), art))
        };
        self.art.get_or_init(make).as_ref()
    }

    fn fill_picture(&self) -> Option<&Sampled> {
        let make =
            || patches::of_fill(self.node()).and_then(|(art, patches)| self.sampled(art, patches));
        self.fill.get_or_init(make).as_ref()
    }

    /// The boxes whose masks apply to it.
    fn masks(&self) -> impl Iterator<Item = (usize, &'n Arc<Art>)> {
        let nodes = self.nodes;
        let boxes = std::iter::successors(Some(self.index), move |&index| nodes[index].parent);
        boxes.filter_map(move |index| Some((index, nodes[index].style.mask.as_ref()?)))
    }

    /// How much of it the masks keep at a point of the piece.
    fn kept_at(&self, point: Point) -> f32 {
        let kept = |(index, mask): (usize, &Arc<Art>)| {
            let (place, own) = (self.nodes[index].outer, onto_piece(self.nodes, index).invert()?);
            Some(self.swatches.of(mask, place)?.color_at(place, moved(point, own))?.opacity())
        };
        self.masks().map(|mask| kept(mask).unwrap_or(0.0)).product()
    }

    fn border_color(&self) -> Option<Color> {
        let Node { style, inherited, contour, .. } = self.node();
        let is_band = style.border_style == BorderStyle::Solid && contour.is_none();
        (is_band && space::border(self.node()) > 0.0)
            .then(|| style.border_color.unwrap_or_else(|| inherited.ink()))
    }

    /// Where points of the piece lie in the box's own space, if all are on the box and not clipped.
    fn own<const N: usize>(&self, points: [Point; N]) -> Option<[Point; N]> {
        let (node, points) = (self.node(), points.map(|point| moved(point, self.from_piece)));
        let Some(parent) = node.parent else { return Some(points) };
        let is_on_box = points.iter().all(|point| node.contains(*point));
        let turned = points.map(|point| moved(point, node.turn()));
        (is_on_box && unclipped(self.nodes, parent, turned).is_some()).then_some(points)
    }

    /// From the bottom up.
    pub fn coats_at(&self, point: Point) -> impl Iterator<Item = (Coat, Color)> {
        let node = self.node();
        let own = Some([point]).filter(|_| space::has_point(self.area, point));
        let coats = own.and_then(|own| self.own(own)).map(|[point]| {
            let is_inside = || is_within_border(node, point);
            let art = self.art().filter(|_| is_inside());
            [
                node.style
                    .fill
                    .as_ref()
                    .map(|fill| (Coat::Fill, color_at(fill, position(fill, node.outer, point)))),
                self.fill_picture()
                    .and_then(|picture| Some((Coat::Fill, picture.color_at(point)?))),
                self.border_color().filter(|_| !is_inside()).map(|color| (Coat::Border, color)),
                art.and_then(|art| Some((Coat::Art, art.color_at(point)?))),
            ]
        });
        let coats = coats.into_iter().flatten().flatten();
        let opacity = node.inherited.opacity * self.kept_at(point);
        coats.map(move |(coat, color)| (coat, color.faded(opacity)))
    }

    /// What it can paint within four corners, from the top down.
    pub fn survey(&self, corners: [Point; 4]) -> impl Iterator<Item = Spread> {
        let (node, own) = (self.node(), self.own(corners));
        let area = Region::around(corners.map(|corner| moved(corner, self.from_piece)));
        let is_inside =
            || own.is_some_and(|own| own.iter().all(|&point| is_within_border(node, point)));
        let is_masked = self.masks().next().is_some();
        let gaps_unless = |is_whole: bool, spread: Spread| {
            if is_whole && !is_masked { spread } else { spread.with_gaps() }
        };
        let coats = [
            self.art().map(|art| gaps_unless(is_inside(), art.spread(area))),
            self.border_color().filter(|_| !is_inside()).map(|color| Spread::of(color).with_gaps()),
            self.fill_picture().map(|picture| gaps_unless(own.is_some(), picture.spread(area))),
            node.style
                .fill
                .as_ref()
                .map(|fill| gaps_unless(own.is_some(), fill_spread(fill, node.outer, area))),
        ];
        coats.into_iter().flatten().map(|spread| spread.faded(node.inherited.opacity))
    }
}

fn stops(fill: &Fill) -> &[Color] {
    match fill {
        Fill::Solid(color) => std::slice::from_ref(color),
        Fill::Picture(picture) => std::slice::from_ref(&picture.ground),
        Fill::Linear(colors, _) | Fill::Radial(colors) => colors,
    }
}

/// Where a point lies among the stops of a region's fill, from 0 at the first.
fn position(fill: &Fill, region: Region, point: Point) -> f32 {
    let Point { x, y } = point - region.center();
    let share = match fill {
        Fill::Solid(_) | Fill::Picture(_) => 0.0,
        Fill::Linear(_, angle) => {
            let (sin, cos) = sin_cos(angle.to_radians());
            0.5 + (x * sin - y * cos) / ((region.width * sin).abs() + (region.height * cos).abs())
        }
        Fill::Radial(_) => hypot(x / region.width, y / region.height) / FRAC_1_SQRT_2,
    };
    share.clamp(0.0, 1.0) * (stops(fill).len() - 1) as f32
}

fn color_at(fill: &Fill, position: f32) -> Color {
    let (stops, index, share) = (stops(fill), position as usize, position.fract());
    let (from, to) = (stops[index], stops[(index + 1).min(stops.len() - 1)]);
    let alpha = f32::from(from.alpha) + (f32::from(to.alpha) - f32::from(from.alpha)) * share;
    Color { alpha: alpha as u8, ..from.mix(to, share) }
}

fn fill_spread(fill: &Fill, region: Region, area: Region) -> Spread {
    if let [color] = stops(fill) {
        return Spread::of(*color);
    }
    let Point { x, y } = region.center();
    let innermost =
        Point::from_xy(x.max(area.x).min(area.right()), y.max(area.y).min(area.bottom()));
    let positions = area.corners().map(|corner| position(fill, region, corner));
    let inner = position(fill, region, innermost);
    let (first, last) =
        (positions.into_iter().fold(inner, f32::min), positions.into_iter().fold(inner, f32::max));
    let between = (first.ceil() as usize..=last as usize).map(|stop| stop as f32);
    let colors = between.chain([first, last]).map(|position| Spread::of(color_at(fill, position)));
    colors.fold(Spread::EMPTY, Spread::join)
}
