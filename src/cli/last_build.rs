//! The record that a build leaves beside its PDFs, for `printed` to take up.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::baseline::Baseline;
use super::pipeline::Pipeline;
use crate::base::Diagnostic;
use crate::export::output::Output;
use crate::files::{digest, read_ordinary};
use crate::printed::{Diff, KitRecord, PieceRecord};

pub const FILE: &str = ".last-build";

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "P: Deserialize<'de> + Default"))]
pub struct LastBuild<P = PieceRecord> {
    /// Empty for the whole kit.
    pub only: Vec<String>,
    /// The game as it was drawn.
    pub kit: KitRecord<P>,
    /// What is on the table after this build, where that is not all of `kit`.
    pub table: Option<KitRecord>,
    /// A digest of the baseline at the time.
    pub baseline: String,
    pub by_watch: bool,
}

impl<P: Serialize> LastBuild<P> {
    pub fn output(&self) -> Result<Output, Diagnostic> {
        Ok(Output {
            name: FILE.into(),
            bytes: serde_json::to_vec(self).map_err(Diagnostic::fault)?,
        })
    }

    pub fn new(pipeline: &Pipeline, kit: KitRecord<P>, on_table: Option<&Baseline>) -> Self {
        Self {
            only: pipeline.only.clone(),
            kit,
            table: None,
            baseline: LastBuild::digest_of(on_table),
            by_watch: false,
        }
    }
}

impl LastBuild {
    pub fn digest_of(on_table: Option<&Baseline>) -> String {
        let pieces = on_table.into_iter().flat_map(|baseline| baseline.kit.pieces());
        digest(
            pieces
                .map(|piece| format!("{}{}", piece.look(), piece.count))
                .collect::<String>()
                .as_bytes(),
        )
    }

    /// Whether this was built on purpose and is not recorded yet, so may be at the printer now.
    pub fn is_pending(&self, on_table: Option<&Baseline>) -> bool {
        let is_recorded = on_table.is_some_and(|baseline| {
            let diff = Diff::between(&baseline.kit, self.table.as_ref().unwrap_or(&self.kit));
            diff.changes.iter().all(|change| {
                !self.only.is_empty() && self.kit.component(change.component).is_none()
            })
        });
        !self.by_watch && !is_recorded
    }

    /// `None` if this game was not built there.
    pub fn read(pipeline: &Pipeline, folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let path = folder.join(FILE);
        let Ok(bytes) = read_ordinary(&path) else { return Ok(None) };
        let build: Self = serde_json::from_slice(&bytes).map_err(|error| {
            Diagnostic::error(
                format!("cannot read `{}`: {error}", path.display()),
                "build what you printed again",
            )
        })?;
        Ok(Some(build).filter(|build| {
            build.kit.file == pipeline.project.unusual_game_file()
                && build.kit.variant == pipeline.overrides.variant
        }))
    }

    /// Notes a folder that `--out` chose, or forgets the last one. The note is in the user's
    /// cache, so that such a build writes nothing into the project. Without it, `printed` still
    /// says what it recorded, so a failure here is not worth failing the build.
    pub fn remember_folder(pipeline: &Pipeline, folder: Option<&Path>) {
        let Some(note) = note_path(pipeline) else { return };
        let _ = match folder.and_then(|folder| folder.canonicalize().ok()) {
            Some(folder) => fs::create_dir_all(note.with_file_name(""))
                .and_then(|()| fs::write(&note, folder.to_string_lossy().as_bytes())),
            None => fs::remove_file(&note),
        };
    }

    pub fn remembered_folder(pipeline: &Pipeline) -> Option<PathBuf> {
        fs::read_to_string(note_path(pipeline)?).ok().map(PathBuf::from)
    }
}

fn note_path(pipeline: &Pipeline) -> Option<PathBuf> {
    let folder = Path::new(".").join(pipeline.project.folder()).canonicalize().ok()?;
    let game = format!(
        "{:?}",
        (folder, pipeline.project.unusual_game_file(), &pipeline.overrides.variant)
    );
    Some(dirs::cache_dir()?.join("cropmark").join(digest(game.as_bytes())))
}
