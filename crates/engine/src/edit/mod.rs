//! A change to a value becomes a change to a file's text. Nothing is written here: each answer
//! comes with the writes that its host is to make, all or none.

use crate::base::Diagnostics;
use crate::job::Job;

/// A file as it is and as it is to be. `None` is no file.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// The edits of one sitting, which can be undone.
#[derive(Default)]
pub struct Editing {}

impl Editing {
    /// `None` if `op` is not one of its own. `request` is the whole request.
    pub fn ask(
        &mut self,
        _job: &Job,
        _op: &str,
        _request: &serde_json::Value,
    ) -> Option<Result<(serde_json::Value, Vec<Write>), Diagnostics>> {
        None
    }

    /// The writes of the last answer were not made.
    pub fn writes_failed(&mut self) {}
}
