//! A colour for each type.
//!
//! It depends on the type's name, not on the order of the cards, so that reordering a deck
//! never makes a reprint necessary.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr, from_args};
use minijinja::{Error, State, Value};

use super::expr::trace::{self, Read};
use super::expr::{failure, to_text};
use crate::base::Color;
use crate::tr;

/// Far apart in hue, all dark enough for white text, each with the words that ask for it.
const COLORS: [(u32, &[&str]); 10] = [
    (0xc0392b, &["red", "attack", "fire", "combat", "weapon", "enemy"]),
    (0x2468b0, &["blue", "defence", "defense", "water", "armor", "armour"]),
    (0x2b7d3c, &["green", "move", "nature", "heal", "forest"]),
    (0x7a48ae, &["purple", "magic", "spell", "event"]),
    (0xa16a00, &["yellow", "gold", "treasure", "light"]),
    (0x0e7c86, &["teal", "ice", "air"]),
    (0xb83280, &["pink"]),
    (0xbf5410, &["orange"]),
    (0x4c596b, &["grey", "gray", "black", "dark"]),
    (0x75503a, &["brown", "earth"]),
];

/// Each type's place in the palette. `printed.lock` keeps them, so that a new type never takes
/// the colour of one that is on the table.
pub type ColorSlots = BTreeMap<String, u16>;

/// Expressions call it as `color_of(type)`.
#[derive(Debug, Default)]
pub struct Palette(OnceLock<(BTreeMap<String, Color>, ColorSlots)>);

impl Palette {
    /// Gives each of `types` that has no `chosen` colour one that no other type has.
    pub fn assign(
        &self,
        types: &BTreeSet<String>,
        chosen: BTreeMap<String, Color>,
        kept: &ColorSlots,
    ) {
        let mut types: Vec<&String> =
            types.iter().filter(|name| !chosen.contains_key(*name) && !name.is_empty()).collect();
        types.sort_by_key(|name| (!kept.contains_key(*name), asked_for(name).is_none()));
        let (mut slots, mut taken) = (ColorSlots::new(), BTreeSet::new());
        for name in types {
            let first = preferred(name);
            let rounds = (taken.len() / COLORS.len()..).take(2);
            let in_turn = rounds.flat_map(|round| {
                (0..COLORS.len())
                    .map(move |step| round * COLORS.len() + (first + step) % COLORS.len())
            });
            let slot = kept
                .get(name)
                .map(|&slot| slot.into())
                .into_iter()
                .chain(in_turn)
                .find(|&slot| taken.insert(slot));
            slots.insert(name.clone(), slot.unwrap_or(first) as u16);
        }
        self.0.get_or_init(|| (chosen, slots));
    }

    pub fn slots(&self) -> ColorSlots {
        self.0.get().map(|(_, slots)| slots.clone()).unwrap_or_default()
    }
}

/// Once the colours run out they come round again, lighter and darker by turns.
fn color_in(slot: usize) -> Color {
    let (round, index) = (slot / COLORS.len(), slot % COLORS.len());
    let towards = if round % 2 == 1 { Color::WHITE } else { Color::BLACK };
    Color::hex(COLORS[index].0).mix(towards, 1.0 - 0.55_f32.powi(round.div_ceil(2) as i32))
}

fn asked_for(name: &str) -> Option<usize> {
    COLORS.iter().position(|(_, words)| words.iter().any(|word| word.eq_ignore_ascii_case(name)))
}

fn preferred(name: &str) -> usize {
    // A hash that no library upgrade can change.
    let hash = name.bytes().fold(0usize, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521);
    asked_for(name).unwrap_or(hash % COLORS.len())
}

impl Object for Palette {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, args: &[Value]) -> Result<Value, Error> {
        let (name,): (Value,) = from_args(args)?;
        let name = to_text(&name).map_err(failure)?;
        let (chosen, slots) = self.0.get().ok_or_else(|| {
            Error::new(
                minijinja::ErrorKind::InvalidOperation,
                tr!("a type cannot depend on its colour"),
            )
        })?;
        let slot = slots.get(&name).map_or_else(|| preferred(&name), |&slot| slot.into());
        // Our own colours count by their place, so that retouching them forces no reprint.
        let (color, recorded) = match chosen.get(&name) {
            Some(color) => (*color, color.to_string().into()),
            None => (color_in(slot), Value::from(slot)),
        };
        trace::note(Read::Shared(format!("colors.{name}")), &recorded, None);
        Ok(color.to_string().into())
    }
}
