//! `new` and `template`: files to start editing from. Neither ever overwrites one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use cropmark_engine::unstable::{
    EXAMPLE_GAME, GAME_FILE, Spreadsheet, Starter, builtin_template_text, counted, read_file,
};
use cropmark_engine::{Diagnostic, Diagnostics};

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
    let (game, notes) = match &args.from {
        Some(sheet) => around_spreadsheet(args, sheet)?,
        None => (EXAMPLE_GAME.into(), String::new()),
    };
    create(&game_file, SchemaKind::Game.install(&args.folder)? + &game)?;
    Ok(format!("Wrote {}.\n{notes}Next, in that folder: cropmark build\n", game_file.display()))
}

/// The game file, and what to tell the user about it.
fn around_spreadsheet(args: &NewArgs, path: &Path) -> Result<(String, String), Diagnostics> {
    let disk = Disk::around(path, &[path.into()]);
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let inside = real(&disk.folder)
        .zip(real(&args.folder))
        .and_then(|(own, new)| own.strip_prefix(new).ok().map(slashed));
    let (sheet, encoding) = (args.sheet.as_deref(), args.encoding.as_deref());
    let from = Spreadsheet {
        file: &disk.game_file,
        sheet,
        encoding,
        folder: inside.as_deref().unwrap_or_default(),
    };
    let Starter { game, file, mut notes, pictures } = Starter::around(&disk, &from)?;
    if inside.is_none() {
        let copy = args.folder.join(&file);
        create(&copy, read_file(&disk, &file)?)?;
        notes.push(format!(
            "Copied the spreadsheet in. From now on edit {}, not the original.",
            copy.display()
        ));
        let mut copied = 0;
        for picture in pictures.iter().filter(|picture| is_free(&args.folder, picture)) {
            if let Ok(bytes) = read_file(&disk, picture) {
                create(&args.folder.join(picture), bytes)?;
                copied += 1;
            }
        }
        notes
            .extend((copied > 0).then(|| format!("Copied {} in too.", counted(copied, "picture"))));
    }
    Ok((game, lines(notes)))
}

pub fn template(args: &TemplateArgs) -> Result<String, Diagnostics> {
    let name = args.name.trim_start_matches("builtin:").trim().to_lowercase();
    let text = builtin_template_text(&name).map_err(Diagnostic::into_wrong_call)?;
    let disk = Disk::around(&args.file, &[]);
    read_file(&disk, &disk.game_file)?;
    let path = disk.folder.join("templates").join(format!("{name}.toml"));
    disk.check_writable(&path)?;
    create(&path, SchemaKind::Template.install(&disk.folder)? + text)?;
    Ok(format!(
        "Wrote {}, which now takes the built-in's place in this game; `diff` counts that as a change.\n",
        path.display()
    ))
}

fn is_free(folder: &Path, name: &str) -> bool {
    is_within(&folder.join(name), folder) && !folder.join(name).exists()
}

fn already_there(path: &Path) -> Diagnostic {
    let remedy = "move it away, or choose another folder";
    Diagnostic::error(format!("`{}` is there already", path.display()), remedy)
}

fn create(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let written = fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| File::create_new(path)?.write_all(contents.as_ref()));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => already_there(path),
        _ => Diagnostic::error(
            format!("cannot write `{}`: {error}", path.display()),
            "choose a folder that you may write to",
        ),
    })
}
