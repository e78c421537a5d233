//! Template and piece in, finished drawing out.
//!
//! The `studio` hands each piece to an `artist`. There `expand` fills its `template` in, with `text`
//! and `art`, into a `tree` of boxes; `place` lays those out; and `paint` draws the `frame`.

pub mod art;
mod artist;
mod contour;
mod drawing;
mod expand;
mod folded;
pub mod frame;
mod paint;
mod place;
mod region;
mod studio;
mod template;
mod text;
mod tree;

pub use drawing::Drawing;
pub use region::Region;
pub use studio::Studio;
pub use text::{Line, Pen, is_invisible, plain_text};
