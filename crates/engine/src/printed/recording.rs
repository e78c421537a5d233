//! Moves the baseline to what went to the printer.

use super::lock::{LOCK_FILE, Lock};
use super::{Baseline, KitRecord, LastBuild};
use crate::base::{Diagnostic, Diagnostics, counted};
use crate::files::Output;
use crate::job::Job;
use crate::tr;

pub struct Recorded {
    pub lock: Output,
    pub build: LastBuild,
    pub had_record: bool,
}

/// Records `build`, or else the files as they stand. `insists` lets it replace a newer record.
pub fn record_as_printed(
    job: &Job,
    build: Option<LastBuild>,
    insists: bool,
    diagnostics: &mut Diagnostics,
) -> Result<Recorded, Diagnostics> {
    let on_table = Baseline::on_table(job)?;
    let build = match (build, on_table.as_ref()) {
        (Some(build), on_table)
            if !insists && build.is_older_than(on_table) && build.is_pending(on_table) =>
        {
            let message = tr!(
                "{lock_file} has changed since the last build, which would replace a newer record",
                lock_file = LOCK_FILE
            );
            let remedy = tr!(
                "build what you printed again; or, to record that build all the same, name its folder with --out"
            );
            return Err(Diagnostic::error(message, remedy).into());
        }
        (Some(build), _) => {
            diagnostics.push(edits_since(&build, job));
            build
        }
        (None, on_table) => {
            let kit =
                KitRecord::draw(job, &Baseline::carryover_of(on_table), diagnostics, |_, _, _| {})?;
            LastBuild::new(&job.options, kit, None)
        }
    };
    let (mut lock, had_record) = (Lock::read(&job.project)?, on_table.is_some());
    let built = build.table.as_ref().unwrap_or(&build.kit).clone();
    lock.put(match on_table.filter(|_| !build.only.is_empty()) {
        Some(Baseline { kit, .. }) => kit.updated(built),
        None => built,
    });
    Ok(Recorded { lock: Output::new(LOCK_FILE, lock.to_text()?), build, had_record })
}

/// Warns if the files no longer give what that build did.
fn edits_since(build: &LastBuild, job: &Job) -> Diagnostics {
    let message = match build.edits_since(job) {
        Some(0) => return Diagnostics::default(),
        Some(changes) => tr!(
            "the files were edited since the last build, with {changes} to the pieces; what is recorded is the build",
            changes = counted(changes, "change")
        ),
        None => tr!("the files were edited since the last build, and now have errors; what is recorded is the build").into(),
    };
    let remedy = tr!(
        "`cropmark diff` lists the edits; if you did print them, run `cropmark build` and `cropmark printed`"
    );
    Diagnostic::warning(message, remedy).into()
}
