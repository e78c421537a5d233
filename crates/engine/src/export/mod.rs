//! Pages and drawings in, the bytes of files out.

pub mod credits;
mod image;
mod manifest;
mod ownership;
pub mod pdf;
pub mod pictures;
mod raster;
mod sheets;
pub mod svg;
mod tts;
mod usage;

pub use ownership::OutputSet;
pub use sheets::print_files;
