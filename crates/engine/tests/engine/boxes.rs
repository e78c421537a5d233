//! Shadows, masks, picture fills, nine-slice frames, focus, arcs and QR codes.

use crate::art::outputs::assert_shows;
use crate::support::{Project, assert_has, assert_near, file};

const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const GREEN: [u8; 3] = [0, 255, 0];
const BOX: &str = "[box.a]\nleft = 10\ntop = 10\nwidth = 30\nheight = 30\n";

fn svg(side: u32, shapes: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{shapes}</svg>"#)
}

/// Red, with a blue top left quarter and a green bottom right one.
fn quarters() -> String {
    svg(
        100,
        r##"<path fill="red" d="M0 0H100V100H0Z"/><path fill="blue" d="M0 0H50V50H0Z"/><path fill="#0f0" d="M50 50H100V100H50Z"/>"##,
    )
}

fn boxed(keys: &str) -> Project {
    Project::templated(&format!("{BOX}{keys}"), "").with("templates/q.svg", quarters())
}

/// The colours at points of the only card, on which the PDF and the PNG and SVG exports must agree.
#[track_caller]
fn colors<const N: usize>(project: &Project, points: [(f64, f64); N]) -> [[u8; 3]; N] {
    let printed = project.build().first().colors(points);
    assert_shows("boxes", project, &["png", "svg"], points, printed);
    printed
}

#[test]
fn a_sharp_shadow_is_a_path_and_a_blurred_one_fades_out() {
    let sharp = boxed("fill = \"red\"\nshadow = \"3 2 0 blue\"");
    assert_eq!(
        colors(&sharp, [(39.0, 39.0), (42.0, 41.0), (44.0, 41.0), (11.0, 41.0)]),
        [RED, BLUE, WHITE, WHITE]
    );
    assert!(sharp.build().first().page.printed.images.is_empty());

    let soft = boxed("fill = \"red\"\nshadow = \"4 0 2 rgb(0, 0, 0)\"");
    let [near, edge, far] = soft.build().first().colors([(41.0, 25.0), (44.0, 25.0), (48.0, 25.0)]);
    assert_shows("blur", &soft, &["png"], [(41.0, 25.0), (48.0, 25.0)], [near, far]);
    assert!(
        near[0] < 15 && edge[0].abs_diff(128) < 20 && far == WHITE,
        "{near:?} {edge:?} {far:?}"
    );
}

#[test]
fn a_shadow_follows_cut_out_art_and_does_not_show_through_a_box() {
    let disc = svg(10, r#"<circle cx="5" cy="5" r="5" fill="red"/>"#);
    let art = boxed("art = \"d.svg\"\nshadow = \"4 0 0 blue\"").with("templates/d.svg", disc);
    assert_eq!(colors(&art, [(42.0, 25.0), (42.0, 11.0)]), [BLUE, WHITE]);
    let hollow = boxed("border = 1\nshadow = \"4 0 0 blue\"");
    assert_eq!(colors(&hollow, [(42.0, 11.0), (25.0, 25.0)]), [BLUE, WHITE]);
    let inset = boxed("fill = \"red\"\nshadow = \"inset 4 0 blue\"");
    assert_eq!(colors(&inset, [(12.0, 25.0), (16.0, 25.0), (8.0, 25.0)]), [BLUE, RED, WHITE]);
}

#[test]
fn shadowed_text_is_there_once_and_reads_on_its_own_colour() {
    for blur in [0, 1] {
        let project = boxed(&format!(
            "text = \"Hi\"\ncolor = \"white\"\nfont_size = 20\ntext_shadow = \"0.4 0.4 {blur} black\""
        ));
        assert_eq!(
            (project.build().first().text(), project.warnings(&[])),
            ("Hi".into(), "".into())
        );
        let printed = &project.build().files.remove(0).pages.remove(0).printed;
        assert_eq!(printed.images.len(), blur);
        assert_eq!(printed.fills.iter().any(|fill| fill.color == [0; 3]), blur == 0);
    }
}

#[test]
fn saving_ink_drops_shadows_and_washes_picture_fills_out() {
    let project = boxed("fill = \"q.svg\"\nshadow = \"4 0 0 blue\"");
    let [inside, beside] =
        project.build_with(&["--save-ink"]).first().colors([(15.0, 15.0), (42.0, 25.0)]);
    assert!(inside.iter().all(|&channel| channel > 220) && beside == WHITE, "{inside:?}");
}

#[test]
fn a_mask_keeps_what_is_opaque_or_else_white_and_never_takes_text() {
    let masks = [
        (r#"<path d="M0 0H5V10H0Z"/>"#, WHITE),
        (r#"<path d="M0 0H5V10H0Z"/><path fill-opacity=".5" d="M5 0H10V10H5Z"/>"#, [255, 127, 127]),
        (r##"<path d="M0 0H10V10H0Z"/><path fill="#fff" d="M0 0H5V10H0Z"/>"##, WHITE),
    ];
    for (shapes, right) in masks {
        let project = boxed(
            "fill = \"red\"\nmask = \"m.svg\"\nclip = true\n[box.b]\nparent = \"a\"\ntext = \"Hi\"\ntext_align = \"right\"\ncolor = \"black\"",
        );
        let project = project.with("templates/m.svg", svg(10, shapes));
        let [kept, rest] = colors(&project, [(15.0, 30.0), (35.0, 30.0)]);
        assert!(kept == RED && rest[1].abs_diff(right[1]) < 3, "{kept:?} {rest:?}");
        assert_eq!(project.build().first().text(), "Hi");
    }
    let white_text =
        boxed("fill = \"navy\"\nmask = \"m.svg\"\ntext = \"Lost\"\ntext_align = \"right\"");
    assert_has(
        &white_text.with("templates/m.svg", svg(10, masks[0].0)).warnings(&[]),
        &["cannot be read"],
    );
    boxed("fill = \"red\"\nmask = \"m.svg\"")
        .with("templates/m.svg", svg(10, r#"<path d="M0 0H10V10H0Z"/>"#))
        .fails_with(&["hides all"]);
}

#[test]
fn a_picture_fill_covers_or_tiles_and_text_on_it_is_readable() {
    assert_eq!(
        colors(
            &boxed("fill = \"q.svg\""),
            [(15.0, 15.0), (35.0, 15.0), (35.0, 35.0), (42.0, 35.0)]
        ),
        [BLUE, RED, GREEN, WHITE]
    );
    let tiled = boxed("fill = { art = \"q.svg\", tile = 10 }");
    assert_eq!(
        colors(&tiled, [(12.0, 12.0), (17.0, 12.0), (22.0, 32.0), (37.0, 37.0)]),
        [BLUE, RED, BLUE, GREEN]
    );
    let night = boxed("fill = \"n.svg\"\ntext = \"Hi\"")
        .with("templates/n.svg", svg(9, r#"<path fill="navy" d="M0 0H9V9H0Z"/>"#));
    assert_eq!(night.build().first().glyph("H").color, WHITE);
    boxed("fill = { art = \"q.svg\", tile = 0.01 }").fails_with(&["limit of 10000 tiles"]);
    boxed("fill = \"gone.png\"").fails_with(&["gone.png"]);
}

#[test]
fn bleed_leaves_a_picture_fill_in_place_and_continues_it() {
    let project = Project::templated("[face]\nfill = { art = \"q.svg\", tile = 21 }", "")
        .with("templates/q.svg", quarters());
    let points = [(2.0, 40.0), (12.0, 40.0), (61.0, 47.0), (26.0, 83.0)];
    let bled = project.build_with(&["--bleed", "3mm"]);
    assert_eq!(bled.first().colors(points), project.build().first().colors(points));
    assert_eq!(bled.first().colors([(-2.0, 40.0), (65.0, 47.0)]), [BLUE, GREEN]);
}

#[test]
fn the_corners_of_a_sliced_frame_keep_their_size() {
    let frame = svg(
        90,
        r##"<path fill="blue" d="M0 0H90V90H0Z"/><path fill="red" d="M30 0H60V90H30ZM0 30H90V60H0Z"/><path fill="#0f0" d="M30 30H60V60H30Z"/>"##,
    );
    // 30 of an SVG's pixels are 7.9 mm.
    for (keys, corner) in [
        ("art = \"f.svg\"\nslice = \"30px\"", 7.9),
        ("fill = \"f.svg\"\nslice = { at = \"33.33%\", size = 4 }", 4.0),
    ] {
        let project = boxed(keys).with("templates/f.svg", &frame);
        let (inside, outside) = (9.4 + corner, 10.6 + corner);
        let points = [
            (inside, inside),
            (outside, inside),
            (outside, outside),
            (50.0 - inside, 50.0 - inside),
            (50.0 - outside, 39.0),
        ];
        assert_eq!(colors(&project, points), [BLUE, RED, GREEN, BLUE, RED], "{keys}");
    }
    boxed("art = \"q.svg\"\nslice = 30").fails_with(&["leaves no middle", "40px"]);
}

#[test]
fn focus_and_zoom_choose_the_part_that_shows_and_leave_no_gap() {
    let corners = [(11.0, 11.0), (39.0, 39.0), (42.0, 42.0)];
    for (focus, color) in [("\"top left\"", BLUE), ("\"75% 75%\"", GREEN), ("[1, 0]", RED)] {
        let project =
            boxed(&format!("art = \"q.svg\"\nfit = \"cover\"\nzoom = 2\nfocus = {focus}"));
        assert_eq!(colors(&project, corners), [color, color, WHITE], "{focus}");
    }
    boxed("art = \"q.svg\"\nfocus = \"30 20\"").fails_with(&["no point of a picture"]);
    boxed("art = \"q.svg\"\nzoom = 0.5").fails_with(&["out of range"]);
}

#[test]
fn a_cards_options_frame_its_icon_and_are_a_change() {
    let game = |options: &str| {
        format!(
            "[[deck]]\nid = \"d\"\ncard = [{{ name = \"A\", icon = \"q.svg\", fit = \"cover\", options = {{ {options} }} }}]"
        )
    };
    let project = Project::new(&game("zoom = 3, focus = \"top left\"")).with("q.svg", quarters());
    assert_eq!(project.build().first().colors([(55.0, 80.0)]), [BLUE]);
    project.print(&[]);
    project.write("cards.toml", game("zoom = 3, focus = \"bottom right\""));
    assert_eq!(project.build().first().colors([(8.0, 20.0)]), [GREEN]);
    assert_eq!(project.changes(), ["changed A -1 +1"]);
    project.write("cards.toml", game("zoom = 3").replace("q.svg", ""));
    assert_has(&project.warnings(&[]), &["have no effect"]);
}

#[test]
fn text_on_an_arc_stands_on_the_circle_in_its_box() {
    for (arc, outwards) in [("top", 1.0), ("bottom", -1.0)] {
        let kit =
            boxed(&format!("text = \"ABCDEFGHIJKL\"\narc = \"{arc}\"\nfont_size = 12")).build();
        let (card, middle) = (kit.first(), kit.first().piece.rect().origin() + (25.0, 25.0));
        assert_eq!(card.text(), "ABCDEFGHIJKL");
        let radii = Vec::from_iter(
            card.glyphs().iter().map(|glyph| (glyph.at - middle).dot(glyph.up) * outwards),
        );
        radii.iter().for_each(|&radius| assert_near(radius, radii[0]));
        assert!((10.0..14.5).contains(&radii[0]), "{radii:?}");
        let [first, last] = ["A", "L"].map(|letter| card.glyph(letter));
        assert!(
            first.at.x < middle.x - 8.0
                && last.at.x > middle.x + 8.0
                && (middle.y - first.at.y) * outwards > 0.0
        );
    }
}

#[test]
fn text_on_an_arc_shrinks_and_then_is_an_error() {
    let long = |count: usize| {
        boxed(&format!("text = \"{}\"\narc = 120\nfont_size = 12", "n".repeat(count)))
    };
    assert!((6.0..9.0).contains(&long(16).build().first().glyph("n").points));
    long(40).fails_with(&["does not fit even at 6 pt"]);
    boxed("text = \"Round and round\"\narc = \"top\"\n[box.b]\nleft = 20\ntop = 10\nwidth = 10\nheight = 9\nfill = \"red\"").fails_with(&["painted over it"]);
    boxed("arc = 90").fails_with(&["only a box of text"]);
    let pale = boxed(
        "text = \"Round\"\narc = \"bottom\"\ncolor = \"navy\"\nfill = [\"white\", \"white\", \"navy\", \"navy\"]",
    );
    assert_has(&pale.warnings(&[]), &["cannot be read"]);
}

#[test]
fn a_qr_code_scans_and_one_too_small_is_a_warning() {
    let text = "https://example.com/规则?card=1&b=<2>";
    let project = Project::templated(
        &format!("[face]\nfill = \"black\"\n{BOX}qr = \"{{{{ link }}}}\""),
        &format!("link = \"{text}\""),
    );
    let (built, kit) = (project.built(&[]), project.build());
    let (page, card) =
        (crate::support::pdf::render(&file(&built.files, "card-stock.pdf"), 0), kit.first().piece);
    let grey =
        |x: usize, y: usize| page(card.x + 9.0 + x as f64 / 8.0, card.y + 9.0 + y as f64 / 8.0)[0];
    let mut picture = rqrr::PreparedImage::prepare_from_greyscale(256, 256, grey);
    assert_eq!(picture.detect_grids()[0].decode().unwrap().1, text);
    assert!(kit.first().page.printed.images.is_empty());
    assert_has(
        &Project::templated("[box.a]\nqr = \"hello\"\nheight = 5", "").warnings(&[]),
        &["too small to scan", "9 mm"],
    );
    boxed(&format!("qr = \"{}\"", "x".repeat(3000))).fails_with(&["too many for a QR code"]);
}

#[test]
fn each_effect_and_each_of_its_files_is_a_change() {
    let pairs = [
        ("shadow = \"1 1 1 red\"", "shadow = \"1 1 2 red\""),
        ("text = \"a\"\ntext_shadow = \"1 1 1 red\"", "text = \"a\"\ntext_shadow = \"1 1 1 blue\""),
        ("qr = \"a\"", "qr = \"b\""),
    ];
    for (before, after) in pairs {
        let project = boxed(before);
        project.print(&[]);
        assert_eq!(project.changes().len(), 0);
        project.write("templates/card.toml", format!("{BOX}{after}"));
        assert_eq!(project.changes().len(), 1, "{after}");
    }
    for keys in ["fill = \"q.svg\"", "fill = \"red\"\nmask = \"q.svg\""] {
        let project = boxed(keys);
        project.print(&[]);
        project.write("templates/q.svg", quarters().replace("H50V50", "H40V50"));
        assert_has(&project.reasons(), &["templates/q.svg"]);
    }
}

#[test]
fn a_value_that_is_none_of_these_says_what_to_write() {
    for (keys, said) in [
        ("shadow = \"1 black\"", "x, y, blur and colour"),
        ("shadow = \"1 1 1 1 black\"", "x, y, blur and colour"),
        ("text = \"a\"\ntext_shadow = \"inset 1 1\"", "cannot be inset"),
        ("text = \"a\"\narc = \"left\"", "\"bottom\""),
        ("fill = { art = \"q.svg\", tiles = 3 }", "tile = 20"),
        ("mask = \"torn\"", "names no art"),
    ] {
        boxed(keys).fails_with(&[said, "templates/card.toml"]);
    }
}
