//! Fuzzes the parser that the variable PARSER names. One binary serves all, since it is slow to build.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use cropmark::fuzzing;
use tempfile::TempDir;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

const CARD: &str = r#"
[[deck]]
id = "d"
template = "own"
card = [{ name = "Spark 火", type = "a", cost = 1, icon = "⚡", text = "Deal <b>2</b> damage." }]
"#;
const SHEET: &str = "[[sheet]]\nid = \"s\"\nmarkdown = \"own.md\"\ncolumns = 2";

fn folder_with(files: &[(&str, &str)]) -> &'static Path {
    std::fs::create_dir_all(FOLDER.path().join("templates")).unwrap();
    for (name, text) in files {
        std::fs::write(FOLDER.path().join(name), text).unwrap();
    }
    FOLDER.path()
}

libfuzzer_sys::fuzz_target!(|text: &str| match PARSER.as_str() {
    "markup" => fuzzing::markup(text),
    "length" => fuzzing::length(text),
    "lock" => fuzzing::lock(folder_with(&[("printed.lock", text)])),
    "game" => fuzzing::game(folder_with(&[("cards.toml", text)])),
    "template" => fuzzing::game(folder_with(&[("cards.toml", CARD), ("templates/own.toml", text)])),
    "markdown" => fuzzing::game(folder_with(&[("cards.toml", SHEET), ("own.md", text)])),
    _ => panic!("set PARSER to markup, length, lock, game, template or markdown"),
});
