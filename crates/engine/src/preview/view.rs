//! What the live page shows, as data for its script.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::pictures::{KnownLooks, Picture};
use super::revive::revive;
use crate::export::OutputSet;
use crate::game::Game;
use crate::impose::{Page, Placement, PrintFile};
use crate::layout::KitLayout;
use crate::printed::{Baseline, Change, Diff, KitRecord, Names, PieceRecord, show};

#[derive(Serialize)]
pub struct View {
    title: String,
    pub baseline: Option<String>,
    pub changes: usize,
    components: Vec<Component>,
    files: Vec<File>,
}

#[derive(Serialize)]
struct Component {
    id: String,
    title: String,
    total: usize,
    pieces: Vec<Piece>,
}

#[derive(Serialize)]
struct Piece {
    name: String,
    count: String,
    /// All that the filter looks in.
    words: String,
    pictures: Vec<Picture>,
    change: Option<&'static str>,
    details: Vec<String>,
    earlier: Vec<Picture>,
}

#[derive(Serialize)]
struct File {
    name: String,
    pages: Vec<Picture>,
}

impl View {
    /// `known` has the pictures of `kit`, and gains those of earlier looks that can be drawn again.
    pub(super) fn new(
        game: &Game,
        kit: &KitRecord,
        baseline: Option<&Baseline>,
        known: &mut KnownLooks,
        layout: &mut KitLayout,
    ) -> Self {
        let diff = baseline.map(|baseline| Diff::between(&baseline.kit, kit)).unwrap_or_default();
        for (change, old) in
            diff.changes.iter().filter_map(|change| Some((change, replaced(change)?)))
        {
            let look = old.look();
            if let (false, Ok(component)) =
                (known.0.contains_key(&look), game.component(change.component))
            {
                let pictures = revive(old, component, game, layout, |drawing| {
                    Picture::all_of(game, &look, drawing)
                });
                known.0.extend(pictures.map(|pictures| (look, pictures)));
            }
        }
        let pictures = |record: Option<&PieceRecord>| {
            record.and_then(|record| known.0.get(&record.look())).cloned().unwrap_or_default()
        };
        let piece = |name: String, record: &PieceRecord, change: Option<&Change>| Piece {
            words: Vec::from_iter(
                record.fields().map(|(_, value)| show(value)).chain([name.clone()]),
            )
            .join(" "),
            name,
            count: change.map_or_else(|| format!("×{}", record.count), Change::counts),
            pictures: pictures(change.map_or(Some(record), |change| change.new)),
            change: change.map(|change| change.kind.name()),
            details: change.map(Change::details).unwrap_or_default(),
            earlier: pictures(change.and_then(replaced)),
        };
        // A change to several pieces of one look shows on the first.
        let mut changes: HashMap<(&str, String), &Change> = diff
            .changes
            .iter()
            .filter_map(|change| Some(((change.component, change.new?.look()), change)))
            .collect();
        let mut components: Vec<Component> = Vec::new();
        for component in &kit.components {
            let (names, id) = (Names::new(component), component.id.as_str());
            let pieces = component.pieces.iter().map(|record| {
                piece(names.of(record), record, changes.remove(&(id, record.look())))
            });
            let total = component.pieces.iter().map(|piece| piece.count).sum();
            components.push(Component {
                id: id.into(),
                title: component.title.clone(),
                total,
                pieces: pieces.collect(),
            });
        }
        for change in diff.changes.iter().filter(|change| change.new.is_none()) {
            let removed = change.old.map(|old| piece(change.name.clone(), old, Some(change)));
            let (id, title) = (change.component.to_owned(), change.title.into());
            match components.iter_mut().find(|component| component.id == id) {
                Some(component) => component.pieces.extend(removed),
                None => components.push(Component {
                    id,
                    title,
                    total: 0,
                    pieces: Vec::from_iter(removed),
                }),
            }
        }
        let (title, baseline) =
            (game.settings.title.value.clone(), baseline.map(|baseline| baseline.name.clone()));
        Self { title, baseline, changes: diff.changes.len(), components, files: Vec::new() }
    }

    pub(super) fn with_sheets(
        self,
        Game { settings, .. }: &Game,
        kit: &KitRecord,
        files: &[PrintFile],
        set: OutputSet,
    ) -> Self {
        let looks: Vec<String> = kit.pieces().map(PieceRecord::look).collect();
        let placed = |&Placement { drawing, page, region, is_back, .. }: &Placement| {
            (&looks[drawing.index], drawing.component.title.value.clone(), page, region, is_back)
        };
        let file = |file: &PrintFile| {
            let picture = |(index, page): (usize, &Page)| {
                let footer =
                    (&settings.title.value, &settings.scale_note.value, index, file.pages.len());
                let shows = (footer, Vec::from_iter(page.placements.iter().map(placed)));
                Picture::new(&shows, settings, Arc::new(page.frame.clone()), page.size)
            };
            File {
                name: set.pdf_name(&file.stock),
                pages: file.pages.iter().enumerate().map(picture).collect(),
            }
        };
        Self { files: files.iter().map(file).collect(), ..self }
    }

    /// All that it refers to.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        let pieces = self.components.iter().flat_map(|component| &component.pieces);
        let of_pieces = pieces.flat_map(|piece| piece.pictures.iter().chain(&piece.earlier));
        of_pieces.chain(self.files.iter().flat_map(|file| &file.pages))
    }
}

/// The earlier piece, if all its copies go.
fn replaced<'k>(change: &Change<'k>) -> Option<&'k PieceRecord> {
    change.old.filter(|_| change.take_out == change.old_count)
}
