//! Template and piece in, finished drawing out.
//!
//! `expand` fills the template in, `fit` places its boxes and shrinks their text, `flow` divides
//! long sheets into pages, and `paint` draws the frame.

mod arrange;
pub mod art;
mod bleed;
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
use crate::game::{Backs, Component, Game, Kind, Piece, Trim, unused_fields};
use art::Gallery;
use expand::Expander;
use frame::Frame;
use template::{Catalog, Template};
use text::{FontLibrary, Typeface, Typesetter};
use tree::{Inherited, Node};

/// Home printers put a back up to about this far from its front.
const BACK_BLEED: Length = Length::mm(3.0);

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
    /// How far they reach past the trim.
    pub bleed: Length,
    /// Only when backs are printed.
    pub back: Option<Box<Drawing<'g>>>,
}

/// All that a drawing was made from, and so all that can change it.
#[derive(Clone, Default)]
pub struct Ingredients {
    pub reads: Trace,
    pub assets: BTreeSet<Asset>,
}

impl Ingredients {
    /// Equal for two drawings of one size that look alike.
    pub fn key(&self) -> String {
        let reads: Vec<String> =
            self.reads.direct.iter().map(|(read, value)| format!("{read}={value}")).collect();
        format!("{reads:?}{:?}", self.assets)
    }
}

impl Drawing<'_> {
    /// Whether it was asked to have a page of its own, uncut.
    pub fn fills_page(&self) -> bool {
        !self.component.cut || matches!(self.piece.trim.value, Trim::Page { .. })
    }
}

/// A front or a back, for checking its fields once every piece has had the chance to read them.
struct Side<'p> {
    piece: &'p Piece,
    template: Rc<Template>,
    was_filled_in: bool,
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
                // Even a component that is not wanted may be what uses another one's fields.
                let mut errors = Diagnostics::default();
                let (drawing, sides) =
                    self.draw_sides(component, piece, wanted(component), &mut errors);
                if wanted(component) {
                    drawings.extend(drawing);
                    checks.extend(sides.into_iter().map(|side| (component, side)));
                    diagnostics.push(errors);
                }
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
        self.draw_sides(component, piece, true, &mut errors).0.filter(|_| !errors.has_errors())
    }

    /// Both sides are always filled in, so that their fields count as used and are checked.
    fn draw_sides<'p>(
        &mut self,
        component: &'p Component,
        piece: &'p Piece,
        is_wanted: bool,
        all: &mut Diagnostics,
    ) -> (Option<Drawing<'p>>, Vec<Side<'p>>) {
        let (mut drawings, mut sides) = (Vec::new(), Vec::new());
        for (side, is_back) in
            std::iter::once((piece, false)).chain(piece.back.as_deref().map(|back| (back, true)))
        {
            let mut errors = Diagnostics::default();
            let template = errors.keep(self.template(component, side));
            let expanded = template
                .as_deref()
                .filter(|_| piece.count > 0)
                .map(|template| self.expand(template, side, &mut errors));
            let was_filled_in = expanded.is_some() && !errors.has_errors();
            sides.extend(template.map(|template| Side { piece: side, template, was_filled_in }));
            if is_wanted
                && piece.count > 0
                && !(is_back && self.game.settings.printing.backs == Backs::None)
            {
                drawings.push(self.finish(
                    component,
                    side,
                    is_back,
                    expanded.unwrap_or_default(),
                    &mut errors,
                ));
            }
            all.push(errors.or_at(&piece.span).about(&side.label));
        }
        let mut drawings = drawings.into_iter();
        let front = drawings.next();
        (
            front.map(|front| Drawing {
                back: drawings.next().filter(|back| !back.pages.is_empty()).map(Box::new),
                ..front
            }),
            sides,
        )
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
        piece.trim.value.on(&self.game.settings.printing)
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
        is_back: bool,
        (mut nodes, ingredients): (Vec<Node>, Ingredients),
        errors: &mut Diagnostics,
    ) -> Drawing<'p> {
        let (settings, size) = (&self.game.settings, self.size(piece));
        let drifts = is_back && settings.printing.backs == Backs::Duplex;
        let bleed = settings.printing.bleed.max(if drifts { BACK_BLEED } else { Length::ZERO });
        let (folds, pages) = (Vec::new(), Vec::new());
        let mut drawing = Drawing {
            component,
            piece,
            copies: piece.count,
            ingredients,
            size,
            folds,
            pages,
            bleed,
            back: None,
        };
        let Some(face) = nodes.first_mut() else { return drawing };
        face.style.outline = piece.outline;
        let is_standee = component.kind == Kind::Standee;
        if let Some(slices) = errors.keep(paginate(&mut nodes, size, component.flows)) {
            errors.push(clearance::check_resolution(&nodes));
            // A mark on a back would give a hidden card away.
            let mark = settings.revision.as_ref().filter(|_| !is_back).and_then(|text| {
                let lines = errors.keep(self.label(&text.value, &text.span))?;
                errors.keep(revision::mark(&lines, &nodes, component.flows))
            });
            if bleed > Length::ZERO && !is_standee {
                bleed::extend(&mut nodes, bleed, slices.len() > 1);
            }
            let page = |slice: &Option<flow::Slice>| {
                let mut page = paint::paint(&nodes, slice.as_ref());
                page.items.extend(mark.iter().flat_map(|mark| mark.items.iter().cloned()));
                Arc::new(page)
            };
            drawing.pages = slices.iter().map(page).collect();
        }
        if is_standee {
            standee::unfold(drawing, component.base, nodes[0].inherited.backdrop)
        } else {
            drawing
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

/// A slice for each page, or `None` for the one page of a piece that has no more.
fn paginate(
    nodes: &mut [Node],
    size: Size,
    flows: bool,
) -> Result<Vec<Option<flow::Slice>>, Diagnostics> {
    fit::fit(nodes, size, flows)?;
    let slices = if flows { flow::paginate(nodes)? } else { Vec::new() };
    Ok(if slices.len() < 2 { vec![None] } else { slices.into_iter().map(Some).collect() })
}
