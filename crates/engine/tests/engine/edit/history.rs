//! Undo and redo, and changes that were made elsewhere.

use serde_json::{Value, json};

use super::{Desk, field, piece};

const GAME: &str = "[vars]\nn = 1\nm = 1\n\n[[deck]]\nid = 'd'\n\n[[deck.card]]\nname = 'A'\ncost = 1\ntext = 'a'\n\n[[deck.card]]\nname = 'B'\ncost = 1\n";

fn stamped(desk: &mut Desk, edit: Value, stamp: &Value) -> Value {
    desk.ask("edit", json!({ "edit": edit, "stamp": stamp }))
}

#[test]
fn only_a_change_to_what_would_be_overwritten_is_a_conflict() {
    let mut desk = Desk::new(GAME);
    let seen = desk.table("d")["rows"][0]["stamp"].clone();
    desk.replace("cards.toml", "text = 'a'", "text = 'theirs'");
    let seen = stamped(&mut desk, field(0, "cost", "2"), &seen)["stamp"].clone();
    let seen = stamped(&mut desk, field(0, "cost", "3"), &seen)["stamp"].clone();
    let expected = GAME.replacen("1\ntext = 'a'", "3\ntext = 'theirs'", 1);
    assert_eq!(stamped(&mut desk, field(0, "text", "ours"), &seen)["conflict"]["theirs"], "theirs");
    assert!(
        stamped(&mut desk, json!({ "kind": "remove", "piece": piece("d", 0) }), &seen)["conflict"]
            .is_object()
    );
    assert_eq!(desk.game(), expected);
    desk.ask("edit", json!({ "edit": field(0, "text", "ours"), "stamp": seen, "force": true }));
    assert_eq!(desk.game(), expected.replace("theirs", "ours"));
}

#[test]
fn another_piece_in_its_place_or_another_value_of_a_variable_is_a_conflict() {
    let mut desk = Desk::new(GAME);
    let (table, settings) = (desk.table("d"), desk.ask("settings", json!({})));
    desk.replace(
        "cards.toml",
        "[[deck.card]]",
        "[[deck.card]]\nname = 'New'\ncost = 1\n[[deck.card]]",
    );
    desk.replace("cards.toml", "n = 1", "n = 5");
    assert!(
        stamped(&mut desk, field(0, "cost", "2"), &table["rows"][0]["stamp"])["conflict"]
            .is_object()
    );
    let rows = json!({ "kind": "rows", "component": "d", "at": 0, "rows": [{ "cost": "2" }] });
    assert!(stamped(&mut desk, rows, &table["stamp"])["conflict"].is_object());
    let var = |key: &str| json!({ "kind": "setting", "key": key, "text": "2" });
    assert_eq!(stamped(&mut desk, var("vars.n"), &settings["stamp"])["conflict"]["theirs"], "5");
    assert!(stamped(&mut desk, var("vars.m"), &settings["stamp"])["conflict"].is_null());
}

#[test]
fn undo_keeps_what_was_changed_elsewhere_and_asks_where_that_is_in_the_way() {
    let mut desk = Desk::new(GAME);
    desk.edit(field(0, "cost", "2"));
    desk.replace("cards.toml", "n = 1", "n = 5");
    desk.replace("cards.toml", "'a'", "'b'");
    desk.undo();
    let theirs = GAME.replace("n = 1", "n = 5").replace("'a'", "'b'");
    assert_eq!(desk.game(), theirs);
    desk.ask("redo", json!({}));
    desk.replace("cards.toml", "cost = 2", "cost = 9");
    assert!(desk.undo()["conflict"].is_object() && desk.game().contains("cost = 9"));
    desk.ask("undo", json!({ "force": true }));
    assert_eq!(desk.game(), theirs);
    desk.ask("redo", json!({}));
    assert!(desk.game().contains("cost = 9"));
}

#[test]
fn typing_is_one_step_and_leaves_no_trace_of_what_was_typed_on_the_way() {
    let (mut desk, mut stamp) = (Desk::new(GAME), Value::Null);
    for (name, text) in
        [("cost", ""), ("cost", "2x"), ("cost", "2"), ("text", "a'"), ("text", "ab")]
    {
        let reply =
            desk.ask("edit", json!({ "edit": field(0, name, text), "group": "g", "stamp": stamp }));
        stamp = reply["stamp"].clone();
    }
    assert_eq!(desk.game(), GAME.replacen("1\ntext = 'a'", "2\ntext = 'ab'", 1));
    let reply = desk.undo();
    assert_eq!(
        (desk.game(), &reply["canUndo"], &reply["canRedo"]),
        (GAME, &json!(false), &json!(true))
    );
}

#[test]
fn writes_that_failed_are_no_step() {
    let mut desk = Desk::new(GAME);
    desk.edit(field(0, "cost", "2"));
    desk.editor.writes_failed();
    assert_eq!(desk.ask("settings", json!({}))["canUndo"], false);
}

#[test]
fn the_oldest_steps_give_way_to_the_newest() {
    let mut desk = Desk::new(GAME);
    for number in 0..=1000 {
        let edit = json!({ "kind": "file", "path": "a.txt", "text": number.to_string() });
        desk.ask("edit", json!({ "edit": edit, "force": true }));
    }
    while desk.undo()["canUndo"] == true {}
    assert_eq!(desk.text("a.txt"), "0");
}

#[test]
fn a_forced_undo_keeps_an_outside_change_to_the_next_row() {
    let mut desk = Desk::new("[[deck]]\nid = 'd'\nsource = 'a.csv'");
    desk.files.insert("a.csv".into(), b"name,cost\nA,1\nB,2\n".into());
    desk.edit(field(0, "cost", "5"));
    desk.replace("a.csv", "A,5\nB,2", "A,6\nB,99");
    desk.ask("undo", json!({ "force": true }));
    assert_eq!(desk.files["a.csv"], b"name,cost\nA,1\nB,99\n");
}
