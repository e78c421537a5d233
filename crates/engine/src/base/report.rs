//! Diagnostics as people and scripts read them: each distinct one once, in file order.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Diagnostic, Diagnostics, Span, printable, shortened};
use crate::tr;

const MOST_AT_ONE_PLACE: usize = 8;
const MOST_SHOWN: usize = 200;
const LONGEST_MESSAGE: usize = 1000;
const EXCERPT_WIDTH: usize = 100;

/// A diagnostic, with all the pieces and variants that have it.
struct Finding<'d> {
    diagnostic: &'d Diagnostic,
    subjects: IndexSet<&'d str>,
    variants: IndexSet<Option<&'d str>>,
}

impl Diagnostics {
    fn findings(&self) -> Vec<Finding<'_>> {
        let mut groups = IndexMap::new();
        for diagnostic in &self.0 {
            let key = (diagnostic.span.as_ref().map(Span::position), &diagnostic.message);
            let (subjects, variants) = Default::default();
            let finding = groups.entry(key).or_insert(Finding { diagnostic, subjects, variants });
            finding.subjects.extend(diagnostic.subject.as_deref());
            finding.variants.insert(diagnostic.variant.as_deref());
        }
        groups.sort_by_key(|key, _| key.0);
        // An error must not be crowded out by warnings.
        if groups.len() > MOST_SHOWN {
            groups.sort_by_key(|_, finding| finding.diagnostic.is_warning());
        }
        groups.into_values().collect()
    }

    /// How many distinct errors there are, and how many warnings.
    #[doc(hidden)]
    pub fn tally(&self) -> (usize, usize) {
        let findings = self.findings();
        let warnings = findings.iter().filter(|finding| finding.diagnostic.is_warning()).count();
        (findings.len() - warnings, warnings)
    }
}

impl Finding<'_> {
    fn severity(&self) -> &'static str {
        if self.diagnostic.is_warning() { "warning" } else { "error" }
    }

    /// None, if the plain game has it too.
    fn variants(&self) -> Vec<&str> {
        self.variants.iter().copied().collect::<Option<_>>().unwrap_or_default()
    }

    /// Scripts rely on these keys, so they may only be added to.
    fn json(&self) -> Value {
        let Diagnostic { span, via, message, remedy, .. } = self.diagnostic;
        let file = |span: &Span| span.position().0.to_owned();
        let [start, end] = [0, 1].map(|end| span.as_ref().map(|span| span.ends()[end]).unzip());
        json!({
            "severity": self.severity(), "message": message, "remedy": remedy,
            "file": span.as_ref().map(file),
            "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1,
            "through": via.as_ref().map(|via| json!({ "file": file(via), "line": via.line() })),
            "pieces": Vec::from_iter(&self.subjects), "variants": self.variants(),
        })
    }
}

impl Serialize for Diagnostics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.findings().iter().take(MOST_SHOWN).map(Finding::json))
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One mistake in a repeated box can differ in a number each time.
        let (mut last_place, mut repeats) = (None, 0);
        let (findings, mut shown) = (self.findings(), 0);
        for (index, finding) in findings.iter().enumerate() {
            if shown == MOST_SHOWN {
                return writeln!(
                    f,
                    "{}\n",
                    tr!("… and {count} more", count = findings.len() - index)
                );
            }
            let place = finding.diagnostic.span.as_ref().map(Span::position);
            repeats = if place.is_some() && place == last_place { repeats + 1 } else { 0 };
            last_place = place;
            if repeats == MOST_AT_ONE_PLACE {
                writeln!(f, "{}\n", tr!("… and more on the same line"))?;
            } else if repeats < MOST_AT_ONE_PLACE {
                shown += 1;
                writeln!(f, "{finding}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagnostic { span, via, message, remedy, .. } = self.diagnostic;
        let message = shortened(message, LONGEST_MESSAGE);
        let message =
            match (self.subjects.first().map(|subject| printable(subject)), self.subjects.len()) {
                (None, _) => message,
                (Some(subject), 1) => tr!("{subject}: {message}", subject, message),
                (Some(subject), all) => {
                    tr!("{subject} and {count} more: {message}", subject, count = all - 1, message)
                }
            };
        match self.diagnostic.is_warning() {
            true => writeln!(f, "{}", tr!("warning: {message}", message))?,
            false => writeln!(f, "{}", tr!("error: {message}", message))?,
        }
        if let Some(span) = span {
            writeln!(f, "  --> {}", printable(&span.to_string()))?;
            excerpt(span).lines().skip(1).try_for_each(|line| writeln!(f, "   {line}"))?;
        }
        if let Some(span) = via {
            writeln!(f, "  {}", tr!("through {place}", place = printable(&span.to_string())))?;
        }
        if !self.variants().is_empty() {
            writeln!(
                f,
                "  {}",
                tr!("with --variant {names}", names = self.variants().join(tr!(" or ")))
            )?;
        }
        writeln!(f, "  {}", tr!("help: {remedy}", remedy = shortened(remedy, 2 * LONGEST_MESSAGE)))
    }
}

/// The span's first line, with the span marked.
fn excerpt(span: &Span) -> String {
    // A whole file may be on one line.
    let [before, within, after] = span.line_parts();
    let before = printable(
        &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_MESSAGE))..],
    );
    let within = shortened(within, LONGEST_MESSAGE);
    let line = [before.as_str(), &within, &shortened(after, LONGEST_MESSAGE)].concat();
    if line.trim().is_empty() {
        return String::new();
    }
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + within.len());
    let snippet = Snippet::source(&line).line_start(span.line()).annotation(mark);
    Renderer::plain()
        .term_width(EXCERPT_WIDTH)
        .render(&[Group::with_level(Level::ERROR).element(snippet)])
}
