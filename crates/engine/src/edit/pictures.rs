//! Stores a picture in the game, and names it in a piece's field.

use super::draft::Draft;
use super::fields::set_field;
use super::listed::{Listed, Place};
use super::request::{Address, Outcome};
use super::stamp::Stamp;
use crate::base::{Diagnostic, Diagnostics, ProjectPath, folded};
use crate::files::is_picture_path;
use crate::game::Kind;
use crate::layout::measure;
use crate::tr;

const FOLDERS: [&str; 3] = ["art", "pictures", "dropped"];
const LONGEST_STEM: usize = 60;

pub fn set_picture(
    draft: &mut Draft,
    (piece, field): (&Address, &str),
    (name, bytes): (&str, Vec<u8>),
    seen: Option<&Stamp>,
) -> Outcome {
    let listed = Listed::read(draft, &piece.component)?;
    // A path starts from the file that it is written in.
    let steps_up = match listed.place_of(piece.index)? {
        Place::Toml(file, _) => file.as_str().matches('/').count(),
        Place::Row(..) => 0,
    };
    let path = free_path(draft, name, &bytes)?;
    draft.put(&path, bytes)?;
    measure(&draft.project(), &path)?;
    set_field(draft, piece, (field, Some(&format!("{}{path}", "../".repeat(steps_up)))), seen)
}

/// One that no other picture has, in a folder whose pictures are not pieces already.
fn free_path(draft: &Draft, name: &str, bytes: &[u8]) -> Result<ProjectPath, Diagnostics> {
    let (given, project) = (ProjectPath::new(name), draft.project());
    let (stem, _) = given.file_name().rsplit_once('.').unwrap_or_default();
    let ending = given.ending();
    if !is_picture_path(&format!("{stem}.{ending}")) {
        let message = tr!("`{name}` is no picture", name);
        return Err(Diagnostic::error(message, tr!("use a PNG, JPEG, WebP or SVG file")).into());
    }
    let is_safe = |c: char| c.is_alphanumeric() || c == '_';
    let stem = String::from_iter(stem.chars().take(LONGEST_STEM)).replace(|c| !is_safe(c), "-");
    let mut document = project.game_document()?;
    let components =
        Kind::ALL.map(|kind| document.sections(kind.keys().0, &mut Diagnostics::default()));
    let sources = components
        .into_iter()
        .flatten()
        .filter_map(|mut table| table.remove("source")?.into_text().ok());
    let sources = Vec::from_iter(sources.map(|source| folded(ProjectPath::new(&source).as_str())));
    let folder = FOLDERS.into_iter().find(|folder| sources.iter().all(|source| source != folder));
    let folder = ProjectPath::new(folder.unwrap_or_default());
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let paths = [stem.clone()]
        .into_iter()
        .chain(numbered)
        .map(|stem| folder.join(&format!("{stem}.{ending}")));
    let is_free = |path: &ProjectPath| {
        !project.exists(path) || project.bytes(path).is_ok_and(|own| own == bytes)
    };
    // A folder that cannot be read seems to have every name.
    let first = folder.join(&format!("{stem}.{ending}"));
    paths.take(1000).find(is_free).ok_or_else(|| match project.bytes(&first) {
        Err(error) => error.into(),
        Ok(_) => Diagnostic::error(
            tr!("`{file}` is there already", file = first),
            tr!("give the picture another name"),
        )
        .into(),
    })
}
