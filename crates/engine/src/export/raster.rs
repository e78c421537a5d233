//! Work in pixels: SVG effects, gradients that fade out, and pictures larger than print needs.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, RgbaImage};
use resvg::tiny_skia::{
    self, GradientStop, LinearGradient, Pixmap, RadialGradient, Shader, SpreadMode,
};

use crate::base::Color;
use crate::scene::{Gradient, GradientKind, Picture, Rect, Transform, rasterise, to_image};

const PIXELS_PER_MM: f32 = 600.0 / 25.4;
const REDUCED_PIXELS_PER_MM: f32 = 400.0 / 25.4;
const JPEG_QUALITY: u8 = 92;
const LONGEST_SIDE: f32 = 4096.0;
/// A gradient has no edges, so a small picture enlarges smoothly.
const GRADIENT_SIDE: u32 = 256;

/// `scale` is how many mm one of the SVG's units takes on the paper.
pub fn svg(tree: &usvg::Tree, scale: f32) -> Option<RgbaImage> {
    let size = tree.size();
    let zoom = (scale * PIXELS_PER_MM).min(LONGEST_SIDE / size.width().max(size.height()));
    let [width, height] = [size.width(), size.height()].map(|side| (side * zoom).ceil().max(1.0));
    rasterise(tree, [width as u32, height as u32])
}

/// A smaller picture for one that would print at over 600 dpi, where `scale` is the mm per pixel.
/// Others are left exactly as they are.
pub fn reduced(picture: &Picture, scale: f32) -> Option<(Picture, [u32; 2])> {
    if scale * PIXELS_PER_MM >= 1.0 {
        return None;
    }
    let pixels = picture.pixels();
    let size = [pixels.width(), pixels.height()]
        .map(|side| (side as f32 * scale * REDUCED_PIXELS_PER_MM).ceil().max(1.0) as u32);
    let pixels = DynamicImage::from(resized(&pixels, size)?);
    if matches!(picture, Picture::Pixels(_)) {
        return Some((Picture::Pixels(pixels), size));
    }
    let mut data = Vec::new();
    pixels
        .into_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(&mut data, JPEG_QUALITY))
        .ok()?;
    Some((Picture::Jpeg { data, is_gray: false }, size))
}

pub fn resized(pixels: &RgbaImage, [width, height]: [u32; 2]) -> Option<RgbaImage> {
    let from = ImageRef::new(pixels.width(), pixels.height(), pixels, PixelType::U8x4).ok()?;
    let mut to = Image::new(width, height, PixelType::U8x4);
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::CatmullRom));
    Resizer::new().resize(&from, &mut to, &options).ok()?;
    RgbaImage::from_raw(width, height, to.into_vec())
}

pub fn color(Color { rgb: [red, green, blue], alpha }: Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

pub fn shader(&Gradient { kind, transform, ref stops }: &Gradient) -> Option<Shader<'static>> {
    let stops =
        stops.iter().map(|&(offset, stop)| GradientStop::new(offset, color(stop))).collect();
    match kind {
        GradientKind::Linear { from, to } => {
            LinearGradient::new(from, to, stops, SpreadMode::Pad, transform)
        }
        GradientKind::Radial { focus, focus_radius: inner, center, radius } => {
            RadialGradient::new(focus, inner, center, radius, stops, SpreadMode::Pad, transform)
        }
    }
}

pub fn gradient(gradient: &Gradient, area: Rect) -> Option<RgbaImage> {
    let paint =
        tiny_skia::Paint { shader: shader(gradient)?, anti_alias: false, ..Default::default() };
    let side = GRADIENT_SIDE as f32;
    let onto_pixels = Transform::from_scale(side / area.width(), side / area.height())
        .pre_translate(-area.x(), -area.y());
    let mut pixmap = Pixmap::new(GRADIENT_SIDE, GRADIENT_SIDE)?;
    pixmap.fill_rect(area, &paint, onto_pixels, None);
    to_image(pixmap)
}
