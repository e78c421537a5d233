//! Divides a long sheet into pages, between lines and between table rows.

use std::ops::Range;

use super::template::Arrangement;
use super::tree::Node;
use crate::base::{Diagnostic, Diagnostics, Length};

const SLACK: f32 = Length::TOLERANCE.to_mm();
const MOST_PAGES: usize = 500;

/// The stretch of the laid-out sheet that one page shows.
pub struct Slice {
    pub span: Range<f32>,
    /// Table heads repeated above it, and the stretch that they take.
    pub head: Option<(Vec<usize>, Range<f32>)>,
}

/// Stretches that a page break may not cross.
#[derive(Default)]
struct Unbreakable {
    /// Lines and art, with the node that each belongs to.
    must: Vec<(Range<f32>, usize)>,
    /// Rows, panels, headings with what follows, and a paragraph's first and last two lines.
    should: Vec<Range<f32>>,
    forced: Vec<f32>,
}

pub fn paginate(nodes: &[Node]) -> Result<Vec<Slice>, Diagnostics> {
    let page = nodes[0].inner;
    let mut stretches = Unbreakable::default();
    stretches.collect(nodes, 0, page.height);
    stretches.must.sort_by(|a, b| a.0.start.total_cmp(&b.0.start));
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.style.keep_with_next) {
        let next = stretches
            .must
            .iter()
            .find(|(span, _)| span.start >= nodes[index].outer.bottom() - SLACK);
        stretches.should.extend(next.map(|(span, _)| node.outer.y..span.end));
    }
    let end = stretches.must.iter().map(|(span, _)| span.end).fold(page.y, f32::max);
    let mut slices = Vec::new();
    let mut top = page.y;
    loop {
        let head = running_head(nodes, top);
        let limit =
            top + page.height - head.as_ref().map_or(0.0, |(_, span)| span.end - span.start);
        let forced = stretches
            .forced
            .iter()
            .copied()
            .filter(|&y| y > top + SLACK && y <= limit.min(end))
            .reduce(f32::min);
        if forced.is_none() && end <= limit + SLACK {
            slices.push(Slice { span: top..limit, head });
            return Ok(slices);
        }
        let cut = forced
            .or_else(|| stretches.last_break(top, limit, true))
            .or_else(|| stretches.last_break(top, limit, false));
        let Some(cut) = cut.filter(|_| slices.len() < MOST_PAGES) else {
            let culprit = stretches
                .must
                .iter()
                .find(|(span, _)| span.end > limit)
                .map_or(0, |&(_, node)| node);
            let message = format!(
                "this is taller than a page and cannot be divided, or runs past {MOST_PAGES} pages"
            );
            return Err(nodes[culprit].blame(Diagnostic::error(message, "make it smaller")));
        };
        slices.push(Slice { span: top..cut, head });
        top = cut;
    }
}

impl Unbreakable {
    fn collect(&mut self, nodes: &[Node], index: usize, page_height: f32) {
        let node = &nodes[index];
        let whole = node.outer.y..node.outer.bottom();
        if node.style.new_page && self.must.iter().any(|(span, _)| span.end <= whole.start + SLACK)
        {
            self.forced.push(whole.start);
        }
        let is_unit = node.style.arrangement == Arrangement::Row
            || node.style.fill.is_some()
            || node.style.border.resolve(1.0, 1.0) > 0.0;
        if index > 0 && is_unit && node.outer.height <= page_height / 3.0 {
            self.should.push(whole.clone());
        }
        match node.text() {
            _ if index > 0 && (node.style.rotate != 0.0 || node.holds.is_some()) => {
                self.must.push((whole, index))
            }
            Some(text) if !text.lines.is_empty() => {
                let last = text.lines.len() - 1;
                let line = |row: usize| text.lines[row].1;
                // The outer lines take the padding with them.
                let edge = |row: usize| {
                    if row == 0 {
                        whole.start
                    } else if row > last {
                        whole
                            .end
                            .min(line(last).bottom() + node.outer.bottom() - node.inner.bottom())
                    } else {
                        line(row).y
                    }
                };
                self.must.extend((0..=last).map(|row| (edge(row)..edge(row + 1), index)));
                self.should.extend([
                    edge(0)..edge(2.min(last + 1)),
                    edge(last.saturating_sub(1))..edge(last + 1),
                ]);
            }
            _ if index > 0 && node.children.is_empty() => self.must.push((whole, index)),
            _ => {
                for &child in node
                    .children
                    .iter()
                    .filter(|&&child| index > 0 || !nodes[child].style.is_absolute())
                {
                    self.collect(nodes, child, page_height);
                }
            }
        }
    }

    /// The lowest place at which the next page can start, with all before it above `limit`.
    fn last_break(&self, top: f32, limit: f32, is_choosy: bool) -> Option<f32> {
        let should = self.should.iter().filter(|_| is_choosy);
        let mut spans: Vec<&Range<f32>> = (self.must.iter().map(|(span, _)| span).chain(should))
            .filter(|span| span.end > top + SLACK)
            .collect();
        spans.sort_by(|a, b| a.start.total_cmp(&b.start));
        let (mut reached, mut found) = (top, None);
        for span in spans {
            if reached > limit + SLACK {
                break;
            }
            if span.start >= reached - SLACK && span.start > top + SLACK {
                found = Some(span.start);
            }
            reached = reached.max(span.end);
        }
        found
    }
}

/// The `running_head` boxes of a table that began before `top` and goes on after it.
fn running_head(nodes: &[Node], top: f32) -> Option<(Vec<usize>, Range<f32>)> {
    let is_continued = |node: &Node| {
        let table = node.parent.map(|parent| nodes[parent].outer);
        node.style.running_head
            && node.outer.bottom() <= top + SLACK
            && table.is_some_and(|table| table.bottom() > top + SLACK)
    };
    let heads: Vec<usize> = (0..nodes.len()).filter(|&index| is_continued(&nodes[index])).collect();
    let start = heads.iter().map(|&index| nodes[index].outer.y).reduce(f32::min)?;
    let end = heads.iter().map(|&index| nodes[index].outer.bottom()).fold(start, f32::max);
    Some((heads, start..end))
}
