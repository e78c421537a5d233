//! One compiled expression, and its evaluation in a scope.

use std::error::Error as _;
use std::sync::{Arc, OnceLock};

use minijinja::value::Object;
use minijinja::{Error, ErrorKind, Value};

use super::filters::{FUEL, LANGUAGE, exceeds_a_limit};
use super::syntax::Syntax;
use super::{Formula, Scope, budget, failure, is_present, to_number};
use crate::base::{Diagnostic, Diagnostics, Span, closest};

const LONGEST: usize = 5_000;

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    source: String,
    compiled: minijinja::Expression<'static, 'static>,
    /// The names that it reads, each with the keys that follow it: `["item", "slots"]`.
    paths: Vec<Vec<String>>,
    /// Whether it allows for a missing name, with `is defined` or `| default`.
    guarded: bool,
    /// The names that are compared as numbers.
    ranked: Vec<String>,
}

impl Expression {
    pub fn compile(source: &str, span: &Span) -> Result<Self, Diagnostic> {
        let source = source.trim();
        if source.len() > LONGEST {
            let message = format!("this expression is longer than the limit of {LONGEST} bytes");
            return Err(Diagnostic::limit(message, "move parts of it into variables").at(span));
        }
        let compile = |text: String| {
            LANGUAGE.compile_expression_owned(text).map_err(|error| {
                let message = format!("cannot read `{{{{ {source} }}}}`: {}", describe(&error));
                let remedy =
                    "write an expression such as {{ damage + 1 }}, with text in 'single quotes'";
                Diagnostic::error(message, remedy).at(span)
            })
        };
        let mut compiled = compile(source.into())?;
        let Syntax { ranked, is_guarded: guarded, may_be_long } = Syntax::of(source);
        if may_be_long {
            compiled = compile(format!("({source}) | _metered"))?;
        }
        let mut paths: Vec<Vec<String>> = (compiled.undeclared_variables(true).iter())
            .map(|path| path.split('.').map(str::to_owned).collect())
            .collect();
        paths.sort_by_key(|path| (source.find(&path.join(".")), path.clone()));
        Ok(Self { span: span.clone(), source: source.to_owned(), compiled, paths, guarded, ranked })
    }

    /// A condition or a list is written without braces, but they do no harm.
    pub fn bare(text: &str, span: &Span) -> Result<Self, Diagnostic> {
        let text = text.trim();
        Self::compile(
            text.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).unwrap_or(text),
            span,
        )
    }

    pub fn paths(&self) -> &[Vec<String>] {
        &self.paths
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|path| path[0].as_str())
    }

    /// The value, which must be defined. `own` is the name being defined, if any.
    pub fn value(&self, scope: &Arc<Scope>, own: Option<&Arc<str>>) -> Result<Value, Diagnostics> {
        self.evaluate(scope, own, true)
    }

    /// The value, which may be a field that this piece lacks.
    pub fn optional(&self, scope: &Arc<Scope>) -> Result<Value, Diagnostics> {
        self.evaluate(scope, None, false)
    }

    /// As a condition. A bare name asks whether there is a value.
    pub fn holds(&self, scope: &Arc<Scope>) -> Result<bool, Diagnostics> {
        Ok(self.decide(scope)?.unwrap_or(false))
    }

    /// `None` if it asks whether something is more or less, and that is no number. minijinja
    /// would rank a cost of "X", or of "+1", above every number.
    fn decide(&self, scope: &Arc<Scope>) -> Result<Option<bool>, Diagnostics> {
        let mut numbers = Vec::new();
        for name in &self.ranked {
            match scope.get(name).transpose()? {
                Some(text) if text.as_str().is_some() => match to_number(&text) {
                    Ok(number) => {
                        numbers.push((name.as_str().into(), Formula::fixed(number, &self.span)))
                    }
                    Err(_) => return Ok(None),
                },
                None if scope.is_known(name) && !self.guarded => return Ok(None),
                _ => {}
            }
        }
        let value = if numbers.is_empty() {
            self.optional(scope)
        } else {
            self.optional(&scope.with_formulas(numbers))
        }?;
        Ok(Some(if self.is_bare() { is_present(&value) } else { value.is_true() }))
    }

    /// As a condition on a piece. `None` if the piece has no value for a field that it reads.
    pub fn holds_where_given(&self, scope: &Arc<Scope>) -> Result<Option<bool>, Diagnostics> {
        let is_missing = |name: &str| match scope.get(name) {
            Some(value) => value.is_ok_and(|value| value.as_str() == Some("")),
            None => scope.is_known(name),
        };
        if !self.guarded && !self.is_bare() && self.names().any(is_missing) {
            return Ok(None);
        }
        self.decide(scope)
    }

    fn is_bare(&self) -> bool {
        self.source.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
    }

    /// Places a complaint about this expression's value.
    pub fn blame(&self, errors: impl Into<Diagnostics>, scope: &Arc<Scope>) -> Diagnostics {
        errors
            .into()
            .placed(scope.origin(&self.paths, "").as_ref().unwrap_or(&self.span), &self.span)
    }

    fn evaluate(
        &self,
        scope: &Arc<Scope>,
        own: Option<&Arc<str>>,
        required: bool,
    ) -> Result<Value, Diagnostics> {
        // Most expressions are just a name.
        if let [path] = &self.paths[..]
            && path[0] == self.source
            && own.is_none_or(|own| **own != self.source)
            && let Some(Ok(value)) = scope.get(&self.source)
            && !value.is_undefined()
        {
            return Ok(value);
        }
        let lookup = Arc::new(Lookup {
            scope: scope.clone(),
            own: own.cloned(),
            absent: OnceLock::new(),
            unknown: OnceLock::new(),
            failed: OnceLock::new(),
        });
        let evaluate = || {
            budget::spend(self.source.len() / 4).map_err(failure)?;
            let value = self.compiled.eval(Value::from_dyn_object(lookup.clone()))?;
            budget::admit(&value).map_err(failure).map(|()| value)
        };
        let result = budget::shared(evaluate).and_then(|value| {
            if required && value.is_undefined() {
                // Fails unless it comes from an `if` without an `else`, which prints nothing.
                return LANGUAGE.empty_state().format(value).map(Value::from);
            }
            Ok(value)
        });
        if let Some(diagnostics) = lookup.failed.get() {
            return Err(diagnostics.clone());
        }
        if let Some(name) = lookup.unknown.get().filter(|_| !self.guarded || result.is_err()) {
            return Err(self.undefined(name, scope, own).into());
        }
        result.map_err(|error| {
            if let Some(ours) = error.source().and_then(|e| e.downcast_ref::<Diagnostics>()) {
                return self.blame(ours.clone(), scope);
            }
            match lookup.absent.get() {
                Some(name) => self.undefined(name, scope, own).into(),
                None => self.blame(self.failed(&error), scope),
            }
        })
    }

    fn undefined(&self, name: &str, scope: &Scope, own: Option<&Arc<str>>) -> Diagnostic {
        if own.is_some_and(|own| &**own == name) {
            let message = format!("`{name}` is defined in terms of itself");
            return Diagnostic::error(message, "give it a plain value, or use another name")
                .at(&self.span);
        }
        let remedy = match closest(name, scope.visible_names()) {
            Some(likely) if !scope.is_known(name) => format!("did you mean `{likely}`?"),
            _ => format!(
                "define `{name}` under [vars] or on the piece; if it is optional, write {{{{ {name} | default('') }}}}"
            ),
        };
        Diagnostic::error(format!("undefined variable `{name}`"), remedy).at(&self.span)
    }

    fn failed(&self, error: &Error) -> Diagnostic {
        if exceeds_a_limit(error) {
            let message =
                format!("`{{{{ {} }}}}` takes more than the limit of {FUEL} steps", self.source);
            return Diagnostic::limit(message, "simplify it, or give it shorter lists and texts");
        }
        let remedy = match error.kind() {
            ErrorKind::UndefinedError => "check the spelling of its keys, or add `| default(…)`",
            _ => "check its names and values: arithmetic needs numbers, written without quotes",
        };
        let message = format!("cannot work out `{{{{ {} }}}}`: {}", self.source, describe(error));
        Diagnostic::error(message, remedy)
    }
}

fn describe(error: &Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}

/// Answers one evaluation's questions, and remembers those that it could not.
#[derive(Debug)]
struct Lookup {
    scope: Arc<Scope>,
    own: Option<Arc<str>>,
    /// A field that other pieces have and this one lacks.
    absent: OnceLock<String>,
    /// A name that nothing in the game has: surely a mistake, even in a condition.
    unknown: OnceLock<String>,
    failed: OnceLock<Diagnostics>,
}

impl Object for Lookup {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, name: &str) -> Option<Value> {
        // In `damage = "{{ damage + 1 }}"`, the second `damage` is the outer one.
        let found = match self.own.as_deref() {
            Some(own) if own == name => self.scope.parent().and_then(|parent| parent.get(name)),
            _ => self.scope.get(name),
        };
        match found {
            Some(Ok(value)) => return Some(value),
            Some(Err(diagnostics)) => drop(self.failed.set(diagnostics)),
            None if LANGUAGE.globals().any(|(global, _)| global == name) => {}
            None if self.scope.is_known(name) => drop(self.absent.set(name.into())),
            None => drop(self.unknown.set(name.into())),
        }
        None
    }
}
