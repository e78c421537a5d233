//! Draws a piece again as it was printed, from the values that were recorded.

use crate::base::Located;
use crate::game::expr::{Bindings, Formula};
use crate::game::{Component, Game, Outline, Piece, Trim};
use crate::layout::KitLayout;
use crate::printed::{PieceRecord, restore, show};
use crate::scene::Drawing;

/// Gives the drawing to `keep`, but only if its look is the recorded one exactly. It is not when
/// a template or a picture has changed since.
pub fn revive<T>(
    old: &PieceRecord,
    component: &Component,
    game: &Game,
    layout: &mut KitLayout,
    keep: impl FnOnce(&Drawing) -> T,
) -> Option<T> {
    let model = component
        .pieces
        .iter()
        .find(|piece| piece.identity == old.id)
        .or(component.pieces.first())?;
    let span = &model.span;
    let bind = |name: &str, value| (name.into(), Formula::fixed(restore(value, span), span));
    let vars: Bindings = old
        .uses
        .iter()
        .filter_map(|(path, value)| Some(bind(path.strip_prefix("vars.")?, value)))
        .collect();
    let fields = old.fields().map(|(name, value)| bind(name, value)).collect();
    let outline = old
        .form
        .get("shape")
        .map_or(Ok(Outline::Square), |shape| Outline::parse(&show(shape)))
        .ok()?;
    let piece = Piece {
        identity: old.id.clone(),
        id: model.id.clone(),
        label: model.label.clone(),
        span: span.clone(),
        count: old.count,
        trim: Located {
            value: Trim::parse(&show(old.form.get("size")?), outline).ok()?,
            span: span.clone(),
        },
        outline,
        contour: model.contour.clone(),
        template: model.template.clone(),
        fields: model.fields.parent()?.with_vars(vars).with_data(model.label.clone(), fields),
        framing: model.framing,
        own_fields: Vec::new(),
        back: model.back.clone(),
    };
    let drawing = layout.draw_other(component, &piece)?;
    let new = PieceRecord::of(game, &drawing);
    (new.look() == old.look() || old.is_made_like(&new)).then(|| keep(&drawing))
}
