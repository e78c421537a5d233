//! Drawings as templates. Inkscape 1.2 wrote the fixtures; Figma and Illustrator are imitated.

use std::fs;

use crate::support::{Placed, Project, assert_has, repository};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const LIME: [u8; 3] = [0, 255, 0];
const WHITE: [u8; 3] = [255; 3];
const POKER: &str = "width='63mm' height='88mm' viewBox='0 0 63 88'";
const NAME: &str = "<text x='10' y='20' font-size='4'>{{ name }}</text>";
const BEASTS: &str = "[[deck]]\nid = 'd'\ncard = [\n\
    { id = 'a', name = 'Wolf', cost = 3, rare = 'Unique', color = 'red', art = 'lime.svg', text = 'Bites.', flavor = 'Howl', set = 'Z' },\n\
    { id = 'b', name = 'A very long name for so small a beast', cost = 1, color = 'blue', art = '🐭', text = 'Hides.', flavor = '', set = 'Z' },\n]";

/// Its `body` is on line 2.
fn svg(page: &str, body: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' {page}>\n{body}\n</svg>"
    )
}

fn with_art(project: Project) -> Project {
    project
        .with("lime.svg", svg("viewBox='0 0 10 10'", "<rect width='10' height='10' fill='lime'/>"))
}

fn drawn_on(page: &str, body: &str, fields: &str) -> Project {
    with_art(Project::card(fields).with("templates/card.svg", svg(page, body)))
}

fn drawn(body: &str, fields: &str) -> Project {
    drawn_on(POKER, body, fields)
}

fn beasts(fixture: &str) -> Project {
    let file = fs::read(repository().join("tests/fixtures/drawings").join(fixture)).unwrap();
    with_art(Project::new(BEASTS).with("templates/card.svg", file))
}

/// Where a letter starts, in mm on its piece.
fn place(piece: Placed, letter: &str) -> (f64, f64) {
    let at = piece.glyph(letter).at;
    (at.x - piece.piece.x, at.y - piece.piece.y)
}

#[track_caller]
fn assert_at(piece: Placed, letter: &str, (x, y): (f64, f64)) {
    let at = place(piece, letter);
    assert!((at.0 - x).abs() < 0.06 && (at.1 - y).abs() < 0.06, "{letter} is at {at:?}");
}

#[test]
fn inkscapes_files_print_as_inkscape_shows_them() {
    for fixture in ["inkscape.svg", "plain.svg"] {
        let project = beasts(fixture);
        let kit = project.build();
        let (wolf, mouse) = (kit.get("a"), kit.get("b"));
        assert_eq!(project.warnings(&[]), "");
        assert_eq!(wolf.text(), "Wolf3Legendary:Bites.HowlSetZUnique");
        // Measured in Inkscape, less 3 mm of bleed.
        assert_at(wolf, "W", (6.0, 10.8));
        assert_at(wolf, "L", (5.0, 57.89));
        assert_at(wolf, "3", (52.78, 51.7));
        assert_at(wolf, "H", (28.6, 76.37));
        assert_at(wolf, "Z", (57.63, 85.8));
        assert!((wolf.glyph("W").points - 14.0).abs() < 0.01);
        assert_eq!([wolf.glyph("L").color, wolf.glyph("B").color], [[128, 0, 0], [32; 3]]);
        assert!((wolf.glyph("U").right.atan2().to_degrees() + 30.0).abs() < 0.1);
        let (banner, picture, clipped, ribbon) =
            ((50.0, 6.0), (30.0, 30.0), (57.5, 18.0), (20.5, 19.7));
        assert_eq!(
            wolf.colors([banner, picture, clipped, ribbon]),
            [RED, LIME, [32, 48, 64], [0, 160, 0]]
        );
        assert_eq!(mouse.colors([(50.0, 5.0), (6.0, 28.0)]), [BLUE, [32, 48, 64]]);
        assert!(mouse.glyph("A").points < 9.0);
        assert_at(mouse, "A", (6.0, 10.8));
        // Only the blurred shadow of each card is pixels.
        assert!(wolf.page.printed.images.iter().all(|image| image.width() < 15.0));
    }
}

#[test]
fn an_edit_lists_the_pieces_that_it_shows_on() {
    let project = beasts("inkscape.svg");
    project.print(&[]);
    project.edit("templates/card.svg", "inkscape:zoom=\"2\"", "inkscape:zoom=\"7.5\"");
    project.edit("templates/card.svg", "{{ unknown }}", "A hidden note");
    assert_eq!(project.changes(), [""; 0]);
    project.edit("templates/card.svg", "#00a000", "#008000");
    assert_eq!(project.changes(), ["changed Wolf -1 +1"]);
    project.edit("templates/card.svg", "stdDeviation=\"0.6\"", "stdDeviation=\"0.7\"");
    assert_eq!(project.changes().len(), 2);
    assert_has(&project.reasons(), &["templates/card.svg"]);
}

#[test]
fn saving_ink_washes_fills_and_darkens_light_text() {
    let project = beasts("inkscape.svg");
    let kit = project.build_with(&["--save-ink"]);
    let wolf = kit.get("a");
    assert!(wolf.colors([(1.5, 40.0), (50.0, 6.0)]).as_flattened().iter().all(|&part| part > 215));
    assert!(wolf.glyph("W").color.iter().all(|&part| part < 128));
    assert_eq!(project.warnings(&["--save-ink"]), "");
}

#[test]
fn figmas_names_masks_and_lines_are_understood() {
    let style = "fill='black' xml:space='preserve' style='white-space: pre' font-family='Noto Sans' font-size='40' letter-spacing='0em'";
    let body = format!(
        "<g id='Card' clip-path='url(#clip0)'><rect width='630' height='880' fill='white'/>\
        <g id='Mask group'><mask id='mask0' style='mask-type:alpha' maskUnits='userSpaceOnUse' x='100' y='100' width='400' height='400'>\
        <circle cx='300' cy='300' r='200' fill='#D9D9D9'/></mask><g mask='url(#mask0)'>\
        <rect id='{{{{ &#229;&#155;&#190; }}}}' x='100' y='100' width='400' height='400' fill='url(#pattern0)' stroke='blue' stroke-width='40'/></g></g>\
        <circle id='if rare' cx='560' cy='200' r='30' fill='red'/><circle id='if rare_2' cx='560' cy='300' r='30' fill='red'/>\
        <circle id='Ellipse 1' cx='100' cy='60' r='40' fill='yellow'/>\
        <text id='{{{{ cost }}}}' {style}><tspan x='20.5' y='74'>{{{{ cost }}}}</tspan></text>\
        <text id='if you win' {style}><tspan x='50' y='850'>if you win</tspan></text>\
        <text id='Gain {{{{ cost…' {style}><tspan x='50' y='600'>Gain {{{{ co</tspan><tspan x='50' y='660'>st + 1 }}}} </tspan>\
        <tspan x='50' y='720'>now.&#10;</tspan><tspan x='50' y='780'>End</tspan></text></g>\
        <defs><pattern id='pattern0' patternContentUnits='objectBoundingBox' width='1' height='1'><use xlink:href='#image0'/></pattern>\
        <clipPath id='clip0'><rect width='630' height='880' fill='white'/></clipPath><image id='image0' width='1' height='1' xlink:href='gone.png'/></defs>"
    );
    let project = drawn_on(
        "width='630' height='880' viewBox='0 0 630 880' fill='none'",
        &body,
        "'图' = 'lime.svg'\ncost = 7\nrare = true",
    );
    let kit = project.build();
    let card = kit.first();
    assert_eq!(project.warnings(&[]), "");
    assert_eq!(card.lines(), ["7", "Gain 8 now.", "End"]);
    assert_at(card, "7", (8.86, 7.4));
    assert_at(card, "E", (5.0, 66.0));
    assert_eq!(
        card.colors([(30.0, 30.0), (14.0, 14.0), (11.0, 30.0), (56.0, 30.0)]),
        [LIME, WHITE, BLUE, RED]
    );
}

#[test]
fn illustrators_ids_classes_and_kerning_are_understood() {
    let body = "<!-- Generator: Adobe Illustrator 27.0.0, SVG Export Plug-In -->\
        <style>.st0{fill:none;}.st1{font-family:'NotoSans-Bold', 'Noto Sans';}.st2{font-size:12px;fill:#F00}.st3{display:none;}.st4{letter-spacing:-1;}</style>\
        <g id='Layer_1'><rect id='_x7B__x7B__my_x5F_art__x7D__x7D__1_' x='9' y='9' width='90' height='90'/>\
        <rect x='27' y='150' class='st0' width='72' height='90'/>\
        <text transform='matrix(1 0 0 1 27 162)' class='st1 st2'><tspan x='0' y='0'>{</tspan><tspan x='4.7' y='0' class='st4'>{ t</tspan><tspan x='17' y='0'>ext }}</tspan></text></g>\
        <g id='if_cost__x3E__2' class='st3'><rect x='144' y='18' style='display:inline;fill:blue' width='18' height='18'/></g>\
        <g id='if_cost_5' data-name='if cost &gt; 5'><rect x='144' y='54' width='18' height='18'/></g>";
    let project = drawn_on(
        "x='0px' y='0px' viewBox='0 0 196.58 267.45' xml:space='preserve'",
        body,
        "my_art = 'lime.svg'\ncost = 3\ntext = 'Wraps within its frame'",
    );
    let kit = project.build();
    let card = kit.first();
    assert_eq!(project.warnings(&[]), "");
    assert_eq!(card.lines(), ["Wraps", "within its", "frame"]);
    assert_at(card, "W", (6.35, 53.975));
    assert_eq!((card.glyph("W").points.round(), card.glyph("W").color), (12.0, RED));
    assert_eq!(card.colors([(15.0, 15.0), (51.0, 6.0), (51.0, 19.0)]), [LIME, BLUE, WHITE]);
}

#[test]
fn a_page_is_scaled_or_has_bleed_but_is_never_stretched() {
    let inside = format!("<g transform='translate(3 3)'>{NAME}</g>");
    let pages = [
        ("width='126mm' height='176mm' viewBox='0 0 63 88'", NAME),
        ("width='100%' height='100%' viewBox='0 0 63 88'", NAME),
        ("width='6.9cm' height='9.4cm' viewBox='0 0 69 94'", &inside),
        ("width='260.79' height='355.28' viewBox='0 0 69 94'", &inside),
        ("width='815' height='1110' viewBox='0 0 69 94'", &inside),
    ];
    for (page, body) in pages {
        let project = drawn_on(page, body, "name = 'X'");
        assert_at(project.build().first(), "X", (10.0, 20.0));
        assert_eq!(project.warnings(&[]), "", "{page}");
    }
    let odd = drawn_on("width='690' height='940' viewBox='0 0 69 94'", &inside, "name = 'X'");
    assert_has(&odd.warnings(&[]), &["690×940 has another shape", "card.svg:1"]);
    odd.edit("cards.toml", "[[deck.card]]", "art_bleed = 3\n[[deck.card]]");
    assert_at(odd.build().first(), "X", (10.0, 20.0));
    let square = drawn_on("width='63mm' height='63mm' viewBox='0 0 63 63'", NAME, "name = 'X'");
    assert_at(square.build().first(), "X", (10.0, 32.5));
}

#[test]
fn art_at_the_trim_fills_the_bleed() {
    let body =
        "<rect width='63' height='20' fill='red'/><path id='{{ art }}' d='M0 40H20L40 88H0Z'/>";
    let kit = drawn(body, "art = 'lime.svg'").build_with(&["--bleed", "3"]);
    let points =
        [(-2.0, -2.0), (65.0, 10.0), (-2.0, 30.0), (-2.0, 60.0), (10.0, 90.0), (35.0, 45.0)];
    assert_eq!(kit.first().colors(points), [RED, RED, WHITE, LIME, LIME, WHITE]);
    let page = "width='69mm' height='94mm' viewBox='0 0 69 94'";
    let body = "<rect width='69' height='94' fill='red'/><rect x='3' y='3' width='63' height='88' fill='blue'/>";
    let kit = drawn_on(page, body, "id = 'a'").build_with(&["--bleed", "3"]);
    assert_eq!(kit.first().colors([(-1.5, 40.0), (1.0, 40.0)]), [RED, BLUE]);
}

#[test]
fn a_name_gives_a_text_its_field_and_a_picture_its_fit() {
    let body = "<image href='{{ art }}' id='contain' x='0' y='40' width='60' height='20'/>\
        <text id='{{ name }}; align right; fill {{ color }}' x='10' y='20' font-size='10'>1234</text>";
    let kit = drawn(body, "art = 'lime.svg'\nname = 7\ncolor = 'red'").build();
    assert_at(kit.first(), "7", (27.16, 20.0));
    assert_eq!(kit.first().glyph("7").color, RED);
    assert_eq!(kit.first().colors([(30.0, 50.0), (10.0, 50.0)]), [LIME, WHITE]);
}

#[test]
fn text_keeps_to_the_shape_that_it_stands_on() {
    let long = "name = 'One two three four five six'";
    let on = |shape: &str| drawn(&format!("{shape}{NAME}"), long).build().first().lines();
    assert_eq!(on("<rect x='8' y='14' width='24' height='30' fill='pink'/>").len(), 3);
    assert_eq!(on("<rect x='8' y='14' width='45' height='8' fill='pink'/>").len(), 1);
    assert_eq!(on("").len(), 2);
    assert_eq!(on("<rect id='{{ \"\" }}' x='5' y='22' width='50' height='30'/>").len(), 1);
    let grouped = format!("<g>{NAME}<rect x='10' y='14' width='20' height='30' fill='none'/></g>");
    assert_eq!(drawn(&grouped, long).build().first().lines().len(), 3);
    let tight = format!("<rect x='8' y='15' width='12' height='6' fill='pink'/>{NAME}");
    drawn(&tight, long).fails_with(&["does not fit even at", "the box `name`", "card.svg:2"]);
    let covered = format!("{NAME}<rect x='8' y='10' width='30' height='15'/>");
    drawn(&covered, "name = 'X'").fails_with(&["`shapes` is painted over"]);
    let framed =
        format!("{NAME}<rect x='2' y='2' width='59' height='84' fill='none' stroke='red'/>");
    assert_eq!(drawn(&framed, "name = 'X'").build().first().text(), "X");
}

#[test]
fn boxes_extend_and_use_a_drawing() {
    let toml = "extends = 'card'\ndefaults.name = 'X'\nbox.name = { color = 'red', font_size = 20 }\n\
        box.badge = { use = 'badge', left = 30, top = 50, width = 20, with = { n = '{{ 2 * 4 }}' } }";
    let badge = "<rect width='10' height='10' fill='blue'/><text x='2' y='7' font-size='5' fill='white'>{{ n }}</text>";
    let project = drawn(NAME, "id = 'a'")
        .with("templates/card.toml", toml)
        .with("templates/badge.svg", svg("viewBox='0 0 10 10'", badge));
    let kit = project.build();
    let card = kit.first();
    assert_eq!((card.glyph("X").points.round(), card.glyph("X").color), (20.0, RED));
    assert_at(card, "8", (34.0, 64.0));
    assert_eq!(card.colors([(49.0, 69.0), (51.0, 69.0)]), [BLUE, WHITE]);
    project.edit("templates/card.toml", "width = 20", "width = '50%'");
    project.fails_with(&["no fixed size", "badge.svg:1"]);
}

#[test]
fn one_drawing_serves_pieces_and_backs_of_any_size() {
    let game = "[[token]]\nid = 't'\nsize = 20\ntemplate = 'disc'\nback = { template = 'disc', n = 2 }\npiece = [{ id = 'a', n = 1 }]\n\
        [[board]]\nid = 'b'\nsize = '100x100'\ntemplate = 'disc'\nn = 3";
    let disc = "<rect width='10' height='10' fill='pink'/><text x='4' y='6' font-size='3'>{{ n }}</text><circle cx='.5' cy='.5' r='.3'/>";
    let project = Project::new(game).with("templates/disc.svg", svg("viewBox='0 0 10 10'", disc));
    let kit = project.build_with(&["--backs", "duplex"]);
    let showing = |n: &str| kit.placed().into_iter().find(|piece| piece.text() == n).unwrap();
    assert_at(showing("1"), "1", (8.0, 12.0));
    assert_at(showing("2"), "2", (8.0, 12.0));
    assert_at(showing("3"), "3", (40.0, 60.0));
}

#[test]
fn a_picture_among_the_templates_replaces_no_builtin() {
    let project = drawn(
        "<rect width='63' height='88' fill='red'/>",
        "name = 'Wolf'\nicon = 'templates/card.svg'",
    );
    assert_eq!(project.build().first().text(), "Wolf");
}

#[test]
fn a_field_that_cannot_be_filled_in_is_an_error_at_its_line() {
    let cases = [
        (
            "<path id='p' d='M0 9H50'/><text><textPath href='#p'>{{ name }}</textPath></text>",
            "along a path",
        ),
        ("<symbol id='s'>NAME</symbol><use href='#s'/>", "within a symbol"),
        ("<g id='s'>NAME</g><use href='#s' y='20'/>", "a clone"),
        ("<g filter='blur(1px)'>NAME</g>", "under a filter"),
        (
            "<mask id='m'><rect width='63' height='88' fill='gray'/></mask><g mask='url(#m)'>NAME</g>",
            "under a filter",
        ),
        ("<g transform='matrix(-1 0 0 1 63 0)'>NAME</g>", "mirrored"),
        (
            "<path id='{{ name }}' d='M1 1h1v1zM3 1h1v1zM5 1h1v1zM7 1h1v1zM9 1h1v1z'/>",
            "Outline text",
        ),
        ("<g aria-label='{{ name }}'><path d='M1 1h1v1z'/></g>", "turned into outlines"),
        ("<path id='{{ name }}' d='M1 1h9v9z'/>", "`X` is no picture"),
        ("<g id='{{ name }}'><circle r='9'/><circle r='8'/></g>", "several objects"),
        ("<image id='{{ name }}' href='a.png'/>", "no size"),
        ("<text y='9'>{{ name</text>", "never closed"),
        ("<text y='9'>{{ nmae }}</text>", "did you mean `name`"),
        ("<text y='9' font-family='Nowhere Sans'>{{ name }}</text>", "Nowhere Sans"),
        ("<g id='if name >'>NAME</g>", "cannot read"),
    ];
    for (body, expected) in cases {
        drawn(&body.replace("NAME", NAME), "name = 'X'").fails_with(&[expected, "card.svg:2"]);
    }
}

#[test]
fn what_is_lost_or_unused_is_reported() {
    drawn(NAME, "name = 'X'\npower = 2").fails_with(&["nothing uses the field `power`"]);
    let mixed = NAME.replace("}}", "}}<tspan font-size='2'>small</tspan>");
    let kit = drawn(&mixed, "name = 'X'").build();
    assert!(kit.first().glyph("s").points < 0.7 * kit.first().glyph("X").points);
    let spaced = NAME.replace("<text", "<text word-spacing='2'");
    assert_has(
        &drawn(&spaced, "name = 'X'").warnings(&[]),
        &["without this `word-spacing`", "card.svg:2"],
    );
    let blended = format!(
        "<rect width='9' height='9' fill='red'/>{NAME}<circle r='5' style='mix-blend-mode:multiply'/>"
    );
    assert_has(&drawn(&blended, "name = 'X'").warnings(&[]), &["blend mode"]);
}

#[test]
fn an_icon_is_whole_within_a_clip_and_a_painting_takes_the_cards_focus() {
    let body = "<clipPath id='c'><rect y='30' width='60' height='20'/></clipPath>\
        <image href='{{ art }}' width='60' height='80' clip-path='url(#c)'/>";
    let kit = drawn(body, "art = '🟨'").build();
    let icon = kit.first().fills([0xfd, 0xcb, 0x58])[0];
    assert!((icon.y1 - icon.y0 - 20.0).abs() < 1.0, "{icon:?}");

    let halves =
        "<rect width='20' height='10' fill='red'/><rect width='10' height='10' fill='lime'/>";
    let project = drawn(body, "art = 'halves.svg'\noptions.focus = 'left'")
        .with("halves.svg", svg("viewBox='0 0 20 10'", halves));
    assert_eq!(project.warnings(&[]), "");
    assert_eq!(project.build().first().colors([(55.0, 40.0)]), [LIME]);
}

#[test]
fn a_layer_that_shows_for_no_or_0_gets_a_warning_unless_that_is_printed() {
    let stamp = "<circle id='if rare' cx='30' cy='30' r='5'/>";
    for value in ["0", "'no'", "'FALSE'", "'否'"] {
        let warnings = drawn(stamp, &format!("rare = {value}")).warnings(&[]);
        assert_has(&warnings, &["`if rare` holds for that too", "templates/card.svg:2"]);
    }
    for value in ["1", "'yes'", "false", "''"] {
        assert_eq!(drawn(stamp, &format!("rare = {value}")).warnings(&[]), "");
    }
    let printed = format!("{stamp}<text x='10' y='70' font-size='6'>{{{{ rare }}}}</text>");
    assert_eq!(drawn(&printed, "rare = 0").warnings(&[]), "");
}
