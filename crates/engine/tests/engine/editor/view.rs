//! The kit, and what has changed in it.

use cropmark_engine::Options;
use cropmark_engine::unstable::Job;
use serde_json::{Value, json};

use super::{Sitting, each, list, pieces};
use crate::support::{GAMES, Project, SPELLS, assert_has};

#[test]
fn an_empty_folder_has_no_game() {
    let mut sitting = Sitting::at(Project::empty());
    let view = sitting.view();
    assert_eq!((&view["hasGame"], &view["problems"]), (&json!(false), &json!([])));
    sitting.project.write("cards.toml", SPELLS);
    let view = sitting.view();
    assert_eq!((&view["hasGame"], &view["changes"]), (&json!(true), &json!(0)));
    assert_eq!(each(&view["components"], "kind"), json!(["card", "sheet"]));
    assert_eq!(each(&view["components"], "total"), json!([7, 1]));
    assert_eq!(each(pieces(&view), "name"), json!(["Spark", "Wall"]));
}

#[test]
fn every_piece_of_our_games_looks_the_same_alone_as_in_the_kit() {
    for game in GAMES {
        let mut sitting = Sitting::at(Project::copy_of(game));
        let view = sitting.view();
        assert!(!list(&each(&view["problems"], "isError")).contains(&json!(true)), "{game}");
        for component in list(&view["components"]) {
            let index = list(&component["pieces"]).len() - 1;
            let alone = sitting.piece(component["id"].as_str().unwrap(), index);
            let among = &component["pieces"][index];
            assert_eq!(alone["front"]["pictures"], among["front"], "{game} {}", component["id"]);
            assert_eq!(alone["back"]["pictures"][0], among["back"]);
            assert_eq!(alone["front"]["boxes"][0]["name"], "face");
            assert_has(&sitting.svg(&among["front"][0]), &["<svg"]);
        }
    }
}

#[test]
fn words_hold_what_only_a_template_prints() {
    let view = Sitting::at(Project::copy_of(".")).view();
    let boards = list(&view["components"]).iter().filter(|component| component["kind"] == "board");
    assert_has(
        &String::from_iter(boards.map(|board| each(&board["pieces"], "words").to_string())),
        &["浅滩"],
    );
    let template = "[box.a]\ntext = '{{ name }} of the deep'\n[box.b]\ntext = '潮间带的浅滩上有贝壳'\nwidth = '4.2em'";
    let view = Sitting::at(Project::templated(template, "name = 'Eel'")).view();
    assert_has(
        pieces(&view)[0]["words"].as_str().unwrap(),
        &["Eel of the deep", "潮间带的浅滩上有贝壳"],
    );
}

#[test]
fn without_a_lock_changes_count_from_the_start() {
    let mut sitting =
        Sitting::new(&SPELLS.replace("id = \"spells\"", "id = \"spells\"\nback = \"🎲\""));
    let start = sitting.view();
    assert_eq!(start["baseline"]["kind"], "start");
    for damage in 2..6 {
        sitting.change(&format!("damage = {damage}"), &format!("damage = {}", damage + 1));
        sitting.view();
    }
    let view = sitting.view();
    let (change, old) = (&pieces(&view)[0]["change"], &pieces(&start)[0]);
    assert_eq!((&view["changes"], &pieces(&view)[1]["change"]), (&json!(2), &Value::Null));
    assert_eq!((&change["kind"], &change["earlier"]), (&json!("changed"), &old["front"]));
    assert_has(&change["details"].to_string(), &["damage: 2 → 6"]);
    assert_has(&sitting.svg(&old["front"][0]), &["<svg"]);

    sitting.change("damage = 6", "damage = 2");
    assert_eq!(sitting.view()["changes"], 0);
    sitting.change("🎲", "🐉");
    assert_eq!(pieces(&sitting.view())[0]["change"]["earlier"][1], old["back"]);
}

#[test]
fn pieces_that_come_go_or_are_recounted_are_marked() {
    let mut sitting = Sitting::new(SPELLS);
    let start = sitting.view();
    sitting.change("copies = 3", "copies = 5");
    sitting.change("Wall", "Moat");
    let view = sitting.view();
    assert_eq!(each(pieces(&view), "index"), json!([0, 1, null]));
    let changes = each(pieces(&view), "change");
    assert_eq!(each(&changes, "label"), json!(["recounted ×3 → ×5", "added ×4", "removed ×4"]));
    assert_eq!(each(&changes, "earlier"), json!([[], [], pieces(&start)[1]["front"]]));

    // One that is left out for now can still be seen and edited.
    sitting.change("copies = 5", "copies = 0");
    let spare = &sitting.view()["components"][0]["pieces"][0];
    assert_eq!((&spare["count"], &spare["front"]), (&json!(0), &pieces(&start)[0]["front"]));
    assert_eq!(spare["change"]["kind"], "removed");
}

#[test]
fn a_kit_that_was_printed_without_ink_is_edited_in_colour() {
    let mut sitting = Sitting::new(SPELLS);
    let in_color = sitting.view();
    sitting.project.print(&["--save-ink"]);
    sitting.restart();
    assert_eq!(sitting.view()["components"], in_color["components"]);
    sitting.project.write("templates/card.toml", "extends = 'builtin:card'\nface.fill = 'red'");
    assert_eq!(pieces(&sitting.view())[0]["change"]["earlier"], pieces(&in_color)[0]["front"]);
}

#[test]
fn the_start_is_before_the_first_edit_even_if_nobody_looked() {
    let mut sitting = Sitting::new(SPELLS);
    let edit = json!({ "kind": "setting", "key": "vars.damage", "text": "3" });
    sitting.ask("edit", json!({ "edit": edit }));
    assert_eq!(sitting.view()["changes"], 2);
    sitting.ask("undo", json!({}));
    assert_eq!(sitting.view()["changes"], 0);
}

#[test]
fn the_earlier_picture_comes_from_the_lock_or_from_a_revision() {
    let mut sitting = Sitting::new(SPELLS);
    sitting.project.print(&[]);
    let printed = sitting.view();
    assert_eq!(printed["baseline"], json!({ "kind": "printed", "name": "printed.lock" }));
    let earlier = |sitting: &mut Sitting| pieces(&sitting.view())[0]["change"]["earlier"].clone();
    sitting.change("damage = 2", "damage = 3");
    sitting.restart();
    assert_eq!(earlier(&mut sitting), pieces(&printed)[0]["front"]);
    assert_eq!(sitting.view()["changes"], sitting.project.changes().len());

    sitting.project.write("templates/card.toml", "extends = 'builtin:card'\nface.fill = 'red'");
    assert_eq!(earlier(&mut sitting), pieces(&printed)[0]["front"]);
    sitting.restart();
    assert_eq!(earlier(&mut sitting), json!([]));
    let (then, now) = (Project::new(SPELLS).world().clone(), sitting.project.world().clone());
    let job = Job::new(&now, Options::default(), &|_, _| {});
    sitting.editor.compare_with(&job, Some(("HEAD", &then))).unwrap();
    assert_eq!(earlier(&mut sitting), pieces(&printed)[0]["front"]);
    assert_eq!(sitting.view()["baseline"], json!({ "kind": "revision", "name": "HEAD" }));
}

#[test]
fn a_lock_that_changes_outside_is_read_again() {
    let mut sitting = Sitting::new(SPELLS);
    sitting.project.print(&["--paper", "letter"]);
    sitting.change("cost = 2", "cost = 3");
    assert_eq!(sitting.view()["changes"], 1);
    sitting.project.print(&[]);
    assert_eq!(sitting.view()["changes"], 0);
    sitting.project.write("printed.lock", "<<<<<<< HEAD");
    let view = sitting.view();
    assert_eq!(each(&view["problems"], "isError"), json!([false]));
    assert_eq!(each(pieces(&view), "name"), json!(["Spark", "Wall"]));
}
