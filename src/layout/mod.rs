//! Template and piece in, finished drawing out.
//!
//! The `studio` hands each piece to an `artist`. There `expand` fills the template in, `fit` places
//! its boxes and shrinks their text, `flow` divides long sheets into columns and pages, and `paint`
//! draws the frame.

mod arrange;
pub mod art;
mod artist;
mod bleed;
mod clearance;
mod contour;
mod drawing;
mod expand;
mod fit;
mod flow;
pub mod frame;
mod glyph;
mod ink;
mod paint;
mod region;
mod revision;
mod same_size;
mod standee;
mod stretches;
mod studio;
mod template;
mod text;
mod tree;
mod tuck_box;

pub use drawing::Drawing;
pub use region::Region;
pub use studio::Studio;
pub use text::{Line, Pen, is_invisible, plain_text};
