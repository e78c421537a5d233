//! Artwork as it was loaded: vectors, a picture, or an SVG that only pixels can show.

use std::sync::{Arc, OnceLock};

use image::{DynamicImage, RgbaImage};
use resvg::tiny_skia::{ColorU8, Pixmap, PixmapPaint};
use usvg::Tree;

use super::{Asset, Frame, Id, Item, Transform};
use crate::base::{Color, Memo};

/// A drawing that spans (0, 0) to (`width`, `height`) in its own units.
pub struct Art {
    pub id: Id,
    pub width: f32,
    pub height: f32,
    pub content: ArtContent,
    /// The project's files that it was made from.
    pub assets: Vec<Asset>,
    /// Whether it is tinted in the colour of the text around it.
    pub follows_text: bool,
    /// What black and white became, each time that it was tinted.
    pub(super) recolorings: Vec<Color>,
    pub(super) tints: Memo<Color, Arc<Art>>,
    pub(super) darkest: OnceLock<f32>,
    pub(super) silhouettes: Memo<Color, Arc<Art>>,
    pub(super) mask: OnceLock<Arc<Art>>,
    pub(super) mean: OnceLock<Color>,
    /// A picture's markup for a screen, by the logarithm of its scale.
    pub reduced: Memo<i32, Option<Arc<str>>>,
}

pub enum ArtContent {
    Vector(Frame),
    Picture(Picture),
    /// An SVG with filters, masks or patterns, which is rasterised at the size that it prints.
    Effects(Effects),
}

impl Art {
    pub fn new(width: f32, height: f32, content: ArtContent) -> Self {
        let (id, assets, recolorings, tints, darkest, silhouettes, mask, mean) = Default::default();
        Self {
            id,
            width,
            height,
            content,
            assets,
            follows_text: false,
            recolorings,
            tints,
            darkest,
            silhouettes,
            mask,
            mean,
            reduced: Memo::default(),
        }
    }

    /// How many recolourings of it are kept with it.
    pub fn versions(&self) -> usize {
        self.tints.count() + self.silhouettes.count()
    }

    pub fn made_from(self, assets: Vec<Asset>) -> Self {
        Self { assets, ..self }
    }

    /// The same drawing under another name, which may depend on more than its files.
    pub fn alias(self: &Arc<Self>, more: Option<Asset>, follows_text: bool) -> Self {
        let frame = Frame { items: vec![Item::Art(self.clone(), Transform::identity())] };
        let assets = self.assets.iter().cloned().chain(more).collect();
        Self {
            assets,
            follows_text,
            ..Self::new(self.width, self.height, ArtContent::Vector(frame))
        }
    }

    /// Whether its units are pixels: it is a picture, perhaps turned upright or named as an icon.
    pub fn is_pixels(&self) -> bool {
        match &self.content {
            ArtContent::Picture(_) => true,
            ArtContent::Vector(frame) => {
                matches!(&frame.items[..], [Item::Art(art, _)] if art.is_pixels())
            }
            ArtContent::Effects(_) => false,
        }
    }
}

/// In sRGB, and without metadata.
pub enum Picture {
    /// Goes into a PDF as it is, without loss.
    Jpeg {
        data: Vec<u8>,
        is_gray: bool,
    },
    /// A JPEG that readers would not agree on, such as one in CMYK. It is converted when it is
    /// needed, since the pixels of a deck of photos would not fit in memory.
    Packed(Box<dyn Fn() -> Option<DynamicImage> + Send + Sync>),
    Pixels(DynamicImage),
}

impl Picture {
    /// It was decoded when it was loaded, so this cannot fail.
    pub fn pixels(&self) -> RgbaImage {
        match self {
            Self::Pixels(pixels) => pixels.to_rgba8(),
            Self::Packed(unpack) => unpack().unwrap_or_default().into_rgba8(),
            Self::Jpeg { data, .. } => {
                image::load_from_memory(data).unwrap_or_default().into_rgba8()
            }
        }
    }
}

pub(super) type Recoloring = Arc<dyn Fn(Color) -> Color + Send + Sync>;

#[derive(Clone)]
pub struct Effects {
    tree: Arc<Tree>,
    /// Applied to its pixels in turn.
    pub(super) tints: Vec<Recoloring>,
}

impl Effects {
    pub fn new(tree: Tree) -> Self {
        Self { tree: Arc::new(tree), tints: Vec::new() }
    }

    pub fn paint(&self, onto: Transform, pixmap: &mut Pixmap) {
        // On a layer of its own, so that neither tints nor blend modes touch what lies below.
        let Some(mut layer) = Pixmap::new(pixmap.width(), pixmap.height()) else { return };
        resvg::render(&self.tree, onto, &mut layer.as_mut());
        for tint in &self.tints {
            for pixel in layer.pixels_mut().iter_mut().filter(|pixel| pixel.alpha() > 0) {
                let old = pixel.demultiply();
                let old = Color { rgb: [old.red(), old.green(), old.blue()], alpha: old.alpha() };
                let Color { rgb: [red, green, blue], alpha } = tint(old);
                *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            }
        }
        if pixmap.data().iter().all(|&byte| byte == 0) {
            *pixmap = layer;
        } else {
            let (paint, in_place) = (PixmapPaint::default(), Transform::identity());
            pixmap.draw_pixmap(0, 0, layer.as_ref(), &paint, in_place, None);
        }
    }

    /// With this many pixels to each of its units.
    pub fn pixels(&self, zoom: f32) -> Option<RgbaImage> {
        let size = self.tree.size();
        let [width, height] =
            [size.width(), size.height()].map(|side| (side * zoom).ceil().max(1.0));
        let mut pixmap = Pixmap::new(width as u32, height as u32)?;
        self.paint(
            Transform::from_scale(width / size.width(), height / size.height()),
            &mut pixmap,
        );
        to_image(pixmap)
    }
}

pub fn to_image(pixmap: Pixmap) -> Option<RgbaImage> {
    RgbaImage::from_raw(pixmap.width(), pixmap.height(), pixmap.take_demultiplied())
}
