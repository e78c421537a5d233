//! The size, font and height above the line that tags give to a part of a text.

use crate::base::{Diagnostic, Length, font_size, split_unit};
use crate::tr;

/// The size of a superscript or subscript, and how far each is raised, in em.
const SCRIPT: f32 = 0.65;
const RAISED: f32 = 0.36;
const LOWERED: f32 = -0.14;
/// A bare number below this was more likely meant as a factor than as points.
const FEWEST_POINTS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Of the text around it.
    Times(f32),
    Exact(Length),
}

impl Scale {
    /// A bare number is in points, as in `font_size`.
    pub fn of_text(text: &str) -> Result<Self, Diagnostic> {
        let size = match split_unit(text) {
            Some((number, unit)) if unit.is_empty() && number < FEWEST_POINTS => None,
            _ => Self::parse(text),
        };
        size.ok_or_else(|| {
            let remedy = tr!("write one such as 12pt, or from 10% to 1000%");
            Diagnostic::error(tr!("`{text}` is not a font size", text), remedy)
        })
    }

    /// A bare number is a factor.
    pub fn of_icon(text: &str) -> Result<Self, Diagnostic> {
        text.trim().parse().map_or_else(|_| Self::parse(text), Self::times).ok_or_else(|| {
            let remedy = tr!("give a factor from 0.1 to 10, or a height such as 5mm");
            Diagnostic::error(tr!("`{text}` is no size for an icon", text), remedy)
        })
    }

    fn parse(text: &str) -> Option<Self> {
        match split_unit(text)? {
            (number, unit) if unit == "em" => Self::times(number),
            (number, unit) if unit == "%" => Self::times(number / 100.0),
            _ => font_size(text).ok().map(Self::Exact),
        }
    }

    fn times(factor: f32) -> Option<Self> {
        (0.1..=10.0).contains(&factor).then_some(Self::Times(factor))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lettering<'a> {
    /// The size that `times` is of, if that is not the box's.
    pub exact: Option<Length>,
    pub times: f32,
    /// How much of that size a superscript or subscript has, and how far it is raised.
    pub script: f32,
    pub rise: f32,
    pub font: Option<&'a str>,
    pub small_caps: bool,
}

impl Lettering<'_> {
    pub const PLAIN: Self =
        Self { exact: None, times: 1.0, script: 1.0, rise: 0.0, font: None, small_caps: false };

    pub(super) fn scaled(self, scale: Scale) -> Self {
        match scale {
            Scale::Times(factor) => {
                Self { times: (self.times * factor).clamp(0.01, 100.0), ..self }
            }
            Scale::Exact(size) => Self { exact: Some(size), times: 1.0, ..self },
        }
    }

    /// Within a tag that takes no value.
    pub(super) fn within(self, tag: &str) -> Self {
        let script = |rise: f32| Self {
            script: (self.script * SCRIPT).max(SCRIPT * SCRIPT),
            rise: self.rise + rise * self.script,
            ..self
        };
        match tag {
            "small" => self.scaled(Scale::Times(0.8)),
            "big" => self.scaled(Scale::Times(1.25)),
            "sup" => script(RAISED),
            "sub" => script(LOWERED),
            "sc" | "smallcaps" | "small-caps" => Self { small_caps: true, ..self },
            _ => self,
        }
    }
}
