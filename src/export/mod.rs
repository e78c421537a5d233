//! Pages in, files out.

pub mod manifest;
pub mod output;
pub mod pdf;
mod raster;
pub mod svg;
