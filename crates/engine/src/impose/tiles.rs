//! A board larger than the paper: overlapping tiles, and the marks and key that put it together.

use super::guides::{FRAME_COLOR, LINE_WIDTH, mark};
use super::pack::Format;
use super::placement::{Placement, Tile};
use crate::base::{Color, Diagnostics, Length, Size};
use crate::game::{Outline, Printing};
use crate::scene::{Frame, Item, Labeler, PathBuilder, Region, Segment, Stroke};

/// The strip below a tile that its key takes, in mm, with the crop marks above it.
const KEY_STRIP: f32 = 13.0;
const KEY_HEIGHT: f32 = 8.0;
const LABEL_SIZE: f32 = Length::pt(9.0).to_mm();
/// The line on a covered strip lies this far in, so that the next tile just hides it.
const HIDDEN_BY: f32 = 0.3;

/// The fewest equal tiles, each with where it lies on its page.
pub fn divide(board: Size, printing: &Printing) -> Option<(Format, Vec<(Tile, Region)>)> {
    let (board, overlap) = (Region::of(board), printing.overlap.to_mm());
    let grid = |format: Format| {
        let room = Region::of(format.room());
        let count = |length: f32, room: f32| {
            (room > 2.0 * overlap)
                .then(|| ((length - overlap) / (room - overlap)).ceil().max(1.0) as u16)
        };
        Some((
            format,
            [count(board.width, room.width)?, count(board.height, room.height - KEY_STRIP)?],
        ))
    };
    let grids = Format::for_tiles(printing).into_iter().filter_map(grid);
    let (format, grid @ [columns, rows]) =
        grids.min_by_key(|(_, [columns, rows])| u32::from(*columns) * u32::from(*rows))?;
    let step =
        [(board.width - overlap) / f32::from(columns), (board.height - overlap) / f32::from(rows)];
    let (width, height) = (step[0] + overlap, step[1] + overlap);
    let (x, y) = format.centred(Size::mm(width, height + KEY_STRIP));
    let tile = |place: [u16; 2]| {
        let window = Region {
            x: f32::from(place[0]) * step[0],
            y: f32::from(place[1]) * step[1],
            width,
            height,
        };
        (Tile { place, grid, window }, Region { x: x.to_mm(), y: y.to_mm(), ..window })
    };
    Some((
        format,
        (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])).map(tile).collect(),
    ))
}

/// A tile lies on top of those to its left and above it, so marks on the board itself are only
/// where another tile will cover them.
pub fn guides(
    (placement, tile): (&Placement, Tile),
    (printable, printing): (Region, &Printing),
    label: &mut Labeler,
    frame: &mut Frame,
) -> Result<(), Diagnostics> {
    let (region, overlap) = (placement.region, printing.overlap.to_mm());
    let outline =
        placement.cut_line().map(|path| Item::Stroke(path, Stroke::solid(FRAME_COLOR, LINE_WIDTH)));
    let near = region.inset([-LINE_WIDTH; 4]).path(Outline::Square, [0.0; 4]);
    frame.push(Item::clipped(Frame { items: outline.into_iter().collect() }, near));

    let [column, row] = tile.place;
    let seam_x = (column + 1 < tile.grid[0] && overlap > 0.0).then_some(region.right() - overlap);
    let seam_y = (row + 1 < tile.grid[1] && overlap > 0.0).then_some(region.bottom() - overlap);
    let inked = region.inset([-placement.bleed().to_mm(); 4]);
    let above_and_below = |x: f32| {
        [mark(inked.y, printable.y), mark(inked.bottom(), inked.bottom() + 4.0)]
            .map(|ends| ends.map(|y| (x, y)))
    };
    let beside = |y: f32| {
        [mark(inked.x, printable.x), mark(inked.right(), printable.right())]
            .map(|ends| ends.map(|x| (x, y)))
    };
    let cuts = [region.x, region.right()]
        .map(above_and_below)
        .into_iter()
        .chain([region.y, region.bottom()].map(beside));
    frame.lines(cuts.flatten(), Stroke::solid(Color::BLACK, LINE_WIDTH));
    seam_x
        .map(above_and_below)
        .into_iter()
        .chain(seam_y.map(beside))
        .flatten()
        .for_each(|mark| arrowhead(mark, frame));

    let mut write =
        |text: &str, (x, y): (f32, f32), (size, share): (f32, f32), frame: &mut Frame| {
            let line = label(text, &placement.drawing.piece.span)?;
            (line.draw)((x - line.width * size * share, y), size, Color::INK, frame);
            Ok::<(), Diagnostics>(())
        };
    let strips = [
        seam_x
            .map(|x| (region.inset([0.0, 0.0, 0.0, x + HIDDEN_BY - region.x]), [column + 1, row])),
        seam_y
            .map(|y| (region.inset([y + HIDDEN_BY - region.y, 0.0, 0.0, 0.0]), [column, row + 1])),
    ];
    for (strip, covered_by) in strips.into_iter().flatten() {
        let [start, right, _, below] = strip.corners().map(|corner| (corner.x, corner.y));
        let seam = [start, if covered_by[0] > column { below } else { right }];
        frame.lines([seam], Stroke::solid(Color::WHITE, 0.4));
        frame.lines([seam], Stroke { dashes: vec![3.0, 1.0], ..Stroke::solid(Color::BLACK, 0.25) });
        let tag = Region {
            x: strip.center().x - 3.5,
            y: strip.center().y - 2.5,
            width: 7.0,
            height: 5.0,
        };
        if strip.width.min(strip.height) > tag.width + 1.0 {
            tag.path(Outline::Square, [1.0; 4])
                .into_iter()
                .for_each(|path| frame.fill(path, Color::WHITE));
            write(
                &Tile { place: covered_by, ..tile }.number().to_string(),
                (tag.center().x, tag.center().y),
                (LABEL_SIZE * 0.8, 0.5),
                frame,
            )?;
        }
    }

    let key = key(tile, (region.x + 2.0, inked.bottom() + KEY_STRIP - KEY_HEIGHT), frame);
    let last = u32::from(tile.grid[0]) * u32::from(tile.grid[1]);
    write(
        &format!("<b>{}</b> / {last}", tile.number()),
        (key.right() + 3.0, key.center().y),
        (LABEL_SIZE, 0.0),
        frame,
    )
}

/// Points at the board from the margin, where the next tile's edge belongs.
fn arrowhead([tip, tail]: Segment, frame: &mut Frame) {
    let (across, down) = ((tail.1 - tip.1) * 0.3, (tail.0 - tip.0) * 0.3);
    let mut path = PathBuilder::new();
    path.move_to(tip.0, tip.1);
    path.line_to(tail.0 - across, tail.1 - down);
    path.line_to(tail.0 + across, tail.1 + down);
    path.close();
    path.finish().into_iter().for_each(|path| frame.fill(path, Color::BLACK));
}

/// A small plan of all the tiles, with this one filled in. Gives the room that it took.
fn key(Tile { place, grid, window }: Tile, (x, y): (f32, f32), frame: &mut Frame) -> Region {
    let [columns, rows] = grid.map(f32::from);
    let scale =
        (KEY_HEIGHT / (window.height * rows)).min(4.0 * KEY_HEIGHT / (window.width * columns));
    let (width, height) = (window.width * scale, window.height * scale);
    let cell = |[column, row]: [u16; 2]| Region {
        x: x + f32::from(column) * width,
        y: y + f32::from(row) * height,
        width,
        height,
    };
    let whole = cell([0, 0]).union(cell(grid.map(|count| count - 1)));
    cell(place)
        .path(Outline::Square, [0.0; 4])
        .into_iter()
        .for_each(|path| frame.fill(path, FRAME_COLOR));
    let upright =
        (0..=grid[0]).map(|column| cell([column, 0]).x).map(|x| [(x, y), (x, whole.bottom())]);
    let across = (0..=grid[1]).map(|row| cell([0, row]).y).map(|y| [(x, y), (whole.right(), y)]);
    frame.lines(upright.chain(across), Stroke::solid(Color::INK, LINE_WIDTH));
    whole
}
