//! Where each box of a side lies, and which fields it shows, for an editor to point at.

use std::cmp::Reverse;
use std::sync::Arc;

use super::place::flow::Slice;
use super::template::Fill;
use super::tree::{Content, Node, outwards};
use crate::game::Piece;
use crate::game::expr::{Expression, Formula, Scope, to_text};
use crate::scene::{Drawing, PlacedBox, Region};

/// Adds the boxes of one face to the drawing's.
pub fn note(nodes: &[Node], pages: &[Vec<Slice>], is_back: bool, drawing: &mut Drawing) {
    let (piece, first) = (drawing.piece, drawing.boxes.len());
    let template =
        piece.template.as_ref().map_or(drawing.component.kind.name(), |name| &name.value);
    for (index, node) in nodes.iter().enumerate() {
        let (mut middle, mut rotate) = (node.outer.center(), 0.0);
        for around in outwards(nodes, index) {
            around.turn().map_point(&mut middle);
            rotate += around.style.rotate;
        }
        let (x, y) = (middle.x - node.outer.width / 2.0, middle.y - node.outer.height / 2.0);
        let place = Region { x, y, ..node.outer };
        let outermost = outwards(nodes, index).find(|around| around.parent == Some(0));
        let flows = outermost.is_some_and(|outermost| !outermost.style.is_absolute());
        let (page, Region { x, y, width, height }) = match index {
            0 => (0, Region { height: place.height.min(drawing.size.height.to_mm()), ..place }),
            _ => flows.then(|| on_its_page(place, pages)).flatten().unwrap_or((0, place)),
        };
        let (content, formula) = content(node);
        drawing.boxes.push(PlacedBox {
            name: node.name().into(),
            template: node.part.as_deref().unwrap_or(template).into(),
            parent: node.parent.map(|parent| first + parent),
            page,
            x,
            y,
            width,
            height,
            rotate,
            border: node.style.border.resolve(node.inherited.em, 0.0),
            is_absolute: node.style.is_absolute(),
            content,
            fields: formula.map_or(Vec::new(), |shown| fields(shown, &node.scope, piece, is_back)),
        });
    }
}

fn content(node: &Node) -> (&'static str, Option<&Arc<Formula>>) {
    let rule = &node.rule;
    match (&node.content, rule.art.as_ref().or(rule.qr.as_ref())) {
        (Content::Text(text), _) => ("text", Some(&text.formula)),
        (Content::Art(_) | Content::Symbol(_), art) | (_, art @ Some(_)) => ("art", art),
        _ if matches!(node.style.fill, Some(Fill::Picture(_))) => ("boxes", rule.fill.as_ref()),
        _ => ("boxes", None),
    }
}

/// A long sheet is laid out as one column. This is the part of a box in the slice that it starts in.
fn on_its_page(place: Region, pages: &[Vec<Slice>]) -> Option<(usize, Region)> {
    const SLACK: f32 = 0.05;
    let mut slices = pages
        .iter()
        .enumerate()
        .flat_map(|(page, slices)| slices.iter().map(move |slice| (page, slice)));
    let (page, slice) = slices.find(|(_, slice)| place.y + SLACK < slice.span.end)?;
    let head = slice.head.as_ref().map_or(0.0, |(_, head)| head.end - head.start);
    let (x, y) = (place.x + slice.shift, place.y - slice.span.start + slice.top + head);
    Some((page, Region { x, y, height: place.height.min(slice.span.end - place.y), ..place }))
}

/// First those whose value stands in what is shown, the longest first; last those that are not given.
fn fields(shown: &Formula, scope: &Arc<Scope>, piece: &Piece, is_back: bool) -> Vec<String> {
    let paths = Vec::from_iter(shown.expressions().flat_map(Expression::paths).cloned());
    let (origins, text) = (scope.origins(&paths), shown.read(scope, to_text).unwrap_or_default());
    let front = piece.fields.parent().filter(|_| is_back);
    let own = if is_back { "back." } else { "" };
    let mut found = Vec::new();
    for (fields, prefix) in [(&piece.fields, own)].into_iter().chain(front.map(|front| (front, "")))
    {
        for slot in fields.slots() {
            let parts = slot.formula().map(|formula| formula.parts()).unwrap_or_default();
            let is_origin =
                |part: &Formula| origins.iter().any(|origin| std::ptr::eq(&**origin, part));
            if parts.into_iter().any(is_origin) {
                let value = fields.resolve(slot).ok().and_then(|value| to_text(&value).ok());
                let length =
                    value.filter(|value| text.contains(value)).map_or(0, |value| value.len());
                found.push((Reverse(length), format!("{prefix}{}", slot.name)));
            }
        }
    }
    found.sort_by_key(|(length, _)| *length);
    let mut names = Vec::from_iter(found.into_iter().map(|(_, name)| name));
    for name in paths.iter().map(|path| &path[0]).filter(|name| is_default(name, scope, piece)) {
        let name = format!("{own}{name}");
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Whether the name stands for a default of the piece's own template, which a field would replace.
fn is_default(name: &str, scope: &Arc<Scope>, piece: &Piece) -> bool {
    let mut outwards = std::iter::successors(Some(scope), |scope| scope.parent());
    let Some(holder) = outwards.find(|scope| scope.has(name)) else { return false };
    // Between the defaults and the fields lies only the scope of the piece's measures.
    let beyond = outwards.nth(1);
    let formula = holder.slot(name).and_then(|slot| slot.formula());
    beyond.is_some_and(|beyond| Arc::ptr_eq(beyond, &piece.fields))
        && formula.is_some_and(|formula| formula.names().next().is_none())
}
