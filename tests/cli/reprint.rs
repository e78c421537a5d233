//! `printed`, `diff` and `build --changed`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::geometry::assert_can_be_cut;
use crate::support::{Kit, Project, assert_has, repository};

const GAME: &str = r#"
[vars]
damage = 2
copies = 3

[[deck]]
id = "spells"

[[deck.card]]
name = "Spark"
count = "{{ copies }}"
type = "a"
text = "Deal {{ damage }}."

[[deck.card]]
name = "Wall"
count = 4
type = "k"
cost = 2

[[sheet]]
id = "rules"
block = [{ text = "Spark deals {{ damage }}." }]
"#;

fn printed(project: Project) -> Project {
    project.ok(&["printed"]);
    project
}

/// Each change as "kind name -out +in".
fn changes(project: &Project, flags: &[&str]) -> Vec<String> {
    let diff = project.json(&[&["diff"], flags].concat());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |change: &Value| {
        format!(
            "{} {} -{} +{}",
            text(&change["change"]),
            text(&change["name"]),
            change["take_out"],
            change["put_in"]
        )
    };
    diff["changes"].as_array().unwrap().iter().map(line).collect()
}

fn reprint(project: &Project) -> Kit {
    project.ok(&["build", "--changed"]);
    project.kit("out/changed-manifest.json")
}

#[test]
fn without_a_baseline_it_says_how_to_make_one() {
    for args in [&["diff"][..], &["build", "--changed"]] {
        let run = Project::new(GAME).run(args);
        assert_eq!(run.status, 1);
        assert_has(&run.stderr, &["cropmark printed", "--since"]);
    }
}

#[test]
fn a_variable_changes_the_card_and_the_sheet_that_show_it() {
    let project = printed(Project::new(GAME));
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let diff = project.json(&["diff"]);
    assert_eq!(
        diff["changes"][0],
        json!({
            "component": "spells", "id": "Spark", "name": "Spark", "change": "changed",
            "old_count": 3, "new_count": 3, "take_out": 3, "put_in": 3,
            "fields": [{"field": "text", "old": "Deal 2.", "new": "Deal 3."}],
            "causes": [{"kind": "variable", "name": "damage", "old": 2, "new": 3}],
        })
    );
    assert_eq!(diff["changes"][1]["fields"][0]["field"], "block[0].text");
    assert_has(
        &project.ok(&["diff"]),
        &[
            "changed   Spark ×3",
            "text: \"Deal 2.\" → \"Deal 3.\"",
            "because of the variable damage: 2 → 3",
        ],
    );

    let kit = reprint(&project);
    assert_eq!(
        (kit.sheets(), kit.count("spells"), kit.get("rules").text()),
        (vec![1, 1], 3, "Sparkdeals3.".into())
    );
    assert_can_be_cut(&kit);
    assert_has(
        &project.text("out/changes.md"),
        &["## Take out 4 pieces", "- [ ] 3 × Spark — spells", "## Put in 4 pieces"],
    );
}

#[test]
fn a_raised_count_prints_the_extra_copies_and_a_lowered_one_nothing() {
    let project = printed(Project::new(GAME));
    project.edit("cards.toml", "count = 4", "count = 1");
    assert!(reprint(&project).files.is_empty());
    assert_has(&project.text("out/changes.md"), &["3 × Wall"]);
    project.edit("cards.toml", "copies = 3", "copies = 5");
    assert_eq!(changes(&project, &[]), ["recounted Spark -0 +2", "recounted Wall -3 +0"]);
    assert_eq!(project.json(&["diff"])["changes"][0]["causes"][0]["name"], "copies");
    assert_eq!(reprint(&project).placed().len(), 2);
    project.edit("cards.toml", "count = 1", "count = 0");
    assert_eq!(changes(&project, &[])[1], "removed Wall -4 +0");
}

#[test]
fn when_nothing_changed_no_stale_reprint_is_left() {
    let project = Project::new(GAME);
    project.build();
    project.ok(&["printed"]);
    project.ok(&["build", "--changed", "--set", "damage=9"]);
    assert_eq!(project.list("out").len(), 7);
    assert_has(&project.ok(&["build", "--changed"]), &["Nothing changed"]);
    assert_eq!(project.list("out"), ["card-stock.pdf", "manifest.json", "plain-paper.pdf"]);
}

#[test]
fn what_does_not_show_is_no_change() {
    let template = "extends = \"builtin:card\"\n[box.name]\nitalic = true\nbold = false\n";
    let project = printed(Project::new(GAME).with("templates/card.toml", template));
    let (spark, wall) = (GAME.find("[[deck.card]]").unwrap(), GAME.rfind("[[deck.card]]").unwrap());
    let sheet = GAME.find("[[sheet]]").unwrap();
    let reordered = [
        &GAME[..spark],
        &GAME[wall..sheet],
        "notes = \"hm\" # why\n",
        &GAME[spark..wall],
        &GAME[sheet..],
    ]
    .concat();
    let moved = Project::empty()
        .with(
            "elsewhere/cards.toml",
            format!("[print]\npaper = \"letter\"\nrevision = \"v2\"\n{reordered}")
                .replace("cost = 2", "cost = 2.0")
                .replace('\n', "\r\n"),
        )
        .with(
            "elsewhere/templates/card.toml",
            "# Mine\nextends = 'builtin:card'\nbox.name = { bold = false, italic = true }",
        )
        .with("elsewhere/printed.lock", project.text("printed.lock").replace('\n', "\r\n"));
    assert_eq!(changes(&moved, &["elsewhere"]), [""; 0]);
}

#[test]
fn a_lock_from_the_first_release_still_matches() {
    let fixture = repository().join("tests/fixtures/format-1");
    assert_has(&Project::empty().ok(&["diff", fixture.to_str().unwrap()]), &["Nothing changed"]);
}

#[test]
fn a_new_type_leaves_the_colours_on_the_table_alone() {
    let project = printed(Project::new(GAME));
    let color = |kit: Kit| kit.get("Spark").colors([(8.0, 8.0)]);
    let before = color(project.build());
    // "W" sorts before "a", and asks for the same colour.
    project.edit(
        "cards.toml",
        "[[sheet]]",
        "[[deck.card]]\nname = \"New\"\ntype = \"W\"\n[[sheet]]",
    );
    assert_eq!(changes(&project, &[]), ["added New -0 +1"]);
    assert_eq!(color(project.build()), before);
    std::fs::remove_file(project.path("printed.lock")).unwrap();
    assert_ne!(color(project.build()), before);
}

#[test]
fn templates_pictures_icons_and_totals_are_causes() {
    let svg = |color| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><rect width='1' height='1' fill='{color}'/></svg>"
        )
    };
    let cards = "name = \"A\"\nicon = \"a.svg\"\n[[deck.card]]\nname = \"B\"\ntemplate = \"b\"\n[[deck.card]]\nname = \"C\"\ntext = \"<icon=c>\"\n[icons]\nc = \"🐱\"";
    let project = printed(
        Project::card(cards)
            .with("a.svg", svg("red"))
            .with("templates/b.toml", "face.text = \"{{ component.total }}\"\nface.padding = 3"),
    );
    let causes = |edit: (&str, &str, &str)| {
        project.edit(edit.0, edit.1, edit.2);
        let diff = project.json(&["diff"]);
        project.edit(edit.0, edit.2, edit.1);
        let changed = diff["changes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|change| change["change"] == "changed");
        changed
            .map(|change| {
                json!([change["id"], change["causes"][0]["kind"], change["causes"][0]["name"]])
            })
            .collect::<Value>()
    };
    assert_eq!(causes(("a.svg", "red", "blue")), json!([["A", "image", "a.svg"]]));
    assert_eq!(
        causes(("templates/b.toml", "= 3", "= 4")),
        json!([["B", "template", "templates/b.toml"]])
    );
    assert_eq!(causes(("cards.toml", "🐱", "🐶")), json!([["C", "icon", "c"]]));
    assert_eq!(
        causes(("cards.toml", "\"A\"", "\"A\"\ncount = 2")),
        json!([["B", "value", "kit.d.total"]])
    );
}

#[test]
fn pieces_without_a_distinct_identity_are_matched_by_content() {
    let project = printed(Project::card(
        "text = \"x\"\n[[deck.card]]\ntext = \"y\"\n[[deck.card]]\nname = \"N\"\ncost = 1\n[[deck.card]]\nname = \"N\"\ncost = 2",
    ));
    project.edit("cards.toml", "text = \"x\"", "text = \"w\"\n[[deck.card]]\ntext = \"x\"");
    project.edit("cards.toml", "cost = 1", "cost = 3");
    assert_eq!(
        changes(&project, &[]),
        ["added the card with text w -0 +1", "changed N (cost 3) -1 +1"]
    );
    assert_has(&project.ok(&["build", "--changed"]), &["Take out 1 piece:\n  1 × N (cost 1)"]);
}

#[test]
fn printed_records_the_last_build_and_building_never_moves_it() {
    let project = Project::new(GAME);
    assert_has(&project.ok(&["printed"]), &["the files as they stand", "8 pieces in 2 components"]);
    let lock = project.text("printed.lock");
    for damage in ["damage=7", "damage=5"] {
        project.ok(&["build", "--set", damage]);
    }
    assert_eq!(project.text("printed.lock"), lock);

    project.edit("cards.toml", "cost = 2", "cost = 3");
    let run = project.run(&["printed"]);
    assert_has(&run.stdout, &["the last build", "--set damage=5"]);
    assert_has(&run.stderr, &["warning", "edited since"]);
    assert_eq!(changes(&project, &["--set", "damage=5"]), ["changed Wall -4 +4"]);

    project.ok(&["build", "--changed"]);
    assert_eq!(project.run(&["printed"]).stderr, "");
    assert_eq!(changes(&project, &[]), [""; 0]);
}

#[test]
fn a_partial_build_updates_only_its_own_pieces() {
    let project = printed(Project::new(GAME));
    project.edit("cards.toml", "damage = 2", "damage = 3");
    project.ok(&["build", "--only", "spells"]);
    assert_has(&project.ok(&["printed"]), &["--only spells"]);
    assert_eq!(changes(&project, &[]), ["changed rules -1 +1"]);
    assert_eq!(changes(&project, &["--only", "spells"]), [""; 0]);
}

#[test]
fn printed_follows_a_build_to_another_folder() {
    let project = Project::new(GAME);
    project.build();
    project.ok(&["build", "--out", "usb", "--set", "damage=4"]);
    assert_has(&project.ok(&["printed"]), &["usb", "damage=4"]);
    project.build();
    assert!(!project.ok(&["printed"]).contains("damage"));
    assert_has(&project.ok(&["printed", "--out", "usb"]), &["damage=4"]);
}

#[test]
fn a_git_revision_can_be_the_baseline() {
    let project = Project::empty()
        .with("game/cards.toml", GAME)
        .with("game/templates/card.toml", "extends = \"builtin:card\"");
    project.commit();
    assert_eq!(changes(&project, &["game", "--since", "HEAD"]), [""; 0]);
    project.edit("game/cards.toml", "cost = 2", "cost = 1");
    assert_eq!(changes(&project, &["game", "--since", "HEAD"]), ["changed Wall -4 +4"]);
    project.ok(&["build", "game", "--changed", "--since", "HEAD"]);
    assert_eq!(project.kit("game/out/changed-manifest.json").placed().len(), 4);
    for revision in ["--since=nope", "--since=--output=x"] {
        assert_has(&project.run(&["diff", "game", revision]).stderr, &["cannot find the revision"]);
    }
}

#[test]
fn a_damaged_or_newer_lock_is_never_overwritten() {
    for (lock, message) in
        [("<<<<<<< HEAD\nformat = 1", "damaged"), ("format = 2\nnew = true", "upgrade cropmark")]
    {
        let project = Project::new(GAME).with("printed.lock", lock);
        for command in ["printed", "diff"] {
            let run = project.run(&[command]);
            assert_eq!(run.status, 1);
            assert_has(&run.stderr, &[message, "printed.lock:1"]);
        }
        assert_eq!(project.text("printed.lock"), lock);
        assert_has(&project.run(&["build"]).stderr, &["warning"]);
    }
}

#[test]
fn the_revision_mark_is_on_every_piece_of_both_games() {
    for game in [".", "games/voyage"] {
        let project = Project::copy_of(game);
        assert_eq!(project.run(&["build", "--revision", "v2"]).stderr, "");
        assert!(
            project
                .kit("out/manifest.json")
                .placed()
                .iter()
                .all(|piece| piece.text().ends_with("v2"))
        );
    }
}

#[test]
fn card_text_stays_text_in_the_swap_list() {
    let project = printed(Project::new(GAME));
    project.edit("cards.toml", "\"Wall\"", "\"*[x](y)* <img>\"");
    project.ok(&["build", "--changed"]);
    assert_has(&project.text("out/changes.md"), &[r"\*\[x\](y)\* \<img\>"]);
}

fn deck(cards: &[(Option<u8>, u8, u8)]) -> String {
    let card = |(name, text, count): &(Option<u8>, u8, u8)| {
        format!(
            "{{ {}text = \"t{text}\", count = {count} }},",
            name.map(|name| format!("name = \"n{name}\", ")).unwrap_or_default()
        )
    };
    format!("[[deck]]\nid = \"d\"\ncard = [{}]", cards.iter().map(card).collect::<String>())
}

fn tally(kit: &Kit) -> BTreeMap<String, usize> {
    let mut tally = BTreeMap::new();
    kit.placed().iter().for_each(|card| *tally.entry(card.text()).or_default() += 1);
    tally
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_reprint_is_exactly_what_the_table_lacks(
        decks in prop::array::uniform2(prop::collection::vec((prop::option::of(0..2u8), 0..3u8, 1..4u8), 1..7)),
    ) {
        let project = Project::new(&deck(&decks[0]));
        let old = tally(&project.build());
        project.ok(&["printed"]);
        project.write("cards.toml", deck(&decks[1]));
        let new = tally(&project.build());
        prop_assume!(old != new);
        let lacking = |have: &BTreeMap<String, usize>, want: &BTreeMap<String, usize>| -> BTreeMap<String, usize> {
            let lacking = want.iter().map(|(card, count)| (card.clone(), count.saturating_sub(*have.get(card).unwrap_or(&0))));
            lacking.filter(|(_, count)| *count > 0).collect()
        };
        prop_assert_eq!(tally(&reprint(&project)), lacking(&old, &new));
        prop_assert_eq!(&project.json(&["diff"])["take_out"], &json!(lacking(&new, &old).values().sum::<usize>()));
    }
}

#[test]
fn a_reprint_since_a_revision_records_only_what_it_swapped() {
    let project = printed(Project::new(GAME));
    project.edit("cards.toml", "damage = 2", "damage = 3");
    project.commit();
    project.edit("cards.toml", "cost = 2", "cost = 1");
    assert_has(
        &project.run(&["build", "--changed", "--since", "HEAD"]).stderr,
        &["leaves out 2 changes"],
    );
    assert_eq!(project.run(&["printed"]).stderr, "");
    assert_eq!(changes(&project, &[]), ["changed Spark -3 +3", "changed rules -1 +1"]);
}

#[test]
fn an_old_build_never_replaces_a_newer_lock() {
    let project = Project::new(GAME);
    project.build();
    project.ok(&["printed"]);
    project.ok(&["printed"]);
    let theirs =
        printed(Project::new(&GAME.replace("damage = 2", "damage = 3"))).text("printed.lock");
    project.write("printed.lock", &theirs);
    assert_has(&project.run(&["printed"]).stderr, &["would replace a newer record"]);
    assert_eq!(project.text("printed.lock"), theirs);
}

#[test]
fn a_box_counts_only_for_the_pieces_that_have_it() {
    let template = "extends = \"builtin:card\"\nbox.badge = { if = \"cost\", text = \"!\", color = \"red\" }\n";
    let project = printed(Project::new(GAME).with("templates/card.toml", template));
    project.edit("templates/card.toml", "red", "blue");
    assert_eq!(changes(&project, &[]), ["changed Wall -4 +4"]);
    project.write("templates/card.toml", format!("{template}box.type.if = \"type == 'k'\""));
    assert_eq!(changes(&project, &[])[0], "changed Spark -3 +3");
}

#[test]
fn the_swap_list_tells_lookalikes_apart() {
    let project = printed(Project::new(
        "[[token]]\nid = \"t\"\npiece = [{ value = 1 }, { value = 1, color = \"red\" }]",
    ));
    project.edit("cards.toml", "{ value = 1 }, ", "");
    assert_eq!(changes(&project, &[]), ["removed the token with value 1, no color -1 +0"]);
}

#[test]
fn a_long_list_of_pieces_is_recorded_briefly_and_still_shows_a_change() {
    let deck = "[[deck]]\nid = \"d\"\ncombine.name = \"{{ range(300) }}\"\n";
    let project = printed(
        Project::new(&format!(
            "{deck}[[token]]\nid = \"t\"\npiece = [{{ id = \"n\" }}]\ntemplate = \"n\""
        ))
        .with("templates/n.toml", "face.padding = 5\nbox.a.text = \"{{ kit.d.pieces | length }}\""),
    );
    assert!(!project.text("printed.lock").contains("kit.d.piece.299"));
    project.edit("cards.toml", "300", "301");
    assert_eq!(project.json(&["diff"])["put_in"], 2);
}
