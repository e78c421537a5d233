//! The editor's engine for `web/browser/worker.js`. Files pass as a `Map` from paths to bytes, in
//! which `null` stands for no such file.

mod archive;
mod game;

use cropmark_engine::Options;
use cropmark_engine::unstable::{Editor, fetch_with};
use js_sys::{Array, Map, Uint8Array};
use wasm_bindgen::prelude::*;

use game::Game;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// It throws if it cannot download the part, and the worker is then started again.
    fn fetch(part: &str) -> Vec<u8>;
    #[wasm_bindgen(js_name = isKept)]
    fn is_kept(path: &str) -> bool;
    fn panicked(message: &str);
}

fn to_map<'f>(files: impl Iterator<Item = (&'f String, Option<&'f Vec<u8>>)>) -> Map {
    files.fold(Map::new(), |map, (path, bytes)| {
        let bytes = bytes.map_or(JsValue::NULL, |bytes| Uint8Array::from(&bytes[..]).into());
        map.set(&path.into(), &bytes)
    })
}

#[wasm_bindgen]
pub struct Session {
    game: Game,
    editor: Editor,
}

#[wasm_bindgen]
impl Session {
    /// One without files.
    pub fn empty() -> Self {
        std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
        Self { game: Game::new(fetch_with(fetch)), editor: Editor::new(Options::default()) }
    }

    pub fn put(&mut self, path: String, bytes: Option<Vec<u8>>) {
        self.game.put(path, bytes);
    }

    /// The answer, and the files that it has changed.
    pub fn ask(&mut self, request: &str) -> Array {
        let answer = self.editor.ask(&self.game, request);
        let writes = to_map(answer.writes.iter().map(|write| (&write.path, write.after.as_ref())));
        self.game.apply(answer.writes);
        Array::of2(&answer.json.into(), &writes)
    }

    #[wasm_bindgen(js_name = writesFailed)]
    pub fn writes_failed(&mut self) {
        self.editor.writes_failed();
    }

    pub fn picture(&self, key: &str) -> Option<String> {
        self.editor.picture(key)?.svg().ok()
    }

    pub fn download(&mut self, ticket: &str, name: &str) -> Option<Vec<u8>> {
        Some(self.editor.download(ticket, name)?.bytes)
    }

    pub fn zip(&self) -> Result<Vec<u8>, JsError> {
        Ok(archive::write(&self.game.files)?)
    }
}

/// The files; or why not, as a key of `words.js` and the path that it is about.
#[wasm_bindgen]
pub fn unzip(bytes: &[u8], most_files: usize, most_bytes: u32) -> JsValue {
    match archive::read(bytes, (most_files, most_bytes.into()), is_kept) {
        Ok(files) => to_map(files.iter().map(|(path, bytes)| (path, Some(bytes)))).into(),
        Err(archive::Refusal(why, path)) => Array::of2(&why.into(), &path.into()).into(),
    }
}
