//! Physical lengths and sizes.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Sub};

use serde::Serialize;

use super::Diagnostic;
use crate::tr;

const UNITS: [(&str, f32); 6] =
    [("", 1.0), ("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0), ("px", 25.4 / 300.0)];

/// No paper is this long, and past it `f32` loses the precision that cutting needs.
const LONGEST_MM: f32 = 5000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
pub struct Length(f32);

impl Length {
    pub const ZERO: Self = Self(0.0);
    /// Rounding error that comparisons forgive, far below what a printer can show.
    pub const TOLERANCE: Self = Self(0.02);

    pub const fn mm(mm: f32) -> Self {
        Self(mm)
    }

    pub const fn pt(pt: f32) -> Self {
        Self(pt * 25.4 / 72.0)
    }

    pub const fn to_mm(self) -> f32 {
        self.0
    }

    pub const fn to_pt(self) -> f32 {
        self.0 * 72.0 / 25.4
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn fits_in(self, room: Self) -> bool {
        self <= room + Self::TOLERANCE
    }

    /// Reads `63mm`, `2.5 in` and the like. A bare number is in millimetres.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        split_unit(text).and_then(|(number, unit)| Self::with_unit(number, &unit)).ok_or_else(
            || {
                Diagnostic::error(
                    tr!("`{text}` is not a length", text),
                    tr!("write a number with mm, cm, in, pt or px, such as \"2.5mm\"; 5 m is the most"),
                )
                .or_retype(text)
            },
        )
    }

    pub fn with_unit(number: f32, unit: &str) -> Option<Self> {
        let (_, factor) = UNITS.iter().find(|(name, _)| *name == unit)?;
        Some(Self(number * factor)).filter(|length| length.0.abs() <= LONGEST_MM)
    }
}

pub fn length_within(text: &str, least: Length, most: Length) -> Result<Length, Diagnostic> {
    let length = Length::parse(text)?;
    if least <= length && length <= most {
        return Ok(length);
    }
    let remedy = tr!("give a length from {least} to {most}", least, most);
    Err(Diagnostic::error(tr!("{length} is out of range", length), remedy))
}

/// A font size: a length, or a bare number of points.
pub fn font_size(text: &str) -> Result<Length, Diagnostic> {
    let size = text.trim().parse().map(Length::pt).or_else(|_| Length::parse(text))?;
    if (1.0..=2000.0).contains(&size.to_pt()) {
        return Ok(size);
    }
    Err(Diagnostic::error(
        tr!("`{text}` is not a font size", text),
        tr!("give a size from 1pt to 2000pt"),
    ))
}

/// Splits `2.5 MM` into its finite number and its lower-case unit.
pub fn split_unit(text: &str) -> Option<(f32, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let value: f32 = number.trim().parse().ok()?;
    value.is_finite().then(|| (value, text[number.len()..].to_lowercase()))
}

impl Add for Length {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Length {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Length {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f32> for Length {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl Div for Length {
    type Output = f32;
    fn div(self, other: Self) -> f32 {
        self.0 / other.0
    }
}

fn tenths(length: Length) -> f32 {
    (length.0 * 10.0).round() / 10.0
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mm", tenths(*self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Size {
    pub width: Length,
    pub height: Length,
}

impl Size {
    pub const fn new(width: Length, height: Length) -> Self {
        Self { width, height }
    }

    pub const fn mm(width: f32, height: f32) -> Self {
        Self::new(Length(width), Length(height))
    }

    pub fn turned(self) -> Self {
        Self::new(self.height, self.width)
    }

    pub fn fits_in(self, room: Self) -> bool {
        self.width.fits_in(room.width) && self.height.fits_in(room.height)
    }

    /// Reads `30x42mm`, `2.5in × 3.5in`, or `20mm` for a square.
    pub fn parse(text: &str) -> Option<Self> {
        let mut signs = text
            .match_indices(['x', 'X', '×', '*'])
            .filter(|&(at, _)| !text[..at].ends_with(['p', 'P']));
        let (width, height) =
            signs.next().map_or((text, text), |(at, sign)| (&text[..at], &text[at + sign.len()..]));
        let (height, unit) = split_unit(height)?;
        let (width, width_unit) = split_unit(width)?;
        let width_unit = if width_unit.is_empty() { &unit } else { &width_unit };
        Some(Self::new(Length::with_unit(width, width_unit)?, Length::with_unit(height, &unit)?))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", tenths(self.width), self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["30x42mm", "30 x 42 MM", "30×42", "3cm X 42mm", " 3*4.2cm "] {
            assert_eq!(Size::parse(text), Some(Size::mm(30.0, 42.0)), "{text}");
        }
        assert_eq!(Size::parse("1in"), Some(Size::mm(25.4, 25.4)));
    }

    #[test]
    fn nonsense_is_no_length() {
        for text in ["", "mm", "nan", "inf", "1e30mm", "3 miles", "1,5mm", "3dp"] {
            assert!(Length::parse(text).is_err(), "{text}");
        }
    }
}
