//! A spreadsheet cell that prints as one thing and counts as another: `$3.00`, `Level 7`, `FALSCH`.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{DynObject, Object, ObjectRepr};

use super::number::{from_float, number_in};

#[derive(Debug)]
pub struct Shown {
    text: String,
    /// A number or a switch.
    value: Value,
}

impl Shown {
    pub fn number(text: &str, number: f64) -> Value {
        Self::any(text.into(), from_float(number))
    }

    pub fn switch(text: &str, is_on: bool) -> Value {
        Self::any(text.into(), is_on.into())
    }

    pub(super) fn any(text: String, value: Value) -> Value {
        Value::from_object(Self { text, value })
    }
}

/// The text of a value that is text, or that is shown as one.
pub fn text_of(value: &Value) -> Option<&str> {
    value.as_str().or_else(|| Some(&value.downcast_object_ref::<Shown>()?.text))
}

/// What a value counts as.
pub fn behind(value: &Value) -> &Value {
    value.downcast_object_ref::<Shown>().map_or(value, |shown| &shown.value)
}

/// The number that a value is, or stands for.
pub fn number_of(value: &Value) -> Option<Value> {
    match value.as_str() {
        Some(text) => number_in(text),
        None => Some(behind(value)).filter(|value| value.is_number()).cloned(),
    }
}

impl Object for Shown {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.value.is_true()
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.value.cmp(&other.downcast_ref::<Self>()?.value))
    }

    fn render(self: &Arc<Self>, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
