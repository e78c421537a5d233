//! Templates as they are written, for editing.

use std::sync::Arc;

use super::inherit::extend_boxes;
use super::{Catalog, Room};
use crate::base::{Diagnostics, ProjectPath, Span};
use crate::files::{Data, Entry, Project, Table};
use crate::game::{Component, Game, Piece};
use crate::layout::Cache;
use crate::layout::art::Resources;
use crate::layout::fonts::FontLibrary;

/// The templates as one piece finds them: in its look, and at its size.
pub struct Templates<'p> {
    catalog: Catalog<'p>,
    room: Room,
}

pub struct WrittenTemplate {
    /// In full, as in `builtin:party/card`.
    pub name: String,
    /// Those that it extends, then itself. A built-in has no path.
    pub files: Vec<(String, Option<ProjectPath>)>,
    /// With all the keys that they inherit. The last is the `face`.
    pub boxes: Table,
}

impl<'p> Templates<'p> {
    pub fn new(
        (project, cache): (&'p Project, Option<&'p Cache>),
        game: &'p Game,
        component: &Component,
        piece: &Piece,
    ) -> Self {
        // Drawing reports these.
        let ignored = &mut Diagnostics::default();
        let fonts = FontLibrary::reusing(project, cache, ignored);
        let resources = Arc::new(Resources::new(project, fonts, &game.settings.icons));
        let size = piece.trim.value.on(&game.settings.printing);
        let catalog = Catalog::new(&resources, game.look_of(component), ignored);
        Self { catalog, room: Room::Piece(size, component.art_bleed) }
    }

    /// A `part` is one that a `use` names.
    pub fn written(&mut self, name: &str, is_part: bool) -> Result<WrittenTemplate, Diagnostics> {
        let room = if is_part { Room::Part([None; 2]) } else { self.room };
        let (name, sections) = self.catalog.within(room, |catalog| catalog.written(name))?;
        let (mut boxes, face) = (sections.boxes, sections.face);
        extend_boxes(&mut boxes, &mut Diagnostics::default());
        let face = Entry { span: face.span.clone(), data: Data::Table(face) };
        boxes.entries.push(("face".into(), face));
        let files = sections.files.into_iter().map(|file| (file.name, file.path)).collect();
        Ok(WrittenTemplate { name, files, boxes })
    }

    /// The names that a template reads, without the defaults that it works out for itself.
    pub fn fields(&mut self, name: &str, asked_at: &Span) -> Vec<String> {
        let template = self.catalog.within(self.room, |catalog| catalog.get(name, asked_at));
        let Ok(template) = template else { return Vec::new() };
        let is_read = |name: &str| template.mentions.names.contains(name);
        let plain = template.defaults.iter().filter(|(_, value)| value.names().next().is_none());
        let mut fields = Vec::from_iter(plain.map(|(name, _)| name.to_string()));
        fields.retain(|name| is_read(name));
        let has_default = |name: &str| template.defaults.iter().any(|(key, _)| &**key == name);
        let others = template.mentions.names.iter();
        fields.extend(others.filter(|name| *name == "color" || !has_default(name)).cloned());
        fields
    }
}
