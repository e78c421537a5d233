//! What an object's name asks for, as each drawing program spells names.

use percent_encoding::percent_decode_str;
use usvg::roxmltree::Node;

use super::super::place::{SvgFile, tag, text_in};
use super::super::plain::href;
use super::super::syntax::split;
use super::wording::{straightened, with_plain_fields};
use crate::base::{Located, Span};
use crate::game::expr::Expression;

#[derive(Clone, Default)]
pub struct Name {
    /// The part that asks for nothing, unless a program made it up.
    pub own: Option<String>,
    pub content: Option<Located<String>>,
    pub condition: Option<Located<String>>,
    pub fill: Option<Located<String>>,
    pub stroke: Option<Located<String>>,
    /// From 0 at the left to 1 at the right.
    pub align: Option<f32>,
    pub is_whole: bool,
}

pub struct Names<'n> {
    pub file: &'n SvgFile,
    pub is_illustrator: bool,
}

impl Name {
    pub fn field(&self) -> Option<&Located<String>> {
        self.content.as_ref().or(self.fill.as_ref()).or(self.stroke.as_ref())
    }

    fn add(&mut self, clause: &str, span: &Span, is_prose: bool) {
        let at = |value: String| Some(Located { value, span: span.clone() });
        let clause = match condition_in(clause, span, is_prose) {
            Some((before, test)) => {
                self.condition = at(test);
                before
            }
            None => clause,
        };
        let (word, rest) =
            clause.split_at(clause.find([' ', ':', '=', '{']).unwrap_or(clause.len()));
        let rest = rest.trim_start_matches([' ', ':', '=']);
        match (word.to_lowercase().as_str(), rest) {
            ("fill", _) if rest.starts_with("{{") => self.fill = at(with_plain_fields(rest)),
            ("stroke", _) if rest.starts_with("{{") => self.stroke = at(with_plain_fields(rest)),
            ("align", "left") => self.align = Some(0.0),
            ("align", "center" | "centre") => self.align = Some(0.5),
            ("align", "right") => self.align = Some(1.0),
            ("contain", "") => self.is_whole = true,
            _ if clause.contains("{{") || clause.contains("｛｛") => {
                self.content = self.content.take().or(at(with_plain_fields(clause)));
            }
            _ if clause.is_empty() => {}
            _ => self.own = self.own.take().or(Some(clause.into())),
        }
    }
}

/// What stands before an `if`, and its test. Only a plain `if` at the start is surely no English.
fn condition_in<'c>(clause: &'c str, span: &Span, is_prose: bool) -> Option<(&'c str, String)> {
    let braced = |[open, close]: [&str; 2]| clause.strip_prefix(open)?.strip_suffix(close);
    let inner = braced(["{{", "}}"]).or(braced(["{%", "%}"])).map_or(clause, str::trim);
    if let Some(test) = ["if ", "if:"].iter().find_map(|start| inner.strip_prefix(start)) {
        return Some(("", straightened(test)));
    }
    let from = clause.rfind("}}").unwrap_or(0);
    let spaced = format!(" {}", clause[from..].to_ascii_lowercase());
    let at = from + [" if ", "(if "].iter().filter_map(|word| spaced.find(word)).min()?;
    let (before, test) = (clause[..at].trim_end(), clause[at + "if ".len()..].trim());
    let bracketed = before.strip_suffix('(').zip(test.strip_suffix(')'));
    let (before, test) = bracketed.unwrap_or((before, test));
    let test = straightened(test);
    (!is_prose && Expression::bare(&test, span).is_ok()).then_some((before.trim_end(), test))
}

impl Names<'_> {
    pub fn of(&self, node: Node) -> Name {
        let written = |name: &str, is_foreign: bool| {
            let mut all = node.attributes();
            let found =
                all.find(|one| one.name() == name && one.namespace().is_some() == is_foreign)?;
            Some((found.value().to_owned(), self.file.span(found.range_value())))
        };
        let title = node.children().find(|child| tag(*child) == Some("title"));
        let title = title.map(|title| (text_in(title), self.file.span(title.range())));
        // Inkscape's, Illustrator's and Affinity's. The id is then only a poorer spelling of it.
        let label = written("label", true).or(written("data-name", false)).or(written("id", true));
        let is_copy = label.is_some() && !node.attributes().any(|one| one.name() == "label");
        let id = written("id", false).filter(|(id, _)| !is_copy && !is_made_up(id, node));
        let id = id.map(|(id, span)| (self.spelt_out(&id, node), span));
        // Figma calls a text by its words.
        let id = id.filter(|(id, _)| {
            let start = id.replace(char::is_whitespace, "");
            !without_spaces(node).starts_with(start.trim_end_matches(['…', '.']))
        });
        let link = href(node)
            .filter(|link| node.has_tag_name("image") && !link.value().starts_with("data:"));
        let link = link.map(|link| Located {
            value: percent_decode_str(link.value()).decode_utf8_lossy().into_owned(),
            span: self.file.span(link.range_value()),
        });
        let mut name =
            Name { content: link.filter(|link| link.value.contains("{{")), ..Name::default() };
        for (text, span) in [label, title, id].into_iter().flatten() {
            let text = text.replace(char::is_whitespace, " ");
            for clause in split(&text, &[';']) {
                name.add(&text[clause], &span, looks_like_letters(node));
            }
        }
        name
    }

    fn spelt_out(&self, id: &str, node: Node) -> String {
        if self.is_illustrator || id.contains("_x7B_") {
            return unescaped(id);
        }
        // Figma numbers the second object of a name.
        let is_taken = |stem: &str| {
            node.document().descendants().any(|other| other.attribute("id") == Some(stem))
        };
        let stem = id.rsplit_once('_').filter(|(stem, number)| {
            is_number(number) && (stem.ends_with("}}") || stem.contains("if ") && is_taken(stem))
        });
        let id = stem.map_or(id, |(stem, _)| stem);
        // It also writes each byte of UTF-8 as a character.
        let bytes: Option<Vec<u8>> = id.chars().map(|c| u8::try_from(c).ok()).collect();
        bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| id.into())
    }
}

fn without_spaces(node: Node) -> String {
    let words = node.descendants().take_while(|_| node.has_tag_name("text"));
    let words = words.filter(|inner| {
        inner.is_text() && !inner.parent().is_some_and(|outer| outer.has_tag_name("title"))
    });
    words.filter_map(|inner| inner.text()).flat_map(str::split_whitespace).collect()
}

/// Whether it is a path of as many parts as `{{x}}` has.
pub fn looks_like_letters(node: Node) -> bool {
    node.attribute("d").is_some_and(|data| data.matches(['M', 'm']).nth(4).is_some())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such as `text12` or `rect5-3`.
fn is_made_up(id: &str, node: Node) -> bool {
    let stem = id.trim_end_matches(|c: char| c.is_ascii_digit() || "-_".contains(c));
    stem.len() < id.len() && [node.tag_name().name(), "layer", "path", "XMLID"].contains(&stem)
}

/// Illustrator writes a space as `_`, other signs as `_x7B_`, and `_1_` after a name that it repeats.
fn unescaped(id: &str) -> String {
    let numbered = id.strip_suffix('_').and_then(|id| id.rsplit_once('_'));
    let mut rest = numbered.filter(|(_, number)| is_number(number)).map_or(id, |(stem, _)| stem);
    let mut name = String::new();
    while let Some((before, after)) = rest.split_once('_') {
        let escape = after.strip_prefix('x').and_then(|code| code.split_once('_'));
        let escape = escape.filter(|(code, _)| code.len() >= 2).and_then(|(code, after)| {
            Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, after))
        });
        let (c, after) = escape.unwrap_or((' ', after));
        name.push_str(before);
        name.push(c);
        rest = after;
    }
    name + rest
}
