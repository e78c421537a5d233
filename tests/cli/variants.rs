//! Variants and assertions.

use crate::support::{Project, assert_has};

const GAME: &str = r#"
[game]
title = "Duel"

[vars]
damage = 2

[[deck]]
id = "d"
source = "a.csv"
card = [{ name = "Spark", cost = 1, text = "Deal {{ damage }}." }, { name = "Odd", text = "{{ kit.d.piece.Spark.name }}" }]

[variant.zh]
game.title = "对决"
vars.damage = 3
deck.d.card.Spark = { name = "火花", text = "造成 {{ damage }} 点伤害。" }
deck.d.card.Wall.count = 0
deck.d.add = [{ name = "新" }]
"#;

fn game(more: &str) -> Project {
    Project::new(&format!("{GAME}{more}")).with("a.csv", "name,cost\nWall,9")
}

#[test]
fn a_variant_overrides_variables_and_cards_in_its_own_folder() {
    let project = game("");
    assert_eq!(project.build().placed().len(), 3);
    project.ok(&["build", "--variant", "zh"]);
    let texts: Vec<String> =
        project.kit("out/zh/manifest.json").placed().iter().map(|card| card.text()).collect();
    assert_eq!(texts, ["1火花造成3点伤害。", "Odd火花", "新"]);
    assert_eq!(project.kit("out/manifest.json").get("Spark").text(), "1SparkDeal2.");
    project.ok(&["build", "--variant", "zh", "--set", "damage=8"]);
    assert_has(&project.kit("out/zh/manifest.json").get("Spark").text(), &["造成8点"]);
}

#[test]
fn each_variant_has_its_own_baseline_once_it_is_printed() {
    let project = game("");
    project.ok(&["printed"]);
    assert_has(
        &project.ok(&["diff", "--variant", "zh"]),
        &["without a variant", "name: \"Spark\" → \"火花\"", "removed   Wall"],
    );
    project.ok(&["build", "--variant", "zh"]);
    assert_has(&project.run(&["printed"]).stderr, &["--variant zh"]);
    project.ok(&["printed", "--variant", "zh"]);
    for flags in [&[][..], &["--variant", "zh"]] {
        assert_has(&project.ok(&[&["diff"], flags].concat()), &["Nothing changed"]);
    }
}

#[test]
fn a_variant_cannot_miss_its_target() {
    for (line, expected) in [
        ("vars.damge = 1", "did you mean `damage`?"),
        ("deck.e.count = 1", "the deck `e`"),
        ("deck.d.card.Sprak.cost = 1", "did you mean `Spark`?"),
        ("deck.d.card.Spark.cots = 1", "did you mean `cost`?"),
        ("var.damage = 1", "did you mean `vars`?"),
    ] {
        let run = game(&format!("[variant.x]\n{line}")).run(&["check", "--variant", "x"]);
        assert_eq!(run.status, 1);
        assert_has(&run.stderr, &[expected, "cards.toml:20"]);
    }
    assert_eq!(game("").run(&["build", "--variant", "cn"]).status, 2);
    game("[variant.\"../x\"]").fails_with(&["cannot name a variant"]);
}

#[test]
fn an_assertion_stops_check_and_build_with_its_own_message() {
    let project =
        game("[[assert]]\nthat = \"kit.d.total == 30\"\nmessage = \"The deck has {{ 30 }} cards\"");
    project.fails_with(&["error: The deck has 30 cards", "cards.toml:20", "kit.d.total is 3"]);
    assert_has(&project.ok(&["stats"]), &["3 cards"]);
    let errors =
        game("[[assert]]\neach = \"d\"\nthat = \"cost <= 7\"\nmessage = \"No cost above 7\"")
            .fails_with(&["\"Wall\"", "No cost above 7", "a.csv:2", "cost is 9"]);
    assert_has(&errors, &["1 error;"]);
    game("[[assert]]\neach = \"d\"\nthat = \"cots <= 7\"").fails_with(&["did you mean `cost`?"]);
}

#[test]
fn the_tide_game_has_a_four_player_variant_and_guards_its_set_up() {
    let project = Project::copy_of(".");
    project.ok(&["build", "--variant", "four-players"]);
    let kit = project.kit("out/four-players/manifest.json");
    assert_eq!((kit.count("actions"), kit.count("boats")), (24, 4));
    let project = Project::copy_of(".");
    project.edit("cards.toml", "rows = 3", "rows = 7");
    project.edit("cards.toml", "rounds = 6", "rounds = 13");
    project.fails_with(&["宝物卡不够铺满地图", "每轮要翻 1 张潮汐卡"]);
    let project = Project::copy_of(".");
    project.edit("cards.toml", "count = 18", "count = 19");
    project.fails_with(&["讨伐证应共 18 张", "1 error;"]);
}

#[test]
fn the_voyage_variants_change_only_what_they_mean_to() {
    let project = Project::copy_of("games/voyage");
    project.ok(&["printed"]);
    let changed = |variant| {
        project.ok(&["build", "--changed", "--variant", variant]);
        let kit = project.kit(&format!("out/{variant}/changed-manifest.json"));
        (
            kit.sheets(),
            kit.placed().iter().map(|piece| piece.piece.id.as_str()).collect::<Vec<_>>().join(" "),
        )
    };
    assert_eq!(changed("sturdy-ship"), (vec![1, 1], "ship rules".into()));
    assert_eq!(
        changed("corrected"),
        (vec![1], "怪物 败血 决斗 决斗 决斗 熔炉 三叉戟 船锚 锁链".into())
    );
}

#[test]
fn an_assertion_ranks_numbers_only() {
    let run = |cost| {
        Project::card(&format!("cost = \"{cost}\"\n[[assert]]\neach = \"d\"\nthat = \"cost <= 7\""))
            .run(&["check"])
    };
    assert_eq!(["X", "+1", "+9", "8,5"].map(|cost| run(cost).status), [0, 0, 1, 0]);
    assert_eq!(run("X").stderr, "");
    assert_has(&run("8,5").stderr, &["passes over it"]);
}
