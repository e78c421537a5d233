//! Work in pixels: SVG effects, gradients that fade out, and pictures larger than print needs.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, RgbaImage};
use resvg::tiny_skia::{self, GradientStop, LinearGradient, Pixmap, RadialGradient, SpreadMode};

use crate::layout::art::{Picture, rasterise, to_image};
use crate::layout::frame::{Gradient, GradientKind, Rect, Transform};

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
    let shrink = |pixels: &DynamicImage| {
        let [width, height] = [pixels.width(), pixels.height()]
            .map(|side| (side as f32 * scale * REDUCED_PIXELS_PER_MM).ceil().max(1.0) as u32);
        (pixels.resize_exact(width, height, FilterType::CatmullRom), [width, height])
    };
    Some(match picture {
        Picture::Pixels(pixels) => {
            let (pixels, size) = shrink(pixels);
            (Picture::Pixels(pixels), size)
        }
        Picture::Jpeg { data, .. } => {
            let (pixels, size) = shrink(&image::load_from_memory(data).ok()?);
            let mut data = Vec::new();
            pixels
                .to_rgb8()
                .write_with_encoder(JpegEncoder::new_with_quality(&mut data, JPEG_QUALITY))
                .ok()?;
            (Picture::Jpeg { data, is_gray: false }, size)
        }
    })
}

pub fn gradient(gradient: &Gradient, area: Rect) -> Option<RgbaImage> {
    let stops = (gradient.stops.iter())
        .map(|&(offset, color)| {
            let [r, g, b] = color.rgb;
            GradientStop::new(offset, tiny_skia::Color::from_rgba8(r, g, b, color.alpha))
        })
        .collect();
    let shader = match gradient.kind {
        GradientKind::Linear { from, to } => {
            LinearGradient::new(from, to, stops, SpreadMode::Pad, gradient.transform)
        }
        GradientKind::Radial { focus, focus_radius, center, radius } => RadialGradient::new(
            focus,
            focus_radius,
            center,
            radius,
            stops,
            SpreadMode::Pad,
            gradient.transform,
        ),
    }?;
    let side = GRADIENT_SIDE as f32;
    let onto_pixels = Transform::from_scale(side / area.width(), side / area.height())
        .pre_translate(-area.x(), -area.y());
    let mut pixmap = Pixmap::new(GRADIENT_SIDE, GRADIENT_SIDE)?;
    pixmap.fill_rect(
        area,
        &tiny_skia::Paint { shader, anti_alias: false, ..Default::default() },
        onto_pixels,
        None,
    );
    to_image(pixmap)
}
