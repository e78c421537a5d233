//! What hayro finds on a page, in mm from its top left corner.

use hayro::hayro_interpret::font::GlyphRun;
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, SoftMask, interpret_page,
};
use hayro::hayro_syntax::Pdf;
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};

const MM: f64 = 25.4 / 72.0;

#[derive(Default)]
pub struct Page {
    pub size: (f64, f64),
    pub glyphs: Vec<Glyph>,
    pub fills: Vec<Fill>,
    pub strokes: Vec<Stroke>,
    pub images: Vec<Rect>,
}

#[derive(Debug)]
pub struct Glyph {
    pub text: String,
    pub at: Point,
    pub points: f64,
    /// Where the glyph's own right and up point.
    pub right: Vec2,
    pub up: Vec2,
    pub color: [u8; 3],
    pub is_stroked: bool,
}

pub struct Fill {
    pub bounds: Rect,
    pub color: [u8; 3],
}

pub struct Stroke {
    pub path: BezPath,
    pub color: [u8; 3],
    pub is_dashed: bool,
}

pub fn read(bytes: &[u8]) -> Vec<Page> {
    let pdf = Pdf::new(bytes.to_vec()).unwrap();
    let cache = InterpreterCache::new();
    let read_page = |page: &_| {
        let (width, height) = hayro::hayro_syntax::page::Page::render_dimensions(page);
        let size = (f64::from(width) * MM, f64::from(height) * MM);
        let to_mm = Affine::new([MM, 0.0, 0.0, -MM, 0.0, size.1]);
        let area = Rect::new(0.0, 0.0, size.0, size.1);
        let mut context =
            Context::new(to_mm, area, &cache, pdf.xref(), InterpreterSettings::default());
        let mut found = Page { size, ..Page::default() };
        interpret_page(page, &mut context, &mut found);
        found
    };
    pdf.pages().iter().map(read_page).collect()
}

/// Gives the colour at a point of a page.
pub fn render(bytes: &[u8], page: usize) -> impl Fn(f64, f64) -> [u8; 3] + use<> {
    const SCALE: f32 = 2.0;
    let pdf = Pdf::new(bytes.to_vec()).unwrap();
    let size = PixmapSettings { x_scale: SCALE, y_scale: SCALE, bg_color: WHITE };
    let pixmap = hayro::render(
        &pdf.pages()[page],
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
        &size,
    );
    move |x, y| {
        let [x, y] = [x, y].map(|mm| (mm / MM * f64::from(SCALE)) as u16);
        let pixel = pixmap.sample(x, y);
        [pixel.r, pixel.g, pixel.b]
    }
}

fn color(paint: &Paint) -> [u8; 3] {
    match paint {
        Paint::Color(color) => {
            let [r, g, b, _] = color.to_rgba().to_rgba8();
            [r, g, b]
        }
        Paint::Pattern(_) => [1, 2, 3],
    }
}

impl<'a> Device<'a> for Page {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let (path, color) = (props.transform * path, color(&props.paint));
        match mode {
            DrawMode::Stroke(pen) => {
                self.strokes.push(Stroke { path, color, is_dashed: !pen.dash_array.is_empty() })
            }
            _ => self.fills.push(Fill { bounds: path.bounding_box(), color }),
        }
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        if let DrawMode::Stroke(_) = mode {
            let count = self.glyphs.len();
            return self.glyphs[count - run.glyphs().len()..]
                .iter_mut()
                .for_each(|glyph| glyph.is_stroked = true);
        }
        for glyph in run.glyphs() {
            let [a, b, c, d, x, y] = (props.transform * glyph.transform()).as_coeffs();
            self.glyphs.push(Glyph {
                text: match glyph.as_unicode() {
                    Some(BfString::Char(c)) => c.into(),
                    Some(BfString::String(text)) => text,
                    None => String::new(),
                },
                at: Point::new(x, y),
                points: a.hypot(b) * 1000.0 / MM,
                right: Vec2::new(a, b).normalize(),
                up: Vec2::new(c, d).normalize(),
                color: color(&props.paint),
                is_stroked: matches!(mode, DrawMode::FillAndStroke(..)),
            });
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let area = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.images.push(props.transform.transform_rect_bbox(area));
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}
