//! What lies on the table after a reprint, which is more than the reprint itself drew.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{ComponentRecord, KitRecord, PieceRecord};
use crate::base::{Diagnostic, Diagnostics};
use crate::game::PrintFlags;
use crate::scene::Drawing;
use crate::tr;

impl KitRecord {
    /// `drawings` are those of the reprint `new`. What it does not print again keeps its flags, its back
    /// and, however a long sheet would break now, its pages. `None` if that is just `new`.
    pub(crate) fn after_reprint(&self, new: &Self, drawings: &[Drawing]) -> Option<Self> {
        let (mut table, mut drawings) = (Cow::Borrowed(new), drawings.iter());
        for (index, component) in new.components.iter().enumerate() {
            let own = drawings.by_ref().take(component.pieces.len()).zip(&component.pieces);
            let staying = Vec::from_iter(
                own.enumerate().filter(|(_, (drawing, piece))| drawing.copies < piece.count),
            );
            let Some(old) = self.component(&component.id).filter(|_| !staying.is_empty()) else {
                continue;
            };
            let is_otherwise = old.print != component.print;
            if is_otherwise {
                let table = table.to_mut();
                table.components[index].print.clone_from(&old.print);
                (table.backs, table.flip_short) = (self.backs.clone(), self.flip_short);
            }
            let mut fronts: Option<HashMap<String, &PieceRecord>> = None;
            for (place, (drawing, piece)) in staying {
                if drawing.copies > 0 || !(is_otherwise || drawing.pages.len() > 1) {
                    continue;
                }
                let fronts = fronts.get_or_insert_with(|| {
                    old.pieces.iter().map(|old| (old.front_ingredients(), old)).collect()
                });
                if let Some(old) = fronts.get(&piece.front_ingredients()).filter(|old| {
                    old.drawn != piece.drawn || old.back.is_some() != piece.back.is_some()
                }) {
                    let kept = &mut table.to_mut().components[index].pieces[place];
                    kept.drawn.clone_from(&old.drawn);
                    kept.back = kept.back.take().or_else(|| old.back.clone());
                }
            }
        }
        if let Cow::Owned(table) = table { Some(table) } else { None }
    }

    /// Warns of the components of a reprint that were printed with other flags than the `usual` ones.
    pub(crate) fn printed_otherwise(
        &self,
        usual: &PrintFlags,
        drawings: &[Drawing],
    ) -> Diagnostics {
        let mut found = Diagnostics::default();
        for ComponentRecord { id, print, .. } in &self.components {
            if print != usual
                && drawings.iter().any(|drawing| drawing.copies > 0 && drawing.component.id == *id)
            {
                found.push(Diagnostic::warning(
                    tr!("`{id}` was printed with other flags than the rest of the kit", id),
                    tr!("to reprint it as it was, run `cropmark build --changed --only {id}`", id),
                ));
            }
        }
        found
    }
}
