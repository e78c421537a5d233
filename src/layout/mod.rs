//! Template and piece in, finished drawing out.
//!
//! `expand` fills the template in, `fit` places its boxes and shrinks their text, `flow` divides
//! long sheets into pages, and `paint` draws the frame.

mod arrange;
pub mod art;
mod clearance;
mod expand;
mod fit;
mod flow;
pub mod frame;
mod paint;
mod region;
mod revision;
mod standee;
mod template;
mod text;
mod tree;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

pub use region::Region;
pub use text::Line;

use crate::base::{Diagnostics, Length, Size, Span};
use crate::files::{Asset, Project};
use crate::game::expr::trace::{self, Trace};
use crate::game::{Component, Game, Kind, Piece, Trim, unused_fields};
use art::Gallery;
use expand::Expander;
use frame::Frame;
use template::{Catalog, Template};
use text::{FontLibrary, Typeface, Typesetter};
use tree::{Inherited, Node};

/// One piece, drawn. Its copies are still only a count.
#[derive(Clone)]
pub struct Drawing<'g> {
    pub component: &'g Component,
    pub piece: &'g Piece,
    /// How many to print: the piece's count, or fewer in a reprint.
    pub copies: usize,
    pub ingredients: Ingredients,
    /// As it lies flat on the paper.
    pub size: Size,
    /// How far down each fold line is.
    pub folds: Vec<Length>,
    /// One frame, or several for a sheet that runs on.
    pub pages: Vec<Arc<Frame>>,
}

/// All that a drawing was made from, and so all that can change it.
#[derive(Clone, Default)]
pub struct Ingredients {
    pub reads: Trace,
    pub assets: BTreeSet<Asset>,
}

impl Drawing<'_> {
    /// Whether it was asked to have a page of its own, uncut.
    pub fn fills_page(&self) -> bool {
        !self.component.cut || matches!(self.piece.trim.value, Trim::Page { .. })
    }
}

/// Draws a game's pieces, and keeps the templates, fonts and art that they share.
pub struct Studio<'g> {
    game: &'g Game,
    catalog: Catalog<'g>,
    typesetter: Typesetter<'g>,
    inherited: Inherited,
}

impl<'g> Studio<'g> {
    pub fn new(game: &'g Game, project: &'g Project, diagnostics: &mut Diagnostics) -> Self {
        let settings = &game.settings;
        let mut typesetter = Typesetter::new(
            settings,
            FontLibrary::new(project, diagnostics),
            Gallery::new(project),
        );
        let families = settings.font.as_ref().and_then(|font| {
            diagnostics.keep(typesetter.families(&font.value).map_err(|error| error.at(&font.span)))
        });
        let typeface = Typeface { families: families.unwrap_or_default(), ..Typeface::default() };
        let inherited = Inherited::new(typeface, settings.min_font_size);
        Self { game, catalog: Catalog::new(project), typesetter, inherited }
    }

    /// Draws the pieces of the `wanted` components. A piece with errors has a drawing without
    /// pages, so that its size can still be checked against the paper.
    pub fn draw(
        &mut self,
        wanted: impl Fn(&Component) -> bool,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Drawing<'g>> {
        let mut drawings = Vec::new();
        let mut checks = Vec::new();
        for component in &self.game.components {
            for piece in &component.pieces {
                let mut errors = Diagnostics::default();
                let template = errors.keep(self.template(component, piece));
                // Even a component that is not wanted may be what uses another one's fields.
                let expanded = template
                    .as_deref()
                    .filter(|_| piece.count > 0)
                    .map(|template| self.expand(template, piece, &mut errors));
                if !wanted(component) {
                    continue;
                }
                checks.extend(template.map(|template| {
                    (component, piece, template, piece.count > 0 && !errors.has_errors())
                }));
                if piece.count > 0 {
                    drawings.push(self.finish(
                        component,
                        piece,
                        expanded.unwrap_or_default(),
                        &mut errors,
                    ));
                }
                diagnostics.push(errors.or_at(&piece.span).about(&piece.label));
            }
        }
        for (component, piece, template, was_drawn) in checks {
            diagnostics.push(unused_fields(
                component,
                piece,
                &template.names,
                was_drawn.then_some(&template.keys),
            ));
        }
        drawings
    }

    /// Draws a piece that is not in the game, such as an earlier version of one.
    pub fn draw_other<'p>(
        &mut self,
        component: &'p Component,
        piece: &'p Piece,
    ) -> Result<Drawing<'p>, Diagnostics> {
        let mut errors = Diagnostics::default();
        let template = self.template(component, piece)?;
        let expanded = self.expand(&template, piece, &mut errors);
        let drawing = self.finish(component, piece, expanded, &mut errors);
        errors.or(drawing)
    }

    fn template(
        &mut self,
        component: &Component,
        piece: &Piece,
    ) -> Result<Rc<Template>, Diagnostics> {
        match &piece.template {
            Some(name) => self.catalog.get(&name.value, &name.span),
            None => self.catalog.get(component.kind.name(), &piece.span),
        }
    }

    fn size(&self, piece: &Piece) -> Size {
        piece.trim.value.on(self.game.settings.paper, self.game.settings.margin)
    }

    fn expand(
        &mut self,
        template: &Template,
        piece: &Piece,
        errors: &mut Diagnostics,
    ) -> (Vec<Node>, Ingredients) {
        let size = self.size(piece);
        let expander = Expander::new(self.game, &mut self.typesetter, errors);
        let ((nodes, assets), reads) =
            trace::record(|| expander.expand(template, piece, size, &self.inherited));
        (nodes, Ingredients { reads, assets })
    }

    fn finish<'p>(
        &mut self,
        component: &'p Component,
        piece: &'p Piece,
        (mut nodes, ingredients): (Vec<Node>, Ingredients),
        errors: &mut Diagnostics,
    ) -> Drawing<'p> {
        let size = self.size(piece);
        let mut pages = Vec::new();
        if let Some(face) = nodes.first_mut() {
            face.style.outline = piece.outline;
            pages = errors.keep(paginate(&mut nodes, size, component.flows)).unwrap_or_default();
        }
        if let Some(text) = self.game.settings.revision.as_ref().filter(|_| !pages.is_empty())
            && let Some(lines) = errors.keep(self.label(&text.value, &text.span))
            && let Some(mark) = errors.keep(revision::mark(&lines, &nodes, component.flows))
        {
            pages.iter_mut().for_each(|page| page.items.extend(mark.items.iter().cloned()));
        }
        let pages = pages.into_iter().map(Arc::new).collect();
        let drawing = Drawing {
            component,
            piece,
            copies: piece.count,
            ingredients,
            size,
            folds: Vec::new(),
            pages,
        };
        match (component.kind, nodes.first()) {
            (Kind::Standee, Some(face)) => {
                standee::unfold(drawing, component.base, face.inherited.backdrop)
            }
            _ => drawing,
        }
    }

    /// Sets a short text, such as the game's title, without wrapping it.
    pub fn label(&mut self, text: &str, span: &Span) -> Result<Vec<Line>, Diagnostics> {
        match self.typesetter.paragraph(text, &self.inherited.typeface) {
            Ok(paragraph) => Ok(paragraph.lines(f32::INFINITY, false)),
            Err(problems) => {
                let mut errors = Diagnostics::default();
                problems.into_iter().for_each(|(error, _)| errors.push(error.at(span)));
                Err(errors)
            }
        }
    }
}

fn paginate(nodes: &mut [Node], size: Size, flows: bool) -> Result<Vec<Frame>, Diagnostics> {
    fit::fit(nodes, size, flows)?;
    let slices = if flows { flow::paginate(nodes)? } else { Vec::new() };
    if slices.len() < 2 {
        return Ok(vec![paint::paint(nodes, None)]);
    }
    Ok(slices.iter().map(|slice| paint::paint(nodes, Some(slice))).collect())
}
