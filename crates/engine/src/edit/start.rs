//! A new game: in a look, around a spreadsheet or pictures, or as a whole game's files.

use serde::Deserialize;

use super::draft::{Draft, is_output};
use super::request::from_base64;
use crate::base::{Diagnostic, Diagnostics, ProjectPath, folded};
use crate::files::spreadsheet::WORKBOOK_ENDINGS;
use crate::files::{GAME_FILE, is_picture_path};
use crate::printed::LOCK_FILE;
use crate::starter::{Spreadsheet, Starter, in_look};
use crate::tr;
use crate::world::{Memory, World};

#[derive(Deserialize)]
pub struct Request {
    look: Option<String>,
    #[serde(default)]
    files: Vec<Upload>,
    sheet: Option<String>,
    encoding: Option<String>,
}

#[derive(Deserialize)]
struct Upload {
    path: String,
    base64: String,
}

type Files = Vec<(ProjectPath, Vec<u8>)>;

/// Gives the notes for the user.
pub fn start(draft: &mut Draft, request: &Request) -> Result<Vec<String>, Diagnostics> {
    let game_file = draft.game_file();
    if draft.project().exists(&game_file) {
        return Err(in_the_way(&game_file).into());
    }
    let look = request.look.as_deref();
    let (mut files, mut notes) = (unpacked(&request.files)?, Vec::new());
    if let Some((path, _)) = files.iter_mut().find(|(path, _)| folded(path.as_str()) == GAME_FILE) {
        *path = game_file;
    } else if request.files.is_empty() {
        files.push((game_file, in_look(None, look)?.into()));
    } else {
        let starter = around(draft, &files, request)?;
        notes = starter.notes;
        files = Vec::from_iter(
            starter.copies.into_iter().map(|(path, bytes)| (ProjectPath::new(&path), bytes)),
        );
        files.push((game_file, in_look(Some(starter.game), look)?.into()));
    }
    let mut left_out = Vec::new();
    for (path, bytes) in files {
        let there = draft.project().exists(&path).then(|| draft.project().bytes(&path));
        match there {
            _ if !draft.admits(&path) && path.as_str() != LOCK_FILE => {
                left_out.push(path.to_string())
            }
            Some(Ok(there)) if there == bytes => {}
            Some(_) => return Err(in_the_way(&path).into()),
            None => draft.put_unchecked(&path, bytes)?,
        }
    }
    if !left_out.is_empty() {
        notes.push(tr!(
            "Left out, since no game uses such files: {files}.",
            files = left_out.join(", ")
        ));
    }
    Ok(notes)
}

/// From the folder that they all lie in, and without those that are hidden or that a build made.
fn unpacked(uploads: &[Upload]) -> Result<Files, Diagnostic> {
    let mut files = Files::new();
    for Upload { path, base64 } in uploads {
        let path = ProjectPath::new(path);
        if !path.as_str().split('/').any(|part| part.starts_with('.') || part == "__MACOSX") {
            files.push((path, from_base64(base64)?));
        }
    }
    let top = |path: &ProjectPath| path.as_str().split_once('/').map(|(top, _)| top.to_owned());
    while let Some(shared) = files.first().and_then(|(path, _)| top(path))
        && files.iter().all(|(path, _)| top(path).as_ref() == Some(&shared))
    {
        for (path, _) in &mut files {
            *path = ProjectPath::new(&path.as_str()[shared.len() + 1..]);
        }
    }
    files.retain(|(path, _)| !is_output(path));
    Ok(files)
}

fn around(home: &dyn World, files: &Files, request: &Request) -> Result<Starter, Diagnostics> {
    let is_sheet = |path: &&ProjectPath| {
        ["csv", "tsv"].iter().chain(&WORKBOOK_ENDINGS).any(|known| *known == path.ending())
    };
    let paths = || files.iter().map(|(path, _)| path);
    let mut sheets = Vec::from_iter(paths().filter(is_sheet));
    if sheets.is_empty() && !paths().any(|path| is_picture_path(path.as_str())) {
        sheets.extend(paths().filter(|path| path.ending() == "txt"));
    }
    // Paths in a spreadsheet start from its own folder.
    let folder = sheets.first().map(|sheet| sheet.folder()).unwrap_or_default();
    let mut world = Memory::new(home.fonts().into_iter().map(SharedFont));
    for (path, bytes) in files {
        let within = path.as_str().strip_prefix(&format!("{folder}/")).unwrap_or(path.as_str());
        world.insert(within, bytes.clone());
    }
    match sheets[..] {
        [] => Starter::of_pictures(&world, home, None),
        [sheet] => {
            let (worksheet, encoding) = (request.sheet.as_deref(), request.encoding.as_deref());
            Starter::around(
                &world,
                home,
                &Spreadsheet { file: sheet.file_name(), sheet: worksheet, encoding, folder: None },
            )
        }
        [first, second, ..] => Err(Diagnostic::error(
            tr!("there are several spreadsheets, such as `{first}` and `{second}`", first, second),
            tr!("start with one of them"),
        )
        .into()),
    }
}

struct SharedFont(crate::world::FontFile);

impl AsRef<[u8]> for SharedFont {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

fn in_the_way(path: &ProjectPath) -> Diagnostic {
    Diagnostic::error(
        tr!("`{file}` is there already", file = path),
        tr!("move it away, or choose another folder"),
    )
}
