//! The two games in the repository.

mod edits;
mod variables;

use crate::support::geometry::{assert_can_be_cut, folds, marks};
use crate::support::{Kit, Project, assert_has, kit_of, squeezed};

fn counts<const N: usize>(kit: &Kit, components: [&str; N]) -> [usize; N] {
    components.map(|component| kit.count(component))
}

fn cards(game: &toml::Table) -> impl Iterator<Item = &toml::Value> {
    game["deck"].as_array().unwrap().iter().flat_map(|deck| deck["card"].as_array().unwrap())
}

fn id(card: &toml::Value) -> &str {
    card.get("id").unwrap_or(&card["name"]).as_str().unwrap()
}

/// The stretches of a text that are outside its expressions.
fn literals(text: &toml::Value) -> impl Iterator<Item = &str> {
    text.as_str().unwrap().split("{{").map(|part| part.rsplit("}}").next().unwrap())
}

/// All that is written out in a card's name and text is on that card.
fn assert_cards_are_verbatim(project: &Project, kit: &Kit) {
    let game: toml::Table = project.text("cards.toml").parse().unwrap();
    for card in cards(&game) {
        let printed = kit.get(id(card)).text();
        for text in literals(&card["name"]).chain(literals(&card["text"])) {
            assert_has(&printed, &[&squeezed(&text.replace(|c| c > '\u{ffff}', ""))]);
        }
    }
}

fn assert_is_readable_and_small(kit: &Kit) {
    assert_can_be_cut(kit);
    assert!(
        kit.placed().iter().flat_map(|placed| placed.glyphs()).all(|glyph| glyph.points > 5.99)
    );
    assert!(kit.files.iter().map(|file| file.bytes.len()).sum::<usize>() < 1_500_000);
}

#[test]
fn tide_island() {
    let project = Project::copy_of(".");
    let kit = project.build();
    assert_eq!(kit.sheets(), [10, 3]);
    assert_eq!(
        counts(&kit, ["actions", "tides", "treasures", "monsters", "licenses"]),
        [36, 12, 30, 8, 18]
    );
    assert_eq!(
        counts(&kit, ["standees", "boats", "markers", "map", "reference", "setup"]),
        [6, 6, 32, 1, 1, 1]
    );
    assert_cards_are_verbatim(&project, &kit);
    assert_is_readable_and_small(&kit);
    assert_eq!(folds(kit.get("哈奇").page).len(), 18);
    assert_has(&kit.get("深海鮫").text(), &["凶暴度4", "需掷D6≥4"]);
    assert_has(
        &kit.get("setup").text(),
        &[
            "一套6张（采集×2、跋涉×1",
            "铺15张",
            "剩下15张",
            "取6张，在第3、4、5列各放2只",
            "剩下2张",
        ],
    );

    let value = kit.get("人鱼冠冕");
    assert!(
        value.glyph("5").at.x < value.piece.x + 5.0 && value.glyph("5").at.y < value.piece.y + 8.0
    );
    let map = kit.get("map");
    assert!(marks(map.page).is_empty() && map.page.width > map.page.height);
    let temples: Vec<_> = map
        .glyphs()
        .into_iter()
        .filter(|glyph| glyph.text == "殿" && glyph.at.y > map.piece.y + 13.0)
        .collect();
    assert!((temples[0].at.x - temples[1].at.x).abs() < 10.0, "step 1 is under column 5");
    assert!(map.glyph("由").at.x < temples[1].at.x && map.glyph("此").at.x > temples[1].at.x);
}

#[test]
fn tide_island_agrees_with_itself_after_a_change() {
    let kit = Project::copy_of(".").build_with(&[
        "--set",
        "players=4",
        "--set",
        "carry_limit=7",
        "--set",
        "license_score=9",
        "--set",
        "boat_slots=8",
    ]);
    assert_eq!(counts(&kit, ["actions", "boats"]), [24, 4]);
    assert_has(&kit.get("鼯鼠").text(), &["即8枚"]);
    assert_has(&kit.get("小潮·月夜").text(), &["普通8枚，鼯鼠9枚"]);
    assert_has(&kit.get("讨伐证").text(), &["每张9分"]);
    assert_has(&kit.get("reference").text(), &["7枚（鼯鼠8枚", "每张9分"]);
    assert_has(&kit.get("setup").text(), &["共24张", "按4人份", "每船8个格位"]);
    assert!(kit.get("boats").text().ends_with("12345678"));
}

#[test]
fn both_games_fit_letter_paper_whole() {
    for (game, sheets) in [(".", [10, 3]), ("games/voyage", [22, 1])] {
        let project = Project::copy_of(game);
        let built = project.built(&["--paper", "letter"]);
        assert_eq!(built.warnings.to_string(), "");
        let kit = kit_of(&built.files);
        assert!(kit.placed().iter().all(|placed| placed.piece.tile.is_none()), "{game}");
        assert_eq!(kit.sheets(), sheets);
        assert_is_readable_and_small(&kit);
    }
}

#[test]
fn voyage() {
    let project = Project::copy_of("games/voyage");
    let kit = project.build();
    assert_eq!(kit.sheets(), [22, 1]);
    assert_eq!(
        counts(
            &kit,
            ["helm", "actions", "treasures", "coins", "battle", "faith", "crew", "ship", "rules"]
        ),
        [20, 63, 62, 84, 48, 18, 6, 1, 1]
    );
    assert_cards_are_verbatim(&project, &kit);
    assert_is_readable_and_small(&kit);
    assert!(kit.get("探索").glyph("掷").points > 7.5);
    assert_ne!(kit.get("乌鸦").colors([(1.0, 40.0)]), kit.get("海图").colors([(1.0, 40.0)]));
    assert_has(
        &kit.get("rules").text(),
        &["每人初始血量为5点，四张手牌，3点“战”，20金币。船只耐久度3，与目的地距离为100。"],
    );
    assert_has(&kit.get("ship").text(), &["99100起点101", "1081090123初始4"]);
    assert_has(&kit.get("crew-1").text(), &["012345初始678装备1装备2装备3"]);
}

#[test]
fn voyage_tracks_follow_their_variables() {
    let kit = Project::copy_of("games/voyage").build_with(&[
        "--set",
        "distance=150",
        "--set",
        "hull=5",
        "--set",
        "health=8",
        "--set",
        "hand=6",
    ]);
    assert_has(&kit.get("rules").text(), &["血量为8点，六张手牌", "耐久度5，与目的地距离为150。"]);
    let tiles = kit.placed().into_iter().filter(|placed| placed.piece.id == "ship");
    assert_has(&tiles.map(|tile| tile.text()).collect::<String>(), &["150起点", "159", "5初始6"]);
    assert_has(&kit.get("crew-1").text(), &["78初始91011装备"]);
}
