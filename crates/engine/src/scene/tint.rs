//! Art in one colour: its darkest parts take the colour, and white details stay visible on them.

use std::sync::Arc;

use image::{Rgba, RgbaImage};

use super::art::Recoloring;
use super::{Art, ArtContent, Frame, Group, Item, Paint, Picture};
use crate::base::Color;

/// Art with nothing darker than this is a light silhouette, and takes the colour whole.
const SILHOUETTE: f32 = 0.8;
/// Enough pixels to find the darkest colour in.
const EFFECTS_SIDE: f32 = 1024.0;

impl Art {
    /// Made once for each colour, so that a PDF stores it once.
    pub fn tinted(&self, tint: Color) -> Arc<Self> {
        let make = || {
            let (darkest, details) = (
                self.darkest(),
                if tint.lightness() > SILHOUETTE { Color::INK } else { Color::WHITE },
            );
            let range = if darkest < SILHOUETTE { 1.0 - darkest } else { f32::INFINITY };
            let change: Recoloring = Arc::new(move |color| {
                let mixed = tint.mix(details, ((color.lightness() - darkest) / range).max(0.0));
                mixed.faded(color.opacity())
            });
            self.recolored(&change)
        };
        self.tints.get(tint, || Arc::new(make()))
    }

    /// As it is drawn beside text of this colour.
    pub fn beside(self: &Arc<Self>, text: Color) -> Arc<Self> {
        if self.follows_text { self.tinted(text) } else { self.clone() }
    }

    /// Whether it would vanish on white paper.
    pub fn is_white(&self) -> bool {
        self.darkest() >= 0.95
    }

    fn darkest(&self) -> f32 {
        *self.darkest.get_or_init(|| match &self.content {
            ArtContent::Vector(frame) => darkest_in(frame),
            _ => {
                let solid = |pixel: &&Rgba<u8>| pixel[3] > u8::MAX / 2;
                let lightness = |pixel: &Rgba<u8>| color_of(*pixel).lightness();
                self.pixels().pixels().filter(solid).map(lightness).fold(1.0, f32::min)
            }
        })
    }

    /// Empty for vector art.
    fn pixels(&self) -> RgbaImage {
        let pixels = match &self.content {
            ArtContent::Vector(_) => None,
            ArtContent::Picture(picture) => Some(picture.pixels()),
            ArtContent::Effects(effects) => {
                effects.pixels(EFFECTS_SIDE / self.width.max(self.height))
            }
        };
        pixels.unwrap_or_default()
    }

    pub(super) fn recolored(&self, change: &Recoloring) -> Self {
        let tinted = |content: ArtContent| Self {
            recolorings: [&self.recolorings[..], &[Color::BLACK, Color::WHITE].map(&**change)]
                .concat(),
            ..Self::new(self.width, self.height, content).made_from(self.assets.clone())
        };
        match &self.content {
            ArtContent::Vector(frame) => {
                return tinted(ArtContent::Vector(recolored(frame, change)));
            }
            ArtContent::Effects(effects) => {
                let mut effects = effects.clone();
                effects.tints.push(change.clone());
                return tinted(ArtContent::Effects(effects));
            }
            ArtContent::Picture(_) => {}
        }
        let mut pixels = self.pixels();
        for pixel in pixels.pixels_mut() {
            let Color { rgb: [red, green, blue], alpha } = change(color_of(*pixel));
            *pixel = Rgba([red, green, blue, alpha]);
        }
        tinted(ArtContent::Picture(Picture::Pixels(pixels.into())))
    }
}

fn color_of(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Color {
    Color { rgb: [red, green, blue], alpha }
}

fn darkest_in(frame: &Frame) -> f32 {
    let of = |color: &Color| if color.alpha == 0 { 1.0 } else { color.lightness() };
    let darkest = |item: &Item| match item {
        Item::Fill(_, _, Paint::Solid(color)) => of(color),
        Item::Fill(_, _, Paint::Gradient(gradient)) => {
            gradient.stops.iter().map(|(_, color)| of(color)).fold(1.0, f32::min)
        }
        Item::Stroke(_, stroke) => of(&stroke.color),
        Item::Text(run) => of(&run.color),
        Item::Art(art, _) => art.darkest(),
        Item::Group(group) => darkest_in(&group.frame),
    };
    frame.items.iter().map(darkest).fold(1.0, f32::min)
}

fn recolored(frame: &Frame, change: &Recoloring) -> Frame {
    Frame { items: frame.items.iter().map(|item| item.recolored(change)).collect() }
}

impl Item {
    pub(super) fn recolored(&self, change: &Recoloring) -> Self {
        let mut item = self.clone();
        match &mut item {
            Self::Fill(_, _, Paint::Solid(color)) => *color = change(*color),
            Self::Fill(_, _, Paint::Gradient(gradient)) => {
                gradient.stops.iter_mut().for_each(|(_, color)| *color = change(*color));
            }
            Self::Stroke(_, stroke) => stroke.color = change(stroke.color),
            Self::Text(run) => run.color = change(run.color),
            Self::Art(art, _) => *art = Arc::new(art.recolored(change)),
            Self::Group(Group { frame, .. }) => *frame = Arc::new(recolored(frame, change)),
        }
        item
    }
}
