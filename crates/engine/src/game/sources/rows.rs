//! A component's `source`: each row of a spreadsheet becomes a piece.

use std::collections::HashSet;

use std::sync::Arc;

use super::header::{Header, Mapping, field_name};
use crate::base::{Diagnostic, Diagnostics, ProjectPath, Span, suggest};
use crate::files::spreadsheet::{Cell, Grid, Options};
use crate::files::{Data, Entry, Project, Table};
use crate::game::MAKING_KEYS;
use crate::game::expr::{Expression, Formula, Scope, to_text};

const TOTALS: [&str; 8] = ["total", "totals", "sum", "grand total", "合计", "总计", "合計", "總計"];

enum Filter {
    /// Each field must have one of its values.
    Values(Vec<(String, Span, Vec<String>)>),
    Condition(Expression),
}

/// The rows of `component`'s spreadsheet, if it names one. A filter can see `vars`.
pub fn read(
    component: &mut Table,
    project: &Project,
    vars: &Arc<Scope>,
    errors: &mut Diagnostics,
) -> Vec<Table> {
    let Some((span, path)) =
        component.read("source", errors, |entry| Ok((entry.span.clone(), entry.into_text()?)))
    else {
        return Vec::new();
    };
    let options = Options {
        worksheet: component.read("sheet", errors, Entry::into_text),
        encoding: component.read("encoding", errors, |entry| encoding(&entry.into_text()?)),
        delimiter: component.read("delimiter", errors, |entry| delimiter(&entry.into_text()?)),
    };
    let header_row = component.read("header_row", errors, |entry| {
        let row = entry.into_text()?.parse::<usize>().ok().and_then(|row| row.checked_sub(1));
        row.ok_or_else(|| Diagnostic::error("this is no row number", "count the rows from 1"))
    });
    let mapping = Mapping::read(component.section("columns", errors), errors);
    let filter = component.read("filter", errors, Filter::read);
    let path = errors.keep(
        Formula::compile(Entry { span: span.clone(), data: Data::Text(path) }).read(vars, to_text),
    );
    let Some(path) = path.filter(|_| !errors.has_errors()) else { return Vec::new() };

    let rows = || {
        let grid = Grid::read(project, &ProjectPath::new(&path), &options)?;
        let header = Header::find(&grid, header_row, &mapping)?;
        let mut rows = pieces(&grid, &header, filter.as_ref(), vars)?;
        if rows.is_empty() {
            let remedy = if filter.is_some() {
                "check the `filter`'s spelling"
            } else {
                "add rows below the header"
            };
            return Err(Diagnostic::error(format!("`{path}` gives no pieces"), remedy).into());
        }
        // Left empty, these fall back on the component's.
        for row in &mut rows {
            row.entries.retain(|(key, entry)| !(MAKING_KEYS.contains(&&**key) && entry.is_blank()));
        }
        Ok(rows)
    };
    let rows: Vec<Table> = errors
        .keep(rows().map_err(|errors: Diagnostics| errors.placed(&span, &span)))
        .unwrap_or_default();
    if let Some(filter) = filter.filter(|_| !rows.is_empty()) {
        errors.push(filter.unmatched_values(&rows));
    }
    rows
}

pub fn encoding(label: &str) -> Result<&'static encoding_rs::Encoding, Diagnostic> {
    encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = [
            "utf-8",
            "utf-16",
            "gbk",
            "gb18030",
            "big5",
            "shift_jis",
            "euc-kr",
            "windows-1252",
            "windows-1251",
            "macintosh",
        ];
        Diagnostic::error(format!("unknown encoding `{label}`"), suggest(label, known))
    })
}

fn delimiter(text: &str) -> Result<u8, Diagnostic> {
    match text.as_bytes() {
        [delimiter] if !b"\" \r\n".contains(delimiter) => Ok(*delimiter),
        _ => Err(Diagnostic::error(
            format!("`{text}` cannot be a delimiter"),
            "give one character, such as \";\", \"|\" or \"\\t\"",
        )),
    }
}

fn pieces(
    grid: &Grid,
    header: &Header,
    filter: Option<&Filter>,
    vars: &Arc<Scope>,
) -> Result<Vec<Table>, Diagnostics> {
    filter.map_or(Ok(()), |filter| filter.check(header))?;
    let mut errors = Diagnostics::default();
    let mut tables = Vec::new();
    let scope = vars.knowing(header.fields().map(Into::into));
    for (index, cells) in grid.rows.iter().enumerate().skip(header.row + 1) {
        // Text copied from a chat or a web page brings the end of its code fence along.
        let is_blank = |cell: &Cell| cell.is_empty() || cell.text() == "```";
        if cells.iter().all(is_blank) || *cells == grid.rows[header.row] {
            continue;
        }
        let Some(row) = errors.keep(header.table(index, cells, grid.is_delimited)) else {
            continue;
        };
        let is_chosen = filter.map_or(Ok(true), |filter| filter.admits(&row, &scope, header));
        // A column of tick boxes is often filled down far past the last card.
        let is_unused = row
            .entries
            .iter()
            .all(|(_, entry)| entry.is_blank() || matches!(entry.data, Data::Bool(false)));
        if errors.keep(is_chosen) == Some(true) && !is_unused {
            tables.push(row);
        }
    }
    for (_, row) in tables.iter().enumerate().filter(|(index, _)| is_total(&tables, *index)) {
        let remedy = "move it to another worksheet, or leave it out with a `filter`; if it is a piece, give it an `id` and a `name`";
        errors.push(
            Diagnostic::error("this row looks like a total, not a piece", remedy).at(&row.span),
        );
    }
    errors.or(tables)
}

/// A sum under the count column would print as that many nearly blank cards.
fn is_total(rows: &[Table], index: usize) -> bool {
    fn filled(row: &Table) -> impl Iterator<Item = (&str, &Data)> {
        row.entries
            .iter()
            .filter(|(_, entry)| !entry.is_blank())
            .map(|(key, entry)| (&**key, &entry.data))
    }
    let has = |row: &Table, field: &str| filled(row).any(|(key, _)| key == field);
    let count = |row: &Table| {
        filled(row).find_map(|(key, data)| {
            if let ("count", Data::Integer(count)) = (key, data) {
                Some(i128::from(*count))
            } else {
                None
            }
        })
    };
    let (above, row) = (&rows[..index], &rows[index]);
    if has(row, "id") && has(row, "name") {
        return false;
    }
    let mut texts = filled(row)
        .filter_map(|(_, data)| if let Data::Text(text) = data { Some(text) } else { None });
    let label = texts.next();
    if texts.next().is_some() {
        return false;
    }
    let is_labelled = label
        .is_some_and(|text| TOTALS.contains(&text.to_lowercase().trim_end_matches([':', '：'])))
        && filled(row).count() > 1;
    let is_bare_count = filled(row).all(|(key, _)| key == "count") && row.entries.len() > 1;
    // In any language: the last row adds the others up, and lacks something that they all have.
    let adds_up = || {
        above.len() > 1 && count(row) == Some(above.iter().map(|row| count(row).unwrap_or(1)).sum())
    };
    let is_sparse = || {
        row.entries
            .iter()
            .any(|(key, entry)| entry.is_blank() && above.iter().all(|row| has(row, key)))
    };
    is_labelled || is_bare_count || (index + 1 == rows.len() && adds_up() && is_sparse())
}

impl Filter {
    fn read(entry: Entry) -> Result<Self, Diagnostic> {
        let span = entry.span.clone();
        let Data::Table(table) = entry.data else {
            return Expression::bare(&entry.into_text()?, &span).map(Self::Condition);
        };
        let values = (table.entries.into_iter()).map(|(key, entry)| {
            Ok((
                field_name(&key),
                entry.span.clone(),
                entry.into_list().iter().map(comparable).collect(),
            ))
        });
        values.collect::<Result<_, _>>().map(Self::Values)
    }

    fn check(&self, header: &Header) -> Result<(), Diagnostic> {
        let Self::Values(values) = self else { return Ok(()) };
        values.iter().try_for_each(|(name, span, _)| {
            header.field_called(name).map(drop).map_err(|error| error.at(span))
        })
    }

    /// One misspelt value in a list would quietly leave its rows out.
    fn unmatched_values(&self, rows: &[Table]) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        let Self::Values(values) = self else { return warnings };
        let cells: HashSet<String> =
            rows.iter().flat_map(|row| &row.entries).map(|(_, entry)| comparable(entry)).collect();
        for (name, span, wanted) in values {
            for value in wanted.iter().filter(|value| !value.is_empty() && !cells.contains(*value))
            {
                warnings.push(
                    Diagnostic::warning(
                        format!("no row of this deck has `{value}` as its `{name}`"),
                        "check its spelling",
                    )
                    .at(span),
                );
            }
        }
        warnings
    }

    fn admits(
        &self,
        row: &Table,
        scope: &Arc<Scope>,
        header: &Header,
    ) -> Result<bool, Diagnostics> {
        match self {
            Self::Values(values) => Ok(values.iter().all(|(name, _, wanted)| {
                let field = header.field_called(name).unwrap_or_default();
                row.entries
                    .iter()
                    .any(|(key, entry)| &**key == field && wanted.contains(&comparable(entry)))
            })),
            Self::Condition(condition) => {
                let filled = row.entries.iter().filter(|(_, entry)| !entry.is_blank());
                let fields =
                    filled.map(|(key, entry)| (key.clone(), Formula::compile(entry.clone())));
                condition.holds(&scope.with_formulas(fields))
            }
        }
    }
}

fn comparable(entry: &Entry) -> String {
    match entry.data {
        Data::Bool(flag) => flag.to_string(),
        _ => entry.clone().into_text().unwrap_or_default().trim().to_lowercase(),
    }
}
