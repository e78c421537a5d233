//! Components and their pieces, with every value resolved.

use std::sync::Arc;

use super::expr::{Formula, Scope, to_text};
use super::size::{Outline, Trim};
use super::sources::doubts::Doubt;
use super::{Framing, Stock};
use crate::base::{Diagnostics, Length, Located, Span, named};
use crate::files::{Entry, Key};
use crate::tr;

/// Keys that say how a piece is made, not what is on it.
pub const MAKING_KEYS: [&str; 4] = ["id", "count", "size", "template"];
/// In a game, copies included.
pub const MOST_PIECES: usize = 100_000;

impl Located<String> {
    /// Evaluates a setting that is text.
    pub fn text(entry: Entry, scope: &Arc<Scope>, errors: &mut Diagnostics) -> Option<Self> {
        let span = entry.span.clone();
        errors.keep(Formula::compile(entry).read(scope, to_text)).map(|value| Self { value, span })
    }
}

/// A deck, or a set of tokens, standees, boards, sheets or boxes.
pub struct Component {
    pub id: String,
    pub title: Located<String>,
    pub kind: Kind,
    /// If it is not the game's.
    pub look: Option<&'static str>,
    pub stock: Stock,
    /// Whether its pieces are cut out. If not, each has a page of its own.
    pub cut: bool,
    /// Whether contents that are too long go on to further pages.
    pub flows: bool,
    /// The flap at each foot of a standee.
    pub base: Length,
    /// If its art is finished: how far that reaches past the trim.
    pub art_bleed: Option<Length>,
    pub data_only: Vec<String>,
    pub same_text_size: SameSize,
    pub pieces: Vec<Piece>,
    /// About the columns of its spreadsheet.
    pub(super) doubts: Vec<Doubt>,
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
    /// For the boxes that show its `icon`.
    pub framing: Framing,
    pub fields: Arc<Scope>,
    /// The fields that are written on the piece itself, not inherited.
    pub own_fields: Vec<Key>,
    pub back: Option<Box<Piece>>,
}

named! {
    "kind": enum Kind {
        Card = "card",
        Token = "token",
        Standee = "standee",
        Board = "board",
        Sheet = "sheet",
        Box = "box",
    }
}

impl Kind {
    /// What messages call a piece of this kind.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Card => tr!("card"),
            Self::Token => tr!("token"),
            Self::Standee => tr!("standee"),
            Self::Board => tr!("board"),
            Self::Sheet => tr!("sheet"),
            Self::Box => tr!("box"),
        }
    }

    /// Whether a component of this kind is mostly one piece, whose fields stand on it.
    pub fn is_one_piece(self) -> bool {
        matches!(self, Self::Board | Self::Sheet | Self::Box)
    }

    /// The key that declares a component of this kind, and the key of its pieces.
    pub fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Card => ("deck", "card"),
            other => (other.name(), "piece"),
        }
    }
}
