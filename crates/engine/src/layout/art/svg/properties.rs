//! Which of an SVG's properties and attributes bear on the drawing, and what each may hold.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Paint,
    Color,
    Opacity,
    /// A length, or one of these words.
    Length(&'static str),
    Lengths,
    Numbers,
    Points,
    PathData,
    ViewBox,
    AspectRatio,
    Transform,
    Origin,
    /// `none`, or `url(#id)`.
    Link,
    Filter,
    Families,
    Weight,
    /// One of these, of which the first is the initial value.
    Words(&'static str),
    /// usvg lacks it, so it may only have one of these values, which change nothing.
    Lacking(&'static str),
    /// Left to usvg.
    Any,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Property {
    pub kind: Kind,
    pub is_inherited: bool,
    pub is_for_text: bool,
}

pub const SHORTHANDS: [&str; 4] = ["font", "marker", "background", "text-decoration-line"];
/// Attributes of shapes that CSS may set too.
pub const GEOMETRY: [&str; 10] = ["x", "y", "cx", "cy", "r", "rx", "ry", "width", "height", "d"];

const FONT_SIZES: &str = "medium xx-small x-small small large x-large xx-large smaller larger";
const BLEND_MODES: &str = "normal multiply screen overlay darken lighten color-dodge color-burn \
    hard-light soft-light difference exclusion hue saturation color luminosity plus-lighter";

pub fn is_drawn_with(name: &str) -> bool {
    name.starts_with("--")
        || property(name).is_some()
        || SHORTHANDS.contains(&name)
        || GEOMETRY.contains(&name)
}

pub fn property(name: &str) -> Option<Property> {
    let inherited = |kind| Property { kind, is_inherited: true, is_for_text: false };
    let own = |kind| Property { is_inherited: false, ..inherited(kind) };
    let text = |property| Property { is_for_text: true, ..property };
    Some(match name {
        "fill" | "stroke" => inherited(Kind::Paint),
        "color" => inherited(Kind::Color),
        "fill-opacity" | "stroke-opacity" => inherited(Kind::Opacity),
        "fill-rule" | "clip-rule" => inherited(Kind::Words("nonzero evenodd")),
        "stroke-width" | "stroke-dashoffset" => inherited(Kind::Length("")),
        "stroke-dasharray" => inherited(Kind::Lengths),
        "stroke-linecap" => inherited(Kind::Words("butt round square")),
        "stroke-linejoin" => inherited(Kind::Words("miter miter-clip round bevel")),
        "stroke-miterlimit" => inherited(Kind::Numbers),
        "marker-start" | "marker-mid" | "marker-end" => inherited(Kind::Link),
        "visibility" => inherited(Kind::Words("visible hidden collapse")),
        "paint-order"
        | "shape-rendering"
        | "image-rendering"
        | "color-interpolation"
        | "color-interpolation-filters" => inherited(Kind::Any),

        "stop-color" | "flood-color" | "lighting-color" | "background-color" => own(Kind::Color),
        "opacity" | "stop-opacity" | "flood-opacity" => own(Kind::Opacity),
        "clip-path" | "mask" => own(Kind::Link),
        "filter" => own(Kind::Filter),
        "transform" => own(Kind::Transform),
        "transform-origin" => own(Kind::Origin),
        "mix-blend-mode" => own(Kind::Words(BLEND_MODES)),
        "mask-type" => own(Kind::Words("luminance alpha")),
        "display" | "overflow" | "isolation" | "transform-box" | "vector-effect" => own(Kind::Any),
        "rotate" | "scale" | "translate" | "mask-image" | "-webkit-mask-image" | "offset-path"
        | "backdrop-filter" => own(Kind::Lacking("none")),

        "font-family" => text(inherited(Kind::Families)),
        "font-size" => text(inherited(Kind::Length(FONT_SIZES))),
        "font-weight" => text(inherited(Kind::Weight)),
        "font-style" => text(inherited(Kind::Words("normal italic oblique"))),
        "letter-spacing" | "word-spacing" => text(inherited(Kind::Length("normal"))),
        "text-anchor" => text(inherited(Kind::Words("start middle end left"))),
        "text-transform" => text(inherited(Kind::Words("none uppercase lowercase capitalize"))),
        "text-shadow" => text(inherited(Kind::Lacking("none"))),
        "font-stretch"
        | "font-variant"
        | "font-kerning"
        | "font-optical-sizing"
        | "direction"
        | "font-variation-settings"
        | "text-rendering"
        | "writing-mode"
        | "dominant-baseline"
        | "line-height"
        | "text-align"
        | "white-space" => text(inherited(Kind::Any)),
        "baseline-shift" => text(own(Kind::Length("baseline sub super"))),
        "alignment-baseline" | "text-decoration" | "inline-size" | "shape-inside"
        | "shape-padding" | "shape-subtract" => text(own(Kind::Any)),
        _ => return None,
    })
}

/// `None` for one that is not about drawing, or is a property.
pub fn attribute(tag: &str, name: &str) -> Option<Kind> {
    let is_text = matches!(tag, "text" | "tspan" | "tref");
    Some(match name {
        "id" | "class" | "style" | "href" | "requiredFeatures" | "systemLanguage" => return None,
        // Programs leave sizes and places on groups, where they mean nothing.
        _ if matches!(tag, "g" | "a" | "switch") => return None,
        "x" | "y" | "dx" | "dy" if is_text => Kind::Lengths,
        "rotate" if is_text => Kind::Numbers,
        "x" | "y" | "cx" | "cy" | "r" | "rx" | "ry" | "width" | "height" | "x1" | "y1" | "x2"
        | "y2" | "fx" | "fy" | "fr" | "dx" | "dy" | "offset" | "startOffset" | "textLength"
        | "refX" | "refY" | "markerWidth" | "markerHeight" => Kind::Length(""),
        "stdDeviation" | "values" | "tableValues" | "kernelMatrix" | "baseFrequency" | "radius"
        | "k1" | "k2" | "k3" | "k4" | "slope" | "intercept" | "pathLength" => Kind::Numbers,
        "scale" if tag == "feDisplacementMap" => Kind::Numbers,
        "d" if tag == "path" => Kind::PathData,
        "points" if matches!(tag, "polygon" | "polyline") => Kind::Points,
        "viewBox" => Kind::ViewBox,
        "preserveAspectRatio" => Kind::AspectRatio,
        "gradientTransform" | "patternTransform" => Kind::Transform,
        "spreadMethod" => Kind::Words("pad reflect repeat"),
        "gradientUnits"
        | "patternUnits"
        | "patternContentUnits"
        | "clipPathUnits"
        | "maskUnits"
        | "maskContentUnits"
        | "filterUnits"
        | "primitiveUnits" => Kind::Words("userSpaceOnUse objectBoundingBox"),
        _ if property(name).is_some() || name.starts_with("data-") => return None,
        _ => Kind::Any,
    })
}

/// The value of an inherited property that nothing sets.
pub fn initial(name: &str, kind: Kind) -> &'static str {
    match (name, kind) {
        ("fill" | "color", _) => "black",
        ("stroke-miterlimit", _) => "4",
        ("stroke-dashoffset", _) => "0",
        ("stroke-width", _) | (_, Kind::Opacity) => "1",
        (_, Kind::Words(words) | Kind::Length(words)) => words.split(' ').next().unwrap_or(words),
        (_, Kind::Families) => "sans-serif",
        (_, Kind::Any | Kind::Weight) => "normal",
        _ => "none",
    }
}
