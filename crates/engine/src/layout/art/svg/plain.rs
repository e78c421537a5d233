//! Writes an SVG again with nothing in it that usvg would pass over: no CSS, and no broken link.
//!
//! It goes from the root through all that is drawn or referred to. So a flaw in a hidden layer or in
//! an unused definition is no error.

use std::collections::HashMap;
use std::ops::Range;

use percent_encoding::percent_decode_str;
use quick_xml::escape::escape;
use usvg::roxmltree::{Attribute, Document, Node, NodeId};

use super::elements::{DRAWN, SHAPES, drawn_children, is_among};
use super::mend::{mend, transformed, zoom};
use super::place::{SvgFile, tag};
use super::properties::{Kind, property};
use super::style::{Inherited, Style};
use super::stylesheet::{Cascade, Stylesheet};
use super::syntax::words;
use super::values::url;
use crate::base::{Diagnostic, Span};
use crate::tr;

pub const DEEPEST: usize = 1024;
const MOST_ELEMENTS: usize = 1_000_000;
const MOST_BYTES: usize = 200_000_000;
/// usvg reads these only from CSS.
const CSS_ONLY: &str = "mix-blend-mode isolation font-kerning image-rendering";
const GRADIENTS: &str = "linearGradient radialGradient";

#[derive(Default)]
pub struct PlainSvg<'d> {
    pub text: String,
    /// The address of each picture. In `text`, its index here stands for it.
    pub pictures: Vec<(&'d str, Span)>,
    /// Each text and each `font-family`, with its place.
    pub texts: Vec<(&'d str, Range<usize>)>,
    pub families: Vec<(String, Span)>,
    pub web_fonts: Vec<String>,
}

/// Chooses and changes the elements that are drawn where they stand. What they refer to stays whole.
pub trait Edit {
    fn keeps(&self, node: Node) -> bool;
    /// With `Some`, the element becomes a group that holds this SVG text.
    fn change(&self, node: Node, style: &mut Style) -> Option<String>;
}

#[derive(Clone)]
struct Around {
    inherited: Inherited,
    zoom: f64,
}

struct Writer<'w, 'd, 'i> {
    file: &'w SvgFile,
    cascade: Cascade<'w>,
    edit: Option<&'w dyn Edit>,
    ids: HashMap<&'d str, Node<'d, 'i>>,
    /// Whether what `<use>` shows may have to be written differently in each place.
    copies_differ: bool,
    /// The number in the id of each element in `definitions`, by what it was written for.
    defined: HashMap<(NodeId, Option<(Inherited, u64)>), usize>,
    definitions: String,
    /// The elements that are being written, outermost first.
    open: Vec<NodeId>,
    elements: usize,
    plain: PlainSvg<'d>,
}

pub fn plain_svg<'d>(
    document: &'d Document,
    file: &SvgFile,
    edit: Option<&dyn Edit>,
) -> Result<PlainSvg<'d>, Diagnostic> {
    let (sheet, mut ids) = (Stylesheet::of(document, file)?, HashMap::new());
    for (id, node) in document.descendants().filter_map(|node| Some((node.attribute("id")?, node)))
    {
        ids.entry(id).or_insert(node);
    }
    let copies_differ = ["var(", "non-scaling-stroke", "text-transform", "rtl"]
        .iter()
        .any(|word| file.text().contains(word));
    let (defined, definitions, open, elements, plain) = Default::default();
    let cascade = sheet.cascade();
    let mut writer = Writer {
        file,
        cascade,
        edit,
        ids,
        copies_differ,
        defined,
        definitions,
        open,
        elements,
        plain,
    };
    let mut text = String::new();
    writer.element(document.root_element(), None, &Around::nothing(), &mut text)?;
    let Writer { plain, .. } = writer;
    Ok(PlainSvg { text, web_fonts: sheet.web_fonts.clone(), ..plain })
}

pub fn too_large(node: Node, file: &SvgFile) -> Diagnostic {
    let message = tr!("there are too many elements, or they lie too deep within each other");
    file.error(&file.tag(node), message, tr!("simplify it, or save the picture as PNG"))
}

impl Around {
    fn nothing() -> Self {
        Self { inherited: Inherited::default(), zoom: 1.0 }
    }
}

pub fn href<'d, 'i>(node: Node<'d, 'i>) -> Option<Attribute<'d, 'i>> {
    let links = node.attributes().filter(|attribute| attribute.name() == "href");
    links
        .min_by_key(|link| link.namespace().is_some())
        .filter(|link| !link.value().trim().is_empty())
}

pub fn write_attribute(name: &str, value: &str, svg: &mut String) {
    svg.extend([" ", name, "=\"", &escape(value), "\""]);
}

impl<'d, 'i> Writer<'_, 'd, 'i> {
    fn element(
        &mut self,
        node: Node<'d, 'i>,
        id: Option<usize>,
        around: &Around,
        svg: &mut String,
    ) -> Result<(), Diagnostic> {
        let (file, tag) = (self.file, node.tag_name().name());
        self.elements += 1;
        if self.open.len() > DEEPEST
            || self.elements > MOST_ELEMENTS
            || svg.len().max(self.definitions.len()) > MOST_BYTES
        {
            return Err(too_large(node, file));
        }
        let mut style = Style::of(node, &around.inherited, &self.cascade, file)?;
        if let Some(contents) = self.edit.and_then(|edit| edit.change(node, &mut style)) {
            style.flaw.take().map_or(Ok(()), Err)?;
            *svg += "<g";
            self.attributes(node, &style, svg)?;
            svg.extend([">", &contents, "</g>"]);
            return Ok(());
        }
        svg.extend(["<", tag]);
        id.into_iter().for_each(|id| write_attribute("id", &format!("n{id}"), svg));
        if style.get("display") == Some("none") && (is_among(tag, SHAPES) || is_among(tag, DRAWN)) {
            // Text may still follow a hidden path.
            let kept = style
                .values
                .iter()
                .filter(|(_, value)| id.is_some() && !value.plain.contains("url("));
            kept.filter(|(name, _)| *name != "display")
                .for_each(|(name, value)| write_attribute(name, &value.plain, svg));
            *svg += " display=\"none\"/>";
            return Ok(());
        }
        style.flaw.take().map_or(Ok(()), Err)?;
        let around =
            Around { inherited: style.inherited.clone(), zoom: around.zoom * zoom(node, &style) };
        mend(node, &mut style, around.zoom, file)?;
        self.open.push(node.id());
        self.attributes(node, &style, svg)?;
        self.follow_href(node, &around, svg)?;
        svg.push('>');
        for child in drawn_children(node, file, self.edit.is_some())? {
            if let Some(text) = child.text().filter(|_| child.is_text()) {
                self.plain.texts.push((text, child.range().start..node.range().end));
                *svg += &escape(transformed(text, &style));
            } else if self.edit.is_none_or(|edit| edit.keeps(child)) {
                self.element(child, None, &around, svg)?;
            }
        }
        self.open.pop();
        if node.parent_element().is_none() {
            svg.extend(["<defs>", &self.definitions, "</defs>"]);
        }
        svg.extend(["</", tag, ">"]);
        Ok(())
    }

    fn attributes(
        &mut self,
        node: Node,
        style: &Style,
        svg: &mut String,
    ) -> Result<(), Diagnostic> {
        let (file, mut css) = (self.file, String::new());
        for (name, value) in &style.values {
            let kind = property(name).map(|property| property.kind);
            if kind == Some(Kind::Families) {
                self.plain.families.push((value.plain.clone(), value.span(self.file)));
            }
            if is_among(name, CSS_ONLY) {
                css.extend([name, ":", &value.plain, ";"]);
            } else if matches!(kind, Some(Kind::Paint | Kind::Link | Kind::Filter))
                && value.plain.contains('(')
            {
                let linked = self.with_links(name, &value.plain, &|| value.span(file))?;
                write_attribute(name, &linked, svg);
            } else {
                write_attribute(name, &value.plain, svg);
            }
        }
        if !css.is_empty() {
            write_attribute("style", &css, svg);
        }
        let space = node.attribute(("http://www.w3.org/XML/1998/namespace", "space"));
        if let Some(space) = space.filter(|_| style.get("xml:space").is_none()) {
            write_attribute("xml:space", space, svg);
        }
        Ok(())
    }

    fn with_links(
        &mut self,
        name: &str,
        value: &str,
        at: &dyn Fn() -> Span,
    ) -> Result<String, Diagnostic> {
        let (tags, is_paint) = match name {
            "fill" | "stroke" => (["pattern", GRADIENTS], true),
            "clip-path" => (["clipPath", ""], false),
            "mask" | "filter" => ([name, ""], false),
            _ => (["marker", ""], false),
        };
        let (words, mut linked) = (words(value), Vec::new());
        for &word in &words {
            let Some(address) = url(word) else {
                linked.push(word.to_owned());
                continue;
            };
            let target = self.target(address, tags, name, at).and_then(|target| {
                if is_paint && !self.has_content(target) {
                    let message = tr!("`{address}` is empty, so it paints nothing", address);
                    return Err(self.file.error(
                        &at(),
                        message,
                        tr!("correct the link, or remove it"),
                    ));
                }
                Ok(target)
            });
            match target {
                // What follows a paint's link is there for this case.
                Err(_) if is_paint && words.len() > 1 => {}
                target => linked.push(format!("url(#n{})", self.define(target?, None, at)?)),
            }
        }
        Ok(linked.join(" "))
    }

    /// Whether a gradient or pattern has children, of its own or from one that it is based on.
    fn has_content(&self, paint: Node<'d, 'i>) -> bool {
        let base =
            |node: &Node<'d, 'i>| self.ids.get(href(*node)?.value().trim().get(1..)?).copied();
        let mut chain = std::iter::successors(Some(paint), base).take(DEEPEST);
        chain.any(|node| node.first_element_child().is_some())
    }

    fn follow_href(
        &mut self,
        node: Node<'d, 'i>,
        around: &Around,
        svg: &mut String,
    ) -> Result<(), Diagnostic> {
        let (file, tag) = (self.file, node.tag_name().name());
        let has_content = node.children().any(|child| child.is_element());
        let Some(link) = href(node) else {
            let is_needed = is_among(tag, "image feImage use tref")
                || (tag == "textPath" && !node.has_attribute("path"));
            if is_needed {
                let message = tr!("this <{tag}> has no `href`", tag);
                return Err(file.error(
                    &file.tag(node),
                    message,
                    tr!("say what it shows, or remove it"),
                ));
            }
            return Ok(());
        };
        let (address, at) = (link.value().trim(), || file.span(link.range_value()));
        let tags = match tag {
            "feImage" if address.starts_with('#') => [SHAPES, DRAWN],
            "image" | "feImage" => {
                write_attribute("href", &self.plain.pictures.len().to_string(), svg);
                self.plain.pictures.push((address, at()));
                return Ok(());
            }
            "use" => [SHAPES, "symbol g a svg switch use image text"],
            "textPath" => [SHAPES, ""],
            "tref" => ["text tspan", ""],
            "linearGradient" | "radialGradient" => [GRADIENTS, ""],
            "pattern" | "filter" => [tag, ""],
            _ => return Ok(()),
        };
        let target = match self.target(address, tags, &format!("<{tag}>"), &at) {
            Err(_) if has_content && is_among(tag, GRADIENTS) => return Ok(()),
            target => target?,
        };
        let id = self.define(target, (tag == "use").then_some(around), &at)?;
        write_attribute("href", &format!("#n{id}"), svg);
        Ok(())
    }

    /// The element at `address`, which must be one of `tags` to serve its `user`.
    fn target(
        &self,
        address: &str,
        tags: [&str; 2],
        user: &str,
        at: &dyn Fn() -> Span,
    ) -> Result<Node<'d, 'i>, Diagnostic> {
        let error = |message: String, remedy: &str| Err(self.file.error(&at(), message, remedy));
        let Some(id) = address.strip_prefix('#') else {
            let message = tr!("{user} refers to another file, `{address}`", user, address);
            return error(message, tr!("copy that drawing into this file"));
        };
        let decoded = percent_decode_str(id).decode_utf8_lossy();
        match self.ids.get(id).or_else(|| self.ids.get(&*decoded)) {
            None => {
                error(tr!("nothing has the id `{id}`", id), tr!("correct the link, or remove it"))
            }
            Some(&node)
                if tag(node).is_some_and(|tag| tags.iter().any(|tags| is_among(tag, tags))) =>
            {
                Ok(node)
            }
            Some(node) => error(
                tr!(
                    "`{id}` is a <{tag}>, which cannot be printed as {user}",
                    id,
                    tag = node.tag_name().name(),
                    user
                ),
                tr!("draw it another way, or save the picture as PNG"),
            ),
        }
    }

    /// Writes an element among the definitions, once. It inherits from the `<use>` that shows it,
    /// or else from where it stands.
    fn define(
        &mut self,
        node: Node<'d, 'i>,
        used: Option<&Around>,
        at: &dyn Fn() -> Span,
    ) -> Result<usize, Diagnostic> {
        if self.open.contains(&node.id()) {
            let message =
                tr!("`{id}` refers to itself", id = node.attribute("id").unwrap_or_default());
            return Err(self.file.error(&at(), message, tr!("correct the link, or remove it")));
        }
        let place = used
            .filter(|_| self.copies_differ)
            .map(|used| (used.inherited.clone(), used.zoom.to_bits()));
        let (key, id) = ((node.id(), place), self.defined.len());
        if let Some(&id) = self.defined.get(&key) {
            return Ok(id);
        }
        self.defined.insert(key, id);
        let (mut svg, mut around) = (String::new(), used.cloned().unwrap_or_else(Around::nothing));
        let ancestors = Vec::from_iter(
            node.ancestors().skip(1).filter(|outer| used.is_none() && outer.is_element()),
        );
        for &outer in ancestors.iter().rev() {
            let style = Style::of(outer, &around.inherited, &self.cascade, self.file)?;
            svg += "<g";
            // The definitions are within the root as it is.
            for (name, value) in style.values.iter().filter(|_| outer.parent_element().is_some()) {
                if property(name).is_some_and(|one| one.is_inherited)
                    && !value.plain.contains("url(")
                {
                    write_attribute(name, &value.plain, &mut svg);
                }
            }
            svg.push('>');
            around.inherited = style.inherited;
        }
        let edit = self.edit.take();
        self.element(node, Some(id), &around, &mut svg)?;
        self.edit = edit;
        self.definitions.extend([svg, "</g>".repeat(ancestors.len())]);
        Ok(id)
    }
}
