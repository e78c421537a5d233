//! `same_text_size`: each box of text is as small on every piece as on the fullest one.

use std::collections::BTreeMap;

use crate::base::{Diagnostic, Diagnostics, Length, suggest};
use crate::files::Key;
use crate::game::SameSize;
use crate::layout::tree::{Content, Node};
use crate::scene::Asset;
use crate::tr;

/// In mm, by the side and the box's name.
#[derive(Default)]
pub struct TextSizes {
    smallest: BTreeMap<(bool, Key), f32>,
    /// Every box of text that was seen, chosen or not.
    seen: Vec<Key>,
}

impl TextSizes {
    pub fn note(&mut self, nodes: &[Node], is_back: bool, chosen: &SameSize) {
        for (name, text) in nodes.iter().filter_map(|node| Some((&node.rule.name, node.text()?))) {
            if !self.seen.contains(name) {
                self.seen.push(name.clone());
            }
            if chosen.covers(name) && !text.lines.is_empty() {
                let smallest = self.smallest.entry((is_back, name.clone())).or_insert(text.size);
                *smallest = smallest.min(text.size);
            }
        }
    }

    pub fn unknown_boxes(&self, chosen: &SameSize) -> Diagnostics {
        let mut errors = Diagnostics::default();
        let SameSize::Boxes(names) = chosen else { return errors };
        let seen = || self.seen.iter().map(|name| &**name);
        for name in names
            .value
            .iter()
            .filter(|name| !self.seen.is_empty() && seen().all(|seen| seen != *name))
        {
            let message = tr!("no piece here has a box of text called `{name}`", name);
            errors.push(Diagnostic::error(message, suggest(name, seen())).at(&names.span));
        }
        errors
    }

    /// Gives the sizes that it set, since another piece's text can now change this one's look.
    pub fn impose(&self, nodes: &mut [Node], is_back: bool) -> Vec<Asset> {
        let mut imposed = Vec::new();
        for node in nodes.iter_mut().filter(|_| !self.smallest.is_empty()) {
            if let Content::Text(text) = &mut node.content
                && let Some(&size) = self.smallest.get(&(is_back, node.rule.name.clone()))
                && size < text.size
            {
                text.shrink_to(size);
                let size = format!("{:.2} pt", Length::mm(size).to_pt());
                imposed.push(Asset::setting(format!("same_text_size.{}", node.rule.name), size));
            }
        }
        imposed
    }
}
