//! A new game around a folder of finished pictures.

use std::collections::BTreeMap;

use super::{Starter, Trial};
use crate::base::{Diagnostic, Diagnostics, Length, ProjectPath, Size, counted};
use crate::files::{GAME_FILE, Project};
use crate::game::expr::as_it_stands;
use crate::game::{Trim, folder};
use crate::layout::measure;
use crate::tr;
use crate::world::World;

/// Where a folder from elsewhere is copied to.
const COPY: &str = "cards";
/// None, and the two that print shops ask for.
const BLEEDS: [(&str, f32); 3] = [("", 0.0), ("0.125in", 3.175), ("3mm", 3.0)];
const RESOLUTIONS: [f32; 3] = [300.0, 600.0, 96.0];
/// In mm.
const NEAR: f32 = 0.3;

impl Starter {
    /// `world` is the folder of pictures and `home` the new game's. `within` is the path from that to it, if it lies inside.
    pub fn of_pictures(
        world: &dyn World,
        home: &dyn World,
        within: Option<&str>,
    ) -> Result<Self, Diagnostics> {
        if within == Some("") {
            let message = tr!(
                "the pictures are in the game's own folder, where its outputs would count among them"
            );
            return Err(
                Diagnostic::error(message, tr!("start the game in the folder above them")).into()
            );
        }
        let project = Project::new(world, GAME_FILE);
        let mut left_out = Diagnostics::default();
        let pictures = folder::pictures(&project, &ProjectPath::ROOT, &mut left_out);
        let fronts = Vec::from_iter(pictures.iter().filter(|picture| !picture.is_back));
        let Some(first) = fronts.first() else {
            let message = tr!("`{path}` gives no pieces", path = project.name(&ProjectPath::ROOT));
            left_out
                .push(Diagnostic::error(message, tr!("put PNG, JPEG, WebP or SVG files in it")));
            return Err(left_out);
        };
        let (size, bleed) = likely_size(measure(&project, &first.path)?);
        let (file, mut copies) = (within.unwrap_or(COPY).to_owned(), BTreeMap::new());
        if within.is_none() {
            if !Project::new(home, GAME_FILE).list(&ProjectPath::new(COPY))?.is_empty() {
                let message = tr!("`{file}` is there already", file = home.name(COPY));
                return Err(Diagnostic::error(
                    message,
                    tr!("move it away, or choose another folder"),
                )
                .into());
            }
            for picture in &pictures {
                copies.insert(format!("{COPY}/{}", picture.path), project.bytes(&picture.path)?);
            }
        }
        let source = toml::Value::from(as_it_stands(&file));
        let mut game = format!(
            "format = 1\n\n[game]\ntitle = \"My game\"\n\n[[deck]]\nid = \"cards\"\nsource = {source}\nsize = \"{size}\"\n"
        );
        let mut notes = vec![tr!(
            "Found {fronts}, and guessed from the first that their size is {size}.",
            fronts = counted(fronts.len(), "card"),
            size
        )];
        if !bleed.is_empty() {
            game += &format!("art_bleed = \"{bleed}\"\n");
            notes.push(tr!("They seem to have {bleed} of bleed, which `art_bleed` says.", bleed));
        }
        notes.extend(left_out.briefs());
        Trial { home, copies: &copies, game: game.clone() }.build()?;
        Ok(Self { game, file, notes, copies })
    }
}

/// The `size` and `art_bleed` of a picture of so many pixels.
fn likely_size([width, height]: [f32; 2]) -> (String, &'static str) {
    let error = |size: Size, bleed: f32, mm_per_pixel: f32| {
        let off =
            |side: Length, pixels: f32| (side.to_mm() + 2.0 * bleed - pixels * mm_per_pixel).abs();
        off(size.width, width).max(off(size.height, height))
    };
    let sizes =
        || Trim::presets().filter(|(_, size)| (size.width > size.height) == (width > height));
    for dpi in RESOLUTIONS {
        let ways = sizes().flat_map(|(name, size)| {
            BLEEDS.map(|(bleed, mm)| (error(size, mm, 25.4 / dpi), name.clone(), bleed))
        });
        if let Some((_, name, bleed)) =
            ways.filter(|way| way.0 < NEAR).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            return (name, bleed);
        }
    }
    // At an unknown resolution only the shape tells, and most cards are as long as a poker card.
    let poker = sizes().next().map_or(88.0, |(_, size)| size.width.max(size.height).to_mm());
    let scale = poker / width.max(height);
    let same_shape = sizes().next().filter(|&(_, size)| error(size, 0.0, scale) < NEAR);
    (
        same_shape.map_or_else(
            || format!("{:.1}x{:.1}mm", width * scale, height * scale),
            |(name, _)| name,
        ),
        "",
    )
}
