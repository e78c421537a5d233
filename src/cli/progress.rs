//! A bar on standard error, for work that takes long. It shows only on a terminal.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that is over by then is better without a flash of a bar.
const PATIENCE: Duration = Duration::from_millis(250);

pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(what: &'static str, steps: usize) -> Self {
        let style = std::io::stderr()
            .is_terminal()
            .then(|| ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}"));
        Self(style.and_then(Result::ok).map(|style| {
            ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden())
                .with_style(style)
                .with_message(what)
        }))
    }

    pub fn advance(&self) {
        let Some(bar) = &self.0 else { return };
        if bar.is_hidden() && bar.elapsed() > PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
