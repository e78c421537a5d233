//! `export`: pieces as pictures, for screens, virtual tables and print shops.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::args::{ExportArgs, ExportFormat};
use super::baseline::Baseline;
use super::pipeline::{Drawn, Pipeline};
use super::progress::Progress;
use super::summary::counted;
use crate::base::{Diagnostic, Diagnostics, Length, Size};
use crate::export::image::{Names, Side, pixels_in, png};
use crate::export::manifest::GENERATOR;
use crate::export::output::{Output, Staging, written_earlier};
use crate::export::tts::Table;
use crate::files::slashed;
use crate::game::{Backs, Kind};
use crate::layout::Drawing;

const SAVED_OBJECT: &str = "saved-object.json";
const SHOP_DPI: f32 = 300.0;
/// The shops cut poker cards to this; ours may be a little smaller, and the bleed makes it up.
const SHOP_TRIM: Size = Size::mm(63.5, 88.9);
const SHOP_BLEED: Length = Length::mm(4.0);
/// Pictures in memory at once.
const BATCH: usize = 32;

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

impl ExportFormat {
    fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Tts => "tts",
            Self::Tgc => "tgc",
            Self::Mpc => "mpc",
        }
    }

    fn shop_pixels(self) -> Option<[u32; 2]> {
        match self {
            Self::Tgc => Some([825, 1125]),
            Self::Mpc => Some([822, 1122]),
            _ => None,
        }
    }

    /// What it is limited to, if this piece is not that.
    fn refuses(self, drawing: &Drawing) -> Option<&'static str> {
        let is_card = drawing.component.kind == Kind::Card;
        let is_poker =
            drawing.size.fits_in(SHOP_TRIM) && Size::mm(62.5, 87.9).fits_in(drawing.size);
        match self {
            Self::Tts if !is_card => Some("cards"),
            Self::Tgc | Self::Mpc if !(is_card && is_poker) => Some("upright poker cards"),
            _ => None,
        }
    }
}

pub fn export(args: &ExportArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let (format, mut pipeline) = (args.format, Pipeline::from(&args.input));
    if (args.dpi.is_some() && format != ExportFormat::Png)
        || (args.bleed.is_some() && !matches!(format, ExportFormat::Png | ExportFormat::Svg))
    {
        return Err(Diagnostic::wrong_call(
            format!("`{}` sets its own resolution and bleed", format.name()),
            "leave out --dpi and --bleed",
        )
        .into());
    }
    Baseline::keep_colors(&mut pipeline, diagnostics);
    pipeline.overrides.bleed =
        Some(format.shop_pixels().map_or(args.bleed.unwrap_or_default(), |_| SHOP_BLEED));
    pipeline.overrides.in_full_color = true;
    // Of the ways to print backs, folding is the one that adds no bleed of its own.
    pipeline.overrides.backs =
        Some(if args.input.backs == Some(Backs::None) { Backs::None } else { Backs::Fold });
    let mut folder = pipeline.out_folder(args.out.as_deref());
    folder.extend(args.out.is_none().then(|| format.name()));
    pipeline.draw(diagnostics, |Drawn { game, drawings, .. }, diagnostics| {
        diagnostics.push(game.check_assertions());
        let drawings = suitable(format, &drawings, diagnostics);
        diagnostics.stop_on_errors()?;
        pipeline.check_out_folder(args.out.as_deref(), &folder)?;
        let manifest = format!("{}-manifest.json", format.name());
        // A downloaded manifest may name anything.
        let is_own_kind = |name: &String| {
            [".png", ".svg", SAVED_OBJECT, &manifest].iter().any(|ending| name.ends_with(ending))
        };
        let mut staging = Staging::new(
            &folder,
            written_earlier(&folder, &manifest).into_iter().filter(is_own_kind),
        )?;
        let files = match format {
            ExportFormat::Tts => {
                table(args, &drawings, &game.settings.title.value, &folder, &mut staging)?
            }
            _ => pictures(args, &drawings, &mut staging)?,
        };
        staging
            .add(&Output::json(&manifest, &json!({ "generator": GENERATOR, "files": files }))?)?;
        staging.commit()?;
        Ok(format!(
            "Wrote {} to {}, listed in {manifest}.\n",
            counted(files.len(), "file"),
            folder.display()
        ))
    })
}

fn suitable<'d>(
    format: ExportFormat,
    drawings: &'d [Drawing],
    diagnostics: &mut Diagnostics,
) -> Vec<&'d Drawing<'d>> {
    let mut suitable = Vec::new();
    for drawing in drawings {
        let Some(limit) = format.refuses(drawing) else {
            suitable.push(drawing);
            continue;
        };
        let message = format!(
            "`{}` takes only {limit}, so pieces of `{}` are left out",
            format.name(),
            drawing.component.id
        );
        diagnostics.push(Diagnostic::warning(
            message,
            "export those as png, or choose components with --only",
        ));
    }
    if suitable.is_empty() && !diagnostics.has_errors() {
        diagnostics.push(Diagnostic::error(
            "there is nothing to export",
            "choose another format, or other components",
        ));
    }
    suitable
}

fn pictures<'d>(
    args: &ExportArgs,
    drawings: &[&'d Drawing],
    staging: &mut Staging,
) -> Result<Vec<Listed<'d>>, Diagnostic> {
    let ending = if args.format == ExportFormat::Svg { "svg" } else { "png" };
    let (mut names, mut files, mut jobs) = (Names::default(), Vec::new(), Vec::new());
    for &front in drawings {
        for (drawing, side) in std::iter::once((front, "front"))
            .chain(front.back.as_deref().map(|back| (back, "back")))
        {
            let (component, id) = (front.component.id.as_str(), front.piece.id.as_str());
            for page in 0..drawing.pages.len() {
                let path =
                    names.claim(&[component, id, if side == "back" { side } else { "" }], ending);
                jobs.push((path.clone(), Side::of(drawing, page)));
                files.push(Listed {
                    path,
                    shows: Some(Shown { component, id, side, count: front.copies }),
                });
            }
        }
    }
    let progress = Progress::new("Exporting", jobs.len());
    let render = |(name, side): &(String, Side)| {
        let (canvas, dpi) =
            (side.with_bleed(args.bleed.unwrap_or_default()), args.dpi.map_or(SHOP_DPI, f32::from));
        let bytes = match args.format.shop_pixels() {
            Some(pixels) => {
                let [width, height] =
                    pixels.map(|pixels| Length::pt(pixels as f32 / SHOP_DPI * 72.0));
                png(&side.pixels(Size::new(width, height), pixels)?, SHOP_DPI, false)?
            }
            None if args.format == ExportFormat::Svg => side.svg(canvas)?.into(),
            None => png(&side.pixels(canvas, pixels_in(canvas, dpi))?, dpi, true)?,
        };
        progress.advance();
        Ok(Output { name: name.clone(), bytes })
    };
    for batch in jobs.chunks(BATCH) {
        batch
            .par_iter()
            .map(render)
            .collect::<Result<Vec<Output>, Diagnostic>>()?
            .iter()
            .try_for_each(|output| staging.add(output))?;
    }
    Ok(files)
}

fn table(
    args: &ExportArgs,
    drawings: &[&Drawing],
    title: &str,
    folder: &Path,
    staging: &mut Staging,
) -> Result<Vec<Listed<'static>>, Diagnostic> {
    let local = || {
        format!(
            "file:///{}",
            slashed(&std::path::absolute(folder).unwrap_or_default()).trim_start_matches('/')
        )
    };
    let address = args.url.clone().unwrap_or_else(local).trim_end_matches('/').to_owned() + "/";
    let mut table = Table {
        address: &address,
        names: Names::default(),
        sheets: Vec::new(),
        objects: Vec::new(),
        sheet_count: 0,
    };
    let mut decks: Vec<Vec<&Drawing>> = Vec::new();
    for &card in drawings {
        match decks.iter_mut().find(|deck| {
            std::ptr::eq(deck[0].component, card.component) && deck[0].size == card.size
        }) {
            Some(deck) => deck.push(card),
            None => decks.push(vec![card]),
        }
    }
    decks.iter().try_for_each(|deck| table.add_deck(deck))?;
    table.sheets.push(Output::json(
        SAVED_OBJECT,
        &json!({ "SaveName": title, "ObjectStates": table.objects }),
    )?);
    table.sheets.iter().try_for_each(|output| staging.add(output))?;
    Ok(table.sheets.into_iter().map(|output| Listed { path: output.name, shows: None }).collect())
}
