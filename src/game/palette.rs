//! A colour for each type.
//!
//! It depends on the type's name, not on the order of the cards, so that reordering a deck
//! never makes a reprint necessary.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use minijinja::value::{Object, ObjectRepr, from_args};
use minijinja::{Error, State, Value};

use super::expr::{failure, to_text};
use crate::base::Color;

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

/// Expressions call it as `color_of(type)`.
#[derive(Debug, Default)]
pub struct Palette(OnceLock<BTreeMap<String, Color>>);

impl Palette {
    /// Gives each of `types` that has no `chosen` colour one that no other type has.
    pub fn assign(&self, types: BTreeSet<String>, mut chosen: BTreeMap<String, Color>) {
        let mut types: Vec<String> =
            types.into_iter().filter(|name| !chosen.contains_key(name)).collect();
        types.sort_by_key(|name| asked_for(name).is_none());
        let mut taken = BTreeSet::new();
        for name in types {
            let first = preferred(&name);
            let round = taken.len() / COLORS.len();
            let free = (0..COLORS.len())
                .map(|step| (first + step) % COLORS.len())
                .find(|&index| taken.insert((round, index)));
            chosen.insert(name, variation(free.unwrap_or(first), round));
        }
        self.0.get_or_init(|| chosen);
    }
}

/// Once the colours run out they come round again, lighter and darker by turns.
fn variation(index: usize, round: usize) -> Color {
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
        let colors = self.0.get().ok_or_else(|| {
            Error::new(minijinja::ErrorKind::InvalidOperation, "a type cannot depend on its colour")
        })?;
        let color = colors.get(&name).copied().unwrap_or_else(|| variation(preferred(&name), 0));
        Ok(color.to_string().into())
    }
}
