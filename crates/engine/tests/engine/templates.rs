//! The template language.

mod holds;

use cropmark_testing::kurbo::Rect;

use crate::support::{Project, assert_near};

const RED: [u8; 3] = [255, 0, 0];

#[track_caller]
fn assert_red_boxes(template: &str, expected: &[[f64; 4]]) {
    let kit = Project::templated(template, "size = \"60x80\"").build();
    let found: Vec<Rect> = kit.first().fills(RED);
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (found, expected) in found.iter().zip(expected) {
        [found.x0, found.y0, found.width(), found.height()]
            .into_iter()
            .zip(expected)
            .for_each(|(a, b)| assert_near(a, *b));
    }
}

#[test]
fn boxes_go_in_columns_rows_grids_and_absolute_places() {
    assert_red_boxes(
        "face = { padding = 5, gap = 2 }\nbox.a = { fill = \"red\", height = \"1cm\" }\nbox.b = { fill = \"red\", grow = 1, width = \"50%\" }",
        &[[5.0, 5.0, 50.0, 10.0], [5.0, 17.0, 25.0, 58.0]],
    );
    assert_red_boxes(
        "face = { layout = \"row\", align = \"end\" }\nbox.a = { for = \"n in [1, 2]\", fill = \"red\", grow = \"{{ n }}\", height = 7.3 }",
        &[[0.0, 72.7, 20.0, 7.3], [20.0, 72.7, 40.0, 7.3]],
    );
    assert_red_boxes(
        "face = { columns = [10, \"1fr\", \"4fr\"], rows = 4 }\nbox.a = { fill = \"red\", column = 2, row = 3, column_span = 2 }",
        &[[10.0, 40.0, 50.0, 20.0]],
    );
    assert_red_boxes(
        "box.a = { fill = \"red\", right = 3, bottom = 4, width = \"1in\", aspect = 2 }",
        &[[31.6, 63.3, 25.4, 12.7]],
    );
}

#[test]
fn repeats_and_conditions() {
    let template = "box.a = { for = \"tag in tags\", if = \"tag != 'b'\", text = \"{{ loop.index }}{{ tag }}\" }\nbox.b = { if = \"bonus\", text = \"+{{ bonus }}\" }";
    let kit = Project::templated(
        template,
        "id = \"x\"\ntags = [\"a\", \"b\", \"c\"]\n[[deck.card]]\nid = \"y\"\nbonus = 0",
    )
    .build();
    assert_eq!(
        (kit.get("x").lines(), kit.get("y").lines()),
        (vec!["1a".into(), "3c".into()], vec!["+0".into()])
    );
}

#[test]
fn gradients_borders_and_corners() {
    let template = "face.fill = { linear = [\"red\", \"blue\"], angle = 90 }\nbox.a = { left = 20, top = 20, width = 20, height = 20, radius = 8, fill = \"white\", border = 2, border_color = \"lime\" }";
    let kit = Project::templated(template, "").build();
    let [left, right, corner, border, inside] =
        kit.first().colors([(1.0, 9.0), (62.0, 9.0), (20.5, 20.5), (30.0, 21.0), (30.0, 30.0)]);
    assert!(left[0] > 240 && left[2] < 15 && right[0] < 15 && right[2] > 240, "{left:?} {right:?}");
    assert_eq!((corner[1], border, inside), (0, [0, 255, 0], [255; 3]));
}

#[test]
fn a_fade_lets_what_is_beneath_show() {
    let kit = Project::templated(
        "face.fill = \"red\"\nbox.a = { grow = 1, fill = [\"#0000ff00\", \"#0000ffff\"] }",
        "",
    )
    .build();
    let [top, bottom] = kit.first().colors([(30.0, 1.0), (30.0, 87.0)]);
    assert!(top[0] > 240 && bottom[2] > 240 && bottom[0] < 15, "{top:?} {bottom:?}");
}

#[test]
fn a_later_box_covers_earlier_text_only_if_told() {
    let template = "box.a = { text = \"■\", font_size = 60, color = \"black\" }\nbox.b = { left = 0, top = 0, width = 40, height = 40, fill = \"red\" }";
    Project::templated(template, "")
        .fails_with(&["the box `b` is painted over it", "overlap = true"]);
    let allowed = template.replace("top = 0", "top = 0, overlap = true");
    assert_eq!(Project::templated(&allowed, "").build().first().colors([(10.0, 14.0)]), [RED]);
}

#[test]
fn nothing_spills_onto_the_next_card() {
    let template = "box.a = { if = \"name == 'B'\", left = -20, top = 0, width = 40, height = 40, fill = \"red\" }";
    let kit = Project::templated(template, "name = \"A\"\n[[deck.card]]\nname = \"B\"").build();
    assert_eq!(kit.get("A").colors([(60.0, 10.0), (66.0, 10.0)]), [[255; 3], RED]);
}

#[test]
fn a_template_extends_another() {
    let project = Project::card("template = \"boss\"\nname = \"N\"\ntype = \"T\"\ntext = \"X\"\npower = 7")
        .with("templates/card.toml", "extends = \"builtin:card\"\nbox.power = { before = \"text\", text = \"P{{ power }}\" }")
        .with("templates/boss.toml", "extends = \"card\"\nface.fill = \"red\"\nbox.name.text = \"{{ name }}!\"\nbox.type.if = false");
    let kit = project.build();
    assert_eq!(kit.first().lines(), ["N!", "P7", "X"]);
    assert_eq!(kit.first().colors([(1.0, 40.0)]), [RED]);
}

#[test]
fn a_part_sees_what_it_is_given_and_its_own_defaults() {
    let project = Project::templated(
        "box.a = { use = \"pip\", with.value = \"{{ power }}\" }",
        "name = \"Card\"\npower = 3",
    )
    .with(
        "templates/pip.toml",
        "defaults = { name = \"Pip\", value = 0 }\nface.text = \"{{ name }}{{ value }}\"",
    );
    assert_eq!(project.build().first().text(), "Pip3");
}

#[test]
fn a_track_winds_and_runs_backwards() {
    let kit = Project::new("[[board]]\nid = \"b\"\nblock = [{ track = 5, first = 0, columns = 3, start = 4, start_label = \"S\" }, { track = 9, first = 8, reverse = true }]").build();
    let at = |text| kit.first().glyph(text).at;
    assert!(at("0").x < at("1").x && at("1").x < at("2").x && at("3").y > at("2").y);
    assert_near(at("3").x, at("2").x);
    assert_near(at("5").x, at("0").x);
    assert!((at("S").x - at("4").x).abs() < 2.0 && at("9").x < at("8").x);
}

#[test]
fn a_grid_has_labelled_columns_and_cells() {
    let game = "[[board]]\nid = \"b\"\n[[board.block]]\ngrid = [\"A\", { name = \"B\", color = \"red\" }]\nrows = [\"1\", \"2\"]\ncell = [{ column = 2, row = 2, text = \"X\" }]";
    let kit = Project::new(game).build();
    let at = |text| kit.first().glyph(text).at;
    assert!((at("X").x - at("B").x).abs() < 2.0 && (at("X").y - at("2").y).abs() < 2.0);
    assert_eq!(kit.first().fills(RED).len(), 1);
}

#[test]
fn the_built_ins_work_at_every_usual_size_and_shape() {
    let mut game = String::new();
    for shape in ["square", "round", "hex", "hex-flat"] {
        for size in [15, 20, 25, 40] {
            game += &format!(
                "[[token]]\nid = \"t{shape}{size}\"\nshape = \"{shape}\"\nsize = {size}\nback = {{ icon = \"🎲\", name = \"Hurt\" }}\n"
            );
            game += "piece = [{ icon = \"🔥\" }, { value = 10 }, { name = \"Fire\" }, { icon = \"🔥\", name = \"Fire\" }, { icon = \"🔥\", value = 10 }]\n";
        }
        for size in ["45", "63", "poker", "88x63", "tarot"] {
            game += &format!(
                "[[deck]]\nid = \"d{shape}{size}\"\nshape = \"{shape}\"\nsize = \"{size}\"\ntitle = \"Spells\"\nback = \"🔮\"\n"
            );
            game += "card = [{ name = \"Spark\" }, { name = \"Spark\", cost = 1, type = \"attack\", icon = \"⚡\", text = \"Deal 2.\" }]\n";
        }
    }
    assert_eq!(Project::new(&game).warnings(&["--backs", "duplex"]), "");
}

#[test]
fn an_assertion_can_be_about_each_variable() {
    let rule = "[[assert]]\neach = \"vars\"\nthat = \"value is not number or value > 0\"\n\
        message = \"{{ name }} is {{ value }}\"";
    let game = |b: &str| {
        Project::card(&format!("name = \"A\"\n[vars]\na = 1\nb = {b}\nc = [0]\nd = \"x\"\n{rule}"))
    };
    assert_eq!(game("2").warnings(&[]), "");
    assert_eq!(game("\"{{ a - 1 }}\"").fails_with(&["b is 0", "cards.toml:7"]), 1);
}
