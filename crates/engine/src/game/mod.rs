//! The game as data: components, their pieces, and every value resolved.

mod assertion;
mod back;
mod component;
pub mod expr;
mod glossary;
mod kit;
mod language;
mod load;
pub mod markup;
mod options;
mod palette;
mod piece;
mod printing;
mod settings;
mod size;
mod sources;
mod stock;
mod tuck_box;
mod unused;
mod variant;

pub use glossary::{Icon, Keyword, Tint};
pub use kit::path_in_kit;
pub use language::Language;
pub use load::{Game, load};
pub use options::{Carryover, Options, PrintFlags, spelt};
pub use palette::ColorSlots;
pub use piece::{Component, Kind, MAKING_KEYS, MOST_PIECES, Piece, SameSize};
pub use printing::{Backs, Flip, Guide, Printing};
pub use settings::{Settings, check_format, check_format_up_to};
pub use size::{Outline, Trim};
pub use sources::folder;
pub use sources::header::Header;
pub use sources::rows::encoding;
pub use stock::Stock;
pub use unused::unused_fields;
pub use variant::{variant_folder, variant_names};
