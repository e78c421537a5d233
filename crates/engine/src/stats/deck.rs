//! A deck in numbers. Every figure counts copies, not designs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::odds::Odds;

use crate::base::{Diagnostic, Diagnostics, Span, closest, suggest};
use crate::game::expr::{Expression, Formula, Scope};
use crate::printed::{ComponentRecord, PieceRecord, Stored, restore, show};
use crate::tr;

const MOST_OFFERED: usize = 20;

/// What to work out beyond the totals and curves.
pub struct Question {
    /// If it is empty, `type`.
    pub by: Vec<String>,
    pub draw: Option<Draw>,
}

pub struct Draw {
    pub cards: usize,
    pub at_least: usize,
    pub matching: Matcher,
}

pub enum Matcher {
    Equals(String, String),
    Condition(Expression, String),
}

#[derive(Default, Serialize)]
pub struct Stats {
    pub total: usize,
    pub distinct: usize,
    pub breakdowns: BTreeMap<String, Vec<Share>>,
    pub curves: BTreeMap<String, Curve>,
    pub odds: Option<Odds>,
}

#[derive(Serialize)]
pub struct Share {
    /// `None` for the cards that lack the field.
    pub value: Option<String>,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Curve {
    pub mean: f64,
    pub min: f64,
    pub max: f64,
    /// In rising order.
    pub values: Vec<Point>,
    /// Cards whose value is missing or no number, such as "X". They are not in the mean.
    pub other: usize,
}

#[derive(Serialize)]
pub struct Point {
    pub value: f64,
    pub count: usize,
}

impl Matcher {
    /// `type=attack`, or an expression such as `cost <= 2`.
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        let is_name = |name: &str| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
        match text.split_once('=').filter(|(name, value)| is_name(name) && !value.starts_with('='))
        {
            Some((name, value)) => Ok(Self::Equals(name.trim().into(), value.trim().into())),
            None => Ok(Self::Condition(
                Expression::bare(text, &Span::detached("--match", text))?,
                text.into(),
            )),
        }
    }

    /// Odds of 0 look like an answer, so a value that no card has gets a warning.
    pub(crate) fn unknown_values(&self, pieces: &[&PieceRecord]) -> Diagnostics {
        let mut found = Diagnostics::default();
        let mut warn = |message: String, wanted: &str, values: &BTreeSet<String>| {
            let few = values.iter().map(String::as_str);
            let remedy = match closest(wanted, few.clone()) {
                None if values.len() > MOST_OFFERED => tr!("check its spelling").into(),
                _ => suggest(wanted, few),
            };
            found.push(Diagnostic::warning(message, remedy));
        };
        match self {
            Self::Equals(name, wanted) => {
                let values: BTreeSet<String> =
                    pieces.iter().filter_map(|piece| text_of(piece, name)).collect();
                if !values.iter().any(|value| is_same(value, wanted)) {
                    warn(
                        tr!("no card has `{wanted}` as its `{name}`", wanted, name),
                        wanted,
                        &values,
                    );
                }
            }
            Self::Condition(_, text) => {
                let fields = pieces.iter().flat_map(|piece| {
                    piece.fields().map(|(_, value)| show(value)).chain(piece.id.clone())
                });
                let values: BTreeSet<String> = fields.collect();
                // It may be looked for within a value.
                for quoted in text
                    .split(['\'', '"'])
                    .skip(1)
                    .step_by(2)
                    .filter(|quoted| !values.iter().any(|value| value.contains(quoted)))
                {
                    warn(tr!("no card has the value `{quoted}`", quoted), quoted, &values);
                }
            }
        }
        found
    }

    fn admits(&self, piece: &PieceRecord, scope: &Arc<Scope>) -> Result<bool, Diagnostics> {
        match self {
            Self::Equals(name, wanted) => {
                Ok(text_of(piece, name).is_some_and(|text| is_same(&text, wanted)))
            }
            Self::Condition(condition, _) => {
                let span = &condition.span;
                let id = piece.id.as_deref().map(|id| ("id".into(), Formula::fixed(id, span)));
                let fields = piece.fields().map(|(name, value)| {
                    (
                        name.as_str().into(),
                        Formula::fixed(restore(piece.worth_of(name).unwrap_or(value), span), span),
                    )
                });
                Ok(condition.holds_where_given(&scope.with_formulas(fields.chain(id)))?
                    == Some(true))
            }
        }
    }
}

fn is_same(value: &str, wanted: &str) -> bool {
    value.to_lowercase() == wanted.to_lowercase()
        || number(&value.into()).is_some_and(|number| wanted.parse() == Ok(number))
}

fn text_of(piece: &PieceRecord, name: &str) -> Option<String> {
    piece.field(name).map(show).or(piece.id.clone().filter(|_| name == "id"))
}

fn number(value: &Stored) -> Option<f64> {
    let text = show(value);
    // "007" is a label, but "+1" is a number.
    let is_label = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
    text.parse().ok().filter(|number: &f64| number.is_finite() && !is_label)
}

impl Stats {
    /// `scope` gives a condition the game's variables.
    pub(crate) fn of(
        deck: &ComponentRecord,
        question: &Question,
        scope: &Arc<Scope>,
    ) -> Result<Self, Diagnostics> {
        let pieces = &deck.pieces;
        let total = pieces.iter().map(|piece| piece.count).sum();
        let fields: BTreeSet<&String> =
            pieces.iter().flat_map(PieceRecord::fields).map(|(name, _)| name).collect();
        let usual = question.by.is_empty().then(|| "type".into());
        let by =
            question.by.iter().chain(&usual).filter(|name| fields.contains(name) || *name == "id");
        let mut odds = None;
        if let Some(draw) = &question.draw {
            let mut matching = 0;
            for piece in pieces {
                matching += if draw.matching.admits(piece, scope)? { piece.count } else { 0 };
            }
            odds = Odds::new(total, matching, draw.cards, draw.at_least);
        }
        Ok(Self {
            total,
            distinct: pieces.len(),
            breakdowns: by.map(|name| (name.clone(), breakdown(pieces, name))).collect(),
            curves: fields
                .iter()
                .filter(|name| **name != "name")
                .filter_map(|name| Some(((*name).clone(), curve(pieces, name, total)?)))
                .collect(),
            odds,
        })
    }
}

/// The most common value first.
fn breakdown(pieces: &[PieceRecord], name: &str) -> Vec<Share> {
    let mut counts: BTreeMap<Option<String>, usize> = BTreeMap::new();
    for piece in pieces {
        *counts.entry(text_of(piece, name)).or_default() += piece.count;
    }
    let mut shares: Vec<Share> =
        counts.into_iter().map(|(value, count)| Share { value, count }).collect();
    shares.sort_by_key(|share| (share.value.is_none(), std::cmp::Reverse(share.count)));
    shares
}

/// A field is numeric if at least half of the pieces that have it have a number.
fn curve(pieces: &[PieceRecord], name: &str, total: usize) -> Option<Curve> {
    let mut numbers: Vec<(f64, usize)> = pieces
        .iter()
        .filter_map(|piece| Some((number(piece.worth_of(name)?)? + 0.0, piece.count)))
        .collect();
    if numbers.len() * 2 < pieces.iter().filter(|piece| piece.field(name).is_some()).count() {
        return None;
    }
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let same_values = numbers.chunk_by(|a, b| a.0 == b.0);
    let values: Vec<Point> = same_values
        .map(|same| Point { value: same[0].0, count: same.iter().map(|(_, count)| count).sum() })
        .collect();
    let counted: usize = values.iter().map(|point| point.count).sum();
    let mean =
        values.iter().map(|point| point.value * point.count as f64).sum::<f64>() / counted as f64;
    Some(Curve {
        mean,
        min: values.first()?.value,
        max: values.last()?.value,
        other: total - counted,
        values,
    })
}
