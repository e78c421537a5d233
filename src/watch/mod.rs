//! `watch`: rebuilds on every save, and keeps a live page up to date.

mod server;

use std::io::{self, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

use cropmark_engine::Diagnostics;
use cropmark_engine::tr;
use cropmark_engine::unstable::{Preview, View, counted, read_file};

use crate::args::WatchArgs;
use crate::system::{Inputs, OutFolder, Session};
use server::Site;

/// Inputs are polled, which sees a save by rename, a new file and a network folder alike.
const POLL: Duration = Duration::from_millis(15);

pub fn watch(args: &WatchArgs) -> Result<String, Diagnostics> {
    let start = || Session::new(&args.printing.input.target, args.printing.flags());
    // A mistyped path or revision is no reason to wait for a save.
    let session = start()?;
    read_file(&session.disk, &session.disk.game_file)?;
    let mut preview =
        session.since(args.since.since.as_deref(), |since| Preview::new(&session.job(), since))?;
    let site = Site::serve(args.port)?;
    say(&tr!("Watching. The live page is at {address}  (Ctrl-C stops)", address = site.address()));

    // What a failed run did not get to read is still an input.
    let mut inputs = Inputs::default();
    loop {
        let (started, session, mut diagnostics) =
            (Instant::now(), start()?, Diagnostics::default());
        let result = rebuild(args, &session, &mut preview, &site, &mut diagnostics);
        match diagnostics.keep(result) {
            Some(report) => {
                inputs = session.disk.inputs().clone();
                say(&format!("{report} ({} ms)", started.elapsed().as_millis()));
            }
            None => {
                inputs.extend(session.disk.inputs().clone());
                site.show_problems(&diagnostics);
            }
        }
        drop(session);
        let _ = write!(io::stderr(), "{diagnostics}");
        inputs = next_save(&inputs);
    }
}

fn rebuild(
    args: &WatchArgs,
    session: &Session,
    preview: &mut Preview,
    site: &Site,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostics> {
    let mut changes = None;
    let show = |view: View, warnings: &Diagnostics| {
        changes = view.baseline.as_ref().map(|name| {
            tr!(", {changes} since {name}", changes = counted(view.changes, "change"), name)
        });
        site.show(view, warnings);
    };
    let last_build = || OutFolder::of_last_build(session, None).last_build().ok().flatten();
    let build = preview.rebuild(&session.job(), show, last_build, diagnostics)?;
    site.offer(&build.outputs[..build.summary.files.len()]);
    let folder = OutFolder::new(session, args.out.out.as_deref());
    folder.write(&build)?;
    let sheets = counted(build.summary.files.iter().map(|file| file.sheets).sum(), "sheet");
    Ok(tr!("Built {sheets} in {folder}", sheets, folder = folder.path.display())
        + &changes.unwrap_or_default())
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
    let _ = writeln!(io::stdout(), "{text}");
}
