//! Parses an SVG file. usvg skips what it cannot find, so its look-ups go through us.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use usvg::{
    FontData, FontFamily, FontKey, FontResolver, ImageHrefResolver, ImageKind, Options, Resolvers,
    Tree,
};

use super::{Picture, resolve};
use crate::base::Diagnostic;
use crate::files::Project;
use crate::layout::text::{FontLibrary, missing_character};

pub fn parse(
    bytes: &[u8],
    path: &Path,
    project: &Project,
    fonts: &FontLibrary,
) -> Result<Tree, Diagnostic> {
    let name = project.name(path);
    let problem = OnceLock::new();
    let checked = |bytes: Vec<u8>, name: &str, options: &Options, resolvers: &Resolvers| {
        let kind = match image::guess_format(&bytes) {
            Ok(image::ImageFormat::Jpeg) => ImageKind::JPEG,
            Ok(_) => ImageKind::PNG,
            Err(_) => {
                let tree = Tree::from_data_nested(&bytes, options, resolvers);
                return tree.map(ImageKind::SVG).map_err(|error| unreadable(name, &error));
            }
        };
        Picture::decode(bytes.clone(), name, false).map(|_| kind(Arc::new(bytes)))
    };
    let keep =
        |result: Result<ImageKind, Diagnostic>| result.map_err(|error| problem.set(error)).ok();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, data, options, resolvers| {
            keep(checked(data.to_vec(), &name, options, resolvers))
        }),
        resolve_string: Box::new(|href, options, resolvers| {
            let href = percent_encoding::percent_decode_str(href).decode_utf8_lossy();
            let linked = resolve(path.parent().unwrap_or(path), &href);
            keep(
                project
                    .bytes(&linked)
                    .and_then(|bytes| checked(bytes, &project.name(&linked), options, resolvers)),
            )
        }),
    };
    let font = SvgFonts { library: fonts, faces: Mutex::default(), problem: &problem };
    let options = Options { font_family: FontLibrary::DEFAULT_FAMILY.into(), ..Options::default() };
    let tree = Tree::from_data(bytes, &options, &Resolvers { image_href, font: &font });
    match problem.get() {
        Some(error) => Err(error.clone().within(&name)),
        None => tree.map_err(|error| unreadable(&name, &error)),
    }
}

pub fn unreadable(name: &str, error: &usvg::Error) -> Diagnostic {
    Diagnostic::error(
        format!("cannot read the SVG `{name}`: {error}"),
        "save it again as plain SVG",
    )
}

struct SvgFonts<'a> {
    library: &'a FontLibrary,
    /// A key is an index in here.
    faces: Mutex<Vec<parley::FontData>>,
    problem: &'a OnceLock<Diagnostic>,
}

impl SvgFonts<'_> {
    fn key(&self, face: Result<parley::FontData, Diagnostic>) -> Option<FontKey> {
        let face = face.map_err(|error| self.problem.set(error)).ok()?;
        let mut faces = self.faces.lock().ok()?;
        let index = faces.iter().position(|known| *known == face).unwrap_or_else(|| {
            faces.push(face);
            faces.len() - 1
        });
        Some(FontKey(index as u64))
    }
}

impl FontResolver for SvgFonts<'_> {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let faces = font.families().iter().map(|family| {
            let name = match family {
                FontFamily::Named(name) => name,
                _ => FontLibrary::DEFAULT_FAMILY,
            };
            self.library.face(name, font.weight(), font.style() != usvg::FontStyle::Normal)
        });
        self.key(faces.reduce(|first, next| first.or(next))?)
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        self.key(
            self.library
                .face_with(c, font.weight())
                .ok_or_else(|| missing_character(&c.to_string())),
        )
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = self.faces.lock().ok()?.get(key.0 as usize)?.clone();
        Some(FontData::new(face.data, face.index))
    }
}
