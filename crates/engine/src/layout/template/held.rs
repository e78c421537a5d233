//! What a box's `holds` names: the pieces that are laid on it in play.

use std::cmp::Reverse;

use minijinja::value::ValueKind;

use crate::base::{Diagnostic, Length, Size};
use crate::game::expr::{Value, to_list, to_text, to_whole};
use crate::game::{Component, Game, Kind, Outline, Piece};
use crate::tr;

const MOST_IN_ONE_PLACE: usize = 100;

#[derive(PartialEq)]
pub struct Held {
    /// Each must fit by itself.
    pub loads: Vec<Load>,
}

/// Pieces that lie side by side.
#[derive(PartialEq)]
pub struct Load {
    /// Their components, and how many of each.
    pub counts: Vec<(String, usize)>,
    pub footprints: Vec<Footprint>,
}

/// What a piece covers of the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Footprint {
    pub size: Size,
    pub outline: Outline,
    pub is_base: bool,
}

impl Held {
    /// A component's id, a table of ids and numbers, or a list of either. `None` if that is nothing.
    pub fn read(value: &Value, game: &Game) -> Result<Option<Self>, Diagnostic> {
        let mut loads = Vec::new();
        for item in to_list(value).map_or_else(|| vec![value.clone()], Iterator::collect) {
            if item.kind() == ValueKind::Map {
                loads.push(Load::side_by_side(&item, game)?);
                continue;
            }
            let id = to_text(&item)?;
            if !id.is_empty() {
                loads.extend(Load::any_one(game.component(&id)?, game));
            }
        }
        loads.retain(|load| !load.footprints.is_empty());
        Ok((!loads.is_empty()).then_some(Self { loads }))
    }

    /// The height of the tallest piece.
    pub fn height(&self) -> Length {
        let footprints = self.loads.iter().flat_map(|load| &load.footprints);
        footprints.map(|footprint| footprint.size.height).fold(Length::ZERO, Length::max)
    }

    /// The components, for a message that puts backticks around them.
    pub fn names(&self) -> String {
        let mut ids: Vec<&str> =
            self.loads.iter().flat_map(|load| &load.counts).map(|(id, _)| id.as_str()).collect();
        ids.dedup();
        ids.join("`, `")
    }
}

impl Load {
    fn any_one(component: &Component, game: &Game) -> impl Iterator<Item = Self> {
        let mut footprints: Vec<Footprint> =
            printed(component).map(|piece| Footprint::of(component, piece, game)).collect();
        footprints.dedup();
        let counts = vec![(component.id.clone(), 1)];
        footprints
            .into_iter()
            .map(move |one| Self { counts: counts.clone(), footprints: vec![one] })
    }

    /// Of a component with several sizes, the largest copies.
    fn side_by_side(table: &Value, game: &Game) -> Result<Self, Diagnostic> {
        let mut load = Self { counts: Vec::new(), footprints: Vec::new() };
        for (id, count) in table.as_object().and_then(|t| t.try_iter_pairs()).into_iter().flatten()
        {
            let component = game.component(&to_text(&id)?)?;
            let count = to_whole(tr!("the number of pieces"), &count)?;
            if count > MOST_IN_ONE_PLACE - load.footprints.len() {
                return Err(Diagnostic::error(
                    tr!("one place can hold at most {most} pieces", most = MOST_IN_ONE_PLACE),
                    tr!("count a pile as one piece"),
                ));
            }
            let mut kinds: Vec<(Footprint, usize)> = printed(component)
                .map(|piece| (Footprint::of(component, piece, game), piece.count))
                .collect();
            kinds.sort_by_key(|(footprint, _)| Reverse(footprint.area() as u64));
            let copies = kinds.iter().flat_map(|&(one, copies)| std::iter::repeat_n(one, copies));
            load.footprints.extend(copies.cycle().take(count));
            load.counts.extend((count > 0).then(|| (component.id.clone(), count)));
        }
        load.footprints.sort_by_key(|footprint| Reverse(footprint.area() as u64));
        Ok(load)
    }
}

impl Footprint {
    fn of(component: &Component, piece: &Piece, game: &Game) -> Self {
        let mut size = piece.trim.value.on(&game.settings.printing);
        let is_base = component.kind == Kind::Standee;
        if is_base {
            // It stands on its two flaps, or else like a tent.
            let has_flaps = component.base > Length::ZERO;
            size.height = if has_flaps { component.base * 2.0 } else { size.height * 0.5 };
        }
        Self { size, outline: piece.outline, is_base }
    }

    fn area(self) -> f32 {
        self.size.width.to_mm() * self.size.height.to_mm()
    }
}

fn printed(component: &Component) -> impl Iterator<Item = &Piece> {
    component.pieces.iter().filter(|piece| piece.count > 0)
}
