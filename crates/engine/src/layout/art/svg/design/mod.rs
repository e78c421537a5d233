//! Reads a drawing that is a template: its texts and pictures that are fields, and the layers of
//! plain art between them. All lengths are in the pixels of its page.

mod layers;
mod lettering;
mod lines;
mod names;
mod outline;
mod places;
mod type_style;
mod walk;
mod wording;

use std::sync::{Arc, Mutex};

pub use layers::Layer;
pub use lettering::Lettering;
pub use outline::{Outline, bounds};
pub use places::{Clip, Place};
pub use type_style::TypeStyle;

use super::Reader;
use super::place::SvgFile;
use super::stylesheet::Stylesheet;
use crate::base::{Diagnostics, Located, Memo, ProjectPath, Span};
use crate::layout::art::Resources;
use crate::scene::Path;
use crate::tr;
use layers::Layering;
use walk::{Leaf, Role, Walk};

pub type Designs = Memo<ProjectPath, Result<Arc<Design>, Diagnostics>>;

pub struct Design {
    /// Where its size is written.
    pub span: Span,
    pub size: [f32; 2],
    /// Whether that size is in a unit of paper. A pixel has another size in each program.
    pub has_units: bool,
    pub background: Option<String>,
    pub conditions: Vec<Condition>,
    /// In painting order.
    pub objects: Vec<Object>,
    /// Every shape and picture, as what a text may stand on. In painting order.
    pub grounds: Vec<Ground>,
    /// The texts that are part of the art.
    pub labels: Vec<Lettering>,
    pub warnings: Diagnostics,
}

pub struct Condition {
    pub name: Option<String>,
    pub test: Located<String>,
    /// The one that it is within.
    pub parent: Option<usize>,
}

pub struct Object {
    /// What its author called it.
    pub name: Option<String>,
    pub span: Span,
    pub condition: Option<usize>,
    pub kind: Kind,
}

pub enum Kind {
    /// With the colour that it takes.
    Layer(Arc<Layer>, Option<Located<String>>),
    Picture(Picture),
    Text(Box<Lettering>),
}

pub struct Picture {
    pub art: Located<String>,
    pub place: Place,
    pub is_whole: bool,
    pub tint: Option<Located<String>>,
    /// Its place among the drawing's elements.
    pub order: usize,
}

pub struct Ground {
    pub path: Path,
    pub order: usize,
    pub condition: Option<usize>,
    pub is_painted: bool,
}

impl Design {
    /// Whether all that is shown under the condition `inner` is shown under `outer` too.
    pub fn implies(&self, inner: Option<usize>, outer: Option<usize>) -> bool {
        let mut chain = std::iter::successors(inner, |&index| self.conditions[index].parent);
        outer.is_none_or(|outer| chain.any(|index| index == outer))
    }
}

impl Resources<'_> {
    pub fn design(&self, path: &ProjectPath) -> Result<Arc<Design>, Diagnostics> {
        self.designs.get(path.clone(), || read(path, self).map(Arc::new))
    }
}

fn read(path: &ProjectPath, resources: &Resources) -> Result<Design, Diagnostics> {
    let (project, fonts) = (resources.project, &resources.fonts);
    let file = SvgFile::decode(&project.bytes(path)?, &project.name(path), None)?;
    let file = file.in_folder(path.folder());
    let document = file.document()?;
    let sheet = Stylesheet::of(&document, &file)?;
    let mut walk = Walk::through(&document, &file, sheet.cascade())?;
    let reader = Reader { path, project, fonts, found: Mutex::default() };
    let (size, places) = places::find(&walk, &reader)?;
    let root = document.root_element();
    let width = root.attribute_node("width").or(root.attribute_node("viewBox"));
    let has_unit =
        |width: &str| ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| width.ends_with(unit));
    let mut design = Design {
        span: width.map_or_else(|| file.tag(root), |width| file.span(width.range())),
        size,
        has_units: root.attribute("width").is_some_and(|width| has_unit(width.trim())),
        background: walk.background.take(),
        conditions: std::mem::take(&mut walk.conditions),
        objects: Vec::new(),
        grounds: Vec::new(),
        labels: Vec::new(),
        warnings: std::mem::take(&mut walk.problems),
    };
    let mut layering = Layering::new(&walk, &reader, size);
    for (order, (leaf, place)) in walk.leaves.iter().zip(places).enumerate() {
        let Leaf { condition, name, .. } = leaf;
        let shape =
            place.as_ref().filter(|_| !leaf.is_text()).and_then(|place| place.shape.clone());
        let is_painted =
            leaf.is_painted() && place.as_ref().is_some_and(|place| place.opacity > 0.05);
        design.grounds.extend(shape.map(|path| Ground {
            path,
            order,
            condition: *condition,
            is_painted,
        }));
        let letter = |place, problems: &mut Diagnostics| {
            Lettering::read(&walk, order, place, fonts, problems)
        };
        if leaf.role == Role::Art {
            let place = place.filter(|_| leaf.is_text());
            design
                .labels
                .extend(place.and_then(|place| letter(place, &mut Diagnostics::default())));
            layering.add(leaf, true, &mut design);
            continue;
        }
        let span = walk.span_of_field(leaf);
        let Some(place) = design.warnings.keep(places::check(place, leaf, &span)) else { continue };
        let kind = match (&name.content, leaf.role) {
            (Some(art), Role::Picture) => {
                let ratio = leaf.node.attribute("preserveAspectRatio").unwrap_or_default();
                let is_whole = name.is_whole || ratio.starts_with('x') && !ratio.contains("slice");
                // Only if its own name says so: a group's colour is for its shapes.
                let tint =
                    name.fill.clone().filter(|fill| fill.span.position() == art.span.position());
                Some(Kind::Picture(Picture { art: art.clone(), tint, place, is_whole, order }))
            }
            _ => letter(place, &mut design.warnings).map(|text| Kind::Text(text.into())),
        };
        layering.flush(&mut design);
        let object = |kind| Object { name: name.own.clone(), span, condition: *condition, kind };
        design.objects.extend(kind.map(object));
        if leaf.role == Role::Picture {
            layering.add(leaf, false, &mut design);
        }
    }
    layering.flush(&mut design);
    if design.objects.is_empty() && design.background.is_none() && !design.warnings.has_errors() {
        let remedy =
            tr!("check that its shapes are neither hidden nor all within `<defs>` or `<symbol>`");
        design.warnings.push(file.error(&file.tag(root), tr!("this SVG draws nothing"), remedy));
    }
    design.warnings.clone().or(design)
}
