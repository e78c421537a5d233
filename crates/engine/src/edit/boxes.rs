//! The keys of a box in a template. One that is not the game's own TOML is extended by a new file.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::draft::Draft;
use super::fields::{change_in, check_keys, set_field};
use super::listed::{Fields, Listed, find, stamp_of};
use super::request::{BoxAddress, BoxEdit, Done, Outcome, Refusal};
use super::settings::{checked, set_in_component};
use super::stamp::Stamp;
use super::table::{declared, loaded};
use super::text::line_end;
use super::toml_text::{Path, TomlText};
use super::written::{Cell, Typed, Written, quoted};
use crate::base::{Diagnostic, Diagnostics, ProjectPath, suggest};
use crate::files::{Data, Entry, Project, Table, builtin_in_look};
use crate::game::{Game, Piece};
use crate::layout::{Templates, WrittenTemplate};
use crate::tr;

const FACE: &str = "face";
const DEEPEST_USE: usize = 16;

/// A template on the way from a piece to a box.
struct Link {
    /// What the piece, or the `use` before it, calls it.
    asked: String,
    template: WrittenTemplate,
    /// The box that leads on, or the one that is wanted.
    name: String,
}

/// The way to a box, whose last link has it.
struct Way {
    links: Vec<Link>,
    game: Game,
    piece: Piece,
    look: &'static str,
}

pub fn describe(draft: &Draft, address: &BoxAddress) -> Result<Value, Diagnostics> {
    let (way, project) = (Way::find(draft, address)?, draft.project());
    let link = way.last();
    let file = match link.home(&project) {
        Some(file) => file.clone(),
        None => file_of(&way.extension_name(&project, link, address)),
    };
    let keys = link.keys();
    let cells = keys.iter().map(|(key, entry)| {
        let is_inherited = link.file_with(&project, entry).is_none();
        (key, Cell::within(entry, is_inherited, Some(&way.piece.fields)))
    });
    let stamp = stamp_of(&keys).to_string();
    Ok(json!({ "stamp": stamp, "keys": BTreeMap::from_iter(cells), "file": file.as_str() }))
}

pub fn edit_box(
    draft: &mut Draft,
    BoxEdit { address, keys }: &BoxEdit,
    seen: Option<&Stamp>,
) -> Outcome {
    let way = Way::find(draft, address)?;
    let (link, old) = (way.last(), way.last().keys());
    let mut stamp = seen.cloned().unwrap_or_else(|| stamp_of(&old));
    let mut home = link.home(&draft.project()).cloned();
    for (key, text) in keys {
        check_keys(&[key])?;
        checked(&old, key, seen)?;
        let entry = find(&old, key);
        let written_in = entry.and_then(|entry| link.file_with(&draft.project(), entry)).cloned();
        let file = match (written_in, text, &home) {
            _ if entry.map(|entry| Written::of(entry).text) == *text => continue,
            (Some(file), ..) => file,
            (None, None, _) => continue,
            (None, _, Some(home)) => home.clone(),
            (None, ..) => home.insert(way.extend(draft, way.links.len() - 1, address)?).clone(),
        };
        set_key(draft, &file, (&link.name, key), text.as_deref())?;
    }
    for (key, text) in keys {
        stamp.set(key, text.as_deref());
    }
    if keys.values().any(Option::is_none) {
        // A key that was removed may leave an inherited one in its place.
        stamp = Way::find(draft, address).map_or(stamp, |way| stamp_of(&way.last().keys()));
    }
    Ok(Done { stamp: Some(stamp), piece: None })
}

fn set_key(
    draft: &mut Draft,
    file: &ProjectPath,
    (name, key): (&str, &str),
    text: Option<&str>,
) -> Result<(), Diagnostics> {
    let document = draft.project().document(file)?;
    let keys = if name == FACE { vec![FACE, key] } else { vec!["box", name, key] };
    let typed = text.map(|text| Typed { text, is_setting: true, inherited: None });
    let mut toml = TomlText::open(draft, file)?;
    toml.change(Vec::from_iter(change_in(&Path::default(), &document, &keys, typed)?))?;
    Ok(toml.save(draft)?)
}

impl Way {
    fn find(draft: &Draft, address: &BoxAddress) -> Result<Self, Diagnostics> {
        let (game, job) = (loaded(draft)?, draft.job());
        let component = game.component(&address.piece.component)?;
        let piece = side(&game, address)?.clone();
        let top = piece.template.as_ref().map_or(component.kind.name(), |name| &name.value);
        let mut templates = Templates::new((&job.project, job.cache), &game, component, &piece);
        let mut links = Vec::new();
        if !search(&mut templates, top, address, (&mut links, &mut Vec::new()))? {
            let written = templates.written(&address.template, false)?;
            let known = written.boxes.entries.iter().map(|(name, _)| &**name);
            let message = tr!("there is no box `{name}`", name = address.name);
            return Err(Diagnostic::error(message, suggest(&address.name, known)).into());
        }
        drop(templates);
        Ok(Self { links, look: game.look_of(component), piece, game })
    }

    fn last(&self) -> &Link {
        &self.links[self.links.len() - 1]
    }

    /// The same as it is asked for, so that the new file takes its place, unless that cannot be.
    fn extension_name(&self, project: &Project, link: &Link, address: &BoxAddress) -> String {
        let asked = link.asked.trim();
        let is_drawing = !link.template.name.starts_with("builtin:");
        // Another look's built-in of that name has other boxes.
        let is_alone =
            self.game.components.iter().all(|other| self.game.look_of(other) == self.look);
        let is_plain = !asked.contains(['.', ':', '/']);
        if is_plain && (is_drawing || is_alone) && !project.exists(&file_of(asked)) {
            return asked.into();
        }
        let own = asked.rsplit([':', '/']).next().unwrap_or_default().trim_end_matches(".svg");
        let stem = format!("{}-{own}", address.piece.component)
            .replace(|c: char| !c.is_alphanumeric(), "-");
        let mut names =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
        let is_free = |name: &String| {
            let files = [file_of(name), ProjectPath::new(&format!("templates/{name}.svg"))];
            !files.iter().any(|file| project.exists(file))
                && builtin_in_look(name, self.look).is_none()
        };
        names.find(is_free).unwrap_or_default()
    }

    /// Gives the template at that depth a file of the game's own, and has the piece use it.
    fn extend(
        &self,
        draft: &mut Draft,
        depth: usize,
        address: &BoxAddress,
    ) -> Result<ProjectPath, Diagnostics> {
        let link = &self.links[depth];
        let name = self.extension_name(&draft.project(), link, address);
        let parent = match (link.template.files.last(), link.asked.trim()) {
            (Some((_, Some(drawing))), _) => {
                drawing.as_str().trim_start_matches("templates/").into()
            }
            // Without the look's name, it goes on following the game's look.
            (_, asked) => format!("builtin:{}", asked.trim_start_matches("builtin:")),
        };
        let line_end = line_end(&draft.text(&draft.game_file(), None)?.text);
        let file = file_of(&name);
        draft.put(&file, format!("extends = {}{line_end}", quoted(&parent)).into())?;
        match depth.checked_sub(1) {
            _ if name == link.asked.trim() => {}
            None => point_piece_at(draft, address, &name)?,
            Some(outer) => {
                let home = self.links[outer].home(&draft.project()).cloned();
                let home = home.map_or_else(|| self.extend(draft, outer, address), Ok)?;
                set_key(draft, &home, (&self.links[outer].name, "use"), Some(&name))?;
            }
        }
        Ok(file)
    }
}

/// Where the piece names its template; or else on the component, for all its pieces.
fn point_piece_at(draft: &mut Draft, address: &BoxAddress, name: &str) -> Result<(), Diagnostics> {
    let listed = Listed::read(draft, &address.piece.component)?;
    listed.check_index(address.piece.index)?;
    let key = if address.is_back { "back.template" } else { "template" };
    let (own, inherited) = (listed.own_fields(address.piece.index), listed.inherited_fields());
    let is_computed = find(&inherited, key).is_some_and(|old| Written::of(old).text.contains("{{"));
    let has_back = inherited.iter().any(|(field, _)| field.starts_with("back"));
    let is_default = find(&listed.settings(), "defaults.template").is_some() && !address.is_back;
    let done = if find(&own, key).is_some() || is_computed || (address.is_back && !has_back) {
        set_field(draft, &address.piece, (key, Some(name)), None)
    } else {
        set_in_component(
            draft,
            &listed.id,
            (if is_default { "defaults.template" } else { key }, Some(name)),
            None,
        )
    };
    done.map(drop).map_err(Refusal::into_problems)
}

fn file_of(name: &str) -> ProjectPath {
    ProjectPath::new(&format!("templates/{name}.toml"))
}

fn side<'g>(game: &'g Game, address: &BoxAddress) -> Result<&'g Piece, Diagnostic> {
    let front = declared(game, &address.piece.component)
        .nth(address.piece.index)
        .and_then(|(_, piece)| piece);
    let side = if address.is_back { front.and_then(|front| front.back.as_deref()) } else { front };
    side.ok_or_else(|| {
        Diagnostic::error(
            tr!("this side of the piece cannot be drawn"),
            tr!("correct its errors first"),
        )
    })
}

/// Follows each `use` from the template `asked`, and leaves the way in `links` if it finds the box.
fn search(
    templates: &mut Templates,
    asked: &str,
    address: &BoxAddress,
    (links, visited): (&mut Vec<Link>, &mut Vec<String>),
) -> Result<bool, Diagnostics> {
    if links.len() > DEEPEST_USE || visited.iter().any(|name| name == asked) {
        return Ok(false);
    }
    visited.push(asked.into());
    let template = templates.written(asked, !links.is_empty())?;
    // The page may still call it by the name of one that it has come to extend.
    let wanted = templates
        .written(&address.template, !links.is_empty())
        .map(|wanted| wanted.name)
        .unwrap_or_default();
    let is_wanted =
        template.files.iter().any(|(name, _)| *name == wanted) || template.name == wanted;
    let is_found = is_wanted && template.boxes.has(&address.name);
    let uses = Vec::from_iter(template.boxes.entries.iter().filter_map(|(name, entry)| {
        Some((name.to_string(), as_table(entry)?.get("use")?.clone().into_text().ok()?))
    }));
    links.push(Link { asked: asked.into(), template, name: address.name.clone() });
    if is_found {
        return Ok(true);
    }
    let depth = links.len();
    for (name, part) in uses {
        links[depth - 1].name = name;
        if search(templates, &part, address, (links, visited)).unwrap_or(false) {
            return Ok(true);
        }
    }
    links.pop();
    Ok(false)
}

fn as_table(entry: &Entry) -> Option<&Table> {
    match &entry.data {
        Data::Table(table) => Some(table),
        _ => None,
    }
}

impl Link {
    fn keys(&self) -> Fields<'_> {
        let entries = self
            .template
            .boxes
            .get(&self.name)
            .and_then(as_table)
            .into_iter()
            .flat_map(|table| &table.entries);
        // A drawing keeps what no key can say under a name in angle brackets.
        entries
            .filter(|(key, _)| !key.starts_with('<'))
            .map(|(key, entry)| (key.to_string(), entry))
            .collect()
    }

    /// The game's own TOML files that nothing else is laid over, the last first.
    fn own_files(&self) -> impl Iterator<Item = &ProjectPath> {
        let files = self.template.files.iter().rev();
        files.map_while(|(_, path)| path.as_ref().filter(|path| path.ending() == "toml"))
    }

    /// The box as one of those files has it.
    fn written_in(&self, project: &Project, file: &ProjectPath) -> Option<Table> {
        let mut document = project.document(file).ok()?;
        if self.name != FACE {
            document = document.remove("box")?.into_table().ok()?;
        }
        document.remove(&self.name)?.into_table().ok()
    }

    /// The file that new keys go to.
    fn home(&self, project: &Project) -> Option<&ProjectPath> {
        self.own_files()
            .find(|file| self.written_in(project, file).is_some())
            .or(self.own_files().next())
    }

    /// The file in which this value stands on the box itself.
    fn file_with(&self, project: &Project, value: &Entry) -> Option<&ProjectPath> {
        let has_it = |table: Table| {
            table.entries.iter().any(|(_, own)| own.span.position() == value.span.position())
        };
        self.own_files().find(|file| self.written_in(project, file).is_some_and(has_it))
    }
}
