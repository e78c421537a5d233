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
mod standee;
mod template;
mod text;
mod tree;

use std::sync::Arc;

pub use region::Region;
pub use text::Line;

use crate::base::{Diagnostics, Length, Size, Span};
use crate::files::Project;
use crate::game::{Component, Game, Kind, Piece, Trim, unused_fields};
use art::Gallery;
use expand::Expander;
use frame::Frame;
use template::Catalog;
use text::{FontLibrary, Typeface, Typesetter};
use tree::{Inherited, Node};

/// One piece, drawn. Its copies are still only `piece.count`.
pub struct Drawing<'g> {
    pub component: &'g Component,
    pub piece: &'g Piece,
    /// As it lies flat on the paper.
    pub size: Size,
    /// How far down each fold line is.
    pub folds: Vec<Length>,
    /// One frame, or several for a sheet that runs on.
    pub pages: Vec<Arc<Frame>>,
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
                let template = match &piece.template {
                    Some(name) => self.catalog.get(&name.value, &name.span),
                    None => self.catalog.get(component.kind.name(), &piece.span),
                };
                let template = errors.keep(template);
                let size = piece.trim.value.on(self.game.settings.paper, self.game.settings.margin);
                // Even a component that is not wanted may be what uses another one's fields.
                let nodes = template.as_ref().filter(|_| piece.count > 0).map(|template| {
                    Expander::new(self.game, &mut self.typesetter, &mut errors).expand(
                        template,
                        piece,
                        size,
                        &self.inherited,
                    )
                });
                if !wanted(component) {
                    continue;
                }
                checks.extend(template.map(|template| {
                    (component, piece, template, piece.count > 0 && !errors.has_errors())
                }));
                if piece.count > 0 {
                    drawings.push(finish(
                        component,
                        piece,
                        size,
                        nodes.unwrap_or_default(),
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

fn finish<'g>(
    component: &'g Component,
    piece: &'g Piece,
    size: Size,
    mut nodes: Vec<Node>,
    errors: &mut Diagnostics,
) -> Drawing<'g> {
    let pages = match nodes.first_mut() {
        Some(face) => {
            face.style.outline = piece.outline;
            errors.keep(pages(&mut nodes, size, component.flows)).unwrap_or_default()
        }
        None => Vec::new(),
    };
    let drawing = Drawing { component, piece, size, folds: Vec::new(), pages };
    match (component.kind, nodes.first()) {
        (Kind::Standee, Some(face)) => {
            standee::unfold(drawing, component.base, face.inherited.backdrop)
        }
        _ => drawing,
    }
}

fn pages(nodes: &mut [Node], size: Size, flows: bool) -> Result<Vec<Arc<Frame>>, Diagnostics> {
    fit::fit(nodes, size, flows)?;
    let slices = if flows { flow::paginate(nodes)? } else { Vec::new() };
    if slices.len() < 2 {
        return Ok(vec![Arc::new(paint::paint(nodes, None))]);
    }
    Ok(slices.iter().map(|slice| Arc::new(paint::paint(nodes, Some(slice)))).collect())
}
