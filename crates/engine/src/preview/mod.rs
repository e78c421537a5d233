//! Builds a game again and again, and describes each build for a page to show.

mod pictures;
mod revive;
mod view;

pub use pictures::Picture;
pub use view::View;

use crate::base::Diagnostics;
use crate::build::{Build, output_set, sheets};
use crate::game::Carryover;
use crate::job::Job;
use crate::printed::{Baseline, KitRecord, LastBuild, Since, stale_names};
use pictures::KnownLooks;

pub struct Preview {
    revision: Option<Baseline>,
    known: KnownLooks,
}

impl Preview {
    pub fn new(job: &Job, since: Since) -> Result<Self, Diagnostics> {
        let mut known = KnownLooks::default();
        let at = |revision| {
            let on_table = Baseline::on_table(job).ok().flatten();
            Baseline::at(job, revision, on_table.as_ref(), |game, drawings, record| {
                known.add(game, drawings, record)
            })
        };
        Ok(Self { revision: since.map(at).transpose()?, known })
    }

    /// The view goes to `show` first, since someone is looking at it; the PDFs follow.
    pub fn rebuild(
        &mut self,
        job: &Job,
        show: impl FnOnce(View, &Diagnostics),
        last_build: impl FnOnce() -> Option<LastBuild>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Build, Diagnostics> {
        let on_table = Baseline::on_table_if_readable(job, diagnostics);
        let baseline = self
            .revision
            .clone()
            .or_else(|| on_table.clone())
            .map(|baseline| baseline.narrowed(&job.options));
        let colors = Baseline::carryover_of(baseline.as_ref()).colors;
        let game = job.load(
            &Carryover { colors, ..Baseline::carryover_of(on_table.as_ref()) },
            diagnostics,
        )?;
        let (mut layout, drawings) = job.draw(&game, diagnostics)?;
        baseline
            .iter()
            .for_each(|baseline| diagnostics.push(stale_names(&baseline.kit, &game, &drawings)));
        let (files, set) =
            (sheets(job, &game, &mut layout, &drawings, diagnostics)?, output_set(&job.options));
        let kit = KitRecord::of(job, &game, &drawings, |piece| piece);
        self.known.add(&game, &drawings, &kit);
        let view = View::new(&game, &kit, baseline.as_ref(), &mut self.known, &mut layout);
        show(view.with_sheets(&game, &kit, &files, set), diagnostics);
        self.known
            .keep_only([&kit].into_iter().chain(baseline.as_ref().map(|baseline| &baseline.kit)));

        let build = Build::new(&game, &files, set)?;
        // A build that may be at the printer stays the one that `printed` records.
        if job.options.proof || last_build().is_some_and(|last| last.is_pending(on_table.as_ref()))
        {
            return Ok(build);
        }
        let mut record = LastBuild::new(&job.options, kit, on_table.as_ref());
        record.by_watch = true;
        Ok(Build { record: Some(record.output()?), ..build })
    }
}
