//! A file's text, which goes back into the encoding that it came in.

use std::collections::HashMap;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::Diagnostic;
use crate::tr;

/// What takes the place of a stretch of text.
pub type Splice = (Range<usize>, String);

pub struct TextFile {
    pub text: String,
    name: String,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    bom_length: usize,
}

impl TextFile {
    /// A byte-order mark overrules `encoding`.
    pub fn decode(
        name: String,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Diagnostic> {
        let (encoding, bom_length) =
            Encoding::for_bom(&bytes).unwrap_or((encoding.unwrap_or(UTF_8), 0));
        let text =
            encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom_length..]);
        let Some(text) = text.filter(|text| !text.contains('\0')).map(String::from) else {
            let message = tr!(
                "this file is not {encoding} text: some bytes cannot be decoded in that encoding",
                encoding = encoding.name()
            );
            return Err(Diagnostic::error(message, tr!("save it again as UTF-8")).within(&name));
        };
        Ok(Self { text, name, bytes, encoding, bom_length })
    }

    /// The file's bytes, if it had this text instead.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Diagnostic> {
        if text.contains('\0') {
            return Err(self.cannot_hold('\0'));
        }
        let (bom, old) = self.bytes.split_at(self.bom_length);
        let mut bytes = bom.to_vec();
        if self.encoding == UTF_8 {
            bytes.extend(text.as_bytes());
        } else if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            // Some characters have two codes, so the lines that stay keep their bytes.
            let lines = old.split_inclusive(|&byte| byte == b'\n');
            let known: HashMap<&str, &[u8]> = self.text.split_inclusive('\n').zip(lines).collect();
            for line in text.split_inclusive('\n') {
                match known.get(line) {
                    Some(same) => bytes.extend(*same),
                    None => bytes.extend(self.in_legacy_encoding(line)?),
                }
            }
        }
        Ok(bytes)
    }

    fn in_legacy_encoding(&self, line: &str) -> Result<Vec<u8>, Diagnostic> {
        // An encoder may put a lookalike in a character's place, and report nothing.
        let exactly = |text: &str| {
            let bytes = self.encoding.encode(text).0.into_owned();
            (self.encoding.decode_without_bom_handling(&bytes).0 == text).then_some(bytes)
        };
        exactly(line).ok_or_else(|| {
            let odd = line.chars().find(|c| exactly(&c.to_string()).is_none());
            self.cannot_hold(odd.unwrap_or(char::REPLACEMENT_CHARACTER))
        })
    }

    fn cannot_hold(&self, character: char) -> Diagnostic {
        let message = tr!(
            "`{file}` is {encoding} text, which cannot hold `{character}`",
            file = self.name,
            encoding = self.encoding.name(),
            character = character.escape_debug()
        );
        Diagnostic::error(
            message,
            tr!("leave it out; or save the file as UTF-8, and remove `encoding`"),
        )
    }
}

/// That of the first line.
pub fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Splices at one place keep their order, and those that overlap are joined.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        result.extend([&text[at..range.start.max(at)], &new]);
        at = range.end.max(at);
    }
    result + &text[at..]
}

/// `new`, which comes from a text box that knows one line end, with those of `old`.
pub fn with_line_ends_of(old: &str, new: &str) -> String {
    let (new, usual) = (with_plain_line_ends(new), line_end(old));
    let old = Vec::from_iter(old.split_inclusive(if usual == "\r" { '\r' } else { '\n' }));
    let new = Vec::from_iter(new.split_inclusive('\n'));
    let is_same = |(old, new): &(&&str, &&str)| with_plain_line_ends(old) == **new;
    let head = old.iter().zip(&new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let middle = new[head..new.len() - tail].concat().replace('\n', usual);
    old[..head].concat() + &middle + &old[old.len() - tail..].concat()
}
