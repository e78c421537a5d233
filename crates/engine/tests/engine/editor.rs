//! The editor's answers, as `web/protocol.d.ts` describes them.

mod boxes;
mod errors;
mod pictures;
mod printing;
mod view;

use cropmark_engine::Options;
use cropmark_engine::unstable::{Editor, title_of};
use serde_json::{Value, json};

use crate::support::{Project, SPELLS, assert_has};

/// A game, and an editor on it whose writes are made.
struct Sitting {
    project: Project,
    editor: Editor,
}

impl Sitting {
    fn at(project: Project) -> Self {
        Self { project, editor: Editor::new(Options::default()) }
    }

    fn new(game: &str) -> Self {
        Self::at(Project::new(game))
    }

    fn restart(&mut self) {
        self.editor = Editor::new(Options::default());
    }

    fn answer(&mut self, request: &str) -> Value {
        let answer = self.editor.ask(&*self.project.world(), request);
        for write in answer.writes {
            self.project.write(&write.path, write.after.unwrap_or_default());
        }
        serde_json::from_str(&answer.json).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        let answer = self.answer(&request.to_string());
        answer.get("ok").unwrap_or_else(|| panic!("{answer:#}")).clone()
    }

    /// The problems of a request that must fail.
    #[track_caller]
    fn refusal(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        let answer = self.answer(&request.to_string());
        assert_eq!(answer["problems"][0]["isError"], true, "{request}: {answer:#}");
        answer["problems"].clone()
    }

    fn view(&mut self) -> Value {
        self.ask("view", json!({}))
    }

    #[track_caller]
    fn piece(&mut self, component: &str, index: usize) -> Value {
        self.ask("piece", json!({ "piece": address(component, index) }))
    }

    /// As a text editor would.
    fn change(&self, old: &str, new: &str) {
        self.project.edit("cards.toml", old, new);
    }

    #[track_caller]
    fn svg(&self, picture: &Value) -> String {
        self.editor.picture(picture["key"].as_str().unwrap()).unwrap().svg().unwrap()
    }
}

fn address(component: &str, index: usize) -> Value {
    json!({ "component": component, "index": index })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// One key of each item of a list.
fn each(items: &Value, key: &str) -> Value {
    list(items).iter().map(|item| item[key].clone()).collect()
}

/// Those of the first component.
fn pieces(view: &Value) -> &Value {
    &view["components"][0]["pieces"]
}

#[test]
fn a_bad_request_gets_an_error() {
    let mut sitting = Sitting::new(SPELLS);
    for request in ["", "[]", "null", "{\"op\":3}", "{\"op\":\"fly\"}", &"[".repeat(10_000)] {
        assert_has(&sitting.answer(request)["problems"].to_string(), &["not understood"]);
    }
    let spells = |index: Value| json!({ "piece": { "component": "spells", "index": index } });
    let odds = |draw: u64, matching: &str| json!({ "component": "spells", "draw": draw, "matching": matching });
    for (op, request, expected) in [
        ("speak", json!({ "language": "tlh" }), "tlh"),
        ("piece", json!({}), "piece"),
        ("piece", spells(json!(-1)), "-1"),
        ("piece", spells(json!(2)), "has no piece 3"),
        ("piece", spells(json!(u64::MAX)), "has no piece"),
        ("piece", json!({ "piece": address("spell", 0) }), "did you mean `spells`"),
        ("sheets", json!({ "flags": { "paper": "a9" } }), "a9"),
        ("sheets", json!({ "flags": { "papr": "a4" } }), "did you mean `paper`"),
        ("sheets", json!({ "flags": { "file": "other.toml" } }), "cannot be changed here"),
        ("sheets", json!({ "changed": true }), "nothing is marked as printed"),
        ("make", json!({ "flags": { "only": "none" } }), "no component `none`"),
        ("make", json!({ "flags": [1] }), "not understood"),
        ("make", json!({ "export": "gif" }), "gif"),
        ("make", json!({ "export": "png", "flags": { "dpi": "0" } }), "no resolution"),
        ("make", json!({ "export": "png", "changed": true }), "has all the pieces"),
        ("stats", json!({ "component": "none" }), "no component `none`"),
        ("stats", json!({ "component": "spells", "by": "cots" }), "cots"),
        ("stats", odds(1 << 30, "type=a"), "cannot draw"),
        ("stats", odds(2, "cost <"), "remedy"),
        ("icons", json!({ "words": 7 }), "not understood"),
        ("printed", json!({ "ticket": "x" }), "was handed out"),
    ] {
        assert_has(&sitting.refusal(op, request).to_string(), &[expected]);
    }
    assert!(sitting.editor.picture("x").is_none() && sitting.editor.download("x", "y").is_none());
    assert_eq!(sitting.ask("speak", json!({ "language": "en" })), Value::Null);
}

#[test]
fn a_read_only_editor_writes_nothing_and_shows_no_file() {
    let mut sitting = Sitting::new(SPELLS);
    sitting.editor = Editor::new(Options::default()).read_only();
    for op in ["edit", "undo", "redo", "start", "printed", "files", "read"] {
        let refusal = sitting.refusal(op, json!({ "path": "cards.toml" }));
        assert_eq!(refusal[0]["message"], "this page only shows the game");
    }
    assert_eq!(sitting.ask("make", json!({}))["files"][0]["name"], "card-stock.pdf");
}

#[test]
fn stats_give_the_figures_now_and_at_the_start() {
    let mut sitting = Sitting::new(&SPELLS.replace("type = \"a\"", "type = \"a\"\ncost = 1"));
    sitting.view();
    sitting.change("copies = 3", "copies = 4");
    sitting.change("cost = 2", "cost = 10");
    let mut request = json!({ "component": "spells", "draw": 1, "matching": "type=a" });
    let stats = sitting.ask("stats", request.clone());
    assert_eq!(each(&stats["curves"], "field"), json!(["cost", "type"]));
    let point = |value, count, before| json!({ "value": value, "count": count, "before": before });
    assert_eq!(
        stats["curves"][0]["points"],
        json!([point("1", 4, 3), point("2", 0, 4), point("10", 4, 0)])
    );
    assert_eq!(stats["odds"]["chance"], 0.5);
    assert!((stats["odds"]["before"].as_f64().unwrap() - 3.0 / 7.0).abs() < 1e-9);

    (request["by"], request["matching"]) = ("type".into(), "type=z".into());
    let stats = sitting.ask("stats", request.clone());
    assert_eq!(each(&stats["curves"], "field"), json!(["type"]));
    assert_has(&stats["problems"].to_string(), &["no card has `z`"]);
    sitting.change("count = 4", "count = \"many\"");
    assert_eq!(sitting.refusal("stats", request)[0]["field"], "count");
}

#[test]
fn every_icon_and_choice_can_be_written_into_a_game() {
    let mut sitting = Sitting::at(Project::empty());
    let found = sitting.ask("icons", json!({ "words": "dragon" }));
    let names = each(&found, "name");
    assert!(list(&names).contains(&json!("🐉")) && list(&names).contains(&json!("gi:dragon-head")));
    list(&found).iter().for_each(|icon| assert_has(&sitting.svg(&icon["picture"]), &["<path"]));
    let cards = Vec::from_iter(list(&names).iter().map(|name| format!("{{ icon = {name} }}")));
    Project::new(&format!("[[deck]]\nid = 'd'\ncard = [{}]", cards.join(","))).built(&[]);

    let choices = sitting.ask("choices", json!({}));
    assert_eq!(choices["looks"], json!(["classic", "fantasy", "modern", "party"]));
    assert_eq!((&choices["exports"][0], &choices["papers"][1]), (&json!("png"), &json!("letter")));
    for (font, size) in list(&choices["fonts"]).iter().zip(list(&choices["sizes"]).iter().cycle()) {
        let game = format!(
            "game.font = {font}\n[[deck]]\nid = 'd'\nsize = {size}\ncard = [{{ name = 'A' }}]"
        );
        Project::new(&game).built(&[]);
    }
}

#[test]
fn a_title_is_read_from_a_game_file_alone() {
    assert_eq!(title_of("\u{feff}[game]\ntitle = \"潮\"".as_bytes()), "潮");
    assert_eq!([title_of(b"[game"), title_of(b"game = 1"), title_of(b"\xff")], [""; 3]);
}
