//! Scratch projects, and their PDFs as other people's readers see them.

pub mod geometry;
mod kit;
pub mod pdf;
mod project;

use std::path::Path;

pub use hayro::kurbo;
pub use kit::{Kit, Page, Piece, Placed};
pub use project::{Files, GAMES, Project, files_of};

/// A small game to print and then edit.
pub const SPELLS: &str = r#"
[vars]
damage = 2
copies = 3

[[deck]]
id = "spells"

[[deck.card]]
name = "Spark"
count = "{{ copies }}"
type = "a"
text = "Deal {{ damage }}."

[[deck.card]]
name = "Wall"
count = 4
type = "k"
cost = 2

[[sheet]]
id = "rules"
block = [{ text = "Spark deals {{ damage }}." }]
"#;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 0.05, "{actual} is not {expected}");
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
