//! `new` and `template`: files to start editing from. Neither ever overwrites one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use cropmark_engine::unstable::{
    GAME_FILE, Spreadsheet, Starter, counted, in_look, template_to_copy,
};
use cropmark_engine::{Diagnostic, Diagnostics, tr};

use crate::args::{NewArgs, SchemaKind, TemplateArgs};
use crate::report::lines;
use crate::system::{Disk, is_within, slashed};

impl SchemaKind {
    pub fn text(self) -> &'static str {
        match self {
            Self::Game => include_str!("../../schemas/game.json"),
            Self::Template => include_str!("../../schemas/template.json"),
        }
    }

    /// Puts a copy in the project, and gives the line by which an editor finds it from a file.
    fn install(self, folder: &Path) -> Result<String, Diagnostic> {
        let (way_up, name) = match self {
            Self::Game => ("", ".schemas/game.json"),
            Self::Template => ("../", ".schemas/template.json"),
        };
        if is_free(folder, name) {
            create(&folder.join(name), self.text())?;
        }
        Ok(format!("#:schema {way_up}{name}\n"))
    }
}

pub fn new(args: &NewArgs) -> Result<String, Diagnostics> {
    let game_file = args.folder.join(GAME_FILE);
    if game_file.exists() {
        return Err(already_there(&game_file).into());
    }
    // Before anything is copied in.
    let example = in_look(None, args.look.as_deref())?;
    let (game, notes) = match &args.from {
        Some(path) => {
            let (game, notes) = around(args, path)?;
            (in_look(Some(game), args.look.as_deref())?, notes)
        }
        None => (example, String::new()),
    };
    create(&game_file, SchemaKind::Game.install(&args.folder)? + &game)?;
    let wrote = tr!("Wrote {file}.", file = game_file.display());
    Ok(format!("{wrote}\n{notes}{}\n", tr!("Next, in that folder: cropmark build")))
}

/// The game file, and what to tell the user about it.
fn around(args: &NewArgs, path: &Path) -> Result<(String, String), Diagnostics> {
    let disk = Disk::around(path, &[path.into()]);
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let inside = real(&disk.folder)
        .zip(real(&args.folder))
        .and_then(|(own, new)| own.strip_prefix(new).ok().map(slashed));
    let (sheet, encoding) = (args.sheet.as_deref(), args.encoding.as_deref());
    let from = Spreadsheet { file: &disk.game_file, sheet, encoding, folder: inside.as_deref() };
    let home = Disk::around(&Path::new(".").join(&args.folder).join(GAME_FILE), &[]);
    let Starter { game, file, mut notes, mut copies } = match path.is_dir() {
        true => Starter::of_pictures(&disk, &home, from.folder)?,
        false => Starter::around(&disk, &home, &from)?,
    };
    if let Some(bytes) = copies.remove(&file) {
        let copy = args.folder.join(&file);
        create(&copy, bytes)?;
        notes.push(tr!(
            "Copied the spreadsheet in. From now on edit {copy}, not the original.",
            copy = copy.display()
        ));
    }
    copies.retain(|picture, _| is_free(&args.folder, picture));
    copies.iter().try_for_each(|(picture, bytes)| create(&args.folder.join(picture), bytes))?;
    let pictures = counted(copies.len(), "picture");
    notes.extend((!copies.is_empty()).then(|| tr!("Copied {pictures} in.", pictures)));
    Ok((game, lines(notes)))
}

pub fn template(args: &TemplateArgs) -> Result<String, Diagnostics> {
    let disk = Disk::around(&args.file, &[]);
    let (name, text) = template_to_copy(&disk, &disk.game_file, &args.name)?;
    let path = disk.folder.join("templates").join(format!("{name}.toml"));
    disk.check_writable(&path)?;
    create(&path, SchemaKind::Template.install(&disk.folder)? + text)?;
    Ok(tr!(
        "Wrote {file}, which now takes the built-in's place in this game.",
        file = path.display()
    ) + "\n")
}

fn is_free(folder: &Path, name: &str) -> bool {
    is_within(&folder.join(name), folder) && !folder.join(name).exists()
}

fn already_there(path: &Path) -> Diagnostic {
    let remedy = tr!("move it away, or choose another folder");
    Diagnostic::error(tr!("`{file}` is there already", file = path.display()), remedy)
}

fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let written = fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| File::create_new(path)?.write_all(contents.as_ref()));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => already_there(path),
        _ => Diagnostic::error(
            tr!("cannot write `{file}`: {error}", file = path.display(), error),
            tr!("choose a folder that you may write to"),
        ),
    })
}
