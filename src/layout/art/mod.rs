//! Artwork: SVG files, photographs and emoji. Each is loaded once, however often it is placed.

mod emoji;
mod picture;
mod svg;
mod tint;
mod vector;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub use emoji::{Presentation, emoji_svg, presentation};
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

pub struct Gallery<'a> {
    project: &'a Project,
    files: HashMap<PathBuf, Result<Arc<Art>, Diagnostic>>,
    emoji: HashMap<*const u8, Arc<Art>>,
}

impl<'a> Gallery<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, files: HashMap::new(), emoji: HashMap::new() }
    }

    /// `path` is as the user wrote it, in a file in `folder`.
    pub fn file(
        &mut self,
        folder: &Path,
        path: &str,
        fonts: &FontLibrary,
    ) -> Result<Arc<Art>, Diagnostic> {
        let (written, path) = (path, resolve(folder, path));
        if folder != Path::new("")
            && !self.files.contains_key(&path)
            && self.project.bytes(&path).is_err()
            && self.project.bytes(Path::new(written)).is_ok()
        {
            let message = format!("there is no file `{}`", self.project.name(&path));
            let remedy = format!(
                "a path starts from the file that it is written in; did you mean `../{written}`?"
            );
            return Err(Diagnostic::error(message, remedy));
        }
        let project = self.project;
        let load = |path: &PathBuf| {
            let bytes = project.bytes(path)?;
            let name = project.name(path);
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if ending == "svg" || ending == "svgz" {
                let (tree, assets) = svg::parse(&bytes, path, project, fonts)?;
                Ok(Arc::new(Art { assets, ..vector::art(tree, &name)? }))
            } else {
                let assets = vec![Asset::new(path, &bytes)];
                Ok(Arc::new(Art { assets, ..Picture::decode(bytes, &name, true)? }))
            }
        };
        self.files.entry(path).or_insert_with_key(load).clone()
    }

    /// `svg` comes from `emoji_svg`.
    pub fn emoji(&mut self, svg: &'static str) -> Result<Arc<Art>, Diagnostic> {
        if let Some(art) = self.emoji.get(&svg.as_ptr()) {
            return Ok(art.clone());
        }
        let tree =
            usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default());
        let art = Arc::new(vector::art(
            tree.map_err(|error| svg::unreadable("emoji", &error))?,
            "emoji",
        )?);
        self.emoji.insert(svg.as_ptr(), art.clone());
        Ok(art)
    }
}
