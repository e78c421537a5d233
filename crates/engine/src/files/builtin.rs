//! The built-in templates.

use super::Table;
use crate::base::{Diagnostic, Diagnostics, Source, choose};

macro_rules! templates {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../templates/", $name, ".toml")))),*]
    };
}

static TEMPLATES: [(&str, &str); 18] = templates![
    "card", "back", "token", "standee", "board", "sheet", "block", "list", "table", "grid",
    "slots", "track", "ruler", "box", "tile", "hexes", "hex", "picture"
];

pub fn builtin_template_names() -> impl Iterator<Item = &'static str> {
    TEMPLATES.iter().map(|&(name, _)| name)
}

pub fn builtin_template_text(name: &str) -> Result<&'static str, Diagnostic> {
    choose("built-in template", name, &TEMPLATES)
}

/// `name` is what follows `builtin:`.
pub fn builtin_template(name: &str) -> Result<Table, Diagnostics> {
    let text = builtin_template_text(name)?;
    Table::parse(&Source::detached(format!("builtin:{name}"), text))
}
