//! The decks' numbers now, beside the baseline's.

use std::collections::BTreeSet;

use serde::Serialize;

use super::deck::{Matcher, Question, Stats};
use crate::base::{Diagnostic, Diagnostics, suggest};
use crate::game::Kind;
use crate::job::Job;
use crate::printed::{Baseline, ComponentRecord, KitRecord, Since};
use crate::tr;

#[derive(Serialize)]
pub struct StatsReport {
    pub baseline: Option<String>,
    pub decks: Vec<Deck>,
}

#[derive(Serialize)]
pub struct Deck {
    pub id: String,
    pub title: String,
    pub kind: String,
    #[serde(flatten)]
    pub now: Stats,
    /// `None` without a baseline.
    pub before: Option<Stats>,
}

pub fn stats(
    job: &Job,
    since: Since,
    question: &Question,
    diagnostics: &mut Diagnostics,
) -> Result<StatsReport, Diagnostics> {
    let baseline = match since {
        None => Baseline::on_table_if_readable(job, diagnostics),
        since => Some(Baseline::require(job, since, Baseline::on_table(job))?),
    };
    let game = job.load(&Baseline::carryover_of(baseline.as_ref()), diagnostics)?;
    diagnostics.stop_on_errors()?;
    let now = KitRecord::of_data(&game);
    let earlier = baseline.iter().flat_map(|baseline| &baseline.kit.components);
    let removed = earlier.filter(|old| now.component(&old.id).is_none());
    let is_shown = |deck: &&ComponentRecord| match &job.options.only[..] {
        [] => deck.kind == Kind::Card.name(),
        only => only.contains(&deck.id),
    };
    let shown: Vec<&ComponentRecord> =
        now.components.iter().chain(removed).filter(is_shown).collect();
    check(question, &shown)?;
    if let Some(draw) = &question.draw {
        let decks = now.components.iter().filter(is_shown);
        diagnostics.push(
            draw.matching.unknown_values(&Vec::from_iter(decks.flat_map(|deck| &deck.pieces))),
        );
    }

    let mut decks = Vec::new();
    for ComponentRecord { id, title, kind, .. } in shown {
        let stats = |kit: &KitRecord| {
            Stats::of(
                kit.component(id).unwrap_or(&ComponentRecord::default()),
                question,
                game.vars(),
            )
        };
        let before = baseline.as_ref().map(|baseline| stats(&baseline.kit)).transpose()?;
        decks.push(Deck {
            id: id.clone(),
            title: title.clone(),
            kind: kind.clone(),
            now: stats(&now)?,
            before,
        });
    }
    Ok(StatsReport { baseline: baseline.map(|baseline| baseline.name), decks })
}

pub(crate) fn check(
    Question { by, draw }: &Question,
    decks: &[&ComponentRecord],
) -> Result<(), Diagnostic> {
    let fields = decks.iter().flat_map(|deck| &deck.pieces).flat_map(|piece| piece.fields());
    let fields: BTreeSet<&str> = fields.map(|(name, _)| name.as_str()).chain(["id"]).collect();
    let matched = draw.iter().filter_map(|draw| match &draw.matching {
        Matcher::Equals(name, _) => Some(name),
        Matcher::Condition(..) => None,
    });
    if let Some(unknown) = by.iter().chain(matched).find(|name| !fields.contains(name.as_str())) {
        let message = tr!("no card has the field `{unknown}`", unknown);
        return Err(Diagnostic::wrong_call(message, suggest(unknown, fields)));
    }
    if draw.as_ref().is_some_and(|draw| draw.at_least > draw.cards) {
        let remedy = tr!("draw more cards, or ask for fewer");
        return Err(Diagnostic::wrong_call(tr!("--at-least is more than --draw"), remedy));
    }
    Ok(())
}
