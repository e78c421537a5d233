//! Artwork: SVG files, photographs and emoji. Each is loaded once, however often it is placed.

mod emoji;
mod picture;
mod svg;
mod vector;

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use emoji::{Presentation, emoji_svg, presentation};
pub use picture::Picture;

use super::frame::Frame;
use super::text::FontLibrary;
use crate::base::Diagnostic;
use crate::files::Project;

/// Endings that mark a value as a file name, even those that we then refuse to read.
const PICTURE_ENDINGS: [&str; 13] = [
    "svg", "png", "jpg", "jpeg", "svgz", "gif", "webp", "bmp", "tif", "tiff", "pdf", "heic", "avif",
];

/// A drawing that spans (0, 0) to (`width`, `height`) in its own units.
pub struct Art {
    pub width: f32,
    pub height: f32,
    pub content: ArtContent,
}

pub enum ArtContent {
    Vector(Frame),
    Picture(Picture),
    /// An SVG with filters, masks or patterns, which is rasterised at the size that it prints.
    Effects(Box<usvg::Tree>),
}

pub fn is_picture_path(text: &str) -> bool {
    let ending = Path::new(text).extension().unwrap_or_default();
    PICTURE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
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
        let path = resolve(folder, path);
        let project = self.project;
        let load = |path: &PathBuf| {
            let bytes = project.bytes(path)?;
            let name = project.name(path);
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if ending == "svg" || ending == "svgz" {
                vector::art(svg::parse(&bytes, path, project, fonts)?, &name).map(Arc::new)
            } else {
                Picture::decode(bytes, &name, true).map(Arc::new)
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

/// One spelling for each file, so that it is stored once. Backslashes work on every system.
fn resolve(folder: &Path, path: &str) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in folder.join(path.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => drop(resolved.pop()),
            part => resolved.push(part),
        }
    }
    resolved
}
