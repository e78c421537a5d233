//! Pieces as pictures, for screens, virtual tables and print shops.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::image::{Names, Side, pixels_in, png};
use super::manifest::GENERATOR;
use super::raster::without_halo;
use super::{OutputSet, credits, tts};
use crate::base::{Diagnostic, Diagnostics, Length, Phrase, Size};
use crate::files::Output;
use crate::game::{Backs, Game, Kind, Options};
use crate::scene::Drawing;
use crate::tr;

const USUAL_DPI: f32 = 300.0;
/// The shops cut poker cards to this; ours may be a little smaller, and the bleed makes it up.
const SHOP_TRIM: Size = Size::mm(63.5, 88.9);
const SHOP_BLEED: Length = Length::mm(4.0);
/// Pictures in memory at once.
const BATCH: usize = 32;

#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    /// In English, to be translated where it is shown.
    pub about: Phrase,
    target: Target,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Png,
    Svg,
    Table,
    /// With the pixels that it wants for a card.
    Shop([u32; 2]),
}

pub const FORMATS: [Format; 5] = [
    Format { name: "png", about: Phrase("A picture of each piece"), target: Target::Png },
    Format { name: "svg", about: Phrase("The same, as vector art"), target: Target::Svg },
    Format { name: "tts", about: Phrase("Decks for Tabletop Simulator"), target: Target::Table },
    Format {
        name: "tgc",
        about: Phrase("Poker cards for The Game Crafter"),
        target: Target::Shop([825, 1125]),
    },
    Format {
        name: "mpc",
        about: Phrase("Poker cards for MakePlayingCards"),
        target: Target::Shop([822, 1122]),
    },
];

pub struct Export {
    pub format: Format,
    pub dpi: Option<u16>,
    /// The URL of the folder that the files will be in.
    pub address: String,
}

/// Takes each file as soon as it is made, since all together may not fit in memory.
pub type Sink<'s> = dyn FnMut(Output) -> Result<(), Diagnostic> + 's;

/// A file, as the export's manifest lists it.
#[derive(Serialize)]
struct Listed<'l> {
    path: String,
    #[serde(flatten)]
    shows: Option<Shown<'l>>,
}

#[derive(Serialize)]
struct Shown<'l> {
    component: &'l str,
    id: &'l str,
    side: &'static str,
    count: usize,
}

impl Export {
    /// The `given` options, as the pieces must be drawn for this format.
    pub(crate) fn options(&self, given: &Options) -> Result<Options, Diagnostic> {
        let Format { name, target, .. } = self.format;
        if (self.dpi.is_some() && target != Target::Png)
            || (given.bleed.is_some() && !matches!(target, Target::Png | Target::Svg))
        {
            let message = tr!("`{name}` sets its own resolution and bleed", name);
            return Err(Diagnostic::wrong_call(message, tr!("leave out --dpi and --bleed")));
        }
        let bleed =
            if let Target::Shop(_) = target { SHOP_BLEED } else { given.bleed.unwrap_or_default() };
        // Of the ways to print backs, folding is the one that adds no bleed of its own.
        let backs = given.backs.filter(|&backs| backs == Backs::None).unwrap_or(Backs::Fold);
        Ok(Options { bleed: Some(bleed), backs: Some(backs), in_full_color: true, ..given.clone() })
    }

    pub(crate) fn needs_address(&self) -> bool {
        self.format.target == Target::Table
    }

    /// Warns of the others.
    pub(crate) fn suitable<'d>(
        &self,
        drawings: &'d [Drawing],
        diagnostics: &mut Diagnostics,
    ) -> Vec<&'d Drawing<'d>> {
        let is_suitable = |Drawing { component, size, .. }: &&Drawing| {
            let (is_card, is_poker) = (
                component.kind == Kind::Card,
                size.fits_in(SHOP_TRIM) && Size::mm(62.5, 87.9).fits_in(*size),
            );
            let (name, id) = (self.format.name, &component.id);
            let message = match self.format.target {
                Target::Table if !is_card => {
                    tr!("`{name}` takes only cards, so pieces of `{id}` are left out", name, id)
                }
                Target::Shop(_) if !(is_card && is_poker) => tr!(
                    "`{name}` takes only upright poker cards, so pieces of `{id}` are left out",
                    name,
                    id
                ),
                _ => return true,
            };
            diagnostics.push(Diagnostic::warning(
                message,
                tr!("export those as png, or choose components with --only"),
            ));
            false
        };
        let suitable: Vec<&Drawing> = drawings.iter().filter(is_suitable).collect();
        if suitable.is_empty() && !diagnostics.has_errors() {
            diagnostics.push(Diagnostic::error(
                tr!("there is nothing to export"),
                tr!("choose another format, or other components"),
            ));
        }
        suitable
    }

    /// Gives the number of the manifest's `files`. `advance` is told how many there will be.
    pub(crate) fn write(
        &self,
        game: &Game,
        drawings: &[&Drawing],
        advance: &(dyn Fn(usize) + Sync),
        sink: &mut Sink,
    ) -> Result<usize, Diagnostic> {
        let mut files = Vec::new();
        if self.format.target == Target::Table {
            for output in tts::files(drawings, &game.settings.title.value, &self.address)? {
                files.push(Listed { path: output.name.clone(), shows: None });
                sink(output)?;
            }
        } else {
            let (listed, sides) = self.sides(drawings);
            let render = |(file, side): (&Listed, &Side)| {
                advance(sides.len());
                Ok(Output::new(&file.path, self.render(side, game.settings.printing.bleed)?))
            };
            for (listed, sides) in listed.chunks(BATCH).zip(sides.chunks(BATCH)) {
                let outputs: Result<Vec<Output>, Diagnostic> =
                    listed.par_iter().zip(sides).map(render).collect();
                outputs?.into_iter().try_for_each(&mut *sink)?;
            }
            files = listed;
        }
        let set = OutputSet::Export(self.format.name);
        let mut manifest = json!({ "generator": GENERATOR, "files": files });
        let pages = drawings.iter().flat_map(|front| front.sides()).flat_map(|side| &side.pages);
        let (frames, pieces) = (pages.map(|page| &**page), drawings.iter().copied());
        if let Some(credits) = credits::file(&set.credits_name(1), frames, pieces) {
            manifest["credits"] = json!(credits.name);
            sink(credits)?;
        }
        sink(Output::json(&set.manifest_name(), &manifest)?)?;
        Ok(files.len())
    }

    fn sides<'d>(&self, drawings: &[&'d Drawing]) -> (Vec<Listed<'d>>, Vec<Side>) {
        let ending = if self.format.target == Target::Svg { "svg" } else { "png" };
        let (mut names, mut files, mut sides) = (Names::default(), Vec::new(), Vec::new());
        for &front in drawings {
            let (component, id, count) = (&*front.component.id, &*front.piece.id, front.copies);
            for (drawing, side) in front.sides().zip(["front", "back"]) {
                for page in 0..drawing.pages.len() {
                    let path = names
                        .claim(&[component, id, if side == "back" { side } else { "" }], ending);
                    files.push(Listed { path, shows: Some(Shown { component, id, side, count }) });
                    sides.push(Side::of(drawing, page));
                }
            }
        }
        (files, sides)
    }

    fn render(&self, side: &Side, bleed: Length) -> Result<Vec<u8>, Diagnostic> {
        let (canvas, dpi) = (side.with_bleed(bleed), self.dpi.map_or(USUAL_DPI, f32::from));
        match self.format.target {
            Target::Shop(pixels) => {
                let [width, height] = pixels.map(|pixels| Length::pt(pixels as f32 / dpi * 72.0));
                png(&side.pixels(Size::new(width, height), pixels)?, dpi, false)
            }
            Target::Svg => Ok(side.svg(canvas)?.into()),
            _ => png(&without_halo(side.pixels(canvas, pixels_in(canvas, dpi))?), dpi, true),
        }
    }
}
