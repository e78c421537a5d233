//! The files of one kind of build, and the folder that they go to.

use std::path::Path;

use rayon::prelude::*;

use super::last_build::{self, LastBuild};
use super::pipeline::Pipeline;
use crate::base::Diagnostic;
use crate::export::manifest::{Manifest, cut_file_name};
use crate::export::output::{Output, Staging, written_earlier};
use crate::export::{pdf, svg};
use crate::game::{Game, Stock};
use crate::impose::PrintFile;

pub const SWAP_LIST: &str = "changes.md";

/// It replaces and clears only its own kind's files.
pub struct Destination<'p> {
    pipeline: &'p Pipeline,
    pub folder: Box<Path>,
    prefix: &'static str,
    out: Option<&'p Path>,
}

impl<'p> Destination<'p> {
    pub fn new(pipeline: &'p Pipeline, out: Option<&'p Path>, changed: bool) -> Self {
        let prefix = match (changed, pipeline.only.is_empty()) {
            _ if pipeline.overrides.proof => "proof-",
            (true, _) => "changed-",
            (false, false) => "only-",
            (false, true) => "",
        };
        Self { pipeline, folder: pipeline.out_folder(out).into(), prefix, out }
    }

    pub fn pdf_name(&self, stock: Stock) -> String {
        format!("{}{}.pdf", self.prefix, stock.name())
    }

    fn manifest_name(&self) -> String {
        format!("{}manifest.json", self.prefix)
    }

    /// A PDF for each of `files` in turn, then the manifest and any cut files.
    pub fn outputs(&self, game: &Game, files: &[PrintFile]) -> Result<Vec<Output>, Diagnostic> {
        let names: Vec<String> = files.iter().map(|file| self.pdf_name(file.stock)).collect();
        let pdf = |(file, name): (&PrintFile, &String)| {
            Ok(Output { name: name.clone(), bytes: pdf::write(file, &game.settings)? })
        };
        let manifest = || {
            Manifest::new(&game.settings.title.value, names.iter().map(String::as_str).zip(files))
        };
        let (pdfs, manifest) = rayon::join(
            || files.par_iter().zip(&names).map(pdf).collect::<Result<Vec<Output>, Diagnostic>>(),
            || Output::json(&self.manifest_name(), &manifest()),
        );
        let mut outputs = pdfs?;
        outputs.push(manifest?);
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

    pub fn write(&self, outputs: &[Output], last_build: Option<Output>) -> Result<(), Diagnostic> {
        self.pipeline.check_out_folder(self.out, &self.folder)?;
        // A proof is not what goes on the table.
        let last_build = last_build.filter(|_| !self.pipeline.overrides.proof);
        let pdfs = Stock::ALL.map(|stock| self.pdf_name(stock));
        let mut earlier = written_earlier(&self.folder, &self.manifest_name());
        // A downloaded manifest may name anything.
        earlier.retain(|name| {
            let is_cut_file = |pdf: &String| {
                name.starts_with(&pdf.replace(".pdf", "-cut-")) && name.ends_with(".svg")
            };
            pdfs.contains(name) || pdfs.iter().any(is_cut_file) || *name == self.manifest_name()
        });
        earlier
            .extend((self.prefix == "changed-" && !earlier.is_empty()).then(|| SWAP_LIST.into()));
        earlier.extend(last_build.is_some().then(|| last_build::FILE.into()));
        let mut staging = Staging::new(&self.folder, earlier)?;
        outputs.iter().chain(&last_build).try_for_each(|output| staging.add(output))?;
        staging.commit()?;
        if last_build.is_some() {
            LastBuild::remember_folder(self.pipeline, self.out.and(Some(&self.folder)));
        }
        Ok(())
    }
}
