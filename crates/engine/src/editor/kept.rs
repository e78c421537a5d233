//! Each piece as it was last seen without an error, to show in its place while it has one.

use std::sync::Arc;

use super::reference::Faces;
use crate::game::Game;
use crate::game::markup::plain_text;
use crate::layout::DrawnPiece;
use crate::printed::{PieceRecord, show};
use crate::scene::{Drawing, PlacedBox};

/// A piece, drawn.
#[derive(Default)]
pub struct Seen {
    pub faces: Faces,
    /// Of the front and of the back, if they were asked for.
    pub boxes: [Vec<PlacedBox>; 2],
    pub record: PieceRecord,
    pub words: String,
}

impl Seen {
    /// `None` if it has no picture. `with_back` puts even a back that is not printed on the record.
    pub fn of(game: &Game, drawn: &DrawnPiece, with_back: bool) -> Option<Self> {
        let (front, back) =
            (drawn.front.as_ref().filter(|front| !front.pages.is_empty())?, drawn.back());
        let mut record = PieceRecord::of(game, front);
        if let Some(back) = drawn.unprinted_back.as_ref().filter(|_| with_back) {
            record.back = Some(PieceRecord::of_back(game, back).into());
        }
        let fields = record.sides().flat_map(PieceRecord::fields);
        let mut words = Vec::from_iter(fields.map(|(_, value)| plain_text(&show(value))));
        words.extend([front].into_iter().chain(back).map(printed_text));
        let boxes =
            [Some(front), back].map(|side| side.map_or(Vec::new(), |side| side.boxes.clone()));
        Some(Self {
            faces: Faces::of(game, Some(front), back),
            boxes,
            record,
            words: words.join(" "),
        })
    }
}

fn printed_text(drawing: &Drawing) -> String {
    let mut runs = Vec::from_iter(
        drawing.pages.iter().flat_map(|page| page.runs()).map(|run| &*run.glyphs.text),
    );
    runs.dedup();
    let mut text = String::new();
    for run in runs.into_iter().map(|run| run.replace(['\u{fffc}', '\u{ad}'], "")) {
        // Chinese breaks its lines within words.
        let is_wide = |c: char| c >= '\u{2e80}';
        if !(text.ends_with(is_wide) && run.starts_with(is_wide)) {
            text.push(' ');
        }
        text += run.trim();
    }
    text
}

#[derive(Clone)]
pub struct KeptPiece {
    pub identity: Option<String>,
    pub good: Option<Arc<Seen>>,
}

/// A component of the last view.
#[derive(Clone)]
pub struct KeptComponent {
    pub id: String,
    pub title: String,
    pub kind: &'static str,
    pub pieces: Vec<KeptPiece>,
}

#[derive(Default)]
pub struct KeptPieces {
    pub title: String,
    pub components: Vec<KeptComponent>,
}

impl KeptPieces {
    pub fn component(&self, id: &str) -> Option<&KeptComponent> {
        self.components.iter().find(|component| component.id == id)
    }

    /// For the piece at `index` among the `total` that a component has now. Its name may be the very
    /// thing that is being typed, and others may have come or gone.
    pub fn last_good(
        &self,
        id: &str,
        (index, total): (usize, usize),
        identity: Option<&String>,
    ) -> Option<Arc<Seen>> {
        let pieces = &self.component(id)?.pieces;
        let in_place = pieces.get(index).filter(|_| pieces.len() == total);
        let is_named = |kept: &&KeptPiece| identity.is_some() && kept.identity.as_ref() == identity;
        let kept = in_place.filter(is_named).or_else(|| pieces.iter().find(is_named)).or(in_place);
        kept?.good.clone()
    }

    pub fn put(&mut self, id: &str, (index, total): (usize, usize), piece: KeptPiece) {
        let mut components = self.components.iter_mut();
        if let Some(component) = components.find(|kept| kept.id == id && kept.pieces.len() == total)
        {
            component.pieces[index] = piece;
        }
    }
}
