//! `[print]`: the paper, and how pieces go onto it.

use super::settings::length_within;
use super::{Overrides, parse_paper};
use crate::base::{Diagnostic, Diagnostics, Length, Size, choose};
use crate::files::{Entry, Table};

const MOST_BLEED: Length = Length::mm(10.0);
const MOST_DRIFT: Length = Length::mm(10.0);

#[derive(Clone, Debug)]
pub struct Printing {
    /// Upright: never wider than tall.
    pub paper: Size,
    /// The edge of the paper that stays blank.
    pub margin: Length,
    /// How far fills and art run past the trim.
    pub bleed: Length,
    /// Between neighbouring pieces, outside their bleed.
    pub gutter: Length,
    pub guides: Vec<Guide>,
    pub backs: Backs,
    pub flip: Flip,
    /// How far backs are moved right and down, to make up for the printer.
    pub back_offset: [Length; 2],
    /// How far the tiles of a large board lie over one another.
    pub overlap: Length,
    pub save_ink: bool,
    /// Whether a machine cuts the sheets.
    pub cutter: bool,
    /// Whether trim, safe zone and boxes are drawn over the pieces.
    pub proof: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backs {
    None,
    Duplex,
    Fold,
}

/// The edge that a duplex printer turns the sheet over on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flip {
    Long,
    Short,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guide {
    Frame,
    Marks,
    Corners,
    Lines,
    None,
}

impl Backs {
    const ALL: [Self; 3] = [Self::None, Self::Duplex, Self::Fold];

    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Duplex => "duplex",
            Self::Fold => "fold",
        }
    }

    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        choose("way to print backs", text, &Self::ALL.map(|backs| (backs.name(), backs)))
    }
}

impl Flip {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        choose("edge", text, &[("long", Self::Long), ("short", Self::Short)])
    }
}

impl Guide {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let guides = [
            ("frame", Self::Frame),
            ("marks", Self::Marks),
            ("corners", Self::Corners),
            ("lines", Self::Lines),
            ("none", Self::None),
        ];
        choose("cut guide", text, &guides)
    }
}

pub fn parse_bleed(text: &str) -> Result<Length, Diagnostic> {
    length_within(text, Length::ZERO, MOST_BLEED)
}

impl Printing {
    /// These are plain values, since expressions can see the size of a page.
    pub fn read(print: &mut Table, overrides: &Overrides, errors: &mut Diagnostics) -> Self {
        let paper = print.read("paper", errors, |entry| parse_paper(&entry.into_text()?));
        let paper = overrides.paper.or(paper).unwrap_or(Size::mm(210.0, 297.0));
        let space =
            |entry: Entry| length_within(&entry.into_text()?, Length::ZERO, paper.width * 0.2);
        let bleed = print.read("bleed", errors, |entry| parse_bleed(&entry.into_text()?));
        let guides = print.read("guides", errors, |entry| {
            entry.into_texts()?.iter().map(|text| Guide::parse(text)).collect()
        });
        let backs = print.read("backs", errors, |entry| Backs::parse(&entry.into_text()?));
        let flip = print.read("flip", errors, |entry| Flip::parse(&entry.into_text()?));
        let mut flag = |key: &'static str| print.read(key, errors, Entry::into_bool) == Some(true);
        let (save_ink, cutter) = (
            (flag("save_ink") || overrides.save_ink) && !overrides.in_full_color,
            flag("cutter") || overrides.cutter,
        );
        // A machine needs no guides, and might take them for its own marks.
        let usual_guides =
            if cutter { vec![Guide::None] } else { vec![Guide::Frame, Guide::Marks] };
        Self {
            overlap: print.read("overlap", errors, space).unwrap_or(Length::mm(10.0)),
            save_ink,
            cutter,
            proof: overrides.proof,
            paper,
            margin: print.read("margin", errors, space).unwrap_or(Length::mm(5.0)),
            bleed: overrides.bleed.or(bleed).unwrap_or_default(),
            gutter: print.read("gutter", errors, space).unwrap_or_default(),
            guides: overrides.guides.clone().or(guides).unwrap_or(usual_guides),
            backs: overrides.backs.or(backs).or(overrides.backs_on_table).unwrap_or(Backs::None),
            flip: overrides.flip.or(flip).or(overrides.flip_on_table).unwrap_or(Flip::Long),
            back_offset: print.read("back_offset", errors, read_offset).unwrap_or_default(),
        }
    }
}

fn read_offset(entry: Entry) -> Result<[Length; 2], Diagnostic> {
    let drift = |text: &str| length_within(text, MOST_DRIFT * -1.0, MOST_DRIFT);
    match &entry.into_texts()?[..] {
        [right, down] => Ok([drift(right)?, drift(down)?]),
        _ => Err(Diagnostic::error(
            "an offset is two lengths",
            "write [right, down] in mm, such as [1.5, -1]",
        )),
    }
}
