//! Gives boxes their places: arranges them, shrinks their text, checks them, and divides pages.

mod arrange;
pub mod clearance;
pub mod fit;
pub mod flow;
pub mod same_size;
mod stretches;
