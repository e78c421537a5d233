//! `focus` and `zoom`: which part of a picture its box shows.

use std::sync::Arc;

use super::expr::{Bindings, Scope, Value, to_list, to_number, to_text};
use crate::base::{Diagnostic, Diagnostics, split_unit};
use crate::tr;

const MOST_ZOOM: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Framing {
    /// The point to keep in the middle, across and down the picture, from 0 to 1.
    pub focus: Option<[f32; 2]>,
    pub zoom: Option<f32>,
}

impl Framing {
    pub const KEYS: [&str; 2] = ["focus", "zoom"];

    /// From a piece's `options`.
    pub(super) fn of(options: &Bindings, scope: &Arc<Scope>, errors: &mut Diagnostics) -> Self {
        let mut framing = Self::default();
        for (key, formula) in options {
            errors.keep(formula.read(scope, |value| {
                match &**key {
                    _ if !super::expr::is_present(value) => {}
                    "focus" => framing.focus = Some(Self::focus(value)?),
                    _ => framing.zoom = Some(Self::zoom(value)?),
                }
                Ok(())
            }));
        }
        framing
    }

    /// `"30% 20%"`, `[0.3, 0.2]`, `"top"` or `"bottom left"`.
    pub fn focus(value: &Value) -> Result<[f32; 2], Diagnostic> {
        let text = match to_list(value) {
            Some(list) => {
                list.take(3).map(|part| to_text(&part)).collect::<Result<Vec<_>, _>>()?.join(" ")
            }
            None => to_text(value)?,
        };
        let lower = text.to_lowercase();
        let mut words: Vec<&str> =
            lower.split([' ', ',', '，']).filter(|word| !word.is_empty()).collect();
        if words.len() == 1 {
            words.push("center");
        }
        if matches!(words[..], ["top" | "bottom", _] | [_, "left" | "right"]) {
            words.reverse();
        }
        let place = |word: &str, [start, end]: [&str; 2]| match word {
            "center" | "centre" | "middle" => Some(0.5),
            _ if word == start => Some(0.0),
            _ if word == end => Some(1.0),
            _ => share(word).filter(|share| (0.0..=1.0).contains(share)),
        };
        let point = match words[..] {
            [x, y] => place(x, ["left", "right"]).zip(place(y, ["top", "bottom"])),
            _ => None,
        };
        point.map(Into::into).ok_or_else(|| {
            Diagnostic::error(
                tr!("`{text}` is no point of a picture", text),
                tr!("write how far across and down it is, such as \"30% 20%\" or \"top left\""),
            )
        })
    }

    /// `1.5` or `"150%"`.
    pub fn zoom(value: &Value) -> Result<f32, Diagnostic> {
        let zoom = value
            .as_str()
            .and_then(share)
            .map_or_else(|| to_number(value), |share| Ok(share.into()))? as f32;
        if (1.0..=MOST_ZOOM).contains(&zoom) {
            return Ok(zoom);
        }
        Err(Diagnostic::error(
            tr!("{number} is out of range", number = zoom),
            tr!("give a number from {least} to {most}", least = 1, most = MOST_ZOOM),
        ))
    }

    pub fn or(self, other: Self) -> Self {
        Self { focus: self.focus.or(other.focus), zoom: self.zoom.or(other.zoom) }
    }
}

fn share(text: &str) -> Option<f32> {
    match split_unit(text)? {
        (number, unit) if unit == "%" => Some(number / 100.0),
        (number, unit) => unit.is_empty().then_some(number),
    }
}
