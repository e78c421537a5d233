//! `watch`, and what its page is given.

use std::fs;

use resvg::usvg;
use serde_json::json;

use crate::live::{Live, eventually, first_piece};
use crate::support::{Project, SPELLS, assert_has};

/// As vim and many other editors save.
fn save_by_rename(project: &Project, name: &str, old: &str, new: &str) {
    project.write("saving.tmp", project.text(name).replace(old, new));
    fs::rename(project.path("saving.tmp"), project.path(name)).unwrap();
}

fn has_built(project: &Project, text: &str) -> bool {
    fs::read_to_string(project.path("out/.last-build")).is_ok_and(|record| record.contains(text))
}

#[test]
fn any_input_that_is_saved_rebuilds() {
    let project = Project::new("[[deck]]\nid = \"d\"\nsource = \"data/a.csv\"");
    let live = Live::watch(&project, &[]);
    assert_has(&live.view()["problems"].to_string(), &["no file"]);
    live.is_told_of(|| project.write("data/a.csv", "name\nOne"));
    eventually(|| has_built(&project, "One"));
    for (old, new) in [("One", "Two"), ("Two", "Six")] {
        live.is_told_of(|| save_by_rename(&project, "data/a.csv", old, new));
        assert_eq!(first_piece(&live.view())["name"], new);
    }
    let before = live.view();
    let template = "extends = \"builtin:card\"\nface.fill = \"red\"";
    live.is_told_of(|| project.write("templates/card.toml", template));
    assert_ne!(first_piece(&live.view())["front"], first_piece(&before)["front"]);
    let pdf = live.take_pdf();
    eventually(|| pdf == project.read("out/card-stock.pdf"));
    live.is_told_of(|| _ = project.ok(&["printed"]));
    assert_eq!(live.view()["baseline"], json!({"kind": "printed", "name": "printed.lock"}));
}

#[test]
fn the_earlier_look_comes_from_the_lock_or_from_git() {
    let project = Project::new(SPELLS);
    project.ok(&["printed"]);
    project.commit();
    let as_printed = first_piece(&Live::watch(&project, &[]).view())["front"].clone();
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let earlier = |flags: &[&str]| {
        first_piece(&Live::watch(&project, flags).view())["change"]["earlier"].clone()
    };
    assert_eq!(earlier(&[]), as_printed);
    // Once the template differs too, only git still has the old one.
    project.write("templates/card.toml", "extends = \"builtin:card\"\nface.fill = \"red\"");
    assert_eq!(earlier(&[]), json!([]));
    assert_eq!(earlier(&["--since", "HEAD"]), as_printed);
}

#[test]
fn a_sheets_picture_matches_the_pdf() {
    let project = Project::copy_of(".");
    let live = Live::watch(&project, &[]);
    let sheets = live.ask(json!({"op": "sheets", "flags": {}, "changed": false}));
    let key = sheets["files"][0]["pages"][5]["key"].as_str().unwrap();
    let (_, svg) = live.get(&format!("pictures/{key}"));
    let tree = usvg::Tree::from_data(&svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .unwrap();
    let mut pixmap = resvg::tiny_skia::Pixmap::new(1190, 1684).unwrap();
    pixmap.fill(resvg::tiny_skia::Color::WHITE);
    resvg::render(&tree, usvg::Transform::from_scale(1.5, 1.5), &mut pixmap.as_mut());
    let pdf = crate::support::pdf::render(&live.take_pdf(), 5);
    // Squares of 4×4 pixels, since the two renderers smooth thin lines differently.
    let differs = |square: &u32| {
        let difference = |pixel: u32| {
            let (x, y) = (square % 297 * 4 + pixel % 4, square / 297 * 4 + pixel / 4);
            let [mm_x, mm_y] = [x, y].map(|pixel| (f64::from(pixel) + 0.5) * 25.4 / 144.0);
            i32::from(pixmap.pixel(x, y).unwrap().green()) - i32::from(pdf(mm_x, mm_y)[1])
        };
        (0..16).map(difference).sum::<i32>().abs() > 16 * 64
    };
    assert_eq!((0..297 * 420).filter(differs).count(), 0);
}

#[test]
fn it_needs_no_secret_so_it_neither_changes_nor_gives_out_a_file() {
    let project = Project::new(SPELLS);
    let live = Live::watch(&project, &[]);
    assert_eq!(live.root, "/");
    assert_has(&String::from_utf8(live.get("").1).unwrap(), &["<title>"]);
    for path in ["cards.toml", "../cards.toml", "files/../cards.toml", "pictures/%2e%2e/cards.toml"]
    {
        assert_eq!(live.get(path).0, 404, "{path}");
    }
    let made = live.ask(json!({"op": "make", "flags": {}, "changed": false}));
    for request in [
        json!({"op": "read", "path": "cards.toml"}),
        json!({"op": "files"}),
        json!({"op": "edit", "force": true, "edit": {"kind": "file", "path": "cards.toml", "text": ""}}),
        json!({"op": "printed", "ticket": made["ticket"]}),
    ] {
        assert!(live.answer(&request)["problems"].is_array(), "{request}");
    }
    assert_eq!(project.text("cards.toml"), SPELLS);
    assert!(!project.path("printed.lock").exists());
}

#[test]
fn watch_never_displaces_a_build_that_is_waiting_to_be_recorded() {
    let project = Project::new(SPELLS);
    project.build();
    let built = project.read("out/card-stock.pdf");
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let _live = Live::watch(&project, &[]);
    eventually(|| project.read("out/card-stock.pdf") != built);
    assert_has(&project.run(&["printed"]).stderr, &["edited since"]);
    assert_ne!(project.json(&["diff"])["put_in"], 0);
    eventually(|| has_built(&project, "Deal 3"));
    assert_has(&project.ok(&["printed"]), &["what `watch` built last"]);
}

#[test]
fn printed_records_the_pdf_that_the_page_handed_out() {
    let project = Project::new(SPELLS);
    project.build();
    let live = Live::watch(&project, &[]);
    live.is_told_of(|| save_by_rename(&project, "cards.toml", "damage = 2", "damage = 3"));
    let taken = live.take_pdf();
    eventually(|| project.read("out/card-stock.pdf") == taken);
    save_by_rename(&project, "cards.toml", "damage = 3", "damage = 4");
    eventually(|| project.read("out/card-stock.pdf") != taken);
    assert_has(&project.run(&["printed"]).stderr, &["edited since"]);
    // The rules are in the other PDF, which was not taken.
    let changes = &project.json(&["diff", "--set", "damage=3"])["changes"];
    assert_eq!((&changes[0]["id"], &changes[1]), (&json!("rules"), &json!(null)));
}

#[test]
fn watch_goes_on_with_the_paper_and_backs_of_the_last_build() {
    let project = Project::new(SPELLS);
    let flags = ["build", "--paper", "letter", "--backs", "duplex"];
    project.ok(&[&flags[..], &["--set", "damage=3"]].concat());
    let expected = project.read("out/card-stock.pdf");
    project.ok(&flags);
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let live = Live::watch(&project, &[]);
    eventually(|| project.read("out/card-stock.pdf") == expected);
    assert!(live.take_pdf() == expected);
}
