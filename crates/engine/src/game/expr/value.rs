//! Conversions from an expression's result to what its place needs.

use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Value};

use crate::base::{Diagnostic, Diagnostics, Length};

/// How a value prints. Numbers have no needless decimals: 6 / 2 prints as 3.
pub fn to_text(value: &Value) -> Result<String, Diagnostic> {
    match value.kind() {
        ValueKind::String => Ok(value.as_str().unwrap_or_default().into()),
        ValueKind::Number if value.is_integer() => Ok(value.to_string()),
        ValueKind::Number => {
            // Nine decimals hide the binary noise in 0.1 + 0.2; adding zero turns -0 into 0.
            let rounded = (to_number(value)? * 1e9).round() / 1e9 + 0.0;
            Ok(rounded.to_string())
        }
        // As in a spreadsheet, whose TRUE and FALSE must print as they stand.
        ValueKind::Bool => Ok(if value.is_true() { "TRUE" } else { "FALSE" }.into()),
        ValueKind::None | ValueKind::Undefined => Ok(String::new()),
        _ => Err(Diagnostic::error(
            "a list or table cannot be printed as text",
            "pick one item or key from it, or join a list with `| join(', ')`",
        )),
    }
}

pub fn to_number(value: &Value) -> Result<f64, Diagnostic> {
    let number = match value.as_str() {
        Some(text) => text.trim().parse().ok(),
        None if value.is_number() => f64::try_from(value.clone()).ok(),
        None => None,
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        let remedy = "write a number, or an expression such as \"{{ players * 2 }}\"";
        Diagnostic::error(format!("`{value}` is not a number"), remedy)
    })
}

/// A number of things. `what` names it in the message.
pub fn to_whole(what: &str, value: &Value) -> Result<usize, Diagnostic> {
    let number = to_number(value)?;
    if number < 0.0 {
        Err(Diagnostic::error(format!("{what} is negative: {number}"), "make it 0 or more"))
    } else if (number - number.round()).abs() > 1e-9 {
        let remedy = "make it whole; in an expression, `//` divides and rounds down";
        Err(Diagnostic::error(format!("{what} is not a whole number: {number}"), remedy))
    } else {
        Ok(number.round() as usize)
    }
}

pub fn to_flag(value: &Value) -> Result<bool, Diagnostic> {
    bool::try_from(value.clone()).map_err(|_| {
        let message = format!("`{value}` is neither true nor false");
        Diagnostic::error(message, "write one of them, without quotes")
    })
}

/// The items of a list, or `None` for any other value.
pub fn to_list(value: &Value) -> Option<impl Iterator<Item = Value> + use<>> {
    let is_list = matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
    value.try_iter().ok().filter(|_| is_list)
}

/// Whether there is something to show. Unlike truth, this counts 0 in: a cost of 0 is a cost.
pub fn is_present(value: &Value) -> bool {
    value.is_number() || value.is_true()
}

/// Expressions see lengths as numbers of millimetres.
pub fn from_length(length: Length) -> Value {
    Value::from((f64::from(length.to_mm()) * 1000.0).round() / 1000.0)
}

/// Carries our diagnostics through minijinja, out of a filter or an object.
pub fn failure(diagnostics: impl Into<Diagnostics>) -> Error {
    Error::from(ErrorKind::InvalidOperation).with_source(diagnostics.into())
}
