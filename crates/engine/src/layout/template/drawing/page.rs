//! How a drawing's page lies on a piece or in a box: at what scale, and with how much bleed.

use crate::base::{Diagnostic, Diagnostics, Length, Size};
use crate::files::Table;
use crate::layout::art::design::Design;
use crate::scene::{Region, Transform};
use crate::tr;

/// What a pixel is in Inkscape, in Illustrator and Figma, in printers' templates, and where it is a mm.
const DPI: [f32; 5] = [96.0, 72.0, 300.0, 600.0, 25.4];
/// In mm. A poker card of 2.5×3.5 in on 63×88 mm loses less.
const UNNOTICED: f32 = 0.6;
const BLEEDS: std::ops::RangeInclusive<f32> = 0.9..=6.5;
const USUAL_BLEEDS: [f32; 2] = [3.0, 3.175];

/// What a template is to fill.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    /// With the bleed that its art is said to have.
    Piece(Size, Option<Length>),
    /// A box, with the width and height that it is given.
    Part([Option<Length>; 2]),
    /// A box whose size is known only once it is placed.
    Unknown,
}

pub struct Page {
    /// The mm that one of its pixels takes.
    pub scale: f32,
    /// The piece or box, in mm. The page's middle lies on its middle.
    pub room: Region,
    size: [f32; 2],
}

impl Room {
    pub fn of_box(keys: &Table) -> Self {
        let side = |name: &str| match keys.entries.iter().find(|(key, _)| &**key == name) {
            None => Some(None),
            Some((_, entry)) => match entry.clone().into_text().ok()?.as_str() {
                "" | "auto" | "none" => None,
                text => Length::parse(text).ok().map(Some),
            },
        };
        side("width").zip(side("height")).map_or(Self::Unknown, |sides| Self::Part(sides.into()))
    }
}

impl Page {
    pub fn fit(
        design: &Design,
        room: Room,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let ([width, height], own) = (design.size, 25.4 / DPI[0]);
        let (size, scale) = match room {
            Room::Piece(size, bleed) => (size, scale_on_piece(design, size, bleed, warnings)),
            Room::Part([Some(across), Some(down)]) => {
                let size = Size::new(across, down);
                (size, covering(design, size, 0.0))
            }
            Room::Part([across, down]) => {
                let scale = across
                    .map(|side| side.to_mm() / width)
                    .or(down.map(|side| side.to_mm() / height));
                let scale = scale.unwrap_or(own);
                (Size::mm(width * scale, height * scale), Some(scale))
            }
            Room::Unknown => {
                let message =
                    tr!("the box that uses this drawing has no fixed size to scale it to");
                let remedy = tr!("give that box a `width` or a `height` in mm, or neither");
                return Err(Diagnostic::error(message, remedy).at(&design.span));
            }
        };
        let room = Region::of(size);
        let scale = scale.unwrap_or_else(|| {
            let shape = match design.has_units {
                true => Size::mm(width * own, height * own).to_string(),
                false => format!("{width:.0}×{height:.0}"),
            };
            let message = tr!("this drawing of {shape} has another shape than {size}, so it leaves a margin", shape, size);
            let remedy = tr!("give its page that shape, or change `size`; if the page has bleed, say how much with `art_bleed`");
            warnings.push(Diagnostic::warning(message, remedy).at(&design.span));
            (room.width / width).min(room.height / height)
        });
        Ok(Self { scale, room, size: design.size })
    }

    pub fn onto_room(&self) -> Transform {
        let ([width, height], middle) =
            (self.size.map(|side| side * self.scale), self.room.center());
        Transform::from_scale(self.scale, self.scale)
            .post_translate(middle.x - width / 2.0, middle.y - height / 2.0)
    }

    /// The part of the page that is on the piece.
    pub fn trim(&self) -> Region {
        let [width, height] = self.size;
        let [across, down] = [(width, self.room.width), (height, self.room.height)]
            .map(|(page, room)| ((page - room / self.scale) / 2.0).max(0.0));
        Region { x: 0.0, y: 0.0, width, height }.inset([down, across, down, across])
    }

    /// Whether an area of the page takes in all of the piece.
    pub fn covers_room(&self, area: Region) -> bool {
        let insets = self.room.insets_in(area.transformed(self.onto_room()));
        insets.iter().all(|inset| *inset > -Length::TOLERANCE.to_mm())
    }
}

/// The scale at which it covers a size and this much bleed, if it has that shape.
fn covering(design: &Design, size: Size, bleed: f32) -> Option<f32> {
    let (scale, excess) = cover(design, size, bleed);
    (excess <= UNNOTICED).then_some(scale)
}

/// A scale, and the mm that are too many at it.
fn cover(design: &Design, size: Size, bleed: f32) -> (f32, f32) {
    let ([width, height], room) = (design.size, Region::of(size).inset([-bleed; 4]));
    let scale = (room.width / width).max(room.height / height);
    (scale, (width * scale - room.width).max(height * scale - room.height))
}

fn scale_on_piece(
    design: &Design,
    size: Size,
    bleed: Option<Length>,
    warnings: &mut Diagnostics,
) -> Option<f32> {
    let ([width, height], room) = (design.size, Region::of(size));
    let scales = DPI[..if design.has_units { 1 } else { DPI.len() }].iter().map(|dpi| 25.4 / dpi);
    let mut margins = scales.map(|scale| {
        (scale, (width * scale - room.width) / 2.0, (height * scale - room.height) / 2.0)
    });
    let is_true_size =
        margins.clone().any(|(_, across, down)| across.abs().max(down.abs()) <= UNNOTICED);
    if let Some(bleed) = bleed.filter(|_| !is_true_size) {
        return covering(design, size, bleed.to_mm());
    }
    let has_bleed = |&(_, across, down): &(f32, f32, f32)| {
        BLEEDS.contains(&across) && (across - down).abs() <= UNNOTICED / 2.0
    };
    let (same_shape, excess) = (covering(design, size, 0.0), cover(design, size, 0.0).1);
    let Some((scale, across, down)) = margins.find(has_bleed).filter(|_| !is_true_size) else {
        return same_shape;
    };
    if same_shape.is_none() || excess > (across - down).abs() * 2.0 + 0.1 {
        return Some(scale);
    }
    // A square with bleed is a square still.
    if USUAL_BLEEDS.iter().any(|usual| (usual - across).abs() < 0.1) {
        let bleed = Length::mm(across);
        let message = tr!(
            "this drawing is scaled down to {size}, but its outer {bleed} may be meant as bleed",
            size,
            bleed
        );
        let remedy = tr!(
            "write art_bleed = \"{bleed}\" on the component if so, or else art_bleed = 0",
            bleed
        );
        warnings.push(Diagnostic::warning(message, remedy).at(&design.span));
    }
    same_shape
}
