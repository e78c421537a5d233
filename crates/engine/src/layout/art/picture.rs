//! The one decoder of PNG, JPEG and WebP. What leaves it is upright, in sRGB, and without metadata.

use std::fmt::Display;
use std::io::Cursor;
use std::sync::Arc;

use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Limits};
use moxcms::ColorProfile;

use super::jpeg::Jpeg;
use super::profile::{self, Conversion};
use crate::base::Diagnostic;
use crate::scene::{Art, ArtContent, Frame, Item, Picture, Transform};
use crate::tr;

const LONGEST_SIDE: u32 = 20_000;
/// Once decoded.
const MOST_MEGABYTES: u64 = 400;

/// Formats that are not read, each with where its files have which bytes.
const OTHER_FORMATS: [(&str, usize, &[u8]); 15] = [
    ("GIF", 0, b"GIF8"),
    ("BMP", 0, b"BM"),
    ("TIFF", 0, b"II*\0"),
    ("TIFF", 0, b"MM\0*"),
    ("PSD", 0, b"8BPS"),
    ("XCF", 0, b"gimp xcf"),
    ("PDF", 0, b"%PDF"),
    ("EPS", 0, b"%!PS"),
    ("EPS", 0, b"\xc5\xd0\xd3\xc6"),
    ("AVIF", 4, b"ftypavi"),
    ("HEIC", 4, b"ftyphe"),
    ("HEIC", 4, b"ftypmif1"),
    ("JPEG XL", 0, b"\xff\x0a"),
    ("JPEG XL", 4, b"JXL "),
    ("JPEG 2000", 4, b"jP  "),
];

pub enum Unreadable {
    TooLarge,
    Animated,
    OtherFormat,
    Profile,
    Damaged(String),
}

impl Unreadable {
    pub fn damaged(error: impl Display) -> Self {
        Self::Damaged(error.to_string().trim().into())
    }
}

impl From<ImageError> for Unreadable {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            _ => Self::damaged(error),
        }
    }
}

/// Whether these are the bytes of a picture in any format, whatever their file is called.
pub fn is_picture(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok() || other_format(bytes).is_some()
}

fn other_format(bytes: &[u8]) -> Option<&'static str> {
    let is_there = |at: usize, mark: &[u8]| bytes.get(at..at + mark.len()) == Some(mark);
    OTHER_FORMATS.iter().find(|(_, at, mark)| is_there(*at, mark)).map(|(name, ..)| *name)
}

/// The art's units are pixels.
pub fn load(bytes: &[u8], name: &str) -> Result<Art, Diagnostic> {
    decode(bytes).map_err(|problem| {
        let save_again = tr!("save it again as PNG, JPEG, WebP or SVG").to_owned();
        let (reason, remedy) = match (problem, other_format(bytes)) {
            (Unreadable::TooLarge, _) => (
                tr!("it is too large").into(),
                tr!(
                    "scale it down: the limit is {side} pixels a side and {size} MB",
                    side = LONGEST_SIDE,
                    size = MOST_MEGABYTES
                ),
            ),
            (Unreadable::Animated, _) => (
                tr!("it is animated").into(),
                tr!("save the frame that you want as a picture of its own").into(),
            ),
            (Unreadable::Profile, _) => (
                tr!("its colour profile is damaged, or of a kind that cannot be applied").into(),
                tr!("convert it to sRGB in your drawing program, and save it again").into(),
            ),
            (Unreadable::Damaged(error), _) => (error, save_again),
            (Unreadable::OtherFormat, Some(format)) => {
                (tr!("it is in the {format} format", format), save_again)
            }
            (Unreadable::OtherFormat, None) if bytes.trim_ascii_start().starts_with(b"<") => (
                tr!("it is a web page or an SVG").into(),
                tr!("download the picture itself, or if it is an SVG, end its name in .svg").into(),
            ),
            (Unreadable::OtherFormat, None) => {
                (tr!("it is not a PNG, JPEG or WebP file").into(), save_again)
            }
        };
        Diagnostic::error(tr!("cannot read the picture `{name}`: {reason}", name, reason), remedy)
    })
}

fn decode(bytes: &[u8]) -> Result<Art, Unreadable> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => {
            let jpeg = Jpeg::read(bytes)?;
            let (size, exif) = (jpeg.size, jpeg.exif.clone());
            Ok(upright(jpeg.into_picture()?, size, exif))
        }
        Ok(ImageFormat::Png) => {
            let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits())?;
            from_decoder(Box::new(decoder), profile::implied_by_png(bytes))
        }
        Ok(ImageFormat::WebP) => match WebPDecoder::new(Cursor::new(bytes))? {
            decoder if decoder.has_animation() => Err(Unreadable::Animated),
            decoder => from_decoder(Box::new(decoder), None),
        },
        _ => Err(Unreadable::OtherFormat),
    }
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_MEGABYTES * 1_000_000);
    limits
}

pub fn check_size((width, height): (u32, u32), bytes: u64) -> Result<(), Unreadable> {
    limits().check_dimensions(width, height)?;
    Ok(limits().reserve(bytes)?)
}

/// `implied` holds if the picture has no profile.
fn from_decoder(
    mut decoder: Box<dyn ImageDecoder + '_>,
    implied: Option<ColorProfile>,
) -> Result<Art, Unreadable> {
    let size = decoder.dimensions();
    check_size(size, decoder.total_bytes())?;
    let exif = decoder.exif_metadata().ok().flatten();
    let profile = decoder.icc_profile()?.map(|icc| profile::read(&icc)).transpose()?.or(implied);
    let mut pixels = DynamicImage::from_decoder(decoder)?;
    if let Some(profile) = profile {
        let colors = if pixels.color().has_color() { 3 } else { 1 };
        if let Some(conversion) = Conversion::new(profile, colors)? {
            pixels = conversion.apply(pixels).ok_or(Unreadable::Profile)?;
        }
    }
    Ok(upright(Picture::Pixels(pixels), size, exif))
}

/// Turns the picture as its camera says, without touching its pixels.
fn upright(picture: Picture, (width, height): (u32, u32), exif: Option<Vec<u8>>) -> Art {
    let (w, h) = (width as f32, height as f32);
    let art = Art::new(w, h, ArtContent::Picture(picture));
    let exif = exif.unwrap_or_default();
    // A JPEG has this before its tags, and some programs carry it over to other formats.
    let tags = exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif);
    let ([a, b, c, d, x, y], is_turned) = match Orientation::from_exif_chunk(tags) {
        None | Some(Orientation::NoTransforms) => return art,
        Some(Orientation::FlipHorizontal) => ([-1.0, 0.0, 0.0, 1.0, w, 0.0], false),
        Some(Orientation::Rotate180) => ([-1.0, 0.0, 0.0, -1.0, w, h], false),
        Some(Orientation::FlipVertical) => ([1.0, 0.0, 0.0, -1.0, 0.0, h], false),
        Some(Orientation::Rotate90FlipH) => ([0.0, 1.0, 1.0, 0.0, 0.0, 0.0], true),
        Some(Orientation::Rotate90) => ([0.0, 1.0, -1.0, 0.0, h, 0.0], true),
        Some(Orientation::Rotate270FlipH) => ([0.0, -1.0, -1.0, 0.0, h, w], true),
        Some(Orientation::Rotate270) => ([0.0, -1.0, 1.0, 0.0, 0.0, w], true),
    };
    let (width, height) = if is_turned { (h, w) } else { (w, h) };
    let items = vec![Item::Art(Arc::new(art), Transform::from_row(a, b, c, d, x, y))];
    Art::new(width, height, ArtContent::Vector(Frame { items }))
}
