//! Checks a value with the parsers that usvg uses, and rewrites what only browsers would read.

use std::fmt::Write;

use svgtypes::{Angle, Length, LengthUnit};

use super::colors::plain_color;
use super::properties::Kind;
use super::syntax::{bracketed, call, list, unquoted, words};

const GENERIC_FAMILIES: [&str; 12] = [
    "serif",
    "sans-serif",
    "monospace",
    "cursive",
    "fantasy",
    "sans",
    "system-ui",
    "ui-serif",
    "ui-sans-serif",
    "ui-monospace",
    "ui-rounded",
    "-apple-system",
];

/// `None` if it cannot be read. Any `url()` in it is left as it is written.
pub fn plain_value(kind: Kind, value: &str) -> Option<String> {
    let as_written = |is_valid: bool| is_valid.then(|| value.to_owned());
    let one_of = |words: &str| {
        words.split(' ').find(|word| word.eq_ignore_ascii_case(value)).map(String::from)
    };
    match kind {
        Kind::Any => as_written(true),
        Kind::Words(words) | Kind::Lacking(words) => one_of(words),
        Kind::Color => plain_color(value),
        Kind::Paint => one_of("none context-fill context-stroke").or_else(|| paint(value)),
        Kind::Opacity => {
            as_written(value.trim_end_matches('%').parse::<svgtypes::Number>().is_ok())
        }
        Kind::Length(words) => one_of(words).or_else(|| length(value)),
        Kind::Lengths => one_of("none").or_else(|| {
            let parts = value.split([',', ' ', '\t', '\n']).filter(|part| !part.is_empty());
            as_written(svgtypes::LengthListParser::from(value).all(|one| one.is_ok()))
                .or_else(|| Some(parts.map(length).collect::<Option<Vec<_>>>()?.join(" ")))
        }),
        Kind::Numbers => as_written(count_numbers(value).is_some()),
        Kind::Points => as_written(count_numbers(value).is_some_and(|count| count % 2 == 0)),
        Kind::PathData => as_written(one_of("none z").is_some() || flaw_in_path(value).is_none()),
        Kind::ViewBox => as_written(value.parse::<svgtypes::ViewBox>().is_ok()),
        // Without an alignment, `meet` is what holds anyway.
        Kind::AspectRatio => {
            as_written(value == "meet" || value.parse::<svgtypes::AspectRatio>().is_ok())
        }
        Kind::Origin => as_written(value.parse::<svgtypes::TransformOrigin>().is_ok()),
        Kind::Transform => {
            as_written(value.parse::<svgtypes::Transform>().is_ok()).or_else(|| transform(value))
        }
        Kind::Link => one_of("none").or_else(|| as_written(url(value).is_some())),
        Kind::Filter => one_of("none").or_else(|| filters(value)),
        Kind::Families => Some(families(value)),
        Kind::Weight => one_of("normal bold bolder lighter")
            .or_else(|| one_of("regular").map(|_| "normal".into()))
            .or_else(|| as_written(value.parse::<f32>().is_ok())),
    }
}

/// What a word such as `url(#a)` refers to.
pub fn url(word: &str) -> Option<&str> {
    call(word).filter(|(name, _)| name == "url").map(|(_, address)| unquoted(address))
}

fn paint(value: &str) -> Option<String> {
    match words(value).first().filter(|first| url(first).is_some()) {
        None => plain_color(value),
        Some(link) => match value[link.len()..].trim() {
            "" | "none" => Some(value.into()),
            fallback => Some(format!("{link} {}", plain_color(fallback)?)),
        },
    }
}

fn length(value: &str) -> Option<String> {
    Some(without_rem(&value.to_ascii_lowercase())).filter(|value| value.parse::<Length>().is_ok())
}

/// With each length in rem, a unit that svgtypes lacks, in pixels.
pub fn without_rem(value: &str) -> String {
    let in_pixels = |part: &str| {
        let (number, after) = part.split_once("rem")?;
        Some(format!("{}px{after}", number.parse::<f32>().ok()? * 16.0))
    };
    value.split_inclusive([' ', '/']).map(|part| in_pixels(part).unwrap_or(part.into())).collect()
}

/// Of a length that depends on nothing else.
pub fn pixels(value: &str) -> Option<f64> {
    let Length { number, unit } = value.parse().ok()?;
    let per_inch = match unit {
        LengthUnit::None | LengthUnit::Px => return Some(number),
        LengthUnit::In => 1.0,
        LengthUnit::Cm => 2.54,
        LengthUnit::Mm => 25.4,
        LengthUnit::Pt => 72.0,
        LengthUnit::Pc => 6.0,
        LengthUnit::Em | LengthUnit::Ex | LengthUnit::Percent => return None,
    };
    Some(number * 96.0 / per_inch)
}

fn count_numbers(value: &str) -> Option<usize> {
    svgtypes::NumberListParser::from(value)
        .try_fold(0, |count, number| number.ok().map(|_| count + 1))
}

/// The data from the first place at which it cannot be read, or its end if it stops short.
pub fn flaw_in_path(data: &str) -> Option<&str> {
    let at = match svgtypes::PathParser::from(data).find_map(Result::err)? {
        svgtypes::Error::UnexpectedData(at)
        | svgtypes::Error::InvalidNumber(at)
        | svgtypes::Error::InvalidChar(_, at) => at,
        _ => usize::MAX,
    };
    let start = data.char_indices().nth(at.saturating_sub(1)).map(|(start, _)| start);
    Some(&data[start.unwrap_or(data.floor_char_boundary(data.len().saturating_sub(8)))..])
}

/// CSS gives its transforms units, and has more of them than SVG.
fn transform(mut rest: &str) -> Option<String> {
    let mut plain = String::new();
    while !rest.is_empty() && !rest.eq_ignore_ascii_case("none") {
        let open = rest.find('(')?;
        let (arguments, after) = bracketed(&rest[open..]);
        let name = rest[..open].trim().to_ascii_lowercase();
        let number = |text: &str| match name.get(..4) {
            Some("tran") => pixels(text),
            Some("rota" | "skew") => {
                text.parse::<Angle>().ok().map(|angle| angle.to_degrees()).or_else(|| pixels(text))
            }
            _ => text
                .strip_suffix('%')
                .map_or(text.parse().ok(), |part| Some(part.parse::<f64>().ok()? / 100.0)),
        };
        let numbers = arguments.split([',', ' ']).filter(|part| !part.is_empty()).map(number);
        let slope = |degrees: f64| degrees.to_radians().tan();
        match (name.as_str(), &numbers.collect::<Option<Vec<f64>>>()?[..]) {
            ("translate" | "translatex", [x]) => write!(plain, "translate({x})"),
            ("translate", [x, y]) | ("translate3d", [x, y, _]) => {
                write!(plain, "translate({x} {y})")
            }
            ("translatey", [y]) => write!(plain, "translate(0 {y})"),
            ("translatez", [_]) => Ok(()),
            ("scale", [both]) => write!(plain, "scale({both})"),
            ("scale", [x, y]) | ("scale3d", [x, y, _]) => write!(plain, "scale({x} {y})"),
            ("scalex", [x]) => write!(plain, "scale({x} 1)"),
            ("scaley", [y]) => write!(plain, "scale(1 {y})"),
            ("rotate" | "rotatez", [angle]) => write!(plain, "rotate({angle})"),
            ("rotate", [angle, x, y]) => write!(plain, "rotate({angle} {x} {y})"),
            ("skew" | "skewx", [x]) => write!(plain, "skewX({x})"),
            ("skewy", [y]) => write!(plain, "skewY({y})"),
            ("skew", &[x, y]) => write!(plain, "matrix(1 {} {} 1 0 0)", slope(y), slope(x)),
            ("matrix", [a, b, c, d, x, y]) => write!(plain, "matrix({a} {b} {c} {d} {x} {y})"),
            _ => return None,
        }
        .ok()?;
        rest = after.trim_start_matches([',', ' ', '\t', '\n']);
    }
    plain.parse::<svgtypes::Transform>().is_ok().then_some(plain)
}

fn filters(value: &str) -> Option<String> {
    let filter = |word: &str| {
        let plain = match call(word)? {
            (name, _) if name == "url" => return Some(word.to_owned()),
            (name, shadow) if name == "drop-shadow" => {
                let parts =
                    words(shadow).into_iter().map(|part| plain_color(part).unwrap_or(part.into()));
                format!("{name}({})", Vec::from_iter(parts).join(" "))
            }
            _ => word.into(),
        };
        svgtypes::FilterValueListParser::from(plain.as_str())
            .all(|one| one.is_ok())
            .then_some(plain)
    };
    Some(words(value).into_iter().map(filter).collect::<Option<Vec<_>>>()?.join(" "))
}

/// usvg takes the default font for a list with a bare name such as Source Sans 3 in it.
fn families(value: &str) -> String {
    let family = |written: &str| match unquoted(written) {
        name if GENERIC_FAMILIES.iter().any(|generic| generic.eq_ignore_ascii_case(name)) => {
            "sans-serif".into()
        }
        name => format!("\"{}\"", name.replace(['"', '\\'], "")),
    };
    Vec::from_iter(list(value).into_iter().map(family)).join(",")
}
