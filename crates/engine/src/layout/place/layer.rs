//! What one box paints at a point of the piece: its fill, its border and its art.

use std::cell::OnceCell;
use std::f32::consts::FRAC_1_SQRT_2;
use std::rc::Rc;

use super::space::{self, art_place, is_within_border, moved, onto_piece, tinted_art, unclipped};
use super::spread::Spread;
use super::swatch::{Swatch, Swatches};
use crate::base::Color;
use crate::layout::template::{BorderStyle, Fill};
use crate::layout::tree::{Content, Node};
use crate::scene::{Point, Region, Transform};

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
    art: OnceCell<Option<(Rc<Swatch>, Region)>>,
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
        })
    }

    pub fn node(&self) -> &'n Node {
        &self.nodes[self.index]
    }

    fn art(&self) -> Option<&(Rc<Swatch>, Region)> {
        let make = || {
            let Content::Art(art) = &self.node().content else { return None };
            let place = art_place(self.node(), art);
            Some((self.swatches.of(&tinted_art(self.node(), art), place)?, place))
        };
        self.art.get_or_init(make).as_ref()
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
                self.border_color().filter(|_| !is_inside()).map(|color| (Coat::Border, color)),
                art.and_then(|(swatch, place)| Some((Coat::Art, swatch.color_at(*place, point)?))),
            ]
        });
        let coats = coats.into_iter().flatten().flatten();
        coats.map(|(coat, color)| (coat, color.faded(node.inherited.opacity)))
    }

    /// What it can paint within four corners, from the top down.
    pub fn survey(&self, corners: [Point; 4]) -> impl Iterator<Item = Spread> {
        let (node, own) = (self.node(), self.own(corners));
        let area = Region::around(corners.map(|corner| moved(corner, self.from_piece)));
        let is_inside =
            || own.is_some_and(|own| own.iter().all(|&point| is_within_border(node, point)));
        let gaps_unless =
            |is_whole: bool, spread: Spread| if is_whole { spread } else { spread.with_gaps() };
        let coats = [
            self.art().map(|(swatch, place)| gaps_unless(is_inside(), swatch.spread(*place, area))),
            self.border_color().filter(|_| !is_inside()).map(|color| Spread::of(color).with_gaps()),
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
        Fill::Linear(colors, _) | Fill::Radial(colors) => colors,
    }
}

/// Where a point lies among the stops of a region's fill, from 0 at the first.
fn position(fill: &Fill, region: Region, point: Point) -> f32 {
    let Point { x, y } = point - region.center();
    let share = match fill {
        Fill::Solid(_) => 0.0,
        Fill::Linear(_, angle) => {
            let (sin, cos) = angle.to_radians().sin_cos();
            0.5 + (x * sin - y * cos) / ((region.width * sin).abs() + (region.height * cos).abs())
        }
        Fill::Radial(_) => (x / region.width).hypot(y / region.height) / FRAC_1_SQRT_2,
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
    if let Fill::Solid(color) = fill {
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
