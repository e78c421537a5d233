//! Text on an arc. It is set in straight lines first, and every point of those has its place on the arc.

use crate::layout::tree::{Node, Text};
use crate::scene::trigonometry::{rotation, sin_cos};
use crate::scene::{Point, Region, Transform};

/// A box at least this tall for its width takes the circle within it, as a round token does.
const ROUND: f32 = 0.9;

pub struct Bend {
    center: Point,
    /// Of the text's outer edge.
    radius: f32,
    /// 1 along the top, and -1 along the bottom.
    side: f32,
    /// The middle of that edge, while the lines are straight.
    start: Point,
}

/// The width of the box is the chord of the arc.
fn radius(degrees: f32, width: f32) -> f32 {
    width / 2.0 / sin_cos(degrees.abs().min(180.0).to_radians() / 2.0).0
}

/// From the outermost point of a band to its ends.
fn depth(radius: f32, band: f32, radians: f32) -> f32 {
    let (_, cos) = sin_cos(radians / 2.0);
    radius - cos * if cos > 0.0 { radius - band } else { radius }
}

/// The height that a box of this width asks for, given that of its straight text.
pub fn height(node: &Node, width: f32, band: f32) -> f32 {
    depth(radius(node.style.arc, width), band, node.style.arc.abs().to_radians())
}

fn circle(node: &Node) -> (Point, f32) {
    let (room, side) = (node.inner, node.style.arc.signum());
    if room.height >= ROUND * room.width {
        return (room.center(), room.width.min(room.height) / 2.0);
    }
    let radius = radius(node.style.arc, room.width);
    (room.center() + Point::from_xy(0.0, side * (radius - room.height / 2.0)), radius)
}

/// By how many mm straight text of this width and height is too long, and too tall.
pub fn excess(node: &Node, [width, band]: [f32; 2], line_height: f32) -> [f32; 2] {
    let (_, radius) = circle(node);
    let innermost = (radius - band + line_height / 2.0).max(line_height);
    let (radians, most) = (width / innermost, node.style.arc.abs().min(350.0).to_radians());
    let too_deep = depth(radius, band, radians.min(most)) - node.inner.height;
    [(radians - most) * innermost, too_deep.max(band + line_height / 2.0 - radius)]
}

impl Bend {
    /// `None` for straight text.
    pub fn of(node: &Node, text: &Text) -> Option<Self> {
        let side = Some(node.style.arc).filter(|&degrees| degrees != 0.0)?.signum();
        let lines = text.lines.iter().map(|(_, place)| *place).reduce(Region::union)?;
        let (center, radius) = circle(node);
        let start = lines.center() - Point::from_xy(0.0, side * lines.height / 2.0);
        Some(Self { center, radius, side, start })
    }

    /// For what stands at `x` in a line, and is moved as a whole.
    pub fn at(&self, line: Region, x: f32) -> Transform {
        let middle = line.center().y;
        let radius = self.radius - (middle - self.start.y).abs();
        Transform::from_translate(self.center.x, self.center.y)
            .pre_concat(rotation((self.side * (x - self.start.x) / radius).to_degrees()))
            .pre_translate(-x, -middle - self.side * radius)
    }

    pub fn point(&self, line: Region, mut point: Point) -> Point {
        self.at(line, point.x).map_point(&mut point);
        point
    }

    /// The corners of a line's `ink`, in pieces about as long as they are tall.
    pub fn pieces(&self, ink: Region) -> Vec<[Point; 4]> {
        let count = (ink.width / ink.height).ceil().max(1.0);
        let width = ink.width / count;
        let piece = |index: u16| Region { x: ink.x + f32::from(index) * width, width, ..ink };
        (0..count as u16)
            .map(|index| piece(index).corners().map(|corner| self.point(ink, corner)))
            .collect()
    }
}
