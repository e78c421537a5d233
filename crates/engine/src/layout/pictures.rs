//! Finds the pictures that a box names: as its art, its fill or its mask.

use std::sync::Arc;

use super::art::{Resources, qr_code};
use super::template::{Fill, Fit, Measure, Style, Template};
use super::tree::{Content, Node};
use crate::base::{Diagnostic, Diagnostics, Length};
use crate::files::is_picture_path;
use crate::game::expr::{Formula, Scope, Value, to_text};
use crate::game::{Framing, Piece, Tint};
use crate::scene::{Art, Asset};
use crate::tr;

/// Of a QR code whose box has no size, in mm.
const USUAL_MODULE: f32 = 0.5;

type Written<'w> = (&'w Arc<Formula>, &'w Arc<Scope>);

/// `None` for characters.
pub fn find(
    resources: &Resources,
    name: &str,
    (formula, scope): Written,
) -> Option<Result<Arc<Art>, Diagnostics>> {
    // A path starts from the file in which it is written.
    let written_at = || match formula.only_passes_on() {
        true => formula.origin(scope, name),
        false => formula.span.clone(),
    };
    let art = resources.art(name, || written_at().folder())?;
    Some(art.map_err(|error| formula.blame(error, scope, name)))
}

pub fn load(
    resources: &Resources,
    [fill, mask]: [Option<Written>; 2],
    style: &mut Style,
) -> Result<(), Diagnostics> {
    let picture = |name: &str, written @ (formula, scope): Written| {
        let neither = || {
            let remedy = tr!("write an emoji, a picture's path, or a name from [icons]");
            Err(formula.blame(
                Diagnostic::error(tr!("`{name}` names no art", name), remedy),
                scope,
                name,
            ))
        };
        (!matches!(name, "" | "none"))
            .then(|| find(resources, name, written).unwrap_or_else(neither))
            .transpose()
    };
    if let (Some(Fill::Picture(fill)), Some(written)) = (&mut style.fill, fill) {
        fill.art = picture(&fill.name, written)?;
        let own = fill.art.as_ref().map_or(fill.mean, |art| match style.tint {
            Some(Tint::Color(color)) => art.tinted(color).mean(),
            _ => art.mean(),
        });
        fill.mean = if fill.ground.alpha > own.alpha { own.over(fill.ground) } else { own };
    }
    if let Some(written @ (formula, scope)) = mask {
        style.mask =
            picture(formula.read(scope, to_text)?.trim(), written)?.map(|art| art.as_mask());
        if style.mask.as_ref().is_some_and(|mask| mask.mean().alpha == 0) {
            let error = Diagnostic::error(
                tr!("this mask hides all of its box"),
                tr!("draw what is to be kept on a transparent ground, or in white on black"),
            );
            return Err(formula.blame(error, scope, ""));
        }
    }
    Ok(())
}

pub fn assets(style: &Style) -> impl Iterator<Item = &Asset> {
    let fill = match &style.fill {
        Some(Fill::Picture(fill)) => fill.art.as_ref(),
        _ => None,
    };
    fill.into_iter().chain(&style.mask).flat_map(|art| &art.assets)
}

pub fn qr(value: &Value) -> Result<Content, Diagnostic> {
    Ok(match to_text(value)?.trim() {
        "" => Content::Boxes,
        text => Content::Art(Arc::new(qr_code(text)?)),
    })
}

pub fn size_qr(code: &Art, style: &mut Style) {
    if style.size == [None; 2] {
        style.size[1] = Some(Measure::Fixed(Length::mm(code.height * USUAL_MODULE)));
    }
}

/// Gives the `focus` and `zoom` of a piece's options to the boxes that show its `icon`, or else to
/// those that another of its pictures covers.
pub fn frame(nodes: &mut [Node], piece: &Piece, warnings: &mut Diagnostics) -> Option<Asset> {
    if piece.framing == Framing::default() || nodes.is_empty() {
        return None;
    }
    let shows = |node: &Node, is_it: &dyn Fn(&str) -> bool| {
        matches!(node.content, Content::Art(_))
            && node.rule.art.as_ref().is_some_and(|art| art.names().any(is_it))
    };
    let shows_icon = |node: &Node| shows(node, &|name| name == "icon");
    let has_icon = nodes.iter().any(shows_icon);
    let is_framed = |node: &&mut Node| match has_icon {
        true => shows_icon(node),
        false => node.style.fit == Fit::Cover && shows(node, &|name| piece.fields.has(name)),
    };
    let mut is_shown = false;
    for Node { style, .. } in nodes.iter_mut().filter(is_framed) {
        Framing { focus: style.focus, zoom: style.zoom } = piece.framing.or(style.framing());
        is_shown = true;
    }
    if !is_shown {
        warnings.push(Diagnostic::warning(
            tr!("its `focus` and `zoom` have no effect, since no box shows a picture from its `icon`"),
            tr!("remove them from `options`, or set them on a box of its template"),
        ));
    }
    let ([x, y], zoom) =
        (piece.framing.focus.unwrap_or([0.5; 2]), piece.framing.zoom.unwrap_or(1.0));
    Some(Asset::setting("focus", format!("{x} {y} ×{zoom}")))
}

/// `icon_is_painting`, for a template that asks: whether it is a picture with no transparent part.
pub fn describe_icon(
    resources: &Resources,
    template: &Template,
    piece: &Piece,
) -> Option<(&'static str, Value)> {
    const NAME: &str = "icon_is_painting";
    let art = || {
        let (scope, slot) = (&piece.fields, piece.fields.slot("icon")?);
        let name =
            to_text(&scope.resolve(slot).ok()?).ok().filter(|name| is_picture_path(name.trim()))?;
        find(resources, name.trim(), (slot.formula()?, scope))?.ok()
    };
    template
        .mentions
        .names
        .contains(NAME)
        .then(|| (NAME, art().is_some_and(|art| art.is_solid()).into()))
}
