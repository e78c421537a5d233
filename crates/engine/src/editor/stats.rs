//! `stats`: a deck's curves and odds, now and in the baseline.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Editor;
use super::problems::Problems;
use crate::base::{Diagnostic, Diagnostics};
use crate::job::Job;
use crate::printed::{ComponentRecord, KitRecord};
use crate::stats::{Draw, Matcher, Question, Stats, check};
use crate::tr;

const MOST_DRAWN: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    component: String,
    by: Option<String>,
    draw: Option<usize>,
    at_least: Option<usize>,
    matching: Option<String>,
}

impl Request {
    fn question(&self) -> Result<Question, Diagnostics> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let draw = self.draw.zip(given(&self.matching)).map(|(cards, matching)| {
            if !(1..=MOST_DRAWN).contains(&cards) {
                let remedy =
                    tr!("give a whole number from {least} to {most}", least = 1, most = MOST_DRAWN);
                return Err(
                    Diagnostic::error(tr!("cannot draw {cards} cards", cards), remedy).into()
                );
            }
            let at_least = self.at_least.unwrap_or(1);
            Matcher::parse(&matching).map(|matching| Draw { cards, at_least, matching })
        });
        Ok(Question { by: Vec::from_iter(given(&self.by)), draw: draw.transpose()? })
    }
}

impl Editor {
    pub(super) fn stats(&mut self, job: &Job, request: Request) -> Result<Value, Diagnostics> {
        let (question, id, mut found) =
            (request.question()?, &request.component, Diagnostics::default());
        self.note_start(job);
        let reference = self.references.current(job, &mut found);
        let game = job.load(&reference.carryover, &mut found)?;
        // A count or a field with an error would give figures that look right.
        if Problems::of(job, Some(&game), &found)
            .pieces_with_errors()
            .iter()
            .any(|piece| piece.component == *id)
        {
            return Err(found);
        }
        game.component(id)?;
        let (kit, empty) = (KitRecord::of_data(&game), ComponentRecord::default());
        let deck = kit.component(id).unwrap_or(&empty);
        let baseline = reference.recorded.as_ref().map(|baseline| &baseline.kit);
        let old = baseline.or(self.references.start.as_ref()).and_then(|kit| kit.component(id));
        check(&question, &Vec::from_iter([deck].into_iter().chain(old)))?;
        let now = Stats::of(deck, &question, game.vars())?;
        let before = old.map(|old| Stats::of(old, &question, game.vars())).transpose()?;

        let (points, earlier) = (curves(&now), before.as_ref().map(curves));
        let is_asked = |field: &&String| question.by.is_empty() || question.by.contains(field);
        let curve = |field: &String| {
            let (now, old) = (&points[field], earlier.as_ref().map(|curves| curves.get(field)));
            let gone =
                old.flatten().into_iter().flatten().filter(|(value, _)| !now.contains_key(*value));
            let mut values = Vec::from_iter(now.iter().chain(gone).map(|(value, _)| value));
            let number = |value: &str| value.parse::<f64>().unwrap_or(f64::INFINITY);
            values.sort_by(|a, b| number(a).total_cmp(&number(b)));
            let point = |value: &String| {
                let count = |points: Option<&Points>| {
                    *points.and_then(|points| points.get(value)).unwrap_or(&0)
                };
                json!({ "value": value, "count": count(Some(now)), "before": old.map(count) })
            };
            json!({ "field": field, "points": Vec::from_iter(values.into_iter().map(point)) })
        };
        let chance = |stats: &Stats| stats.odds.as_ref().map(|odds| odds.probability);
        let odds = chance(&now)
            .map(|now| json!({ "chance": now, "before": before.as_ref().and_then(chance) }));
        let doubts = question
            .draw
            .as_ref()
            .map(|draw| draw.matching.unknown_values(&Vec::from_iter(&deck.pieces)));
        Ok(json!({
            "curves": Vec::from_iter(points.keys().filter(is_asked).map(curve)),
            "odds": odds,
            "problems": Problems::plain(&doubts.unwrap_or_default()),
        }))
    }
}

/// The number of cards, by value.
type Points = IndexMap<String, usize>;

/// The numeric fields, then those that are counted by their text.
fn curves(stats: &Stats) -> IndexMap<String, Points> {
    let numeric = stats.curves.iter().map(|(field, curve)| {
        (
            field.clone(),
            curve.values.iter().map(|point| (point.value.to_string(), point.count)).collect(),
        )
    });
    let counted = stats.breakdowns.iter().map(|(field, shares)| {
        (
            field.clone(),
            shares
                .iter()
                .map(|share| (share.value.clone().unwrap_or_default(), share.count))
                .collect(),
        )
    });
    numeric.chain(counted).collect()
}
