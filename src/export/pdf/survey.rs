//! What a file's pages use, found before any is written: which glyphs, and how large each art prints.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::layout::art::{Art, ArtContent};
use crate::layout::frame::{Font, Frame, Item};

/// Fonts and art are in order of first use. Art and frames are known by their addresses.
#[derive(Default)]
pub struct Survey<'f> {
    pub fonts: Vec<UsedFont<'f>>,
    /// Each with the most mm that one of its units takes anywhere.
    pub art: IndexMap<usize, (&'f Art, f32)>,
    seen: HashSet<usize>,
}

pub struct UsedFont<'f> {
    pub font: &'f Arc<Font>,
    /// By glyph id: the text that a glyph in use stands for.
    pub texts: HashMap<u16, &'f str>,
}

impl<'f> Survey<'f> {
    pub fn of(frames: impl Iterator<Item = &'f Frame>) -> Self {
        let mut survey = Self::default();
        frames.for_each(|frame| survey.walk(frame, 1.0));
        survey
    }

    pub fn index_of(&self, art: &Arc<Art>) -> usize {
        self.art.get_index_of(&Arc::as_ptr(art).addr()).unwrap_or_default()
    }

    fn walk(&mut self, frame: &'f Frame, scale: f32) {
        let scaled = |transform: &crate::layout::frame::Transform| {
            let (across, down) = transform.get_scale();
            scale * across.max(down)
        };
        for item in &frame.items {
            match item {
                Item::Fill(..) | Item::Stroke(..) => {}
                // Its drawing and this group hold it; any further holder is another copy.
                Item::Group(group)
                    if scale == 1.0
                        && Arc::strong_count(&group.frame) > 2
                        && !self.seen.insert(Arc::as_ptr(&group.frame).addr()) => {}
                Item::Group(group) => self.walk(&group.frame, scaled(&group.transform)),
                Item::Art(art, transform) => {
                    let (_, largest) =
                        self.art.entry(Arc::as_ptr(art).addr()).or_insert((art, -1.0));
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
                        .position(|used| Arc::ptr_eq(used.font, font))
                        .unwrap_or_else(|| {
                            self.fonts.push(UsedFont { font, texts: HashMap::default() });
                            self.fonts.len() - 1
                        });
                    let texts = &mut self.fonts[index].texts;
                    for glyph in &run.glyphs.glyphs {
                        let text = texts.entry(glyph.id).or_default();
                        if text.is_empty() {
                            *text = &run.glyphs.text
                                [glyph.text.start as usize..glyph.text.end as usize];
                        }
                    }
                }
            }
        }
    }
}
