//! Totals, curves and odds. Scripts rely on the keys of these types, so they may only be added to.

mod deck;
mod odds;
mod report;

pub use deck::{Curve, Draw, Matcher, Question, Stats};
pub use odds::Odds;
pub(crate) use report::check;
pub use report::{Deck, StatsReport, stats};
