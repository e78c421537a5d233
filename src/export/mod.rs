//! Pages in, files out.

pub mod image;
pub mod manifest;
pub mod output;
pub mod pdf;
mod raster;
pub mod svg;
pub mod tts;
