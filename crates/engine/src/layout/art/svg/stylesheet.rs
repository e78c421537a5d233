//! Reads an SVG's CSS, of which usvg would pass over all that is newer than CSS 2.

use std::ops::Range;
use std::rc::Rc;

use usvg::roxmltree::{Document, Node};

use super::place::{SvgFile, text_in};
use super::properties::is_drawn_with;
use super::selector::{Matcher, Selector};
use super::syntax::{bracketed, list, outermost, split, unquoted, without_comments};
use crate::base::{Diagnostic, Span};
use crate::tr;

const DEEPEST_RULE: usize = 16;

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub value: String,
    pub is_important: bool,
    /// The part of the file in which to look for its value.
    pub at: Range<usize>,
}

struct Rule {
    selector: Selector,
    declarations: Rc<[Declaration]>,
    /// What to blame if it is not known whether the rule applies, and where.
    head: (String, Range<usize>),
    within: Within,
}

/// What the at-rules around a rule make of it.
#[derive(Clone, Default)]
struct Within {
    depth: usize,
    is_layered: bool,
    /// A condition that has no answer on paper, and where it stands.
    doubt: Option<(String, Range<usize>)>,
}

#[derive(Default)]
pub struct Stylesheet {
    rules: Vec<Rule>,
    /// In lower case: the families of `@font-face`, and the addresses that fonts are imported from.
    pub web_fonts: Vec<String>,
}

/// A stylesheet's rules, the strongest last.
pub struct Cascade<'s>(Vec<(Matcher<'s>, &'s Rule)>);

impl Stylesheet {
    pub fn of(document: &Document, file: &SvgFile) -> Result<Self, Diagnostic> {
        let mut sheet = Self::default();
        for node in document.descendants() {
            let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
            if node.has_tag_name("style") && node.attribute("type").is_none_or(is_css) {
                let within = Within::default().under(node.attribute("media"), node.range());
                let text =
                    without_comments(&text_in(node)).replace("<!--", "    ").replace("-->", "   ");
                if let Some(within) = within {
                    sheet.add(&text, node.range(), &within, file)?;
                }
            } else if node.pi().is_some_and(|pi| pi.target == "xml-stylesheet")
                || (node.has_tag_name("link") && node.attribute("rel") == Some("stylesheet"))
            {
                sheet.import(&file.text()[node.range()], file.span(node.range()), file)?;
            }
        }
        Ok(sheet)
    }

    fn import(&mut self, written: &str, at: Span, file: &SvgFile) -> Result<(), Diagnostic> {
        let address = written.to_lowercase().replace('+', " ").replace("%20", " ");
        if address.contains("//") && address.contains("font") {
            self.web_fonts.push(address);
            return Ok(());
        }
        let remedy = tr!("copy its rules into a <style> in this file");
        Err(file.error(&at, tr!("a stylesheet in another file is not read"), remedy))
    }

    fn add(
        &mut self,
        text: &str,
        at: Range<usize>,
        within: &Within,
        file: &SvgFile,
    ) -> Result<(), Diagnostic> {
        let mut start = 0;
        while start < text.len() {
            let (rest, from) = (&text[start..], at.start + start..at.end);
            let end =
                outermost(rest).find(|(_, c)| "{;".contains(*c)).map_or(rest.len(), |(at, _)| at);
            let (head, tail) =
                (rest[..end].trim_start_matches(['}', ' ', '\n', '\t']).trim(), &rest[end..]);
            let (block, after) = match tail.starts_with('{') {
                true => bracketed(tail),
                false => ("", tail.get(1..).unwrap_or_default()),
            };
            let inside = from.start + end + 1..at.end;
            start = text.len() - after.len();
            let Some(rule) = head.strip_prefix('@') else {
                self.add_rule(head, block, from, inside, within);
                continue;
            };
            let (name, condition) =
                rule.split_at(rule.find([' ', '\n', '(', '"', '\'']).unwrap_or(rule.len()));
            let mut inner = Within { depth: within.depth + 1, ..within.clone() };
            match name.to_ascii_lowercase().as_str() {
                "import" => self.import(condition, file.find(from, head), file)?,
                "font-face" => {
                    let family =
                        declarations(block, inside.clone()).filter(|one| one.name == "font-family");
                    self.web_fonts.extend(family.map(|one| unquoted(&one.value).to_lowercase()));
                    continue;
                }
                "media" => match inner.under(Some(condition), from) {
                    Some(under) => inner = under,
                    None => continue,
                },
                "supports" if condition.trim().starts_with("not") => continue,
                "supports" => {}
                "layer" => inner.is_layered = true,
                "container" | "scope" => inner.doubt = Some((head.into(), from)),
                _ => continue,
            }
            if inner.depth > DEEPEST_RULE {
                return Err(unsupported(&(head.into(), at), file));
            }
            self.add(block, inside, &inner, file)?;
        }
        Ok(())
    }

    fn add_rule(
        &mut self,
        head: &str,
        block: &str,
        at: Range<usize>,
        inside: Range<usize>,
        within: &Within,
    ) {
        let mut within = within.clone();
        if outermost(block).any(|(_, c)| c == '{') {
            within.doubt = Some((block.trim().into(), inside.clone()));
        }
        let declarations: Rc<[Declaration]> = declarations(block, inside).collect();
        if declarations.is_empty() && within.doubt.is_none() {
            return;
        }
        self.rules.extend(list(head).into_iter().map(|selector| Rule {
            selector: Selector::new(selector),
            declarations: declarations.clone(),
            head: (selector.into(), at.clone()),
            within: within.clone(),
        }));
    }

    pub fn cascade(&self) -> Cascade<'_> {
        let rules = self.rules.iter().filter_map(|rule| Some((rule.selector.matcher()?, rule)));
        let mut rules = Vec::from_iter(rules);
        rules.sort_by_key(|(matcher, rule)| (!rule.within.is_layered, matcher.specificity()));
        Cascade(rules)
    }
}

impl Within {
    /// `None` if the media query is not for light paper.
    fn under(self, media: Option<&str>, at: Range<usize>) -> Option<Self> {
        let holds = |condition: &str| match condition.replace(' ', "").as_str() {
            "all" | "print" | "onlyprint" | "notscreen" | "(prefers-color-scheme:light)" => {
                Some(true)
            }
            "notprint" | "(prefers-color-scheme:dark)" | "(forced-colors:active)" => Some(false),
            other if other.starts_with("(prefers-reduced-motion") => Some(!other.contains("no-")),
            _ => None,
        };
        let all = |query: &str| {
            let answers = Vec::from_iter(query.split(" and ").map(holds));
            if answers.contains(&Some(false)) {
                Some(false)
            } else {
                answers.into_iter().min().flatten()
            }
        };
        let media = media.unwrap_or_default().trim();
        let answers = Vec::from_iter(list(&media.to_lowercase()).into_iter().map(all));
        match (answers.is_empty() || answers.contains(&Some(true)), answers.contains(&None)) {
            (true, _) => Some(self),
            (false, true) => Some(Self { doubt: Some((media.into(), at)), ..self }),
            (false, false) => None,
        }
    }
}

impl Cascade<'_> {
    /// All the CSS that applies to an element, the strongest last.
    pub fn of(&self, node: Node, file: &SvgFile) -> Result<Vec<Declaration>, Diagnostic> {
        let mut all = Vec::new();
        for (matcher, rule) in &self.0 {
            match (matcher.matches(node), &rule.within.doubt) {
                (Some(false), _) => {}
                (None, _) => return Err(unsupported(&rule.head, file)),
                (_, Some(doubt)) => return Err(unsupported(doubt, file)),
                _ => all.extend_from_slice(&rule.declarations),
            }
        }
        if let Some(style) = node.attribute_node("style") {
            all.extend(declarations(&without_comments(style.value()), style.range_value()));
        }
        all.sort_by_key(|declaration| declaration.is_important);
        Ok(all)
    }
}

fn unsupported((css, at): &(String, Range<usize>), file: &SvgFile) -> Diagnostic {
    let css = css.lines().next().unwrap_or_default();
    let message = tr!("the CSS `{css}` is not supported", css);
    file.error(
        &file.find(at.clone(), css),
        message,
        tr!("style those shapes by a plain class instead"),
    )
}

/// Those that bear on a drawing.
fn declarations(text: &str, at: Range<usize>) -> impl Iterator<Item = Declaration> {
    split(text, &[';']).filter_map(move |range| {
        let whole = &text[range.clone()];
        let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let rest = whole.trim_start_matches(is_in_name);
        let name = &whole[..whole.len() - rest.len()];
        let name = if name.starts_with("--") { name.into() } else { name.to_ascii_lowercase() };
        // Without its colon, all of it is a value that cannot be read.
        let value = rest.trim_start().strip_prefix(':').unwrap_or(whole).trim_start();
        let at = at.start + range.end - value.len()..at.end;
        let plain = value
            .rsplit_once('!')
            .filter(|(_, mark)| mark.trim().eq_ignore_ascii_case("important"));
        let value = plain.map_or(value, |(value, _)| value.trim_end());
        is_drawn_with(&name).then(|| Declaration {
            name,
            value: value.into(),
            is_important: plain.is_some(),
            at,
        })
    })
}
