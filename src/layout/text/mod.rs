//! Text: tags, fonts, shaping and line breaking.

mod breaks;
mod hyphens;
mod keywords;
mod library;
mod line;
mod markup;
mod paragraph;
mod prepare;
mod punctuation;
mod typesetter;

pub use library::FontLibrary;
pub use line::{Line, Pen};
pub use paragraph::{Paragraph, TextAlign};
pub use typesetter::{Supplies, Typeface, Typesetter, missing_character};
