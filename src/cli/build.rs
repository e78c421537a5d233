//! `build`, and `check`, which is the same up to writing.

use std::path::Path;

use super::args::{BuildArgs, Job};
use super::baseline::Baseline;
use super::last_build::LastBuild;
use super::pipeline::{Drawn, Pipeline};
use super::{changes, summary};
use crate::base::{Diagnostic, Diagnostics};
use crate::export::manifest::{Manifest, cut_file_name};
use crate::export::output::{self, Output};
use crate::export::{pdf, svg};
use crate::game::{Game, Stock};
use crate::impose::{PrintFile, impose};
use crate::layout::{Drawing, Studio};
use crate::printed::{Diff, KitRecord};

const SWAP_LIST: &str = "changes.md";

pub fn build(args: &BuildArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.job);
    let baseline = if args.changed {
        Some(Baseline::require(&mut pipeline, args.since.as_deref())?)
    } else {
        Baseline::keep_colors(&mut pipeline, diagnostics);
        None
    };
    let on_table = Baseline::from_lock(&pipeline).ok().flatten();
    let destination = Destination::new(&pipeline, args.out.out.as_deref(), args.changed);
    pipeline.draw(diagnostics, |Drawn { game, mut studio, mut drawings, record }, diagnostics| {
        let mut last_build = LastBuild::new(&pipeline, record, on_table.as_ref());
        let record = &last_build.kit;
        let diff = baseline
            .as_ref()
            .map(|baseline| (Diff::between(&baseline.kit, record), &baseline.name));
        if let Some((diff, _)) = &diff {
            drawings
                .iter_mut()
                .zip(diff.copies_to_print(record))
                .for_each(|(drawing, copies)| drawing.copies = copies);
        }
        let files = pages(&pipeline, game, &mut studio, &drawings, diagnostics)?;
        let Some((diff, since)) = diff else {
            let outputs = destination.outputs(game, &files)?;
            destination.write(&outputs, Some(&last_build))?;
            return Ok(summary::built(game, &files, &destination.folder, &outputs));
        };
        if let Some(on_table) = on_table.as_ref().filter(|_| args.since.is_some()) {
            last_build.table = table_left_behind(&diff, on_table, record, &pipeline, diagnostics);
        }
        if diff.changes.is_empty() {
            destination.write(&[], Some(&last_build))?;
            return Ok(format!("Nothing changed since {since}, so there is nothing to print.\n"));
        }
        let swaps = changes::SwapList { diff: &diff, game, since };
        let mut outputs = destination.outputs(game, &files)?;
        outputs.push(Output { name: SWAP_LIST.into(), bytes: swaps.markdown().into() });
        destination.write(&outputs, Some(&last_build))?;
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

/// The last checks before export; stops if any stage has found an error.
pub fn pages<'d>(
    pipeline: &Pipeline,
    game: &Game,
    studio: &mut Studio,
    drawings: &'d [Drawing<'d>],
    diagnostics: &mut Diagnostics,
) -> Result<Vec<PrintFile<'d>>, Diagnostics> {
    let files = impose(drawings, &game.settings, studio, diagnostics);
    let is_used = |name: &str| game.vars().slot(name).is_none_or(|slot| slot.was_read());
    diagnostics.push(game.check_assertions());
    diagnostics.stop_on_errors()?;
    for (name, _) in pipeline.overrides.vars.iter().filter(|(name, _)| !is_used(name)) {
        let remedy =
            format!("if a field or a template's default hides it, write {{{{ vars.{name} }}}}");
        diagnostics.push(Diagnostic::warning(
            format!("--set {name} changes nothing, since nothing reads it"),
            remedy,
        ));
    }
    Ok(files)
}

/// Where one kind of build writes. It replaces and clears only its own kind's files.
pub struct Destination<'p> {
    pipeline: &'p Pipeline,
    pub folder: Box<Path>,
    prefix: &'static str,
    is_elsewhere: bool,
}

impl<'p> Destination<'p> {
    pub fn new(pipeline: &'p Pipeline, out: Option<&Path>, changed: bool) -> Self {
        let prefix = match (changed, pipeline.only.is_empty()) {
            _ if pipeline.overrides.proof => "proof-",
            (true, _) => "changed-",
            (false, false) => "only-",
            (false, true) => "",
        };
        Self {
            pipeline,
            folder: pipeline.out_folder(out).into(),
            prefix,
            is_elsewhere: out.is_some(),
        }
    }

    pub fn pdf_name(&self, stock: Stock) -> String {
        format!("{}{}.pdf", self.prefix, stock.name())
    }

    fn manifest_name(&self) -> String {
        format!("{}manifest.json", self.prefix)
    }

    /// A PDF for each of `files` in turn, then the manifest and any cut files.
    pub fn outputs(&self, game: &Game, files: &[PrintFile]) -> Result<Vec<Output>, Diagnostic> {
        let pdf = |file: &PrintFile| {
            Ok(Output { name: self.pdf_name(file.stock), bytes: pdf::write(file, &game.settings)? })
        };
        let mut outputs: Vec<Output> = files.iter().map(pdf).collect::<Result<_, Diagnostic>>()?;
        let manifest = Manifest::new(
            &game.settings.title.value,
            outputs.iter().map(|output| output.name.as_str()).zip(files),
        );
        let manifest = Output::json(&self.manifest_name(), &manifest)?;
        outputs.push(manifest);
        for file in files {
            for (index, page) in file.pages.iter().enumerate() {
                let Some(cuts) = &page.cut_file else { continue };
                let bytes = svg::write(cuts, page.size).map_err(Diagnostic::fault)?.into();
                outputs
                    .push(Output { name: cut_file_name(&self.pdf_name(file.stock), index), bytes });
            }
        }
        Ok(outputs)
    }

    pub fn write(
        &self,
        outputs: &[Output],
        last_build: Option<&LastBuild>,
    ) -> Result<(), Diagnostic> {
        // A proof is not what goes on the table.
        let last_build = last_build
            .filter(|_| !self.pipeline.overrides.proof)
            .map(LastBuild::output)
            .transpose()?;
        let pdfs = Stock::ALL.map(|stock| self.pdf_name(stock));
        let mut earlier = output::written_earlier(&self.folder, &self.manifest_name());
        if self.prefix == "changed-" && !earlier.is_empty() {
            earlier.push(SWAP_LIST.into());
        }
        let is_own_kind = |name: &String| {
            let is_cut_file = |pdf: &String| {
                name.starts_with(&pdf.replace(".pdf", "-cut-")) && name.ends_with(".svg")
            };
            pdfs.contains(name)
                || pdfs.iter().any(is_cut_file)
                || *name == self.manifest_name()
                || name == SWAP_LIST
        };
        earlier
            .retain(|name| is_own_kind(name) && outputs.iter().all(|output| output.name != *name));
        output::replace(&self.folder, outputs.iter().chain(&last_build), &earlier)?;
        if last_build.is_some() {
            LastBuild::remember_folder(self.pipeline, self.is_elsewhere.then_some(&self.folder));
        }
        Ok(())
    }
}
