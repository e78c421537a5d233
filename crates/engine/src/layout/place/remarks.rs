//! Points the warnings about a text at the line that is to be changed.

use crate::base::Diagnostics;
use crate::layout::fonts::Axis;
use crate::layout::template::Style;
use crate::layout::tree::{Content, Node, Text, outwards};

/// On one text. More are the same slip again.
const MOST_REMARKS: usize = 20;

pub fn check(nodes: &[Node]) -> Diagnostics {
    let mut warnings = Diagnostics::default();
    for (index, node) in nodes.iter().enumerate() {
        let (Content::Text(Text { paragraph, .. }) | Content::Symbol(paragraph)) = &node.content
        else {
            continue;
        };
        if let Some(formula) = node.rule.text.as_ref().or(node.rule.art.as_ref()) {
            for (remark, part) in paragraph.remarks.iter().take(MOST_REMARKS) {
                warnings.push(formula.blame(remark.clone(), &node.scope, part));
            }
        }
        for (axis, warning) in &paragraph.lacks {
            let asks = |style: &Style| match axis {
                Axis::Weight => style.font_weight.is_some(),
                Axis::Width => style.font_stretch.is_some(),
            };
            let asker = outwards(nodes, index).find(|node| asks(&node.style)).unwrap_or(node);
            // A rule does not keep its keys' names, so the key is known by what it sets.
            let key = asker.rule.settings.iter().find(|(set, formula)| {
                let mut style = Style::default();
                formula.read(&asker.scope, |value| set(&mut style, value)).is_ok() && asks(&style)
            });
            warnings.push(warning.clone().at(key.map_or(&asker.rule.span, |(_, key)| &key.span)));
        }
    }
    warnings
}
