//! Artwork: SVG files, photographs and emoji. Each is loaded once, however often it is placed.

mod emoji;
mod picture;
mod svg;
mod tint;
mod vector;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use emoji::{Presentation, emoji_svg, may_be_in_emoji, presentation};
pub use picture::Picture;
pub use svg::{rasterise, to_image};

use super::frame::{Frame, Item, Transform};
use super::text::FontLibrary;
use crate::base::{Color, Diagnostic};
use crate::files::{Asset, Project, resolve};

/// A drawing that spans (0, 0) to (`width`, `height`) in its own units.
pub struct Art {
    pub width: f32,
    pub height: f32,
    pub content: ArtContent,
    /// The project's files that it was made from.
    pub assets: Vec<Asset>,
    /// Whether it is tinted in the colour of the text around it.
    pub follows_text: bool,
    tints: Mutex<HashMap<Color, Arc<Art>>>,
    darkest: OnceLock<f32>,
}

pub enum ArtContent {
    Vector(Frame),
    Picture(Picture),
    /// An SVG with filters, masks or patterns, which is rasterised at the size that it prints.
    Effects(Box<usvg::Tree>),
}

impl Art {
    pub fn new(width: f32, height: f32, content: ArtContent) -> Self {
        let (assets, tints, darkest) = Default::default();
        Self { width, height, content, assets, follows_text: false, tints, darkest }
    }

    /// The same drawing under another name, which may depend on more than its files.
    pub fn alias(self: &Arc<Self>, more: Option<Asset>, follows_text: bool) -> Self {
        let frame = Frame { items: vec![Item::Art(self.clone(), Transform::identity())] };
        let assets = self.assets.iter().cloned().chain(more).collect();
        Self {
            assets,
            follows_text,
            ..Self::new(self.width, self.height, ArtContent::Vector(frame))
        }
    }

    /// Whether its units are pixels: it is a picture, perhaps turned upright or named as an icon.
    pub fn is_pixels(&self) -> bool {
        match &self.content {
            ArtContent::Picture(_) => true,
            ArtContent::Vector(frame) => {
                matches!(&frame.items[..], [Item::Art(art, _)] if art.is_pixels())
            }
            ArtContent::Effects(_) => false,
        }
    }
}

/// Values that are each made once, by whichever thread asks first.
struct Shelf<K>(Mutex<HashMap<K, Arc<OnceLock<Loaded>>>>);

type Loaded = Result<Arc<Art>, Diagnostic>;

impl<K: Hash + Eq> Shelf<K> {
    /// The shelf is not locked during `load`, so that other art can be loaded meanwhile.
    fn get(&self, key: K, load: impl FnOnce() -> Loaded) -> Loaded {
        let place =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        place.get_or_init(load).clone()
    }
}

pub struct Gallery<'a> {
    project: &'a Project,
    files: Shelf<PathBuf>,
    /// By the address of its SVG.
    emoji: Shelf<usize>,
    icons: Shelf<String>,
}

impl<'a> Gallery<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            files: Shelf(Mutex::default()),
            emoji: Shelf(Mutex::default()),
            icons: Shelf(Mutex::default()),
        }
    }

    /// `written` is a path as the user wrote it, in a file in `folder`.
    pub fn file(&self, folder: &Path, written: &str, fonts: &FontLibrary) -> Loaded {
        let (project, path) = (self.project, resolve(folder, written));
        let load = || {
            let (bytes, name) = (project.bytes(&path)?, project.name(&path));
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if ending == "svg" || ending == "svgz" {
                let (tree, assets) = svg::parse(&bytes, &path, project, fonts)?;
                Ok(Arc::new(Art { assets, ..vector::art(tree, &name)? }))
            } else {
                let assets = vec![Asset::new(&path, &bytes)];
                Ok(Arc::new(Art { assets, ..Picture::decode(bytes, &name, true)? }))
            }
        };
        self.files.get(path.clone(), load).map_err(|error| {
            if project.exists(&path) || !project.exists(&resolve(Path::new(""), written)) {
                return error;
            }
            let remedy = format!(
                "a path starts from the file that it is written in; did you mean `../{written}`?"
            );
            Diagnostic::error(format!("there is no file `{}`", project.name(&path)), remedy)
        })
    }

    /// `svg` comes from `emoji_svg`.
    pub fn emoji(&self, svg: &'static str) -> Loaded {
        self.emoji.get(svg.as_ptr().addr(), || {
            let tree =
                usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default());
            vector::art(tree.map_err(|error| svg::unreadable("emoji", &error))?, "emoji")
                .map(Arc::new)
        })
    }

    /// Art that is made from other art, under a name.
    pub fn icon(&self, name: &str, make: impl FnOnce() -> Loaded) -> Loaded {
        self.icons.get(name.into(), make)
    }
}
