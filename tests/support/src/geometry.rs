//! What must hold on every page, whatever is on it.

use hayro::kurbo::{Rect, Shape};

use super::{Kit, Page, Piece, assert_near};

pub const FRAME: [u8; 3] = [0x33, 0x37, 0x3d];
const PARTING: [u8; 3] = [0xb4, 0xb8, 0xbe];

/// The straight lines of one colour, each as a rectangle with no thickness.
pub fn segments(page: &Page, color: [u8; 3], is_dashed: bool) -> Vec<Rect> {
    let strokes = page
        .printed
        .strokes
        .iter()
        .filter(|stroke| (stroke.color, stroke.is_dashed) == (color, is_dashed));
    strokes
        .flat_map(|stroke| stroke.path.segments())
        .map(|segment| segment.bounding_box())
        .collect()
}

pub fn marks(page: &Page) -> Vec<Rect> {
    segments(page, [0; 3], false)
}

pub fn folds(page: &Page) -> Vec<Rect> {
    segments(page, FRAME, true)
}

fn near(a: f64, b: f64) -> bool {
    (a - b).abs() < 0.05
}

fn crosses(line: Rect, piece: &Piece) -> bool {
    line.overlaps(piece.rect().inset(-0.05))
}

fn front_pages(kit: &Kit) -> impl Iterator<Item = &Page> {
    let is_front = |page: &&Page| page.pieces.iter().any(|piece| piece.side == "front");
    kit.files.iter().flat_map(|file| &file.pages).filter(is_front)
}

/// No piece is in the margin, on another or under a mark.
pub fn assert_nothing_overlaps(kit: &Kit) {
    for page in front_pages(kit) {
        assert_near(page.printed.size.0, page.width);
        assert_near(page.printed.size.1, page.height);
        let printable = Rect::new(0.0, 0.0, page.width, page.height).inset(-4.98);
        for (index, piece) in page.pieces.iter().enumerate() {
            assert!(printable.contains_rect(piece.rect()), "{piece:?} is in the margin");
            assert!(
                !page.pieces[..index].iter().any(|other| crosses(other.rect(), piece)),
                "{piece:?} overlaps"
            );
        }
        assert!(page.printed.glyphs.iter().all(|glyph| printable.contains(glyph.at)));
        assert!(
            page.printed
                .strokes
                .iter()
                .all(|stroke| printable.contains_rect(stroke.path.bounding_box()))
        );
        assert!(
            !marks(page).iter().any(|mark| page.pieces.iter().any(|piece| crosses(*mark, piece)))
        );
    }
}

pub fn assert_can_be_cut(kit: &Kit) {
    assert_nothing_overlaps(kit);
    for page in front_pages(kit) {
        let is_uncut = marks(page).is_empty()
            && page.pieces.len() == 1
            && ["board", "sheet"].contains(&&*page.pieces[0].kind);
        if !is_uncut {
            assert_marks_serve(page);
        }
    }
}

fn assert_marks_serve(page: &Page) {
    let (marks, partings) = (marks(page), segments(page, PARTING, false));
    let footer: Vec<_> =
        page.printed.glyphs.iter().filter(|glyph| glyph.color == [0x55, 0x5b, 0x65]).collect();
    assert!(!footer.is_empty());
    // The band that a height is in, once the sheet has been cut along its partings.
    let band = |y: f64| {
        let above =
            partings.iter().map(|line| line.y0).filter(|&line| line < y).fold(0.0, f64::max);
        (
            above,
            partings
                .iter()
                .map(|line| line.y0)
                .filter(|&line| line > y)
                .fold(page.height, f64::min),
        )
    };
    for mark in marks.iter().chain(&partings) {
        assert!(mark.width() + mark.height() >= 1.5, "{mark:?} is too short to see");
        let (top, bottom) = band(mark.center().y);
        let cut = match mark.width() < mark.height() {
            true => Rect::new(mark.x0, top, mark.x0, bottom),
            false => Rect::new(0.0, mark.y0, page.width, mark.y0),
        };
        assert!(
            !page.pieces.iter().any(|piece| crosses(cut, piece)),
            "following {mark:?} slices a piece"
        );
        assert!(
            !page.pieces.iter().any(|piece| mark.overlaps(piece.rect().inset(0.3))),
            "{mark:?} touches a piece"
        );
        let touches = |glyph: &&super::pdf::Glyph| {
            mark.overlaps(Rect::from_points(glyph.at, glyph.at + glyph.up * 1.8 + glyph.right))
        };
        assert!(!footer.iter().any(touches), "{mark:?} touches the footer");
    }
    for piece in &page.pieces {
        let (rect, (top, bottom)) = (piece.rect(), band(piece.rect().center().y));
        let has_mark = |is_it: &dyn Fn(&Rect) -> bool| marks.iter().any(is_it);
        for x in [rect.x0, rect.x1] {
            assert!(
                has_mark(&|m| near(m.x0, x) && near(m.x1, x) && m.y0 > top && m.y1 < rect.y0),
                "{piece:?}"
            );
            assert!(
                has_mark(&|m| near(m.x0, x) && near(m.x1, x) && m.y1 < bottom && m.y0 > rect.y1),
                "{piece:?}"
            );
        }
        for y in [rect.y0, rect.y1] {
            assert!(has_mark(&|m| near(m.y0, y) && near(m.y1, y) && m.x1 < rect.x0), "{piece:?}");
            assert!(has_mark(&|m| near(m.y0, y) && near(m.y1, y) && m.x0 > rect.x1), "{piece:?}");
        }
        let is_frame = |bounds: Rect| {
            near(bounds.x0, rect.x0)
                && near(bounds.y0, rect.y0)
                && near(bounds.x1, rect.x1)
                && near(bounds.y1, rect.y1)
        };
        let mut frames =
            page.printed.strokes.iter().filter(|stroke| stroke.color == FRAME && !stroke.is_dashed);
        assert!(
            frames.any(|stroke| is_frame(stroke.path.bounding_box())),
            "{piece:?} has no frame"
        );
    }
}
