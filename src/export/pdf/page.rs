//! Turns a page's frame into printpdf operations, and has printpdf encode them.

use std::collections::VecDeque;
use std::sync::Arc;

use lopdf::Stream;
use printpdf::{DictItem, Mm, Op, PdfDocument, PdfPage};

use super::fonts::{Fonts, points};
use super::forms::{Forms, Step, matrix, steps};
use super::objects::{Resources, Stored, compress};
use crate::base::{Color, Diagnostic, Length};
use crate::impose::Page;
use crate::layout::frame::{
    FillRule, Frame, GlyphRun, Glyphs, Group, Item, Path, PathBuilder, Rect,
};

const RECENT_FORMS: usize = 24;
const USUAL_OPERATIONS: usize = 512;
const MM: f32 = Length::mm(1.0).to_pt();

/// A page depends on no other, so all can be written at once.
pub fn write(page: &Page, fonts: &Fonts, forms: Forms) -> Result<(Stream, Resources), Diagnostic> {
    let mut writer = PageWriter {
        fonts,
        forms,
        ops: Vec::with_capacity(USUAL_OPERATIONS),
        resources: Resources::default(),
        recent: VecDeque::new(),
    };
    writer.op("q", &[]);
    writer.op("cm", &[MM, 0.0, 0.0, -MM, 0.0, page.size.height.to_pt()]);
    writer.frame(&page.frame);
    writer.op("Q", &[]);

    let mut alone = PdfDocument::new("");
    alone.pages.push(PdfPage::new(Mm(0.0), Mm(0.0), writer.ops));
    let mut streams = super::convert(&alone)?.objects.into_values();
    let content = streams.find_map(|object| match object {
        lopdf::Object::Stream(stream) if !stream.dict.has(b"Type") => Some(stream),
        _ => None,
    });
    let mut content = content.ok_or_else(|| Diagnostic::fault("a page without content"))?;
    compress(&mut content).map_err(Diagnostic::fault)?;
    Ok((content, writer.resources))
}

/// printpdf's typed operations copy a string for every glyph and wrap every form in a transform.
/// Its general one does neither.
pub fn operation(operator: &str, operands: Vec<DictItem>) -> Op {
    Op::Unknown { key: operator.into(), value: operands }
}

pub fn numeric(operator: &str, numbers: &[f32]) -> Op {
    let number = |&number: &f32| match number == number.trunc() {
        true => DictItem::Int(number as i64),
        false => DictItem::Real(number),
    };
    operation(operator, numbers.iter().map(number).collect())
}

struct PageWriter<'w> {
    fonts: &'w Fonts,
    forms: Forms<'w>,
    ops: Vec<Op>,
    resources: Resources,
    /// The latest groups of shapes, with their forms' names. Cards mostly have their neighbours'.
    recent: VecDeque<(Vec<&'w Item>, String)>,
}

impl<'w> PageWriter<'w> {
    fn op(&mut self, operator: &str, numbers: &[f32]) {
        self.ops.push(numeric(operator, numbers));
    }

    fn named(&mut self, object: Stored, operator: &str) {
        let name = DictItem::Name(self.resources.name(object).into());
        self.ops.push(operation(operator, vec![name]));
    }

    /// Text waits until something would be painted over it. So a card's shapes end up in few
    /// forms, which other cards can share.
    fn frame(&mut self, frame: &'w Frame) {
        let mut shapes: Vec<&Item> = Vec::new();
        let mut texts: Vec<(&GlyphRun, Option<Rect>)> = Vec::new();
        for item in &frame.items {
            let covers_text = |bounds: Rect| {
                texts
                    .iter()
                    .any(|(_, text)| text.is_some_and(|text| text.intersect(&bounds).is_some()))
            };
            if !matches!(item, Item::Text(_))
                && !texts.is_empty()
                && (item.has_text() || item.bounds().is_none_or(covers_text))
            {
                self.shapes(&mut shapes);
                self.texts(&mut texts);
            }
            match item {
                Item::Text(run) => texts.push((run, item.bounds())),
                Item::Group(group) if item.has_text() => {
                    self.shapes(&mut shapes);
                    self.group(group);
                }
                Item::Art(art, place) => {
                    self.shapes(&mut shapes);
                    self.op("q", &[]);
                    self.op("cm", &matrix(*place));
                    self.named(self.forms.art_named(art), "Do");
                    self.op("Q", &[]);
                }
                _ => shapes.push(item),
            }
        }
        self.shapes(&mut shapes);
        self.texts(&mut texts);
    }

    fn group(&mut self, mut group: &'w Group) {
        self.op("q", &[]);
        loop {
            if !group.transform.is_identity() {
                self.op("cm", &matrix(group.transform));
            }
            group.clip.iter().for_each(|(path, rule)| self.clip(path, *rule));
            // A group that is all of the one around it needs no saved state of its own.
            let [Item::Group(inner)] = &group.frame.items[..] else { break };
            group = inner;
        }
        self.frame(&group.frame);
        self.op("Q", &[]);
    }

    fn clip(&mut self, path: &Path, rule: FillRule) {
        let bounds = path.bounds();
        if *path == PathBuilder::from_rect(bounds) {
            self.op("re", &[bounds.x(), bounds.y(), bounds.width(), bounds.height()]);
        } else {
            for step in steps(path) {
                match step {
                    Step::Move(to) => self.op("m", &[to.x, to.y]),
                    Step::Line(to) => self.op("l", &[to.x, to.y]),
                    Step::Curve([a, b, to]) => self.op("c", &[a.x, a.y, b.x, b.y, to.x, to.y]),
                    Step::Close => self.op("h", &[]),
                }
            }
        }
        self.op(if rule == FillRule::EvenOdd { "W*" } else { "W" }, &[]);
        self.op("n", &[]);
    }

    fn shapes(&mut self, shapes: &mut Vec<&'w Item>) {
        if shapes.is_empty() {
            return;
        }
        let shapes = std::mem::take(shapes);
        let is_same = |known: &[&Item]| {
            known.len() == shapes.len() && known.iter().zip(&shapes).all(|(a, b)| a.is_same_fill(b))
        };
        let name = match self.recent.iter().find(|(known, _)| is_same(known)) {
            Some((_, name)) => name.clone(),
            None => {
                let name = self.resources.name(self.forms.shapes(shapes.iter().copied()));
                self.recent.truncate(RECENT_FORMS);
                self.recent.push_front((shapes, name.clone()));
                name
            }
        };
        self.ops.push(operation("Do", vec![DictItem::Name(name.into())]));
    }

    fn texts(&mut self, runs: &mut Vec<(&GlyphRun, Option<Rect>)>) {
        if runs.is_empty() {
            return;
        }
        // Back in points, so that readers report true font sizes.
        self.op("q", &[]);
        self.op("cm", &[1.0 / MM, 0.0, 0.0, -1.0 / MM, 0.0, 0.0]);
        self.op("BT", &[]);
        let (mut last, mut line_start): (Option<&GlyphRun>, _) = (None, Some((0.0, 0.0)));
        for (run, _) in runs.drain(..) {
            if last.is_none_or(|last| last.color != run.color) {
                self.op("rg", &rgb(run.color));
            }
            if last.map_or(u8::MAX, |last| last.color.alpha) != run.color.alpha {
                self.named(Stored::Alpha(run.color.alpha), "gs");
            }
            if last.is_none_or(|last| {
                last.size != run.size || !Arc::ptr_eq(&last.glyphs.font, &run.glyphs.font)
            }) {
                self.ops.push(self.fonts.select(run));
            }
            if run.glyphs.embolden {
                // Filled and stroked, with round joins.
                self.op("Tr", &[2.0]);
                self.op("RG", &rgb(run.color));
                self.op("w", &[points(run.size * Glyphs::EMBOLDEN_STROKE)]);
                self.op("j", &[1.0]);
            }
            self.fonts.show(run, &mut line_start, &mut self.ops);
            if run.glyphs.embolden {
                self.op("Tr", &[0.0]);
            }
            last = Some(run);
        }
        self.op("ET", &[]);
        self.op("Q", &[]);
    }
}

fn rgb(color: Color) -> [f32; 3] {
    color.channels().map(|channel| (channel * 1000.0).round() / 1000.0)
}
