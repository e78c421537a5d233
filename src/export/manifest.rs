//! `manifest.json`: where every piece went. Scripts rely on its keys, so they may only be added to.

use serde::Serialize;

use crate::impose::{Page, Placement, PrintFile};

#[derive(Serialize)]
pub struct Manifest<'a> {
    generator: &'static str,
    game: &'a str,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    stock: &'static str,
    pages: Vec<PageEntry<'a>>,
}

#[derive(Serialize)]
struct PageEntry<'a> {
    width: f64,
    height: f64,
    pieces: Vec<Piece<'a>>,
}

#[derive(Serialize)]
struct Piece<'a> {
    component: &'a str,
    id: &'a str,
    kind: &'static str,
    side: &'static str,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    rotation: u16,
    shape: &'static str,
    /// Which page of a sheet that has several, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
}

pub const GENERATOR: &str = "cropmark";

impl<'a> Manifest<'a> {
    /// Each file comes with its name.
    pub fn new(game: &'a str, files: impl Iterator<Item = (&'a str, &'a PrintFile<'a>)>) -> Self {
        let file = |(path, file): (&'a str, &'a PrintFile)| File {
            path,
            stock: file.stock.name(),
            pages: file.pages.iter().map(page).collect(),
        };
        Self { generator: GENERATOR, game, files: files.map(file).collect() }
    }
}

fn page<'a>(page: &'a Page) -> PageEntry<'a> {
    let pieces = page.placements.iter().map(piece).collect();
    PageEntry {
        width: rounded(page.size.width.to_mm()),
        height: rounded(page.size.height.to_mm()),
        pieces,
    }
}

fn piece<'a>(
    Placement { drawing, is_back, page, region, quarter_turns }: &'a Placement,
) -> Piece<'a> {
    Piece {
        component: &drawing.component.id,
        id: &drawing.piece.id,
        kind: drawing.component.kind.name(),
        side: if *is_back { "back" } else { "front" },
        x: rounded(region.x),
        y: rounded(region.y),
        width: rounded(region.width),
        height: rounded(region.height),
        rotation: u16::from(*quarter_turns) * 90,
        shape: drawing.piece.outline.name(),
        page: (drawing.pages.len() > 1).then_some(page + 1),
    }
}

fn rounded(mm: f32) -> f64 {
    (f64::from(mm) * 1000.0).round() / 1000.0
}
