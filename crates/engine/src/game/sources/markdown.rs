//! A sheet's `markdown`: a file that becomes the same blocks that a game file can list.

use std::ops::Range;

use std::sync::Arc;

use pulldown_cmark::{Alignment, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthChar;

use crate::base::{Diagnostic, Diagnostics, Length, ProjectPath, Source, Span};
use crate::files::{Data, Entry, Project, Table};
use crate::game::expr::{Formula, Scope, expression_ranges, to_text};
use crate::icons::is_game_icon;
use crate::tr;

const MOST_ENTRIES: usize = 20_000;
const PAGE_BREAK: &str = "<!--newpage-->";
/// While Markdown is parsed, an expression is this character and then `FILLER` up to its length.
/// So its `*` and `|` mean nothing to the parser, and every offset stays true.
const MASK: char = '\u{1}';
const FILLER: char = '\u{2}';

/// Puts the file's blocks before the component's own, and its first heading in the title bar.
pub fn include(
    component: &mut Table,
    project: &Project,
    vars: &Arc<Scope>,

    errors: &mut Diagnostics,
) {
    let Some(entry) = component.take("markdown") else { return };
    let span = entry.span.clone();
    let Some(path) = errors.keep(Formula::compile(entry).read(vars, to_text)) else { return };
    let path = ProjectPath::new(&path);
    let Some(source) = errors.keep(project.text(&path).map_err(|error| error.at(&span))) else {
        return;
    };
    if source.text.trim().is_empty() {
        return errors.push(
            Diagnostic::error(
                tr!("`{name}` is empty", name = source.name),
                tr!("write something in it"),
            )
            .at(&span),
        );
    }
    // Pictures are given their path from the game's folder, as an icon in a text needs.
    let (folder, source) =
        (source.folder.clone(), Source { folder: ProjectPath::ROOT, ..(*source).clone() });
    let takes_title = !component.has("name");
    let Reader { mut blocks, title, problems, .. } =
        Reader::read(Arc::new(source), folder, takes_title);
    errors.push(problems);
    blocks.extend(component.remove("block").map(Entry::into_list).unwrap_or_default());
    component.entries.push(("block".into(), Entry { span, data: Data::List(blocks) }));
    let keys = if component.has("title") { &["name"][..] } else { &["name", "title"] };
    component.entries.extend(keys.iter().filter_map(|&key| Some((key.into(), title.clone()?))));
}

#[derive(Default)]
struct Reader {
    source: Arc<Source>,
    folder: ProjectPath,
    expressions: Vec<Range<usize>>,
    takes_title: bool,
    title: Option<Entry>,
    blocks: Vec<Entry>,
    /// The text being gathered, in our own tags, and where it starts.
    text: String,
    start: usize,
    /// A picture that is all of the text so far: its path, its title, and the tag that stands for it.
    picture: Option<(String, String, String)>,
    /// What follows each open link's text.
    links: Vec<String>,
    /// Within a picture's description or the front matter, which no reader shows.
    hidden: usize,
    quotes: usize,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    items: Vec<Entry>,
    cells: Vec<Entry>,
    rows: Vec<Entry>,
    alignments: Vec<Alignment>,
    is_code: bool,
    starts_page: bool,
    problems: Diagnostics,
    entries: usize,
}

impl Reader {
    fn read(source: Arc<Source>, folder: ProjectPath, takes_title: bool) -> Self {
        let expressions = masked_ranges(&source.text);
        // pulldown-cmark does not end every kind of block at a lone carriage return.
        let mut masked = source.text.replace([MASK, FILLER], " ");
        if !masked.contains('\n') {
            masked = masked.replace('\r', "\n");
        }
        for range in &expressions {
            masked.replace_range(
                range.clone(),
                &format!("{MASK}{}", FILLER.to_string().repeat(range.len() - 1)),
            );
        }
        let mut reader = Self { source, folder, expressions, takes_title, ..Self::default() };
        let mut options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        // Without a `key:` below it, an opening `---` is a rule, and what follows is to be printed.
        let first_key = masked.lines().nth(1).and_then(|line| line.split_once(':'));
        options.set(
            Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
            first_key.is_some_and(|(key, _)| !key.contains(' ')),
        );
        let events = Parser::new_ext(&masked, options).into_offset_iter();
        for (label, definition) in events.reference_definitions().iter() {
            if masked.to_lowercase().matches(&format!("[{}]", label.to_lowercase())).count() == 1 {
                let message = tr!(
                    "Markdown takes this line for the address of a link `{label}`, and does not print it",
                    label
                );
                let warning = Diagnostic::warning(message, tr!("to print it, start it with \\["));
                reader
                    .problems
                    .push(warning.at(&Span::new(&reader.source, definition.span.clone())));
            }
        }
        for (event, range) in events {
            if reader.text.is_empty() {
                reader.start = range.start;
            }
            reader.event(event, range, &masked);
            if reader.entries > MOST_ENTRIES {
                let message = tr!(
                    "this file has more than the limit of {limit} paragraphs, items and cells",
                    limit = MOST_ENTRIES
                );
                reader.problems.push(
                    Diagnostic::limit(message, tr!("split it over several sheets"))
                        .at(&Span::new(&reader.source, reader.start..reader.start)),
                );
                break;
            }
        }
        reader.end_list();
        reader
    }

    fn event(&mut self, event: Event, range: Range<usize>, masked: &str) {
        match event {
            Event::Start(Tag::MetadataBlock(_)) => self.hidden += 1,
            Event::End(TagEnd::Image | TagEnd::MetadataBlock(_)) => self.hidden -= 1,
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                self.image(&dest_url, &title, &range)
            }
            _ if self.hidden > 0 => {}
            Event::Start(Tag::TableRow) => self.check_row(&masked[range]),
            Event::SoftBreak | Event::HardBreak
                if self.picture.as_ref().is_some_and(|(.., tag)| *tag == self.text)
                    && self.marker.is_none() =>
            {
                self.paragraph()
            }
            Event::Start(tag) => self.open(tag, &range),
            Event::End(tag) => self.close(tag),
            Event::Text(text) if self.is_code => {
                self.write(&literal(&text).replace(' ', "\u{a0}"), &range)
            }
            Event::Code(text) => self.write(&literal(&text), &range),
            Event::Text(text) if masked[range.clone()] != *text => {
                self.write(&literal(&text), &range)
            }
            Event::Text(text) if masked[..range.start].ends_with('\\') && text.starts_with('<') => {
                self.write(&text.replacen('<', "&lt;", 1), &range);
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(&text, &range)
            }
            // Chinese has no spaces, so there a line that was wrapped in the file just goes on.
            Event::SoftBreak
                if self.text.ends_with(is_wide)
                    && self.source.text[range.end..].trim_start().starts_with(is_wide) => {}
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Rule => {
                self.entries += 1;
                self.block(vec![("rule", Data::Bool(true))]);
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag, range: &Range<usize>) {
        match tag {
            Tag::Strong => self.text += "<b>",
            Tag::Emphasis => self.text += "<i>",
            Tag::Strikethrough => self.text += "<s>",
            Tag::Link { link_type, dest_url, .. } => {
                // Paper cannot be clicked, so an address elsewhere is spelt out.
                let is_hidden = !matches!(link_type, LinkType::Autolink | LinkType::Email)
                    && dest_url.contains("://");
                let address = self.unmasked(&literal(&dest_url), range);
                self.links.push(if is_hidden { format!(" ({address})") } else { String::new() });
            }
            tag => {
                self.paragraph();
                self.open_block(tag);
            }
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.text += "</b>",
            TagEnd::Emphasis => self.text += "</i>",
            TagEnd::Strikethrough => self.text += "</s>",
            TagEnd::Link => self.text += &self.links.pop().unwrap_or_default(),
            TagEnd::Heading(level) => self.heading(level),
            TagEnd::HtmlBlock => self.html(),
            TagEnd::CodeBlock => {
                let code = self.take_text();
                self.is_code = false;
                self.block(vec![("quote", code)]);
            }
            TagEnd::TableCell => {
                let cell = self.take_text();
                self.cells.push(self.entry(cell));
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                let row = Data::List(std::mem::take(&mut self.cells));
                self.rows.push(self.entry(row));
            }
            TagEnd::Table => self.table(),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_list();
                }
            }
            TagEnd::Item if self.marker.is_some() && self.text.trim().is_empty() => self.item(),
            _ => self.paragraph(),
        }
    }

    fn open_block(&mut self, tag: Tag) {
        match tag {
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(_) => self.is_code = true,
            Tag::Table(alignments) => self.alignments = alignments,
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                self.marker = Some(number.map_or("•".into(), |number| number.to_string()));
            }
            _ => {}
        }
    }

    /// Puts back the expressions, which are the last that lie within `range`.
    fn unmasked(&self, text: &str, range: &Range<usize>) -> String {
        let end = self.expressions.partition_point(|expression| expression.start < range.end);
        let mut expressions =
            self.expressions[end.saturating_sub(text.matches(MASK).count())..end].iter();
        let mut unmasked = String::new();
        for c in text.chars().filter(|&c| c != FILLER) {
            match (c == MASK).then(|| expressions.next()).flatten() {
                Some(expression) => unmasked += &self.source.text[expression.clone()],
                None => unmasked.push(c),
            }
        }
        unmasked
    }

    fn write(&mut self, text: &str, range: &Range<usize>) {
        self.text += &self.unmasked(text, range);
    }

    fn image(&mut self, url: &str, title: &str, range: &Range<usize>) {
        let url =
            self.unmasked(&percent_encoding::percent_decode_str(url).decode_utf8_lossy(), range);
        let path = if is_game_icon(&url) { url } else { self.folder.join_as_text(&url) };
        let tag = format!("<icon={path}>");
        self.text += &tag;
        self.picture = Some((path, self.unmasked(title, range), tag));
        self.hidden += 1;
    }

    fn entry(&self, data: Data) -> Entry {
        Entry { span: Span::new(&self.source, self.start..self.start), data }
    }

    fn record(&self, keys: Vec<(&str, Data)>) -> Entry {
        let entries = keys.into_iter().map(|(key, data)| (key.into(), self.entry(data))).collect();
        self.entry(Data::Table(Table::new(
            Span::new(&self.source, self.start..self.start),
            entries,
        )))
    }

    fn take_text(&mut self) -> Data {
        self.entries += 1;
        Data::Text(std::mem::take(&mut self.text).trim_matches([' ', '\n']).into())
    }

    fn block(&mut self, mut keys: Vec<(&str, Data)>) {
        self.end_list();
        keys.extend(
            std::mem::take(&mut self.starts_page).then_some(("new_page", Data::Bool(true))),
        );
        self.blocks.push(self.record(keys));
    }

    fn end_list(&mut self) {
        let items = std::mem::take(&mut self.items);
        if !items.is_empty() {
            let is_quoted = (self.quotes > 0).then_some(("panel", Data::Bool(true)));
            self.block([("bullets", Data::List(items))].into_iter().chain(is_quoted).collect());
        }
    }

    fn item(&mut self) {
        let (text, marker) = (self.take_text(), self.marker.take().unwrap_or_default());
        let level = Data::Integer(self.lists.len() as i64);
        self.items.push(self.record(vec![
            ("text", text),
            ("marker", Data::Text(marker)),
            ("level", level),
        ]));
    }

    /// Ends the text gathered so far.
    fn paragraph(&mut self) {
        let text = self.text.trim();
        let is_table =
            expression_ranges(text).first() == Some(&(0..text.len())) && text.contains(".table(");
        match self.picture.take().filter(|(.., tag)| tag == text) {
            _ if text.is_empty() => self.text.clear(),
            Some((path, title, _)) if self.marker.is_none() => {
                self.text.clear();
                let (height, caption) = if Length::parse(&title).is_ok() {
                    (title, String::new())
                } else {
                    ("auto".into(), title)
                };
                let keys = [("art", path), ("height", height), ("caption", caption)];
                self.block(keys.map(|(key, text)| (key, Data::Text(text))).into());
            }
            _ if !self.lists.is_empty() && !is_table => self.item(),
            _ => {
                let key = if is_table {
                    "table"
                } else if self.quotes > 0 {
                    "quote"
                } else {
                    "text"
                };
                let text = self.take_text();
                self.block(vec![(key, text)]);
            }
        }
    }

    fn heading(&mut self, level: HeadingLevel) {
        if !self.lists.is_empty() {
            self.text = format!("<b>{}</b>", self.text);
            return self.item();
        }
        let is_empty = self.text.trim().is_empty();
        let text = self.take_text();
        if level == HeadingLevel::H1
            && self.blocks.is_empty()
            && std::mem::take(&mut self.takes_title)
        {
            self.title = Some(self.entry(text));
        } else if !is_empty {
            self.block(vec![("heading", text), ("level", Data::Integer(level as i64))]);
        }
    }

    /// A comment is not printed. Other HTML is text like any other.
    fn html(&mut self) {
        let squeezed: String = self.text.split_whitespace().collect();
        self.starts_page |= squeezed.to_lowercase().starts_with(PAGE_BREAK);
        if let Some((_, after)) =
            self.text.split_once("-->").filter(|_| squeezed.starts_with("<!--"))
        {
            self.text = after.into();
        }
        self.paragraph();
    }

    /// Markdown drops the cells that a row has too many.
    fn check_row(&mut self, row: &str) {
        let row = row.replace("\\|", "");
        let mut extra = row.trim().trim_start_matches('|').split('|').skip(self.alignments.len());
        if extra.any(|cell| !cell.trim().is_empty()) {
            let error = Diagnostic::error(
                tr!("this row has more cells than the table's head"),
                tr!("write a | within a cell as \\|"),
            );
            self.problems.push(error.at(&Span::new(&self.source, self.start..self.start)));
        }
    }

    fn table(&mut self) {
        let name = |alignment: &Alignment| match alignment {
            Alignment::None => "start",
            Alignment::Left => "left",
            Alignment::Center => "center",
            Alignment::Right => "right",
        };
        let align = self
            .alignments
            .iter()
            .map(|alignment| self.entry(Data::Text(name(alignment).into())))
            .collect();
        let rows = std::mem::take(&mut self.rows);
        self.block(vec![("table", Data::List(rows)), ("align", Data::List(align))]);
    }
}

/// The expressions, and Chinese punctuation beside a `*`, which CommonMark would let spoil `**注意：**`.
fn masked_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = expression_ranges(text);
    let marks = text
        .match_indices(|c: char| !c.is_alphanumeric() && (is_wide(c) || matches!(c, '“' | '”')));
    let marks: Vec<Range<usize>> = (marks.map(|(start, mark)| start..start + mark.len()))
        .filter(|mark| text[..mark.start].ends_with('*') || text[mark.end..].starts_with('*'))
        .filter(|mark| !ranges.iter().any(|expression| expression.contains(&mark.start)))
        .collect();
    ranges.extend(marks);
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// So that it prints as it stands, tags and all.
fn literal(text: &str) -> String {
    text.replace('<', "&lt;")
}

fn is_wide(c: char) -> bool {
    c.width() == Some(2) && !matches!(c, '\u{ac00}'..='\u{d7af}' | '\u{1f000}'..='\u{1ffff}')
}
