//! Where pieces and blocks come from, when the game file does not spell them out.

pub mod combine;
pub mod doubts;
mod filter;
pub mod header;
pub mod markdown;
pub mod names;
pub mod rows;
mod slips;
pub mod toml_file;
mod totals;
