//! Every way that CSS has to write a colour.

use color::{ColorSpaceTag, DynamicColor, HueDirection, Srgb, parse_color};

use super::syntax::{call, list, words};

const MOST_FUNCTIONS: usize = 32;

/// The same colour in a form that usvg knows.
pub fn plain_color(text: &str) -> Option<String> {
    if text.eq_ignore_ascii_case("currentcolor") {
        return Some("currentColor".into());
    }
    // svgtypes takes some of the forms without commas for other colours.
    if (text.contains(',') || !text.contains('(')) && text.parse::<svgtypes::Color>().is_ok() {
        return Some(text.into());
    }
    if text.matches('(').count() > MOST_FUNCTIONS {
        return None;
    }
    match (&words(text)[..], call(text)) {
        // Programs that work in CMYK write the screen's colour first.
        ([screen, ink], _) if ink.starts_with("icc-") || ink.starts_with("device-") => {
            plain_color(screen)
        }
        (_, Some((name, choices))) if name == "light-dark" => plain_color(list(choices).first()?),
        _ => {
            let color = read(text)?.to_alpha_color::<Srgb>().to_rgba8();
            Some(format!("#{:08x}", u32::from_be_bytes(color.to_u8_array())))
        }
    }
}

fn read(text: &str) -> Option<DynamicColor> {
    match call(text) {
        Some((name, arguments)) if name == "color-mix" => mix(arguments),
        Some((name, choices)) if name == "light-dark" => read(list(choices).first()?),
        _ => parse_color(text).ok(),
    }
}

fn mix(arguments: &str) -> Option<DynamicColor> {
    let [space, first, second] = list(arguments)[..] else { return None };
    let space: ColorSpaceTag = space.strip_prefix("in ")?.trim().parse().ok()?;
    let part = |text: &str| {
        let share = |word: &str| Some(word.strip_suffix('%')?.parse::<f32>().ok()? / 100.0);
        match words(text)[..] {
            [color] => Some((read(color)?, None)),
            [a, b] if share(a).is_some() => Some((read(b)?, share(a))),
            [a, b] => Some((read(a)?, Some(share(b)?))),
            _ => None,
        }
    };
    let ((first, a), (second, b)) = (part(first)?, part(second)?);
    let a = a.unwrap_or(1.0 - b.unwrap_or(0.5));
    let sum = a + b.unwrap_or(1.0 - a);
    let blend = first.interpolate(second, space, HueDirection::Shorter);
    (sum > 0.0).then(|| blend.eval(1.0 - a / sum).multiply_alpha(sum.min(1.0)))
}
