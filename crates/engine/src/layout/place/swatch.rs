//! Coarse pixels of art, which tell what colour it has at a place.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use resvg::tiny_skia::{self, Pixmap};

use super::spread::Spread;
use crate::base::Color;
use crate::scene::{Art, Id, Point, Region, Sampling};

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
        let pixmap = art.rasterized([width as u32, height as u32], Sampling::Coarse)?;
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
