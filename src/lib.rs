//! cropmark turns a board game written in TOML into PDFs to print, cut and fold.
//!
//! Its interface is the command line, which [`run`] also offers to other programs. Inside, data
//! flows one way: `files` → `game` → `layout` → `impose` → `export`, with `cli` on top.

mod base;
mod cli;
mod export;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod impose;
mod layout;
mod printed;
mod stats;

pub use cli::run;
