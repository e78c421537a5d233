//! Where a glyph's ink lies, in em from its origin, with y pointing down.

use std::sync::{Arc, OnceLock};

use skrifa::MetadataProvider;
use skrifa::instance::Size;

use super::{Font, PathSegment, Point, Region};
use crate::base::Memo;

const PAGE: usize = 256;
/// How far apart the points along an outline lie at most, in em.
const STEP: f32 = 0.03;

type Pages<T> = OnceLock<Vec<T>>;

/// What has been measured of a font so far. All threads read it for every letter, without a lock.
#[derive(Default)]
pub struct Inks {
    bounds: Pages<Pages<OnceLock<Option<Region>>>>,
    points: Memo<u16, Arc<[Point]>>,
}

fn entry<T: Default>(pages: &Pages<T>, index: usize) -> &T {
    &pages.get_or_init(|| (0..PAGE).map(|_| T::default()).collect())[index]
}

impl Font {
    /// A space has none.
    pub fn ink_bounds(&self, glyph: u16) -> Option<Region> {
        let measure = || {
            let font = self.tables()?;
            let location = self.location(&font);
            let ink = font.glyph_metrics(Size::new(Self::EM), &location).bounds(glyph.into())?;
            let [x, y, width, height] =
                [ink.x_min, -ink.y_max, ink.x_max - ink.x_min, ink.y_max - ink.y_min]
                    .map(|length| length / Self::EM);
            (width > 0.0).then_some(Region { x, y, width, height })
        };
        let index = usize::from(glyph);
        *entry(entry(&self.inks.bounds, index / PAGE), index % PAGE).get_or_init(measure)
    }

    /// Points all along its outline.
    pub fn ink_points(&self, glyph: u16) -> Arc<[Point]> {
        self.inks.points.get(glyph, || {
            let (mut points, mut start, mut last) = (Vec::new(), Point::zero(), Point::zero());
            for segment in self.outline(glyph).iter().flat_map(|path| path.segments()) {
                let controls = match segment {
                    PathSegment::MoveTo(to) => {
                        (start, last) = (to, to);
                        continue;
                    }
                    PathSegment::LineTo(to) => vec![last, to],
                    PathSegment::QuadTo(a, to) => vec![last, a, to],
                    PathSegment::CubicTo(a, b, to) => vec![last, a, b, to],
                    PathSegment::Close => vec![last, start],
                };
                let length: f32 = controls.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
                let steps = (length / Self::EM / STEP).ceil().min(200.0) as u16;
                points.extend((0..steps).map(|step| {
                    let Point { x, y } = along(&controls, f32::from(step) / f32::from(steps));
                    Point::from_xy(x / Self::EM, -y / Self::EM)
                }));
                last = controls[controls.len() - 1];
            }
            points.into()
        })
    }
}

/// A point of a Bézier curve of any degree.
fn along(controls: &[Point], share: f32) -> Point {
    if let [only] = controls {
        return *only;
    }
    let (a, b) = (along(&controls[..controls.len() - 1], share), along(&controls[1..], share));
    Point::from_xy(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
}
