//! Properties that usvg passes over, put in terms of those that it knows.

use svgtypes::{Transform, ViewBox};
use usvg::roxmltree::Node;

use super::place::SvgFile;
use super::style::{Style, lacking};
use super::values::pixels;
use crate::base::Diagnostic;
use crate::tr;

/// How much an element enlarges what is in it, on average over both directions.
pub fn zoom(node: Node, style: &Style) -> f64 {
    let transform = style.get("transform").and_then(|value| value.parse().ok());
    let Transform { a, b, c, d, .. } = transform.unwrap_or_default();
    let viewport = || {
        let view: ViewBox =
            style.get("viewBox").filter(|_| node.has_tag_name("svg"))?.parse().ok()?;
        let sides = [("width", view.w), ("height", view.h)].into_iter();
        sides.filter_map(|(name, side)| Some(pixels(style.get(name)?)? / side)).reduce(f64::min)
    };
    (a * d - b * c).abs().sqrt() * viewport().unwrap_or(1.0)
}

/// `zoom` is that of the element and all those around it.
pub fn mend(node: Node, style: &mut Style, zoom: f64, file: &SvgFile) -> Result<(), Diagnostic> {
    let tag = node.tag_name().name();
    let is_moved = style.get("transform").is_some_and(|value| !value.is_empty());
    if let Some(value) =
        style.values.get("transform-box").filter(|value| is_moved && value.plain != "view-box")
    {
        return Err(lacking("transform-box", &value.plain)
            .within(file.name())
            .at(&value.span(file)));
    }
    if style.get("vector-effect") == Some("non-scaling-stroke")
        && !["g", "svg", "a"].contains(&tag)
        && zoom > 0.0
    {
        let width = pixels(style.inherited("stroke-width")).unwrap_or(1.0);
        style.overrule("stroke-width", (width / zoom).to_string());
    }
    // It would count as a second shape in an outline.
    if style
        .get("background-color")
        .is_some_and(|color| color.parse::<svgtypes::Color>().is_ok_and(|color| color.alpha == 0))
    {
        style.values.shift_remove("background-color");
    }
    if matches!(style.get("white-space"), Some("pre" | "pre-wrap" | "break-spaces")) {
        style.overrule("xml:space", "preserve".into());
    }
    if matches!(tag, "text" | "tspan") && style.inherited("direction") == "rtl" {
        let anchor = match style.inherited("text-anchor") {
            "middle" => "middle",
            "end" => "start",
            _ => "end",
        };
        style.overrule("text-anchor", anchor.into());
    }
    // Inkscape places each line as well, for programs that do not wrap.
    let has_lines = || node.descendants().skip(1).any(|line| line.has_attribute("y"));
    let wraps =
        ["inline-size", "shape-inside"].into_iter().filter_map(|name| style.values.get(name));
    match wraps
        .into_iter()
        .find(|value| !["0", "0px", "auto", "none"].contains(&value.plain.as_str()))
    {
        Some(value) if tag == "text" && !has_lines() => Err(file.error(
            &value.span(file),
            tr!("text that wraps by itself cannot be printed"),
            tr!("convert that text to paths, or to plain SVG text, in your drawing program"),
        )),
        _ => Ok(()),
    }
}

pub fn transformed(text: &str, style: &Style) -> String {
    let capitalized = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    match style.inherited("text-transform") {
        "uppercase" => text.to_uppercase(),
        "lowercase" => text.to_lowercase(),
        "capitalize" => text.split_inclusive(char::is_whitespace).map(capitalized).collect(),
        _ => text.into(),
    }
}
