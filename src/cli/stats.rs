//! `stats`: each deck's numbers as terminal bars or JSON, beside the baseline's.

use std::collections::BTreeSet;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::args::StatsArgs;
use super::baseline::Baseline;
use super::pipeline::Pipeline;
use super::summary::{counted, json};
use crate::base::{Diagnostic, Diagnostics, printable, shortened, suggest};
use crate::game::Kind;
use crate::printed::{ComponentRecord, KitRecord};
use crate::stats::{Curve, Draw, Matcher, Odds, Question, Stats};

const BAR_CELLS: usize = 24;
/// A curve with more values than this is shown in ranges.
const MOST_ROWS: usize = 20;

#[derive(Serialize)]
struct Report<'r> {
    baseline: Option<&'r str>,
    decks: Vec<Deck<'r>>,
}

#[derive(Serialize)]
struct Deck<'r> {
    id: &'r str,
    title: &'r str,
    kind: &'r str,
    #[serde(flatten)]
    now: Stats,
    /// `None` without a baseline.
    before: Option<Stats>,
}

pub fn stats(args: &StatsArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.common.input);
    let baseline = match args.common.since.since.as_deref() {
        None => Baseline::find_if_readable(&mut pipeline, diagnostics),
        since => Baseline::find(&mut pipeline, since)?,
    };
    let game = pipeline.load(diagnostics)?;
    diagnostics.stop_on_errors()?;
    let now = KitRecord::of_data(&game);
    let removed = baseline
        .iter()
        .flat_map(|baseline| &baseline.kit.components)
        .filter(|old| now.component(&old.id).is_none());
    let is_shown = |deck: &&ComponentRecord| {
        if pipeline.only.is_empty() {
            deck.kind == Kind::Card.name()
        } else {
            pipeline.includes(&deck.id)
        }
    };
    let shown: Vec<&ComponentRecord> =
        now.components.iter().chain(removed).filter(is_shown).collect();
    let question = question(args, &shown)?;

    let stats = |kit: &KitRecord, id: &str| {
        Stats::of(kit.component(id).unwrap_or(&ComponentRecord::default()), &question, game.vars())
    };
    let mut decks = Vec::new();
    for ComponentRecord { id, title, kind, .. } in shown {
        let before = baseline.as_ref().map(|baseline| stats(&baseline.kit, id)).transpose()?;
        decks.push(Deck { id, title, kind, now: stats(&now, id)?, before });
    }
    let report =
        Report { baseline: baseline.as_ref().map(|baseline| baseline.name.as_str()), decks };
    if args.common.json {
        return json(&report);
    }
    let mut lines: Vec<String> = report
        .baseline
        .iter()
        .flat_map(|name| [format!("Before ({name}) → now"), String::new()])
        .collect();
    for deck in &report.decks {
        lines.extend(deck.lines(args.matching.as_deref()));
    }
    if report.decks.is_empty() {
        lines = vec![
            "This game has no decks; name other components with --only.".into(),
            String::new(),
        ];
    }
    lines.pop();
    Ok(lines.iter().map(|line| printable(line.trim_end()) + "\n").collect())
}

fn question(args: &StatsArgs, decks: &[&ComponentRecord]) -> Result<Question, Diagnostics> {
    let pieces = decks.iter().flat_map(|deck| &deck.pieces);
    let fields: BTreeSet<&str> = pieces
        .flat_map(|piece| piece.fields())
        .map(|(name, _)| name.as_str())
        .chain(["id"])
        .collect();
    let matching = args.matching.as_deref().map(Matcher::parse).transpose()?;
    let matched = if let Some(Matcher::Equals(name, _)) = &matching { Some(name) } else { None };
    if let Some(unknown) =
        args.by.iter().chain(matched).find(|name| !fields.contains(name.as_str()))
    {
        return Err(Diagnostic::wrong_call(
            format!("no card has the field `{unknown}`"),
            suggest(unknown, fields),
        )
        .into());
    }
    if args.draw.is_some_and(|draw| args.at_least > draw.into()) {
        return Err(Diagnostic::wrong_call(
            "--at-least is more than --draw",
            "draw more cards, or ask for fewer",
        )
        .into());
    }
    Ok(Question {
        by: if args.by.is_empty() { vec!["type".into()] } else { args.by.clone() },
        draw: args.draw.zip(matching).map(|(cards, matching)| Draw {
            cards: cards.into(),
            at_least: args.at_least,
            matching,
        }),
    })
}

impl Deck<'_> {
    /// One column, or before and now.
    fn sides(&self) -> Vec<&Stats> {
        self.before.iter().chain([&self.now]).collect()
    }

    /// "3", or "2 → 3" if it changed.
    fn figure(&self, of: impl Fn(&Stats) -> String) -> String {
        let mut figures: Vec<String> = self.sides().into_iter().map(of).collect();
        figures.dedup();
        figures.join(" → ")
    }

    fn lines(&self, matching: Option<&str>) -> Vec<String> {
        let sides = self.sides();
        let title =
            if self.title == self.id { String::new() } else { format!(" ({})", self.title) };
        let total = self.figure(|stats| counted(stats.total, self.kind));
        let mut lines = vec![format!(
            "{}{title}: {total}, {} different",
            self.id,
            self.figure(|stats| stats.distinct.to_string())
        )];
        for name in sides.iter().flat_map(|stats| stats.breakdowns.keys()).collect::<BTreeSet<_>>()
        {
            let shares = |stats: &'_ Stats| -> Vec<(String, usize)> {
                let shares = stats.breakdowns.get(name).into_iter().flatten();
                shares
                    .map(|share| (share.value.clone().unwrap_or("(none)".into()), share.count))
                    .collect()
            };
            let columns: Vec<_> = sides.iter().map(|stats| shares(stats)).collect();
            let labels: indexmap::IndexSet<String> =
                columns.iter().rev().flatten().map(|(label, _)| label.clone()).collect();
            lines.push(format!("  by {name}"));
            lines.extend(bars(labels.into_iter().collect(), &columns));
        }
        for name in sides.iter().flat_map(|stats| stats.curves.keys()).collect::<BTreeSet<_>>() {
            let mean = self.figure(|stats| {
                stats.curves.get(name).map_or("none".into(), |curve| format!("{:.2}", curve.mean))
            });
            lines.push(format!("  {name}: mean {mean}"));
            lines.extend(curve_bars(
                &sides.iter().map(|stats| stats.curves.get(name)).collect::<Vec<_>>(),
            ));
        }
        if let Some(matching) = matching {
            let wanted = sides
                .iter()
                .find_map(|stats| stats.odds.as_ref())
                .map(|odds| format!("at least {} in {} drawn with ", odds.at_least, odds.draw));
            let odds = self.figure(|stats| {
                stats.odds.as_ref().map_or("too few cards to draw that many".into(), odds)
            });
            lines.push(format!("  {}{matching}: {odds}", wanted.unwrap_or_default()));
        }
        lines.push(String::new());
        lines
    }
}

fn odds(Odds { probability, fraction, matching, .. }: &Odds) -> String {
    let exact = if fraction.len() <= 24 { format!("{fraction}; ") } else { String::new() };
    format!("{:.2}% ({exact}{matching} match)", probability * 100.0)
}

fn curve_bars(curves: &[Option<&Curve>]) -> Vec<String> {
    let mut values: Vec<f64> =
        curves.iter().flatten().flat_map(|curve| &curve.values).map(|point| point.value).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    // A gap in a curve of small whole numbers is worth seeing.
    if let (Some(&first), Some(&last)) = (values.first(), values.last())
        && values.iter().all(|value| value.fract() == 0.0)
        && last - first <= 12.0
    {
        values = (0..=(last - first) as u8).map(|step| first + f64::from(step)).collect();
    }
    let ranges: Vec<&[f64]> = values.chunks(values.len().div_ceil(MOST_ROWS).max(1)).collect();
    let label = |range: &[f64]| match range {
        [first, .., last] => format!("{first}–{last}"),
        _ => range[0].to_string(),
    };
    let column = |curve: &Option<&Curve>| -> Vec<(String, usize)> {
        let points = || curve.iter().flat_map(|curve| &curve.values);
        let count = |range: &[f64]| {
            points().filter(|point| range.contains(&point.value)).map(|point| point.count).sum()
        };
        ranges
            .iter()
            .map(|range| (label(range), count(range)))
            .chain(curve.map(|curve| ("other".into(), curve.other)))
            .collect()
    };
    let mut labels: Vec<String> = ranges.iter().map(|range| label(range)).collect();
    labels.extend(curves.iter().flatten().any(|curve| curve.other > 0).then(|| "other".into()));
    bars(labels, &curves.iter().map(column).collect::<Vec<_>>())
}

/// A row for each label, with a count and a bar from each column.
fn bars(labels: Vec<String>, columns: &[Vec<(String, usize)>]) -> Vec<String> {
    let most = columns.iter().flatten().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let width = labels.iter().map(|label| shortened(label, 30).width()).max().unwrap_or(0);
    let row = |label: &String| {
        let cell = |column: &Vec<(String, usize)>| {
            let count =
                column.iter().find(|(other, _)| other == label).map_or(0, |&(_, count)| count);
            let cells = if most <= BAR_CELLS { count } else { (count * BAR_CELLS).div_ceil(most) };
            format!("{count:>4} {:<1$}", "█".repeat(cells), most.min(BAR_CELLS))
        };
        let label = shortened(label, 30);
        format!(
            "    {label}{} {}",
            " ".repeat(width - label.width()),
            columns.iter().map(cell).collect::<Vec<_>>().join(" →")
        )
    };
    labels.iter().map(row).collect()
}
