//! `piece`: one piece with its boxes, quickly enough to follow typing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::kept::{KeptPiece, Seen};
use super::pictures::{Picture, Shown};
use super::problems::{Ledger, Problems};
use super::{Address, Editor};
use crate::base::{Diagnostic, Diagnostics};
use crate::job::Job;
use crate::scene::PlacedBox;
use crate::tr;

#[derive(Deserialize)]
pub struct Request {
    piece: Address,
}

#[derive(Serialize)]
pub struct Reply {
    front: Side,
    back: Option<Side>,
    problems: Problems,
}

#[derive(Serialize)]
struct Side {
    pictures: Vec<Picture>,
    boxes: Vec<PlacedBox>,
}

impl Editor {
    pub(super) fn piece(
        &mut self,
        job: &Job,
        Request { piece: address }: Request,
    ) -> Result<Reply, Diagnostics> {
        let reference = self.references.current(job, &mut Diagnostics::default());
        let (id, index, mut found) = (&address.component, address.index, Diagnostics::default());
        let game = match job.load(&reference.carryover, &mut found) {
            Ok(game) => game,
            Err(errors) => return self.as_last_seen(job, &address, errors),
        };
        let place = game.components.iter().position(|component| component.id == *id);
        let declared = Vec::from_iter(place.into_iter().flat_map(|place| game.declared(place)));
        let (Some(place), Some(&(written, piece))) = (place, declared.get(index)) else {
            if declared.is_empty() && found.has_errors() {
                return self.as_last_seen(job, &address, found);
            }
            game.component(id)?;
            let message = tr!("`{id}` has no piece {number}", id, number = index.saturating_add(1));
            return Err(Diagnostic::error(message, tr!("load the page again")).into());
        };
        let mut layout = job.layout(&game, &mut found)?;
        let drawn =
            piece.map(|piece| layout.draw_one(&game.components[place], piece)).unwrap_or_default();
        let mut ledger = Ledger::new(job, Some(&game));
        ledger.add(&found);
        ledger.add_for(&address, &drawn.problems);
        let mut problems = ledger.problems;
        problems.keep_those_of(&address);

        let (position, has_error) =
            ((index, declared.len()), !problems.pieces_with_errors().is_empty());
        let now = Seen::of(&game, &drawn, reference.recorded.is_none()).map(Arc::new);
        let identity = written.identity().ok().flatten();
        let shown = match has_error {
            true => self.kept.last_good(id, position, identity.as_ref()).or(now.clone()),
            false => {
                self.kept.put(id, position, KeptPiece { identity, good: now.clone() });
                now.clone()
            }
        };
        let shown = shown.unwrap_or_default();
        // A picture that only a view has seen comes without its boxes.
        let boxes = now.as_ref().filter(|_| shown.boxes[0].is_empty()).unwrap_or(&shown);
        Ok(self.reply(&shown, boxes.boxes.clone(), problems))
    }

    fn as_last_seen(
        &mut self,
        job: &Job,
        address: &Address,
        errors: Diagnostics,
    ) -> Result<Reply, Diagnostics> {
        let kept =
            self.kept.component(&address.component).and_then(|kept| kept.pieces.get(address.index));
        let Some(seen) = kept.and_then(|kept| kept.good.clone()) else { return Err(errors) };
        Ok(self.reply(&seen, seen.boxes.clone(), Problems::of(job, None, &errors)))
    }

    fn reply(
        &mut self,
        seen: &Seen,
        [front, back]: [Vec<PlacedBox>; 2],
        problems: Problems,
    ) -> Reply {
        self.pictures.add(Shown::Piece, seen.faces.all());
        Reply {
            front: Side { pictures: seen.faces.front.clone(), boxes: front },
            back: seen
                .faces
                .back
                .clone()
                .map(|picture| Side { pictures: vec![picture], boxes: back }),
            problems,
        }
    }
}
