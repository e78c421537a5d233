//! PNG and JPEG pictures.

use std::io::Cursor;
use std::sync::Arc;

use image::metadata::Orientation;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageError, ImageFormat, ImageReader};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::base::Diagnostic;
use crate::scene::{Art, ArtContent, Frame, Item, Picture, Transform};

const LONGEST_SIDE: u32 = 20_000;
/// Once decoded.
const MOST_MEGABYTES: u64 = 400;

/// The art's units are pixels. With `turn_upright`, the camera's orientation tag is obeyed.
pub fn load(bytes: Vec<u8>, name: &str, turn_upright: bool) -> Result<Art, Diagnostic> {
    decode(bytes, turn_upright).map_err(|error| {
            let remedy = match error {
                ImageError::Limits(_) => {
                    format!("scale it down: the limit is {LONGEST_SIDE} pixels a side and {MOST_MEGABYTES} MB")
                }
                _ => "save it again as PNG, JPEG or SVG".into(),
            };
            Diagnostic::error(format!("cannot read the picture `{name}`: {error}"), remedy)
})
}

fn decode(bytes: Vec<u8>, turn_upright: bool) -> Result<Art, ImageError> {
    let mut reader = ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_MEGABYTES * 1_000_000);
    reader.limits(limits.clone());
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = if turn_upright { decoder.orientation()? } else { Orientation::NoTransforms };
    let (width, height) = (decoder.dimensions().0 as f32, decoder.dimensions().1 as f32);
    let picture = match is_jpeg.then(|| jpeg_color(&bytes)).transpose()? {
        Some(color @ (ExtendedColorType::L8 | ExtendedColorType::Rgb8)) => {
            drop(decoder);
            Picture::Jpeg { data: bytes, is_gray: color == ExtendedColorType::L8 }
        }
        _ => Picture::Pixels(DynamicImage::from_decoder(decoder)?),
    };
    Ok(upright(Art::new(width, height, ArtContent::Picture(picture)), orientation))
}

/// Decodes strictly, since the usual decoding fills the rest of a cut-off file with grey.
fn jpeg_color(bytes: &[u8]) -> Result<ExtendedColorType, ImageError> {
    let side = LONGEST_SIDE as usize;
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(side).set_max_height(side);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode().map_err(std::io::Error::other)?;
    Ok(match decoder.info().map(|info| info.components) {
        Some(1) => ExtendedColorType::L8,
        Some(3) => ExtendedColorType::Rgb8,
        _ => ExtendedColorType::Cmyk8,
    })
}

fn upright(art: Art, orientation: Orientation) -> Art {
    let (w, h) = (art.width, art.height);
    let ([a, b, c, d, x, y], is_turned) = match orientation {
        Orientation::NoTransforms => return art,
        Orientation::FlipHorizontal => ([-1.0, 0.0, 0.0, 1.0, w, 0.0], false),
        Orientation::Rotate180 => ([-1.0, 0.0, 0.0, -1.0, w, h], false),
        Orientation::FlipVertical => ([1.0, 0.0, 0.0, -1.0, 0.0, h], false),
        Orientation::Rotate90FlipH => ([0.0, 1.0, 1.0, 0.0, 0.0, 0.0], true),
        Orientation::Rotate90 => ([0.0, 1.0, -1.0, 0.0, h, 0.0], true),
        Orientation::Rotate270FlipH => ([0.0, -1.0, -1.0, 0.0, h, w], true),
        Orientation::Rotate270 => ([0.0, -1.0, 1.0, 0.0, 0.0, w], true),
    };
    let (width, height) = if is_turned { (h, w) } else { (w, h) };
    let items = vec![Item::Art(Arc::new(art), Transform::from_row(a, b, c, d, x, y))];
    Art::new(width, height, ArtContent::Vector(Frame { items }))
}
