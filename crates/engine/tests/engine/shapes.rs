//! Hex maps, pieces cut to an outline, and tuck boxes.

use cropmark_testing::kurbo::{BezPath, Point, Rect, Shape};

use crate::support::geometry::{FRAME, folds};
use crate::support::{Placed, Project, assert_has, assert_near};

/// An L, twice as tall as wide, whose upright is on the left.
const ELL: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99"><path d="M10 10H20V40H30V50H10"/></svg>"#;

fn cut_line(placed: Placed<'_>) -> &BezPath {
    let frames = placed
        .page
        .printed
        .strokes
        .iter()
        .filter(|stroke| stroke.color == FRAME && !stroke.is_dashed);
    let mut paths = frames.map(|stroke| &stroke.path);
    paths
        .find(|path| path.bounding_box().center().distance(placed.piece.rect().center()) < 0.1)
        .unwrap()
}

fn map(keys: &str) -> Project {
    Project::new(&format!("[[board]]\nid = \"m\"\n[[board.block]]\nhex_size = \"30mm\"\n{keys}"))
}

#[test]
fn hexes_touch_their_neighbours_and_show_what_is_theirs() {
    let keys = "hexes = [\"a.a\", \"_a.\"]\nlegend.a = { color = \"#c00\" }\ncell = [{ column = 3, row = 2, name = \"Z\", color = \"#00c\" }]";
    for (shape, step) in [("hex-flat", (51.96, 0.0)), ("hex", (60.0, 0.0))] {
        let kit = map(&format!("shape = \"{shape}\"\n{keys}")).build();
        let (red, blue) = (kit.first().fills([0xcc, 0, 0]), kit.first().fills([0, 0, 0xcc]));
        assert_eq!((red.len(), blue.len(), kit.first().text()), (3, 1, "A1B1C1B2C2Z".into()));
        assert_near(red[1].center().x - red[0].center().x, step.0);
        assert_near(red[1].center().y - red[0].center().y, step.1);
        assert_near(red[2].center().distance(blue[0].center()), 30.0);
        assert_near(red[1].center().distance(blue[0].center()), 30.0);
        assert!(
            blue[0]
                .contains(kit.first().glyph("Z").at - kit.first().piece.rect().origin().to_vec2())
        );
    }
    assert_eq!(map("hexes = 2\ncoordinates = \"0101\"").build().first().text(), "01010201");
    assert_eq!(
        map("hexes = \"\"\"\n. .\n. .\"\"\"\ncoordinates = false").build().first().text(),
        ""
    );
}

#[test]
fn a_mistake_on_a_hex_map_is_an_error() {
    map("hexes = [\".x\"]").fails_with(&["the legend has no key x"]);
    map("hexes = 2\ncell = [{ column = 3, row = 1, name = \"A\" }]")
        .fails_with(&["no hex in column 3, row 1"]);
    map("hexes = [\"._\"]\ncell = [{ column = 2, row = 1, name = \"A\" }]")
        .fails_with(&["no hex in column 2"]);
    map("hexes = 2\ncell = [{ column = 1, row = 1, name = \"A\" }, { column = 1, row = 1, name = \"B\" }]").fails_with(&["two cells are for column 1, row 1"]);
    map("hexes = 20").fails_with(&["do not fit"]);
    map("hexes = 2\nholds = \"t\"\n[[token]]\nid = \"t\"\nshape = \"square\"\nsize = 28\npiece = [{}]").fails_with(&["does not fit"]);
}

#[test]
fn a_piece_is_cut_to_its_outline_and_its_back_to_the_mirror_image() {
    let game = "[[token]]\nid = \"t\"\nshape = \"l.svg\"\nsize = 60\nback = { color = \"#00c\", name = \"b\" }\npiece = [{ value = 7, color = \"#c00\" }]";
    let project = Project::new(game).with("l.svg", ELL);
    let kit = project.build_with(&["--backs", "fold"]);
    let [front, back] = kit.placed()[..] else { panic!() };
    assert_eq!(
        (front.piece.width, front.piece.height, &*front.piece.shape),
        (30.0, 60.0, "outline")
    );
    assert_near(cut_line(front).area().abs(), 15.0 * 60.0 + 15.0 * 15.0);
    assert_eq!(front.colors([(22.0, 20.0), (22.0, 52.0)]), [[255; 3], [0xcc, 0, 0]]);
    assert_eq!(back.colors([(8.0, 20.0), (8.0, 52.0)]), [[255; 3], [0, 0, 0xcc]]);
    assert!(cut_line(front).contains(front.glyph("7").at));

    project.print(&[]);
    project.write("l.svg", ELL.replace("V40", "V30"));
    assert_has(&project.reasons(), &["l.svg"]);
}

#[test]
fn a_bad_outline_or_text_across_one_is_an_error() {
    let game = "[[token]]\nid = \"t\"\nshape = \"l.svg\"\nsize = 60\npiece = [{ value = 7 }]";
    Project::new(game)
        .with("l.svg", ELL.replace("<path", "<circle r=\"3\"/><path"))
        .fails_with(&["cards.toml:3", "this file has 2"]);
    let template = "[box.a]\ntext = \"{{ value }}\"\nleft = 20\ntop = 10";
    Project::new(game)
        .with("l.svg", ELL)
        .with("templates/token.toml", template)
        .fails_with(&["crosses the edge"]);
}

fn boxed(size: &str, count: usize, keys: &str) -> Project {
    Project::new(&format!(
        "[[deck]]\nid = \"d\"\nsize = \"{size}\"\ncard = [{{ count = {count} }}]\n[[box]]\nid = \"b\"\nname = \"Q\"\n{keys}"
    ))
}

#[test]
fn a_tuck_box_folds_around_its_deck() {
    for (size, count, [width, height, depth]) in [
        ("poker", 54, [64.5, 89.5, 20.4]),
        ("mini", 3, [46.0, 65.0, 4.0]),
        ("poker", 110, [64.5, 89.5, 40.0]),
    ] {
        let kit = boxed(size, count, "holds = \"d\"").build_with(&[]);
        let net = kit.get("b");
        assert_eq!(net.piece.kind, "box");
        // Measured along the strip of four walls, and across it.
        let upright = |rect: Rect| {
            if net.piece.rotation == 0 {
                rect
            } else {
                Rect::new(rect.y0, -rect.x1, rect.y1, -rect.x0)
            }
        };
        let lines: Vec<Rect> = folds(net.page).into_iter().map(upright).collect();
        let mut walls: Vec<Rect> =
            lines.iter().copied().filter(|line| line.height() > 1.0).collect();
        walls.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let edges: Vec<f64> =
            walls.iter().map(|wall| wall.x0).chain([upright(net.piece.rect()).x1]).collect();
        assert_eq!(edges.len(), 5);
        edges
            .windows(2)
            .zip([width, depth, width, depth])
            .for_each(|(pair, wall)| assert_near(pair[1] - pair[0], wall));
        walls.iter().for_each(|wall| assert_near(wall.height(), height));
        let tuck = lines.iter().map(|line| line.y0).fold(f64::MAX, f64::min);
        assert_near(walls[0].y0 - tuck, depth);
        assert_near(upright(net.piece.rect()).y1 - walls[0].y1, depth);
        assert!(
            edges[0] - upright(net.piece.rect()).x0 < depth,
            "the tab is wider than the side that it is glued to"
        );
        // Each fold has card on both sides, and runs from cut to cut or to another fold.
        for line in folds(net.page) {
            let across = if line.width() > 1.0 { (0.0, 0.5) } else { (0.5, 0.0) };
            assert!(
                [line.center() + across, line.center() - across]
                    .iter()
                    .all(|point: &Point| cut_line(net).contains(*point)),
                "{line:?}"
            );
        }
        assert_eq!(net.text().matches('Q').count(), if depth < 5.0 { 2 } else { 6 });
    }
}

#[test]
fn a_box_follows_its_deck_and_is_never_clipped() {
    let project = boxed("poker", 40, "holds = \"d\"\nthickness = \"0.02in\"");
    project.print(&[]);
    project.edit("cards.toml", "count = 40", "count = 50");
    assert_has(&project.reasons(), &["depth: 21.82 → 26.9"]);

    let large = boxed("poker", 1, "size = \"105x172mm\"\ndepth = \"32mm\"");
    large.fails_with(&["too large for 210×297 mm paper"]);
    assert_eq!(large.build_with(&["--paper", "a3"]).count("b"), 1);
    boxed("poker", 1, "").fails_with(&["it has no size"]);
    boxed("poker", 1, "holds = \"e\"").fails_with(&["cards.toml:8", "no component `e`"]);
    boxed("poker", 1, "holds = \"d\"\ndepth = 3").fails_with(&["takes its size from that"]);
}

#[test]
fn built_in_designs_keep_to_an_outline_and_a_legend_takes_any_emoji() {
    let game = "[[token]]\nid = \"t\"\nshape = \"l.svg\"\nsize = 60\nback = \"💀\"\npiece = [{ icon = \"🦜\" }]";
    assert_eq!(
        Project::new(game).with("l.svg", ELL).build_with(&["--backs", "duplex"]).count("t"),
        2
    );
    let kit = map("hexes = [\"⛰️.\"]\nlegend.\"⛰️\".color = \"#c00\"").build();
    assert_eq!((kit.first().fills([0xcc, 0, 0]).len(), kit.first().text()), (1, "A1B1".into()));
    boxed("poker", 1, "holds = \"d\"\nslack = -3").fails_with(&["cards.toml:9", "out of range"]);
}
