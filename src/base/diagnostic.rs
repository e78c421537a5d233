//! Errors and warnings: what is wrong, where, on which piece, and the remedy.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Span;

const EXCERPT_CHARS: usize = 100;
const MOST_AT_ONE_PLACE: usize = 8;
const MOST_SHOWN: usize = 200;
const LONGEST_MESSAGE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Severity {
    Warning,
    Error,
    /// An error after which the run does not look for more, since each could take as long.
    Limit,
    /// The command line is at fault, not the game.
    WrongCall,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    severity: Severity,
    span: Option<Span>,
    /// The template line that ran into the problem, when `span` is the value behind it.
    via: Option<Span>,
    subject: Option<Arc<str>>,
    message: String,
    remedy: String,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span: None,
            via: None,
            subject: None,
            message: message.into(),
            remedy: remedy.into(),
        }
    }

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
            format!("internal error: {problem}"),
            "this is a fault in cropmark; please report it",
        )
    }

    pub fn into_wrong_call(self) -> Self {
        Self { severity: Severity::WrongCall, ..self }
    }

    fn is_warning(&self) -> bool {
        self.severity == Severity::Warning
    }

    /// On one line, without its place.
    pub fn brief(&self) -> String {
        format!("{}; {}", self.message, self.remedy)
    }

    /// Names the file, such as an SVG, in which the problem turned up.
    pub fn within(self, name: &str) -> Self {
        Self { message: format!("in `{name}`, {}", self.message), ..self }
    }

    pub fn adding(self, advice: &str) -> Self {
        Self { remedy: format!("{}; {advice}", self.remedy), ..self }
    }

    /// Says where, unless a more exact place is known already.
    pub fn at(mut self, span: &Span) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }
}

/// All that one run has found.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, more: impl Into<Self>) {
        self.0.extend(more.into().0);
    }

    /// Keeps the error, if any, so that the run can go on and find more.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| !diagnostic.is_warning())
    }

    pub fn adding(self, advice: &str) -> Self {
        Self(self.0.into_iter().map(|diagnostic| diagnostic.adding(advice)).collect())
    }

    pub fn is_past_a_limit(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Limit)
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
        for diagnostic in self.0.iter_mut().filter(|diagnostic| diagnostic.span.is_none()) {
            diagnostic.span = Some(origin.clone());
            diagnostic.via =
                Some(used.clone()).filter(|_| used.position().0 != origin.position().0);
        }
        self
    }

    /// Points at `span` wherever a diagnostic has no place that the user can edit.
    pub fn or_at(mut self, span: &Span) -> Self {
        for diagnostic in &mut self.0 {
            if diagnostic.span.as_ref().is_none_or(Span::is_builtin) {
                diagnostic.via = diagnostic.span.replace(span.clone()).or(diagnostic.via.take());
            }
        }
        self
    }

    /// Each distinct diagnostic once, in file order, with all the pieces that it concerns.
    fn distinct(&self) -> Vec<(&Diagnostic, IndexSet<&str>)> {
        let mut groups: IndexMap<_, (&Diagnostic, IndexSet<&str>)> = IndexMap::new();
        for diagnostic in &self.0 {
            let key = (diagnostic.span.as_ref().map(Span::position), &diagnostic.message);
            let (_, subjects) = groups.entry(key).or_insert((diagnostic, IndexSet::new()));
            subjects.extend(diagnostic.subject.as_deref());
        }
        groups.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        // An error must not be crowded out by warnings.
        if groups.len() > MOST_SHOWN {
            groups.sort_by(|_, a, _, b| a.0.is_warning().cmp(&b.0.is_warning()));
        }
        groups.into_values().collect()
    }

    pub fn error_count(&self) -> usize {
        self.distinct().iter().filter(|(diagnostic, _)| !diagnostic.is_warning()).count()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl std::error::Error for Diagnostics {}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One mistake in a repeated box can differ in a number each time.
        let mut at_place: (Option<_>, usize) = (None, 0);
        let (distinct, mut shown) = (self.distinct(), 0);
        for (index, (diagnostic, subjects)) in distinct.iter().enumerate() {
            if shown == MOST_SHOWN {
                return writeln!(f, "… and {} more\n", distinct.len() - index);
            }
            let place = diagnostic.span.as_ref().map(Span::position);
            at_place =
                (place, if place.is_some() && place == at_place.0 { at_place.1 + 1 } else { 0 });
            if at_place.1 == MOST_AT_ONE_PLACE {
                writeln!(f, "… and more on the same line\n")?;
            }
            if at_place.1 >= MOST_AT_ONE_PLACE {
                continue;
            }
            shown += 1;
            f.write_str(if diagnostic.is_warning() { "warning: " } else { "error: " })?;
            match (subjects.first(), subjects.len()) {
                (None, _) => {}
                (Some(subject), 1) => write!(f, "{}: ", printable(subject))?,
                (Some(subject), n) => write!(f, "{} and {} more: ", printable(subject), n - 1)?,
            }
            writeln!(f, "{}", shortened(&diagnostic.message, LONGEST_MESSAGE))?;
            if let Some(span) = &diagnostic.span {
                writeln!(f, "  --> {}", printable(&span.to_string()))?;
                if !span.line_text().trim().is_empty() {
                    writeln!(f, "      {}", shortened(span.line_text().trim(), EXCERPT_CHARS))?;
                }
            }
            if let Some(span) = &diagnostic.via {
                writeln!(f, "  through {}", printable(&span.to_string()))?;
            }
            writeln!(f, "  help: {}\n", shortened(&diagnostic.remedy, 2 * LONGEST_MESSAGE))?;
        }
        Ok(())
    }
}

/// Keeps a file's control characters from steering the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of a text, on one line.
pub fn shortened(text: &str, most_chars: usize) -> String {
    let start: String = text.chars().take(most_chars).collect();
    printable(&start) + if start.len() < text.len() { "…" } else { "" }
}

/// The known word that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    known
        .into_iter()
        .filter(|known| known.len().max(word.len()) <= EXCERPT_CHARS)
        .map(|known| (strsim::damerau_levenshtein(&word, &known.to_lowercase()), known))
        .filter(|&(distance, _)| distance < length && distance <= (length / 3).max(1))
        .min()
        .map(|(_, known)| known)
}

/// A remedy for an unknown word: its likely spelling, or else the choices.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match closest(word, known.iter().copied()) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None if known.is_empty() => "remove it: there is nothing to choose from here".into(),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// Looks `word` up in a closed list of `what`s.
pub fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let remedy = suggest(word, choices.iter().map(|&(name, _)| name));
        Diagnostic::error(format!("unknown {what} `{word}`"), remedy)
    })
}
