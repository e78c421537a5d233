//! Turns a page's frame into printpdf operations.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use printpdf::{
    CurTransMat, ExtendedGraphicsState, ExtendedGraphicsStateId, LineJoinStyle, LinePoint, Op,
    PaintMode, PdfResources, Polygon, PolygonRing, Pt, Rgb, TextRenderingMode, WindingOrder,
    XObjectId, XObjectTransform,
};

use super::fonts::{Fonts, points};
use super::forms::{Forms, Step, matrix, steps};
use crate::base::{Color, Length};
use crate::layout::frame::{FillRule, Frame, GlyphRun, Glyphs, Group, Item, Path, Point, Rect};

const MM: f32 = Length::mm(1.0).to_pt();

pub struct PageWriter<'w> {
    fonts: &'w Fonts<'w>,
    forms: Forms<'w>,
    /// The operations of frames that several copies share.
    shared: HashMap<*const Frame, Vec<Op>>,
    text_alphas: BTreeSet<u8>,
}

impl<'w> PageWriter<'w> {
    pub fn new(fonts: &'w Fonts<'w>, forms: Forms<'w>) -> Self {
        Self { fonts, forms, shared: HashMap::new(), text_alphas: BTreeSet::new() }
    }

    pub fn page(&mut self, frame: &Frame, height: Length) -> Vec<Op> {
        let mut ops =
            vec![Op::SaveGraphicsState, raw_transform([MM, 0.0, 0.0, -MM, 0.0, height.to_pt()])];
        self.frame(frame, &mut ops);
        ops.push(Op::RestoreGraphicsState);
        ops
    }

    pub fn finish(self, resources: &mut PdfResources) -> Forms<'w> {
        for alpha in self.text_alphas {
            let opacity = f32::from(alpha) / 255.0;
            let state = ExtendedGraphicsState::default()
                .with_current_fill_alpha(opacity)
                .with_current_stroke_alpha(opacity);
            resources.extgstates.map.insert(alpha_state(alpha), state);
        }
        self.forms
    }

    /// Text waits until something would be painted over it. So a card's shapes end up in few
    /// forms, which other cards can share.
    fn frame(&mut self, frame: &Frame, ops: &mut Vec<Op>) {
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
                self.shapes(&mut shapes, ops);
                self.texts(&mut texts, ops);
            }
            match item {
                Item::Text(run) => texts.push((run, item.bounds())),
                Item::Group(group) if item.has_text() => {
                    self.shapes(&mut shapes, ops);
                    self.group(group, ops);
                }
                Item::Art(art, place) => {
                    self.shapes(&mut shapes, ops);
                    ops.extend([
                        Op::SaveGraphicsState,
                        raw_transform(matrix(*place)),
                        draw(self.forms.art(art)),
                        Op::RestoreGraphicsState,
                    ]);
                }
                _ => shapes.push(item),
            }
        }
        self.shapes(&mut shapes, ops);
        self.texts(&mut texts, ops);
    }

    fn group(&mut self, group: &Group, ops: &mut Vec<Op>) {
        ops.push(Op::SaveGraphicsState);
        ops.extend(
            (!group.transform.is_identity()).then(|| raw_transform(matrix(group.transform))),
        );
        ops.extend(group.clip.as_ref().map(|(path, rule)| clip(path, *rule)));
        let key = Arc::as_ptr(&group.frame);
        if let Some(known) = self.shared.get(&key) {
            ops.extend_from_slice(known);
        } else {
            let start = ops.len();
            self.frame(&group.frame, ops);
            // The drawing and this group hold it; any further holder is another copy.
            if Arc::strong_count(&group.frame) > 2 {
                self.shared.insert(key, ops[start..].to_vec());
            }
        }
        ops.push(Op::RestoreGraphicsState);
    }

    fn shapes(&mut self, shapes: &mut Vec<&Item>, ops: &mut Vec<Op>) {
        if !shapes.is_empty() {
            ops.push(draw(self.forms.shapes(shapes.drain(..))));
        }
    }

    fn texts(&mut self, runs: &mut Vec<(&GlyphRun, Option<Rect>)>, ops: &mut Vec<Op>) {
        if runs.is_empty() {
            return;
        }
        // Back in points, so that readers report true font sizes.
        ops.extend([
            Op::SaveGraphicsState,
            raw_transform([1.0 / MM, 0.0, 0.0, -1.0 / MM, 0.0, 0.0]),
            Op::StartTextSection,
        ]);
        let mut last: Option<&GlyphRun> = None;
        for (run, _) in runs.drain(..) {
            if last.is_none_or(|last| last.color != run.color) {
                ops.push(Op::SetFillColor { col: rgb(run.color) });
            }
            if last.map_or(u8::MAX, |last| last.color.alpha) != run.color.alpha {
                self.text_alphas.insert(run.color.alpha);
                ops.push(Op::LoadGraphicsState { gs: alpha_state(run.color.alpha) });
            }
            if last.is_none_or(|last| {
                last.size != run.size || !Arc::ptr_eq(&last.glyphs.font, &run.glyphs.font)
            }) {
                ops.push(self.fonts.select(run));
            }
            if run.glyphs.embolden {
                ops.extend([
                    Op::SetTextRenderingMode { mode: TextRenderingMode::FillStroke },
                    Op::SetOutlineColor { col: rgb(run.color) },
                    Op::SetOutlineThickness { pt: Pt(points(run.size * Glyphs::EMBOLDEN_STROKE)) },
                    Op::SetLineJoinStyle { join: LineJoinStyle::Round },
                ]);
            }
            self.fonts.show(run, ops);
            ops.extend(
                run.glyphs
                    .embolden
                    .then_some(Op::SetTextRenderingMode { mode: TextRenderingMode::Fill }),
            );
            last = Some(run);
        }
        ops.extend([Op::EndTextSection, Op::RestoreGraphicsState]);
    }
}

fn alpha_state(alpha: u8) -> ExtendedGraphicsStateId {
    ExtendedGraphicsStateId(format!("A{alpha}"))
}

fn raw_transform(matrix: [f32; 6]) -> Op {
    Op::SetTransformationMatrix { matrix: CurTransMat::Raw(matrix) }
}

fn draw(form: String) -> Op {
    Op::UseXobject { id: XObjectId(form), transform: XObjectTransform::default() }
}

fn rgb(color: Color) -> printpdf::Color {
    let [r, g, b] = color.channels().map(|channel| (channel * 1000.0).round() / 1000.0);
    printpdf::Color::Rgb(Rgb::new(r, g, b, None))
}

fn clip(path: &Path, rule: FillRule) -> Op {
    let point = |point: Point, bezier: bool| LinePoint {
        p: printpdf::Point { x: Pt(point.x), y: Pt(point.y) },
        bezier,
    };
    let mut rings: Vec<PolygonRing> = Vec::new();
    for step in steps(path) {
        match (step, rings.last_mut()) {
            (Step::Move(to), _) => rings.push(PolygonRing { points: vec![point(to, false)] }),
            (Step::Line(to), Some(ring)) => ring.points.push(point(to, false)),
            (Step::Curve([first, second, to]), Some(ring)) => {
                ring.points.extend([point(first, true), point(second, true), point(to, false)])
            }
            _ => {}
        }
    }
    let winding_order =
        if rule == FillRule::EvenOdd { WindingOrder::EvenOdd } else { WindingOrder::NonZero };
    Op::DrawPolygon { polygon: Polygon { rings, mode: PaintMode::Clip, winding_order } }
}
