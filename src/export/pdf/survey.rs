//! What a file's pages use, found before any is written: which glyphs, and how large each art prints.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::layout::art::{Art, ArtContent};
use crate::layout::frame::{Font, Frame, Item};

#[derive(Default)]
pub struct Survey<'f> {
    /// In order of first use, each with the text that its glyphs stand for.
    pub fonts: Vec<(&'f Arc<Font>, BTreeMap<u16, &'f str>)>,
    art_scales: HashMap<*const Art, f32>,
    seen: HashSet<*const Frame>,
}

impl<'f> Survey<'f> {
    pub fn of(frames: impl Iterator<Item = &'f Frame>) -> Self {
        let mut survey = Self::default();
        frames.for_each(|frame| survey.walk(frame, 1.0));
        survey
    }

    /// The most mm that one of the art's units takes anywhere.
    pub fn scale_of(&self, art: &Arc<Art>) -> f32 {
        self.art_scales.get(&Arc::as_ptr(art)).copied().unwrap_or(1.0)
    }

    fn walk(&mut self, frame: &'f Frame, scale: f32) {
        let scaled = |transform: &crate::layout::frame::Transform| {
            let (across, down) = transform.get_scale();
            scale * across.max(down)
        };
        for item in &frame.items {
            match item {
                Item::Fill(..) | Item::Stroke(..) => {}
                // A frame is shared only by copies of a piece, which are all of one size.
                Item::Group(group)
                    if Arc::strong_count(&group.frame) > 1
                        && !self.seen.insert(Arc::as_ptr(&group.frame)) => {}
                Item::Group(group) => self.walk(&group.frame, scaled(&group.transform)),
                Item::Art(art, transform) => {
                    let largest = self.art_scales.entry(Arc::as_ptr(art)).or_default();
                    if scaled(transform) > *largest {
                        *largest = scaled(transform);
                        if let ArtContent::Vector(frame) = &art.content {
                            self.walk(frame, scaled(transform));
                        }
                    }
                }
                Item::Text(run) => {
                    let font = &run.glyphs.font;
                    let index = self
                        .fonts
                        .iter()
                        .position(|(known, _)| Arc::ptr_eq(known, font))
                        .unwrap_or_else(|| {
                            self.fonts.push((font, BTreeMap::new()));
                            self.fonts.len() - 1
                        });
                    for glyph in &run.glyphs.glyphs {
                        let text = self.fonts[index].1.entry(glyph.id).or_default();
                        if text.is_empty() {
                            *text = &run.glyphs.text[glyph.text.clone()];
                        }
                    }
                }
            }
        }
    }
}
