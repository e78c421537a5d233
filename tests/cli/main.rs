//! Runs the real binary in scratch folders, and reads its PDFs back with other people's readers.

mod art;
mod backs;
mod data;
mod docs;
mod errors;
mod exports;
mod faces;
mod gallery;
mod games;
mod markdown;
mod output;
mod poppler;
mod printers;
mod reprint;
mod schemas;
mod shapes;
mod sheets;
mod spreadsheets;
mod start;
mod stats;
mod support;
mod templates;
mod text;
mod variants;
mod walkthrough;
mod watch;
