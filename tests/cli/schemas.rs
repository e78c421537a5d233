//! The JSON Schemas, held against real files and against the keys that the readers know.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::{Project, repository};

fn schema(kind: &str) -> Value {
    serde_json::from_str(&Project::empty().ok(&["schema", kind])).unwrap()
}

fn validator(kind: &str) -> impl Fn(&str) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("schema.json", schema(kind)).unwrap();
    let index = compiler.compile("schema.json", &mut schemas).unwrap();
    move |text| {
        schemas
            .validate(&toml::from_str::<Value>(text).unwrap(), index)
            .map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn every_game_and_template_is_valid_and_a_misspelt_key_is_not() {
    let (game, template) = (validator("game"), validator("template"));
    let files = ["cards.toml", "games", "templates", "crates/engine/templates", "bench"]
        .into_iter()
        .flat_map(|path| walkdir::WalkDir::new(repository().join(path)));
    let paths: Vec<_> = files
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "toml"))
        .filter(|path| !path.with_file_name("").ends_with("decks"))
        .collect();
    assert!(paths.len() > 35);
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(
            if path.ends_with("cards.toml") { game(&text) } else { template(&text) },
            Ok(()),
            "{}",
            path.display()
        );
    }
    assert!(game("[print]\nblead = 3").is_err() && template("[box.a]\nwidht = 3").is_err());
}

#[test]
fn each_table_offers_exactly_the_keys_that_are_read() {
    let deck = "[[deck]]\nid = \"d\"\nsource = \"a.csv\"\n";
    let tables = [
        ("game", "", format!("zzzzzzzz = 1\n{deck}")),
        ("game", "game", format!("{deck}[game]\nzzzzzzzz = 1")),
        ("game", "print", format!("{deck}[print]\nzzzzzzzz = 1")),
        ("game", "deck", format!("{deck}zzzzzzzz = 1")),
        ("game", "standee", format!("{}zzzzzzzz = 1", deck.replace("deck", "standee"))),
        ("game", "assert", format!("{deck}[[assert]]\nthat = \"true\"\nzzzzzzzz = 1")),
        ("game", "icon", format!("{deck}[icons.a]\nart = \"🎲\"\nzzzzzzzz = 1")),
        ("game", "keyword", format!("{deck}[keywords.a]\nzzzzzzzz = 1")),
        ("template", "", "zzzzzzzz = 1".into()),
        ("template", "face", "[face]\nzzzzzzzz = 1".into()),
        ("template", "box", "[box.a]\nzzzzzzzz = 1".into()),
    ];
    for (kind, table, text) in tables {
        let project =
            if kind == "game" { Project::new(&text) } else { Project::templated(&text, "") };
        let said = project.with("a.csv", "name\nA").run(&["check"]).stderr;
        let listed = said.split_once("use one of: ").unwrap().1.split([';', '\n']).next().unwrap();
        let schema = schema(kind);
        let table_schema = if table.is_empty() { &schema } else { &schema["definitions"][table] };
        let offered: BTreeSet<&str> =
            table_schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(offered, listed.split(", ").collect(), "{kind} {table}");
    }
}

#[test]
fn new_files_name_a_schema_that_is_there() {
    let project = Project::empty();
    project.ok(&["new", "."]);
    project.ok(&["template", "card"]);
    for (folder, file, kind) in
        [("", "cards.toml", "game"), ("templates/", "card.toml", "template")]
    {
        let text = project.text(&format!("{folder}{file}"));
        let path = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&project.text(&format!("{folder}{path}"))).unwrap(),
            schema(kind)
        );
        assert_eq!(validator(kind)(&text), Ok(()));
    }
}
