//! CSS selectors. simplecss matches them, and asks here about the tests that it does not know.

use std::cell::Cell;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use simplecss::{AttributeOperator, Element, PseudoClass};
use usvg::roxmltree::Node;

use super::syntax::{bracketed, list, outermost, unquoted};

/// Each such test passes through simplecss as the value of an attribute of this name.
const TEST: &str = "_";
const MOST_BRACKETS: usize = 16;

pub struct Selector {
    /// As simplecss reads it.
    simplified: String,
    /// Otherwise `simplified` matches more than the selector does.
    is_exact: bool,
}

impl Selector {
    pub fn new(written: &str) -> Self {
        let readable = |text: &str| {
            let is_plain =
                !text.contains(['\\', '&']) && text.matches('(').count() <= MOST_BRACKETS;
            Some(simplified(text))
                .filter(|text| is_plain && simplecss::Selector::parse(text).is_some())
        };
        if let Some(simplified) = readable(written) {
            return Self { simplified, is_exact: true };
        }
        let last = outermost(written).filter(|(_, c)| " >+~".contains(*c)).last();
        let subject = last.and_then(|(at, _)| readable(&written[at + 1..]));
        Self { simplified: subject.unwrap_or_else(|| "*".into()), is_exact: false }
    }

    pub fn matcher(&self) -> Option<Matcher<'_>> {
        Some(Matcher(simplecss::Selector::parse(&self.simplified)?, self.is_exact))
    }
}

pub struct Matcher<'s>(simplecss::Selector<'s>, bool);

impl Matcher<'_> {
    pub fn specificity(&self) -> [u8; 3] {
        self.0.specificity()
    }

    /// `None` if that depends on something that is not supported.
    pub fn matches(&self, node: Node) -> Option<bool> {
        let is_sure = Cell::new(self.1);
        let matches = self.0.matches(&Candidate { node, is_sure: &is_sure });
        (is_sure.get() || !matches).then_some(matches)
    }
}

fn simplified(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(start) = rest.find([':', '[']) {
        let (before, from) = rest.split_at(start);
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let mut after = from.trim_start_matches(':').trim_start_matches(is_in_name);
        if from.starts_with('[') || after.starts_with('(') {
            after = bracketed(after).1;
        }
        let test = utf8_percent_encode(&from[..from.len() - after.len()], NON_ALPHANUMERIC);
        text += &format!("{before}[{TEST}='{test}']");
        rest = after;
    }
    text + rest
}

#[derive(Clone, Copy)]
struct Candidate<'c, 'i> {
    node: Node<'c, 'i>,
    is_sure: &'c Cell<bool>,
}

impl Element for Candidate<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        Some(Self { node: self.node.parent_element()?, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        Some(Self { node: self.node.prev_sibling_element()?, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match (name, operator) {
            (TEST, AttributeOperator::Matches(test)) => {
                passes(self.node, &percent_decode_str(test).decode_utf8_lossy()).unwrap_or_else(
                    || {
                        self.is_sure.set(false);
                        true
                    },
                )
            }
            _ => self.node.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, _: PseudoClass) -> bool {
        false
    }
}

fn passes(node: Node, test: &str) -> Option<bool> {
    if test.starts_with('[') {
        return has_attribute(node, bracketed(test).0);
    }
    let (name, argument) = match test.find('(') {
        Some(open) => (&test[1..open], bracketed(&test[open..]).0),
        None => (&test[1..], ""),
    };
    let any = || {
        let matches = |one: &str| Selector::new(one).matcher()?.matches(node);
        list(argument).into_iter().try_fold(false, |any, one| Some(any | matches(one)?))
    };
    let counts = |other: &Node| {
        other.is_element() && (name.ends_with("child") || other.tag_name() == node.tag_name())
    };
    let before = || node.prev_siblings().skip(1).filter(counts);
    let after = || node.next_siblings().skip(1).filter(counts);
    Some(match name {
        "root" | "host" | "scope" => node.parent_element().is_none(),
        "first-child" | "first-of-type" => before().next().is_none(),
        "last-child" | "last-of-type" => after().next().is_none(),
        "only-child" | "only-of-type" => before().chain(after()).next().is_none(),
        "nth-child" | "nth-of-type" => is_nth(argument, before().count())?,
        "nth-last-child" | "nth-last-of-type" => is_nth(argument, after().count())?,
        "empty" => !node.has_children(),
        "is" => any()?,
        "not" => !any()?,
        // Nobody points at paper, and shapes have no parts such as `::before`.
        "hover" | "active" | "focus" | "focus-visible" | "focus-within" | "target" | "link"
        | "visited" | "before" | "after" => false,
        _ if name.starts_with(':') => false,
        _ => return None,
    })
}

fn has_attribute(node: Node, test: &str) -> Option<bool> {
    let Some((name, wanted)) = test.split_once('=') else {
        return Some(node.has_attribute(test.trim()));
    };
    let (key, wanted) = (name.trim_end_matches(['~', '|', '^', '$', '*']), unquoted(wanted));
    if key.contains('|') || wanted.contains(['"', '\'']) {
        return None;
    }
    Some(node.attribute(key.trim()).is_some_and(|value| match &name[key.len()..] {
        "~" => AttributeOperator::Contains(wanted).matches(value),
        "|" => AttributeOperator::StartsWith(wanted).matches(value),
        "^" => value.starts_with(wanted),
        "$" => value.ends_with(wanted),
        "*" => value.contains(wanted),
        _ => value == wanted,
    }))
}

/// `formula` is such as `2n+1`, and `index` counts from 0.
fn is_nth(formula: &str, index: usize) -> Option<bool> {
    let formula = formula.replace(' ', "").replace("odd", "2n+1").replace("even", "2n");
    let (step, first) = formula.split_once('n').unwrap_or(("0", &formula));
    let step = match step {
        "" | "+" => 1,
        "-" => -1,
        _ => i64::from(step.parse::<i32>().ok()?),
    };
    let first = if first.is_empty() { 0 } else { i64::from(first.parse::<i32>().ok()?) };
    let away = index as i64 + 1 - first;
    Some(away == 0 || (step != 0 && away % step == 0 && away / step > 0))
}
