//! Checks that the pieces which a box `holds` fit on it.

use crate::base::{Diagnostic, Diagnostics, Size};
use crate::game::Outline;
use crate::layout::template::{Footprint, Load};
use crate::layout::tree::Node;
use crate::scene::Region;
use crate::tr;

/// Rectangles of this many proportions are tried in a round or six-sided place.
const PROPORTIONS: u8 = 20;
/// How many mm a place is grown by, at most, in search of a size to suggest.
const MOST_GROWTH: u16 = 1000;

/// Of the places that are too small, only the first: the others are most likely the same mistake.
pub fn check(nodes: &[Node]) -> Result<(), Diagnostics> {
    let mut last = None;
    for node in nodes {
        let Some(held) = &node.holds else { continue };
        let (size, outline) = (node.outer.size(), node.style.outline);
        if last.replace((held, size, outline)) == Some((held, size, outline)) {
            continue;
        }
        if let Some(load) = held.loads.iter().find(|load| !takes(size, outline, &load.footprints)) {
            return Err(node.blame(too_small(size, outline, load)));
        }
    }
    Ok(())
}

fn takes(place: Size, outline: Outline, pieces: &[Footprint]) -> bool {
    let place = Region::of(place);
    let has = |size: Size, shape: Outline| {
        let (width, height) = (size.width.to_mm(), size.height.to_mm());
        let (x, y) = ((place.width - width) / 2.0, (place.height - height) / 2.0);
        let points = Region { x, y, width, height }.extremes(shape);
        points.into_iter().all(|point| place.contains(point, outline, [0.0; 4]))
    };
    match pieces {
        [one] => [one.size, one.size.turned()].into_iter().any(|size| {
            let is_alike = outline == Outline::Square || outline == one.outline;
            if is_alike { size.fits_in(place.size()) } else { has(size, one.outline) }
        }),
        _ if outline == Outline::Square => packs(place.size(), pieces),
        _ => (1..PROPORTIONS).any(|step| {
            let width = place.width * f32::from(step) / f32::from(PROPORTIONS);
            let sizes = (1..=100u8).rev().map(|share| f32::from(share) / 100.0 * place.height);
            let tallest = sizes
                .map(|height| Size::mm(width, height))
                .find(|&size| has(size, Outline::Square));
            tallest.is_some_and(|room| packs(room, pieces))
        }),
    }
}

/// Lays them out as a player would: in rows or columns, turning those that fit no other way.
fn packs(room: Size, pieces: &[Footprint]) -> bool {
    let in_rows = |room: Size, is_turned: bool| {
        let mut free = vec![room];
        pieces.iter().all(|piece| {
            let first = if is_turned { piece.size.turned() } else { piece.size };
            let found = [first, first.turned()].into_iter().find_map(|size| {
                Some((size, free.iter().rposition(|&space| size.fits_in(space))?))
            });
            let Some((size, index)) = found else { return false };
            let space = free.remove(index);
            free.push(Size::new(space.width, space.height - size.height));
            free.push(Size::new(space.width - size.width, size.height));
            true
        })
    };
    [room, room.turned()].into_iter().any(|room| in_rows(room, false) || in_rows(room, true))
}

fn too_small(place: Size, outline: Outline, load: &Load) -> Diagnostic {
    let message = match (&load.counts[..], &load.footprints[..]) {
        ([(id, _)], [Footprint { size, is_base: true, .. }]) => tr!(
            "the base of `{id}` is {size}, and does not fit the {place} place that is to hold it",
            id,
            size,
            place
        ),
        ([(id, _)], [Footprint { size, .. }]) => tr!(
            "`{id}` is {size}, and does not fit the {place} place that is to hold it",
            id,
            size,
            place
        ),
        (counts, _) => {
            let pieces = Vec::from_iter(counts.iter().map(|(id, n)| format!("{n} × `{id}`")));
            tr!(
                "{pieces} do not fit side by side in the {place} place that is to hold them",
                pieces = pieces.join(" + "),
                place
            )
        }
    };
    let (width, height) = (place.width.to_mm(), place.height.to_mm());
    let grown = (1..=MOST_GROWTH).map(f32::from).flat_map(|more| {
        let (wider, taller) = ((width + more).floor(), (height + more).floor());
        let shapes = [(wider, height), (width, taller), (wider, taller)];
        shapes.into_iter().skip(if outline == Outline::Square { 0 } else { 2 })
    });
    let enough = grown
        .map(|(width, height)| Size::mm(width, height))
        .find(|&size| takes(size, outline, &load.footprints));
    let remedy = match enough {
        Some(enough) => tr!(
            "{enough} would do: make this piece larger, its places fewer, or what they hold smaller",
            enough
        ),
        None => tr!("make this piece larger, its places fewer, or what they hold smaller").into(),
    };
    Diagnostic::error(message, remedy)
}
