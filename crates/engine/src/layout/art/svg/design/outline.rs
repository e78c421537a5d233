//! A path as straight lines, to measure it by.

use crate::scene::{Path, PathSegment, Point, Rect, Region, Transform};

const STEPS: u8 = 12;

pub struct Outline(Vec<[Point; 2]>);

pub(super) fn region_of(rect: Rect) -> Region {
    Region { x: rect.x(), y: rect.y(), width: rect.width(), height: rect.height() }
}

/// The upright box around a path, once it is moved or turned.
pub fn bounds(path: &Path, transform: Transform) -> Option<Region> {
    path.clone().transform(transform)?.compute_tight_bounds().map(region_of)
}

impl Outline {
    /// Each of its parts is closed.
    pub fn of(path: &Path, transform: Transform) -> Self {
        let (mut edges, mut start, mut last) = (Vec::new(), Point::zero(), Point::zero());
        for segment in path.segments() {
            let [a, b, to] = match segment {
                PathSegment::QuadTo(handle, to) => {
                    [between(last, handle, 2.0 / 3.0), between(to, handle, 2.0 / 3.0), to]
                }
                PathSegment::CubicTo(a, b, to) => [a, b, to],
                PathSegment::LineTo(to) => {
                    edges.push([std::mem::replace(&mut last, to), to]);
                    continue;
                }
                PathSegment::MoveTo(to) => {
                    edges.push([last, start]);
                    (start, last) = (to, to);
                    continue;
                }
                PathSegment::Close => continue,
            };
            let from = last;
            for share in (1..=STEPS).map(|step| f32::from(step) / f32::from(STEPS)) {
                let [p, q, r] = [(from, a), (a, b), (b, to)].map(|(p, q)| between(p, q, share));
                let next = between(between(p, q, share), between(q, r, share), share);
                edges.push([std::mem::replace(&mut last, next), next]);
            }
        }
        edges.push([last, start]);
        edges.iter_mut().for_each(|edge| transform.map_points(edge));
        Self(edges)
    }

    /// Where it first lies to the left and to the right of a point.
    pub fn across(&self, x: f32, y: f32) -> Option<[f32; 2]> {
        nearest(self.0.iter().map(|edge| edge.map(|end| (end.x, end.y))), x, y)
    }

    /// Where it first lies above and below a point.
    pub fn down(&self, x: f32, y: f32) -> Option<[f32; 2]> {
        nearest(self.0.iter().map(|edge| edge.map(|end| (end.y, end.x))), y, x)
    }

    /// The width of a strip, and the radius of a disc.
    pub fn thickness(&self) -> f32 {
        let area: f32 = self.0.iter().map(|[from, to]| from.cross(*to)).sum();
        area.abs()
            / self.0.iter().map(|[from, to]| from.distance(*to)).sum::<f32>().max(f32::EPSILON)
    }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    Point::from_xy(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
}

fn nearest(edges: impl Iterator<Item = [(f32, f32); 2]>, at: f32, level: f32) -> Option<[f32; 2]> {
    let crossing = edges.filter(|[from, to]| (from.1 <= level) != (to.1 <= level));
    let places =
        crossing.map(|[from, to]| from.0 + (to.0 - from.0) * (level - from.1) / (to.1 - from.1));
    let (before, after): (Vec<f32>, Vec<f32>) = places.partition(|place| *place <= at);
    Some([before.into_iter().reduce(f32::max)?, after.into_iter().reduce(f32::min)?])
}
