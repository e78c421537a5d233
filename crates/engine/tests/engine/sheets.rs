//! Imposition: sizes, marks, folds and footers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::geometry::{assert_can_be_cut, folds, marks};
use crate::support::{Project, assert_has, assert_near, squeezed};

#[test]
fn nine_poker_cards_share_their_cuts() {
    let kit = Project::card("name = \"A\"\ncount = 10").build();
    assert_eq!(kit.sheets(), [2]);
    let page = &kit.files[0].pages[0];
    assert_eq!((page.width, page.height, page.pieces.len()), (210.0, 297.0, 9));
    for (index, piece) in page.pieces.iter().enumerate() {
        assert_eq!(
            (piece.x, piece.y),
            (10.5 + 63.0 * (index % 3) as f64, 16.5 + 88.0 * (index / 3) as f64)
        );
        assert_eq!(
            (piece.width, piece.height, piece.rotation, &*piece.kind, &*piece.side),
            (63.0, 88.0, 0, "card", "front")
        );
    }
    assert_eq!(marks(page).len(), 16);
    assert_can_be_cut(&kit);
}

#[test]
fn nine_poker_cards_fit_letter_paper_too() {
    let kit = Project::card("name = \"A\"\ncount = 9").build_with(&["--paper", "letter"]);
    assert_eq!(kit.sheets(), [1]);
    assert_eq!(kit.files[0].pages[0].width, 215.9);
    assert_can_be_cut(&kit);
}

#[test]
fn pieces_or_pages_turn_only_to_save_a_sheet() {
    let build =
        |count| Project::card(&format!("name = \"A\"\nsize = \"tarot\"\ncount = {count}")).build();
    assert!(
        build(4)
            .placed()
            .iter()
            .all(|placed| placed.piece.rotation == 0 && placed.page.width == 210.0)
    );
    let wide = Project::card("name = \"A\"\nsize = \"88x63\"\ncount = 9").build();
    assert_eq!(wide.sheets(), [1]);
    assert_eq!(wide.first().text(), "A");
    assert_can_be_cut(&wide);
}

#[test]
fn small_pieces_fill_what_large_ones_leave() {
    let kit = Project::card(
        "name = \"A\"\ncount = 3\n[[deck.card]]\nname = \"B\"\nsize = \"30x42\"\ncount = 24",
    )
    .build();
    assert_eq!(kit.sheets(), [1]);
    assert_can_be_cut(&kit);
}

#[test]
fn tokens_have_their_shapes() {
    let token = |shape| {
        format!(
            "[[token]]\nid = \"{shape}\"\nshape = \"{shape}\"\npiece = [{{ name = \"{shape}\", color = \"red\" }}]\n"
        )
    };
    let kit = Project::new(&["round", "square", "hex", "hex-flat"].map(token).concat()).build();
    assert_can_be_cut(&kit);
    assert_eq!(kit.get("square").colors([(0.6, 0.6)]), [[255, 0, 0]]);
    assert_eq!(kit.get("round").colors([(1.0, 1.0), (10.0, 0.6)]), [[255; 3], [255, 0, 0]]);
    assert_eq!(kit.get("hex").colors([(1.0, 1.0), (0.6, 11.5)]), [[255; 3], [255, 0, 0]]);
    assert_near(kit.get("hex").piece.height, 23.094);
    assert_near(kit.get("hex-flat").piece.width, 23.094);
    assert_eq!(kit.get("hex").piece.shape, "hex");
}

#[test]
fn a_standee_folds_head_to_head() {
    let kit = Project::new("[[standee]]\nid = \"s\"\nsize = \"24x42\"\nbase = \"8mm\"\npiece = [{ name = \"F\", icon = \"🐱\" }]").build();
    let standee = kit.first();
    assert_eq!((standee.piece.width, standee.piece.height), (24.0, 100.0));
    let folds = folds(standee.page);
    assert_eq!(folds.len(), 3);
    for (fold, down) in folds.iter().zip([8.0, 50.0, 92.0]) {
        assert_near(fold.y0 - standee.piece.y, down);
        assert_near(fold.width(), 24.0);
    }
    let [lower, upper] = standee.glyphs()[..] else { panic!("not two faces") };
    // Turned, not mirrored: both of the glyph's axes are reversed.
    assert_eq!((lower.right.x, lower.up.y, upper.right.x, upper.up.y), (1.0, -1.0, -1.0, 1.0));
    assert_near(lower.at.midpoint(upper.at).y, standee.piece.y + 50.0);
    assert!(lower.at.y > standee.piece.y + 71.0, "the name is at the foot");
}

#[test]
fn a_board_that_fills_its_page_is_not_cut() {
    for size in ["287x190", "page", "page-landscape"] {
        let kit = Project::new(&format!("[[board]]\nid = \"b\"\nsize = \"{size}\"\nname = \"B\""))
            .build();
        assert!(marks(kit.first().page).is_empty());
        assert_eq!(kit.first().page.width, if size == "page" { 210.0 } else { 297.0 });
        assert_can_be_cut(&kit);
    }
}

#[test]
fn a_board_too_long_for_its_marks_gets_a_warning() {
    let project = Project::new("[[board]]\nid = \"b\"\nsize = \"285x60\"");
    assert_has(&project.warnings(&[]), &["warning", "no room for crop marks", "cards.toml:3"]);
}

#[test]
fn the_footer_is_in_the_games_language_with_a_true_ruler() {
    for (game, note) in [
        ("title = \"Duel\"", "Duel·Spells·1/1·printat100%"),
        ("title = \"决斗\"", "决斗·Spells·1/1·请按100%比例打印"),
        ("title = \"Duell\"\nlanguage = \"de-AT\"", "mit100%drucken"),
    ] {
        let kit = Project::new(&format!(
            "[game]\n{game}\n[[deck]]\nid = \"s\"\ntitle = \"Spells\"\ncard = [{{ name = \"A\" }}]"
        ))
        .build();
        let page = &kit.first().page.printed;
        assert_has(
            &squeezed(&page.glyphs.iter().map(|glyph| &*glyph.text).collect::<String>()),
            &[note, "50mm"],
        );
        let ruler = page.strokes.last().unwrap();
        assert_near(cropmark_testing::kurbo::Shape::bounding_box(&ruler.path).width(), 50.0);
    }
}

#[test]
fn a_long_title_keeps_the_footer_on_the_paper() {
    let title = "Very long title ".repeat(30);
    assert_can_be_cut(
        &Project::new(&format!(
            "[game]\ntitle = \"{title}\"\n[[deck]]\nid = \"s\"\ncard = [{{ name = \"A\" }}]"
        ))
        .build(),
    );
}

#[test]
fn a_long_sheet_runs_on_and_loses_nothing() {
    let rows: String = (0..90).map(|row| format!("[\"r{row};\", \"x\"],")).collect();
    let words: String = (0..900).map(|word| format!("w{word}; ")).collect();
    let game = format!(
        "[[sheet]]\nid = \"s\"\n[[sheet.block]]\nheading = \"Table\"\ntable = [[\"Head\", \"B\"], {rows}]\n[[sheet.block]]\ntext = \"{words}\"\n[[sheet.block]]\nnew_page = true\nheading = \"Last\"\nbullets = [\"end\"]"
    );
    let kit = Project::new(&game).build();
    assert_eq!(kit.files[0].path, "plain-paper.pdf");
    let pages: Vec<String> = kit.placed().iter().map(|page| page.text()).collect();
    assert!(pages[1].starts_with("HeadB") && pages[2].starts_with("HeadB"), "the head is repeated");
    assert_eq!(pages.last().unwrap(), "Lastend");
    let expected: String = (0..90).map(|row| format!("r{row};x")).collect();
    assert_eq!(
        pages.concat().replace("HeadB", ""),
        format!("Table{expected}{}Lastend", squeezed(&words))
    );
    for page in kit.placed() {
        assert!(
            page.glyphs().iter().all(|glyph| glyph.at.y < page.piece.y + page.piece.height - 8.0)
        );
    }
    assert_can_be_cut(&kit);
}

#[test]
fn a_heading_stays_with_what_follows_it() {
    for lines in 34..46 {
        let filler = vec!["x"; lines].join("<br>");
        let kit = Project::new(&format!("[[sheet]]\nid = \"s\"\nblock = [{{ text = \"{filler}\" }}, {{ heading = \"H\" }}, {{ numbered = [\"a\", \"b\"] }}]")).build();
        assert!(kit.placed().iter().any(|page| page.text().contains("H1a")), "after {lines} lines");
    }
}

#[test]
fn a_one_page_sheet_shrinks_and_then_fails() {
    let sheet = |lines| {
        Project::new(&format!(
            "[[sheet]]\nid = \"s\"\none_page = true\ntext = \"{}\"",
            vec!["x"; lines].join("<br>")
        ))
    };
    let kit = sheet(60).build();
    assert_eq!((kit.sheets(), kit.first().lines().len()), (vec![1], 60));
    sheet(120).fails_with(&["sheet \"s\"", "does not fit even at 6 pt", "cards.toml:4"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_sizes_can_be_cut(
        lots in prop::collection::vec((12.0..135.0f32, 12.0..190.0f32, 1..14usize, any::<bool>()), 1..6),
        paper in prop::sample::select(vec!["a4", "letter", "a3", "180x260mm"]),
    ) {
        let deck = |(index, (width, height, count, is_round)): (usize, &(f32, f32, usize, bool))| {
            let shape = if *is_round { "round" } else { "square" };
            format!("[[deck]]\nid = \"{index}\"\nshape = \"{shape}\"\nsize = \"{width}x{height}\"\ncard = [{{ count = {count} }}]\n")
        };
        let project = Project::new(&lots.iter().enumerate().map(deck).collect::<String>()).with("templates/card.toml", "face.fill = \"pink\"");
        let kit = project.build_with(&["--paper", paper]);
        assert_can_be_cut(&kit);
        for (index, lot) in lots.iter().enumerate() {
            prop_assert_eq!(kit.count(&index.to_string()), lot.2);
        }
        for piece in kit.placed().iter().map(|placed| placed.piece) {
            let (width, height, ..) = lots[piece.component.parse::<usize>().unwrap()];
            let (across, down) = if piece.rotation == 0 { (width, height) } else { (height, width) };
            assert_near(piece.width, across.into());
            assert_near(piece.height, down.into());
        }
    }
}

#[test]
fn a_centred_sheet_that_runs_on_loses_no_line() {
    let template = "face = { justify = \"center\", padding = 9 }\nbox.a = { for = \"n in 150\", text = \"{{ n }};\" }";
    let kit = Project::new("[[sheet]]\nid = \"s\"").with("templates/sheet.toml", template).build();
    let text: String = kit.placed().iter().map(|page| page.text()).collect();
    assert_eq!(text, (0..150).map(|n| format!("{n};")).collect::<String>());
}

#[test]
fn a_row_of_a_table_may_be_joined_from_lists() {
    let game =
        "[[sheet]]\nid = \"s\"\nblock = [{ table = [\"{{ ['a'] + ['b'] * 2 }}\", [1, 2, 3]] }]";
    assert_eq!(Project::new(game).build().first().text(), "abb123");
}
