//! The fonts and art that all threads share.

use std::sync::Arc;

use super::{picture, svg, vector};
use crate::base::{Diagnostic, Memo, ProjectPath};
use crate::files::Project;
use crate::game::Icon;
use crate::layout::fonts::FontLibrary;
use crate::scene::{Art, Asset};
use crate::tr;

pub type Loaded = Result<Arc<Art>, Diagnostic>;

pub struct Resources<'a> {
    pub project: &'a Project<'a>,
    pub fonts: FontLibrary<'a>,
    pub(super) declared_icons: &'a [Icon],
    pub(super) icons: Memo<String, Loaded>,
    files: Memo<ProjectPath, Loaded>,
    emoji: Memo<&'static str, Loaded>,
}

impl<'a> Resources<'a> {
    pub fn new(project: &'a Project, fonts: FontLibrary<'a>, declared_icons: &'a [Icon]) -> Self {
        let (icons, files, emoji) = Default::default();
        Self { project, fonts, declared_icons, icons, files, emoji }
    }

    /// `written` is a path as the user wrote it, in a file in `folder`.
    pub fn file(&self, folder: &ProjectPath, written: &str) -> Loaded {
        let (project, path) = (self.project, folder.join(written));
        let load = || {
            let (bytes, name) = (project.bytes(&path)?, project.name(&path));
            if ["svg", "svgz"].contains(&path.ending().as_str()) && !picture::is_picture(&bytes) {
                return svg::load(&bytes, &path, project, &self.fonts).map(Arc::new);
            }
            let assets = vec![Asset::file(&path, &bytes)];
            Ok(Arc::new(picture::load(&bytes, &name)?.made_from(assets)))
        };
        self.files.get(path.clone(), load).map_err(|error| {
            if project.exists(&path) || !project.exists(&ProjectPath::new(written)) {
                return error;
            }
            let remedy = tr!(
                "a path starts from the file that it is written in; did you mean `../{written}`?",
                written
            );
            Diagnostic::error(tr!("there is no file `{name}`", name = project.name(&path)), remedy)
        })
    }

    /// `svg` comes from `emoji_svg`.
    pub fn emoji(&self, svg: &'static str) -> Loaded {
        self.emoji.get(svg, || {
            let tree =
                usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default());
            vector::art(tree.map_err(Diagnostic::fault)?, "emoji", &[]).map(Arc::new)
        })
    }
}
