//! The page's own files, and the games to start from.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use cropmark_engine::unstable::{GAME_FILE, title_of};
use serde_json::{Value, json};

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub fn page_file(name: &str) -> Option<Cow<'static, [u8]>> {
    let name = match name {
        "" => "index.html",
        "backend.js" => "local.js",
        name => name,
    };
    // So that work on the page needs no compiling.
    if let Some(folder) = std::env::var_os("CROPMARK_WEB").filter(|_| cfg!(debug_assertions)) {
        let name =
            Some(std::path::Path::new(name)).filter(|name| crate::system::stays_inside(name))?;
        return std::fs::read(std::path::Path::new(&folder).join(name)).ok().map(Cow::Owned);
    }
    FILES
        .iter()
        .find(|(path, _)| path.strip_prefix("web/") == Some(name))
        .map(|&(_, bytes)| bytes.into())
}

fn games() -> impl Iterator<Item = (&'static str, &'static str, &'static [u8])> {
    FILES.iter().filter_map(|&(path, bytes)| {
        let (id, path) = path.strip_prefix("games/")?.split_once('/')?;
        Some((id, path, bytes))
    })
}

pub fn examples() -> Value {
    let game_files = games().filter(|(_, path, _)| *path == GAME_FILE);
    game_files.map(|(id, _, bytes)| json!({ "id": id, "title": title_of(bytes) })).collect()
}

pub fn example(wanted: &str) -> Value {
    let files = games().filter(|(id, ..)| *id == wanted);
    files
        .map(|(_, path, bytes)| json!({ "path": path, "base64": BASE64_STANDARD.encode(bytes) }))
        .collect()
}
