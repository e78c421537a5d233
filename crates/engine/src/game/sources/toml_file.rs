//! A component's `source`, where that is a TOML file of `[[card]]` or `[[piece]]` tables.

use crate::base::{Diagnostic, Diagnostics, ProjectPath, Span};
use crate::files::{Project, Table};
use crate::game::check_format;
use crate::tr;

/// `span` is that of `source`.
pub fn read(
    project: &Project,
    path: &ProjectPath,
    span: &Span,
    errors: &mut Diagnostics,
) -> Vec<Table> {
    let document = project.document(path).map_err(|found| found.or_at(span));
    let Some(mut document) = errors.keep(document) else { return Vec::new() };
    if errors.keep(check_format(&mut document)).is_none() {
        return Vec::new();
    }
    if document.entries.is_empty() {
        let message = tr!("`{path}` gives no pieces", path = project.name(path));
        errors.push(
            Diagnostic::error(message, tr!("add [[card]] or [[piece]] tables to it")).at(span),
        );
    }
    let mut pieces = document.sections("card", errors);
    pieces.extend(document.sections("piece", errors));
    document.finish_or(tr!("all else stays in the game file"), errors);
    pieces
}
