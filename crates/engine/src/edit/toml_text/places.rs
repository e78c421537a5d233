//! Where the parts of a TOML document stand in its text.

use std::ops::Range;

use toml_edit::{Item, Table};

/// How a table is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Under a `[heading]`, or as the document itself.
    Headed,
    Braced,
    /// As the first part of `dotted.keys`.
    Dotted,
    /// Only as the first part of `[other.headings]`.
    Implied,
}

pub fn shape(item: &Item) -> Option<Shape> {
    Some(match item {
        _ if item.as_table_like()?.is_dotted() => Shape::Dotted,
        Item::Table(table) if table.is_implicit() => Shape::Implied,
        Item::Table(_) => Shape::Headed,
        _ => Shape::Braced,
    })
}

/// Whether it is a single stretch after an `=`.
pub fn is_whole(item: &Item) -> bool {
    item.is_value() && shape(item) != Some(Shape::Dotted)
}

pub fn span(item: &Item) -> Range<usize> {
    item.span().unwrap_or_default()
}

#[derive(Clone, Copy)]
pub struct Places<'t>(pub &'t str);

impl Places<'_> {
    pub fn line_start(self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Before its line end.
    pub fn line_stop(self, at: usize) -> usize {
        self.0[at..].find(['\r', '\n']).map_or(self.0.len(), |length| at + length)
    }

    pub fn next_line(self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    /// What precedes `at` on its line, if that is only space.
    pub fn indent(self, at: usize) -> Option<String> {
        Some(&self.0[self.line_start(at)..at]).filter(|lead| lead.trim().is_empty()).map(Into::into)
    }

    pub fn after_spaces(self, at: usize) -> usize {
        self.0.len() - self.0[at..].trim_start_matches([' ', '\t']).len()
    }

    pub fn before_spaces(self, at: usize) -> usize {
        self.0[..at].trim_end_matches([' ', '\t']).len()
    }

    /// The comma that follows an item, past any line ends and comments.
    pub fn comma_after(self, mut at: usize) -> Option<usize> {
        loop {
            at = self.0.len() - self.0[at..].trim_start().len();
            match self.0[at..].chars().next()? {
                '#' => at = self.next_line(at),
                other => return (other == ',').then_some(at),
            }
        }
    }

    /// Each `key = value` that gives a table's `key`, in order. Dotted keys may make several.
    pub fn pairs_of(self, table: &Item, key: &str) -> Vec<Range<usize>> {
        match table.as_table_like().and_then(|table| table.get_key_value(key)) {
            Some((key, item)) if is_whole(item) => {
                let start = self.start_of_key(key.span().unwrap_or_default().start);
                Vec::from_iter(Some(start..span(item).end))
            }
            Some((_, item)) if shape(item) == Some(Shape::Dotted) => self.pairs(item),
            _ => Vec::new(),
        }
    }

    pub fn pairs(self, table: &Item) -> Vec<Range<usize>> {
        let keys = table.as_table_like().into_iter().flat_map(|table| table.iter());
        let mut pairs = Vec::from_iter(keys.flat_map(|(key, _)| self.pairs_of(table, key)));
        pairs.sort_by_key(|pair| pair.start);
        pairs
    }

    /// From its last part, back over the dotted ones. The parser keeps only where each first occurs.
    fn start_of_key(self, mut at: usize) -> usize {
        while let Some(before) = self.0[..self.before_spaces(at)].strip_suffix('.') {
            let before = before.trim_end_matches([' ', '\t']);
            at = match before.chars().next_back() {
                Some(quote @ ('"' | '\'')) => {
                    let mut marks = before[..before.len() - 1].rmatch_indices(quote);
                    marks.find(|&(at, _)| !before[..at].ends_with('\\')).map_or(0, |(at, _)| at)
                }
                _ => {
                    before.trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).len()
                }
            };
        }
        at
    }

    /// The lines under each heading that belongs to `item`, up to their last value, in order.
    pub fn sections(self, item: &Item) -> Vec<Range<usize>> {
        let mut sections = Vec::new();
        match item {
            Item::Table(table) => self.add_sections(table, &mut sections),
            Item::ArrayOfTables(list) => {
                list.iter().for_each(|table| self.add_sections(table, &mut sections));
            }
            _ => {}
        }
        sections.sort_by_key(|section| section.start);
        sections
    }

    fn add_sections(self, table: &Table, sections: &mut Vec<Range<usize>>) {
        if let Some(heading) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
            let values = table.get_values();
            let last = values.iter().filter_map(|(_, value)| Some(value.span()?.end)).max();
            sections
                .push(self.line_start(heading.start)..self.line_stop(last.unwrap_or(heading.end)));
        }
        table.iter().for_each(|(_, item)| sections.extend(self.sections(item)));
    }
}
