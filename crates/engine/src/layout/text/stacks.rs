//! The stack of fonts for each list of families and each style, made once.

use std::rc::Rc;

use foldhash::HashMap;

use super::shaper::{Shaper, Stack};
use crate::layout::fonts::{FontLibrary, FontStyle};

#[derive(Default)]
pub struct Stacks {
    pub shaper: Shaper,
    pub all: Vec<Stack>,
    known: HashMap<(Rc<[String]>, FontStyle), usize>,
}

impl Stacks {
    pub fn new(language: &str) -> Self {
        Self { shaper: Shaper::new(language), ..Self::default() }
    }

    /// Its place among `all`.
    pub fn find(&mut self, fonts: &FontLibrary, named: &Rc<[String]>, style: FontStyle) -> usize {
        *self.known.entry((named.clone(), style)).or_insert_with(|| {
            self.all.push(self.shaper.stack(named.clone(), fonts.choices(named, style)));
            self.all.len() - 1
        })
    }
}
