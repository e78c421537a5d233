//! Users' fonts, made by changing the tables of bundled ones.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::repository;

pub const ENGLISH: u16 = 0x409;
pub const CHINESE: u16 = 0x804;

#[derive(Clone)]
pub struct Sfnt(BTreeMap<[u8; 4], Vec<u8>>);

pub fn shorts(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

pub fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

impl Sfnt {
    pub fn bundled(name: &str) -> Self {
        let bytes = std::fs::read(repository().join(format!("fonts/builtin/{name}.ttf"))).unwrap();
        let table = |record: &[u8]| {
            let long =
                |at: usize| u32::from_be_bytes(record[at..at + 4].try_into().unwrap()) as usize;
            (record[..4].try_into().unwrap(), bytes[long(8)..][..long(12)].to_vec())
        };
        Self(bytes[12..].chunks(16).take(bytes[5].into()).map(table).collect())
    }

    /// A member of a family, with the names that vendors give one.
    pub fn member(family: &str, style: &str, weight: u16) -> Self {
        let is_italic = style.contains("Italic");
        let linked = style.replace("Italic", "").replace("Regular", "").replace("Bold", "");
        let (legacy, full) = (format!("{family} {}", linked.trim()), format!("{family} {style}"));
        let post_script = format!("{family}-{style}").replace(' ', "");
        let names = [(1, legacy.trim()), (4, &full), (6, &post_script), (16, family), (17, style)];
        Self::bundled(if is_italic { "NotoSans-Italic" } else { "NotoSans-Regular" })
            .named(&names.map(|(id, name)| (ENGLISH, id, name)))
            .patched(b"OS/2", 4, &[weight, if style.contains("Condensed") { 3 } else { 5 }])
    }

    /// A font that has just these characters, each one em wide.
    pub fn of_characters(family: &str, text: &str) -> Self {
        let names = [(ENGLISH, 1, family), (ENGLISH, 6, family)];
        Self::bundled("NotoSansSC-Bold")
            .named(&names)
            .patched(b"OS/2", 4, &[400])
            .mapping(text, 3000)
    }

    /// Each with its language and its id.
    pub fn named(self, names: &[(u16, u16, &str)]) -> Self {
        let count = names.len() as u16;
        let (mut table, mut strings) = (shorts(&[0, count, 6 + 12 * count]), Vec::new());
        for &(language, id, name) in names {
            let name = shorts(&Vec::from_iter(name.encode_utf16()));
            table.extend(shorts(&[3, 1, language, id, name.len() as u16, strings.len() as u16]));
            strings.extend(name);
        }
        self.with(b"name", [table, strings].concat())
    }

    /// Has only these characters. In order of their codes, they get the glyphs from `first` on.
    pub fn mapping(self, text: &str, first: u32) -> Self {
        let codes = BTreeSet::from_iter(text.chars().filter(|&c| c != ' ').map(u32::from));
        let count = codes.len() as u32;
        let groups = codes.into_iter().zip(first..).flat_map(|(code, glyph)| [code, code, glyph]);
        let head = [shorts(&[0, 1, 3, 10]), longs(&[12, 12 << 16, 16 + 12 * count, 0, count])];
        let table = [head.concat(), longs(&Vec::from_iter(groups))].concat();
        self.with(b"cmap", table).without(b"GSUB").without(b"GPOS").without(b"GDEF")
    }

    pub fn patched(mut self, tag: &[u8; 4], at: usize, numbers: &[u16]) -> Self {
        self.0.get_mut(tag).unwrap()[at..][..2 * numbers.len()].copy_from_slice(&shorts(numbers));
        self
    }

    pub fn with(mut self, tag: &[u8; 4], table: Vec<u8>) -> Self {
        self.0.insert(*tag, table);
        self
    }

    pub fn without(mut self, tag: &[u8; 4]) -> Self {
        self.0.remove(tag);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (mut head, mut tables) = (shorts(&[1, 0, self.0.len() as u16, 0, 0, 0]), Vec::new());
        for (tag, table) in &self.0 {
            head.extend(tag);
            head.extend(longs(&[
                0,
                (12 + 16 * self.0.len() + tables.len()) as u32,
                table.len() as u32,
            ]));
            tables.extend(table);
            tables.resize(tables.len().next_multiple_of(4), 0);
        }
        [head, tables].concat()
    }
}
