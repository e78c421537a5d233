//! Text: its keywords and icons, shaping, and line breaking.

mod breaks;
mod hyphens;
mod keywords;

mod line;

mod paragraph;
mod prepare;
mod punctuation;
mod runs;
mod shaper;
mod typesetter;
mod wrap;

pub use line::{Line, Pen};
pub use paragraph::{Paragraph, TextAlign};
pub use prepare::Typeface;
pub use typesetter::Typesetter;
