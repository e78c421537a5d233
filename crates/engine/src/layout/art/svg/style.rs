//! One element's attributes and CSS, worked out into values that usvg is sure to read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use usvg::roxmltree::Node;

use super::elements::is_among;
use super::place::{SvgFile, tag};
use super::properties::{GEOMETRY, Kind, attribute, initial, property};
use super::stylesheet::{Cascade, Declaration};
use super::syntax::{bracketed, call, outermost, unquoted};
use super::values::{flaw_in_path, plain_value, without_rem};
use crate::base::{Diagnostic, Span, shortened};
use crate::tr;

/// Variables may be made of one another, and so double without end.
const MOST_STEPS: usize = 200;
const LONGEST_VARIABLE: usize = 10_000;
const LONGEST_QUOTE: usize = 60;
/// The inherited properties that are needed before usvg sees them.
const FOLLOWED: [&str; 4] = ["stroke-width", "text-anchor", "text-transform", "direction"];

/// What an element gets from those around it: CSS variables and the `FOLLOWED` properties.
pub type Inherited = Rc<BTreeMap<String, String>>;

pub struct Value {
    pub plain: String,
    /// As it is written, and the part of the file in which to look for that.
    written: (String, Range<usize>),
}

impl Value {
    pub fn span(&self, file: &SvgFile) -> Span {
        file.find(self.written.1.clone(), &self.written.0)
    }
}

pub struct Style {
    pub values: IndexMap<String, Value>,
    pub inherited: Inherited,
    /// The first value that could not be read. It is no error on an element that is hidden.
    pub flaw: Option<Diagnostic>,
}

impl Style {
    pub fn of(
        node: Node,
        around: &Inherited,
        cascade: &Cascade,
        file: &SvgFile,
    ) -> Result<Self, Diagnostic> {
        let tag = node.tag_name().name();
        let css = cascade.of(node, file)?;
        let mut style =
            Self { values: IndexMap::new(), inherited: with_variables(around, &css), flaw: None };
        let mut strongest = IndexMap::new();
        for given in node.attributes().filter(|given| given.namespace().is_none()) {
            let (name, value, at) = (given.name(), given.value().trim(), given.range_value());
            // These count only in CSS.
            let is_known = |kind: &Kind| {
                !matches!(kind, Kind::Lacking(_))
                    && !["mix-blend-mode", "isolation", "font-kerning"].contains(&name)
            };
            if let Some(kind) =
                attribute(tag, name).or_else(|| Some(property(name)?.kind).filter(is_known))
            {
                strongest.insert(name, (kind, value.to_owned(), (value, at)));
            }
        }
        for Declaration { name, value: written, at, .. } in &css {
            let value = substituted(written, &BTreeMap::new(), &style.inherited, &mut 0);
            for (name, value) in longhands(node, name, value.as_deref().unwrap_or(written)) {
                let kind =
                    property(name).map(|property| property.kind).or_else(|| attribute(tag, name));
                strongest.insert(name, (kind.unwrap_or(Kind::Any), value, (written, at.clone())));
            }
        }
        for (name, (kind, value, (written, at))) in strongest {
            if !bears_on(name, node) {
                continue;
            }
            match style.read(name, kind, &value) {
                Ok(None) => {}
                Ok(Some(plain)) => style.set(name, Value { plain, written: (written.into(), at) }),
                // The size of the whole is the box's to decide.
                Err(_) if node.parent_element().is_none() && GEOMETRY.contains(&name) => {}
                Err(flaw) => {
                    let part =
                        flaw_in_path(written).filter(|_| kind == Kind::PathData).unwrap_or(written);
                    let from = at.start + written.len() - part.len();
                    let at = file.find(from..at.end, part.split("  ").next().unwrap_or(part));
                    style.flaw.get_or_insert(flaw.within(file.name()).at(&at));
                }
            }
        }
        Ok(style)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(|value| value.plain.as_str())
    }

    pub fn inherited(&self, name: &str) -> &str {
        self.inherited.get(name).map_or("", String::as_str)
    }

    /// For usvg alone: what the element's children inherit stays as it was.
    pub fn overrule(&mut self, name: &str, plain: String) {
        self.values.insert(name.into(), Value { plain, written: Default::default() });
    }

    fn set(&mut self, name: &str, value: Value) {
        if FOLLOWED.contains(&name) && self.inherited(name) != value.plain {
            Rc::make_mut(&mut self.inherited).insert(name.into(), value.plain.clone());
        }
        self.values.insert(name.into(), value);
    }

    /// `None` if it is as good as not there.
    fn read(&self, name: &str, kind: Kind, value: &str) -> Result<Option<String>, Diagnostic> {
        let value =
            substituted(value, &BTreeMap::new(), &self.inherited, &mut 0).map_err(|name| {
                let remedy = tr!("define it in this file, or write the value itself");
                Diagnostic::error(tr!("the CSS variable `{name}` has no value", name), remedy)
            })?;
        let (value, is_inherited) =
            (value.trim(), property(name).is_some_and(|one| one.is_inherited));
        let is = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(value));
        if property(name).is_some() && is("inherit initial unset revert") {
            return Ok(match (is_inherited, is("initial"), is("inherit")) {
                (true, true, _) => Some(initial(name, kind).into()),
                (false, _, true) => Some("inherit".into()),
                _ => None,
            });
        }
        let is_size = ["width", "height", "r", "rx", "ry", "stroke-width"].contains(&name);
        let is_negative =
            is_size && value.parse::<svgtypes::Length>().is_ok_and(|size| size.number < 0.0);
        match plain_value(kind, value).filter(|_| !is_negative) {
            _ if value.is_empty() => Ok(None),
            _ if matches!(name, "in" | "in2")
                && is("BackgroundImage BackgroundAlpha FillPaint StrokePaint") =>
            {
                Err(unreadable(name, Kind::Lacking(""), value))
            }
            Some(plain) => Ok(Some(plain)),
            // Programs write these for what is not set. Only a colour would come out wrong.
            None if is("null undefined none auto") && !["fill", "stop-color"].contains(&name) => {
                Ok(None)
            }
            // A cap and a join are easily confused, and both are square when they are not set.
            None if name.starts_with("stroke-line") && is("butt miter square") => Ok(None),
            None => Err(unreadable(name, kind, value)),
        }
    }
}

fn unreadable(name: &str, kind: Kind, value: &str) -> Diagnostic {
    let flaw = flaw_in_path(value).filter(|_| kind == Kind::PathData);
    let value = shortened(flaw.unwrap_or(value), LONGEST_QUOTE);
    match kind {
        Kind::Paint | Kind::Color => Diagnostic::error(
            tr!("cannot read the colour `{value}`", value),
            tr!("write a colour such as #30a050, rgb(48 160 80) or green"),
        ),
        Kind::PathData => Diagnostic::error(
            tr!("cannot read this path from `{value}` on", value),
            tr!("correct it here, or save it again as plain SVG"),
        ),
        Kind::Words(words) => Diagnostic::error(
            tr!("`{name}` cannot be `{value}`", name, value),
            tr!("use one of: {choices}", choices = words.replace(' ', ", ")),
        ),
        Kind::Lacking(_) | Kind::Link => lacking(name, &value),
        _ => Diagnostic::error(
            tr!("cannot read `{value}` as a value of `{name}`", name, value),
            tr!("correct it here, or save it again as plain SVG"),
        ),
    }
}

pub fn lacking(name: &str, value: &str) -> Diagnostic {
    Diagnostic::error(
        tr!("`{name}: {value}` cannot be printed", name, value),
        tr!("draw it another way, or save the picture as PNG"),
    )
}

/// Programs write every property on every element, and what is not used need not be readable.
fn bears_on(name: &str, node: Node) -> bool {
    let name_of = node.tag_name().name();
    match name {
        "stop-color" | "stop-opacity" => name_of == "stop" || name_of.ends_with("Gradient"),
        "flood-color" | "flood-opacity" | "lighting-color" => name_of.starts_with('f'),
        "background-color" => node.parent_element().is_none(),
        // Lengths in em follow it.
        "font-size" => true,
        _ if property(name).is_some_and(|property| property.is_for_text) => {
            node.descendants().filter_map(tag).any(|tag| {
                is_among(tag, "text tspan textPath tref a use flowRoot flowPara flowSpan")
            }) || name_of == "defs"
        }
        _ => true,
    }
}

fn longhands<'n>(node: Node, name: &'n str, value: &str) -> Vec<(&'n str, String)> {
    let one = |name: &'n str, value: &str| vec![(name, value.to_owned())];
    match (name, node.tag_name().name()) {
        ("marker", _) => {
            ["marker-start", "marker-mid", "marker-end"].map(|name| (name, value.into())).into()
        }
        ("background", _) => one("background-color", value),
        ("text-decoration-line", _) if value != "none" => one("text-decoration", value),
        ("font", _) => match svgtypes::FontShorthand::from_str(&without_rem(value)) {
            Ok(font) => [
                ("font-style", font.font_style),
                ("font-variant", font.font_variant),
                ("font-weight", font.font_weight),
                ("font-stretch", font.font_stretch),
                ("font-kerning", None),
                ("font-size", Some(font.font_size)),
                ("font-family", Some(font.font_family)),
            ]
            .map(|(name, value)| (name, value.unwrap_or("normal").into()))
            .into(),
            Err(_) => one("font-size", value),
        },
        ("d", "path") => one(name, call(value).map_or(value, |(_, data)| unquoted(data))),
        (_, "rect" | "circle" | "ellipse" | "image") if GEOMETRY.contains(&name) => {
            one(name, value)
        }
        _ if property(name).is_some() => one(name, value),
        _ => Vec::new(),
    }
}

fn with_variables(around: &Inherited, css: &[Declaration]) -> Inherited {
    let own = css.iter().filter(|one| one.name.starts_with("--"));
    let own: BTreeMap<&str, &str> =
        own.map(|one| (one.name.as_str(), one.value.as_str())).collect();
    let mut inherited = around.clone();
    for (&name, value) in &own {
        let value =
            substituted(value, &own, around, &mut 0).ok().filter(|value| value != "initial");
        if value.as_ref() != inherited.get(name) {
            let variables = Rc::make_mut(&mut inherited);
            match value {
                Some(value) => variables.insert(name.into(), value),
                None => variables.remove(name),
            };
        }
    }
    inherited
}

/// With each `var()` replaced. The error is the name of one that has no value.
fn substituted(
    mut rest: &str,
    own: &BTreeMap<&str, &str>,
    around: &Inherited,
    steps: &mut usize,
) -> Result<String, String> {
    let mut text = String::new();
    while let Some(start) = rest.find("var(") {
        let (arguments, after) = bracketed(&rest[start + "var".len()..]);
        let comma = outermost(arguments).find(|(_, c)| *c == ',').map(|(at, _)| at);
        let name = arguments[..comma.unwrap_or(arguments.len())].trim();
        *steps += 1;
        let value = match own.get(name) {
            _ if *steps > MOST_STEPS => return Err(name.into()),
            Some(value) => substituted(value, own, around, steps),
            None => around.get(name).cloned().ok_or_else(|| name.into()),
        };
        let value = match comma {
            Some(comma) if value.is_err() => {
                substituted(arguments[comma + 1..].trim(), own, around, steps)
            }
            _ => value,
        };
        text.extend([&rest[..start], &value?]);
        if text.len() > LONGEST_VARIABLE {
            return Err(name.into());
        }
        rest = after;
    }
    Ok(text + rest)
}
