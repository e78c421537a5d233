//! Coarse pixels of art, which tell what colour it has at a place.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use resvg::tiny_skia::{
    self, ColorU8, GradientStop, LinearGradient, Mask, Pixmap, PixmapPaint, RadialGradient, Shader,
    SpreadMode,
};

use super::spread::Spread;
use crate::base::Color;
use crate::scene::{
    Art, ArtContent, Frame, Gradient, GradientKind, Id, Item, Paint, Point, Region, Transform,
};

const PIXELS_PER_MM: f32 = 1.5;
const LONGEST_SIDE: u32 = 1024;
/// Across and down.
const TILES: usize = 24;
/// Enough for the backgrounds that a deck repeats, without keeping every card's picture.
const KEPT: usize = 64;

/// The art, and the pixels of the longer side.
type Key = (Id, u32);

/// One thread's.
#[derive(Default)]
pub struct Swatches(RefCell<HashMap<Key, Option<Rc<Swatch>>>>);

pub struct Swatch {
    pixmap: Pixmap,
    /// Row by row, so that a large area is quick to survey.
    tiles: Vec<Spread>,
}

impl Swatches {
    /// For art that is printed in `place`.
    pub fn of(&self, art: &Art, place: Region) -> Option<Rc<Swatch>> {
        let side = (place.width.max(place.height) * PIXELS_PER_MM) as u32;
        let side = side.clamp(32, LONGEST_SIDE).next_power_of_two();
        let mut known = self.0.borrow_mut();
        if known.len() > KEPT {
            known.clear();
        }
        known.entry((art.id, side)).or_insert_with(|| Swatch::new(art, side).map(Rc::new)).clone()
    }
}

fn color_of(pixel: &tiny_skia::PremultipliedColorU8) -> Color {
    let pixel = pixel.demultiply();
    Color { rgb: [pixel.red(), pixel.green(), pixel.blue()], alpha: pixel.alpha() }
}

impl Swatch {
    fn new(art: &Art, side: u32) -> Option<Self> {
        let zoom = side as f32 / art.width.max(art.height);
        let [width, height] = [art.width, art.height].map(|side| (side * zoom).round().max(1.0));
        let mut pixmap = Pixmap::new(width as u32, height as u32)?;
        paint_art(art, Transform::from_scale(width / art.width, height / art.height), &mut pixmap);
        let (width, height) = (width as usize, height as usize);
        let span = |tile: usize, pixels: usize| {
            tile * pixels / TILES..((tile + 1) * pixels).div_ceil(TILES)
        };
        let tile = |index: usize| {
            let rows = span(index / TILES, height).map(|y| &pixmap.pixels()[y * width..]);
            rows.flat_map(|row| &row[span(index % TILES, width)]).fold(
                Spread::EMPTY,
                |all, pixel| {
                    if pixel.alpha() == 0 {
                        all.with_gaps()
                    } else {
                        all.join(Spread::of(color_of(pixel)))
                    }
                },
            )
        };
        Some(Self { tiles: (0..TILES * TILES).map(tile).collect(), pixmap })
    }

    pub fn spread(&self, place: Region, area: Region) -> Spread {
        let span = |start: f32, end: f32, whole: f32| {
            let [first, last] =
                [start, end].map(|at| ((at / whole * TILES as f32) as usize).min(TILES - 1));
            first..=last.max(first)
        };
        let columns = span(area.x - place.x, area.right() - place.x, place.width);
        let rows = span(area.y - place.y, area.bottom() - place.y, place.height);
        let tiles = rows.flat_map(|row| &self.tiles[row * TILES..][columns.clone()]);
        let spread = tiles.copied().fold(Spread::EMPTY, Spread::join);
        if area.insets_in(place).iter().all(|inset| *inset >= -0.01) {
            spread
        } else {
            spread.with_gaps()
        }
    }

    pub fn color_at(&self, place: Region, point: Point) -> Option<Color> {
        let index = |share: f32, pixels: u32| {
            (0.0..1.0).contains(&share).then_some((share * pixels as f32) as u32)
        };
        let x = index((point.x - place.x) / place.width, self.pixmap.width())?;
        let y = index((point.y - place.y) / place.height, self.pixmap.height())?;
        self.pixmap.pixel(x, y).as_ref().map(color_of)
    }
}

fn paint_art(art: &Art, onto: Transform, pixmap: &mut Pixmap) -> Option<()> {
    match &art.content {
        ArtContent::Vector(frame) => paint_frame(frame, onto, pixmap),
        ArtContent::Effects(effects) => effects.paint(onto, pixmap),
        ArtContent::Picture(picture) => {
            let pixels = picture.pixels();
            let (across, down) = (onto.sx.hypot(onto.ky), onto.kx.hypot(onto.sy));
            let [width, height] = [art.width * across, art.height * down]
                .map(|side| (side.round() as u32).clamp(1, LONGEST_SIDE));
            let mut small = Pixmap::new(width, height)?;
            let source = |at: u32, small: u32, large: u32| {
                ((at as f32 + 0.5) / small as f32 * large as f32) as u32
            };
            for (index, pixel) in (0..).zip(small.pixels_mut()) {
                let x = source(index % width, width, pixels.width());
                let y = source(index / width, height, pixels.height());
                let [red, green, blue, alpha] = pixels.get_pixel_checked(x, y)?.0;
                *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            }
            let onto = onto.pre_scale(art.width / width as f32, art.height / height as f32);
            pixmap.draw_pixmap(0, 0, small.as_ref(), &PixmapPaint::default(), onto, None);
        }
    }
    Some(())
}

fn paint_frame(frame: &Frame, onto: Transform, pixmap: &mut Pixmap) {
    for item in &frame.items {
        paint_item(item, onto, pixmap);
    }
}

fn paint_item(item: &Item, onto: Transform, pixmap: &mut Pixmap) -> Option<()> {
    let smooth = |shader| tiny_skia::Paint { shader, ..Default::default() };
    match item {
        Item::Fill(path, rule, paint) => {
            let shader = match paint {
                Paint::Solid(color) => Shader::SolidColor(skia_color(*color)),
                Paint::Gradient(gradient) => shader(gradient)?,
            };
            pixmap.fill_path(path, &smooth(shader), *rule, onto, None);
        }
        Item::Stroke(path, stroke) => {
            let pen = tiny_skia::Stroke { width: stroke.width, ..Default::default() };
            let paint = smooth(Shader::SolidColor(skia_color(stroke.color)));
            pixmap.stroke_path(path, &paint, &pen, onto, None);
        }
        // The letters of an SVG are paths.
        Item::Text(_) => {}
        Item::Art(art, place) => paint_art(art, onto.pre_concat(*place), pixmap)?,
        Item::Group(group) if group.clip.is_none() && group.opacity >= 1.0 => {
            paint_frame(&group.frame, onto.pre_concat(group.transform), pixmap)
        }
        Item::Group(group) => {
            let (onto, width, height) =
                (onto.pre_concat(group.transform), pixmap.width(), pixmap.height());
            let mut layer = Pixmap::new(width, height)?;
            paint_frame(&group.frame, onto, &mut layer);
            if let Some((path, rule)) = &group.clip {
                let mut mask = Mask::new(width, height)?;
                mask.fill_path(path, *rule, true, onto);
                layer.apply_mask(&mask);
            }
            let faded = PixmapPaint { opacity: group.opacity, ..PixmapPaint::default() };
            pixmap.draw_pixmap(0, 0, layer.as_ref(), &faded, Transform::identity(), None);
        }
    }
    Some(())
}

fn skia_color(Color { rgb: [red, green, blue], alpha }: Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn shader(&Gradient { kind, transform, ref stops }: &Gradient) -> Option<Shader<'static>> {
    let stops = stops.iter().map(|&(at, color)| GradientStop::new(at, skia_color(color))).collect();
    match kind {
        GradientKind::Linear { from, to } => {
            LinearGradient::new(from, to, stops, SpreadMode::Pad, transform)
        }
        GradientKind::Radial { focus, focus_radius: inner, center, radius } => {
            RadialGradient::new(focus, inner, center, radius, stops, SpreadMode::Pad, transform)
        }
    }
}
