//! Records which of the game's values an evaluation reads.
//!
//! What a template reads is what the piece shows; what those values read in turn is why they changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use minijinja::Value;

use crate::files::Key;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Read {
    Field(Key),
    /// Anything from outside the piece, by its path: `vars.damage`, `kit.spells.total`.
    Shared(String),
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub direct: BTreeMap<Read, Value>,
    /// The shared values that went into the direct ones.
    pub behind: BTreeMap<String, Value>,
}

thread_local! {
    static RECORDING: RefCell<Vec<Trace>> = const { RefCell::new(Vec::new()) };
}

pub fn record<T>(evaluate: impl FnOnce() -> T) -> (T, Trace) {
    RECORDING.with_borrow_mut(|traces| traces.push(Trace::default()));
    let result = evaluate();
    (result, RECORDING.with_borrow_mut(Vec::pop).unwrap_or_default())
}

/// Tells the innermost recording that `value` was read, and what was read to work it out.
pub fn note(mut read: Read, value: &Value, behind: Option<&Trace>) {
    RECORDING.with_borrow_mut(|traces| {
        let Some(trace) = traces.last_mut() else { return };
        // Two pieces may share a name, and so a path.
        while trace.direct.get(&read).is_some_and(|known| known != value)
            && let Read::Shared(path) = &mut read
        {
            path.push('\'');
        }
        trace.direct.insert(read, value.clone());
        trace.behind.extend(
            behind
                .into_iter()
                .flat_map(Trace::shared)
                .map(|(path, value)| (path.clone(), value.clone())),
        );
    });
}

impl Trace {
    /// Every shared value that was read, directly or not.
    pub fn shared(&self) -> impl Iterator<Item = (&String, &Value)> {
        let direct = self.direct.iter().filter_map(|(read, value)| match read {
            Read::Shared(path) => Some((path, value)),
            Read::Field(_) => None,
        });
        direct.chain(&self.behind)
    }
}

impl fmt::Display for Read {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Field(name) => name,
            Self::Shared(path) => path,
        })
    }
}
