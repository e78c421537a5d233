//! A digest of what a frame shows, whatever it was made from and however its items are grouped.

use foldhash::HashMap;

use super::{
    Art, ArtContent, Asset, Font, Frame, GlyphRun, Gradient, GradientKind, Id, Item, Paint, Path,
    Point, Stroke, Transform,
};
use crate::base::Color;
use crate::files::digest;

/// The width of a cell in mm, and where zero lies in one. Round numbers must not be at its edge.
type Grid = (f32, f32);

const FINE: Grid = (0.001, 0.37);
/// A page of a long sheet is cut from one column, so its heights are rounded differently when the
/// pages before it change. They hardly ever cross a line of both these grids.
const FLOWING: [Grid; 2] = [(0.04, 0.13), (0.04, 0.63)];
/// The side in mm at which art is looked at.
const ART_SIDE: f32 = 500.0;

/// Remembers the art that it has seen.
#[derive(Default)]
pub struct Fingerprinter(HashMap<Id, String>);

impl Fingerprinter {
    pub fn page(&mut self, frame: &Frame, cut: Option<&Path>, flows: bool) -> String {
        let on_grid = |&down: &Grid| {
            let mut tracing = Tracing::new(self, down, &[]);
            cut.inspect(|cut| tracing.path(cut, Transform::identity()));
            tracing.frame(frame, Transform::identity());
            digest(tracing.bytes)
        };
        Vec::from_iter(if flows { &FLOWING[..] } else { &[FINE] }.iter().map(on_grid)).join(" ")
    }

    /// `files` are those of the art that it is part of.
    fn art(&mut self, art: &Art, files: &[Asset]) -> &str {
        if !self.0.contains_key(&art.id) {
            let files = if art.assets.is_empty() { files } else { &art.assets };
            let mut tracing = Tracing::new(self, FINE, files);
            let scale = ART_SIDE / art.width.max(art.height);
            if let ArtContent::Vector(frame) = &art.content {
                tracing.frame(frame, Transform::from_scale(scale, scale));
            } else {
                // Not its pixels, since a decoder may round differently on another machine.
                files.iter().filter_map(Asset::contents).for_each(|file| tracing.text(file));
                art.recolorings.iter().for_each(|&color| tracing.color(color));
            }
            let fingerprint = digest(tracing.bytes);
            self.0.insert(art.id, fingerprint);
        }
        &self.0[&art.id]
    }
}

/// Whether two pages' fingerprints are of one picture.
pub fn pages_match(one: &str, other: &str) -> bool {
    one.split(' ').zip(other.split(' ')).any(|(one, other)| one == other)
}

struct Tracing<'t> {
    known: &'t mut Fingerprinter,
    down: Grid,
    files: &'t [Asset],
    bytes: Vec<u8>,
}

impl<'t> Tracing<'t> {
    fn new(known: &'t mut Fingerprinter, down: Grid, files: &'t [Asset]) -> Self {
        Self { known, down, files, bytes: Vec::with_capacity(4096) }
    }

    fn frame(&mut self, frame: &Frame, place: Transform) {
        for item in &frame.items {
            match item {
                Item::Fill(path, rule, paint) => {
                    self.bytes.extend([b'f', *rule as u8]);
                    self.path(path, place);
                    match paint {
                        Paint::Solid(color) => self.color(*color),
                        Paint::Gradient(gradient) => self.gradient(gradient, place),
                    }
                }
                Item::Stroke(path, stroke) => {
                    let Stroke { color, width, cap, join, miter_limit, dashes, dash_offset } =
                        stroke;
                    self.bytes.extend([b's', *cap as u8, *join as u8]);
                    self.path(path, place);
                    self.color(*color);
                    let pen = [place.sx, place.kx, place.ky, place.sy].map(|part| part * width);
                    self.numbers(pen.into_iter().chain([*miter_limit]));
                    self.numbers(dashes.iter().chain([dash_offset]).map(|dash| dash / width));
                }
                Item::Text(run) => self.run(run, place),
                Item::Art(art, transform) => {
                    self.bytes.push(b'a');
                    self.corners(art.width, art.height, place.pre_concat(*transform));
                    self.bytes.extend(self.known.art(art, self.files).bytes());
                }
                Item::Group(group) => {
                    let place = place.pre_concat(group.transform);
                    let has_effect =
                        group.clip.is_some() || group.mask.is_some() || group.opacity < 1.0;
                    if has_effect {
                        self.bytes.push(b'(');
                        self.numbers([group.opacity]);
                    }
                    if let Some((path, rule)) = &group.clip {
                        self.bytes.push(*rule as u8);
                        self.path(path, place);
                    }
                    if let Some(mask) = &group.mask {
                        self.frame(mask, place);
                        self.bytes.push(b'm');
                    }
                    self.frame(&group.frame, place);
                    self.bytes.extend(has_effect.then_some(b')'));
                }
            }
        }
    }

    fn run(&mut self, run: &GlyphRun, place: Transform) {
        let font = &run.glyphs.font;
        self.bytes.extend([b't', run.glyphs.embolden.into()]);
        self.text(&font.name);
        self.text(font.asset.as_ref().and_then(Asset::contents).unwrap_or_default());
        self.numbers(font.variations.iter().map(|&(_, value)| value));
        self.color(run.color);
        self.corners(Font::EM, Font::EM, place.pre_concat(run.transform()));
        for glyph in &run.glyphs.glyphs {
            self.bytes.extend(glyph.id.to_le_bytes());
            self.numbers([glyph.x, glyph.y]);
        }
    }

    fn gradient(&mut self, Gradient { kind, transform, stops }: &Gradient, place: Transform) {
        let place = place.pre_concat(*transform);
        match *kind {
            GradientKind::Linear { from, to } => self.points(&[from, to], place),
            GradientKind::Radial { focus, focus_radius, center, radius } => {
                self.corners(focus_radius, focus_radius, place.pre_translate(focus.x, focus.y));
                self.corners(radius, radius, place.pre_translate(center.x, center.y));
            }
        }
        self.numbers([place.sx, place.kx, place.ky, place.sy]);
        for &(offset, color) in stops {
            self.numbers([offset]);
            self.color(color);
        }
    }

    fn path(&mut self, path: &Path, place: Transform) {
        self.bytes.extend(path.verbs().iter().map(|&verb| verb as u8));
        self.points(path.points(), place);
    }

    fn corners(&mut self, width: f32, height: f32, place: Transform) {
        self.points(
            &[Point::zero(), Point::from_xy(width, 0.0), Point::from_xy(0.0, height)],
            place,
        );
    }

    fn points(&mut self, points: &[Point], Transform { sx, kx, ky, sy, tx, ty }: Transform) {
        for Point { x, y } in points {
            self.cell(sx * x + kx * y + tx, FINE);
            self.cell(ky * x + sy * y + ty, self.down);
        }
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().for_each(|number| self.cell(number, FINE));
    }

    fn cell(&mut self, number: f32, (width, zero): Grid) {
        // Far from zero, where cutting off the fraction would join two cells.
        let cell = (f64::from(number / width + zero) + 1e9) as i64;
        self.bytes.extend((cell as u32).to_le_bytes());
    }

    fn color(&mut self, Color { rgb: [red, green, blue], alpha }: Color) {
        self.bytes.extend([red, green, blue, alpha]);
    }

    fn text(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
        self.bytes.push(0);
    }
}
