//! A `[[box]]`'s size, which follows from the decks that it holds.

use super::Piece;
use super::expr::{Bindings, Formula, to_text};

use crate::base::{Diagnostic, Diagnostics, Length, Span, length_within};
use crate::files::{Data, Entry, Table};
use crate::tr;

/// Card of 300 g/m², in mm.
const THICKNESS: f64 = 0.35;
/// Added to each inside measure, in mm, so that the cards slide.
const SLACK: f64 = 1.5;
/// Anything flatter cannot be folded.
const LEAST_DEPTH: Length = Length::mm(4.0);
const MOST_DEPTH: Length = Length::mm(500.0);

/// The formulas for `size` and `depth`, unless the box gives both itself.
pub fn measures(table: &mut Table, span: &Span, errors: &mut Diagnostics) -> Bindings {
    let given = ["size", "depth"].into_iter().filter(|key| table.has(key)).count();
    let Some(holds) = table.get_mut("holds") else {
        if given < 2 {
            let remedy =
                tr!("name a deck, as in holds = \"spells\", or give both `size` and `depth`");
            errors.push(Diagnostic::error(tr!("it has no size"), remedy).at(span));
        }
        return vec![("depth".into(), Formula::fixed(20, span))];
    };
    let span = &holds.span.clone();
    if given > 0 {
        let remedy = tr!("remove `size` and `depth`; `thickness` and `slack` make it roomier");
        errors.push(
            Diagnostic::error(tr!("a box that `holds` a deck takes its size from that"), remedy)
                .at(span),
        );
        table.remove("holds");
        return vec![("depth".into(), Formula::fixed(20, span))];
    }
    let decks = holds.clone().into_list();
    let each = |key: &str| {
        (0..decks.len()).map(|index| format!("kit[holds[{index}]].{key}, ")).collect::<String>()
    };
    let formula =
        |text: String| Formula::compile(Entry { span: span.clone(), data: Data::Text(text) });
    let side = |key: &str| format!("{{{{ ([{}] | max) + slack | mm }}}}", each(key));
    let depth = format!("([{}] | sum) * thickness | mm + slack | mm", each("total"));
    let measures = vec![
        ("thickness".into(), Formula::fixed(THICKNESS, span)),
        ("slack".into(), Formula::fixed(SLACK, span)),
        ("size".into(), formula(format!("{}x{}", side("width"), side("height")))),
        ("depth".into(), formula(format!("{{{{ [{depth}, {}] | max }}}}", LEAST_DEPTH.to_mm()))),
    ];
    holds.data = Data::List(decks);
    measures
}

impl Piece {
    /// Of a box.
    pub fn depth(&self) -> Result<Length, Diagnostics> {
        let within = |key: &str, least: Length| -> Result<Length, Diagnostics> {
            let Some(slot) = self.fields.slot(key) else { return Ok(least) };
            let length = to_text(&self.fields.resolve(slot)?)
                .and_then(|text| length_within(&text, least, MOST_DEPTH));
            Ok(length.map_err(|error| {
                error.at(slot.formula().map_or(&self.span, |formula| &formula.span))
            })?)
        };
        within("slack", Length::ZERO)?;
        within("thickness", Length::mm(0.05))?;
        // The depth is part of the box's look, which reading it records.
        self.fields.get_own("depth");
        within("depth", LEAST_DEPTH)
    }
}
