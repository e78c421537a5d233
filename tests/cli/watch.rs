//! `watch`, and its live page.

use std::fs;

use resvg::usvg;
use serde_json::{Value, json};

use crate::live::{Browser, Listener, eventually};
use crate::support::{Project, assert_has};

const GAME: &str = r#"
[game]
title = "<img src=x onerror=alert(1)>"

[vars]
damage = 2

[[deck]]
id = "spells"
card = [
  { name = "Spark", icon = "⚡", text = "Deal {{ damage }}." },
  { name = "<script>document.title = 1</script>", text = "Harmless" },
]
"#;

fn first_piece(state: &Value) -> &Value {
    &state["view"]["components"][0]["pieces"][0]
}

fn shows(words: &str) -> impl Fn(&Value) -> bool {
    move |state| {
        state["hasErrors"] == false
            && first_piece(state)["words"].as_str().is_some_and(|all| all.contains(words))
    }
}

/// As vim and many other editors save.
fn save_by_rename(project: &Project, name: &str, old: &str, new: &str) {
    project.write("saving.tmp", project.text(name).replace(old, new));
    fs::rename(project.path("saving.tmp"), project.path(name)).unwrap();
}

#[test]
fn any_input_that_is_saved_rebuilds() {
    let project = Project::new("[[deck]]\nid = \"d\"\nsource = \"data/a.csv\"");
    let live = Listener::watch(&project, &[]);
    live.state(|state| state["problems"].as_str().unwrap().contains("no file"));
    project.write("data/a.csv", "name\nOne");
    live.state(shows("One"));
    for (old, new) in [("One", "Two"), ("Two", "Six")] {
        save_by_rename(&project, "data/a.csv", old, new);
        live.state(shows(new));
    }
    let before = first_piece(&live.state(shows("Six")))["pictures"].clone();
    project.write("templates/card.toml", "extends = \"builtin:card\"\nface.fill = \"red\"");
    live.state(|state| first_piece(state)["pictures"] != before);
    eventually(|| {
        (live.get("/files/card-stock.pdf").1
            == fs::read(project.path("out/card-stock.pdf")).ok()?)
        .then_some(())
    });
    project.ok(&["printed"]);
    live.state(|state| state["view"]["baseline"] == "printed.lock");
}

#[test]
fn the_earlier_look_comes_from_the_lock_or_from_git() {
    let project = Project::new(GAME);
    project.ok(&["printed"]);
    project.commit();
    let as_printed =
        first_piece(&Listener::watch(&project, &[]).state(shows("Deal 2")))["pictures"].clone();
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let earlier = |flags: &[&str]| {
        first_piece(&Listener::watch(&project, flags).state(shows("Deal 3")))["earlier"].clone()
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
    let live = Listener::watch(&project, &[]);
    let page = live.state(|_| true)["view"]["files"][0]["pages"][5].clone();
    let (_, svg) = live.get(&format!("/pictures/{}", page["key"].as_str().unwrap()));
    let tree = usvg::Tree::from_data(&svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .unwrap();
    let mut pixmap = resvg::tiny_skia::Pixmap::new(1190, 1684).unwrap();
    pixmap.fill(resvg::tiny_skia::Color::WHITE);
    resvg::render(&tree, usvg::Transform::from_scale(1.5, 1.5), &mut pixmap.as_mut());
    let pdf = crate::support::pdf::render(&live.get("/files/card-stock.pdf").1, 5);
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
fn it_serves_only_its_own_output_and_only_to_its_own_name() {
    let project = Project::new(GAME);
    let live = Listener::watch(&project, &[]);
    live.state(shows("Spark"));
    assert_has(&String::from_utf8(live.get("/").1).unwrap(), &["<title>"]);
    for path in [
        "/cards.toml",
        "/../cards.toml",
        "/files/../cards.toml",
        "/pictures/%2e%2e/cards.toml",
        "/files/manifest.json",
    ] {
        assert_eq!(live.get(path).0, 404, "{path}");
    }
    let port = live.port;
    assert_eq!(live.request("GET /state", &format!("localhost:{port}")).0, 200);
    for host in [
        format!("evil.example:{port}"),
        format!("127.0.0.1.evil.example:{port}"),
        "localhost".into(),
        String::new(),
    ] {
        assert_eq!(live.request("GET /state", &host).0, 403, "{host}");
    }
    assert_eq!(live.request("DELETE /state", &format!("localhost:{port}")).0, 405);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn the_page_follows_a_session_in_a_real_browser() {
    let project = Project::new(GAME);
    project.ok(&["printed"]);
    let live = Listener::watch(&project, &[]);
    let page = Browser::open(&live);
    let names = "all('figcaption b').map((name) => name.textContent)";
    let loaded = "all('img').filter((image) => image.naturalWidth > 0).length";
    page.wait_for(names, json!(["Spark", "<script>document.title = 1</script>"]));
    page.wait_for(loaded, json!(2));
    assert_eq!(
        page.evaluate("[document.title, all('img').length, document.scripts.length]"),
        json!(["<img src=x onerror=alert(1)>", 2, 1])
    );

    save_by_rename(&project, "cards.toml", "damage = 2", "damage = 3");
    page.wait_for(
        "all('.changed img').map((image) => image.alt)",
        json!(["Spark, as printed", "Spark"]),
    );
    page.wait_for(loaded, json!(3));
    assert_has(
        page.evaluate("document.body.innerText").as_str().unwrap(),
        &["damage: 2 → 3", "1 change since printed.lock"],
    );

    save_by_rename(&project, "cards.toml", "{{ damage }}", "{{ damge }}");
    page.wait_for(
        "all('#problems').some((box) => box.textContent.includes('did you mean `damage`?'))",
        json!(true),
    );
    assert_eq!(page.evaluate(loaded), 3);
    save_by_rename(&project, "cards.toml", "damge", "damage");
    page.wait_for("all('#problems').length", json!(0));

    page.act("#changed", "click", "");
    page.wait_for(names, json!(["Spark"]));
    page.act("#changed", "click", "");
    page.act("#filter", "value", "harmLESS");
    page.wait_for(&format!("{names}.length"), json!(1));
    page.act("label:has(#tab-sheets)", "click", "");
    page.wait_for(
        "all('img').filter((image) => image.naturalWidth > 0).map((image) => image.alt)",
        json!(["card-stock.pdf, sheet 1"]),
    );
}

#[test]
fn watch_never_displaces_a_build_that_is_waiting_to_be_recorded() {
    let project = Project::new(GAME);
    project.build();
    let built = project.read("out/card-stock.pdf");
    project.edit("cards.toml", "damage = 2", "damage = 3");
    let live = Listener::watch(&project, &[]);
    eventually(|| (project.read("out/card-stock.pdf") != built).then_some(()));
    assert_has(&project.run(&["printed"]).stderr, &["edited since"]);
    assert_eq!(project.json(&["diff"])["put_in"], 1);
    live.state(|state| state["view"]["changes"] == 1);
    eventually(|| project.text("out/.last-build").contains("Deal 3").then_some(()));
    assert_has(&project.ok(&["printed"]), &["what `watch` built last"]);
}
