//! Where each element lies on the page. usvg works that out, from a drawing of bare stand-ins.

use std::collections::{HashMap, HashSet};

use usvg::roxmltree::{Node, NodeId};
use usvg::{BlendMode, Group, MaskType, Paint};

use super::super::Reader;
use super::super::elements::{SHAPES, is_among};
use super::super::place::tag;
use super::super::plain::{Edit, plain_svg, write_attribute};
use super::super::style::Style;
use super::walk::{Leaf, Role, Walk};
use crate::base::{Diagnostic, Span};
use crate::layout::art::vector::{clip_outline, only_shape};
use crate::scene::{FillRule, Path, Transform};
use crate::tr;

const GEOMETRY: &str = "x y cx cy r rx ry width height d points x1 y1 x2 y2 font-size";
const PLACING: &str =
    "transform transform-origin clip-path mask opacity mix-blend-mode filter font-size";

pub type Clip = (Path, FillRule);

#[derive(Clone)]
pub struct Place {
    /// From the element's own space to the page.
    pub transform: Transform,
    /// On the page: its outline, or that of the frame that its text flows in.
    pub shape: Option<Path>,
    pub rule: FillRule,
    pub clips: Vec<Clip>,
    pub opacity: f32,
    /// Whether it is under something that only pixels can show.
    has_effect: bool,
}

struct StandIns<'s, 'w, 'd, 'i> {
    walk: &'s Walk<'w, 'd, 'i>,
    orders: HashMap<NodeId, usize>,
    kept: HashSet<NodeId>,
}

/// The size of the page, and the place of each leaf.
pub fn find(walk: &Walk, reader: &Reader) -> Result<([f32; 2], Vec<Option<Place>>), Diagnostic> {
    let nodes = || walk.leaves.iter().map(|leaf| leaf.node);
    let stand_ins = StandIns {
        walk,
        orders: nodes().map(|node| node.id()).zip(0..).collect(),
        kept: nodes().flat_map(|node| node.ancestors()).map(|node| node.id()).collect(),
    };
    let plain = plain_svg(walk.document, walk.file, Some(&stand_ins))?;
    let tree = reader.parse(walk.file, walk.document, &plain, 0)?;
    let mut places = vec![None; walk.leaves.len()];
    let page = Place {
        transform: Transform::identity(),
        shape: None,
        rule: FillRule::Winding,
        clips: Vec::new(),
        opacity: 1.0,
        has_effect: false,
    };
    note(tree.root(), page, &mut places);
    Ok(([tree.size().width(), tree.size().height()], places))
}

/// For a field, which `span` is of.
pub fn check(place: Option<Place>, leaf: &Leaf, span: &Span) -> Result<Place, Diagnostic> {
    let error = match place.filter(|place| place.shape.is_some() || leaf.role == Role::Text) {
        Some(place) if !place.has_effect => return Ok(place),
        Some(_) => Diagnostic::error(
            tr!(
                "a field cannot be filled in under a filter, a blend mode, or a mask or clip that is more than one solid shape"
            ),
            tr!(
                "take that effect off it and off its groups; a TOML template that extends this one can give it a shadow"
            ),
        ),
        None => Diagnostic::error(
            tr!("this field has no size in the drawing"),
            tr!("give it a width and a height"),
        ),
    };
    Err(error.at(span))
}

fn note(group: &Group, mut place: Place, places: &mut [Option<Place>]) {
    place.transform = place.transform.pre_concat(group.transform());
    place.opacity *= group.opacity().get();
    place.has_effect |= !group.filters().is_empty() || group.blend_mode() != BlendMode::Normal;
    for clip in group.clip_path().map(clip_outline).into_iter().chain(group.mask().map(as_clip)) {
        let clip = clip.and_then(|(path, rule)| Some((path.transform(place.transform)?, rule)));
        place.has_effect |= clip.is_none();
        place.clips.extend(clip);
    }
    let mut groups = group.children().iter().filter_map(|child| match child {
        usvg::Node::Group(inner) => Some(&**inner),
        _ => None,
    });
    match group
        .id()
        .strip_prefix("leaf")
        .and_then(|order| places.get_mut(order.parse::<usize>().ok()?))
    {
        Some(found) => {
            let shape = groups.next_back().and_then(|shape| only_shape(shape, place.transform));
            if let Some(((path, rule), _)) = shape {
                (place.shape, place.rule) = (Some(path), rule);
            }
            *found = Some(place);
        }
        None => groups.for_each(|inner| note(inner, place.clone(), places)),
    }
}

/// Figma clips with a mask of one solid shape.
fn as_clip(mask: &usvg::Mask) -> Option<Clip> {
    let (clip, shape) = only_shape(mask.root(), Transform::identity())?;
    let fill = shape.fill().filter(|fill| fill.opacity().get() == 1.0 && mask.mask().is_none())?;
    let Paint::Color(color) = fill.paint() else { return None };
    (mask.kind() == MaskType::Alpha || *color == usvg::Color::white()).then_some(clip)
}

impl StandIns<'_, '_, '_, '_> {
    /// The shape that a text flows in, with its own transform.
    fn frame(&self, leaf: &Leaf, style: &Style) -> Option<String> {
        let region = leaf.node.children().find(|child| child.has_tag_name("flowRegion"));
        let shape = match region {
            Some(region) => region.first_element_child()?,
            None => self.walk.linked(style.get("shape-inside")?)?,
        };
        let (mut opening, mut closing) = (String::new(), String::new());
        for node in [shape].into_iter().chain(self.walk.target(shape)) {
            let style = self.walk.style(node, &leaf.computed.inherited).ok()?;
            opening += "<g";
            style
                .get("transform")
                .inspect(|value| write_attribute("transform", value, &mut opening));
            opening.push('>');
            closing += "</g>";
            if let Some(tag) = tag(node).filter(|tag| is_among(tag, SHAPES)) {
                return Some(opening + &bare(tag, &style, "nonzero") + &closing);
            }
        }
        None
    }
}

fn bare(tag: &str, style: &Style, rule: &str) -> String {
    let mut svg = format!("<{tag} fill='#000' stroke='none' fill-rule='{rule}'");
    for (name, value) in style.values.iter().filter(|(name, _)| is_among(name, GEOMETRY)) {
        write_attribute(name, &value.plain, &mut svg);
    }
    svg + "/>"
}

impl Edit for StandIns<'_, '_, '_, '_> {
    fn keeps(&self, node: Node) -> bool {
        self.kept.contains(&node.id())
    }

    fn change(&self, node: Node, style: &mut Style) -> Option<String> {
        self.walk.reveal(node, style);
        style
            .values
            .retain(|name, _| !name.starts_with("marker") && !is_among(name, "fill stroke"));
        let &order = self.orders.get(&node.id())?;
        let leaf = &self.walk.leaves[order];
        let rule = leaf.computed.get("fill-rule").unwrap_or("nonzero");
        let shape = match node.tag_name().name() {
            "image" => Some(bare("rect", style, rule)),
            tag if leaf.is_shape() => Some(bare(tag, style, rule)),
            _ => self.frame(leaf, style),
        };
        style.values.retain(|name, _| is_among(name, PLACING));
        // usvg drops an effect, and all that is under it, where there is nothing to measure.
        let dot = if leaf.is_text() { "<rect width='1' height='1' fill='#000'/>" } else { "" };
        Some(format!(
            "<g id='leaf{order}'>{dot}<g id='shape{order}'>{}</g></g>",
            shape.unwrap_or_default()
        ))
    }
}
