//! The files that were made, which of them were handed out, and marking those as printed.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::{Diagnostic, Diagnostics, ProjectPath, counted};
use crate::edit::Write;
use crate::files::{Output, digest};
use crate::game::{Options, PrintFlags, spelt};
use crate::job::Job;
use crate::printed::{Baseline, LOCK_FILE, LastBuild, record_as_printed};
use crate::tr;

/// Tickets whose files can still be downloaded, and those that can still be marked as printed.
const MOST_MADE: usize = 4;
const MOST_HANDED_OUT: usize = 6;

pub struct Download {
    pub bytes: Vec<u8>,
    /// For the output folder, so that `cropmark printed` records what has been handed out.
    pub record: Option<Output>,
}

pub struct Made {
    pub files: Vec<File>,
    pub record: Option<Output>,
    pub is_reprint: bool,
}

pub struct File {
    pub output: Output,
    pub description: String,
    /// Of a PDF.
    pub stock: Option<String>,
}

struct Handout {
    ticket: String,
    /// The names of the files that were downloaded. None, for a build of the program.
    names: BTreeSet<String>,
    /// A `LastBuild` of just those, as JSON, which takes a tenth of the memory.
    record: Vec<u8>,
    /// Whether it may be a reprint, which holds only on top of the lock that it was made for.
    is_reprint: bool,
    /// The digest of the lock that recording it last gave.
    gave: Option<String>,
}

#[derive(Deserialize)]
pub struct Request {
    ticket: String,
}

/// Each list has its newest first.
#[derive(Default)]
pub struct Handouts {
    made: Vec<(String, Made)>,
    handed_out: Vec<Handout>,
}

impl Handouts {
    /// Gives its ticket, which is the same for the same files.
    pub fn add(&mut self, made: Made) -> String {
        let outputs = made.files.iter().map(|file| &file.output).chain(&made.record);
        let ticket = digest(String::from_iter(outputs.map(|output| digest(&output.bytes))));
        self.made.retain(|(other, _)| *other != ticket);
        self.made.insert(0, (ticket.clone(), made));
        self.made.truncate(MOST_MADE);
        ticket
    }

    /// What `watch` builds by itself goes to nobody.
    pub fn add_built(&mut self, build: &LastBuild) {
        let Some(record) = build.output().ok().filter(|_| !build.by_watch) else { return };
        if self.handed_out.iter().all(|known| known.record != record.bytes) {
            let (ticket, names) = (digest(&record.bytes), BTreeSet::new());
            self.hand_out(Handout {
                ticket,
                names,
                record: record.bytes,
                is_reprint: true,
                gave: None,
            });
        }
    }

    fn hand_out(&mut self, handout: Handout) {
        self.handed_out.retain(|other| other.ticket != handout.ticket);
        self.handed_out.insert(0, handout);
        self.handed_out.truncate(MOST_HANDED_OUT);
    }

    /// Also gives the flags of a PDF that goes on the table.
    pub fn download(&mut self, ticket: &str, name: &str) -> Option<(Download, Option<PrintFlags>)> {
        let (_, made) = self.made.iter().find(|(known, _)| known == ticket)?;
        let file = made.files.iter().find(|file| file.output.name == name)?;
        let (bytes, pdfs) =
            (file.output.bytes.clone(), made.files.iter().filter(|file| file.stock.is_some()));
        // A reprint that only takes pieces out has nothing but its list.
        let counts = file.stock.is_some() || pdfs.clone().next().is_none();
        let Some(record) = made.record.as_ref().filter(|_| counts) else {
            return Some((Download { bytes, record: None }, None));
        };
        let known = self.handed_out.iter().find(|known| known.ticket == ticket);
        let (mut names, gave) =
            known.map(|known| (known.names.clone(), known.gave.clone())).unwrap_or_default();
        names.insert(name.into());
        let mut build: LastBuild = serde_json::from_slice(&record.bytes).ok()?;
        let taken = pdfs.clone().filter(|pdf| names.contains(&pdf.output.name));
        let stocks = Vec::from_iter(taken.filter_map(|pdf| pdf.stock.as_deref()));
        if stocks.len() < pdfs.count() {
            build.keep_stocks(&stocks);
        }
        build.handed_out = true;
        let (record, is_reprint) = (build.output().ok()?, made.is_reprint);
        self.hand_out(Handout {
            ticket: ticket.into(),
            names,
            record: record.bytes.clone(),
            is_reprint,
            gave,
        });
        let flags = build.kit.carryover(&Options::default()).flags;
        Some((Download { bytes, record: Some(record) }, Some(flags)))
    }

    pub fn list(&self, job: &Job) -> Vec<Value> {
        let lock = job.project.bytes(&ProjectPath::new(LOCK_FILE)).ok().map(digest);
        let listed = |handout: &Handout| {
            let build: LastBuild = serde_json::from_slice(&handout.record).ok()?;
            let is_current = build.edits_since(&plain(job)) == Some(0);
            Some(json!({
                "ticket": handout.ticket,
                "description": handout.description(&build),
                "isCurrent": is_current,
                "isMarked": lock.is_some() && handout.gave == lock,
            }))
        };
        let mut all = Vec::from_iter(self.handed_out.iter().filter_map(listed));
        // Marking an older one would take the record back behind what is on the table.
        let marked = all.iter().position(|entry| entry["isMarked"] == true);
        all.truncate(marked.map_or(usize::MAX, |marked| marked + 1));
        all
    }

    pub fn record(
        &mut self,
        job: &Job,
        Request { ticket }: Request,
    ) -> Result<(Value, Option<Write>), Diagnostics> {
        let again = || tr!("get the PDFs again, and mark those");
        let handout = self.handed_out.iter_mut().find(|known| known.ticket == ticket);
        let handout = handout.ok_or_else(|| {
            Diagnostic::error(tr!("no PDF of this build was handed out"), again())
        })?;
        let build: LastBuild =
            serde_json::from_slice(&handout.record).map_err(Diagnostic::fault)?;
        let (on_table, path) = (Baseline::on_table(job)?, ProjectPath::new(LOCK_FILE));
        let before = job.project.exists(&path).then(|| job.project.bytes(&path)).transpose()?;
        let is_outdated =
            build.is_older_than(on_table.as_ref()) && build.is_pending(on_table.as_ref());
        if handout.is_reprint
            && is_outdated
            && (handout.gave.is_none() || handout.gave != before.as_ref().map(digest))
        {
            let message =
                tr!("something else has been marked as printed since these PDFs were made");
            return Err(Diagnostic::error(message, again()).into());
        }
        let (what, mut edits) = (handout.description(&build), Diagnostics::default());
        let lock = record_as_printed(&plain(job), Some(build), true, &mut edits)?.lock;
        handout.gave = Some(digest(&lock.bytes));
        let message = match edits.count() {
            0 => tr!("Marked as printed: {what}.", what),
            _ => tr!("Marked as printed: {what}. The edits since then count as changes.", what),
        };
        let write =
            Write { path: job.project.real_name(LOCK_FILE), before, after: Some(lock.bytes) };
        Ok((json!({ "message": message }), Some(write).filter(|write| write.before != write.after)))
    }
}

/// A record says itself how it was printed.
fn plain<'w>(job: &Job<'w>) -> Job<'w> {
    let Options { file, variant, .. } = job.options.clone();
    job.with(Options { file, variant, ..Options::default() })
}

impl Handout {
    fn description(&self, build: &LastBuild) -> String {
        let names = match self.names.is_empty() {
            true if build.handed_out => tr!("the PDFs that were last taken from the page").into(),
            true => tr!("the last build").into(),
            false => Vec::from_iter(self.names.iter().map(String::as_str)).join(", "),
        };
        let pieces = counted(build.kit.pieces().map(|piece| piece.count).sum(), "piece");
        let what = tr!("{names}, for a kit of {pieces}", names, pieces);
        match spelt(&build.kit.carryover(&Options::default()).flags) {
            flags if flags.is_empty() => what,
            flags => format!("{what} ({flags})"),
        }
    }
}
