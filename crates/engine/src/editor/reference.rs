//! What changes are counted from: a revision, what was printed, or else the state at the start.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::pictures::Picture;
use crate::base::{Diagnostics, ProjectPath};
use crate::game::{Carryover, Game};
use crate::job::Job;
use crate::printed::{Baseline, KitRecord, LOCK_FILE, Since};
use crate::scene::Drawing;
use crate::tr;

type OnTable = Result<Option<Arc<Baseline>>, Diagnostics>;

/// The pictures of a front's pages, and of the back.
#[derive(Clone, Default)]
pub struct Faces {
    pub front: Vec<Picture>,
    pub back: Option<Picture>,
}

impl Faces {
    pub fn of(game: &Game, front: Option<&Drawing>, back: Option<&Drawing>) -> Self {
        let side = |side: Option<&Drawing>| {
            side.map(|side| Picture::of_side(side, &game.settings)).unwrap_or_default()
        };
        Self { front: side(front), back: side(back).into_iter().next() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Picture> {
        self.front.iter().chain(&self.back)
    }
}

/// A baseline, and how to draw the game so that it compares with that.
#[derive(Default)]
pub struct Reference {
    /// `None` for the state at the start.
    pub recorded: Option<Arc<Baseline>>,
    pub is_revision: bool,
    pub carryover: Carryover,
}

impl Reference {
    /// Its kind and its name.
    pub fn description(&self) -> (&'static str, String) {
        match &self.recorded {
            Some(baseline) if self.is_revision => ("revision", baseline.name.clone()),
            Some(baseline) => ("printed", baseline.name.clone()),
            None => ("start", tr!("the start").into()),
        }
    }
}

#[derive(Default)]
pub struct References {
    /// The lock's bytes, and what they gave. Reading a large one takes longer than drawing a piece.
    lock: Option<(Vec<u8>, OnTable)>,
    pub revision: Option<Arc<Baseline>>,
    pub start: Option<KitRecord>,
    /// What could not be drawn at the start: a component's piece, or all of them. Mending it is no change.
    pub unseen: HashSet<(String, Option<usize>)>,
    /// By look: the pictures of the baseline's pieces, as far as they are known.
    pub faces: HashMap<String, Faces>,
}

impl References {
    pub fn on_table(&mut self, job: &Job) -> OnTable {
        let read = || Baseline::on_table(job).map(|baseline| baseline.map(Arc::new));
        let Ok(bytes) = job.project.bytes(&ProjectPath::new(LOCK_FILE)) else { return read() };
        match &self.lock {
            Some((known, on_table)) if *known == bytes => on_table.clone(),
            _ => self.lock.insert((bytes, read())).1.clone(),
        }
    }

    /// A damaged lock only gets a warning.
    pub fn current(&mut self, job: &Job, warnings: &mut Diagnostics) -> Reference {
        let on_table =
            warnings.keep(self.on_table(job).map_err(Diagnostics::into_warnings)).flatten();
        let recorded = self.revision.clone().or(on_table.clone());
        let colors = Baseline::carryover_of(recorded.as_deref()).colors;
        let mut carryover = Carryover { colors, ..Baseline::carryover_of(on_table.as_deref()) };
        // A draft on the table must not hide the colours that are being edited.
        carryover.flags.remove("save-ink");
        Reference { recorded, is_revision: self.revision.is_some(), carryover }
    }

    pub fn lacks_start(&mut self, job: &Job) -> bool {
        self.start.is_none() && self.current(job, &mut Diagnostics::default()).recorded.is_none()
    }

    pub fn set_revision(&mut self, job: &Job, since: Since) -> Result<(), Diagnostics> {
        let Some(revision) = since else { return Ok(()) };
        let on_table = self.on_table(job).ok().flatten();
        let baseline = Baseline::at(job, revision, on_table.as_deref(), |game, drawings, kit| {
            for (drawing, record) in drawings.iter().zip(kit.pieces()) {
                self.faces
                    .insert(record.look(), Faces::of(game, Some(drawing), drawing.back.as_deref()));
            }
        })?;
        self.revision = Some(Arc::new(baseline));
        Ok(())
    }
}
