//! A component's `source`, where that is a folder of finished pictures. Their names give counts and backs.

use std::collections::{HashMap, HashSet};

use crate::base::{Diagnostic, Diagnostics, ProjectPath, Span, folded};
use crate::files::{Data, Entry, Project, Table, is_picture_path};
use crate::game::expr::as_it_stands;
use crate::tr;

pub const TEMPLATE: &str = "picture";
const READABLE: [&str; 7] = ["svg", "svgz", "png", "jpg", "jpeg", "jfif", "webp"];
const SEPARATORS: [char; 4] = [' ', '_', '-', '.'];
const BACK: [&str; 5] = ["back", "cardback", "背面", "牌背", "卡背"];
/// Before the word for a back, these name the whole deck, unless a front is called so.
const DECK: [&str; 3] = ["card", "cards", "deck"];
const FRONT: [&str; 2] = ["front", "正面"];

pub struct Picture {
    pub path: ProjectPath,
    /// Its file's name, without the ending, the count and the side.
    name: String,
    count: Option<i64>,
    pub is_back: bool,
}

impl Picture {
    fn new(path: ProjectPath) -> Self {
        let stem = path.file_name().rsplit_once('.').map_or("", |(stem, _)| stem);
        // The count may stand before the side or after it.
        let (name, count) = without_count(stem);
        let back = without_word(name, &BACK);
        let name = back
            .or_else(|| without_word(name, &FRONT).filter(|name| !name.is_empty()))
            .unwrap_or(name);
        let (name, count) = if count.is_some() { (name, count) } else { without_count(name) };
        Self { name: name.into(), count, is_back: back.is_some(), path }
    }

    /// What a front shares with its own back. The back of a whole folder has no name.
    fn key(&self) -> (ProjectPath, String) {
        (self.path.folder(), folded(&self.name))
    }
}

/// `Spark x3`, `3x Spark` or `Spark [3]`.
fn without_count(stem: &str) -> (&str, Option<i64>) {
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    let is_apart = |c: char| SEPARATORS.contains(&c) || !c.is_ascii();
    let after = || {
        let (name, digits) = stem.rsplit_once(['x', 'X', '×'])?;
        (name.ends_with(is_apart) || stem[name.len()..].starts_with('×'))
            .then_some((name, number(digits)?))
    };
    let bracketed = || {
        stem.strip_suffix(']')?
            .rsplit_once('[')
            .and_then(|(name, digits)| Some((name, number(digits)?)))
    };
    let before = || {
        let (digits, name) = stem.split_once(['x', 'X', '×'])?;
        name.starts_with(is_apart).then_some((name, number(digits)?))
    };
    let found = after()
        .or_else(bracketed)
        .or_else(before)
        .map(|(name, count)| (name.trim_matches(SEPARATORS), count));
    found
        .filter(|(name, _)| !name.is_empty())
        .map_or((stem, None), |(name, count)| (name, Some(count.into())))
}

/// What comes before its last word, if that is one of `words`.
fn without_word<'s>(stem: &'s str, words: &[&str]) -> Option<&'s str> {
    words.iter().find_map(|word| {
        let (name, last) = stem.split_at_checked(stem.len().checked_sub(word.len())?)?;
        let is_apart = name.is_empty() || name.ends_with(SEPARATORS) || !word.is_ascii();
        (last.eq_ignore_ascii_case(word) && is_apart).then(|| name.trim_end_matches(SEPARATORS))
    })
}

/// In and below `folder`, with `card2` before `card10`.
pub fn pictures(project: &Project, folder: &ProjectPath, found: &mut Diagnostics) -> Vec<Picture> {
    let mut paths = found.keep(project.list(folder)).unwrap_or_default();
    paths.retain(|path| {
        let is_readable = READABLE.contains(&path.ending().as_str());
        if !is_readable && is_picture_path(path.as_str()) {
            let message = tr!(
                "`{path}` is passed over, since its format cannot be read",
                path = project.name(path)
            );
            found.push(Diagnostic::warning(
                message,
                tr!("save it as PNG, or move it out of the folder"),
            ));
        }
        is_readable
    });
    paths.sort_by_cached_key(|path| {
        let name = Vec::from_iter(folded(path.as_str()).chars());
        let parts =
            name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
        Vec::from_iter(
            parts
                .map(|part| (part.parse::<u64>().ok(), part))
                .map(|(number, part)| (number.is_none(), number, part)),
        )
    });
    paths.into_iter().map(Picture::new).collect()
}

/// `span` is that of `source`.
pub fn read(
    project: &Project,
    folder: &ProjectPath,
    span: &Span,
    errors: &mut Diagnostics,
) -> Vec<Table> {
    let mut found = Diagnostics::default();
    let (mut backs, fronts): (Vec<Picture>, Vec<Picture>) =
        pictures(project, folder, &mut found).into_iter().partition(|picture| picture.is_back);
    let front_keys: HashSet<_> = fronts.iter().map(Picture::key).collect();
    for back in backs.iter_mut().filter(|back| !front_keys.contains(&back.key())) {
        if DECK.contains(&folded(&back.name).as_str()) {
            back.name.clear();
        }
    }
    let mut by_key = HashMap::new();
    for back in &backs {
        let path = project.name(&back.path);
        if !back.name.is_empty() && !front_keys.contains(&back.key()) {
            let message = tr!(
                "`{path}` is named like the back of `{name}`, and there is no such picture",
                path,
                name = back.name
            );
            found.push(Diagnostic::error(
                message,
                tr!("correct its name; call the back of all `back`, and end a front's name in `-front`"),
            ));
        }
        if let Some(other) = by_key.insert(back.key(), &back.path) {
            let message = tr!(
                "`{path}` and `{other}` are backs for the same pieces",
                path,
                other = project.name(other)
            );
            found.push(Diagnostic::error(message, tr!("move one out of the folder")));
        }
    }
    let entry = |data: Data| Entry { span: span.clone(), data };
    let text = |text: &str| entry(Data::Text(as_it_stands(text)));
    let piece = |front: &Picture| {
        let outwards = std::iter::successors(Some(front.path.folder()), |inner| {
            (inner != folder).then(|| inner.folder())
        });
        let back = [front.key()]
            .into_iter()
            .chain(outwards.map(|folder| (folder, String::new())))
            .find_map(|key| by_key.get(&key));
        let back = back.map(|path| {
            let keys =
                vec![("template".into(), text(TEMPLATE)), ("icon".into(), text(path.as_str()))];
            entry(Data::Table(Table::new(span.clone(), keys)))
        });
        let within = front.path.folder().join(&front.name);
        let id = within
            .as_str()
            .strip_prefix(folder.as_str())
            .unwrap_or_default()
            .trim_start_matches('/');
        let count = front.count.map(|count| entry(Data::Integer(count)));
        let keys = [
            ("id", Some(text(id))),
            ("name", Some(text(&front.name))),
            ("icon", Some(text(front.path.as_str()))),
            ("count", count),
            ("back", back),
        ];
        Table::new(
            span.clone(),
            keys.into_iter().filter_map(|(key, entry)| Some((key.into(), entry?))).collect(),
        )
    };
    if fronts.is_empty() {
        let message = tr!("`{path}` gives no pieces", path = project.name(folder));
        found.push(Diagnostic::error(message, tr!("put PNG, JPEG, WebP or SVG files in it")));
    }
    errors.push(found.or_at(span));
    fronts.iter().map(piece).collect()
}
