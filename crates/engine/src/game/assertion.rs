//! `[[assert]]`: the designer's own rules about the game.

use std::sync::Arc;

use super::Component;
use super::expr::{Expression, Formula, Scope, Value, to_number, to_text, trace};
use crate::base::{Diagnostic, Diagnostics};
use crate::files::Table;
use crate::tr;

const MOST_SHOWN: usize = 8;

pub struct Assertion {
    that: Expression,
    message: Option<Arc<Formula>>,
    /// The components for each of whose pieces it must hold, or `vars` for each variable. With
    /// none, it is about the game.
    each: Vec<String>,
}

impl Assertion {
    pub fn read(mut table: Table, errors: &mut Diagnostics) -> Option<Self> {
        if table.get_mut("that").is_none() {
            let remedy = tr!("add one, such as that = \"kit.treasures.total == 30\"");
            errors.push(
                Diagnostic::error(tr!("an assertion needs a condition"), remedy).at(&table.span),
            );
        }
        let that = table.read("that", errors, |entry| {
            Expression::bare(&entry.clone().into_text()?, &entry.span)
        });
        let message = table.take("message").map(Formula::compile);
        errors.push(message.as_ref().map(|message| message.syntax_errors()).unwrap_or_default());
        let each = table.read("each", errors, crate::files::Entry::into_texts).unwrap_or_default();
        table.finish(errors);
        Some(Self { that: that?, message, each })
    }

    fn check_in(&self, scope: &Arc<Scope>) -> Result<(), Diagnostics> {
        let (holds, reads) = trace::record(|| self.that.holds_where_given(scope));
        match holds? {
            Some(true) => return Ok(()),
            Some(false) => {}
            None => {
                // A cost of "X" is passed over on purpose, but "9 g" was meant as a number.
                let is_nearly_number = |value: &Value| {
                    value.as_str().is_some_and(|text| text.starts_with(|c: char| c.is_numeric()))
                };
                let Some((read, value)) = reads
                    .direct
                    .iter()
                    .find(|(_, value)| is_nearly_number(value) && to_number(value).is_err())
                else {
                    return Ok(());
                };
                let message = tr!(
                    "an assertion passes over it, since its {read}, `{value}`, is no number",
                    read,
                    value
                );
                return Err(Diagnostic::warning(
                    message,
                    tr!("write digits only, with a point for decimals"),
                )
                .into());
            }
        }
        let message = match &self.message {
            Some(message) => message.read(scope, to_text)?,
            None => tr!("an assertion does not hold").into(),
        };
        let values: Vec<String> = (reads.direct.iter())
            .filter_map(|(read, value)| Some((read, to_text(value).ok()?)))
            .map(|(read, value)| tr!("{read} is {value}", read, value))
            .collect();
        // More would bury the one that matters.
        let remedy = if (1..=MOST_SHOWN).contains(&values.len()) {
            tr!("now {values}; correct the game, or this assertion", values = values.join(", "))
        } else {
            tr!("correct the game, or this assertion").into()
        };
        Err(Diagnostic::error(message, remedy).into())
    }

    fn check_variables(&self, vars: &Arc<Scope>, errors: &mut Diagnostics) {
        for slot in vars.slots() {
            // A variable that cannot be worked out has its error already.
            let (Ok(value), Some(formula)) = (vars.resolve(slot), slot.formula()) else { continue };
            let scope = vars.with_values([("name", Value::from(&slot.name)), ("value", value)]);
            let result = self.check_in(&scope);
            errors.keep(result.map_err(|error| error.placed(&formula.span, &self.that.span)));
        }
    }

    pub fn check<'g>(
        &self,
        vars: &Arc<Scope>,
        component: impl Fn(&str) -> Result<&'g Component, Diagnostic>,
        errors: &mut Diagnostics,
    ) {
        let span = &self.that.span;
        if self.each.is_empty() {
            errors.keep(self.check_in(vars).map_err(|error| error.placed(span, span)));
        }
        for id in &self.each {
            let component = component(id);
            if component.is_err() && id == "vars" {
                self.check_variables(vars, errors);
                continue;
            }
            let Some(component) = errors.keep(component.map_err(|error| error.at(span))) else {
                continue;
            };
            for piece in component.pieces.iter().filter(|piece| piece.count > 0) {
                let result = self.check_in(&piece.fields);
                errors.keep(
                    result.map_err(|error| error.placed(&piece.span, span).about(&piece.label)),
                );
            }
        }
    }
}
