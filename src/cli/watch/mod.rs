//! `watch`: rebuilds on every save, and keeps a live page up to date.

mod server;
mod view;

use std::io::{self, Write};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::args::WatchArgs;
use super::baseline::Baseline;
use super::build::pages;
use super::destination::Destination;
use super::last_build::LastBuild;
use super::pipeline::Pipeline;
use super::summary::counted;
use crate::base::Diagnostics;
use crate::files::Inputs;
use server::Site;
use view::Album;

/// Inputs are polled, which sees a save by rename, a new file and a network folder alike.
const POLL: Duration = Duration::from_millis(15);

pub fn watch(args: &WatchArgs) -> Result<String, Diagnostics> {
    // A mistyped path or revision is no reason to wait for a save.
    let mut pipeline = Pipeline::from(&args.job);
    pipeline.project.game_bytes()?;
    let mut album = Album::default();
    let revision = args.since.since.as_deref().map(|since| {
        let baseline = Baseline::find_and_show(&mut pipeline, Some(since), |drawn, record| {
            album.remember(drawn, record)
        })?;
        Ok::<_, Diagnostics>(baseline.map(|baseline| (baseline, pipeline.overrides.color_slots)))
    });
    let revision = revision.transpose()?.flatten();
    let site = Site::serve(args.port)?;
    say(&format!("Watching. The live page is at {}  (Ctrl-C stops)\n", site.address()));

    // What a failed run did not get to read is still an input.
    let mut inputs = Inputs::default();
    loop {
        let started = Instant::now();
        let mut diagnostics = Diagnostics::default();
        let mut pipeline = Pipeline::from(&args.job);
        let from_lock = Baseline::find_if_readable(&mut pipeline, &mut diagnostics);
        if let Some((_, color_slots)) = &revision {
            pipeline.overrides.color_slots.clone_from(color_slots);
        }
        let baseline = revision.as_ref().map(|(baseline, _)| baseline).or(from_lock.as_ref());
        let result = rebuild(args, &pipeline, baseline, &mut album, &site, &mut diagnostics);
        match diagnostics.keep(result) {
            Some(report) => {
                inputs = pipeline.project.inputs().clone();
                say(&format!("{report} ({} ms)\n", started.elapsed().as_millis()));
            }
            None => {
                inputs.extend(pipeline.project.inputs().clone());
                site.show_problems(&diagnostics);
            }
        }
        let _ = write!(io::stderr(), "{diagnostics}");
        inputs = next_save(&inputs);
    }
}

/// The page comes first, since someone is looking at it; the PDFs follow.
fn rebuild(
    args: &WatchArgs,
    pipeline: &Pipeline,
    baseline: Option<&Baseline>,
    album: &mut Album,
    site: &Arc<Site>,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostics> {
    let destination = Destination::new(pipeline, args.out.out.as_deref(), false);
    pipeline.draw(diagnostics, |mut drawn, diagnostics| {
        let files = pages(pipeline, drawn.game, &mut drawn.studio, &drawn.drawings, diagnostics)?;
        let record = pipeline.record_of(&drawn);
        let sheets = album.sheets((&drawn, &record), &files, |stock| destination.pdf_name(stock));
        let view =
            album.view(drawn.game, &mut drawn.studio, &drawn.drawings, &record, baseline, sheets);
        let changes = view
            .baseline
            .as_ref()
            .map(|name| format!(", {} since {name}", counted(view.changes, "change")));
        site.show(&view, album.take_pictures(), diagnostics)?;
        let outputs = destination.outputs(drawn.game, &files)?;
        site.offer(&outputs[..files.len()]);
        // A build that may be at the printer stays the one that `printed` records.
        let on_table = Baseline::from_lock(pipeline).ok().flatten();
        let folder =
            LastBuild::remembered_folder(pipeline).unwrap_or_else(|| pipeline.out_folder(None));
        let is_waiting = LastBuild::read(pipeline, &folder)
            .ok()
            .flatten()
            .is_some_and(|build| build.is_pending(on_table.as_ref()));
        let this_build =
            LastBuild { by_watch: true, ..LastBuild::new(pipeline, record, on_table.as_ref()) };
        destination.write(&outputs, (!is_waiting).then(|| this_build.output()).transpose()?)?;
        let sheets = counted(files.iter().map(|file| file.sheets()).sum(), "sheet");
        Ok(format!(
            "Built {sheets} in {}{}",
            destination.folder.display(),
            changes.unwrap_or_default()
        ))
    })
}

/// Waits until an input has changed and then stayed still, so that half a file is not read.
fn next_save(inputs: &Inputs) -> Inputs {
    let mut seen = inputs.clone();
    let mut pause = POLL;
    loop {
        sleep(pause);
        let started = Instant::now();
        let now = inputs.restamped();
        if now != *inputs && now == seen {
            return now;
        }
        // With thousands of pictures, looking must not become the work.
        (seen, pause) = (now, POLL.max(started.elapsed() * 20));
    }
}

fn say(text: &str) {
    // The page is still worth serving when nobody reads the terminal.
    let _ = io::stdout().write_all(text.as_bytes());
}
