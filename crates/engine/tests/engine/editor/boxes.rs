//! One piece's boxes: where they lie, and the fields behind them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Sitting, address, each, list, pieces};
use crate::support::{GAMES, Project, assert_near};

fn named<'s>(side: &'s Value, name: &str) -> &'s Value {
    let found = list(&side["boxes"]).iter().find(|placed| placed["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {}", each(&side["boxes"], "name")))
}

#[track_caller]
fn assert_lies(placed: &Value, expected: [f64; 5]) {
    for (key, expected) in ["x", "y", "width", "height", "rotate"].into_iter().zip(expected) {
        assert_near(placed[key].as_f64().unwrap(), expected);
    }
}

#[test]
fn boxes_lie_where_their_template_puts_them() {
    let template = "
        box.outer = { left = 10, top = 20, width = 40, height = 20, border = 1, rotate = 90 }
        box.inner = { parent = 'outer', left = 0, top = 0, width = 8, height = 4, fill = 'red' }
        box.badge = { use = 'badge', with = { label = '{{ cost }}' }, width = 12, height = 9 }";
    let project = Project::templated(template, "cost = 3")
        .with("templates/badge.toml", "box.digit.text = '{{ label }}'");
    project.edit("cards.toml", "[[deck]]", "print.bleed = 3\n[[deck]]");
    let front = &Sitting::at(project).piece("d", 0)["front"];
    assert_eq!(each(&front["boxes"], "name"), json!(["face", "outer", "inner", "badge", "digit"]));
    assert_eq!(each(&front["boxes"], "parent"), json!([null, 0, 1, 0, 3]));
    assert_eq!(each(&front["boxes"], "template"), json!(["card", "card", "card", "card", "badge"]));
    assert_eq!(each(&front["boxes"], "isAbsolute"), json!([false, true, true, false, false]));
    assert_lies(named(front, "face"), [0.0, 0.0, 63.0, 88.0, 0.0]);
    assert_lies(named(front, "outer"), [10.0, 20.0, 40.0, 20.0, 90.0]);
    assert_lies(named(front, "inner"), [33.0, 13.0, 8.0, 4.0, 90.0]);
    assert_eq!(named(front, "outer")["border"], 1.0);
    assert_eq!(named(front, "digit")["fields"], json!(["cost"]));
}

#[test]
fn each_look_leads_from_a_text_or_picture_to_its_field() {
    for look in ["classic", "fantasy", "modern", "party"] {
        let project = Project::card(
            "name = 'Spark'\ncost = 2\nicon = '⚡'\ntype = 'Attack'\ntext = 'Deal 2.'",
        );
        project.edit("cards.toml", "[[deck]]", &format!("game.look = '{look}'\n[[deck]]"));
        let front = &Sitting::at(project).piece("d", 0)["front"];
        for (field, content) in [
            ("name", "text"),
            ("cost", "text"),
            ("text", "text"),
            ("type", "text"),
            ("icon", "art"),
        ] {
            let leads =
                |placed: &Value| placed["fields"][0] == field && placed["content"] == content;
            assert!(
                list(&front["boxes"]).iter().any(leads),
                "{look} {field}: {}",
                each(&front["boxes"], "fields")
            );
        }
    }
}

#[test]
fn the_field_that_is_shown_comes_first() {
    let template = "
        defaults = { line = '{{ title if bold else \"\" }}', icon = '' }
        box.line.text = '{{ line }}'
        box.art = { art = '{{ icon }}', height = 9 }
        box.row = { for = 'row in rows', text = '{{ row.text }} {{ vars.n }}' }";
    let project = Project::templated(
        template,
        "bold = true\ntitle = 'Hello'\nrows = [{ text = 'a' }]\n[vars]\nn = 1",
    );
    let front = &Sitting::at(project).piece("d", 0)["front"];
    assert_eq!(each(&front["boxes"], "fields"), json!([[], ["title", "bold"], ["icon"], ["rows"]]));
    assert_eq!(named(front, "art")["content"], "art");
}

#[test]
fn a_back_is_shown_whether_or_not_it_is_printed() {
    for backs in ["none", "duplex", "fold"] {
        let project = Project::card(&format!(
            "name = 'A'\nback = {{ icon = '🎲' }}\n[print]\nbacks = '{backs}'"
        ));
        let mut sitting = Sitting::at(project);
        let back = &sitting.piece("d", 0)["back"];
        assert_eq!(back["pictures"][0], pieces(&sitting.view())[0]["back"]);
        assert_eq!(back["boxes"][0]["template"], "back");
        assert_lies(&back["boxes"][0], [0.0, 0.0, 63.0, 88.0, 0.0]);
        assert!(list(&each(&back["boxes"], "fields")).contains(&json!(["back.icon"])), "{back}");
    }
    assert_eq!(Sitting::at(Project::card("name = 'A'")).piece("d", 0)["back"], Value::Null);
}

#[test]
fn boxes_follow_folds_and_pages() {
    let blocks = "{ text = 'A paragraph.' },".repeat(90);
    let game = format!(
        "standee = [{{ id = 'hero', piece = [{{ name = 'Ann' }}] }}]\nbox = [{{ id = 'tuck', size = 'poker', depth = 20 }}]\nsheet = [{{ id = 'rules', block = [{blocks}] }}]"
    );
    let mut sitting = Sitting::new(&game);
    assert_lies(&sitting.piece("hero", 0)["front"]["boxes"][0], [0.0, 52.0, 25.0, 42.0, 0.0]);
    for id in ["tuck", "rules"] {
        let piece = sitting.piece(id, 0);
        assert_eq!(piece["problems"], json!([]));
        let (pictures, boxes) = (list(&piece["front"]["pictures"]), list(&piece["front"]["boxes"]));
        for placed in boxes {
            let picture = &pictures[placed["page"].as_u64().unwrap() as usize];
            for (start, size) in [("x", "width"), ("y", "height")] {
                let [start, length, room] = [&placed[start], &placed[size], &picture[size]]
                    .map(|number| number.as_f64().unwrap());
                assert!(start >= -0.1 && start + length <= room + 0.1, "{placed}");
            }
        }
        assert_eq!(boxes.last().unwrap()["page"], pictures.len() - 1);
        assert_eq!(pictures.len() > 1, id == "rules");
    }
}

#[test]
fn a_shared_size_of_text_is_kept_alone_too() {
    let cards = format!(
        "card = [{{ text = 'Short.' }}, {{ text = '{}' }}]",
        "Many words here. ".repeat(45)
    );
    let mut sitting = Sitting::new(&format!("[[deck]]\nid = 'd'\n{cards}"));
    let free = sitting.piece("d", 0)["front"]["pictures"].clone();
    sitting.change("id = 'd'", "id = 'd'\nsame_text_size = true");
    let shared = sitting.piece("d", 0)["front"]["pictures"].clone();
    assert_ne!(shared, free);
    assert_eq!(shared, pieces(&sitting.view())[0]["front"]);
}

#[test]
fn every_box_can_be_edited_under_the_names_that_it_is_given() {
    for game in GAMES {
        let mut sitting = Sitting::at(Project::copy_of(game));
        let id = sitting.view()["components"][0]["id"].as_str().unwrap().to_owned();
        let piece = sitting.piece(&id, 0);
        for side in ["front", "back"].into_iter().filter(|side| !piece[side].is_null()) {
            let boxes = list(&piece[side]["boxes"]).iter();
            let names = boxes.map(|placed| ["template", "name"].map(|key| placed[key].as_str()));
            for [template, name] in BTreeSet::from_iter(names) {
                let (piece, is_back) = (address(&id, 0), side == "back");
                sitting.ask(
                    "box",
                    json!({ "piece": piece, "isBack": is_back, "template": template, "box": name }),
                );
            }
        }
    }
}
