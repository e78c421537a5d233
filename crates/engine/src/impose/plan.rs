//! Decides which pieces are cut out and which have a page each, and gives every copy its place.

use std::collections::{HashMap, VecDeque};

use super::pack::{self, Format, Lot, Sheet};
use super::{Placement, tiles};
use crate::base::{Diagnostic, Diagnostics, Length, Size, counted};
use crate::game::{Backs, Kind, Printing};
use crate::scene::{Drawing, Region};
use crate::tr;

/// Between pieces that cannot share a straight cut, to let the scissors round.
const SHAPED_GAP: Length = Length::mm(2.0);

/// Most printers reach this near to the paper's edge.
const LEAST_MARGIN: Length = Length::mm(3.0);
/// In mm.
const SLIGHTLY: [f32; 4] = [0.5, 1.0, 1.5, 2.0];

const MOST_SHEETS: usize = 20_000;
const MOST_SIZES: usize = 500;

/// The front of a sheet of paper.
pub struct Draft<'d> {
    pub format: Format,
    /// `None` if it is not cut.
    pub marked: Option<Sheet>,
    pub placements: Vec<Placement<'d>>,
}

/// A drawing, and one of its pages.
type Copy<'d> = (&'d Drawing<'d>, usize);

/// The copies of one lot, and the hidden back that they share, if any.
type Queue<'d> = (VecDeque<Copy<'d>>, Option<String>);

pub fn plan<'d>(
    drawings: &[&'d Drawing<'d>],
    printing: &Printing,
    diagnostics: &mut Diagnostics,
) -> Vec<Draft<'d>> {
    let (mut drafts, mut least_sheets) = (Vec::new(), 0.0);
    let (mut lots, mut queues): (Vec<Lot>, Vec<Queue>) = (Vec::new(), Vec::new());
    for component in drawings.chunk_by(|a, b| a.component.id == b.component.id) {
        for (&drawing, back) in component.iter().zip(hidden_backs(component, printing)) {
            let copies = (0..drawing.copies)
                .flat_map(|_| drawing.printed_pages().map(|page| (drawing, page)));
            let size = flat_size(drawing, printing);
            let own_page = own_page(drawing, printing);
            let may_tile =
                own_page.is_err() && drawing.component.kind == Kind::Board && size == drawing.size;
            let tiled = may_tile.then(|| tiles::divide(size, printing)).flatten();
            let parts = drawing.copies
                * drawing.printed_pages().count()
                * tiled.as_ref().map_or(1, |(_, tiles)| tiles.len());
            let share = (size.width / printing.paper.width) * (size.height / printing.paper.height);
            least_sheets += parts as f32 * if matches!(own_page, Ok(None)) { share } else { 1.0 };
            if least_sheets > MOST_SHEETS as f32 || lots.len() > MOST_SIZES {
                diagnostics.push(
                    Diagnostics::from(too_many_sheets().at(&drawing.piece.span))
                        .about(&drawing.piece.label),
                );
                return Vec::new();
            }
            if let Some((format, tiles)) = tiled {
                for ((drawing, page), &(tile, region)) in
                    copies.flat_map(|copy| tiles.iter().map(move |tile| (copy, tile)))
                {
                    let placement = Placement {
                        drawing,
                        is_back: false,
                        page,
                        region,
                        quarter_turns: 0,
                        tile: Some(tile),
                    };
                    drafts.push(Draft { format, marked: None, placements: vec![placement] });
                }
                continue;
            }
            match diagnostics.keep(own_page) {
                None => {}
                Some(Some(format)) => {
                    diagnostics.push(wasted_page(drawing, format, printing));
                    let placements =
                        |copy| place(copy, format.centred(size), size, false, printing);
                    drafts.extend(copies.map(|copy| Draft {
                        format,
                        marked: None,
                        placements: placements(copy),
                    }));
                }
                Some(None) => {
                    let least = if drawing.is_rectangle() { Length::ZERO } else { SHAPED_GAP };
                    let gap = least.max(printing.gutter + printing.bleed * 2.0);
                    let is_same = |&index: &usize| {
                        (lots[index].size, lots[index].gap, &queues[index].1) == (size, gap, &back)
                    };
                    let index = (0..lots.len()).find(is_same).unwrap_or(lots.len());
                    if index == lots.len() {
                        lots.push(Lot { size, gap, count: 0 });
                        queues.push((VecDeque::new(), back.clone()));
                    }
                    queues[index].0.extend(copies);
                    lots[index].count = queues[index].0.len();
                }
            }
        }
    }
    let sheets = diagnostics.keep(pack::pack(&lots, printing)).unwrap_or_default();
    diagnostics.push(wasteful_margin(&lots, sheets.len(), printing));
    drafts.extend(sheets.into_iter().map(|sheet| cut(sheet, &mut queues, printing)));
    if drafts.len() > MOST_SHEETS {
        diagnostics.push(too_many_sheets());
        return Vec::new();
    }

    drafts.sort_by_key(|draft| draft.placements.first().map(|placement| placement.drawing.index));
    drafts
}

fn too_many_sheets() -> Diagnostic {
    let message = tr!(
        "one PDF would have more than the limit of {sheets} sheets, or of {sizes} sizes of piece",
        sheets = MOST_SHEETS,
        sizes = MOST_SIZES
    );
    Diagnostic::limit(message, tr!("lower the counts, or build a part at a time with --only"))
}

/// For each drawing, its back if that is there to hide it: if others share it, or it is the
/// component's only one. Such cards get bands of their own, since a stripe of a neighbour's back
/// would mark one.
fn hidden_backs(component: &[&Drawing], printing: &Printing) -> Vec<Option<String>> {
    let key = |drawing: &&Drawing| {
        Some(
            drawing
                .back
                .as_ref()
                .filter(|_| printing.backs == Backs::Duplex)?
                .fingerprints
                .concat(),
        )
    };
    let keys: Vec<Option<String>> = component.iter().map(key).collect();
    let mut designs: HashMap<&String, usize> = HashMap::new();
    keys.iter().flatten().for_each(|key| *designs.entry(key).or_default() += 1);
    keys.iter()
        .map(|key| key.clone().filter(|key| designs[key] >= component.len().min(2)))
        .collect()
}

fn flat_size(drawing: &Drawing, printing: &Printing) -> Size {
    let is_folded = printing.backs == Backs::Fold && drawing.back.is_some();
    Size::new(drawing.size.width * if is_folded { 2.0 } else { 1.0 }, drawing.size.height)
}

/// The format of the page that a piece has to itself, or `None` if it is to be cut out.
fn own_page(drawing: &Drawing, printing: &Printing) -> Result<Option<Format>, Diagnostics> {
    let (size, paper) = (flat_size(drawing, printing), printing.paper);
    if !drawing.fills_page() && pack::can_be_cut(size, printing) {
        return Ok(None);
    }
    let may_fill_page =
        drawing.fills_page() || matches!(drawing.component.kind, Kind::Board | Kind::Sheet);
    let format = Format::uncut(
        if size.width > size.height { paper.turned() } else { paper },
        printing.margin,
    );
    if may_fill_page && size.fits_in(format.room()) {
        return Ok(Some(format));
    }
    let is_flat = drawing.folds.is_empty() && size == drawing.size;
    let as_laid =
        |size: Size| if is_flat { size.to_string() } else { tr!("{size} unfolded", size) };
    let most = as_laid(if may_fill_page && size == drawing.size {
        format.room()
    } else {
        pack::largest_cut(printing)
    });
    let remedy = if size != drawing.size {
        tr!(
            "make it at most {most}, write back = false, use --backs duplex, or print on larger paper with --paper",
            most
        )
    } else if may_fill_page {
        tr!(
            "make it at most {most}, write size = \"page\" or \"page-landscape\", or print on larger paper with --paper",
            most
        )
    } else if drawing.component.kind == Kind::Box {
        tr!(
            "make it at most {most}, split the cards between two boxes, or print on larger paper with --paper",
            most
        )
    } else {
        tr!("make it at most {most}, or print on larger paper with --paper", most)
    };
    let error = Diagnostic::error(
        tr!(
            "at {size} it is too large for {paper} paper with its margins",
            size = as_laid(size),
            paper
        ),
        remedy,
    );
    Err(Diagnostics::from(error.at(&drawing.piece.trim.span)).about(&drawing.piece.label))
}

/// Warns of a board that was meant to be cut, and is only too long to have crop marks.
fn wasted_page(drawing: &Drawing, format: Format, printing: &Printing) -> Diagnostics {
    let (size, room) = (flat_size(drawing, printing), format.room());
    if drawing.fills_page() || (size.width / room.width) * (size.height / room.height) > 0.75 {
        return Diagnostics::default();
    }
    let warning = Diagnostic::warning(
        tr!("at {size} it leaves no room for crop marks, so each copy has a page to itself", size),
        tr!("make it at most {most}, or write cut = false", most = pack::largest_cut(printing)),
    );
    Diagnostics::from(warning.at(&drawing.piece.trim.span)).about(&drawing.piece.label)
}

/// Warns if a slightly smaller margin would fit another row or column, and so take fewer `sheets`.
fn wasteful_margin(lots: &[Lot], sheets: usize, printing: &Printing) -> Diagnostics {
    let margins = SLIGHTLY.map(|less| printing.margin - Length::mm(less));
    let saving = margins.into_iter().filter(|&margin| margin >= LEAST_MARGIN).find_map(|margin| {
        let smaller = Printing { margin, ..printing.clone() };
        let gains = |lot: &Lot| {
            let most = pack::most_on_a_sheet(*lot, printing);
            lot.count > most && pack::most_on_a_sheet(*lot, &smaller) > most
        };
        let fewer = lots.iter().any(gains).then(|| pack::pack(lots, &smaller).ok())??.len();
        (fewer < sheets).then_some((margin, fewer))
    });
    saving.map_or_else(Diagnostics::default, |(margin, fewer)| Diagnostic::warning(
tr!("with a margin of {margin}, the pieces would take {fewer} instead of {sheets}", margin, fewer = counted(fewer, "sheet"), sheets),
tr!("if your printer reaches that near to the edge, write margin = \"{margin}\" under [print]", margin),
).into())
}

fn place<'d>(
    (drawing, page): Copy<'d>,
    (x, y): (Length, Length),
    cell: Size,
    turned: bool,
    printing: &Printing,
) -> Vec<Placement<'d>> {
    let region = Region { x: x.to_mm(), y: y.to_mm(), ..Region::of(cell) };
    let front = Placement {
        drawing,
        is_back: false,
        page,
        region,
        quarter_turns: turned.into(),
        tile: None,
    };
    if printing.backs == Backs::Fold { front.folded() } else { vec![front] }
}

fn cut<'d>(sheet: Sheet, queues: &mut [Queue<'d>], printing: &Printing) -> Draft<'d> {
    let mut placements = Vec::new();
    for band in &sheet.bands {
        for (index, copy) in queues[band.lot].0.drain(..band.count).enumerate() {
            let corner = band.corner(index % band.columns, index / band.columns);
            placements.extend(place(copy, corner, band.cell, band.turned, printing));
        }
    }
    Draft { format: sheet.format, marked: Some(sheet), placements }
}
