//! `printed`, `diff` and `build --changed`.

use serde_json::{Value, json};

use crate::support::geometry::assert_can_be_cut;
use crate::support::{Kit, Project, SPELLS, assert_has, repository};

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
        let run = Project::new(SPELLS).run(args);
        assert_eq!(run.status, 1);
        assert_has(&run.stderr, &["cropmark printed", "--since"]);
    }
}

#[test]
fn a_variable_changes_the_card_and_the_sheet_that_show_it() {
    let project = printed(Project::new(SPELLS));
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
fn when_nothing_changed_no_stale_reprint_is_left() {
    let project = Project::new(SPELLS);
    project.build();
    project.ok(&["printed"]);
    project.ok(&["build", "--changed", "--set", "damage=9"]);
    assert_eq!(project.list("out").len(), 9);
    assert_has(&project.ok(&["build", "--changed"]), &["Nothing changed"]);
    assert_eq!(
        project.list("out"),
        ["card-stock.pdf", "credits.txt", "manifest.json", "plain-paper.pdf"]
    );
}

#[test]
fn what_does_not_show_is_no_change() {
    let template = "extends = \"builtin:card\"\n[box.name]\nitalic = true\nbold = false\n";
    let project = printed(Project::new(SPELLS).with("templates/card.toml", template));
    let (spark, wall) =
        (SPELLS.find("[[deck.card]]").unwrap(), SPELLS.rfind("[[deck.card]]").unwrap());
    let sheet = SPELLS.find("[[sheet]]").unwrap();
    let reordered = [
        &SPELLS[..spark],
        &SPELLS[wall..sheet],
        "notes = \"hm\" # why\n",
        &SPELLS[spark..wall],
        &SPELLS[sheet..],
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
fn printed_records_the_last_build_and_building_never_moves_it() {
    let project = Project::new(SPELLS);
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
    let project = printed(Project::new(SPELLS));
    project.edit("cards.toml", "damage = 2", "damage = 3");
    project.ok(&["build", "--only", "spells"]);
    assert_has(&project.ok(&["printed"]), &["--only spells"]);
    assert_eq!(changes(&project, &[]), ["changed rules -1 +1"]);
    assert_eq!(changes(&project, &["--only", "spells"]), [""; 0]);
}

#[test]
fn printed_follows_a_build_to_another_folder() {
    let project = Project::new(SPELLS);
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
        .with("game/cards.toml", SPELLS)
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
        [("<<<<<<< HEAD\nformat = 1", "damaged"), ("format = 99\nnew = true", "upgrade cropmark")]
    {
        let project = Project::new(SPELLS).with("printed.lock", lock);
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
fn a_reprint_since_a_revision_records_only_what_it_swapped() {
    let project = printed(Project::new(SPELLS));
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
    let project = Project::new(SPELLS);
    project.build();
    project.ok(&["printed"]);
    project.ok(&["printed"]);
    let theirs =
        printed(Project::new(&SPELLS.replace("damage = 2", "damage = 3"))).text("printed.lock");
    project.write("printed.lock", &theirs);
    assert_has(&project.run(&["printed"]).stderr, &["would replace a newer record"]);
    assert_eq!(project.text("printed.lock"), theirs);
}

#[test]
fn a_reprint_says_which_flags_it_takes_over_and_how_to_fold() {
    let project = Project::new(&SPELLS.replace("id = \"spells\"", "id = \"spells\"\nback = true"));
    project.ok(&["build", "--backs", "fold", "--save-ink"]);
    project.ok(&["printed"]);
    project.ok(&["build", "--only", "rules", "--paper", "letter"]);
    project.ok(&["printed"]);
    let run = project.run(&["build", "--changed", "--set", "damage=3", "--save-ink=false"]);
    assert_has(
        &run.stdout,
        &["As the kit was printed: --backs fold\n", "fold along the dashed line"],
    );
    assert_has(&run.stderr, &["`rules` was printed with other flags", "--only rules"]);
}
