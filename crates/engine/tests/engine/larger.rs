//! What a larger game needs: several files, shared styles, more stocks and more sizes.

use crate::support::{Project, assert_near, kit_of};

const DECK: &str = "vars.n = 2\n[[deck]]\nid = 'd'\nsource = 'decks/a.toml'\ncard = [{ name = 'Last' }]\n[variant.v.deck.d.card.A]\ncount = 3";

#[test]
fn pieces_come_from_another_file() {
    let dot = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><rect width='2' height='2' fill='#123456'/></svg>";
    let project = Project::new(DECK).with("decks/dot.svg", dot).with(
        "decks/a.toml",
        "format = 1\n[[card]]\nname = 'A'\ntext = '{{ n }}'\nicon = 'dot.svg'",
    );
    let kit = project.build();
    assert_eq!(Vec::from_iter(kit.placed().iter().map(|card| card.text())), ["A2", "Last"]);
    assert_eq!(kit.first().fills([0x12, 0x34, 0x56]).len(), 1);
    assert_eq!(project.build_with(&["--variant", "v"]).count("d"), 4);
}

#[test]
fn an_error_names_the_file_that_has_it() {
    for (text, expected) in [
        ("[[card]]\nname = 'A'\ntxet = 'b'", ["did you mean `text`?", "decks/a.toml:3"]),
        ("[[card]]\nname = 'A", ["not closed", "decks/a.toml:2"]),
        ("\n[[deck.card]]\nname = 'A'", ["unknown key `deck`", "decks/a.toml:2"]),
        ("format = 9", ["upgrade", "decks/a.toml:1"]),
        ("# Nothing yet", ["gives no pieces", "cards.toml:4"]),
    ] {
        assert_eq!(
            Project::new(DECK).with("decks/a.toml", text).fails_with(&expected),
            1,
            "{text}"
        );
    }
    Project::new(DECK).fails_with(&["there is no file `decks/a.toml`", "cards.toml:4"]);
}

#[test]
fn a_box_takes_over_the_keys_of_the_one_that_it_extends() {
    let template = "face.padding = 5\nbox.c = { extends = 'b', text = 'c', font_size = 20 }\n\
        box.a = { if = false, color = '#800000', font_size = 12, art = '🐱' }\nbox.b = { extends = 'a', text = 'b' }";
    let project = Project::templated(template, "id = 'A'");
    let kit = project.build();
    assert_eq!(kit.first().text(), "cb");
    for (text, points) in [("b", 12.0), ("c", 20.0)] {
        assert_eq!(kit.first().glyph(text).color, [128, 0, 0]);
        assert_near(kit.first().glyph(text).points, points);
    }
    project.print(&[]);
    project.edit("templates/card.toml", "#800000", "navy");
    assert_eq!(project.reasons(), "changed because the template templates/card.toml changed\n");

    Project::templated("box.one.text = 'a'\nbox.b.extends = 'oen'", "")
        .fails_with(&["did you mean `one`?", "card.toml:2"]);
    Project::templated("box.a.extends = 'b'\nbox.b.extends = 'a'", "").fails_with(&["in a circle"]);
}

#[test]
fn a_stock_of_ones_own_has_its_own_pdf() {
    let game = |stock: &str| {
        Project::card(&format!(
            "name = 'A'\n[[token]]\nid = 't'\nstock = '{stock}'\npiece = [{{ value = 1 }}]"
        ))
    };
    let project = game("Stickers");
    let paths = |files| Vec::from_iter(kit_of(files).files.into_iter().map(|file| file.path));
    let built = project.built(&[]).files;
    assert_eq!(paths(&built), ["card-stock.pdf", "stickers.pdf"]);
    project.print(&[]);
    project.edit("cards.toml", "Stickers", "贴纸");
    assert_eq!(paths(&project.reprint(&[])), ["changed-贴纸.pdf"]);
    for misspelt in ["cardstock", "card", "Card Stock"] {
        game(misspelt).fails_with(&["did you mean `card-stock`?"]);
    }
    for unsafe_name in ["../x", "con", "changed-x", "calibration", ""] {
        game(unsafe_name).fails_with(&["cannot name a stock", "cards.toml:7"]);
    }
}

#[test]
fn sizes_come_in_pixels_and_on_their_side() {
    for (size, expected) in [
        ("750x1050px", [63.5, 88.9]),
        ("600PX x 300px", [50.8, 25.4]),
        ("600px", [50.8, 50.8]),
        ("Poker Landscape", [88.0, 63.0]),
    ] {
        let kit = Project::templated(
            "box.a = { left = 0, top = 0, width = '150px', height = 3, fill = 'red' }",
            &format!("size = '{size}'"),
        )
        .build();
        assert_near(kit.first().piece.width, expected[0]);
        assert_near(kit.first().piece.height, expected[1]);
        assert_near(kit.first().fills([255, 0, 0])[0].width(), 12.7);
    }
    for (paper, expected) in [("legal", (215.9, 355.6)), ("tabloid", (279.4, 431.8))] {
        let kit = Project::card("name = 'A'").build_with(&["--paper", paper]);
        assert_eq!((kit.first().page.width, kit.first().page.height), expected);
    }
}
