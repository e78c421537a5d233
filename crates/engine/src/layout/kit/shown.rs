//! Pieces as an editor shows them: both sides, printed or not, each with its own errors.

use std::sync::Arc;

use super::{KitLayout, Outcome, draw_sides};
use crate::base::{Diagnostic, Diagnostics, ProjectPath};
use crate::files::Project;
use crate::game::{Component, Piece};
use crate::layout::art::Resources;
use crate::layout::fonts::FontLibrary;
use crate::layout::place::same_size::TextSizes;
use crate::layout::side::Detail;
use crate::scene::{Art, Drawing};

/// Pieces past a limit after which the rest are left undrawn, since each may take long.
const MOST_LIMITS: usize = 4;

#[derive(Default)]
pub struct DrawnPiece<'g> {
    /// With its back, if that is printed.
    pub front: Option<Drawing<'g>>,
    pub unprinted_back: Option<Box<Drawing<'g>>>,
    pub problems: Diagnostics,
}

impl<'g> DrawnPiece<'g> {
    fn of(Outcome { drawing, unprinted_back, errors, .. }: Outcome<'g>, piece: &Piece) -> Self {
        // A build does not draw a piece without copies, so that cannot stop it.
        let problems = if piece.count == 0 { errors.into_warnings() } else { errors };
        Self { front: drawing, unprinted_back, problems }
    }

    pub fn back(&self) -> Option<&Drawing<'g>> {
        self.front.as_ref()?.back.as_deref().or(self.unprinted_back.as_deref())
    }
}

impl<'g> KitLayout<'g> {
    /// One for each piece of each component, in order.
    pub fn draw_each(
        &mut self,
        wanted: impl Fn(&Component) -> bool,
        diagnostics: &mut Diagnostics,
    ) -> Vec<DrawnPiece<'g>> {
        let game = self.game;
        self.sides.detail = Detail::BothSides;
        let mut outcomes = self.outcomes(&wanted, || {}, MOST_LIMITS, diagnostics).into_iter();
        let (mut drawn, mut limits) = (Vec::new(), 0);
        for component in &game.components {
            for piece in &component.pieces {
                let Outcome { drawing, unprinted_back, errors, .. } =
                    outcomes.next().unwrap_or_default();
                let mut shown = DrawnPiece { front: drawing, unprinted_back, problems: errors };
                let is_spare = piece.count == 0 && !shown.problems.has_errors();
                if is_spare && wanted(component) && limits < MOST_LIMITS {
                    self.sides.detail = Detail::Boxes;
                    let sizes = Some(&TextSizes::default());
                    let outcome = draw_sides(&mut self.sides, game, (component, piece), sizes);
                    limits += usize::from(outcome.errors.is_past_a_limit());
                    shown = DrawnPiece::of(outcome, piece);
                }
                drawn.push(shown);
            }
        }
        self.sides.detail = Detail::Printed;
        drawn
    }

    /// With its boxes. Others are laid out only where they have a say in its size of text.
    pub fn draw_one(&mut self, component: &'g Component, piece: &'g Piece) -> DrawnPiece<'g> {
        let (game, mut problems) = (self.game, Diagnostics::default());
        let sizes = match piece.count {
            0 => TextSizes::default(),
            _ => self.text_sizes(component, &mut problems),
        };
        self.sides.detail = Detail::Boxes;
        let mut outcome = draw_sides(&mut self.sides, game, (component, piece), Some(&sizes));
        self.sides.detail = Detail::Printed;
        // A field that it does not show may be read by another piece, most likely of another component.
        let others = game.components.iter().filter(|other| other.id != component.id);
        for other in others.chain([component]) {
            if outcome.unused_fields(game, component).count() == 0 {
                break;
            }
            self.share_out(&other.pieces, |sides, piece| {
                let errors = draw_sides(sides, game, (other, piece), None).errors;
                Outcome { errors, ..Outcome::default() }
            });
        }
        outcome.errors.push(outcome.unused_fields(game, component));
        outcome.errors.push(problems);
        DrawnPiece::of(outcome, piece)
    }
}

/// The art of emoji and of `gi:` icons.
pub fn icons<'n>(
    project: &Project,
    names: impl Iterator<Item = &'n str>,
) -> Vec<Option<Result<Arc<Art>, Diagnostic>>> {
    let resources =
        Resources::new(project, FontLibrary::new(project, &mut Diagnostics::default()), &[]);
    names.map(|name| resources.art(name, || ProjectPath::ROOT)).collect()
}

/// Those that go wherever the game goes.
pub fn font_families(project: &Project) -> Vec<String> {
    FontLibrary::new(project, &mut Diagnostics::default()).families()
}
