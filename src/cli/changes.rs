//! `diff`, and the swap list: the same changes, told to the designer and to whoever holds the cards.

use serde::Serialize;

use super::args::DiffArgs;
use super::baseline::Baseline;
use super::pipeline::Pipeline;
use super::summary::{counted, json};
use crate::base::{Diagnostics, printable, shortened};
use crate::game::Game;
use crate::printed::{Cause, Change, ChangeKind, Diff, Stored, show};

/// Characters kept on either side of the part of a long text that differs.
const CONTEXT: usize = 24;
const LONGEST_VALUE: usize = 160;

#[derive(Serialize)]
struct Report<'r> {
    baseline: &'r str,
    take_out: usize,
    put_in: usize,
    changes: &'r [Change<'r>],
}

pub fn diff(args: &DiffArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.input);
    let Baseline { name, kit } = Baseline::require(&mut pipeline, args.since.since.as_deref())?;
    let now = pipeline.record(diagnostics)?;
    let diff = Diff::between(&kit, &now);
    if args.json {
        return json(&Report {
            baseline: &name,
            take_out: diff.take_out(),
            put_in: diff.put_in(),
            changes: &diff.changes,
        });
    }
    if diff.changes.is_empty() {
        return Ok(format!("Nothing changed since {name}.\n"));
    }
    let mut lines = vec![format!("Since {name}:")];
    for changes in diff.changes.chunk_by(|a, b| a.component == b.component) {
        lines.push(changes[0].component.into());
        for change in changes {
            lines.push(format!(
                "  {:<9} {} {}",
                kind_name(change.kind),
                change.name,
                counts(change)
            ));
            lines.extend(details(change).iter().map(|detail| format!("      {detail}")));
        }
    }
    lines.push(format!(
        "{} to take out, {} to print.",
        counted(diff.take_out(), "piece"),
        diff.put_in()
    ));
    Ok(lines.iter().map(|line| printable(line) + "\n").collect())
}

pub fn kind_name(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Changed => "changed",
        ChangeKind::Recounted => "recounted",
    }
}

pub fn counts(&Change { old_count, new_count, .. }: &Change) -> String {
    if old_count == new_count || old_count.min(new_count) == 0 {
        format!("×{}", old_count.max(new_count))
    } else {
        format!("×{old_count} → ×{new_count}")
    }
}

/// A line for each field that changed, then for each cause.
pub fn details(change: &Change) -> Vec<String> {
    let fields = change
        .fields
        .iter()
        .map(|field| format!("{}: {}", field.field, transition(field.old, field.new)));
    let cause = |&Cause { kind, name, old, new }: &Cause| match (kind, old, new) {
        (_, None, None) => format!("because the {kind} {name} changed"),
        ("value", ..) => format!("because of {name}: {}", transition(old, new)),
        _ => format!("because of the {kind} {name}: {}", transition(old, new)),
    };
    fields.chain(change.causes.iter().map(cause)).collect()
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

pub struct SwapList<'s> {
    pub diff: &'s Diff<'s>,
    pub game: &'s Game,
    pub since: &'s str,
}

/// A heading, and under it each line with its details.
type Section = (String, Vec<(String, Vec<String>)>);

impl SwapList<'_> {
    fn sections(&self) -> impl Iterator<Item = Section> {
        let line = |change: &Change, count: usize, name: &str| {
            let place =
                if name == change.title { String::new() } else { format!(" — {}", change.title) };
            format!("{count} × {name}{place}")
        };
        let note = |change: &Change| match change.kind {
            ChangeKind::Recounted => {
                vec![format!("{} in all, instead of {}", change.new_count, change.old_count)]
            }
            _ => details(change),
        };
        let take_out =
            self.diff.changes.iter().filter(|change| change.take_out > 0).map(|change| {
                (
                    line(change, change.take_out, &change.old_name),
                    if change.put_in == 0 { note(change) } else { Vec::new() },
                )
            });
        let put_in = (self.diff.changes.iter().filter(|change| change.put_in > 0))
            .map(|change| (line(change, change.put_in, &change.name), note(change)));
        let marked =
            self.game.settings.revision.as_ref().map(|mark| format!(", marked {}", mark.value));
        let sections: [Section; 2] = [
            (format!("Take out {}", counted(self.diff.take_out(), "piece")), take_out.collect()),
            (
                format!(
                    "Put in {}{}",
                    counted(self.diff.put_in(), "piece"),
                    marked.unwrap_or_default()
                ),
                put_in.collect(),
            ),
        ];
        sections.into_iter().filter(|(_, lines)| !lines.is_empty())
    }

    pub fn text(&self) -> String {
        let mut text = Vec::new();
        for (heading, lines) in self.sections() {
            text.push(format!("{heading}:"));
            for (line, details) in lines {
                text.push(format!("  {line}"));
                text.extend(details.iter().map(|detail| format!("      {detail}")));
            }
        }
        text.iter().map(|line| printable(line) + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let title = &self.game.settings.title.value;
        let title = if title.is_empty() { "Changes".into() } else { format!("{title}: changes") };
        let mut text = format!("# {}\n", escaped(&format!("{title} since {}", self.since)));
        for (heading, lines) in self.sections() {
            text += &format!("\n## {}\n\n", escaped(&heading));
            for (line, details) in lines {
                text += &format!("- [ ] {}\n", escaped(&line));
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
