//! What the page has seen of some values: a digest of each, so that a change to one is no conflict for another.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::text::with_plain_line_ends;

#[derive(Clone, Default, PartialEq)]
pub struct Stamp(BTreeMap<u32, u32>);

impl Stamp {
    /// One that cannot be read has seen nothing.
    pub fn parse(text: &str) -> Self {
        let pairs = text.split('.').filter_map(|pair| u64::from_str_radix(pair, 16).ok());
        Self(pairs.map(|pair| ((pair >> 32) as u32, pair as u32)).collect())
    }

    pub fn of<K: AsRef<str>, V: AsRef<str>>(values: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut stamp = Self::default();
        values.into_iter().for_each(|(key, text)| stamp.set(key.as_ref(), Some(text.as_ref())));
        stamp
    }

    /// Texts that a file may give back for one another count as the same.
    pub fn set(&mut self, key: &str, text: Option<&str>) {
        let digest = match text.unwrap_or_default().trim() {
            "" => {
                self.0.remove(&short_digest(key));
                return;
            }
            word @ ("TRUE" | "FALSE") => short_digest(&word.to_lowercase()),
            text if text.contains('\r') => short_digest(&with_plain_line_ends(text)),
            text => short_digest(text),
        };
        self.0.insert(short_digest(key), digest);
    }

    pub fn agrees_on(&self, other: &Self, key: &str) -> bool {
        self.0.get(&short_digest(key)) == other.0.get(&short_digest(key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(&short_digest(key))
    }
}

fn short_digest(text: &str) -> u32 {
    FixedState::default().hash_one(text) as u32
}

impl fmt::Display for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Never empty, which a page might take for none.
        out.write_char('s')?;
        self.0.iter().try_for_each(|(key, value)| write!(out, ".{key:x}{value:08x}"))
    }
}
