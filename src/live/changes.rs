//! Tells each open page when someone else has changed the game.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

/// How long a request waits for news before it is answered with none.
const LONG_POLL: Duration = Duration::from_secs(25);

#[derive(Default)]
pub struct Changes {
    /// How many each page has made. Those made outside are `None`'s.
    counts: Mutex<HashMap<Option<String>, u64>>,
    news: Condvar,
}

impl Changes {
    pub fn note(&self, page: Option<&str>) {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        *counts.entry(page.map(Into::into)).or_default() += 1;
        self.news.notify_all();
    }

    /// The number of changes that others have made, once that is not the one `seen`.
    pub fn wait(&self, page: &str, seen: Option<u64>) -> u64 {
        let others = |counts: &HashMap<Option<String>, u64>| -> u64 {
            counts
                .iter()
                .filter(|(by, _)| by.as_deref() != Some(page))
                .map(|(_, count)| count)
                .sum()
        };
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let waited =
            self.news.wait_timeout_while(counts, LONG_POLL, |counts| Some(others(counts)) == seen);
        others(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}
