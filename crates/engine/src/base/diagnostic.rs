//! Errors and warnings: what is wrong, where, on which piece, and the remedy.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::{Span, suggest, translated};
use crate::tr;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Severity {
    Warning,
    Error,
    /// An error after which the run does not look for more, since each could take as long.
    Limit,
    /// The command line is at fault, not the game.
    WrongCall,
}

/// One problem, with its remedy.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    pub(super) span: Option<Span>,
    /// The template line that ran into the problem, when `span` is the value behind it.
    pub(super) via: Option<Box<Span>>,
    pub(super) subject: Option<Arc<str>>,
    pub(super) variant: Option<Arc<str>>,
    pub(super) message: Box<str>,
    pub(super) remedy: Box<str>,
}

impl Diagnostic {
    /// Says what is wrong, and what to do about it.
    pub fn error(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (span, via, subject, variant) = Default::default();
        let (message, remedy) = (message.into().into(), remedy.into().into());
        Self { severity: Severity::Error, span, via, subject, variant, message, remedy }
    }
}

#[doc(hidden)]
impl Diagnostic {
    pub fn warning(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message, remedy) }
    }

    pub fn limit(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Limit, ..Self::error(message, remedy) }
    }

    pub fn wrong_call(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::WrongCall, ..Self::error(message, remedy) }
    }

    /// A failure that no input should be able to cause.
    pub fn fault(problem: impl fmt::Display) -> Self {
        Self::error(
            tr!("internal error: {problem}", problem),
            tr!("this is a fault in cropmark; please report it"),
        )
    }

    pub fn into_wrong_call(self) -> Self {
        Self { severity: Severity::WrongCall, ..self }
    }

    pub(crate) fn is_warning(&self) -> bool {
        self.severity == Severity::Warning
    }

    /// The message and the remedy.
    pub(crate) fn texts(&self) -> (&str, &str) {
        (&self.message, &self.remedy)
    }

    /// Where it is written, and the label of what it is about.
    pub(crate) fn place(&self) -> (Option<&Span>, Option<&Arc<str>>) {
        (self.span.as_ref(), self.subject.as_ref())
    }

    /// On one line, without its place.
    pub fn brief(&self) -> String {
        tr!("{first}; {second}", first = self.message, second = self.remedy)
    }

    /// Names the file, such as an SVG, in which the problem turned up.
    pub fn within(self, name: &str) -> Self {
        Self { message: tr!("in `{name}`, {message}", name, message = self.message).into(), ..self }
    }

    pub fn adding(self, advice: &str) -> Self {
        Self {
            remedy: tr!("{first}; {second}", first = self.remedy, second = advice).into(),
            ..self
        }
    }

    /// Says where, unless a more exact place is known already.
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }
}

/// All that one run has found. It displays as the terminal shows it, and serialises as the list that
/// `cropmark check --json` gives.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub(super) Vec<Diagnostic>);

impl Diagnostics {
    /// Whether any of them is more than a warning.
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| !diagnostic.is_warning())
    }
}

#[doc(hidden)]
impl Diagnostics {
    pub fn push(&mut self, more: impl Into<Self>) {
        self.0.extend(more.into().0);
    }

    /// Keeps the error, if any, so that the run can go on and find more.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn adding(self, advice: &str) -> Self {
        Self(self.0.into_iter().map(|diagnostic| diagnostic.adding(advice)).collect())
    }

    pub fn is_past_a_limit(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Limit)
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }

    pub(crate) fn briefs(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(Diagnostic::brief)
    }

    pub(crate) fn first_error(&self) -> Option<&str> {
        self.0.iter().find(|diagnostic| !diagnostic.is_warning()).map(|error| &*error.message)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// For problems that need not stop this run.
    pub fn into_warnings(mut self) -> Self {
        self.0.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Warning);
        self
    }

    pub fn has_wrong_call(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::WrongCall)
    }

    /// Ends a run that has found errors, by handing all that it found back as the error.
    pub fn stop_on_errors(&mut self) -> Result<(), Self> {
        if self.has_errors() { Err(std::mem::take(self)) } else { Ok(()) }
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.has_errors() { Err(self) } else { Ok(value) }
    }

    /// A value that uses a faulty one twice has its errors twice, and a chain of such would double them each time.
    pub fn without_repeats(self) -> Self {
        let mut seen = HashSet::new();
        let is_new = |diagnostic: &&Diagnostic| {
            seen.insert((
                diagnostic.span.as_ref().map(|span| span.position().1),
                diagnostic.message.clone(),
                diagnostic.subject.clone(),
            ))
        };
        Self(self.0.iter().filter(is_new).cloned().collect())
    }

    /// Names the piece that the diagnostics concern, where they name none yet.
    pub fn about(mut self, subject: &Arc<str>) -> Self {
        for diagnostic in &mut self.0 {
            diagnostic.subject.get_or_insert_with(|| subject.clone());
        }
        self
    }

    /// Places those that have no place yet at a value's `origin`, noting where it was `used`.
    pub fn placed(mut self, origin: &Span, used: &Span) -> Self {
        for diagnostic in &mut self.0 {
            if let Some(span) = &diagnostic.span {
                // A fault inside art also says which line asked for that.
                if diagnostic.via.is_none() && span.is_in_art() {
                    diagnostic.via = Some(origin.clone().into());
                }
                continue;
            }
            diagnostic.span = Some(origin.clone());
            diagnostic.via = Some(used.clone())
                .filter(|_| used.position().0 != origin.position().0)
                .map(Box::new);
        }
        self
    }

    /// Points at `span` wherever a diagnostic has no place that the user can edit.
    pub fn or_at(mut self, span: &Span) -> Self {
        for diagnostic in &mut self.0 {
            if diagnostic.span.as_ref().is_none_or(Span::is_builtin) {
                diagnostic.via =
                    diagnostic.span.replace(span.clone()).map(Box::new).or(diagnostic.via.take());
            }
        }
        self
    }

    /// Notes that all of them were found in this variant of the game.
    pub fn in_variant(mut self, name: Option<&str>) -> Self {
        self.0.iter_mut().for_each(|diagnostic| diagnostic.variant = name.map(Arc::from));
        self
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

/// Looks `word` up in a closed list of `what`s.
pub fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let remedy = suggest(word, choices.iter().map(|&(name, _)| name));
        Diagnostic::error(tr!("unknown {what} `{word}`", what = translated(what), word), remedy)
            .or_retype(word)
    })
}
