//! `new` and `template`: files to start editing from. Neither ever overwrites one.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::args::{NewArgs, SchemaKind, TemplateArgs};
use super::summary::counted;
use crate::base::{Diagnostic, Diagnostics};
use crate::files::spreadsheet::{Cell, Grid, Options};
use crate::files::{
    GAME_FILE, Project, builtin_template_text, is_picture_path, is_within, resolve, slashed,
};
use crate::game::{MAKING_KEYS, encoding, field_names};

const STARTER: &str = include_str!("starter.toml");

/// For each field of the built-in card, what else designers call its column.
const SYNONYMS: [(&str, &[&str]); 5] = [
    ("name", &["title", "card", "card_name", "名称", "名字", "牌名", "卡名"]),
    ("type", &["kind", "category", "class", "card_type", "suit", "类型", "种类"]),
    ("cost", &["price", "mana", "mana_cost", "energy", "费用", "花费"]),
    ("icon", &["emoji", "image", "art", "图标"]),
    (
        "text",
        &[
            "effect",
            "rules",
            "rules_text",
            "card_text",
            "ability",
            "abilities",
            "description",
            "desc",
            "效果",
            "描述",
            "说明",
        ],
    ),
];

impl SchemaKind {
    pub fn text(self) -> &'static str {
        match self {
            Self::Game => include_str!("../../schemas/game.json"),
            Self::Template => include_str!("../../schemas/template.json"),
        }
    }

    /// Puts a copy in the project, and gives the line by which an editor finds it from a file.
    fn install(self, folder: &Path, way_up: &str) -> Result<String, Diagnostic> {
        let name = if matches!(self, Self::Game) {
            ".schemas/game.json"
        } else {
            ".schemas/template.json"
        };
        if !folder.join(name).exists() && is_within(&folder.join(name), folder) {
            create(&folder.join(name), self.text().as_bytes())?;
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
        None => (STARTER.into(), String::new()),
    };
    create(&game_file, (SchemaKind::Game.install(&args.folder, "")? + &game).as_bytes())?;
    Ok(format!("Wrote {}.\n{notes}Next, in that folder: cropmark build\n", game_file.display()))
}

/// The game file, and what to tell the user about it.
fn around_spreadsheet(args: &NewArgs, sheet: &Path) -> Result<(String, String), Diagnostics> {
    let (here, name) =
        (Project::new(sheet, &[sheet.into()]), Path::new(sheet.file_name().unwrap_or_default()));
    let options = Options {
        worksheet: args.sheet.clone(),
        encoding: args.encoding.as_deref().map(encoding).transpose()?,
        delimiter: None,
    };
    let grid = Grid::read(&here, name, &options)
        .map_err(|error| error.adding("`new` takes --sheet and --encoding"))?;
    let columns = field_names(&grid)?;
    let has = |name: &str| columns.iter().any(|column| column == name);
    let mut mapping = toml::Table::new();
    for (field, synonyms) in SYNONYMS.iter().filter(|(field, _)| !has(field)) {
        mapping.extend(
            synonyms
                .iter()
                .find(|column| has(column))
                .map(|column| ((*column).into(), (*field).into())),
        );
    }
    let is_shown = |column: &str, mapping: &toml::Table| {
        SYNONYMS.iter().any(|(field, _)| *field == column) || mapping.contains_key(column)
    };
    let is_spare = |column: &&String, mapping: &toml::Table| {
        !is_shown(column, mapping)
            && !MAKING_KEYS.contains(&column.as_str())
            && !["notes", "color"].contains(&column.as_str())
    };
    if !has("name") && mapping.values().all(|field| field.as_str() != Some("name")) {
        let first = columns.iter().find(|column| is_spare(column, &mapping)).cloned();
        mapping.extend(first.map(|column| (column, "name".into())));
    }

    let mut notes: String = mapping
        .iter()
        .map(|(column, field)| {
            format!(
                "Guessed that the column `{column}` is the card's {}.\n",
                field.as_str().unwrap_or_default()
            )
        })
        .collect();
    if holds_only_words(&grid, "icon") {
        mapping.insert("icon".into(), "".into());
        notes += "Left `icon` out, since it holds words; [icons] can give each word a picture.\n";
    }
    if !has("count") {
        notes += "Found no count column, so there is one of each card.\n";
    }
    let spare: Vec<&str> =
        columns.iter().filter(|column| is_spare(column, &mapping)).map(String::as_str).collect();
    if !spare.is_empty() {
        notes += &format!("Not printed yet: {}.\n", spare.join(", "));
    }
    let inside = |folder: &Path| {
        Some(sheet.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.to_owned())
    };
    let source = match inside(&args.folder) {
        Some(source) => source,
        None => {
            let copy = args.folder.join(name);
            create(&copy, &here.bytes(name)?)?;
            notes += &format!(
                "Copied the spreadsheet in. From now on edit {}, not the original.\n",
                copy.display()
            );
            notes += &copy_pictures(&grid, &here, &args.folder)?;
            name.to_owned()
        }
    };
    let line = |key: &str, value: &Option<String>| {
        value
            .as_deref()
            .map(|value| format!("{key} = {}\n", toml::Value::from(value)))
            .unwrap_or_default()
    };
    let keys =
        [("source", &Some(slashed(&source))), ("sheet", &args.sheet), ("encoding", &args.encoding)];
    let game = format!(
        "format = 1\n\n[game]\ntitle = \"My game\"\n\n[[deck]]\nid = \"cards\"\nsize = \"poker\"\n{}\
         # Which column is which field. A card shows name, type, cost, icon and text.\ncolumns = {}\n",
        keys.map(|(key, value)| line(key, value)).concat(),
        toml::Value::Table(mapping),
    );
    Ok((game, notes.lines().map(|line| crate::base::printable(line) + "\n").collect()))
}

/// Those that the cells name, and that lie in or below the spreadsheet's folder.
fn copy_pictures(grid: &Grid, from: &Project, to: &Path) -> Result<String, Diagnostic> {
    let named = grid.rows.iter().flatten().map(Cell::text).filter(|text| is_picture_path(text));
    let paths: BTreeSet<PathBuf> = named.map(|text| resolve(Path::new(""), text)).collect();
    let mut copied = 0;
    for path in paths.iter().filter(|path| is_within(&to.join(path), to) && !to.join(path).exists())
    {
        if let Ok(bytes) = from.bytes(path) {
            create(&to.join(path), &bytes)?;
            copied += 1;
        }
    }
    Ok(if copied == 0 {
        String::new()
    } else {
        format!("Copied {} in too.\n", counted(copied, "picture"))
    })
}

/// As opposed to emoji or paths. Words would print as they stand, in the art's place.
fn holds_only_words(grid: &Grid, column: &str) -> bool {
    let is_header = |cell: &Cell| cell.text().eq_ignore_ascii_case(column);
    let found = grid
        .rows
        .iter()
        .enumerate()
        .find_map(|(row, cells)| Some((row, cells.iter().position(is_header)?)));
    found.is_some_and(|(row, index)| {
        let mut texts = grid.rows[row + 1..]
            .iter()
            .filter_map(|cells| cells.get(index))
            .map(Cell::text)
            .filter(|text| !text.is_empty())
            .peekable();
        texts.peek().is_some() && texts.all(|text| text.is_ascii() && !text.contains(['.', '{']))
    })
}

pub fn template(args: &TemplateArgs) -> Result<String, Diagnostics> {
    let name = args.name.trim_start_matches("builtin:").trim().to_lowercase();
    let text = builtin_template_text(&name).map_err(Diagnostic::into_wrong_call)?;
    let project = Project::new(&args.file, &[]);
    project.game_bytes()?;
    let path = project.writable(&Path::new("templates").join(format!("{name}.toml")))?;
    create(&path, (SchemaKind::Template.install(project.folder(), "../")? + text).as_bytes())?;
    Ok(format!(
        "Wrote {}, which now takes the built-in's place in this game; `diff` counts that as a change.\n",
        path.display()
    ))
}

fn already_there(path: &Path) -> Diagnostic {
    Diagnostic::error(
        format!("`{}` is there already", path.display()),
        "move it away, or choose another folder",
    )
}

fn create(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    let written = fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| File::create_new(path)?.write_all(contents));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => already_there(path),
        _ => Diagnostic::error(
            format!("cannot write `{}`: {error}", path.display()),
            "choose a folder that you may write to",
        ),
    })
}
