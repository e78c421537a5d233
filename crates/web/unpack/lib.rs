//! The engine is over a quarter smaller in xz than in gzip, which is all that browsers unpack.

use std::io::Read;

use lzma_rust2::XzReader;
use wasm_bindgen::prelude::*;

/// Its checksum tells a download from whatever else a network may answer with.
#[wasm_bindgen]
pub fn unpack(xz: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    XzReader::new(xz, false).read_to_end(&mut bytes).ok()?;
    (!bytes.is_empty()).then_some(bytes)
}
