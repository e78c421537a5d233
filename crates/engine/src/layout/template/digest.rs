//! The part of a template's files that bears on one piece.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use crate::base::{Diagnostics, ProjectPath};
use crate::files::{Key, Table};
use crate::scene::Asset;

/// A file without its comments, its layout, or the order of anything but its boxes.
pub struct TemplateFile {
    pub(super) name: String,
    /// For each piece that is drawn with it.
    pub warnings: Diagnostics,
    /// `None` for a built-in.
    pub(super) path: Option<ProjectPath>,
    face_and_defaults: String,
    boxes: Vec<(Key, String)>,
    /// The boxes that others are placed `before`, or extend.
    anchors: Vec<String>,
    /// By which of its boxes bear on a piece.
    digests: RefCell<HashMap<Vec<bool>, Asset>>,
}

impl TemplateFile {
    pub fn new(
        name: &str,
        path: Option<&ProjectPath>,
        [defaults, face, boxes]: [&Table; 3],
    ) -> Self {
        let tables = || {
            boxes
                .entries
                .iter()
                .filter_map(|(name, entry)| Some((name, entry.clone().into_table().ok()?)))
        };
        Self {
            name: name.into(),
            warnings: Diagnostics::default(),
            digests: RefCell::default(),
            path: path.cloned(),
            face_and_defaults: defaults.canonical() + &face.canonical(),
            boxes: tables().map(|(name, table)| (name.clone(), table.canonical())).collect(),
            anchors: tables()
                .flat_map(|(_, mut table)| ["before", "extends"].map(|key| table.remove(key)))
                .filter_map(|entry| entry?.into_text().ok())
                .collect(),
        }
    }
}

/// For a piece that has the boxes `drawn`. A box of the user's that it lacks is left out, so
/// that retouching a rare badge does not reprint the deck. A built-in counts by name only, so
/// that neither does an upgrade.
pub fn assets<'t>(
    files: &'t [TemplateFile],
    drawn: &'t HashSet<Key>,
) -> impl Iterator<Item = Asset> + 't {
    let bears = |name: &Key| {
        // A change to a built-in's box may be the very thing that hides it.
        let is_builtin = |file: &TemplateFile| {
            file.path.is_none() && file.boxes.iter().any(|(other, _)| other == name)
        };
        drawn.contains(name)
            || files.iter().any(|file| {
                is_builtin(file) || file.anchors.iter().any(|anchor| **anchor == **name)
            })
    };
    files.iter().map(move |file| {
        let Some(path) = &file.path else {
            return Asset::BuiltinTemplate(file.name.clone());
        };
        let bearing: Vec<bool> = file.boxes.iter().map(|(name, _)| bears(name)).collect();
        let digest = |bearing: &Vec<bool>| {
            let boxes = file
                .boxes
                .iter()
                .zip(bearing)
                .filter(|(_, bears)| **bears)
                .flat_map(|((name, keys), _)| [&**name, keys]);
            Asset::file(path, boxes.chain([file.face_and_defaults.as_str()]).collect::<String>())
        };
        file.digests.borrow_mut().entry(bearing).or_insert_with_key(digest).clone()
    })
}
