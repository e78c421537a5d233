//! Diagnostics as the page shows them: each once, with its pieces, and its field or variable.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};

use super::Address;
use crate::base::{Diagnostic, Diagnostics, Span, shortened};
use crate::game::expr::{Formula, Scope};
use crate::game::{Game, MAKING_KEYS};
use crate::job::Job;

const MOST_SHOWN: usize = 200;
const LONGEST_MESSAGE: usize = 1000;

/// By place and message.
#[derive(Default)]
pub struct Problems(IndexMap<String, Problem>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    is_error: bool,
    message: String,
    remedy: String,
    file: Option<String>,
    line: Option<usize>,
    #[serde(serialize_with = "as_list")]
    pieces: IndexSet<Address>,
    field: Option<String>,
    variable: Option<String>,
}

fn as_list<S: Serializer>(pieces: &IndexSet<Address>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pieces)
}

impl Serialize for Problems {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut problems = Vec::from_iter(self.0.values());
        problems.sort_by_key(|problem| !problem.is_error);
        serializer.collect_seq(problems.iter().take(MOST_SHOWN))
    }
}

impl Problems {
    pub fn plain(diagnostics: &Diagnostics) -> Self {
        let mut ledger = Ledger::default();
        ledger.add(diagnostics);
        ledger.problems
    }

    pub fn of(job: &Job, game: Option<&Game>, diagnostics: &Diagnostics) -> Self {
        let mut ledger = Ledger::new(job, game);
        ledger.add(diagnostics);
        ledger.problems
    }

    pub(super) fn pieces_with_errors(&self) -> HashSet<&Address> {
        self.0
            .values()
            .filter(|problem| problem.is_error)
            .flat_map(|problem| &problem.pieces)
            .collect()
    }

    pub(super) fn keep_those_of(&mut self, piece: &Address) {
        self.0.retain(|_, problem| problem.pieces.contains(piece));
    }
}

/// A piece, with the label and the fields of each side.
struct Subject<'g> {
    address: Address,
    sides: Vec<(&'g Arc<str>, &'g Arc<Scope>)>,
}

/// Collects the problems of one game.
#[derive(Default)]
pub struct Ledger<'g> {
    game: Option<&'g Game>,
    /// What messages put before a path in the game's folder.
    folder: String,
    /// By label, which namesakes share.
    subjects: OnceCell<HashMap<&'g str, Vec<Arc<Subject<'g>>>>>,
    pub problems: Problems,
}

impl<'g> Ledger<'g> {
    pub fn new(job: &Job, game: Option<&'g Game>) -> Self {
        Self { game, folder: job.project.world.name(""), ..Self::default() }
    }

    pub fn add(&mut self, diagnostics: &Diagnostics) {
        diagnostics.each().for_each(|diagnostic| self.add_one(diagnostic, None));
    }

    /// For what turned up in drawing a piece, though it may be written elsewhere.
    pub(super) fn add_for(&mut self, piece: &Address, diagnostics: &Diagnostics) {
        diagnostics.each().for_each(|diagnostic| self.add_one(diagnostic, Some(piece)));
    }

    fn add_one(&mut self, diagnostic: &Diagnostic, piece: Option<&Address>) {
        let ((message, remedy), (span, label)) = (diagnostic.texts(), diagnostic.place());
        let subjects = label.map(|label| self.subjects_called(label, span)).unwrap_or_default();
        let key = format!("{:?}{message}", span.map(Span::position));
        let is_shown = self.problems.0.len() < MOST_SHOWN || !diagnostic.is_warning();
        if !is_shown && !self.problems.0.contains_key(&key) {
            return;
        }
        let problem = self.problems.0.entry(key).or_insert_with(|| {
            let name = span.map(|span| span.position().0);
            Problem {
                is_error: false,
                message: shortened(message, LONGEST_MESSAGE),
                remedy: shortened(remedy, 2 * LONGEST_MESSAGE),
                file: name
                    .map(|name| name.strip_prefix(&self.folder).unwrap_or(name).replace('\\', "/")),
                line: span.map(Span::line),
                pieces: IndexSet::new(),
                field: subjects.iter().find_map(|subject| subject.field_at(span?)),
                variable: self.game.and_then(|game| written_at(game.vars(), span?)),
            }
        });
        problem.is_error |= !diagnostic.is_warning();
        problem
            .pieces
            .extend(subjects.iter().map(|subject| &subject.address).chain(piece).cloned());
    }

    fn subjects_called(&self, label: &Arc<str>, span: Option<&Span>) -> Vec<Arc<Subject<'g>>> {
        let by_label = self.subjects.get_or_init(|| self.game.map(subjects).unwrap_or_default());
        let namesakes = by_label.get(&**label).map_or(&[][..], Vec::as_slice);
        let those = |is_it: &dyn Fn(&Subject) -> bool| {
            let found = Vec::from_iter(namesakes.iter().filter(|subject| is_it(subject)).cloned());
            Some(found).filter(|found| !found.is_empty())
        };
        // The very label tells, unless the game was loaded again since.
        those(&|subject| subject.sides.iter().any(|(own, _)| Arc::ptr_eq(own, label)))
            .or_else(|| those(&|subject| span.and_then(|span| subject.field_at(span)).is_some()))
            .unwrap_or_else(|| namesakes.to_vec())
    }
}

fn subjects(game: &Game) -> HashMap<&str, Vec<Arc<Subject<'_>>>> {
    let mut by_label: HashMap<&str, Vec<Arc<Subject>>> = HashMap::new();
    for (place, component) in game.components.iter().enumerate() {
        for (index, (declared, piece)) in game.declared(place).enumerate() {
            let mut sides = vec![(&declared.label, &declared.fields)];
            sides.extend(
                piece.and_then(|piece| piece.back.as_ref()).map(|back| (&back.label, &back.fields)),
            );
            let address = Address { component: component.id.clone(), index };
            let subject = Arc::new(Subject { address, sides });
            for &(label, _) in &subject.sides {
                by_label.entry(label).or_default().push(subject.clone());
            }
        }
    }
    by_label
}

impl Subject<'_> {
    fn field_at(&self, span: &Span) -> Option<String> {
        let mut sides = self.sides.iter().zip(["", "back."]);
        sides.find_map(|((_, fields), prefix)| {
            Some(format!("{prefix}{}", written_at(fields, span)?))
        })
    }
}

/// The name whose value is written there. Those of our keys that nobody wrote share the place of
/// their component or their back.
fn written_at(scope: &Scope, span: &Span) -> Option<String> {
    let is_there =
        |formula: &Arc<Formula>| formula.parts().iter().any(|part| part.span.covers(span));
    let slots = scope.slots().iter().filter(|slot| slot.formula().is_some_and(is_there));
    let mut names = Vec::from_iter(slots.map(|slot| &*slot.name));
    if names.len() > 1 {
        names.retain(|name| !MAKING_KEYS.contains(name));
    }
    names.pop().filter(|_| names.is_empty()).map(str::to_owned)
}
