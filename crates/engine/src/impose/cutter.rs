//! For cutting machines: the marks by which one finds the sheet, and the lines that it follows.

use super::Placement;
use crate::base::{Color, Length, Size};
use crate::game::{Outline, Printing};
use crate::scene::{Frame, Item, Region, Stroke};

/// The usual three marks: a square at the top left, and angles at the two corners beside it.
const SQUARE: f32 = 5.0;
const ARM: f32 = 20.0;
const THICKNESS: f32 = 0.5;
const CUT: Color = Color::hex(0xff0000);
const SCORE: Color = Color::hex(0x0000ff);

/// From the paper's edge to the marks, clear of the footer.
fn inset(printing: &Printing) -> Length {
    Length::mm(10.0).max(printing.margin + Length::mm(4.0))
}

/// From the paper's edge to where ink may start without confusing the machine's eye.
pub fn clear_edge(printing: &Printing) -> Length {
    inset(printing) + Length::mm(SQUARE + 2.0)
}

pub fn registration_marks(page: Size, printing: &Printing, frame: &mut Frame) {
    let area = Region::of(page).inset([inset(printing).to_mm(); 4]);
    let (left, top, right, bottom) = (area.x, area.y, area.right(), area.bottom());
    for (x, y, width, height) in [
        (left, top, SQUARE, SQUARE),
        (right - ARM, top, ARM, THICKNESS),
        (right - THICKNESS, top, THICKNESS, ARM),
        (left, bottom - ARM, THICKNESS, ARM),
        (left, bottom - THICKNESS, ARM, THICKNESS),
    ] {
        let mark = Region { x, y, width, height }.path(Outline::Square, [0.0; 4]);
        mark.into_iter().for_each(|mark| frame.fill(mark, Color::BLACK));
    }
}

/// The page's marks again, with its cuts in red and its folds in blue.
pub fn cut_file(page: Size, placements: &[Placement], printing: &Printing) -> Frame {
    let mut frame = Frame::default();
    registration_marks(page, printing, &mut frame);
    frame.lines(placements.iter().flat_map(Placement::folds), Stroke::solid(SCORE, 0.1));
    let cuts = placements.iter().filter_map(Placement::cut_line);
    frame.items.extend(cuts.map(|path| Item::Stroke(path, Stroke::solid(CUT, 0.1))));
    frame
}
