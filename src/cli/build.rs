//! `build`, and `check`, which is the same up to writing.

use super::args::{BuildArgs, Job};
use super::baseline::Baseline;
use super::destination::{Destination, SWAP_LIST};
use super::last_build::LastBuild;
use super::pipeline::{Drawn, Pipeline, discard};
use super::{changes, summary};
use crate::base::{Diagnostic, Diagnostics};
use crate::export::output::Output;
use crate::export::pdf;
use crate::game::Game;
use crate::impose::{PrintFile, impose};
use crate::layout::{Drawing, Studio};
use crate::printed::{Diff, KitRecord};

pub fn build(args: &BuildArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.job);
    if args.changed {
        return reprint(args, pipeline, diagnostics);
    }
    let on_table = Baseline::keep_colors(&mut pipeline, diagnostics);
    let destination = Destination::new(&pipeline, args.out.out.as_deref(), false);
    pipeline.draw(diagnostics, |Drawn { game, mut studio, drawings }, diagnostics| {
        let unread = check_rules(&pipeline, game, diagnostics);
        let mut last_build = None;
        let (files, outputs) = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                // Nothing here reads the record, and as JSON it takes a tenth of the memory.
                let record = pipeline.record_as(game, &drawings, |piece| {
                    serde_json::value::to_raw_value(&piece).ok()
                });
                last_build = Some(LastBuild::new(&pipeline, record, on_table.as_ref()).output());
            });
            let files = impose(&drawings, &game.settings, &mut studio, diagnostics);
            diagnostics.stop_on_errors()?;
            destination
                .outputs(game, &files)
                .map(|outputs| (files, outputs))
                .map_err(Diagnostics::from)
        })?;
        diagnostics.push(unread);
        let report = summary::built(game, &files, &destination.folder, &outputs);
        discard(Vec::from_iter(
            files.into_iter().flat_map(|file| file.pages).map(|page| page.frame),
        ));
        discard(Vec::from_iter(
            drawings.into_iter().map(|drawing| (drawing.pages, drawing.ingredients)),
        ));
        destination.write(&outputs, last_build.transpose()?)?;
        Ok(report)
    })
}

fn reprint(
    args: &BuildArgs,
    mut pipeline: Pipeline,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostics> {
    let Baseline { name: since, kit } = Baseline::require(&mut pipeline, args.since.as_deref())?;
    let on_table = Baseline::from_lock(&pipeline).ok().flatten();
    let destination = Destination::new(&pipeline, args.out.out.as_deref(), true);
    pipeline.draw(diagnostics, |drawn, diagnostics| {
        let mut last_build =
            LastBuild::new(&pipeline, pipeline.record_of(&drawn), on_table.as_ref());
        let (Drawn { game, mut studio, mut drawings }, record) = (drawn, &last_build.kit);
        let diff = Diff::between(&kit, record);
        drawings
            .iter_mut()
            .zip(diff.copies_to_print(record))
            .for_each(|(drawing, copies)| drawing.copies = copies);
        let files = pages(&pipeline, game, &mut studio, &drawings, diagnostics)?;
        if let Some(on_table) = on_table.as_ref().filter(|_| args.since.is_some()) {
            last_build.table = table_left_behind(&diff, on_table, record, &pipeline, diagnostics);
        }
        if diff.changes.is_empty() {
            destination.write(&[], Some(last_build.output()?))?;
            return Ok(format!("Nothing changed since {since}, so there is nothing to print.\n"));
        }
        let swaps = changes::SwapList { diff: &diff, game, since: &since };
        let mut outputs = destination.outputs(game, &files)?;
        outputs.push(Output { name: SWAP_LIST.into(), bytes: swaps.markdown().into() });
        destination.write(&outputs, Some(last_build.output()?))?;
        let built = summary::built(game, &files, &destination.folder, &outputs);
        Ok(format!(
            "{}\n{built}Once they are swapped, run `cropmark printed{}`.\n",
            swaps.text(),
            summary::variant_flag(record)
        ))
    })
}

/// A reprint since a revision that is not what is on the table leaves the table out of date.
/// Then this gives the table as it will really be.
fn table_left_behind(
    swaps: &Diff,
    on_table: &Baseline,
    now: &KitRecord,
    pipeline: &Pipeline,
    diagnostics: &mut Diagnostics,
) -> Option<KitRecord> {
    let mut table = KitRecord { components: on_table.kit.components.clone(), ..now.clone() };
    table.components.retain(|component| pipeline.includes(&component.id));
    swaps.apply_to(&mut table, now);
    let left = Diff::between(&table, now).changes.len();
    if left == 0 {
        return None;
    }
    let message = format!(
        "this revision is not what {} has on the table, so the reprint leaves out {}",
        on_table.name,
        summary::counted(left, "change")
    );
    diagnostics
        .push(Diagnostic::warning(message, "without --since, it prints all that the table lacks"));
    Some(table)
}

pub fn check(job: &Job, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(job);
    Baseline::keep_colors(&mut pipeline, diagnostics);
    pipeline.draw(diagnostics, |Drawn { game, mut studio, drawings, .. }, diagnostics| {
        let files = pages(&pipeline, game, &mut studio, &drawings, diagnostics)?;
        // A font that cannot be embedded shows only here.
        files.iter().try_for_each(|file| pdf::write(file, &game.settings).map(drop))?;
        Ok(summary::checked(game, &files))
    })
}

/// Stops if any stage has found an error.
pub fn pages<'d>(
    pipeline: &Pipeline,
    game: &Game,
    studio: &mut Studio,
    drawings: &'d [Drawing<'d>],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<PrintFile<'d>>, Diagnostics> {
    let unread = check_rules(pipeline, game, diagnostics);
    let files = impose(drawings, &game.settings, studio, diagnostics);
    diagnostics.stop_on_errors()?;
    diagnostics.push(unread);
    Ok(files)
}

/// Checks the game's assertions. Gives a warning for each `--set` that nothing has read, which
/// holds only if the game turns out to have no errors.
fn check_rules(pipeline: &Pipeline, game: &Game, diagnostics: &mut Diagnostics) -> Diagnostics {
    diagnostics.push(game.check_assertions());
    let is_used = |name: &str| game.vars().slot(name).is_none_or(|slot| slot.was_read());
    let mut warnings = Diagnostics::default();
    for (name, _) in pipeline.overrides.vars.iter().filter(|(name, _)| !is_used(name)) {
        let remedy =
            format!("if a field or a template's default hides it, write {{{{ vars.{name} }}}}");
        warnings.push(Diagnostic::warning(
            format!("--set {name} changes nothing, since nothing reads it"),
            remedy,
        ));
    }
    warnings
}
