//! `check --json` and `check --all-variants`.

use serde_json::{Value, json};

use crate::support::{Project, assert_has};

const GAME: &str = r#"vars.copies = 1
[[deck]]
id = "d"
card = [{ name = "火", count = "{{ copies }}" }]
[variant.more]
vars.copies = 10
"#;

fn report(project: &Project, flags: &[&str]) -> (i32, Value) {
    let run = project.run(&[&["check", "--json"], flags].concat());
    assert_eq!(run.stderr, "");
    (run.status, serde_json::from_str(&run.stdout).unwrap())
}

#[test]
fn each_variant_gets_its_own_summary() {
    let project = Project::new(GAME);
    let kit = |variant: Value, sheets, pieces| json!({ "variant": variant, "ok": true, "files": [{ "stock": "card-stock", "sheets": sheets, "pieces": pieces }] });
    assert_eq!(
        report(&project, &["--all-variants"]),
        (
            0,
            json!({ "ok": true, "errors": 0, "warnings": 0, "diagnostics": [], "kits": [kit(Value::Null, 1, 1), kit("more".into(), 2, 10)] })
        )
    );
    assert_has(
        &project.ok(&["check", "--all-variants"]),
        &["1 piece on", "10 pieces on 210×297 mm paper, with --variant more", "No errors"],
    );
    assert_eq!(project.run(&["check", "--all-variants", "--variant", "more"]).status, 2);
}

#[test]
fn an_error_names_the_variants_that_alone_have_it() {
    let project = Project::new(&format!(
        "{GAME}[variant.a]\nvars.copies = -1\n[variant.b]\nvars.copies = -1\n[variant.c]\nvasr = 1"
    ));
    project.ok(&["check"]);
    let run = project.run(&["check", "--all-variants"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert_has(
        &run.stderr,
        &[
            "negative",
            "with --variant a or b\n",
            "did you mean `vars`?",
            "with --variant c\n",
            "2 errors",
        ],
    );

    let (status, found) = report(&project, &["--all-variants"]);
    assert_eq!(
        (status, &found["ok"], &found["errors"], &found["kits"][1]["ok"], &found["kits"][2]["ok"]),
        (1, &json!(false), &json!(2), &json!(true), &json!(false))
    );
    assert_eq!(
        found["diagnostics"][0],
        json!({
            "severity": "error", "message": "the count is negative: -1", "remedy": "make it 0 or more",
            "file": "cards.toml", "line": 4, "column": 31, "end_line": 4, "end_column": 45,
            "through": null, "pieces": ["card \"火\" of \"d\""], "variants": ["a", "b"],
        })
    );
}

#[test]
fn an_error_of_the_plain_game_is_reported_once() {
    let project = Project::new(&GAME.replace("name", "nmae"));
    let (_, found) = report(&project, &["--all-variants"]);
    assert_eq!((&found["errors"], &found["diagnostics"][0]["variants"]), (&json!(1), &json!([])));
    assert_eq!(report(&Project::empty(), &[]).1["diagnostics"][0]["line"], Value::Null);
    assert_eq!(report(&project, &["--set", "x=1"]).0, 2);
}

#[test]
fn build_check_and_diff_find_the_same_error_on_a_back() {
    let project = Project::card("back = { template = \"card\", text = \"word\" }");
    project.ok(&["printed"]);
    project.edit("cards.toml", "word", &"word ".repeat(900));
    assert_eq!(project.fails_with(&["the back of", "does not fit"]), project.run(&["diff"]).stderr);
}
