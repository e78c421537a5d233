//! The built-in templates and their art. Each folder among them is a look.

use super::Table;
use crate::base::{Diagnostic, Diagnostics, Source, choose};

pub const CLASSIC: &str = "classic";
/// In a look's folder, and no template.
const EXAMPLE: &str = "cards";

/// The path and text of every file in `templates/`.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

fn templates() -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = FILES.iter().filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)));
    all.filter(|(name, _)| name.rsplit('/').next() != Some(EXAMPLE))
}

/// Those that every look has.
pub fn builtin_template_names() -> impl Iterator<Item = &'static str> {
    templates().map(|(name, _)| name).filter(|name| !name.contains('/'))
}

pub fn looks() -> Vec<&'static str> {
    let folders = templates().filter_map(|(name, _)| Some(name.split_once('/')?.0));
    let mut looks = Vec::from_iter([CLASSIC].into_iter().chain(folders));
    looks.dedup();
    looks
}

pub fn look_named(name: &str) -> Result<&'static str, Diagnostic> {
    choose("look", name, &Vec::from_iter(looks().into_iter().map(|look| (look, look))))
}

/// The built-in that `card` or `party/card` stands for in a game of this look. What a look does not
/// have is the classic one.
pub fn builtin_in_look(name: &str, look: &str) -> Option<String> {
    let (wanted, name) = name.split_once('/').unwrap_or((look, name));
    let has = |name: &str| templates().any(|(known, _)| known == name);
    let own = format!("{}/{name}", look_named(wanted).ok()?);
    match look {
        _ if has(&own) => Some(own),
        CLASSIC => has(name).then(|| name.into()),
        _ => has(name).then(|| format!("{CLASSIC}/{name}")),
    }
}

pub fn builtin_template_text(name: &str) -> Result<&'static str, Diagnostic> {
    let name = name.strip_prefix("classic/").unwrap_or(name);
    let alike = templates().filter(|(known, _)| known.contains('/') == name.contains('/'));
    choose("built-in template", name, &Vec::from_iter(alike))
}

/// `name` is what follows `builtin:`.
pub fn builtin_template(name: &str) -> Result<Table, Diagnostics> {
    let text = builtin_template_text(name)?;
    Table::parse(&Source::detached(format!("builtin:{name}"), text))
}

pub fn builtin_art(path: &str) -> Result<&'static str, Diagnostic> {
    let art = FILES.iter().copied().filter(|(path, _)| path.ends_with(".svg"));
    choose("built-in picture", path, &Vec::from_iter(art))
}

/// A small game that shows the look off.
pub fn look_example(look: &str) -> Option<&'static str> {
    let wanted = format!("{look}/{EXAMPLE}.toml");
    FILES.iter().find(|(path, _)| *path == wanted).map(|&(_, text)| text)
}
