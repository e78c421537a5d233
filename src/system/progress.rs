//! A bar on standard error, for work that takes long. It shows only on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that is over by then is better without a flash of a bar.
const PATIENCE: Duration = Duration::from_millis(250);

/// Gives what is to be called after each step, with the name of the work and its number of steps.
pub fn progress() -> impl Fn(&'static str, usize) + Sync {
    let style = std::io::stderr()
        .is_terminal()
        .then(|| ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}"));
    let bar = style
        .and_then(Result::ok)
        .map(|style| ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear));
    move |what, steps| {
        let Some(bar) = &bar else { return };
        if bar.message() != what || bar.is_finished() {
            bar.reset();
            bar.set_message(what);
            bar.set_length(steps as u64);
        }
        if bar.is_hidden() && bar.elapsed() > PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
        if bar.position() >= steps as u64 {
            bar.finish_and_clear();
        }
    }
}
