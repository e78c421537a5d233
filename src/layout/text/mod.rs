//! Text: tags, fonts, shaping and line breaking.

mod breaks;
mod library;
mod markup;
mod paragraph;
mod punctuation;
mod typesetter;

pub use library::FontLibrary;
pub use paragraph::{Line, Paragraph};
pub use typesetter::{Typeface, Typesetter, missing_character};
