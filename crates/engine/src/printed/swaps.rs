//! Changes in words, for the designer and for whoever holds the cards.

use super::diff::{Cause, Change, ChangeKind, Diff};
use super::stored::{Stored, show};
use crate::base::{counted, printable, shortened};
use crate::game::Settings;

/// Characters kept on either side of the part of a long text that differs.
const CONTEXT: usize = 24;
const LONGEST_VALUE: usize = 160;

impl Change<'_> {
    pub fn counts(&self) -> String {
        match (self.old_count, self.new_count) {
            (old, new) if old == new || old.min(new) == 0 => format!("×{}", old.max(new)),
            (old, new) => format!("×{old} → ×{new}"),
        }
    }

    /// A line for each field that changed, then for each cause.
    pub fn details(&self) -> Vec<String> {
        let fields = self
            .fields
            .iter()
            .map(|field| format!("{}: {}", field.field, transition(field.old, field.new)));
        let cause = |&Cause { kind, name, old, new }: &Cause| match (kind, old, new) {
            (_, None, None) => format!("because the {kind} {name} changed"),
            ("value", ..) => format!("because of {name}: {}", transition(old, new)),
            _ => format!("because of the {kind} {name}: {}", transition(old, new)),
        };
        fields.chain(self.causes.iter().map(cause)).collect()
    }

    fn swap(&self, count: usize, name: &str, is_explained: bool) -> Swap {
        let place = if name == self.title { String::new() } else { format!(" — {}", self.title) };
        let details = match self.kind {
            _ if !is_explained => Vec::new(),
            ChangeKind::Recounted => {
                vec![format!("{} in all, instead of {}", self.new_count, self.old_count)]
            }
            _ => self.details(),
        };
        (format!("{count} × {name}{place}"), details)
    }
}

/// Long texts are cut down to the part that differs.
fn transition(old: Option<&Stored>, new: Option<&Stored>) -> String {
    let [before, after] =
        [old, new].map(|value| value.map(show).unwrap_or_default().chars().collect::<Vec<char>>());
    let same_start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
    let same_end = before[same_start..]
        .iter()
        .rev()
        .zip(after[same_start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let [skip_start, skip_end] =
        [same_start, same_end].map(|same| if same > 2 * CONTEXT { same - CONTEXT } else { 0 });
    let side = |value: Option<&Stored>, chars: &[char]| {
        let kept: String = chars[skip_start..chars.len() - skip_end].iter().collect();
        let dots = |skipped: usize| if skipped > 0 { "…" } else { "" };
        let text = format!(
            "{}{}{}",
            dots(skip_start),
            shortened(&kept.replace('\n', " ⏎ "), LONGEST_VALUE),
            dots(skip_end)
        );
        match value {
            None => "nothing".into(),
            Some(Stored::String(_)) => format!("\"{text}\""),
            Some(_) => text,
        }
    };
    format!("{} → {}", side(old, &before), side(new, &after))
}

/// A line, and its details.
type Swap = (String, Vec<String>);

pub struct SwapList {
    pub since: String,
    /// Each with its heading. There are none if nothing changed.
    pub sections: Vec<(String, Vec<Swap>)>,
}

impl SwapList {
    pub(crate) fn new(diff: &Diff, since: &str, settings: &Settings) -> Self {
        let (mut take_out, mut put_in) = (Vec::new(), Vec::new());
        for change in &diff.changes {
            take_out.extend(
                (change.take_out > 0)
                    .then(|| change.swap(change.take_out, &change.old_name, change.put_in == 0)),
            );
            put_in.extend(
                (change.put_in > 0).then(|| change.swap(change.put_in, &change.name, true)),
            );
        }
        let marked = settings
            .revision
            .as_ref()
            .map(|mark| format!(", marked {}", mark.value))
            .unwrap_or_default();
        let mut sections = vec![
            (format!("Take out {}", counted(diff.take_out(), "piece")), take_out),
            (format!("Put in {}{marked}", counted(diff.put_in(), "piece")), put_in),
        ];
        sections.retain(|(_, swaps)| !swaps.is_empty());
        Self { since: since.into(), sections }
    }

    pub(crate) fn markdown(&self, title: &str) -> String {
        let title = if title.is_empty() { "Changes".into() } else { format!("{title}: changes") };
        let mut text = format!("# {}\n", escaped(&format!("{title} since {}", self.since)));
        for (heading, swaps) in &self.sections {
            text += &format!("\n## {}\n\n", escaped(heading));
            for (line, details) in swaps {
                text += &format!("- [ ] {}\n", escaped(line));
                text.extend(details.iter().map(|detail| format!("  - {}\n", escaped(detail))));
            }
        }
        text
    }
}

/// So that a card's text never becomes a link, a tag or emphasis.
fn escaped(text: &str) -> String {
    let escape = |c: char| r"\`*_[]<>&|~#$".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
