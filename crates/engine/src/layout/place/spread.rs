//! Bounds on the colours within an area.

use crate::base::Color;

/// No channel of any of them, nor its opacity, lies outside these two.
#[derive(Clone, Copy)]
pub struct Spread {
    pub least: Color,
    pub most: Color,
}

fn each(a: Color, b: Color, pick: fn(u8, u8) -> u8) -> Color {
    Color { rgb: [0, 1, 2].map(|at| pick(a.rgb[at], b.rgb[at])), alpha: pick(a.alpha, b.alpha) }
}

impl Spread {
    /// Of no colour at all.
    pub const EMPTY: Self = Self { least: Color::WHITE, most: Color { alpha: 0, ..Color::BLACK } };

    pub fn of(color: Color) -> Self {
        Self { least: color, most: color }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            least: each(self.least, other.least, u8::min),
            most: each(self.most, other.most, u8::max),
        }
    }

    /// For paint that may leave a part of the area bare.
    pub fn with_gaps(self) -> Self {
        Self { least: Color { alpha: 0, ..self.least }, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { least: self.least.faded(opacity), most: self.most.faded(opacity) }
    }

    pub fn is_opaque(self) -> bool {
        self.least.alpha == u8::MAX
    }

    pub fn over(self, ground: Self) -> Self {
        let bound = |paint: Color, ground: Color, pick| {
            let [thin, thick] = [self.least.alpha, self.most.alpha]
                .map(|alpha| Color { alpha, ..paint }.over(ground));
            each(thin, thick, pick)
        };
        Self {
            least: bound(self.least, ground.least, u8::min),
            most: bound(self.most, ground.most, u8::max),
        }
    }
}
