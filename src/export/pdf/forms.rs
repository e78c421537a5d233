//! Shapes and art as form XObjects.

use std::sync::Arc;

use super::objects::{Resources, Stored};
use super::survey::Survey;
use crate::base::Color;
use crate::export::raster;
use crate::layout::art::{Art, ArtContent, Picture};
use crate::layout::frame::{
    FillRule, Gradient, Group, Item, LineCap, LineJoin, Paint, Path, PathSegment, Point, Rect,
    Stroke, Transform,
};

#[derive(Clone, Copy)]
pub struct Forms<'s>(pub &'s Survey<'s>);

/// A content stream being written, and the resources that it names.
#[derive(Default)]
struct Content {
    bytes: Vec<u8>,
    resources: Resources,
}

/// A path's segment as PDF knows them: it has no quadratic curves.
pub enum Step {
    Move(Point),
    Line(Point),
    Curve([Point; 3]),
    Close,
}

pub fn steps(path: &Path) -> impl Iterator<Item = Step> {
    let toward = |end: Point, handle: Point| {
        Point::from_xy((end.x + 2.0 * handle.x) / 3.0, (end.y + 2.0 * handle.y) / 3.0)
    };
    path.segments().scan(Point::zero(), move |pen, segment| {
        let (step, to) = match segment {
            PathSegment::MoveTo(to) => (Step::Move(to), to),
            PathSegment::LineTo(to) => (Step::Line(to), to),
            PathSegment::QuadTo(handle, to) => {
                (Step::Curve([toward(*pen, handle), toward(to, handle), to]), to)
            }
            PathSegment::CubicTo(first, second, to) => (Step::Curve([first, second, to]), to),
            PathSegment::Close => (Step::Close, *pen),
        };
        *pen = to;
        Some(step)
    })
}

pub fn matrix(t: Transform) -> [f32; 6] {
    [t.sx, t.ky, t.kx, t.sy, t.tx, t.ty]
}

impl Content {
    fn op(&mut self, numbers: &[f32], operator: &str) {
        numbers.iter().for_each(|&number| self.number(number));
        self.bytes.extend(operator.as_bytes());
        self.bytes.push(b'\n');
    }

    /// Five significant digits are finer than any printer, in any unit that an SVG may use.
    fn number(&mut self, number: f32) {
        let (mut scaled, mut decimals) = (f64::from(number.abs()) * 100.0, 2);
        while scaled < 10_000.0 && scaled > 0.0 && decimals < 9 {
            (scaled, decimals) = (scaled * 10.0, decimals + 1);
        }
        let mut whole = (scaled + 0.5) as u64;
        while decimals > 0 && whole.is_multiple_of(10) {
            (whole, decimals) = (whole / 10, decimals - 1);
        }
        self.bytes.extend((number < 0.0 && whole > 0).then_some(b'-'));
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(whole).as_bytes();
        let (before, after) = digits.split_at(digits.len().saturating_sub(decimals));
        self.bytes.extend(before);
        if decimals > 0 {
            self.bytes.push(b'.');
            self.bytes.extend(
                std::iter::repeat_n(b'0', decimals - after.len()).chain(after.iter().copied()),
            );
        }
        self.bytes.push(b' ');
    }

    fn named(&mut self, object: Stored, operator: &str) {
        let name = self.resources.name(object);
        self.op(&[], &format!("/{name} {operator}"));
    }

    fn path(&mut self, path: &Path) {
        for step in steps(path) {
            match step {
                Step::Move(to) => self.op(&[to.x, to.y], "m"),
                Step::Line(to) => self.op(&[to.x, to.y], "l"),
                Step::Curve([a, b, to]) => self.op(&[a.x, a.y, b.x, b.y, to.x, to.y], "c"),
                Step::Close => self.op(&[], "h"),
            }
        }
    }

    fn clip(&mut self, path: &Path, rule: FillRule) {
        self.path(path);
        self.op(&[], if rule == FillRule::EvenOdd { "W* n" } else { "W n" });
    }

    fn image(&mut self, image: Stored, area: Rect) {
        self.op(&[area.width(), 0.0, 0.0, -area.height(), area.x(), area.bottom()], "cm");
        self.named(image, "Do");
    }

    fn pen(&mut self, stroke: &Stroke) {
        self.op(&stroke.color.channels(), "RG");
        self.op(&[stroke.width], "w");
        self.op(&[stroke.miter_limit], "M");
        let cap = [LineCap::Butt, LineCap::Round, LineCap::Square]
            .iter()
            .position(|cap| *cap == stroke.cap);
        let join = [LineJoin::Miter, LineJoin::Round, LineJoin::Bevel]
            .iter()
            .position(|join| *join == stroke.join);
        self.op(&[], &format!("{} J {} j [", cap.unwrap_or(0), join.unwrap_or(0)));
        self.op(&stroke.dashes, "]");
        self.op(&[stroke.dash_offset], "d");
    }
}

impl Forms<'_> {
    /// A form that draws `items`, which hold no text.
    pub fn shapes<'i>(self, items: impl Iterator<Item = &'i Item>) -> Stored {
        self.form(items, None, false)
    }

    /// Stands for the form that `art` makes.
    pub fn art_named(self, art: &Arc<Art>) -> Stored {
        Stored::Art(self.0.index_of(art))
    }

    /// A form that draws the art in its own units, each of which takes `scale` mm at most.
    pub fn art(self, art: &Art, scale: f32) -> Stored {
        let area = Rect::from_xywh(0.0, 0.0, art.width, art.height);
        let image = match &art.content {
            ArtContent::Vector(frame) => return self.form(frame.items.iter(), area, false),
            ArtContent::Picture(picture) => {
                let reduced = raster::reduced(picture, scale);
                let whole = (picture, [art.width as u32, art.height as u32]);
                Some(match reduced.as_ref().map_or(whole, |(picture, size)| (picture, *size)) {
                    (Picture::Jpeg { data, is_gray }, size) => Stored::jpeg(data, size, *is_gray),
                    (Picture::Pixels(pixels), _) => Stored::pixels(pixels),
                })
            }
            ArtContent::Effects(tree) => {
                raster::svg(tree, scale).map(|pixels| Stored::pixels(&pixels.into()))
            }
        };
        let mut content = Content::default();
        image.zip(area).into_iter().for_each(|(image, area)| content.image(image, area));
        Stored::form(content.bytes, content.resources, area, false)
    }

    /// Clips to `area`, if given. A transparency group fades as one, not shape by shape.
    fn form<'i>(
        self,
        items: impl Iterator<Item = &'i Item>,
        area: Option<Rect>,
        is_group: bool,
    ) -> Stored {
        let mut content = Content::default();
        let mut bounds: Option<Rect> = None;
        for item in items {
            self.item(item, &mut content);
            bounds = [bounds, item.bounds()]
                .into_iter()
                .flatten()
                .reduce(|all, one| all.join(&one).unwrap_or(all));
        }
        Stored::form(
            content.bytes,
            content.resources,
            area.or(bounds.and_then(|bounds| bounds.outset(1.0, 1.0))),
            is_group,
        )
    }

    fn item(self, item: &Item, content: &mut Content) {
        let changes_only_color =
            matches!(item, Item::Fill(_, _, Paint::Solid(Color { alpha: u8::MAX, .. })));
        if !changes_only_color {
            content.op(&[], "q");
        }
        match item {
            Item::Text(_) => {}
            Item::Fill(path, rule, Paint::Solid(color)) => {
                self.alpha(color.alpha, content);
                content.op(&color.channels(), "rg");
                content.path(path);
                content.op(&[], if *rule == FillRule::EvenOdd { "f*" } else { "f" });
            }
            Item::Fill(path, rule, Paint::Gradient(gradient)) => {
                content.clip(path, *rule);
                self.gradient(gradient, path.bounds(), content);
            }
            Item::Stroke(path, stroke) => {
                self.alpha(stroke.color.alpha, content);
                content.pen(stroke);
                content.path(path);
                content.op(&[], "S");
            }
            Item::Art(art, transform) => {
                content.op(&matrix(*transform), "cm");
                content.named(self.art_named(art), "Do");
            }
            Item::Group(group) => self.group(group, content),
        }
        if !changes_only_color {
            content.op(&[], "Q");
        }
    }

    fn group(self, group: &Group, content: &mut Content) {
        if !group.transform.is_identity() {
            content.op(&matrix(group.transform), "cm");
        }
        if let Some((path, rule)) = &group.clip {
            content.clip(path, *rule);
        }
        if group.opacity < 1.0 {
            self.alpha((group.opacity * 255.0).round() as u8, content);
            content.named(self.form(group.frame.items.iter(), None, true), "Do");
        } else {
            group.frame.items.iter().for_each(|item| self.item(item, content));
        }
    }

    fn gradient(self, gradient: &Gradient, area: Rect, content: &mut Content) {
        let alpha = gradient.stops[0].1.alpha;
        if gradient.stops.iter().all(|(_, color)| color.alpha == alpha) {
            self.alpha(alpha, content);
            content.op(&matrix(gradient.transform), "cm");
            content.named(Stored::shading(gradient), "sh");
        } else if let Some(pixels) = raster::gradient(gradient, area) {
            content.image(Stored::pixels(&pixels.into()), area);
        }
    }

    fn alpha(self, alpha: u8, content: &mut Content) {
        if alpha < u8::MAX {
            content.named(Stored::Alpha(alpha), "gs");
        }
    }
}
