//! Sizes and outlines of pieces and paper, as users name them.

use super::Printing;
use crate::base::{Diagnostic, Length, Located, Size, choose, closest, named};
use crate::files::{Entry, is_picture_path};
use crate::tr;

const SMALLEST: Size = Size::mm(3.0, 3.0);
const SMALLEST_PAPER: Size = Size::mm(80.0, 80.0);

pub const PRESETS: [(&str, Trim); 15] = [
    ("poker", Trim::Fixed(Size::mm(63.0, 88.0))),
    ("poker-us", Trim::Fixed(Size::mm(63.5, 88.9))),
    ("bridge", Trim::Fixed(Size::mm(57.2, 88.9))),
    ("mini", Trim::Fixed(Size::mm(44.5, 63.5))),
    ("mini-american", Trim::Fixed(Size::mm(41.0, 63.0))),
    ("mini-euro", Trim::Fixed(Size::mm(44.0, 67.0))),
    ("euro", Trim::Fixed(Size::mm(59.0, 92.0))),
    ("japanese", Trim::Fixed(Size::mm(59.0, 86.0))),
    ("tarot", Trim::Fixed(Size::mm(69.9, 120.7))),
    ("square", Trim::Fixed(Size::mm(63.0, 63.0))),
    ("a5", Trim::Fixed(Size::mm(148.0, 210.0))),
    ("a6", Trim::Fixed(Size::mm(105.0, 148.0))),
    ("a7", Trim::Fixed(Size::mm(74.0, 105.0))),
    ("page", Trim::Page { landscape: false }),
    ("page-landscape", Trim::Page { landscape: true }),
];

pub const PAPERS: [(&str, Size); 5] = [
    ("a4", Size::mm(210.0, 297.0)),
    ("letter", Size::mm(215.9, 279.4)),
    ("a3", Size::mm(297.0, 420.0)),
    ("legal", Size::mm(215.9, 355.6)),
    ("tabloid", Size::mm(279.4, 431.8)),
];

/// The strip at the foot of a page that the footer needs, with some air above it.
const FOOTER_STRIP: Length = Length::mm(5.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trim {
    Fixed(Size),
    /// All that can be printed of one page.
    Page {
        landscape: bool,
    },
}

impl Trim {
    /// A single length is a square's side, a circle's diameter, or a hexagon's width across flats.
    pub fn parse(text: &str, outline: Outline) -> Result<Self, Diagnostic> {
        let Some(mut size) = Size::parse(text) else {
            return Self::named(&text.trim().to_lowercase().replace([' ', '_'], "-")).map_err(|_| {
                let names = PRESETS.map(|(name, _)| name);
                let remedy = match closest(text, names) {
                    Some(likely) => tr!("did you mean `{likely}`?", likely),
                    None => {
                        tr!(
                            "write a size such as \"30x42mm\", or one of these, with -landscape to turn it: {names}",
                            names = names.join(", ")
                        )
                    }
                };
                Diagnostic::error(tr!("unknown size `{text}`", text), remedy).or_retype(text)
            });
        };
        if !SMALLEST.fits_in(size) {
            let remedy = tr!(
                "make it at least {smallest}; a number without a unit is in mm",
                smallest = SMALLEST
            );
            return Err(Diagnostic::error(
                tr!("a piece of {size} is too small to cut", size),
                remedy,
            ));
        }
        let across_corners = size.width * (2.0 / 3.0_f32.sqrt());
        match outline {
            Outline::Hex if size.width == size.height => size.height = across_corners,
            Outline::HexFlat if size.width == size.height => size.width = across_corners,
            _ => {}
        }
        Ok(Self::Fixed(size))
    }

    /// Every name of a fixed size, the commonest first.
    pub fn presets() -> impl Iterator<Item = (String, Size)> {
        let fixed = PRESETS.into_iter().filter_map(|(name, trim)| {
            if let Self::Fixed(size) = trim { Some((name, size)) } else { None }
        });
        fixed.flat_map(|(name, size)| {
            [(name.into(), size), (format!("{name}-landscape"), size.turned())]
        })
    }

    fn named(name: &str) -> Result<Self, Diagnostic> {
        choose("size", name, &PRESETS).or_else(|error| {
            Self::presets()
                .find(|(preset, _)| preset == name)
                .map(|(_, size)| Self::Fixed(size))
                .ok_or(error)
        })
    }

    /// A spelling that `parse` reads back, and that does not depend on the paper.
    pub fn name(self) -> String {
        let mm = |length: Length| (length.to_mm() * 100.0).round() / 100.0;
        match self {
            Self::Fixed(size) => format!("{}x{}mm", mm(size.width), mm(size.height)),
            Self::Page { landscape: false } => "page".into(),
            Self::Page { landscape: true } => "page-landscape".into(),
        }
    }

    pub fn on(self, &Printing { paper, margin, .. }: &Printing) -> Size {
        match self {
            Self::Fixed(size) => size,
            Self::Page { landscape } => {
                let page = if landscape { paper.turned() } else { paper };
                Size::new(page.width - margin * 2.0, page.height - margin * 2.0 - FOOTER_STRIP)
            }
        }
    }
}

named! {
    /// The shape of a piece or a box.
    #[derive(Default)]
    "shape": enum Outline {
        #[default]
        Square = "square",
        Round = "round",
        /// With a corner at the top.
        Hex = "hex",
        /// With a side at the top.
        HexFlat = "hex-flat",
    }
}

/// What a piece is cut to: a named outline, or the one in an SVG file.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub outline: Outline,
    pub contour: Option<Located<String>>,
}

impl Shape {
    pub fn read(entry: Entry) -> Result<Self, Diagnostic> {
        let (span, value) = (entry.span.clone(), entry.into_text()?);
        if is_picture_path(&value) {
            return Ok(Self { contour: Some(Located { value, span }), ..Self::default() });
        }
        let outline =
            Outline::parse(&value).map_err(|error| error.adding(tr!("or name an SVG file")))?;
        Ok(Self { outline, contour: None })
    }
}

/// Reads a paper's name or size, and stands it upright.
pub fn parse_paper(text: &str) -> Result<Size, Diagnostic> {
    let size = Size::parse(text)
        .map_or_else(|| choose("paper", text, &PAPERS), Ok)
        .map_err(|error| error.adding(tr!("or write a size, such as 148x210mm")))?;
    if !SMALLEST_PAPER.fits_in(size) {
        let remedy = tr!(
            "use paper of at least {least}; for a picture of each card, run `cropmark export png`",
            least = SMALLEST_PAPER
        );
        return Err(Diagnostic::error(tr!("paper of {size} is too small", size), remedy));
    }
    Ok(if size.width > size.height { size.turned() } else { size })
}
