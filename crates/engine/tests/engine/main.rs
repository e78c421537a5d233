//! Runs the engine on projects in memory, and reads its PDFs back with other people's readers.

mod api;
mod art;
mod backs;
mod boxes;
mod data;
mod docs;
mod drawings;
mod errors;
mod faces;
mod finished;
mod gallery;
mod games;
mod icons;
mod larger;
mod limits;
mod looks;
mod markdown;
mod moving;
mod printers;
mod reprint;
mod shapes;
mod sheets;
mod spreadsheets;
mod support;
mod templates;
mod text;
