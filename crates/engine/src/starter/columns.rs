//! Which of a spreadsheet's columns a new game takes for what.

use crate::base::{Diagnostics, letters};
use crate::files::is_picture_path;
use crate::files::spreadsheet::Grid;
use crate::game::expr::number_in;
use crate::game::{Header, MAKING_KEYS};
use crate::tr;

/// A game without these would not be the spreadsheet's, so their errors are for the user to mend.
const ESSENTIAL: [&str; 5] = ["name", "type", "cost", "text", "count"];
const ALSO_USED: [&str; 3] = ["icon", "color", "notes"];

#[derive(Clone)]
pub struct Plan(Vec<Column>);

#[derive(Clone)]
struct Column {
    name: String,
    /// In `columns`: its name, or its letter if that does not tell it apart.
    key: String,
    /// The field that it gives without `columns`, and the one that it is to give.
    own: String,
    field: String,
    is_guessed: bool,
    /// Why it is not the field that its name says.
    reason: Option<String>,
}

impl Plan {
    pub fn guess(grid: &Grid, header: &Header) -> Self {
        let cells = |place| header.cells_in(place, grid).map(|(_, cell)| cell.text());
        let column = |place: usize| {
            let (name, own) = (
                &header.columns[place].name,
                header.columns[place].field.as_deref().unwrap_or_default(),
            );
            let is_repeated = header.columns.iter().filter(|other| other.name == *name).count() > 1;
            let key = if is_repeated || name.is_empty() { letters(place) } else { name.clone() };
            Column {
                name: name.clone(),
                key,
                own: own.into(),
                field: own.into(),
                is_guessed: false,
                reason: None,
            }
        };
        let mut plan = Self((0..header.columns.len()).map(column).collect());
        for (place, field) in header.likely_fields() {
            (plan.0[place].field, plan.0[place].is_guessed) = (field.into(), true);
        }
        for place in 0..plan.0.len() {
            let field = &plan.0[place].field;
            // As opposed to emoji or paths. Words would print as they stand, in the art's place.
            let is_word = |text: &str| {
                text.contains(char::is_alphanumeric)
                    && !is_picture_path(text)
                    && !text.contains(['{', '<', '\u{20e3}', '♠', '♥', '♦', '♣'])
                    && (text.is_ascii() || text.chars().count() > 1)
            };
            let mostly = |test: &dyn Fn(&str) -> bool| {
                cells(place).filter(|text| test(text)).count() * 2 > cells(place).count()
            };
            let reason = match field.as_str() {
                "" => continue,
                _ if plan.0[..place].iter().any(|other| other.field == *field) => {
                    tr!("another column is `{field}` already", field)
                }
                "icon" if mostly(&is_word) => {
                    tr!("it holds words; [icons] can give each word a picture").into()
                }
                "size" if cells(place).any(|text| number_in(text).is_some()) => {
                    tr!("its numbers have no unit, so they are no sizes to cut").into()
                }
                "count" if mostly(&|text| !text.contains(char::is_numeric)) => {
                    tr!("it holds no numbers").into()
                }
                _ => continue,
            };
            plan.set_aside(place, reason);
        }
        let has_words = |place: usize| cells(place).any(|text| text.contains(char::is_alphabetic));
        let spare = Vec::from_iter(
            (0..plan.0.len())
                .filter(|&place| plan.0[place].is_spare() && cells(place).next().is_some()),
        );
        let name = spare
            .iter()
            .find(|&&place| has_words(place) && plan.0[place].reason.is_none())
            .or(spare.first());
        let id =
            plan.0.iter().position(|column| column.field == "id").filter(|_| !plan.gives("text"));
        if let Some(place) = name.copied().or(id).filter(|_| !plan.gives("name")) {
            plan.0[place] = Column {
                field: "name".into(),
                is_guessed: true,
                reason: None,
                ..plan.0[place].clone()
            };
        }
        plan
    }

    /// Sets aside each column whose name means something to a card that its cells do not.
    pub fn repaired(
        self,
        attempt: &dyn Fn(&Self) -> Result<(), Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        let Err(errors) = attempt(&self) else { return Ok(self) };
        let is_suspect = |column: &Column| {
            !column.field.is_empty()
                && !ESSENTIAL.contains(&column.field.as_str())
                && column.reason.is_none()
        };
        let suspects =
            Vec::from_iter((0..self.0.len()).filter(|&place| is_suspect(&self.0[place])));
        let mut safe = self.clone();
        for &place in &suspects {
            let reason = tr!(
                "with its cells as a card's `{field}`, the game would not build",
                field = self.0[place].field
            );
            safe.set_aside(place, reason);
        }
        // These errors are only those that remain, unless no row has anything left to print.
        attempt(&safe).map_err(|remaining| {
            if remaining.count() < errors.count() { remaining } else { errors }
        })?;
        safe.take_back(&suspects, &self, attempt);
        Ok(safe)
    }

    /// As many of these columns as it builds with, by halves.
    fn take_back(
        &mut self,
        places: &[usize],
        wanted: &Self,
        attempt: &dyn Fn(&Self) -> Result<(), Diagnostics>,
    ) {
        let mut tried = self.clone();
        places.iter().for_each(|&place| tried.0[place] = wanted.0[place].clone());
        match (attempt(&tried), places) {
            (Ok(()), _) => *self = tried,
            (Err(errors), &[place]) => {
                let cause = errors.first_error().unwrap_or_default();
                self.0[place].reason = self.0[place]
                    .reason
                    .take()
                    .map(|reason| tr!("{first}; {second}", first = reason, second = cause));
            }
            (Err(_), _) => {
                let (first, second) = places.split_at(places.len() / 2);
                [first, second]
                    .into_iter()
                    .filter(|half| !half.is_empty())
                    .for_each(|half| self.take_back(half, wanted, attempt));
            }
        }
    }

    /// Under a name that means nothing to us, so that expressions can still read it.
    fn set_aside(&mut self, place: usize, reason: String) {
        let mut field = format!("own_{}", self.0[place].name);
        while self.0.iter().any(|column| column.field == field || column.name == field) {
            field.push('_');
        }
        self.0[place] =
            Column { field, is_guessed: false, reason: Some(reason), ..self.0[place].clone() };
    }

    fn gives(&self, field: &str) -> bool {
        self.0.iter().any(|column| column.field == field)
    }

    pub fn is_chinese(&self) -> bool {
        let has = |letters: std::ops::RangeInclusive<char>| {
            self.0.iter().any(|column| column.name.contains(|c| letters.contains(&c)))
        };
        has('一'..='鿿') && !has('ぁ'..='ヺ')
    }

    /// The value of `columns`.
    pub fn columns(&self) -> toml::Value {
        // A column gives way to another that is mapped to its name, unless it is mapped too.
        let is_named = |column: &Column| {
            self.0.iter().any(|other| other.field != other.own && other.field == column.name)
        };
        let mapped = self.0.iter().filter(|column| {
            column.field != column.own || (!column.field.is_empty() && is_named(column))
        });
        toml::Value::Table(
            mapped.map(|column| (column.key.clone(), column.field.as_str().into())).collect(),
        )
    }

    pub fn notes(&self) -> Vec<String> {
        let note = |Column { name, field, is_guessed, reason, .. }: &Column| match reason {
            Some(reason) => Some(tr!(
                "Set the column `{name}` aside as `{field}`: {reason}.",
                name,
                field,
                reason
            )),
            None => is_guessed.then(|| {
                tr!("Guessed that the column `{name}` is the card's {field}.", name, field)
            }),
        };
        let mut notes = Vec::from_iter(self.0.iter().filter_map(note));
        notes.extend(
            (!self.gives("count"))
                .then(|| tr!("Found no count column, so there is one of each card.").into()),
        );
        let is_unprinted = |column: &&Column| {
            column.reason.is_none()
                && !column.name.is_empty()
                && (column.is_spare() || column.field.is_empty())
        };
        let spare =
            Vec::from_iter(self.0.iter().filter(is_unprinted).map(|column| column.name.as_str()));
        notes.extend(
            (!spare.is_empty())
                .then(|| tr!("Not printed yet: {columns}. `columns` in the game file can give one a field, such as \"text\".", columns = spare.join(", "))),
        );
        notes
    }
}

impl Column {
    fn is_spare(&self) -> bool {
        [""].iter()
            .chain(&ESSENTIAL)
            .chain(&ALSO_USED)
            .chain(&MAKING_KEYS)
            .all(|used| *used != self.field)
    }
}
