//! Fills a template in for one piece: repeats, conditions, parts and values.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;
use minijinja::context;
use minijinja::value::ValueKind;

use super::contour::Contour;
use super::pictures;
use super::slips::{Switch, word_for_art};
use super::template::{
    Arrangement, Direction, Drawn, Held, Measure, Rule, Style, Template, assets,
};
use super::text::{Paragraph, Typesetter};
use super::tree::{Content, Inherited, Node, Text};
use crate::base::{Diagnostic, Diagnostics, Length, Size};
use crate::files::Key;
use crate::game::expr::{
    Expression, Formula, Scope, Value, budget, from_length, to_list, to_text, to_whole,
};
use crate::game::{Game, Piece};
use crate::scene::{Asset, Region};
use crate::tr;

/// Boxes on one piece, and so also the most that a box may repeat.
const MOST_BOXES: usize = 20_000;
const USUAL_BOXES: usize = 12;
/// Repeats that show nothing are work too.
const MOST_STEPS: usize = 10 * MOST_BOXES;
/// On one piece. More are the same mistake in a repeated box.
const MOST_ERRORS: usize = 200;

/// In mm.
const CONTOUR_MARGIN: f32 = 0.7;
const HELD_MARGIN: Length = Length::mm(0.5);

/// What a template is drawn on.
pub struct Canvas {
    pub size: Size,
    /// Which side of a box it is.
    pub panel: Option<&'static str>,
    pub contour: Option<Arc<Contour>>,
}

pub struct Expander<'e, 'a> {
    game: &'e Game,
    typesetter: &'e mut Typesetter<'a>,
    errors: &'e mut Diagnostics,
    nodes: Vec<Node>,
    /// The names of the boxes that the piece has, and the parts that they use.
    drawn: HashSet<Key>,
    parts: Vec<Rc<Template>>,
    /// The part whose boxes are being added.
    part: Option<Key>,
    /// The heights that boxes took from what they hold, on which the piece's look depends.
    held_heights: BTreeSet<Asset>,
    doubtful_switches: Vec<Switch>,
    steps: usize,
}

/// The rules that make up one box, each with its names: the faces of the parts that it uses,
/// then its own.
type Layers = Vec<(Rc<Rule>, Arc<Scope>)>;

impl<'e, 'a> Expander<'e, 'a> {
    pub fn new(
        game: &'e Game,
        typesetter: &'e mut Typesetter<'a>,
        errors: &'e mut Diagnostics,
    ) -> Self {
        Self {
            game,
            typesetter,
            errors,
            nodes: Vec::with_capacity(USUAL_BOXES),
            drawn: HashSet::default(),
            parts: Vec::new(),
            part: None,
            held_heights: BTreeSet::new(),
            doubtful_switches: Vec::new(),
            steps: 0,
        }
    }

    /// Boxes with errors are left out or left empty, so that the rest can still be checked.
    pub fn expand(
        mut self,
        template: &Template,
        piece: &Piece,
        Canvas { size, panel, contour }: Canvas,
        inherited: &Inherited,
    ) -> (Vec<Node>, BTreeSet<Asset>) {
        let safe =
            Region::of(size).inset(contour.as_ref().map_or([0.0; 4], |contour| contour.insets));
        let scope = piece.fields.with_values(
            [
                ("trim_width", from_length(size.width)),
                ("trim_height", from_length(size.height)),
                ("safe_width", from_length(safe.size().width)),
                ("safe_height", from_length(safe.size().height)),
                ("trim_shape", piece.outline.name().into()),
            ]
            .into_iter()
            .chain(panel.map(|panel| ("panel", panel.into())))
            .chain(pictures::describe_icon(
                &self.typesetter.resources,
                template,
                piece,
            )),
        );
        let scope = with_defaults(template, &scope, Some(&piece.fields));
        budget::shared(|| self.add(&template.face, &scope, None, inherited));
        if self.is_exhausted() {
            if self.nodes.len() > MOST_BOXES || self.steps > MOST_STEPS {
                self.errors.push(too_many_boxes());
            }
            self.nodes.clear();
        }
        if let Some(face) = self.nodes.first_mut() {
            face.style.outline = piece.outline;
            // Contents keep to the part of an odd shape that is sure to be there.
            for (padding, inset) in
                face.style.padding.iter_mut().zip(contour.iter().flat_map(|contour| contour.insets))
            {
                let own = padding.resolve(face.inherited.em, size.width.to_mm());
                *padding = Measure::Fixed(Length::mm(own.max(inset + CONTOUR_MARGIN)));
            }
            face.contour = contour;
        }
        for file in self.parts.iter().flat_map(|part| &part.files).chain(&template.files) {
            self.errors.push(file.warnings.clone());
        }
        for switch in self.doubtful_switches {
            switch.warning(&self.nodes).into_iter().for_each(|warning| self.errors.push(warning));
        }
        // How one built-in is put together from others is not the game's business.
        let parts = self
            .parts
            .iter()
            .flat_map(|part| assets(&part.files, &self.drawn))
            .filter(|asset| !matches!(asset, Asset::BuiltinTemplate(_)));
        let mut assets: BTreeSet<Asset> =
            assets(&template.files, &self.drawn).chain(parts).chain(self.held_heights).collect();
        assets.extend(pictures::frame(&mut self.nodes, piece, self.errors));
        for node in &self.nodes {
            if node.style.direction == Direction::RightToLeft {
                assets.insert(Asset::setting("direction", "rtl"));
            }
            assets.extend(pictures::assets(&node.style).cloned());
            match &node.content {
                Content::Boxes => {}
                Content::Art(art) => assets.extend(art.assets.iter().cloned()),
                Content::Text(Text { paragraph, .. }) | Content::Symbol(paragraph) => {
                    assets.extend(paragraph.assets().cloned())
                }
            }
        }
        (self.nodes, assets)
    }

    fn is_exhausted(&self) -> bool {
        self.nodes.len() > MOST_BOXES
            || self.steps > MOST_STEPS
            || self.errors.count() > MOST_ERRORS
            || self.errors.is_past_a_limit()
    }

    fn repeat(
        &mut self,
        rule: &Rc<Rule>,
        scope: &Arc<Scope>,
        parent: usize,
        inherited: &Inherited,
    ) {
        let Some((name, list)) = &rule.repeat else {
            return self.add(rule, scope, Some(parent), inherited);
        };
        let items = self.errors.keep(items_of(list, scope)).unwrap_or_default();
        let length = items.len();
        for (index, item) in items.into_iter().enumerate() {
            if self.is_exhausted() {
                return;
            }
            let position = context! { index => index + 1, index0 => index, first => index == 0, last => index + 1 == length, length };
            let scope = scope.with_item(name, item, list).with_values([("loop", position)]);
            self.add(rule, &scope, Some(parent), inherited);
        }
    }

    fn add(
        &mut self,
        rule: &Rc<Rule>,
        scope: &Arc<Scope>,
        parent: Option<usize>,
        inherited: &Inherited,
    ) {
        self.steps += 1;
        let is_shown = rule.condition.as_ref().map_or(Ok(true), |condition| condition.holds(scope));
        if self.is_exhausted() || self.errors.keep(is_shown) != Some(true) {
            return;
        }
        let in_doubt = |condition| Switch::in_doubt(condition, scope);
        self.doubtful_switches.extend(rule.condition.as_ref().and_then(in_doubt));
        let Some(layers) = self.errors.keep(layers(rule, scope)) else { return };
        self.drawn.insert(rule.name.clone());
        for part in layers.iter().filter_map(|(rule, _)| rule.part.as_ref()) {
            if !self.parts.iter().any(|known| Rc::ptr_eq(known, part)) {
                self.parts.push(part.clone());
            }
        }
        let mut style = self.style(&layers);
        let named = [outermost(&layers, |rule| &rule.fill), outermost(&layers, |rule| &rule.mask)];
        self.errors.keep(pictures::load(&self.typesetter.resources, named, &mut style));
        let mut inherited = inherited.under(&style);
        if let Some((font, scope)) = outermost(&layers, |rule| &rule.font) {
            let families = font.read(scope, |value| self.typesetter.families(&texts(value)?));
            inherited.typeface.families =
                self.errors.keep(families).unwrap_or(inherited.typeface.families);
        }
        let index = match parent {
            Some(parent) if style.arrangement == Arrangement::Contents => parent,
            _ => self.push(&layers, style, &inherited, parent),
        };
        let around = self.part.clone();
        for (depth, (rule, scope)) in layers.iter().enumerate() {
            let user = layers.get(depth + 1);
            self.part = user.map_or(&around, |(user, _)| &user.part_name).clone();
            for child in &rule.children {
                self.repeat(child, scope, index, &inherited);
            }
        }
    }

    fn style(&mut self, layers: &Layers) -> Style {
        let mut style = layers[0].0.fixed.clone();
        for (depth, (rule, scope)) in layers.iter().enumerate() {
            for (set, formula) in rule
                .settings
                .iter()
                .filter(|(_, formula)| depth > 0 || formula.as_fixed().is_none())
            {
                self.errors.keep(formula.read(scope, |value| set(&mut style, value)));
            }
        }
        if style.turn != 0.0 && layers[0].0.text.is_none() {
            let error = Diagnostic::error(
                tr!("only a box of text can have `turn`"),
                tr!("use `rotate` for others"),
            );
            self.errors.push(error.at(&layers[0].0.span));
        }
        if style.arc != 0.0 && layers[0].0.text.is_none() {
            let error =
                Diagnostic::error(tr!("only a box of text can have `arc`"), tr!("remove it"));
            self.errors.push(error.at(&layers[0].0.span));
        }
        style.one_line |= style.arc != 0.0;
        style.rotate += style.turn;
        style.name = layers[1..].last().map(|(rule, _)| rule.name.clone());
        if style.direction == Direction::Text && self.game.settings.language.is_right_to_left {
            style.direction = Direction::RightToLeft;
        }
        style
    }

    fn push(
        &mut self,
        layers: &Layers,
        mut style: Style,
        inherited: &Inherited,
        parent: Option<usize>,
    ) -> usize {
        // A box with content has no `use`, so content is always in the innermost layer.
        let (rule, scope) = layers[0].clone();
        let content = self.content(&rule, &scope, inherited);
        rule.drawn.iter().for_each(|drawn| drawn.complete(&mut style, &rule, &scope));
        let holds = outermost(layers, |rule| &rule.holds)
            .map(|(holds, scope)| holds.read(scope, |value| self.held(value, &mut style)));
        if let (Some(_), Ok(Content::Art(code))) = (&rule.qr, &content) {
            pictures::size_qr(code, &mut style);
        }
        let index = self.nodes.len();
        self.nodes.push(Node {
            rule,
            scope,
            part: self.part.clone(),
            parent,
            children: Vec::new(),
            style,
            inherited: inherited.clone(),
            content: self.errors.keep(content).unwrap_or(Content::Boxes),
            holds: holds.and_then(|holds| self.errors.keep(holds)).flatten(),
            outer: Region::default(),
            inner: Region::default(),
            bleed: [0.0; 4],
            art_bleeds: false,
            contour: None,
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(index);
        }
        index
    }

    fn content(
        &mut self,
        rule: &Rule,
        scope: &Arc<Scope>,
        inherited: &Inherited,
    ) -> Result<Content, Diagnostics> {
        if let Some(formula) = &rule.text {
            let paragraph =
                self.paragraph(&formula.read(scope, to_text)?, formula, scope, inherited)?;
            return Ok(Content::Text(Text {
                paragraph,
                formula: formula.clone(),
                size: inherited.em,
                lines: Vec::new(),
            }));
        }
        if let Some(formula) = &rule.qr {
            return formula.read(scope, pictures::qr);
        }
        let Some(formula) = &rule.art else {
            let Some(Drawn::Layer(layer)) = &rule.drawn else { return Ok(Content::Boxes) };
            return Ok(Content::Art(layer.art.clone()));
        };
        let name = formula.read(scope, to_text)?;
        let name = name.trim();
        match pictures::find(&self.typesetter.resources, name, (formula, scope)) {
            Some(art) => art.map(Content::Art),
            None if name.is_empty() => Ok(Content::Boxes),
            // A shape has no font, size or colour to give to words.
            None if matches!(rule.drawn, Some(Drawn::Picture { .. }))
                && name.contains(char::is_alphanumeric) =>
            {
                let message =
                    tr!("`{name}` is no picture, but a shape of the drawing is to show it", name);
                let remedy = tr!(
                    "give a picture's path, an icon or an emoji; for words, put the field in a text, and save that as text, not as outlines"
                );
                Err(formula.blame(Diagnostic::error(message, remedy), scope, name))
            }
            None => {
                if let Some(warning) = word_for_art(name) {
                    self.errors.push(formula.blame(warning, scope, name));
                }
                self.paragraph(name, formula, scope, inherited).map(Content::Symbol)
            }
        }
    }

    fn paragraph(
        &mut self,
        text: &str,
        formula: &Formula,
        scope: &Arc<Scope>,
        inherited: &Inherited,
    ) -> Result<Rc<Paragraph>, Diagnostics> {
        self.typesetter.paragraph(text, &inherited.typeface).map_err(|problems| {
            let mut errors = Diagnostics::default();
            problems
                .into_iter()
                .for_each(|(error, part)| errors.push(formula.blame(error, scope, &part)));
            errors
        })
    }

    /// A box with no height of its own is given that of the tallest piece in a list or table. A
    /// bare id is only checked, since templates can ask `kit` for its size.
    fn held(&mut self, value: &Value, style: &mut Style) -> Result<Option<Held>, Diagnostic> {
        let held = Held::read(value, self.game)?;
        let is_free = matches!(style.size[1], None | Some(Measure::Share(_)))
            && [style.min_size[1], style.max_size[1]] == [None; 2];
        if let Some(held) = held.as_ref().filter(|_| is_free && value.as_object().is_some()) {
            let height = held.height() + HELD_MARGIN;
            style.min_size[1] = Some(Measure::Fixed(height));
            self.held_heights.insert(Asset::setting("holds", height.to_string()));
        }
        Ok(held)
    }
}

/// Adds the template's defaults, except for the names that `given` has.
fn with_defaults(
    template: &Template,
    scope: &Arc<Scope>,
    given: Option<&Arc<Scope>>,
) -> Arc<Scope> {
    let missing =
        template.defaults.iter().filter(|(name, _)| given.is_none_or(|given| !given.gives(name)));
    scope.with_formulas(missing.cloned())
}

fn layers(rule: &Rc<Rule>, outside: &Arc<Scope>) -> Result<Layers, Diagnostics> {
    let given = rule.with.as_ref().map(|with| match with.as_table() {
        Some(bindings) => Ok(outside.with_formulas(bindings.iter().cloned())),
        None => with.read(outside, |table| match table.kind() {
            ValueKind::Map => Ok(outside.with_table(table.clone())),
            _ => Err(Diagnostic::error(
                tr!("expected a table, not `{table}`", table),
                tr!("write it as { key = value }"),
            )),
        }),
    });
    let given = given.transpose()?;
    let scope = given.as_ref().unwrap_or(outside);
    let mut all = match &rule.part {
        Some(part) => layers(&part.face, &with_defaults(part, scope, given.as_ref()))?,
        None => Vec::new(),
    };
    all.push((rule.clone(), scope.clone()));
    Ok(all)
}

fn outermost<'l>(
    layers: &'l Layers,
    key: impl Fn(&'l Rule) -> &'l Option<Arc<Formula>>,
) -> Option<(&'l Arc<Formula>, &'l Arc<Scope>)> {
    layers.iter().rev().find_map(|(rule, scope)| Some((key(rule).as_ref()?, scope)))
}

/// A list's items, a table's keys, or for a number n the numbers from 0 to n − 1.
fn items_of(list: &Expression, scope: &Arc<Scope>) -> Result<Vec<Value>, Diagnostics> {
    let value = list.optional(scope)?;
    let items: Result<Vec<Value>, Diagnostic> = match value.kind() {
        ValueKind::Number => to_whole(tr!("the number of repeats"), &value)
            .map(|n| (0..n.min(MOST_BOXES + 1)).map(Value::from).collect()),
        ValueKind::String if value.is_true() => Ok(vec![value]),
        _ => match value.try_iter() {
            Ok(items) => Ok(items.take(MOST_BOXES + 1).collect()),
            Err(_) => Err(Diagnostic::error(
                tr!("cannot repeat over `{value}`", value),
                tr!("give a list or a number"),
            )),
        },
    };
    let items = items
        .and_then(|items| if items.len() > MOST_BOXES { Err(too_many_boxes()) } else { Ok(items) });
    items.map_err(|error| list.blame(error, scope))
}

fn too_many_boxes() -> Diagnostic {
    Diagnostic::limit(
        tr!("it has more than {most} boxes, which is the limit", most = MOST_BOXES),
        tr!("repeat fewer of them"),
    )
}

fn texts(value: &Value) -> Result<Vec<String>, Diagnostic> {
    let items: Vec<Value> = to_list(value).map_or_else(|| vec![value.clone()], Iterator::collect);
    items.iter().filter(|item| item.is_true()).map(to_text).collect()
}
