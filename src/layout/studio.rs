//! Has every piece of a game drawn, on both sides.

use std::rc::Rc;

use super::artist::Artist;
use super::drawing::Drawing;
use super::same_size::TextSizes;
use super::template::Template;
use super::text::Line;
use crate::base::{Diagnostics, Span};
use crate::files::Project;
use crate::game::{Backs, Component, Game, Piece, SameSize, unused_fields};

pub struct Studio<'g> {
    game: &'g Game,
    artist: Artist<'g>,
}

/// A front or a back, for checking its fields once every piece has had the chance to read them.
struct Side<'p> {
    piece: &'p Piece,
    template: Rc<Template>,
    was_filled_in: bool,
}

impl<'g> Studio<'g> {
    pub fn new(game: &'g Game, project: &'g Project, diagnostics: &mut Diagnostics) -> Self {
        Self { game, artist: Artist::new(game, project, diagnostics) }
    }

    /// Draws the pieces of the `wanted` components, calling `advance` after each of the game's.
    pub fn draw(
        &mut self,
        wanted: impl Fn(&Component) -> bool,
        advance: impl Fn(),
        diagnostics: &mut Diagnostics,
    ) -> Vec<Drawing<'g>> {
        let mut drawings = Vec::new();
        let mut checks = Vec::new();
        for component in &self.game.components {
            // Even a component that is not wanted may be what uses another one's fields.
            let sizes = wanted(component).then(|| self.text_sizes(component, diagnostics));
            for piece in &component.pieces {
                let mut errors = Diagnostics::default();
                let (drawing, sides) =
                    self.draw_sides(component, piece, sizes.as_ref(), &mut errors);
                if wanted(component) {
                    drawings.extend(drawing);
                    checks.extend(sides.into_iter().map(|side| (component, side)));
                    diagnostics.push(errors);
                }
                advance();
            }
        }
        for (component, Side { piece, template, was_filled_in }) in checks {
            diagnostics.push(unused_fields(
                component,
                piece,
                &template.names,
                was_filled_in.then_some(&template.keys),
            ));
        }
        drawings
    }

    /// Draws a piece that is not in the game, such as an earlier version of one.
    pub fn draw_other<'p>(
        &mut self,
        component: &'p Component,
        piece: &'p Piece,
    ) -> Option<Drawing<'p>> {
        let mut errors = Diagnostics::default();
        self.draw_sides(component, piece, Some(&TextSizes::default()), &mut errors)
            .0
            .filter(|_| !errors.has_errors())
    }

    /// Sets a short text, such as the game's title, without wrapping it.
    pub fn label(&mut self, text: &str, span: &Span) -> Result<Vec<Line>, Diagnostics> {
        self.artist.label(text, span)
    }

    /// The pieces' own errors are left for when they are drawn.
    fn text_sizes(&mut self, component: &Component, diagnostics: &mut Diagnostics) -> TextSizes {
        let mut sizes = TextSizes::default();
        let is_asked = !matches!(component.same_text_size, SameSize::None);
        for (side, is_back) in component
            .pieces
            .iter()
            .filter(|piece| is_asked && piece.count > 0)
            .flat_map(Piece::sides)
        {
            let template = self.artist.template(component, side).ok();
            let sketch = self.artist.sketch(
                template.as_deref(),
                (component, side),
                is_back,
                &mut Diagnostics::default(),
            );
            sketch.measure_texts(&mut sizes);
        }
        diagnostics.push(sizes.unknown_boxes(&component.same_text_size));
        sizes
    }

    /// Both sides are always filled in, so that their fields count as used and are checked. They
    /// are finished only if there are `sizes`.
    fn draw_sides<'p>(
        &mut self,
        component: &'p Component,
        piece: &'p Piece,
        sizes: Option<&TextSizes>,
        all: &mut Diagnostics,
    ) -> (Option<Drawing<'p>>, Vec<Side<'p>>) {
        let (mut drawings, mut sides) = (Vec::new(), Vec::new());
        let has_backs = self.game.settings.printing.backs != Backs::None;
        for (side, is_back) in piece.sides() {
            let mut errors = Diagnostics::default();
            let template = errors.keep(self.artist.template(component, side));
            let sketch = (piece.count > 0).then(|| {
                self.artist.sketch(template.as_deref(), (component, side), is_back, &mut errors)
            });
            let was_filled_in = sketch.is_some() && !errors.has_errors();
            sides.extend(template.map(|template| Side { piece: side, template, was_filled_in }));
            if let Some((sketch, sizes)) = sketch.zip(sizes).filter(|_| has_backs || !is_back) {
                drawings.push(self.artist.finish(sketch, sizes, &mut errors));
            }
            all.push(errors.or_at(&piece.span).about(&side.label));
        }
        let mut drawings = drawings.into_iter();
        let (front, back) =
            (drawings.next(), drawings.next().filter(|back| !back.pages.is_empty()));
        (front.map(|front| Drawing { back: back.map(Box::new), ..front }), sides)
    }
}
