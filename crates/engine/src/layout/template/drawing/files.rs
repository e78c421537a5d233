//! Which of a project's SVG files are templates, and what they are called.

use crate::base::{ProjectPath, folded};
use crate::files::{Data, Entry, Project, builtin_template_names};

pub fn is_drawing(path: &ProjectPath) -> bool {
    path.ending() == "svg"
}

/// Adds the drawings among `paths` as `NAME.svg`, and as `NAME` where no other template is called so.
pub fn add_names(project: &Project, paths: &[ProjectPath], own: &mut Vec<(String, ProjectPath)>) {
    for path in paths.iter().filter(|path| is_drawing(path)) {
        let name = path.as_str().strip_prefix("templates/").and_then(|name| name.rsplit_once('.'));
        let Some((name, _)) = name.filter(|(name, _)| !name.starts_with("builtin/")) else {
            continue;
        };
        let is_builtin = builtin_template_names().any(|builtin| builtin == name);
        let mut files =
            paths.iter().filter(|file| file.ending() == "toml").chain([&project.game_file]);
        // A picture that lies beside the template that shows it must not replace a built-in.
        let is_art = is_builtin && files.any(|file| shows(project, file, path));
        if !is_art && own.iter().all(|(other, _)| folded(other) != folded(name)) {
            own.push((name.into(), path.clone()));
        }
        own.push((format!("{name}.svg"), path.clone()));
    }
}

/// Whether a TOML file gives that path as anything but a template.
fn shows(project: &Project, file: &ProjectPath, picture: &ProjectPath) -> bool {
    fn has(entry: &Entry, is_it: &dyn Fn(&str) -> bool) -> bool {
        match &entry.data {
            Data::Text(text) => is_it(text),
            Data::List(items) => items.iter().any(|item| has(item, is_it)),
            Data::Table(table) => (table.entries.iter()).any(|(key, entry)| {
                !["template", "extends", "use"].contains(&&**key) && has(entry, is_it)
            }),
            _ => false,
        }
    }
    project.document(file).is_ok_and(|table| {
        let whole = Entry { span: table.span.clone(), data: Data::Table(table) };
        has(&whole, &|text| file.folder().join(text.trim()) == *picture)
    })
}
