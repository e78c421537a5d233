//! Draws every piece, and puts its last good version in the place of one with an error.

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::Diagnostics;
use crate::editor::Address;
use crate::editor::kept::{KeptComponent, KeptPiece, KeptPieces, Seen};
use crate::editor::problems::{Ledger, Problems};
use crate::editor::reference::Reference;
use crate::game::Game;
use crate::job::Job;
use crate::layout::KitLayout;
use crate::printed::{ComponentRecord, KitRecord, PieceRecord, stale_names};

pub struct Survey {
    pub components: Vec<Component>,
    pub problems: Problems,
}

pub struct Component {
    pub id: String,
    pub title: String,
    pub kind: &'static str,
    pub pieces: Vec<Entry>,
    /// Whether its pieces could not even be listed.
    pub is_unread: bool,
}

#[derive(Default)]
pub struct Entry {
    pub identity: Option<String>,
    pub label: Arc<str>,
    pub count: usize,
    pub has_error: bool,
    /// As it is now, or else as it last was without an error.
    pub good: Option<Arc<Seen>>,
    /// What can be drawn of one that never was without an error.
    pub faulty: Option<Arc<Seen>>,
}

impl Survey {
    pub fn of(
        job: &Job,
        (game, layout): (&Game, &mut KitLayout),
        reference: &Reference,
        kept: &KeptPieces,
        mut found: Diagnostics,
    ) -> Self {
        let drawn = layout.draw_each(|component| job.options.includes(&component.id), &mut found);
        let seen = drawn
            .par_iter()
            .with_min_len(64)
            .map(|drawn| Seen::of(game, drawn, reference.recorded.is_none()).map(Arc::new));
        let seen: Vec<Option<Arc<Seen>>> = seen.collect();
        found.push(game.check_assertions());
        let mut ledger = Ledger::new(job, Some(game));
        ledger.add(&found);

        let (mut components, mut fronts) = (Vec::new(), Vec::new());
        let mut outcomes = drawn.into_iter().zip(seen);
        for (place, component) in game.components.iter().enumerate() {
            let mut pieces = Vec::new();
            for (index, (declared, piece)) in game.declared(place).enumerate() {
                let (drawn, good) = piece.and_then(|_| outcomes.next()).unwrap_or_default();
                ledger
                    .add_for(&Address { component: component.id.clone(), index }, &drawn.problems);
                fronts.extend(drawn.front.filter(|front| front.copies > 0));
                let entry = Entry {
                    identity: declared.identity().ok().flatten(),
                    label: declared.label.clone(),
                    count: declared.count().unwrap_or(1),
                    good,
                    ..Entry::default()
                };
                pieces.push(entry);
            }
            let (id, title) = (component.id.clone(), component.title.value.clone());
            let is_unread = pieces.is_empty() && found.has_errors();
            components.push(Component {
                id,
                title,
                kind: component.kind.name(),
                pieces,
                is_unread,
            });
        }
        if let Some(baseline) = &reference.recorded {
            ledger.add(&stale_names(&baseline.kit, game, &fronts));
        }
        components.retain(|component| job.options.includes(&component.id));
        let mut survey = Self { components, problems: ledger.problems };
        survey.stand_in(kept);
        survey
    }

    fn stand_in(&mut self, kept: &KeptPieces) {
        let broken = self.problems.pieces_with_errors();
        for Component { id, pieces, is_unread, .. } in &mut self.components {
            let total = pieces.len();
            for (index, entry) in pieces.iter_mut().enumerate() {
                entry.has_error = broken.contains(&Address { component: id.clone(), index });
                if entry.has_error || entry.good.is_none() {
                    entry.faulty = entry.good.take();
                    entry.good = kept.last_good(id, (index, total), entry.identity.as_ref());
                }
            }
            if let Some(kept) = kept.component(id).filter(|_| *is_unread) {
                *pieces = Component::as_last_seen(kept, true).pieces;
            }
        }
    }

    /// For a game that cannot be read at all.
    pub fn as_last_seen(kept: &KeptPieces, problems: Problems) -> Self {
        let components = kept.components.iter().map(|kept| Component::as_last_seen(kept, false));
        Self { components: components.collect(), problems }
    }

    /// Of the pieces that are printed and have a good version; and for each of those, the index of its
    /// component and its own.
    pub fn record(&self) -> (KitRecord, Vec<(usize, usize)>) {
        let mut places = Vec::new();
        let component = |(place, component): (usize, &Component)| {
            let entries = component.pieces.iter().enumerate().filter(|(_, entry)| entry.count > 0);
            let pieces = entries.filter_map(|(index, entry)| {
                let record = &entry.good.as_ref()?.record;
                places.push((place, index));
                Some(PieceRecord { count: entry.count, ..record.clone() })
            });
            ComponentRecord {
                id: component.id.clone(),
                title: component.title.clone(),
                kind: component.kind.into(),
                pieces: pieces.collect(),
                ..ComponentRecord::default()
            }
        };
        let components = self.components.iter().enumerate().map(component).collect();
        (KitRecord { components, ..KitRecord::default() }, places)
    }

    /// The place of a piece that is still written, with a count of 0.
    pub fn without_copies(
        &self,
        component: &str,
        identity: Option<&str>,
    ) -> Option<(usize, usize)> {
        let place = self.components.iter().position(|own| own.id == component)?;
        let is_it = |entry: &Entry| {
            entry.count == 0 && identity.is_some() && entry.identity.as_deref() == identity
        };
        Some((place, self.components[place].pieces.iter().position(is_it)?))
    }

    pub fn to_keep(&self) -> Vec<KeptComponent> {
        let piece = |entry: &Entry| KeptPiece {
            identity: entry.identity.clone(),
            good: entry.good.clone(),
        };
        let component = |Component { id, title, kind, pieces, .. }: &Component| KeptComponent {
            id: id.clone(),
            title: title.clone(),
            kind,
            pieces: pieces.iter().map(piece).collect(),
        };
        self.components.iter().map(component).collect()
    }
}

impl Component {
    fn as_last_seen(
        KeptComponent { id, title, kind, pieces }: &KeptComponent,
        has_error: bool,
    ) -> Self {
        let entry = |KeptPiece { identity, good }: &KeptPiece| Entry {
            identity: identity.clone(),
            count: good.as_ref().map_or(1, |good| good.record.count),
            has_error: has_error || good.is_none(),
            good: good.clone(),
            ..Entry::default()
        };
        let pieces = pieces.iter().map(entry).collect();
        Self { id: id.clone(), title: title.clone(), kind, pieces, is_unread: true }
    }

    /// Whether it may have pieces that are on no record.
    pub fn has_unknowns(&self) -> bool {
        (self.is_unread && self.pieces.is_empty())
            || self.pieces.iter().any(|entry| entry.good.is_none())
    }
}
