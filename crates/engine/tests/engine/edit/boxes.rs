//! The keys of a template's boxes.

use serde_json::{Value, json};

use super::{Desk, piece};

const GAME: &str = "[[deck]]\nid = 'd'\ncard = [{ name = 'A', text = 'a' }]\n";

fn address(template: &str, name: &str) -> Value {
    json!({ "piece": piece("d", 0), "isBack": false, "template": template, "box": name })
}

fn set(template: &str, name: &str, keys: Value) -> Value {
    let mut edit = address(template, name);
    (edit["kind"], edit["keys"]) = ("box".into(), keys);
    edit
}

#[test]
fn a_built_in_is_extended_in_every_look() {
    for look in ["classic", "fantasy", "modern", "party"] {
        let mut desk = Desk::new(&format!("game.look = '{look}'\n{GAME}"));
        let before = desk.ask("box", address("card", "name"));
        assert_eq!(
            (&before["file"], &before["keys"]["text"]["isInherited"]),
            (&json!("templates/card.toml"), &json!(true))
        );
        let edit = set("card", "name", json!({ "text": "Mine", "left": null }));
        desk.ask("edit", json!({ "edit": edit, "stamp": before["stamp"] }));
        assert_eq!(
            desk.text("templates/card.toml"),
            "extends = \"builtin:card\"\n\n[box.name]\ntext = \"Mine\"\n"
        );
        assert!(desk.build().first().text().to_lowercase().contains("mine"));
        assert_eq!(desk.ask("box", address("card", "name"))["keys"]["text"]["isInherited"], false);
        desk.undo();
        assert_eq!(desk.files.len(), 1);
    }
}

#[test]
fn a_key_is_changed_in_the_file_that_gives_it() {
    let base = "[box.t] # x\ntext = '{{ name }}{{ text }}'\nleft = '2mm' # y\n";
    let mut desk = Desk::new(GAME)
        .with("templates/base.toml", base)
        .with("templates/card.toml", "extends = 'base'\nbox.t.top = 1\n");
    let seen = desk.ask("box", address("card", "t"))["stamp"].clone();
    desk.edit(set("card", "t", json!({ "left": "3mm", "top": "2", "padding": "[1, 2]" })));
    assert_eq!(desk.text("templates/base.toml"), base.replace("2mm", "3mm"));
    assert_eq!(
        desk.text("templates/card.toml"),
        "extends = 'base'\nbox.t.top = 2\nbox.t.padding = [1, 2]\n"
    );
    let late =
        desk.ask("edit", json!({ "edit": set("card", "t", json!({ "top": "9" })), "stamp": seen }));
    assert_eq!(late["conflict"]["theirs"], "2");
    desk.refuses(set("card", "nope", json!({ "top": "9" })), "no box `nope`");
}

#[test]
fn a_template_that_cannot_be_replaced_by_name_is_given_another() {
    let other_look = "[[deck]]\nid = 'e'\nlook = 'party'\ncard = [{ name = 'B' }]\n";
    let mut desk = Desk::new(&format!("{GAME}{other_look}"));
    for text in ["One", "Two"] {
        desk.edit(set("card", "name", json!({ "text": text })));
    }
    assert_eq!(desk.game(), format!("{GAME}template = \"d-card\"\n{other_look}"));
    let kit = desk.build();
    assert_eq!([kit.get("A").text(), kit.get("B").text()], ["Twoa", "B"]);

    let using = "[box.all]\nuse = 'builtin:card'\nheight = '100%'\nwith = { name = '{{ name }}', text = '{{ text }}' }\n";
    let mut desk = Desk::new(GAME).with("templates/card.toml", using);
    desk.edit(set("builtin:card", "name", json!({ "text": "Two" })));
    assert_eq!(desk.text("templates/card.toml"), using.replace("builtin:card", "d-card"));
    assert_eq!(desk.build().first().text(), "Twoa");
}

#[test]
fn every_box_of_a_drawing_or_a_template_that_the_page_is_shown_can_be_edited() {
    for (game, components) in
        [("games/lantern", &["places"][..]), ("games/duel", &["cards", "rules", "box"])]
    {
        let mut desk = Desk::copy_of(game);
        for component in components {
            let sides = desk.ask("piece", json!({ "piece": piece(component, 0) }));
            for (side, is_back) in [("front", false), ("back", true)] {
                let boxes = sides[side]["boxes"].as_array().into_iter().flatten();
                for shown in boxes.take(5) {
                    let mut edit = set(
                        shown["template"].as_str().unwrap(),
                        shown["name"].as_str().unwrap(),
                        json!({ "color": "#123" }),
                    );
                    (edit["piece"], edit["isBack"]) = (piece(component, 0), is_back.into());
                    desk.edit(edit.clone());
                    assert_eq!(desk.ask("box", edit)["keys"]["color"]["text"], "#123");
                }
            }
            let after = desk.ask("piece", json!({ "piece": piece(component, 0) }));
            assert!(
                after["problems"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|problem| problem["isError"] == false),
                "{after}"
            );
        }
    }
}
