//! The game as data: components, their pieces, and every value resolved.

mod assertion;
mod back;
mod component;
pub mod expr;
mod glossary;
mod kit;
mod load;
mod palette;
mod printing;
mod settings;
mod size;
mod sources;
mod tuck_box;
mod unused;
mod variant;

use std::sync::Arc;

pub use glossary::{Icon, Keyword, Tint};
pub use load::{Overrides, load};
pub use palette::ColorSlots;
pub use printing::{Backs, Flip, Guide, Printing, parse_bleed};
pub use settings::{FORMAT, check_format, font_size};
pub use size::{Outline, Trim, parse_paper};
pub use sources::header::field_names;
pub use sources::rows::encoding;
pub use unused::unused_fields;
pub use variant::variant_names;

use crate::base::{Diagnostic, Length, Span, suggest};
use crate::files::Key;
use expr::Scope;

/// Keys that say how a piece is made, not what is on it.
pub const MAKING_KEYS: [&str; 4] = ["id", "count", "size", "template"];

pub struct Game {
    pub settings: Settings,
    pub components: Vec<Component>,
    pub color_slots: ColorSlots,
    assertions: Vec<assertion::Assertion>,
    /// Expressions reach this through weak references.
    kit: Arc<kit::Kit>,
}

impl Game {
    pub fn component(&self, id: &str) -> Result<&Component, Diagnostic> {
        self.components.iter().find(|component| component.id == id).ok_or_else(|| {
            let remedy = suggest(id, self.components.iter().map(|component| component.id.as_str()));
            Diagnostic::error(format!("there is no component `{id}`"), remedy)
        })
    }

    pub fn vars(&self) -> &Arc<Scope> {
        &self.kit.vars
    }
}

/// How an expression would write a value that is a view of the kit, such as `kit.spells`.
pub fn path_in_kit(value: &expr::Value) -> Option<&str> {
    kit::View::path_of(value)
}

pub struct Settings {
    pub title: Located<String>,
    /// A BCP 47 tag.
    pub language: String,
    pub font: Option<Located<Vec<String>>>,
    pub min_font_size: Length,
    pub printing: Printing,
    /// The footer's reminder to print at full size.
    pub scale_note: Located<String>,
    /// A small mark on every piece, which tells one printing from another.
    pub revision: Option<Located<String>>,
    pub icons: Vec<Icon>,
    pub keywords: Vec<Keyword>,
}

impl Settings {
    pub fn is_right_to_left(&self) -> bool {
        let code = self.language.split('-').next().unwrap_or_default();
        ["ar", "he", "fa", "ur", "yi", "ps", "ckb"].iter().any(|rtl| rtl.eq_ignore_ascii_case(code))
    }
}

#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

/// A deck, or a set of tokens, standees, boards, sheets or boxes.
pub struct Component {
    pub id: String,
    pub title: Located<String>,
    pub kind: Kind,
    pub stock: Stock,
    /// Whether its pieces are cut out. If not, each has a page of its own.
    pub cut: bool,
    /// Whether contents that are too long go on to further pages.
    pub flows: bool,
    /// The flap at each foot of a standee.
    pub base: Length,
    pub data_only: Vec<String>,
    pub same_text_size: SameSize,
    pub pieces: Vec<Piece>,
}

/// The boxes whose text is to have one size on all of a component's pieces.
#[derive(Clone, Debug, Default)]
pub enum SameSize {
    #[default]
    None,
    All,
    Boxes(Located<Vec<String>>),
}

impl SameSize {
    pub fn covers(&self, name: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Boxes(names) => names.value.iter().any(|chosen| chosen == name),
        }
    }
}

/// One design, printed `count` times.
#[derive(Clone)]
pub struct Piece {
    /// Its `id`, else its `name`.
    pub identity: Option<String>,
    /// Its identity, else a name made from its place.
    pub id: String,
    /// What messages call it.
    pub label: Arc<str>,
    pub span: Span,
    pub count: usize,
    pub trim: Located<Trim>,
    pub outline: Outline,
    /// The SVG file whose shape it is cut to, instead.
    pub contour: Option<Located<String>>,
    /// `None` for its kind's own template.
    pub template: Option<Located<String>>,
    pub fields: Arc<Scope>,
    /// The fields that are written on the piece itself, not inherited.
    pub own_fields: Vec<Key>,
    pub back: Option<Box<Piece>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Card,
    Token,
    Standee,
    Board,
    Sheet,
    Box,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Card, Self::Token, Self::Standee, Self::Board, Self::Sheet, Self::Box];

    pub fn name(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Token => "token",
            Self::Standee => "standee",
            Self::Board => "board",
            Self::Sheet => "sheet",
            Self::Box => "box",
        }
    }

    /// The key that declares a component of this kind, and the key of its pieces.
    fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Card => ("deck", "card"),
            other => (other.name(), "piece"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Card,
    Plain,
}

impl Stock {
    pub const ALL: [Self; 2] = [Self::Card, Self::Plain];

    pub fn name(self) -> &'static str {
        match self {
            Self::Card => "card-stock",
            Self::Plain => "plain-paper",
        }
    }
}
