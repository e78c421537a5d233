//! The stages that every command starts with.

use std::path::{Path, PathBuf};

use super::args::{Input, Job, Target};
use super::progress::Progress;
use crate::base::{Diagnostic, Diagnostics};
use crate::files::{Project, is_within};
use crate::game::{self, Component, Game, Overrides};
use crate::layout::{Drawing, Studio};
use crate::printed::{KitRecord, PieceRecord};

/// One version of a game, as the command line describes it.
pub struct Pipeline {
    pub project: Project,
    pub overrides: Overrides,
    /// Empty for all components.
    pub only: Vec<String>,
}

/// A game's pieces, drawn. There may be errors: the caller adds its own, then stops on them.
pub struct Drawn<'g> {
    pub game: &'g Game,
    pub studio: Studio<'g>,
    pub drawings: Vec<Drawing<'g>>,
}

impl From<&Target> for Pipeline {
    fn from(target: &Target) -> Self {
        let overrides = Overrides { variant: target.variant.clone(), ..Overrides::default() };
        Self {
            project: Project::new(&target.file, &target.allow_read),
            overrides,
            only: Vec::new(),
        }
    }
}

impl From<&Input> for Pipeline {
    fn from(input: &Input) -> Self {
        let mut pipeline = Self::from(&input.target);
        pipeline.overrides.vars.clone_from(&input.set);
        pipeline.overrides.backs = input.backs;
        pipeline.only = input.only.iter().map(|id| id.trim().to_owned()).collect();
        pipeline
    }
}

impl From<&Job> for Pipeline {
    fn from(job: &Job) -> Self {
        let mut pipeline = Self::from(&job.input);
        pipeline.overrides.paper = job.paper;
        pipeline.overrides.bleed = job.bleed;
        pipeline.overrides.guides.clone_from(&job.guides);
        pipeline.overrides.flip = job.flip;
        pipeline.overrides.save_ink = job.save_ink;
        pipeline.overrides.cutter = job.cutter;
        pipeline.overrides.proof = job.proof;
        pipeline.overrides.revision.clone_from(&job.revision);
        pipeline
    }
}

impl Pipeline {
    pub fn includes(&self, id: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == id)
    }

    /// A variant's name is checked when the game is loaded, and only then safe to write to.
    pub fn out_folder(&self, out: Option<&Path>) -> PathBuf {
        let mut folder = out.map_or_else(|| self.project.folder().join("out"), Path::to_owned);
        folder.extend(&self.overrides.variant);
        folder
    }

    /// Refuses a `folder` that a link in the project leads out of the output folder.
    pub fn check_out_folder(&self, out: Option<&Path>, folder: &Path) -> Result<(), Diagnostic> {
        match out {
            Some(out) if is_within(folder, out) => Ok(()),
            _ => self
                .project
                .writable(folder.strip_prefix(self.project.folder()).unwrap_or(folder))
                .map(drop),
        }
    }

    pub fn load(&self, diagnostics: &mut Diagnostics) -> Result<Game, Diagnostics> {
        let game = game::load(&self.project, &self.overrides, diagnostics)?;
        self.only
            .iter()
            .try_for_each(|id| game.component(id).map(drop).map_err(Diagnostic::into_wrong_call))?;
        Ok(game)
    }

    pub fn draw<T>(
        &self,
        diagnostics: &mut Diagnostics,
        then: impl FnOnce(Drawn, &mut Diagnostics) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let game = self.load(diagnostics)?;
        let wanted = |component: &Component| self.includes(&component.id);
        let mut studio = Studio::new(&game, &self.project, diagnostics);
        let progress = Progress::new(
            "Drawing",
            game.components.iter().map(|component| component.pieces.len()).sum(),
        );
        let drawings = studio.draw(wanted, || progress.advance(), diagnostics);
        drop(progress);
        let result = then(Drawn { game: &game, studio, drawings }, diagnostics);
        discard(game);
        result
    }

    /// Has a piece for each drawing, in the same order and in the form that `keep` gives it.
    pub fn record_as<P: Default + Send>(
        &self,
        game: &Game,
        drawings: &[Drawing],
        keep: impl Fn(PieceRecord) -> P + Sync,
    ) -> KitRecord<P> {
        let mut record =
            KitRecord::of(game, drawings, |component| self.includes(&component.id), keep);
        record.file = self.project.unusual_game_file();
        record.variant.clone_from(&self.overrides.variant);
        for component in &mut record.components {
            component.set = self.overrides.vars.iter().cloned().collect();
        }
        record
    }

    pub fn record_of(&self, drawn: &Drawn) -> KitRecord {
        self.record_as(drawn.game, &drawn.drawings, |piece| piece)
    }

    pub fn record(&self, diagnostics: &mut Diagnostics) -> Result<KitRecord, Diagnostics> {
        self.draw(diagnostics, |drawn, diagnostics| {
            diagnostics.stop_on_errors().map(|()| self.record_of(&drawn))
        })
    }
}

/// Frees it on another thread. For a large deck that takes a tenth of the whole build, and nobody
/// need wait for it.
pub fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
