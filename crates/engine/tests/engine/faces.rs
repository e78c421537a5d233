//! Icons, keywords, and text that is justified, hyphenated, outlined, turned or right to left.

use crate::support::{Project, assert_has, assert_near};

const SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M0 0H10V10H0Z"/><path d="M4 4H6V6H4Z" fill="white"/></svg>"#;
const LONG: &str = "Whenever an extraordinarily uncharacteristic opponent demonstrates understanding, everybody immediately celebrates afterwards.";

/// One card that is all text, 53 mm wide inside its padding.
fn plain(head: &str, keys: &str, text: &str) -> Project {
    Project::new(&format!("{head}\n[[deck]]\nid = \"d\"\ncard = [{{ text = '{text}' }}]"))
        .with(
            "templates/card.toml",
            format!("[face]\npadding = 5\n[box.text]\ntext = \"{{{{ text }}}}\"\n{keys}"),
        )
        .with("square.svg", SQUARE)
}

#[test]
fn an_icon_is_tinted_and_repeated() {
    let icons = "[icons]\nown = \"square.svg\"\ninked = { art = \"square.svg\", tint = \"text\" }";
    let text = "<icon=own count={{ 1 + 2 }} color=#c00> <icon=own count=0> <icon=inked> <color=#00c><icon=inked><icon=own></color>";
    let kit = plain(icons, "color = \"#060\"", text).build();
    let counts = [[0xcc, 0, 0], [0, 0x66, 0], [0, 0, 0xcc], [0; 3], [255; 3]]
        .map(|color| kit.first().fills(color).len());
    assert_eq!(counts, [3, 1, 1, 1, 6]);
    plain(icons, "", "<icon=own count=many>").fails_with(&["cards.toml:6", "no count"]);
    plain(icons, "", "<icon=own colour=red>").fails_with(&["did you mean `color`?"]);
    Project::card("icon = \"coins\"\n[icons]\ncoin = \"🪙\"").fails_with(&["did you mean `coin`?"]);
    assert_eq!(
        plain(icons, "", "<icon=own color=gold>").build().first().fills([255, 215, 0]).len(),
        1
    );
    plain(icons, "", "<icon=owl count=0>").fails_with(&["did you mean `own`?"]);
}

#[test]
fn a_picture_is_tinted_and_keeps_its_transparency() {
    let picture = image::RgbaImage::from_fn(600, 600, |x, _| {
        image::Rgba([255, 255, 255, if x < 300 { 255 } else { 0 }])
    });
    let project = Project::templated(
        "[box.art]\nart = \"{{ icon }}\"\nheight = 63\ntint = \"#c00\"",
        "icon = \"a.png\"",
    );
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    project.write("a.png", png.into_inner());
    assert_eq!(
        project.build().first().colors([(15.0, 30.0), (45.0, 30.0)]),
        [[0xcc, 0, 0], [255; 3]]
    );
}

#[test]
fn a_keyword_is_styled_as_a_whole_word_and_counts_as_a_change() {
    let keywords = "[keywords]\nFly = { color = \"#c00\", also = [\"flies\"] }\n\"Fly high\" = \"#00c\"\n\"毒\" = \"#060\"";
    let project = plain(keywords, "", "Fly, Flyer, fly, flies. Fly high! 中毒了");
    let kit = project.build();
    let colored = |color| {
        kit.first()
            .glyphs()
            .iter()
            .filter(|glyph| glyph.color == color)
            .map(|glyph| glyph.text.clone())
            .collect::<String>()
    };
    assert_eq!(
        [[0xcc, 0, 0], [0, 0, 0xcc], [0, 0x66, 0]].map(colored),
        ["Flyflies", "Fly high", "毒"]
    );
    project.print(&[]);
    project.edit("cards.toml", "[keywords]", "[keywords]\nUnused = true");
    assert_eq!(project.reasons(), "");
    project.edit("cards.toml", "#060", "#090");
    assert_has(&project.reasons(), &["keyword 毒"]);
}

#[test]
fn justified_lines_end_together_but_the_last() {
    let words = "on to go so no do two who ago also into onto zoo too ".repeat(3);
    for (text, last_width) in
        [(words.as_str(), 1.92), (&"每当你打出一张牌对手失去生命".repeat(4), 3.175)]
    {
        let kit = plain("", "text_align = \"justify\"", text).build();
        let glyphs: Vec<_> =
            kit.first().glyphs().into_iter().filter(|glyph| glyph.text != " ").collect();
        let ends: Vec<f64> = glyphs
            .chunk_by(|a, b| a.at.y == b.at.y)
            .map(|line| line.last().unwrap().at.x + last_width - kit.first().piece.x)
            .collect();
        let (last, full) = ends.split_last().unwrap();
        assert!(full.len() >= 2 && *last < 57.0, "{ends:?}");
        full.iter().for_each(|end| assert_near(*end, 58.0));
    }
}

#[test]
fn hyphens_stay_within_the_box_and_lose_no_letter() {
    let mut divided = 0;
    for width in [14, 21, 28, 35, 42] {
        let kit = plain("", &format!("hyphenate = true\nwidth = {width}"), LONG).build();
        let card = kit.first();
        assert_eq!(card.text().replace('-', ""), LONG.replace(' ', ""));
        let hyphens: Vec<_> = card.glyphs().into_iter().filter(|glyph| glyph.text == "-").collect();
        assert_eq!(hyphens.len(), card.lines().iter().filter(|line| line.ends_with('-')).count());
        assert!(
            hyphens.iter().all(|hyphen| hyphen.at.x + 1.0 < card.piece.x + 5.05 + f64::from(width))
        );
        divided += hyphens.len();
    }
    assert!(divided > 10);
    let german = plain("[game]\nlanguage = \"de\"", "hyphenate = true\nwidth = 16", "Schatzkammer");
    assert_eq!(german.build().first().lines(), ["Schatz-", "kammer"]);
    assert_eq!(
        plain("", "width = 16", "Schatz\u{ad}kammer").build().first().lines(),
        ["Schatz-", "kammer"]
    );
    plain("[game]\nlanguage = \"xx\"", "hyphenate = true", LONG)
        .fails_with(&["no rules for hyphenating `xx`"]);
}

#[test]
fn an_outline_surrounds_text_that_is_still_there_once() {
    let kit = plain(
        "",
        "font_size = 100\ncolor = \"#00c\"\ntext_outline = 2\ntext_outline_color = \"#c00\"",
        "l",
    )
    .build();
    let (card, at) = (kit.first(), kit.first().glyph("l").at);
    let (x, y) = (at.x - card.piece.x, at.y - card.piece.y - 10.0);
    assert_eq!(card.text(), "l");
    assert_eq!(
        card.colors([(x, y), (x + 2.0, y), (x + 4.5, y)]),
        [[255; 3], [0xcc, 0, 0], [0, 0, 0xcc]]
    );
}

#[test]
fn turned_text_runs_along_a_narrow_box() {
    for (turn, down) in [("up", -1.0), ("down", 1.0)] {
        let kit = plain(
            "",
            &format!("turn = \"{turn}\"\nwidth = 5\nheight = 70"),
            "A title much longer than five mm",
        )
        .build();
        let card = kit.first();
        assert_eq!(card.text(), "Atitlemuchlongerthanfivemm");
        for glyph in card.glyphs() {
            assert_near(glyph.right.y, down);
            assert_near(glyph.points, 9.0);
            assert!((5.0..10.0).contains(&(glyph.at.x - card.piece.x)));
        }
    }
    plain("", "turn = \"up\"\nwidth = 5\nheight = 20", LONG).fails_with(&["does not fit"]);
}

#[test]
fn one_text_size_follows_the_fullest_card_and_reprints_the_others() {
    let game = format!(
        "[[deck]]\nid = \"d\"\nsame_text_size = [\"text\"]\ncard = [{{ name = \"A\", icon = \"🎲\", text = \"q\" }}, {{ name = \"B\", icon = \"🎲\", text = \"q {}\" }}]",
        LONG.repeat(4)
    );
    let project = Project::new(&game);
    let kit = project.build();
    assert_near(kit.get("A").glyph("q").points, kit.get("B").glyph("q").points);
    assert!(kit.get("A").glyph("q").points < 9.0 && kit.get("A").glyph("A").points > 12.0);
    project.print(&[]);
    project.edit("cards.toml", LONG, "");
    assert_has(&project.reasons(), &["same_text_size.text"]);
    assert_eq!(project.diff(&[])["put_in"], 2);
    Project::new(&game.replace("[\"text\"]", "[\"txet\"]"))
        .fails_with(&["cards.toml:3", "did you mean `text`?"]);
}

#[test]
fn combinations_give_every_piece_once() {
    let project = Project::new(
        "[vars]\ntop = 3\n[[deck]]\nid = \"d\"\ndefaults = { name = \"{{ suit }}{{ rank * 2 }}\" }\ncombine = { suit = [\"A\", { suit = \"B\", count = 2 }, \"A\"], rank = \"{{ range(1, top) }}\" }",
    );
    let kit = project.build();
    let pieces: Vec<String> = kit
        .placed()
        .iter()
        .map(|placed| format!("{} {}", placed.piece.id, placed.text()))
        .collect();
    assert_eq!(
        pieces,
        ["A-1 A2", "A-2 A4", "B-1 B2", "B-1 B2", "B-2 B4", "B-2 B4", "A-1#2 A2", "A-2#2 A4"]
    );
    for (lists, problem) in [
        ("a = []", "empty list"),
        ("a = 3", "not a list"),
        ("a = \"{{ range(999) }}\", b = \"{{ range(999) }}\"", "limit of 100000"),
    ] {
        Project::new(&format!("[[deck]]\nid = \"d\"\ncombine = {{ {lists} }}"))
            .fails_with(&["cards.toml:3", problem]);
    }
}

#[test]
fn a_card_knows_its_number_and_its_decks_total() {
    let kit = Project::new("[[deck]]\nid = \"d\"\ncombine.type = [\"a\", \"b\"]\ndefaults.text = \"{{ piece_number }}/{{ component.total }}\"").build();
    assert_eq!([kit.get("a").text(), kit.get("b").text()], ["a1/2", "b2/2"]);
}
