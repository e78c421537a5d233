//! How two records of a kit differ.
//!
//! What to print follows from looks alone: for each, the copies wanted less the copies on the
//! table. Identities only pair an old look with a new one, to tell the story.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use indexmap::IndexMap;
use serde::Serialize;

use super::stored::{Stored, Values, show};
use super::{ComponentRecord, KitRecord, Names, PieceRecord};
use crate::base::{Diagnostic, Diagnostics, counted, named};
use crate::files::{canonical, is_picture_path};

#[derive(Default)]
pub struct Diff<'k> {
    pub changes: Vec<Change<'k>>,
}

/// Scripts rely on these keys, so they may only be added to.
#[derive(Serialize)]
pub struct Change<'k> {
    pub component: &'k str,
    pub id: Option<&'k str>,
    pub name: String,
    #[serde(rename = "change")]
    pub kind: ChangeKind,
    pub old_count: usize,
    pub new_count: usize,
    pub take_out: usize,
    pub put_in: usize,
    pub fields: Vec<FieldChange<'k>>,
    pub causes: Vec<Cause<'k>>,
    #[serde(skip)]
    pub title: &'k str,
    /// What the piece to take out is called.
    #[serde(skip)]
    pub old_name: String,
    #[serde(skip)]
    pub old: Option<&'k PieceRecord>,
    #[serde(skip)]
    pub new: Option<&'k PieceRecord>,
}

named! {
    "change": enum ChangeKind {
        Added = "added",
        Removed = "removed",
        Changed = "changed",
        Recounted = "recounted",
    }
}

#[derive(Serialize)]
pub struct FieldChange<'k> {
    /// With the way into a list or table: `block[2].text`.
    pub field: String,
    pub old: Option<&'k Stored>,
    pub new: Option<&'k Stored>,
}

#[derive(Serialize)]
pub struct Cause<'k> {
    /// `variable`, `value`, `color`, `icon`, `keyword`, `setting`, `template`, `image` or `font`.
    pub kind: &'static str,
    pub name: &'k str,
    /// A file has no value to show.
    pub old: Option<&'k Stored>,
    pub new: Option<&'k Stored>,
}

/// The pieces of one component that print alike.
struct Pile<'k> {
    component: &'k ComponentRecord,
    names: Rc<Names<'k>>,
    piece: &'k PieceRecord,
    count: usize,
}

impl<'k> Diff<'k> {
    pub fn between(old: &'k KitRecord, new: &'k KitRecord) -> Self {
        let mut diff = Self::default();
        for component in &new.components {
            diff.compare(old.component(&component.id), Some(component));
        }
        for component in
            old.components.iter().filter(|component| new.component(&component.id).is_none())
        {
            diff.compare(Some(component), None);
        }
        diff
    }

    pub fn take_out(&self) -> usize {
        self.changes.iter().map(|change| change.take_out).sum()
    }

    pub fn put_in(&self) -> usize {
        self.changes.iter().map(|change| change.put_in).sum()
    }

    /// For each of `new`'s pieces in turn, how many copies are to be printed.
    pub fn copies_to_print(&self, new: &KitRecord) -> Vec<usize> {
        let mut wanted: HashMap<(&str, String), usize> = self
            .changes
            .iter()
            .filter_map(|change| Some(((change.component, change.new?.look()), change.put_in)))
            .collect();
        let pieces = new
            .components
            .iter()
            .flat_map(|component| component.pieces.iter().map(move |piece| (component, piece)));
        let copies = pieces.map(|(component, piece)| {
            let Some(left) = wanted.get_mut(&(component.id.as_str(), piece.look())) else {
                return 0;
            };
            let copies = piece.count.min(*left);
            *left -= copies;
            copies
        });
        copies.collect()
    }

    /// These swaps may be since a revision that is not what is `on_table`, and so leave that out of date.
    /// Then this warns, and gives the table as it will really be. `new` is the new side.
    pub(crate) fn table_left_behind(
        &self,
        (name, on_table): (&str, &KitRecord),
        new: &KitRecord,
        diagnostics: &mut Diagnostics,
    ) -> Option<KitRecord> {
        let mut table = KitRecord { components: on_table.components.clone(), ..new.clone() };
        self.apply_to(&mut table, new);
        let left = Some(Diff::between(&table, new).changes.len()).filter(|&left| left > 0)?;
        let message = format!(
            "this revision is not what {name} has on the table, so the reprint leaves out {}",
            counted(left, "change")
        );
        diagnostics.push(Diagnostic::warning(
            message,
            "without --since, it prints all that the table lacks",
        ));
        Some(table)
    }

    fn apply_to(&self, table: &mut KitRecord, new: &KitRecord) {
        for change in &self.changes {
            if let Some(component) = new
                .component(change.component)
                .filter(|component| table.component(&component.id).is_none())
            {
                table.components.push(ComponentRecord { pieces: Vec::new(), ..component.clone() });
            }
            let component =
                table.components.iter_mut().find(|component| component.id == change.component);
            let Some(ComponentRecord { pieces, .. }) = component else { continue };
            let look = change.old.map(PieceRecord::look);
            // Whoever holds the cards takes out what has that name, even in another version.
            let is_there = pieces.iter().any(|piece| Some(piece.look()) == look);
            let is_meant = |piece: &&mut PieceRecord| {
                if is_there {
                    Some(piece.look()) == look
                } else {
                    change.id.is_some() && piece.id.as_deref() == change.id
                }
            };
            let mut left = change.take_out;
            for piece in pieces.iter_mut().filter(is_meant) {
                let taken = left.min(piece.count);
                (piece.count, left) = (piece.count - taken, left - taken);
            }
            pieces.extend(
                change.new.map(|piece| PieceRecord { count: change.put_in, ..piece.clone() }),
            );
            pieces.retain(|piece| piece.count > 0);
        }
    }

    fn compare(&mut self, old: Option<&'k ComponentRecord>, new: Option<&'k ComponentRecord>) {
        let (old, new) = (piles(old), piles(new));
        let (gone, come) = (by_identity(&old, &new), by_identity(&new, &old));
        // One piece of that identity went and one came: it is the same piece, changed.
        let pair = |pile: &Pile<'k>| {
            let id = identity(pile.piece);
            match (&gone.get(&id)?[..], &come.get(&id)?[..]) {
                ([before], [_]) => Some(*before),
                _ => None,
            }
        };
        for (look, pile) in &new {
            let (kind, before) = match (old.get(look), pair(pile)) {
                (Some(same), _) if same.count == pile.count => continue,
                (Some(same), _) => (ChangeKind::Recounted, Some(same)),
                (None, Some(before)) => (ChangeKind::Changed, Some(before)),
                (None, None) => (ChangeKind::Added, None),
            };
            self.changes.push(Change::new(kind, pile, before, Some(pile)));
        }
        for (_, pile) in
            old.iter().filter(|(look, pile)| !new.contains_key(*look) && pair(pile).is_none())
        {
            self.changes.push(Change::new(ChangeKind::Removed, pile, Some(pile), None));
        }
    }
}

fn piles(component: Option<&ComponentRecord>) -> IndexMap<String, Pile<'_>> {
    let mut piles: IndexMap<String, Pile> = IndexMap::new();
    let Some(component) = component else { return piles };
    let names = Rc::new(Names::new(component));
    for piece in &component.pieces {
        let pile = piles.entry(piece.look()).or_insert(Pile {
            component,
            names: names.clone(),
            piece,
            count: 0,
        });
        pile.count = pile.count.saturating_add(piece.count);
    }
    piles
}

/// A piece with no name is still itself if its own fields are, whatever else changed it.
fn identity(piece: &PieceRecord) -> String {
    piece.id.clone().unwrap_or_else(|| canonical(&piece.shows))
}

/// The piles whose look `others` lacks.
fn by_identity<'p, 'k>(
    piles: &'p IndexMap<String, Pile<'k>>,
    others: &IndexMap<String, Pile>,
) -> HashMap<String, Vec<&'p Pile<'k>>> {
    let mut groups: HashMap<String, Vec<&Pile>> = HashMap::new();
    for (_, pile) in piles.iter().filter(|(look, _)| !others.contains_key(*look)) {
        groups.entry(identity(pile.piece)).or_default().push(pile);
    }
    groups
}

impl<'k> Change<'k> {
    /// `named` is the one of the two piles that it is called after.
    fn new(
        kind: ChangeKind,
        named: &Pile<'k>,
        old: Option<&Pile<'k>>,
        new: Option<&Pile<'k>>,
    ) -> Self {
        let [old_count, new_count] = [old, new].map(|pile| pile.map_or(0, |pile| pile.count));
        let kept = if kind == ChangeKind::Recounted { old_count.min(new_count) } else { 0 };
        let name = |pile: &Pile| pile.names.of(pile.piece);
        let both = old.zip(new).map(|(old, new)| (old.piece, new.piece));
        let fields = both
            .filter(|_| kind == ChangeKind::Changed)
            .map(|(old, new)| field_changes(old, new))
            .unwrap_or_default();
        Self {
            component: &named.component.id,
            id: named.piece.id.as_deref(),
            name: name(named),
            kind,
            old_count,
            new_count,
            take_out: old_count - kept,
            put_in: new_count - kept,
            causes: both
                .map(|(old, new)| {
                    causes(old, new, kind == ChangeKind::Changed && fields.is_empty())
                })
                .unwrap_or_default(),
            fields,
            title: &named.component.title,
            old_name: old.map(name).unwrap_or_default(),
            old: old.map(|pile| pile.piece),
            new: new.map(|pile| pile.piece),
        }
    }
}

fn field_changes<'k>(old: &'k PieceRecord, new: &'k PieceRecord) -> Vec<FieldChange<'k>> {
    let mut changes = Vec::new();
    let names: BTreeSet<&String> = old.fields().chain(new.fields()).map(|(name, _)| name).collect();
    for name in names {
        compare_values(name.clone(), old.field(name), new.field(name), &mut changes);
    }
    for name in old.form.keys().chain(new.form.keys()).collect::<BTreeSet<_>>() {
        compare_values(name.clone(), old.form.get(name), new.form.get(name), &mut changes);
    }
    match (&old.back, &new.back) {
        (Some(old), Some(new)) => {
            let on_back = field_changes(old, new).into_iter();
            changes.extend(
                on_back.map(|change| FieldChange {
                    field: format!("back.{}", change.field),
                    ..change
                }),
            );
        }
        (old, new) => {
            let [old, new] = [old, new].map(|back| back.as_ref().map(|_| &Stored::Boolean(true)));
            compare_values("back".into(), old, new, &mut changes);
        }
    }
    changes
}

fn compare_values<'k>(
    field: String,
    old: Option<&'k Stored>,
    new: Option<&'k Stored>,
    changes: &mut Vec<FieldChange<'k>>,
) {
    match (old, new) {
        _ if old.map(show) == new.map(show) => {}
        (Some(Stored::Array(old)), Some(Stored::Array(new))) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare_values(format!("{field}[{index}]"), Some(old), Some(new), changes);
            }
        }
        (Some(Stored::Table(old)), Some(Stored::Table(new))) => {
            for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                compare_values(format!("{field}.{key}"), old.get(key), new.get(key), changes);
            }
        }
        _ => changes.push(FieldChange { field, old, new }),
    }
}

fn sides(piece: &PieceRecord) -> impl Iterator<Item = &PieceRecord> {
    std::iter::once(piece).chain(piece.back.as_deref())
}

/// Something that only one version uses follows from another change, unless that is `unexplained`.
fn causes<'k>(old: &'k PieceRecord, new: &'k PieceRecord, unexplained: bool) -> Vec<Cause<'k>> {
    let parts = |piece: &'k PieceRecord| -> Vec<&'k Values> {
        sides(piece).flat_map(|side| [&side.uses, &side.behind, &side.files]).collect()
    };
    let get = |piece: &'k PieceRecord, path: &str| {
        parts(piece).into_iter().find_map(|values| values.get(path))
    };
    let paths: BTreeSet<&String> =
        parts(old).into_iter().chain(parts(new)).flat_map(Values::keys).collect();
    let differing = paths
        .into_iter()
        .map(|path| (path, get(old, path), get(new, path)))
        .filter(|(_, old, new)| old.map(show) != new.map(show));
    let (on_both, on_one): (Vec<_>, Vec<_>) =
        differing.partition(|(_, old, new)| old.is_some() && new.is_some());
    let causes = if on_both.is_empty() && unexplained { on_one } else { on_both };
    let is_file =
        |path: &str| sides(old).chain(sides(new)).any(|side| side.files.contains_key(path));
    causes.into_iter().map(|(path, old, new)| Cause::new(path, is_file(path), old, new)).collect()
}

impl<'k> Cause<'k> {
    fn new(path: &'k str, is_file: bool, old: Option<&'k Stored>, new: Option<&'k Stored>) -> Self {
        let named = [
            ("vars.", "variable"),
            ("colors.", "color"),
            ("<icon=", "icon"),
            ("<keyword=", "keyword"),
            ("<setting=", "setting"),
        ];
        if let Some((name, kind)) =
            named.iter().find_map(|(prefix, kind)| Some((path.strip_prefix(prefix)?, *kind)))
        {
            return Self {
                kind,
                name: if is_file { name.trim_end_matches('>') } else { name },
                old,
                new,
            };
        }
        let kind = match is_file {
            false => return Self { kind: "value", name: path, old, new },
            true if path.ends_with(".toml") => "template",
            true if is_picture_path(path) => "image",
            true => "font",
        };
        Self { kind, name: path, old: None, new: None }
    }
}
