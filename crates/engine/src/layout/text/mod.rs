//! Text: its keywords and icons, shaping, and line breaking.

mod breaks;
mod cautions;
mod hyphens;
mod keywords;
mod line;
mod mark;
mod paragraph;
mod prepare;
mod punctuation;
mod runs;
mod shaper;
mod typesetter;
mod words;
mod wrap;

pub use line::{Line, Pen};
pub use mark::Mark;
pub use paragraph::{Paragraph, TextAlign};
pub use prepare::Typeface;
pub use typesetter::Typesetter;
