//! `build`, and `check`, which is the same up to writing.

use std::path::Path;

use super::args::Job;
use super::summary;
use crate::base::{Diagnostic, Diagnostics, suggest};
use crate::export::manifest::Manifest;
use crate::export::output::{self, Output};
use crate::export::pdf;
use crate::files::Project;
use crate::game::{self, Game, Stock};
use crate::impose::{PrintFile, impose};
use crate::layout::Studio;

pub fn build(
    job: &Job,
    out: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostics> {
    let project = Project::new(&job.input.file);
    let folder = out.map_or_else(|| project.folder().join("out"), Path::to_owned);
    let prefix = if job.only.is_empty() { "" } else { "only-" };
    with_pages(&project, job, diagnostics, |game, files| {
        let name = |stock: Stock| format!("{prefix}{}.pdf", stock.name());
        let names: Vec<String> = files.iter().map(|file| name(file.stock)).collect();
        let mut outputs = Vec::new();
        for (file, name) in files.iter().zip(&names) {
            outputs.push(Output { name: name.clone(), bytes: pdf::write(file, &game.settings)? });
        }
        let manifest =
            Manifest::new(&game.settings.title.value, names.iter().map(String::as_str).zip(files));
        let manifest_name = format!("{prefix}manifest.json");
        outputs.push(Output::json(&manifest_name, &manifest)?);
        let stale: Vec<String> =
            Stock::ALL.map(name).into_iter().filter(|name| !names.contains(name)).collect();
        output::replace(&folder, &outputs, &manifest_name, &stale)?;
        Ok(summary::built(game, files, &folder, &outputs))
    })
}

pub fn check(job: &Job, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    with_pages(&Project::new(&job.input.file), job, diagnostics, |game, files| {
        // A font that cannot be embedded shows only here.
        files.iter().try_for_each(|file| pdf::write(file, &game.settings).map(drop))?;
        Ok(summary::checked(game, files))
    })
}

/// Runs every stage before export, and hands the pages to `finish` if there was no error.
fn with_pages<T>(
    project: &Project,
    job: &Job,
    diagnostics: &mut Diagnostics,
    finish: impl FnOnce(&Game, &[PrintFile]) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    let game = game::load(project.game_document()?, &job.overrides(), diagnostics)?;
    let only: Vec<&str> = job.only.iter().map(|id| id.trim()).collect();
    let ids = || game.components.iter().map(|component| component.id.as_str());
    if let Some(unknown) = only.iter().find(|wanted| !ids().any(|id| id == **wanted)) {
        let message = format!("--only names no component: `{unknown}`");
        return Err(Diagnostic::wrong_call(message, suggest(unknown, ids())).into());
    }
    let mut studio = Studio::new(&game, project, diagnostics);
    let drawings = studio
        .draw(|component| only.is_empty() || only.contains(&component.id.as_str()), diagnostics);
    let files = impose(&drawings, &game.settings, &mut studio, diagnostics);
    diagnostics.stop_on_errors()?;
    finish(&game, &files)
}
