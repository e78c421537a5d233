//! `{{ … }}` expressions: the values that hold them, the names they see, and how results print.

pub mod budget;
mod expression;
mod filters;
mod formula;
mod record;
mod scope;
mod syntax;
pub mod trace;
mod value;

pub use expression::Expression;
pub use formula::{Formula, expression_ranges};
pub use minijinja::Value;
pub use record::Record;
pub use scope::{Bindings, Scope};
pub use value::{failure, from_length, is_present, to_flag, to_list, to_number, to_text, to_whole};
