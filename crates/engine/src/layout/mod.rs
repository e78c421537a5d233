//! Template and piece in, finished drawing out.
//!
//! `kit` shares the pieces out among threads, and `side` takes each side through the steps: `expand`
//! fills its `template` in, with `text` and `art`, into a `tree` of boxes; `place` lays those out; and
//! `paint` makes the frame.

mod art;
mod boxes;
mod cache;
mod contour;
mod expand;
mod folded;
mod fonts;
mod kit;
mod paint;
mod pictures;
mod place;
mod side;
mod slips;
mod template;
mod text;
mod tree;

pub use cache::Cache;
pub use kit::{DrawnPiece, KitLayout, font_families, icons, measure};
pub use template::{Templates, WrittenTemplate};
