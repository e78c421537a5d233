//! The looks: other built-in templates for the same fields.

use cropmark_engine::unstable::in_look;

use crate::support::{Project, assert_near, repository};

const LOOKS: [&str; 3] = ["fantasy", "modern", "party"];

const KIT: &str = r#"
[[deck]]
id = "cards"
back = "gi:spell-book"
card = [
  { name = "Dragon's Breath", type = "Fire", cost = 3, icon = "gi:dragon-head", text = "Deal <b>2</b> damage. <i>Draw.</i>" },
  { name = "烈焰风暴", type = "法术", cost = "2+X", icon = "🔥", text = "造成 3 点伤害……然后抽一张“火焰”牌。" },
  { name = "Lake", type = "pale", color = "gold", icon = "lake.svg", text = "Move.", back = "lake.svg" },
  { name = "Ambush", size = "30x42mm" },
  { name = "Orb", type = "Magic", icon = "🔮", text = "Look.", size = "60mm", options = { shape = "round" } },
]
[[token]]
id = "tokens"
piece = [{ name = "毒", icon = "💀" }, { id = "five", value = 5, size = "14mm" }, { name = "Hill", template = "tile", size = "30mm", options = { shape = "hex" } }]
[[standee]]
id = "people"
piece = [{ name = "Knight", icon = "gi:mounted-knight", text = "Bold." }]
[[board]]
id = "mat"
title = "玩家板"
size = "190x125mm"
block = [{ heading = "Health", track = 12, start = 10 }, { slots = 3, label = "Slot" }, { grid = 3 }]
[[sheet]]
id = "rules"
title = "Rules"
block = [{ heading = "回合", numbered = ["Draw."] }, { quote = "Win." }, { rule = true }, { table = [["Card", "Cost"], ["Spark", 1]] }]
[[box]]
id = "box"
title = "Star"
icon = "🎲"
text = "Cross."
size = "poker"
depth = 15
"#;

fn kit(look: &str) -> Project {
    let lake = std::fs::read(repository().join("games/lantern/art/lake.svg")).unwrap();
    Project::new(&format!("[game]\ntitle = \"Star\"\nlook = \"{look}\"\n{KIT}"))
        .with("lake.svg", lake)
}

#[test]
fn every_look_prints_all_that_classic_prints_however_it_is_printed() {
    let classic = kit("classic").build();
    for look in LOOKS {
        let project = kit(look);
        for flags in
            [&["--backs", "duplex", "--bleed", "3mm"][..], &["--save-ink", "--backs", "duplex"]]
        {
            assert_eq!(project.warnings(flags), "", "{look} {flags:?}");
        }
        let styled = project.build();
        for piece in classic.placed() {
            let mut text = styled.get(&piece.piece.id).text();
            for c in piece.text().chars() {
                let at =
                    text.find(c).unwrap_or_else(|| panic!("{look}: no {c} on {}", piece.piece.id));
                text.remove(at);
            }
        }
    }
}

#[test]
fn both_real_games_and_each_starter_build_in_every_look() {
    for look in LOOKS {
        assert_eq!(
            Project::new(&in_look(None, Some(look)).unwrap()).warnings(&["--backs", "duplex"]),
            ""
        );
        for game in [".", "games/voyage"] {
            let project = Project::copy_of(game);
            project.write(
                "cards.toml",
                project.text("cards.toml").replacen(
                    "[game]",
                    &format!("[game]\nlook = \"{look}\""),
                    1,
                ),
            );
            assert_eq!(project.warnings(&[]), "", "{look} {game}");
        }
    }
}

#[test]
fn a_painting_fills_its_card_and_a_cut_out_does_not() {
    let svg = |shape: &str| {
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><{shape} fill="#0f0"/></svg>"##
        )
    };
    for look in LOOKS {
        for (shape, fills) in
            [(r#"path d="M0 0H9V9H0Z""#, true), (r#"circle cx="4" cy="4" r="4""#, false)]
        {
            let game = format!(
                "game.look = \"{look}\"\n[[deck]]\nid = \"d\"\ncard = [{{ name = \"A\", icon = \"a.svg\" }}]"
            );
            let [edge, middle] = Project::new(&game)
                .with("a.svg", svg(shape))
                .build()
                .first()
                .colors([(0.5, 45.0), (31.0, 45.0)]);
            assert_eq!((edge == [0, 255, 0], middle), (fills, [0, 255, 0]), "{look}");
        }
    }
}

#[test]
fn party_cards_start_alike_in_true_black_and_white_and_share_a_back() {
    let cards = r#"card = [{ id = "a", text = "Hi." }, { id = "b", name = "Hello" }, { id = "c", type = "black", text = "How many lines can one question take, if it really tries?" }, { id = "d", type = "黑", text = "H" }]"#;
    let kit =
        Project::new(&format!("[[deck]]\nid = \"d\"\nlook = \"party\"\nback = true\n{cards}"))
            .build_with(&["--backs", "duplex"]);
    let start = |id: &str| kit.get(id).glyph("H").at - kit.get(id).piece.rect().origin();
    for (id, ground, ink) in [("a", 255, 0), ("b", 255, 0), ("c", 0, 255), ("d", 0, 255)] {
        assert_eq!(
            (kit.get(id).colors([(55.0, 60.0)]), kit.get(id).glyph("H").color),
            ([[ground; 3]], [ink; 3])
        );
        assert!(kit.get(id).glyph("H").points > 15.0);
        assert_near((start(id) - start("a")).hypot(), 0.0);
    }
    let backs = kit.placed().into_iter().filter(|placed| placed.piece.side == "back");
    assert_eq!(Vec::from_iter(backs.map(|back| back.colors([(5.0, 80.0)]))), [[[255; 3]]; 4]);
}

#[test]
fn a_component_has_its_own_look_and_an_extension_follows_it() {
    let game = "game.look = \"party\"\n[[deck]]\nid = \"a\"\ncard = [{ name = \"A\" }]\n[[deck]]\nid = \"b\"\nlook = \"classic\"\ncard = [{ name = \"B\" }]";
    let project = Project::new(game)
        .with("templates/card.toml", "extends = \"builtin:card\"\nbox.banner.color = \"red\"");
    let kit = project.build();
    assert_eq!(["A", "B"].map(|id| kit.get(id).glyph(id).color), [[255, 0, 0]; 2]);
    assert_eq!(["A", "B"].map(|id| kit.get(id).colors([(1.0, 40.0)]) == [[255; 3]]), [true, false]);
    project.print(&[]);
    project.write("cards.toml", game.replace("party", "modern"));
    assert_eq!(project.changes(), ["changed A -1 +1"]);
}

#[test]
fn a_misspelt_look_is_an_error_and_a_boards_own_field_stays_one() {
    let deck = "[[deck]]\nid = \"a\"\ncard = [{ name = \"A\" }]\n";
    for game in [
        format!("game.look = \"fantsy\"\n{deck}"),
        format!("{deck}look = \"fantsy\""),
        "[[board]]\nid = \"b\"\nlook = \"fantsy\"".into(),
    ] {
        Project::new(&game).fails_with(&["unknown look", "did you mean `fantasy`"]);
    }
    let board = Project::new("[[board]]\nid = \"b\"\nlook = \"grim\"\ntext = \"{{ look }}\"");
    assert_eq!(board.build().first().text(), "grim");
}

#[test]
fn the_looks_fonts_stand_in_for_no_other() {
    // Of the bundled fonts, only Inter Tight has this sign.
    let text = "text = \"\u{216c}\"";
    Project::templated(&format!("[box.a]\n{text}"), "").fails_with(&["U+216C"]);
}
