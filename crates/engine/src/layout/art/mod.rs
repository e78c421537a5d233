//! Artwork: SVG files, photographs and emoji. Each is loaded once, however often it is placed.

mod emoji;
mod names;
mod picture;
mod resources;
mod svg;
mod vector;

pub use emoji::{Presentation, emoji_svg, may_be_in_emoji, presentation};
pub use resources::{Loaded, Resources};
