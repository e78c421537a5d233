//! Text: its keywords and icons, shaping, and line breaking.

mod around;
mod breaks;
mod cautions;
mod hyphens;
mod keywords;
mod line;
mod look;
mod mark;
mod paragraph;
mod prepare;
mod punctuation;
mod quotes;
mod reach;
mod ruby;
mod runs;
mod shaper;
mod stacks;
mod typesetter;
mod words;
mod wrap;

pub use around::Room;
pub use line::{Line, Pen};
pub use look::Typeface;
pub use mark::Mark;
pub use paragraph::{Paragraph, TextAlign};
pub use typesetter::Typesetter;
