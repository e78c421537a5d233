//! Edits change only the bytes that they must.

mod any_edit;
mod boxes;
mod files;
mod history;
mod in_csv;
mod in_toml;

use std::collections::BTreeMap;

use base64::Engine;
use cropmark_engine::unstable::Editor;
use cropmark_engine::{Memory, Options};
use serde_json::{Value, json};

use crate::support::{Kit, assert_has, files_of, kit_of};

type Files = BTreeMap<String, Vec<u8>>;

/// A game's files, and an editor whose writes are made to them.
struct Desk {
    files: Files,
    editor: Editor,
}

fn piece(component: &str, index: usize) -> Value {
    json!({ "component": component, "index": index })
}

/// Of the deck `d`.
fn field(index: usize, field: &str, text: impl Into<Value>) -> Value {
    json!({ "kind": "field", "piece": piece("d", index), "field": field, "text": text.into() })
}

fn base64(bytes: impl AsRef<[u8]>) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

const DOT: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88"><circle cx="30" cy="40" r="9"/></svg>"#;

impl Desk {
    fn of(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let mut desk = Self { files: Files::new(), editor: Editor::new(Options::default()) };
        // An editor draws the first game that it sees, to count changes from. A small one is quicker.
        desk = desk.with("cards.toml", "token = [{ id = 't', piece = [{}] }]");
        desk.ask("view", json!({}));
        Self { files: files.into_iter().collect(), ..desk }
    }

    fn new(game: &str) -> Self {
        Self::of([]).with("cards.toml", game)
    }

    fn copy_of(folder: &str) -> Self {
        Self::of(files_of(folder))
    }

    fn with(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.insert(name.into(), contents.as_ref().into());
        self
    }

    fn text(&self, name: &str) -> &str {
        str::from_utf8(&self.files[name]).unwrap()
    }

    fn game(&self) -> &str {
        self.text("cards.toml")
    }

    /// As another program would.
    fn replace(&mut self, name: &str, old: &str, new: &str) {
        assert_has(self.text(name), &[old]);
        self.files.insert(name.into(), self.text(name).replacen(old, new, 1).into());
    }

    fn world(&self) -> Memory {
        let mut world = Memory::new(cropmark_fonts::FONTS);
        self.files.iter().for_each(|(name, bytes)| world.insert(name, bytes.clone()));
        world
    }

    #[track_caller]
    fn build(&self) -> Kit {
        let built = cropmark_engine::build(&self.world(), &Options::default());
        kit_of(&built.unwrap_or_else(|errors| panic!("{errors}")).files)
    }

    fn try_ask(&mut self, op: &str, mut request: Value) -> Result<Value, String> {
        request["op"] = op.into();
        let answer = self.editor.ask(&self.world(), &request.to_string());
        for write in answer.writes {
            let before = match write.after {
                Some(bytes) => self.files.insert(write.path, bytes),
                None => self.files.remove(&write.path),
            };
            assert!(before == write.before);
        }
        let answer: Value = serde_json::from_str(&answer.json).unwrap();
        answer.get("ok").cloned().ok_or_else(|| answer["problems"].to_string())
    }

    #[track_caller]
    fn ask(&mut self, op: &str, request: Value) -> Value {
        match self.try_ask(op, request.clone()) {
            Ok(reply) => reply,
            Err(problems) => panic!("{request}: {problems}"),
        }
    }

    #[track_caller]
    fn edit(&mut self, edit: Value) -> Value {
        self.ask("edit", json!({ "edit": edit }))
    }

    #[track_caller]
    fn refuses(&mut self, edit: Value, expected: &str) {
        let before = self.files.clone();
        assert_has(&self.try_ask("edit", json!({ "edit": edit })).unwrap_err(), &[expected]);
        assert!(self.files == before);
    }

    fn table(&mut self, component: &str) -> Value {
        self.ask("table", json!({ "component": component }))
    }

    fn undo(&mut self) -> Value {
        self.ask("undo", json!({}))
    }
}
