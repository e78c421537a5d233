//! An SVG's text, and the places in it that errors point to.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use usvg::roxmltree::{Document, Error, Node, ParsingOptions};

use crate::base::{Diagnostic, ProjectPath, Source, Span};
use crate::tr;

pub struct SvgFile {
    source: Arc<Source>,
    /// One that is embedded has no lines of its own, so its errors point to where it stands.
    embedded_at: Option<Span>,
}

impl SvgFile {
    pub fn decode(bytes: &[u8], name: &str, embedded_at: Option<Span>) -> Result<Self, Diagnostic> {
        // Editors save as UTF-8 without changing what the file declares.
        let declared = declared_encoding(bytes).filter(|_| str::from_utf8(bytes).is_err());
        let (text, encoding, is_malformed) = declared.unwrap_or(UTF_8).decode(bytes);
        let file = Self { source: Source::detached(name, text), embedded_at };
        if is_malformed {
            let reason = tr!("it is not {encoding} text", encoding = encoding.name());
            let error = unreadable(name, &reason, tr!("save it again as UTF-8"));
            return Err(error.at(&file.find(0..file.text().len(), "\u{fffd}")));
        }
        Ok(file)
    }

    /// The folder that the paths written in it start from.
    pub fn in_folder(mut self, folder: ProjectPath) -> Self {
        Arc::make_mut(&mut self.source).folder = folder;
        self
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn document(&self) -> Result<Document<'_>, Diagnostic> {
        let (name, remedy) = (self.name(), tr!("correct it here, or save it again as plain SVG"));
        let options = ParsingOptions { allow_dtd: true, ..Default::default() };
        let start = self.text().trim_start().get(..14).unwrap_or_default().to_ascii_lowercase();
        if start == "<!doctype html" || start.starts_with("<html") {
            let error =
                unreadable(name, tr!("it is a web page"), tr!("download the picture itself"));
            return Err(error.at(&self.span(0..0)));
        }
        let document = Document::parse_with_options(self.text(), options).map_err(|error| {
            let (text, place) = (self.text(), error.pos());
            let at = match error {
                Error::UnexpectedEndOfStream | Error::UnclosedRootNode => text.trim_end().len(),
                _ => {
                    let lines = text.split_inclusive('\n').take(place.row as usize - 1);
                    let line: usize = lines.map(str::len).sum();
                    let before = text[line..].chars().take(place.col as usize - 1);
                    line + before.map(char::len_utf8).sum::<usize>()
                }
            };
            let reason = error.to_string().replace(&format!(" at {place}"), "");
            unreadable(name, &reason, remedy).at(&self.span(at..at))
        })?;
        let root = document.root_element();
        if tag(root) != Some("svg") {
            let reason = tr!("it does not start with <svg xmlns=\"http://www.w3.org/2000/svg\">");
            return Err(unreadable(name, reason, remedy).at(&self.tag(root)));
        }
        Ok(document)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.embedded_at.clone().unwrap_or_else(|| Span::new(&self.source, range))
    }

    /// Where `part` first stands in `range`, or else the start of that. Entities and line ends make
    /// a parsed text shorter than it is written, so offsets within one are only a lower bound.
    pub fn find(&self, range: Range<usize>, part: &str) -> Span {
        let [start, end] = [range.start, range.end].map(|at| self.text().floor_char_boundary(at));
        match self.text()[start..end.max(start)].find(part) {
            Some(at) => self.span(start + at..start + at + part.len()),
            None => self.span(range),
        }
    }

    pub fn tag(&self, node: Node) -> Span {
        self.find(node.range(), node.tag_name().name())
    }

    pub fn error(&self, at: &Span, message: impl Into<String>, remedy: &str) -> Diagnostic {
        Diagnostic::error(message, remedy).within(self.name()).at(at)
    }
}

/// `None` for what is no SVG element, such as a drawing program's own notes.
pub fn tag<'d>(node: Node<'d, '_>) -> Option<&'d str> {
    let is_svg = matches!(node.tag_name().namespace(), None | Some("http://www.w3.org/2000/svg"));
    (node.is_element() && is_svg).then(|| node.tag_name().name())
}

pub fn text_in(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start =
        String::from_utf8_lossy(bytes.strip_prefix(b"<?xml")?.split(|&b| b == b'>').next()?);
    Encoding::for_label(start.split_once("encoding")?.1.split(['"', '\'']).nth(1)?.as_bytes())
}

pub fn unreadable(name: &str, reason: &str, remedy: &str) -> Diagnostic {
    Diagnostic::error(tr!("cannot read the SVG `{name}`: {reason}", name, reason), remedy)
}
