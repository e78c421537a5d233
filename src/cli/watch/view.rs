//! What the live page shows, as data for its script.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use crate::base::Size;
use crate::cli::baseline::Baseline;
use crate::cli::changes::{counts, details, kind_name};
use crate::cli::pipeline::Drawn;
use crate::files::digest;
use crate::game::{Game, Stock};
use crate::impose::PrintFile;
use crate::layout::frame::Frame;
use crate::layout::{Drawing, Studio};
use crate::printed::{Change, Diff, KitRecord, Names, PieceRecord, revive, show};

#[derive(Serialize)]
pub struct View {
    title: String,
    pub baseline: Option<String>,
    pub changes: usize,
    components: Vec<Component>,
    files: Vec<File>,
}

#[derive(Serialize)]
struct Component {
    id: String,
    title: String,
    total: usize,
    pieces: Vec<Piece>,
}

#[derive(Serialize)]
struct Piece {
    name: String,
    count: String,
    /// All that the filter looks in.
    words: String,
    pictures: Vec<Picture>,
    change: Option<&'static str>,
    details: Vec<String>,
    earlier: Vec<Picture>,
}

#[derive(Serialize)]
pub struct File {
    name: String,
    pages: Vec<Picture>,
}

/// Its key follows from what it shows, so the browser fetches only what changed.
#[derive(Clone, Serialize)]
pub struct Picture {
    key: String,
    width: f32,
    height: f32,
    #[serde(skip)]
    pub frame: Arc<Frame>,
}

impl Picture {
    fn new(identity: &str, frame: &Arc<Frame>, size: Size) -> Self {
        let (width, height) = (size.width.to_mm(), size.height.to_mm());
        Self {
            key: digest(format!("{identity}{width}x{height}").as_bytes()),
            width,
            height,
            frame: frame.clone(),
        }
    }

    pub fn size(&self) -> Size {
        Size::mm(self.width, self.height)
    }
}

/// Keeps pictures from one rebuild to the next.
#[derive(Default)]
pub struct Album {
    /// By look: the pieces seen so far that may yet be wanted as an earlier look.
    known: HashMap<String, Vec<Picture>>,
    /// By key: all that the view being made refers to.
    in_view: HashMap<String, Picture>,
}

/// The settings that alter a picture without counting as a change.
fn finish(game: &Game) -> String {
    let settings = &game.settings;
    format!(
        "{:?}",
        (
            settings.revision.as_ref().map(|mark| &mark.value),
            settings.min_font_size,
            &settings.language,
            &settings.printing
        )
    )
}

fn pictures(game: &Game, look: &str, drawing: &Drawing) -> Vec<Picture> {
    let picture =
        |(page, frame)| Picture::new(&format!("{look}{}{page}", finish(game)), frame, drawing.size);
    drawing
        .pages
        .iter()
        .chain(drawing.back.iter().flat_map(|back| &back.pages))
        .enumerate()
        .map(picture)
        .collect()
}

impl Album {
    pub fn remember(&mut self, Drawn { game, drawings, .. }: &Drawn, record: &KitRecord) {
        for (drawing, look) in drawings.iter().zip(record.pieces().map(PieceRecord::look)) {
            self.known.insert(look.clone(), pictures(game, &look, drawing));
        }
    }

    pub fn take_pictures(&mut self) -> HashMap<String, Picture> {
        std::mem::take(&mut self.in_view)
    }

    fn show(&mut self, pictures: Vec<Picture>) -> Vec<Picture> {
        self.in_view.extend(pictures.iter().map(|picture| (picture.key.clone(), picture.clone())));
        pictures
    }

    pub fn sheets(
        &mut self,
        (drawn, record): (&Drawn, &KitRecord),
        files: &[PrintFile],
        name: impl Fn(Stock) -> String,
    ) -> Vec<File> {
        let mut looks: HashMap<*const Drawing, String> = HashMap::new();
        for (drawing, record) in drawn.drawings.iter().zip(record.pieces()) {
            let sides = std::iter::once(drawing).chain(drawing.back.as_deref());
            looks.extend(sides.map(|side| (std::ptr::from_ref(side), record.look())));
        }
        let settings = &drawn.game.settings;
        let footer = format!(
            "{:?}",
            (&settings.title.value, &settings.scale_note.value, finish(drawn.game))
        );
        let file = |file: &PrintFile| {
            let pages = file.pages.iter().enumerate().map(|(index, page)| {
                let pieces = page.placements.iter().map(|placed| {
                    (
                        &looks[&std::ptr::from_ref(placed.drawing)],
                        &placed.drawing.component.title.value,
                        placed.page,
                        placed.region,
                    )
                });
                let identity =
                    format!("{footer}{index}/{}{:?}", file.pages.len(), pieces.collect::<Vec<_>>());
                Picture::new(&identity, &Arc::new(page.frame.clone()), page.size)
            });
            File { name: name(file.stock), pages: self.show(pages.collect()) }
        };
        files.iter().map(file).collect()
    }

    pub fn view(
        &mut self,
        game: &Game,
        studio: &mut Studio,
        drawings: &[Drawing],
        record: &KitRecord,
        baseline: Option<&Baseline>,
        files: Vec<File>,
    ) -> View {
        let diff =
            baseline.map(|baseline| Diff::between(&baseline.kit, record)).unwrap_or_default();
        let mut wanted: HashSet<String> = baseline
            .iter()
            .flat_map(|baseline| baseline.kit.pieces())
            .map(PieceRecord::look)
            .collect();
        let mut drawings = drawings.iter();
        let mut components: Vec<Component> = Vec::new();
        for component in &record.components {
            let (mut pieces, names) = (Vec::new(), Names::new(component));
            for (piece, drawing) in component.pieces.iter().zip(drawings.by_ref()) {
                let look = piece.look();
                let pictures = self.show(pictures(game, &look, drawing));
                self.known.insert(look.clone(), pictures.clone());
                wanted.insert(look);
                let change = diff
                    .changes
                    .iter()
                    .find(|change| change.new.is_some_and(|new| std::ptr::eq(new, piece)));
                pieces.push(Piece {
                    pictures,
                    ..self.piece(names.of(piece), piece, change, game, studio)
                });
            }
            let total = component.pieces.iter().map(|piece| piece.count).sum();
            components.push(Component {
                id: component.id.clone(),
                title: component.title.clone(),
                total,
                pieces,
            });
        }
        for (change, old) in diff
            .changes
            .iter()
            .filter(|change| change.new.is_none())
            .filter_map(|change| Some((change, change.old?)))
        {
            let piece = self.piece(change.name.clone(), old, Some(change), game, studio);
            match components.iter_mut().find(|component| component.id == change.component) {
                Some(component) => component.pieces.push(piece),
                None => components.push(Component {
                    id: change.component.into(),
                    title: change.title.into(),
                    total: 0,
                    pieces: vec![piece],
                }),
            }
        }
        self.known.retain(|look, _| wanted.contains(look));
        let baseline = baseline.map(|baseline| baseline.name.clone());
        View {
            title: game.settings.title.value.clone(),
            baseline,
            changes: diff.changes.len(),
            components,
            files,
        }
    }

    /// All but its present pictures.
    fn piece(
        &mut self,
        name: String,
        record: &PieceRecord,
        change: Option<&Change>,
        game: &Game,
        studio: &mut Studio,
    ) -> Piece {
        let earlier =
            change.filter(|change| change.take_out == change.old_count).and_then(|change| {
                let (old, look) = (change.old?, change.old?.look());
                if !self.known.contains_key(&look) {
                    let revived = revive(
                        old,
                        game.component(change.component).ok()?,
                        game,
                        studio,
                        |drawing| pictures(game, &look, drawing),
                    );
                    self.known.insert(look.clone(), revived?);
                }
                self.known.get(&look).cloned()
            });
        Piece {
            words: record
                .fields()
                .map(|(_, value)| show(value))
                .chain([name.clone()])
                .collect::<Vec<_>>()
                .join(" "),
            name,
            count: change.map_or_else(|| format!("×{}", record.count), counts),
            pictures: Vec::new(),
            change: change.map(|change| kind_name(change.kind)),
            details: change.map(details).unwrap_or_default(),
            earlier: self.show(earlier.unwrap_or_default()),
        }
    }
}
