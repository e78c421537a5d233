//! A component's `source`, where that is a TOML file of `[[card]]` or `[[piece]]` tables.

use std::sync::Arc;

use crate::base::{Diagnostic, Diagnostics, ProjectPath};
use crate::files::{Project, Table};
use crate::game::check_format;
use crate::game::expr::{Formula, Scope, to_text};
use crate::tr;

/// Takes `source` only if it names such a file.
pub fn read(
    component: &mut Table,
    project: &Project,
    vars: &Arc<Scope>,
    errors: &mut Diagnostics,
) -> Vec<Table> {
    let named = component
        .get_mut("source")
        .and_then(|entry| Formula::compile(entry.clone()).read(vars, to_text).ok());
    let path = named.map(|path| ProjectPath::new(&path)).filter(|path| path.ending() == "toml");
    let Some((path, entry)) = path.and_then(|path| Some((path, component.take("source")?))) else {
        return Vec::new();
    };
    let document = project.document(&path).map_err(|found| found.or_at(&entry.span));
    let Some(mut document) = errors.keep(document) else { return Vec::new() };
    if errors.keep(check_format(&mut document)).is_none() {
        return Vec::new();
    }
    if document.entries.is_empty() {
        let message = tr!("`{path}` gives no pieces", path = project.name(&path));
        errors.push(
            Diagnostic::error(message, tr!("add [[card]] or [[piece]] tables to it"))
                .at(&entry.span),
        );
    }
    let mut pieces = document.sections("card", errors);
    pieces.extend(document.sections("piece", errors));
    document.finish_or(tr!("all else stays in the game file"), errors);
    pieces
}
