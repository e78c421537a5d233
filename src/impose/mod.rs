//! Imposition: drawings in, finished pages out.

mod footer;
mod guides;
mod pack;

use std::collections::VecDeque;

use crate::base::{Diagnostic, Diagnostics, Length, Size};
use crate::game::{Component, Kind, Outline, Settings, Stock};
use crate::layout::frame::{Frame, Group, Item, Transform};
use crate::layout::{Drawing, Region, Studio};
use footer::Footers;
use pack::{Format, Lot, Sheet};

/// Between pieces that cannot share a straight cut, to let the scissors round.
const SHAPED_GAP: Length = Length::mm(2.0);

/// All the pages for one stock.
pub struct PrintFile<'d> {
    pub stock: Stock,
    pub pages: Vec<Page<'d>>,
}

pub struct Page<'d> {
    pub size: Size,
    pub frame: Frame,
    pub placements: Vec<Placement<'d>>,
    /// Whether it has several bands, which must be cut apart first.
    pub has_partings: bool,
}

/// One copy of a piece, or one page of a copy of a sheet, on the paper.
pub struct Placement<'d> {
    pub drawing: &'d Drawing<'d>,
    /// Which of the drawing's pages.
    pub page: usize,
    /// The trim box, as it lies on the paper.
    pub region: Region,
    /// By a quarter turn, clockwise.
    pub turned: bool,
}

/// A page before its footer, which needs the number of pages.
struct Draft<'d> {
    format: Format,
    marked: Option<Sheet>,
    placements: Vec<Placement<'d>>,
}

impl Placement<'_> {
    fn transform(&self) -> Transform {
        match self.turned {
            true => Transform::from_row(0.0, 1.0, -1.0, 0.0, self.region.right(), self.region.y),
            false => Transform::from_translate(self.region.x, self.region.y),
        }
    }
}

/// The components among `drawings`, each once.
pub fn components<'d>(drawings: impl IntoIterator<Item = &'d Drawing<'d>>) -> Vec<&'d Component> {
    let mut components: Vec<&Component> = Vec::new();
    for drawing in drawings {
        if !components.iter().rev().any(|known| std::ptr::eq(*known, drawing.component)) {
            components.push(drawing.component);
        }
    }
    components
}

/// One file for each stock that has pieces.
pub fn impose<'d>(
    drawings: &'d [Drawing<'d>],
    settings: &Settings,
    studio: &mut Studio,
    diagnostics: &mut Diagnostics,
) -> Vec<PrintFile<'d>> {
    let drafts = Stock::ALL.map(|stock| {
        (
            stock,
            plan(
                drawings.iter().filter(|drawing| drawing.component.stock == stock),
                settings,
                diagnostics,
            ),
        )
    });
    let Some(mut footers) = diagnostics.keep(Footers::new(settings, &components(drawings), studio))
    else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for (stock, drafts) in drafts.into_iter().filter(|(_, drafts)| !drafts.is_empty()) {
        let total = drafts.len();
        let pages = (drafts.into_iter().enumerate()).filter_map(|(index, draft)| {
            diagnostics.keep(draft.finish(&mut footers, index + 1, total))
        });
        files.push(PrintFile { stock, pages: pages.collect() });
    }
    files
}

fn plan<'d>(
    drawings: impl Iterator<Item = &'d Drawing<'d>>,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Vec<Draft<'d>> {
    let mut drafts = Vec::new();
    let mut lots: Vec<Lot> = Vec::new();
    let mut queues: Vec<VecDeque<(&Drawing, usize)>> = Vec::new();
    for drawing in drawings {
        let copies =
            (0..drawing.copies).flat_map(|_| (0..drawing.pages.len()).map(|page| (drawing, page)));
        match diagnostics.keep(own_page(drawing, settings)) {
            None => {}
            Some(Some(format)) => {
                diagnostics.push(wasted_page(drawing, format, settings));
                drafts.extend(copies.map(|copy| Draft::uncut(format, copy)));
            }
            Some(None) => {
                let gap = if drawing.piece.outline == Outline::Square {
                    Length::ZERO
                } else {
                    SHAPED_GAP
                };
                let index = lots
                    .iter()
                    .position(|lot| (lot.size, lot.gap) == (drawing.size, gap))
                    .unwrap_or_else(|| {
                        lots.push(Lot { size: drawing.size, gap, count: 0 });
                        queues.push(VecDeque::new());
                        lots.len() - 1
                    });
                queues[index].extend(copies);
                lots[index].count = queues[index].len();
            }
        }
    }
    let sheets = pack::pack(&lots, settings.paper, settings.margin);
    drafts.extend(sheets.into_iter().map(|sheet| Draft::cut(sheet, &mut queues)));
    // Drawings lie in memory in the game file's order, which the pages then follow.
    drafts.sort_by_key(|draft| {
        draft.placements.first().map(|placement| std::ptr::from_ref(placement.drawing))
    });
    drafts
}

/// The format of the page that a piece has to itself, or `None` if it is to be cut out.
fn own_page(
    drawing: &Drawing,
    &Settings { paper, margin, .. }: &Settings,
) -> Result<Option<Format>, Diagnostics> {
    let size = drawing.size;
    if !drawing.fills_page() && pack::can_be_cut(size, paper, margin) {
        return Ok(None);
    }
    let may_fill_page =
        drawing.fills_page() || matches!(drawing.component.kind, Kind::Board | Kind::Sheet);
    let format =
        Format::uncut(if size.width > size.height { paper.turned() } else { paper }, margin);
    if may_fill_page && size.fits_in(format.room()) {
        return Ok(Some(format));
    }
    let (most, other_remedy) = match may_fill_page {
        true => (format.room(), "write size = \"page\" or \"page-landscape\", "),
        false => (pack::largest_cut(paper, margin), ""),
    };
    let unfolded = if drawing.folds.is_empty() { "" } else { " unfolded" };
    let error = Diagnostic::error(
        format!("at {size}{unfolded} it is too large for {paper} paper with its margins"),
        format!("make it at most {most}, {other_remedy}or print on larger paper with --paper"),
    );
    Err(Diagnostics::from(error.at(&drawing.piece.trim.span)).about(&drawing.piece.label))
}

/// Warns of a board that was meant to be cut, and is only too long to have crop marks.
fn wasted_page(drawing: &Drawing, format: Format, settings: &Settings) -> Diagnostics {
    let (size, room) = (drawing.size, format.room());
    if drawing.fills_page() || (size.width / room.width) * (size.height / room.height) > 0.75 {
        return Diagnostics::default();
    }
    let most = pack::largest_cut(settings.paper, settings.margin);
    let warning = Diagnostic::warning(
        format!("at {size} it leaves no room for crop marks, so each copy has a page to itself"),
        format!("make it at most {most}, or write cut = false"),
    );
    Diagnostics::from(warning.at(&drawing.piece.trim.span)).about(&drawing.piece.label)
}

fn region((x, y): (Length, Length), size: Size) -> Region {
    Region { x: x.to_mm(), y: y.to_mm(), ..Region::of(size) }
}

impl<'d> Draft<'d> {
    fn uncut(format: Format, (drawing, page): (&'d Drawing<'d>, usize)) -> Self {
        let region = region(format.centred(drawing.size), drawing.size);
        Self {
            format,
            marked: None,
            placements: vec![Placement { drawing, page, region, turned: false }],
        }
    }

    fn cut(sheet: Sheet, queues: &mut [VecDeque<(&'d Drawing<'d>, usize)>]) -> Self {
        let mut placements = Vec::new();
        for band in &sheet.bands {
            for (index, (drawing, page)) in queues[band.lot].drain(..band.count).enumerate() {
                let region =
                    region(band.corner(index % band.columns, index / band.columns), band.cell);
                placements.push(Placement { drawing, page, region, turned: band.turned });
            }
        }
        Self { format: sheet.format, marked: Some(sheet), placements }
    }

    fn finish(
        self,
        footers: &mut Footers,
        number: usize,
        total: usize,
    ) -> Result<Page<'d>, Diagnostics> {
        let piece = |placement: &Placement| {
            Item::Group(Group::new(
                placement.transform(),
                placement.drawing.pages[placement.page].clone(),
            ))
        };
        let mut frame = Frame { items: self.placements.iter().map(piece).collect() };
        if let Some(sheet) = &self.marked {
            guides::frames_and_folds(&self.placements, &mut frame);
            guides::crop_marks(sheet, &mut frame);
        }
        let components = components(self.placements.iter().map(|placement| placement.drawing));
        frame.push(footers.draw(self.format, &components, number, total)?);
        let has_partings = self.marked.is_some_and(|sheet| sheet.bands.len() > 1);
        Ok(Page { size: self.format.page, frame, placements: self.placements, has_partings })
    }
}
