//! Glyphs as paths, for outlined text and for pictures that carry no font.

use skrifa::MetadataProvider;
use skrifa::outline::{DrawSettings, OutlinePen};

use super::{Font, GlyphRun, Glyphs, Path, PathBuilder, Transform};

struct Tracer(PathBuilder);

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.0.cubic_to(ax, ay, bx, by, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

impl Font {
    /// The em that `outline` draws at.
    pub const EM: f32 = 1000.0;

    pub fn tables(&self) -> Option<skrifa::FontRef<'_>> {
        skrifa::FontRef::from_index(self.data.as_bytes(), self.data.index).ok()
    }

    /// With y pointing up. A space has none.
    pub fn outline(&self, glyph: u16) -> Option<Path> {
        let face = self.tables()?;
        let settings = self.variations.iter().map(|(tag, value)| (skrifa::Tag::new(tag), *value));
        let location = face.axes().location(settings);
        let mut tracer = Tracer(PathBuilder::new());
        let size = skrifa::instance::Size::new(Self::EM);
        let glyph = face.outline_glyphs().get(glyph.into())?;
        glyph.draw(DrawSettings::unhinted(size, &location), &mut tracer).ok()?;
        tracer.0.finish()
    }
}

impl GlyphRun {
    /// From the space of `Font::outline` to the frame's.
    pub fn transform(&self) -> Transform {
        let (scale, slant) =
            (self.size / Font::EM, if self.glyphs.slant { Glyphs::SLANT } else { 0.0 });
        Transform::from_row(scale, 0.0, slant * scale, -scale, self.origin.x, self.origin.y)
    }

    pub fn path(&self) -> Option<Path> {
        let mut all = PathBuilder::new();
        for glyph in &self.glyphs.glyphs {
            let place = self.transform().pre_translate(glyph.x * Font::EM, -glyph.y * Font::EM);
            if let Some(path) =
                self.glyphs.font.outline(glyph.id).and_then(|path| path.transform(place))
            {
                all.push_path(&path);
            }
        }
        all.finish()
    }
}
