//! What to call a piece so that it can be found on the table.

use std::collections::{BTreeSet, HashMap};

use super::{ComponentRecord, PieceRecord, show};
use crate::base::shortened;

/// Enough to see which fields tell namesakes apart, without comparing all pairs in a large deck.
const MOST_NAMESAKES: usize = 200;

type Groups<'k> = HashMap<Option<String>, Vec<&'k PieceRecord>>;

pub struct Names<'k> {
    component: &'k ComponentRecord,
    by_id: Groups<'k>,
    by_name: Groups<'k>,
}

fn name_or_id(piece: &PieceRecord) -> Option<String> {
    piece.field("name").map(show).or(piece.id.clone())
}

impl<'k> Names<'k> {
    pub fn new(component: &'k ComponentRecord) -> Self {
        let (mut by_id, mut by_name) = (Groups::new(), Groups::new());
        for piece in &component.pieces {
            by_id.entry(piece.id.clone()).or_default().push(piece);
            by_name.entry(name_or_id(piece)).or_default().push(piece);
        }
        Self { component, by_id, by_name }
    }

    pub fn of(&self, piece: &PieceRecord) -> String {
        let groups = [self.by_id.get(&piece.id), self.by_name.get(&name_or_id(piece))];
        let namesakes: Vec<&PieceRecord> = groups
            .into_iter()
            .flatten()
            .flat_map(|group| group.iter().copied().take(MOST_NAMESAKES))
            .collect();
        if piece.id.as_ref() == Some(&self.component.id) && piece.field("name").is_none() {
            return self.component.title.clone();
        }
        let has_name = piece.field("name").is_some();
        let keys: BTreeSet<&String> =
            namesakes.iter().copied().chain([piece]).flat_map(|other| other.shows.keys()).collect();
        let differs = |key: &&String| {
            namesakes.iter().any(|other| other.shows.get(*key) != piece.shows.get(*key))
        };
        let (telling, shared): (Vec<&String>, Vec<&String>) = keys.into_iter().partition(differs);
        let detail = |key: &String| match piece.shows.get(key) {
            Some(value) => format!("{key} {}", shortened(&show(value), 30)),
            None => format!("no {key}"),
        };
        // An id is not printed, so it does not help to find a piece.
        let (own, lacking): (Vec<&String>, Vec<&String>) =
            telling.into_iter().partition(|key| piece.shows.contains_key(*key));
        let keys = own.into_iter().chain(shared.into_iter().filter(|_| !has_name)).chain(lacking);
        let details: Vec<String> = keys.take(3).map(detail).collect();
        match (name_or_id(piece), details.is_empty()) {
            (Some(name), true) => name,
            (Some(name), false) => format!("{name} ({})", details.join(", ")),
            (None, true) => format!("the blank {}", self.component.kind),
            (None, false) => format!("the {} with {}", self.component.kind, details.join(", ")),
        }
    }
}
