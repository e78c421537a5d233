//! Where pieces and blocks come from, when the game file does not spell them out.

pub mod combine;
pub mod header;
pub mod markdown;
pub mod rows;
