//! The room that a text has. Text that flows brings its frame. Any other has the shape that it stands on.

use super::page::Page;
use crate::game::Outline as Shape;
use crate::layout::art::design::{Design, Ground, Kind, Lettering, Outline, bounds};
use crate::layout::text::MIDDLE;
use crate::scene::trigonometry::rotation;
use crate::scene::{Point, Region, Transform};

/// In em above the baseline.
const CAPITALS: f32 = 0.7;
/// The most that is kept clear at the edge of a shape, in mm, unless the text is larger.
const MARGIN: f32 = 3.0;

/// On the page as seen with the text upright.
pub struct Frame {
    pub area: Region,
    /// From 0 at the left to 1 at the right.
    pub align: f32,
    pub is_one_line: bool,
}

pub struct Frames<'f> {
    design: &'f Design,
    page: &'f Page,
    neighbours: Vec<Neighbour>,
}

/// A text or a picture that other text keeps clear of.
struct Neighbour {
    order: usize,
    condition: Option<usize>,
    /// On the page: what a text stands on, then the thing itself.
    areas: Vec<Region>,
}

/// The shape that a text stands on.
struct Stand {
    outline: Outline,
    /// Around the point that was asked for.
    room: Region,
    is_partner: bool,
    is_painted: bool,
}

/// From the top of a line to its baseline, in em.
pub fn ascent(text: &Lettering) -> f32 {
    text.line_height / 2.0 + MIDDLE
}

fn spanning([left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Region {
    Region { x: left, y: top, width: right - left, height: bottom - top }
}

fn within(area: Region, room: Region) -> Region {
    area.inset(area.insets_in(room).map(|inset| (-inset).max(0.0)))
}

impl<'f> Frames<'f> {
    pub fn new(design: &'f Design, page: &'f Page) -> Self {
        let mut frames = Self { design, page, neighbours: Vec::new() };
        let fields = design.objects.iter().filter_map(|object| match &object.kind {
            Kind::Text(text) => frames.neighbour(text),
            Kind::Picture(picture) => {
                let area = bounds(picture.place.shape.as_ref()?, Transform::identity())?;
                let clips = picture
                    .place
                    .clips
                    .iter()
                    .filter_map(|(clip, _)| bounds(clip, Transform::identity()));
                Some(Neighbour {
                    order: picture.order,
                    condition: object.condition,
                    areas: vec![clips.fold(area, within)],
                })
            }
            Kind::Layer(..) => None,
        });
        frames.neighbours =
            fields.chain(design.labels.iter().filter_map(|text| frames.neighbour(text))).collect();
        frames
    }

    fn neighbour(&self, text: &Lettering) -> Option<Neighbour> {
        let back = rotation(text.turn);
        let areas = match &text.place.shape {
            Some(frame) => vec![bounds(frame, Transform::identity())?],
            None => {
                let (baseline, (_, _, stand)) = (text.baseline?, self.anchor(text));
                let across = text
                    .lines
                    .iter()
                    .fold(text.lines[0], |all, line| [all[0].min(line[0]), all[1].max(line[1])]);
                let last = baseline + (text.lines.len() - 1) as f32 * text.line_height * text.em;
                let own = spanning(across, [baseline - CAPITALS * text.em, last]);
                stand
                    .map(|stand| stand.room)
                    .into_iter()
                    .chain([own])
                    .map(|area| area.transformed(back))
                    .collect()
            }
        };
        Some(Neighbour { order: text.order, condition: text.condition, areas })
    }

    pub fn of(&self, text: &Lettering) -> Frame {
        let mut frame = self.flowing(text).unwrap_or_else(|| self.standing(text));
        let (line, below) =
            (text.line_height * text.em, (text.line_height - ascent(text)) * text.em);
        for clip in text.place.clips.iter().filter_map(|(clip, _)| bounds(clip, text.upright())) {
            // The first line stays where it is.
            frame.area = within(
                frame.area,
                clip.inset([-clip.height - line, 0.0, -below.max(0.0) / 2.0, 0.0]),
            );
        }
        frame.is_one_line &= frame.area.height < 1.95 * line;
        if frame.is_one_line || frame.area.height < line {
            frame.area.height = line;
        }
        frame
    }

    fn flowing(&self, text: &Lettering) -> Option<Frame> {
        let shape = text.place.shape.as_ref()?;
        let (whole, outline) = (bounds(shape, text.upright())?, Outline::of(shape, text.upright()));
        // The largest rectangle of its proportions that fits.
        let smaller = |step: u8| {
            let [across, down] =
                [whole.width, whole.height].map(|side| side * f32::from(step) / 200.0);
            whole.inset([down, across, down, across])
        };
        let fits = |area: &Region| {
            let slack = 1e-3 * area.width.min(area.height);
            [area.y + slack, area.center().y, area.bottom() - slack].into_iter().all(|y| {
                outline.across(area.center().x, y).is_some_and(|[left, right]| {
                    left <= area.x + slack && right >= area.right() - slack
                })
            })
        };
        let inner = (0..80).map(smaller).find(fits).unwrap_or(smaller(80));
        let mut area = inner.inset([text.padding; 4]);
        let usual = area.y + (text.line_height / 2.0 + text.drop) * text.em;
        let drawn = text.baseline.filter(|drawn| (drawn - usual).abs() < CAPITALS * text.em);
        area.y = drawn.unwrap_or(usual) - ascent(text) * text.em;
        Some(Frame { area, align: text.align.unwrap_or(0.0), is_one_line: false })
    }

    /// The one that it is grouped with, or else the topmost under it. The page's edge does not count.
    fn stand(&self, text: &Lettering, x: f32) -> Option<Stand> {
        let (y, upright) = (text.baseline? - CAPITALS / 2.0 * text.em, text.upright());
        let stand = |ground: &Ground| {
            let area = ground.path.bounds().transform(upright)?;
            let is_near = (area.left()..area.right()).contains(&x)
                && (area.top()..area.bottom()).contains(&y);
            let outline = is_near.then(|| Outline::of(&ground.path, upright))?;
            let room = spanning(outline.across(x, y)?, outline.down(x, y)?);
            let is_partner = text.partner == Some(ground.order);
            (room.width.min(room.height) >= CAPITALS * text.em).then_some(Stand {
                outline,
                room,
                is_partner,
                is_painted: ground.is_painted,
            })
        };
        let grounds = || self.design.grounds.iter().rev();
        let partner = grounds().filter(|ground| text.partner == Some(ground.order));
        let under = grounds().filter(|ground| {
            ground.order < text.order && self.design.implies(text.condition, ground.condition)
        });
        partner.chain(under).find_map(stand)
    }

    /// How it is aligned, the place that it is aligned at, and what it stands on.
    fn anchor(&self, text: &Lettering) -> (f32, f32, Option<Stand>) {
        let at = |[start, end]: [f32; 2], share: f32| start + share * (end - start);
        let (first, slack) =
            (text.lines[0], 0.1 * text.em + 0.015 * (text.lines[0][1] - text.lines[0][0]));
        let lines = Vec::from_iter(text.lines.iter().filter(|[start, end]| end > start));
        let is_shared = |share: &f32| {
            lines.iter().all(|line| (at(**line, *share) - at(first, *share)).abs() <= slack)
        };
        let shared = Vec::from_iter([0.0, 0.5, 1.0].into_iter().filter(is_shared));
        if text.align.is_none() && shared.contains(&0.5) {
            let stand = self.stand(text, at(first, 0.5));
            let room = stand
                .as_ref()
                .map_or_else(|| self.page.trim().transformed(text.upright()), |stand| stand.room);
            if (room.center().x - at(first, 0.5)).abs() <= slack {
                return (0.5, room.center().x, stand);
            }
        }
        let align = text.align.or(shared.first().copied()).unwrap_or(0.0);
        (
            align,
            at(first, align),
            self.stand(text, at(first, align) + (0.5 - align) * 0.6 * text.em),
        )
    }

    fn standing(&self, text: &Lettering) -> Frame {
        let (em, baseline, upright) = (text.em, text.baseline.unwrap_or_default(), text.upright());
        let (align, anchor, stand) = self.anchor(text);
        let (x, cap) = (anchor + (0.5 - align) * 0.6 * em, baseline - CAPITALS * em);
        let trim =
            self.page.trim().path(Shape::Square, [0.0; 4]).map(|path| Outline::of(&path, upright));
        let outlines = || stand.iter().map(|stand| &stand.outline).chain(&trim);
        let spans = outlines().flat_map(|outline| {
            [cap + 0.1 * em, baseline - 0.1 * em].map(|y| outline.across(x, y))
        });
        let narrowest = spans.flatten().reduce(|all, one| [all[0].max(one[0]), all[1].min(one[1])]);
        let [mut left, mut right] = narrowest.unwrap_or(text.lines[0]);
        let (is_partner, is_painted) =
            stand.as_ref().map_or((false, true), |stand| (stand.is_partner, stand.is_painted));
        // It keeps the distance from the far edge that it has from the near one.
        let (near, most) = ([anchor - left, right - anchor], em.max(MARGIN / self.page.scale));
        let margin = match align {
            _ if !is_painted => 0.0,
            ..0.25 => near[0].min(most).min(near[1] / 4.0),
            0.75.. => near[1].min(most).min(near[0] / 4.0),
            _ => (most / 2.0).min(0.06 * (right - left)),
        };
        (left, right) = (left + margin.max(0.0), right - margin.max(0.0));
        let point = Point::from_xy(x, (cap + baseline) / 2.0);
        let others = self.neighbours.iter().filter(|other| {
            !is_partner
                && other.order != text.order
                && self.design.implies(text.condition, other.condition)
        });
        let others = Vec::from_iter(others.filter_map(|other| {
            let mut areas = other.areas.iter().map(|area| area.transformed(upright));
            areas.find(|area| !area.contains(point, Shape::Square, [0.0; 4]))
        }));
        for other in others.iter().filter(|other| other.y < baseline && other.bottom() > cap) {
            if other.x > anchor + em {
                right = right.min(other.x - 0.25 * em);
            } else if other.right() < anchor - em {
                left = left.max(other.right() + 0.25 * em);
            }
        }
        let reach = |room: f32, share: f32| if share > 0.0 { room / share } else { f32::INFINITY };
        let width = text
            .width
            .unwrap_or(reach(anchor - left, align).min(reach(right - anchor, 1.0 - align)))
            .max(0.0);
        let (left, top) = (anchor - align * width, baseline - ascent(text) * em);
        let floors = outlines().flat_map(|outline| {
            [0.1, 0.5, 0.9].map(|share| outline.down(left + share * width, point.y))
        });
        let floors = floors.flatten().map(|[_, bottom]| bottom - margin.clamp(0.0, most) / 2.0);
        let below = others
            .iter()
            .filter(|other| other.y >= baseline && other.x < left + width && other.right() > left);
        let bottom = floors.chain(below.map(|other| other.y)).reduce(f32::min).unwrap_or(top);
        let drawn = if text.width.is_some() { 1 } else { text.lines.len() };
        let height = (bottom - top).max(drawn as f32 * text.line_height * em);
        Frame { area: Region { x: left, y: top, width, height }, align, is_one_line: true }
    }
}
