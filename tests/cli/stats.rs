//! `stats`.

use serde_json::json;

use crate::support::{Project, assert_has};

const GAME: &str = r#"
[[deck]]
id = "d"
data_only = ["rarity"]
card = [
  { name = "A", count = 6, type = "attack", cost = 1, rarity = "common" },
  { name = "B", count = 2, type = "attack", cost = 3 },
  { name = "C", count = 2, type = "heal", cost = "X" },
  { name = "D", count = 0, type = "draft", cost = 9 },
]
"#;

#[test]
fn every_figure_counts_copies() {
    let stats = Project::new(GAME).json(&["stats", "--by", "type,rarity"]);
    let deck = &stats["decks"][0];
    assert_eq!(
        (&deck["total"], &deck["distinct"], &deck["before"]),
        (&json!(10), &json!(3), &json!(null))
    );
    assert_eq!(
        deck["breakdowns"]["type"],
        json!([{"value": "attack", "count": 8}, {"value": "heal", "count": 2}])
    );
    assert_eq!(
        deck["breakdowns"]["rarity"],
        json!([{"value": "common", "count": 6}, {"value": null, "count": 4}])
    );
    let curve = json!({"mean": 1.5, "min": 1.0, "max": 3.0, "other": 2, "values": [{"value": 1.0, "count": 6}, {"value": 3.0, "count": 2}]});
    assert_eq!(deck["curves"], json!({"cost": curve}));
}

#[test]
fn odds_are_exact() {
    let odds = |flags: &[&str]| {
        Project::new(GAME).json(&[&["stats"], flags].concat())["decks"][0]["odds"]["fraction"]
            .clone()
    };
    assert_eq!(odds(&["--draw", "3", "--match", "type=heal"]), "8/15");
    assert_eq!(odds(&["--draw", "3", "--match", "type == 'heal'", "--at-least", "2"]), "1/15");
    assert_eq!(odds(&["--draw", "2", "--match", "cost > 1", "--at-least", "2"]), "1/45");
    assert_eq!(odds(&["--draw", "1", "--match", "rarity == 'common'"]), "3/5");
    assert_eq!(odds(&["--draw", "11", "--match", "type=heal"]), json!(null));
}

#[test]
fn with_a_baseline_before_and_after_stand_side_by_side() {
    let project = Project::new(GAME);
    project.ok(&["printed"]);
    project.edit("cards.toml", "count = 6", "count = 2");
    let text = project.ok(&["stats", "--draw", "1", "--match", "type=heal"]);
    assert_has(
        &text,
        &[
            "10 cards → 6 cards",
            "cost: mean 1.50 → 2.00",
            "1        6 ██████ →   2 ██\n",
            "20.00% (1/5; 2 match) → 33.33% (1/3; 2 match)",
        ],
    );
    assert_eq!(
        project.json(&["stats", "--by", "rarity"])["decks"][0]["before"]["breakdowns"]["rarity"][0]
            ["count"],
        6
    );
}

#[test]
fn an_unknown_field_is_named() {
    for flags in [
        &["--by", "tpye"][..],
        &["--draw", "1", "--match", "tpye=a"],
        &["--draw", "1", "--match", "tpye == 'a'"],
    ] {
        let run = Project::new(GAME).run(&[&["stats"], flags].concat());
        assert_ne!(run.status, 0);
        assert_has(&run.stderr, &["did you mean `type`?"]);
    }
}

#[test]
fn a_value_that_no_card_has_gets_a_warning() {
    let warnings =
        |condition| Project::new(GAME).run(&["stats", "--draw", "2", "--match", condition]).stderr;
    for condition in ["type=atack", "cost > 0 and type == 'Attack'"] {
        assert_has(&warnings(condition), &["warning: no card has", "did you mean `attack`?"]);
    }
    assert_has(&warnings("type=draft"), &["use one of: attack, heal"]);
    assert_eq!(["type=Attack", "cost=3.0", "'tack' in type"].map(warnings), [""; 3]);
}
