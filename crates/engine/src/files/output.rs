//! The one way out: a file's name and bytes.

use serde::Serialize;

use crate::base::Diagnostic;

/// A file that the engine has made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// Such as `card-stock.pdf`. It is safe on every system, and has no folder in it.
    pub name: String,
    /// All of the file.
    pub bytes: Vec<u8>,
}

impl Output {
    pub(crate) fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    pub(crate) fn json(name: &str, value: &impl Serialize) -> Result<Self, Diagnostic> {
        Ok(Self::new(name, serde_json::to_string_pretty(value).map_err(Diagnostic::fault)? + "\n"))
    }
}
