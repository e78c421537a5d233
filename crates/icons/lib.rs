//! The icons of [game-icons.net](https://game-icons.net), under CC BY 3.0, packed for cropmark.

/// The length of an index, in four bytes with the lowest first; the index; then the drawings.
///
/// The index is UTF-8, with a line for each icon in order of name: the name, the author and where
/// its drawing starts among the drawings, with tabs between them. A drawing is the data of one SVG
/// path in a square of 512, deflated by itself.
pub static ICONS: &[u8] = include_bytes!("icons.bin");
