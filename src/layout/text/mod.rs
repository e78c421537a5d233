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
mod runs;
mod shaper;
mod typesetter;
mod wrap;

pub use library::FontLibrary;
pub use line::{Line, Pen};
pub use markup::plain_text;
pub use paragraph::{Paragraph, TextAlign};
pub use runs::is_invisible;
pub use typesetter::{Supplies, Typeface, Typesetter, missing_character};
