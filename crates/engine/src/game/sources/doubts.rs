//! Warnings about a column, which stand or fall with whether the game uses it.

use super::header::Header;
use super::names::{Likeness, like_a_count};
use crate::base::Diagnostic;
use crate::files::Key;
use crate::files::spreadsheet::Grid;
use crate::game::expr::number_in;
use crate::tr;

#[derive(Clone, Debug)]
pub struct Doubt {
    pub field: Key,
    pub kind: Kind,
    pub warning: Diagnostic,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// The column looks like the count, and is not.
    Count(Likeness),
    /// Its heading, or `columns`, may have misspelt its field.
    Spelling,
    /// A cell would print wrong.
    Damage,
}

/// `rows` are those that became pieces, in order.
pub fn find(grid: &Grid, header: &Header, rows: &[usize]) -> Vec<Doubt> {
    let has_count = header
        .place_of("count")
        .is_some_and(|column| header.cells_in(column, grid).next().is_some());
    let mut doubts = Vec::new();
    for (place, column) in header.columns.iter().enumerate() {
        let Some(field) = &column.field else { continue };
        let cells =
            || rows.iter().filter_map(|&row| Some((row, grid.rows[row].get(place)?.text())));
        let mut note = |kind, warning: Diagnostic, row| {
            doubts.push(Doubt {
                field: field.clone(),
                kind,
                warning: warning.at(&header.span(row, Some(place))),
            });
        };
        let message =
            tr!("nothing uses the field `{name}`, so it would not be printed", name = field);
        let remedy =
            if column.is_mapped { tr!("check `columns`") } else { tr!("check its spelling") };
        note(Kind::Spelling, Diagnostic::warning(message, remedy), header.row);
        let likeness = like_a_count(field).filter(|_| !has_count && !column.is_mapped);
        if let Some(likeness) =
            likeness.filter(|&likeness| are_counts(cells().map(|(_, text)| text), likeness))
        {
            let name = grid.rows[header.row][place].text();
            let warning = Diagnostic::warning(
                tr!(
                    "the column `{name}` looks like the number of copies, but is not used as that",
                    name
                ),
                tr!(
                    "write columns = {{ {key} = \"count\" }}; if it is something else, add data_only = [{field}]",
                    key = toml::Value::from(name),
                    field = toml::Value::from(&**field)
                ),
            );
            note(Kind::Count(likeness), warning, header.row);
        }
        for (row, text) in
            cells().filter(|(_, text)| text.contains(['?', char::REPLACEMENT_CHARACTER]))
        {
            lost_characters(text, field, grid)
                .into_iter()
                .for_each(|warning| note(Kind::Damage, warning, row));
        }
    }
    doubts
}

/// Whether they would make a difference as counts, and are not the pieces' serial numbers.
fn are_counts<'t>(texts: impl Iterator<Item = &'t str>, likeness: Likeness) -> bool {
    let texts = Vec::from_iter(texts.filter(|text| !text.is_empty()));
    let number =
        |text: &&str| number_in(text.trim_matches(['x', 'X', '×', '张', '張', '枚']))?.as_usize();
    let numbers = Vec::from_iter(texts.iter().filter_map(number));
    let is_serial = numbers.len() > 1
        && numbers
            .windows(2)
            .all(|pair| pair[1] > pair[0] && (pair[1] - pair[0] == 1 || numbers.len() > 5));
    match likeness {
        Likeness::Surely => texts.iter().any(|text| number(text) != Some(1)),
        Likeness::Perhaps => {
            numbers.len() * 2 > texts.len()
                && numbers.iter().any(|&number| number != 1)
                && !is_serial
        }
    }
}

/// A program that saves in an older encoding writes `?` for what that lacks, and two for most emoji.
fn lost_characters(text: &str, field: &str, grid: &Grid) -> Option<Diagnostic> {
    let is_art = field == "icon" && text.chars().all(|c| c == '?');
    let is_lost = match grid.legacy_encoding {
        _ if text.contains(char::REPLACEMENT_CHARACTER) => true,
        // Three on their own are a mystery.
        Some(_) if is_art || (text.contains("??") && text != "???") => true,
        // No question ends after a space, a sign or a digit and goes on in a word.
        Some(_) => text.match_indices('?').any(|(at, _)| {
            let (before, after) = (text[..at].chars().next_back(), text[at + 1..].chars().next());
            let is_beside_digit = [before, after].into_iter().flatten().any(|c| c.is_ascii_digit());
            let is_in_chinese =
                !text.is_ascii() && grid.legacy_encoding.is_some_and(|own| !own.is_single_byte());
            !text.contains("{{")
                && text != "???"
                && (after.is_some_and(char::is_alphanumeric) || (is_beside_digit && is_in_chinese))
        }),
        None => is_art && text.len().is_multiple_of(2),
    };
    let message = || {
        match grid.legacy_encoding {
        Some(encoding) => tr!("this cell seems to have lost an emoji or another character, which became `?` when the file was saved as {encoding}", encoding = encoding.name()),
        None => tr!("this cell seems to have lost an emoji or another character, when the file was once saved in an encoding that lacks it").into(),
    }
    };
    let remedy = tr!(
        "type it again, and save as \"CSV UTF-8\" or XLSX; to print a question mark here, write {{ '?' }}"
    );
    (is_lost && !text.contains("{{ '?")).then(|| Diagnostic::warning(message(), remedy))
}
