//! What the sheets hold, and how they are to be printed and cut.

use std::sync::Arc;

use serde::Serialize;

use super::{Placement, PrintFile};
use crate::base::Size;
use crate::game::{Backs, Kind, Settings};

pub struct Summary {
    pub title: String,
    pub paper: Size,
    pub files: Vec<FileSummary>,
    /// The edge to flip on, if both sides are printed.
    pub duplex_edge: Option<&'static str>,
    /// Whether some piece has its back beside it.
    pub has_folded_backs: bool,
    /// Whether some sheet has bands that are cut apart first.
    pub has_partings: bool,
    /// Each board that takes several sheets, with their columns and rows.
    pub tiled: Vec<(Arc<str>, [u16; 2])>,
}

/// Scripts rely on these keys, so they may only be added to.
#[derive(Serialize)]
pub struct FileSummary {
    pub stock: String,
    pub sheets: usize,
    /// A reference sheet is one piece, however many pages it runs to.
    pub pieces: usize,
    #[serde(skip)]
    pub kinds: [(&'static str, usize); Kind::ALL.len()],
}

fn counted<'f>(file: &'f PrintFile) -> impl Iterator<Item = &'f Placement<'f>> {
    file.pages.iter().flat_map(|page| &page.placements).filter(|placed| placed.is_counted())
}

impl Summary {
    pub(crate) fn of(files: &[PrintFile], Settings { title, printing, .. }: &Settings) -> Self {
        let file = |file: &PrintFile| FileSummary {
            stock: file.stock.name().into(),
            sheets: file.pages.iter().filter(|page| !page.is_reverse).count(),
            pieces: counted(file).count(),
            kinds: Kind::ALL.map(|kind| {
                (
                    kind.name(),
                    counted(file).filter(|placed| placed.drawing.component.kind == kind).count(),
                )
            }),
        };
        let tiled =
            |placed: &Placement| Some((placed.drawing.piece.label.clone(), placed.tile?.grid));

        Self {
            title: title.value.clone(),
            paper: printing.paper,
            files: files.iter().map(file).collect(),
            duplex_edge: (printing.backs == Backs::Duplex).then_some(printing.flip.name()),
            has_folded_backs: printing.backs == Backs::Fold
                && files.iter().flat_map(counted).any(|placed| placed.drawing.back.is_some()),
            has_partings: files.iter().flat_map(|file| &file.pages).any(|page| page.has_partings),
            tiled: files.iter().flat_map(counted).filter_map(tiled).collect(),
        }
    }
}
