//! Pictures of pieces and sheets, which are kept from one build to the next.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use crate::base::{Diagnostic, Size};
use crate::export::svg;
use crate::files::{canonical, digest};
use crate::game::{Game, Settings};
use crate::printed::{KitRecord, PieceRecord};
use crate::scene::{Drawing, Frame};

#[derive(Clone, Serialize)]
pub struct Picture {
    /// It follows from what the picture shows, so a browser fetches only what changed.
    pub key: String,
    #[serde(flatten)]
    size: Size,
    #[serde(skip)]
    frame: Arc<Frame>,
}

impl Picture {
    pub(super) fn new(
        shows: &impl Serialize,
        settings: &Settings,
        frame: Arc<Frame>,
        size: Size,
    ) -> Self {
        // These alter a picture without counting as a change.
        let finish = (settings.revision.as_ref().map(|mark| &mark.value), &settings.printing);
        Self { key: digest(canonical(&(shows, finish, size))), size, frame }
    }

    pub(super) fn all_of(game: &Game, look: &str, drawing: &Drawing) -> Vec<Self> {
        let pages = drawing.sides().flat_map(|side| side.pages.iter().cloned()).enumerate();
        pages
            .map(|(page, frame)| Self::new(&(look, page), &game.settings, frame, drawing.size))
            .collect()
    }

    pub fn svg(&self) -> Result<String, Diagnostic> {
        svg::write(&self.frame, self.size)
    }
}

/// By look: the pictures of the pieces seen so far that may yet be wanted.
#[derive(Default)]
pub struct KnownLooks(pub HashMap<String, Vec<Picture>>);

impl KnownLooks {
    pub fn add(&mut self, game: &Game, drawings: &[Drawing], kit: &KitRecord) {
        for (drawing, look) in drawings.iter().zip(kit.pieces().map(PieceRecord::look)) {
            self.0.insert(look.clone(), Picture::all_of(game, &look, drawing));
        }
    }

    pub fn keep_only<'k>(&mut self, kits: impl Iterator<Item = &'k KitRecord>) {
        let wanted: HashSet<String> =
            kits.flat_map(KitRecord::pieces).map(PieceRecord::look).collect();
        self.0.retain(|look, _| wanted.contains(look));
    }
}
