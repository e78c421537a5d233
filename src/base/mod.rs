//! The vocabulary that every stage shares: lengths, colours and diagnostics.

mod color;
mod diagnostic;
mod length;
mod span;

pub use color::Color;
pub use diagnostic::{Diagnostic, Diagnostics, choose, closest, printable, shortened, suggest};
pub use length::{Length, Size, split_unit};
pub use span::{Source, Span, letters};
