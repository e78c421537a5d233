//! The game's files as text, which can be edited whatever is wrong with them.

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::draft::{Draft, is_output, is_text};
use super::request::{Conflict, Done, Outcome, Refusal};
use super::stamp::Stamp;
use super::text::{TextFile, with_line_ends_of, with_plain_line_ends};
use crate::base::{Diagnostic, Diagnostics, ProjectPath, folded};
use crate::files::digest;
use crate::game::{Kind, encoding};
use crate::tr;
use crate::world::World;

/// A game may share its folder with much else, so the search ends here.
const MOST_NAMES: usize = 20_000;
const CONTENTS: &str = "<file>";

/// The game file first, and then folder by folder.
pub fn files(draft: &Draft) -> Result<Value, Diagnostics> {
    let (mut folders, mut paths, mut count) = (vec![String::new()], Vec::new(), 0);
    let mut next = 0;
    while let Some(folder) = folders.get(next).cloned().filter(|_| count < MOST_NAMES) {
        let listed = draft.list(folder.trim_end_matches('/'));
        let names = if next == 0 { listed? } else { listed.unwrap_or_default() };
        (next, count) = (next + 1, count + names.len());
        for name in names.into_iter().filter(|name| !name.starts_with('.')) {
            let (stored, path) = (format!("{folder}{name}"), ProjectPath::new(&folder).join(&name));
            match name.ends_with('/') {
                true => folders.extend((!is_output(&path)).then_some(stored)),
                false => paths.extend(draft.admits(&path).then_some(path)),
            }
        }
    }
    let game_file = ProjectPath::new(&draft.project().real_name(draft.game_file().as_str()));
    paths.sort_by_key(|path| *path != game_file);
    let file = |path: &ProjectPath| json!({ "path": path.as_str(), "isText": is_text(path) || *path == game_file });
    Ok(paths.iter().map(file).collect())
}

pub fn read(draft: &Draft, path: &str) -> Result<Value, Diagnostics> {
    let text = with_plain_line_ends(&open(draft, &ProjectPath::new(path))?.text);
    Ok(json!({ "stamp": stamp(&text).to_string(), "text": text }))
}

/// Makes the file if there is none.
pub fn write(draft: &mut Draft, path: &str, text: &str, seen: Option<&Stamp>) -> Outcome {
    let path = ProjectPath::new(path);
    check_text(draft, &path)?;
    let old = draft.project().exists(&path).then(|| open(draft, &path)).transpose()?;
    let theirs = old.as_ref().map(|old| with_plain_line_ends(&old.text));
    match seen.filter(|seen| **seen != theirs.as_deref().map(stamp).unwrap_or_default()) {
        Some(seen) if !seen.has(CONTENTS) => {
            let message = tr!("`{file}` is there already", file = path);
            return Err(Refusal::Conflict(Conflict { message, theirs }));
        }
        Some(_) => return Err(Refusal::changed_outside(path.as_str(), theirs)),
        None => {}
    }
    let old = old.map_or_else(|| TextFile::decode(path.to_string(), Vec::new(), None), Ok)?;
    draft.put(&path, old.encode(&with_line_ends_of(&old.text, text))?)?;
    Ok(Done { stamp: Some(stamp(&with_plain_line_ends(text))), piece: None })
}

fn stamp(text: &str) -> Stamp {
    Stamp::of([(CONTENTS, digest(text))])
}

fn check_text(draft: &Draft, path: &ProjectPath) -> Result<(), Diagnostic> {
    draft.check(path)?;
    (is_text(path) || *path == draft.game_file()).then_some(()).ok_or_else(|| {
        Diagnostic::error(
            tr!("`{path}` is not text", path),
            tr!("edit it in the program that made it"),
        )
    })
}

fn open(draft: &Draft, path: &ProjectPath) -> Result<TextFile, Diagnostic> {
    check_text(draft, path)?;
    draft.text(path, declared_encoding(draft, path))
}

/// What stands beside the `source` that names it.
fn declared_encoding(draft: &Draft, path: &ProjectPath) -> Option<&'static Encoding> {
    (path.ending() != "toml").then_some(())?;
    let mut document = draft.project().game_document().ok()?;
    let components =
        Kind::ALL.map(|kind| document.sections(kind.keys().0, &mut Diagnostics::default()));
    components.into_iter().flatten().find_map(|mut table| {
        let source = ProjectPath::new(&table.remove("source")?.into_text().ok()?);
        (folded(source.as_str()) == folded(path.as_str())).then_some(())?;
        encoding(&table.remove("encoding")?.into_text().ok()?).ok()
    })
}
