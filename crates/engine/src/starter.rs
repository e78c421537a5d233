//! A game file to start from: an example, or one around a spreadsheet.

use std::collections::BTreeSet;

use crate::base::{Diagnostics, ProjectPath};
use crate::files::spreadsheet::{Cell, Grid, Options};
use crate::files::{Project, is_picture_path};
use crate::game::{Header, MAKING_KEYS, encoding};
use crate::world::World;

pub const EXAMPLE_GAME: &str = include_str!("starter.toml");

/// For each field of the built-in card, what else designers call its column.
const SYNONYMS: [(&str, &str); 5] = [
    ("name", "title card card_name 名称 名字 牌名 卡名"),
    ("type", "kind category class card_type suit 类型 种类"),
    ("cost", "price mana mana_cost energy 费用 花费"),
    ("icon", "emoji image art 图标"),
    ("text", "effect rules rules_text card_text ability abilities description desc 效果 描述 说明"),
];

pub struct Spreadsheet<'s> {
    pub file: &'s str,
    pub sheet: Option<&'s str>,
    pub encoding: Option<&'s str>,
    /// The path from the new game's folder to the one that it will lie in.
    pub folder: &'s str,
}

pub struct Starter {
    pub game: String,
    /// The spreadsheet's name, as it is really spelt.
    pub file: String,
    /// What was guessed, and what is left out.
    pub notes: Vec<String>,
    /// The paths of the pictures that its cells name.
    pub pictures: BTreeSet<String>,
}

impl Starter {
    /// `world` is the spreadsheet's folder.
    pub fn around(world: &dyn World, from: &Spreadsheet) -> Result<Self, Diagnostics> {
        let worksheet = from.sheet.map(str::to_owned);
        let options = Options {
            worksheet,
            encoding: from.encoding.map(encoding).transpose()?,
            delimiter: None,
        };
        let project = Project::new(world, from.file);
        let grid = Grid::read(&project, &project.game_file, &options)
            .map_err(|error| error.adding("`new` takes --sheet and --encoding"))?;
        let header = Header::find(&grid, None, &Default::default())?;
        let has = |name: &str| header.fields().any(|column| column == name);
        let guess = |&(field, synonyms): &(&'static str, &'static str)| {
            Some((synonyms.split(' ').find(|column| has(column))?, field))
        };
        let mut mapping: Vec<(&str, &str)> =
            SYNONYMS.iter().filter(|(field, _)| !has(field)).filter_map(guess).collect();
        let used = || {
            SYNONYMS
                .iter()
                .chain(&[("notes", ""), ("color", "")])
                .chain(&mapping)
                .map(|(name, _)| *name)
                .chain(MAKING_KEYS)
        };
        let mut spare: Vec<&str> =
            header.fields().filter(|column| used().all(|name| name != *column)).collect();
        if !has("name") && mapping.iter().all(|(_, field)| *field != "name") && !spare.is_empty() {
            mapping.push((spare.remove(0), "name"));
        }

        let guessed = |(column, field): &(&str, &str)| {
            format!("Guessed that the column `{column}` is the card's {field}.")
        };
        let mut notes: Vec<String> = mapping.iter().map(guessed).collect();
        // As opposed to emoji or paths. Words would print as they stand, in the art's place.
        let is_word = |text: &&str| text.is_ascii() && !text.contains(['.', '{']);
        let icons: Vec<&str> =
            header.cells_of("icon", &grid).filter(|text| !text.is_empty()).collect();
        if !icons.is_empty() && icons.iter().all(is_word) {
            mapping.push(("icon", ""));
            notes.push(
                "Left `icon` out, since it holds words; [icons] can give each word a picture."
                    .into(),
            );
        }
        notes.extend(
            (!has("count")).then(|| "Found no count column, so there is one of each card.".into()),
        );
        notes
            .extend((!spare.is_empty()).then(|| format!("Not printed yet: {}.", spare.join(", "))));

        let line = |(key, value): (&str, Option<&str>)| {
            Some(format!("{key} = {}\n", toml::Value::from(value?)))
        };
        let file = project.real_name(from.file);
        let source = ProjectPath::new(from.folder).join(&file);
        let keys =
            [("source", Some(source.as_str())), ("sheet", from.sheet), ("encoding", from.encoding)];
        let game = format!(
            "format = 1\n\n[game]\ntitle = \"My game\"\n\n[[deck]]\nid = \"cards\"\nsize = \"poker\"\n{}\
             # Which column is which field. A card shows name, type, cost, icon and text.\ncolumns = {}\n",
            keys.into_iter().filter_map(line).collect::<String>(),
            toml::Value::Table(
                mapping.into_iter().map(|(column, field)| (column.into(), field.into())).collect()
            ),
        );
        let named = grid.rows.iter().flatten().map(Cell::text).filter(|text| is_picture_path(text));
        Ok(Self {
            game,
            file,
            notes,
            pictures: named.map(|text| project.real_name(text)).collect(),
        })
    }
}

/// A file's bytes, found as a game would find them.
pub fn read_file(world: &dyn World, path: &str) -> Result<Vec<u8>, Diagnostics> {
    Ok(Project::new(world, path).bytes(&ProjectPath::new(path))?)
}
