//! Which elements are drawn where they stand, and which would be lost without a word.

use usvg::roxmltree::Node;

use super::place::{SvgFile, tag, text_in};
use crate::base::Diagnostic;
use crate::tr;

pub const SHAPES: &str = "path rect circle ellipse line polyline polygon";
/// What is drawn where it stands, besides shapes.
pub const DRAWN: &str = "g a svg switch use image text";
const FILTER_STEPS: &str = "feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix \
    feDiffuseLighting feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG \
    feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight \
    feSpecularLighting feSpotLight feTile feTurbulence";
/// Not drawn, or only where something refers to them.
const SILENT: &str = "defs symbol marker mask clipPath pattern filter linearGradient radialGradient \
    meshgradient meshGradient hatch title desc metadata style script font font-face color-profile \
    cursor view link animate animateColor animateMotion animateTransform set";
/// Its content is in another language than SVG, or in a draft of it.
const FOREIGN: &str = "foreignObject flowRoot";

pub fn is_among(tag: &str, tags: &str) -> bool {
    tags.split(' ').any(|one| one == tag)
}

/// The texts and elements in `parent` that are part of its drawing. In a template, which sets text
/// itself, `<flowRoot>` is too.
pub fn drawn_children<'d, 'i>(
    parent: Node<'d, 'i>,
    file: &SvgFile,
    is_template: bool,
) -> Result<Vec<Node<'d, 'i>>, Diagnostic> {
    let outer = parent.tag_name().name();
    let holds_text = is_among(outer, "text tspan textPath")
        || (outer == "a" && parent.ancestors().any(|around| around.has_tag_name("text")));
    let allowed = match outer {
        "text" => ["tspan tref a textPath", ""],
        _ if holds_text => ["tspan tref a", ""],
        "linearGradient" | "radialGradient" => ["stop", ""],
        "clipPath" => [SHAPES, "use text"],
        "g" | "a" | "svg" | "switch" | "symbol" | "marker" | "mask" | "pattern" => [SHAPES, DRAWN],
        _ if outer == "filter" || is_among(outer, FILTER_STEPS) => [FILTER_STEPS, ""],
        _ => ["", ""],
    };
    let is_allowed = |child: &Node| {
        tag(*child).is_some_and(|tag| allowed.iter().any(|tags| is_among(tag, tags)))
    };
    if let Some(chosen) =
        parent.children().filter(|_| outer == "switch").filter(is_allowed).find(is_wanted)
    {
        check_fallback(chosen, file)?;
        return Ok(vec![chosen]);
    }
    let mut drawn = Vec::new();
    for child in parent.children().filter(is_wanted) {
        let flows = is_template && tag(child) == Some("flowRoot");
        if is_allowed(&child) || flows || (holds_text && child.is_text()) {
            drawn.push(child);
        } else if let Some(tag) =
            tag(child).filter(|tag| !is_among(tag, SILENT) && shows_something(child, outer))
        {
            return Err(lost(child, tag, outer, file));
        }
    }
    Ok(drawn)
}

/// As in browsers, `requiredFeatures` is not asked: draw.io puts a notice behind it.
fn is_wanted(node: &Node) -> bool {
    let is_english = |language: &str| language.trim().split('-').next() == Some("en");
    let is_html =
        |extension: &str| node.has_tag_name("foreignObject") && extension.ends_with("xhtml");
    node.attribute("requiredExtensions").is_none_or(is_html)
        && node.attribute("systemLanguage").is_none_or(|list| list.split(',').any(is_english))
}

fn shows_something(node: Node, outer: &str) -> bool {
    let is_hidden = node.attribute("display") == Some("none")
        || node
            .attribute("style")
            .is_some_and(|style| style.replace(' ', "").contains("display:none"));
    let paints = |inner: Node| match node.tag_name().name() {
        "flowRoot" => false,
        // Figma draws angular gradients and blurred backgrounds with empty HTML.
        "foreignObject" => {
            is_among(inner.tag_name().name(), "img svg canvas video")
                || inner
                    .attribute("style")
                    .is_some_and(|style| style.contains("background") || style.contains("backdrop"))
        }
        _ => ["d", "points", "r", "rx", "x2", "width", "href", "src", "offset"]
            .iter()
            .any(|name| inner.has_attribute(*name)),
    };
    !is_hidden
        && (outer == "filter" || !text_in(node).trim().is_empty() || node.descendants().any(paints))
}

fn lost(node: Node, tag: &str, outer: &str, file: &SvgFile) -> Diagnostic {
    let (message, remedy) = match (is_among(tag, FOREIGN), text_in(node).trim().is_empty()) {
        (true, false) => (
            tr!("the text in <{tag}> cannot be printed", tag),
            tr!("convert that text to paths, or to plain SVG text, in your drawing program"),
        ),
        (true, true) => (
            tr!("what is in <{tag}> cannot be printed", tag),
            tr!("draw it another way, or save the picture as PNG"),
        ),
        (false, _) => (
            tr!("<{tag}> cannot be printed within <{outer}>", tag, outer),
            tr!("correct it here, or save it again as plain SVG"),
        ),
    };
    file.error(&file.tag(node), message, remedy)
}

/// draw.io follows each HTML label with plain text, which it cuts short if the label wraps.
fn check_fallback(chosen: Node, file: &SvgFile) -> Result<(), Diagnostic> {
    let is_cut = |node: Node| text_in(node).trim_end().ends_with("...");
    match chosen.prev_sibling_element().filter(|label| label.has_tag_name("foreignObject")) {
        Some(label) if is_cut(chosen) && !is_cut(label) => Err(file.error(
            &file.find(chosen.range(), text_in(chosen).trim()),
            tr!("only the start of this label is there as SVG text"),
            tr!("convert that text to paths, or to plain SVG text, in your drawing program"),
        )),
        _ => Ok(()),
    }
}
