//! Pieces that lie flat on the paper, and are folded to stand.

pub mod standee;
pub mod tuck_box;
