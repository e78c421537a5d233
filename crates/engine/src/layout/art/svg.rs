//! Parses an SVG file. usvg skips what it cannot find, so its look-ups go through us.

use std::io::Read;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use flate2::read::GzDecoder;

use usvg::{
    FontData, FontFamily, FontKey, FontResolver, ImageHrefResolver, ImageKind, Options, Resolvers,
    Tree,
};

use super::picture;
use crate::base::{Diagnostic, ProjectPath};
use crate::files::{Project, size_limit, svg_digest};
use crate::layout::fonts::{DEFAULT_FAMILY, FontLibrary, missing_character};
use crate::scene::Asset;

/// Gives the files that went into it too.
pub fn parse(
    bytes: &[u8],
    path: &ProjectPath,
    project: &Project,
    fonts: &FontLibrary,
) -> Result<(Tree, Vec<Asset>), Diagnostic> {
    let name = project.name(path);
    let assets = Mutex::new(vec![asset(path, bytes, true)]);
    let mut unpacked = Vec::new();
    let is_packed = bytes.starts_with(b"\x1f\x8b");
    if is_packed
        && GzDecoder::new(bytes).take(size_limit(path) + 1).read_to_end(&mut unpacked).is_err()
    {
        return Err(unreadable(&name, &usvg::Error::MalformedGZip));
    }
    let bytes = if is_packed { &unpacked } else { bytes };
    project.check_size(path, bytes)?;
    refuse_unsupported(bytes, false).map_err(|error| error.within(&name))?;
    let problem = OnceLock::new();
    let checked = |bytes: Vec<u8>, name: &str, options: &Options, resolvers: &Resolvers| {
        let kind = match image::guess_format(&bytes) {
            Ok(image::ImageFormat::Jpeg) => ImageKind::JPEG,
            Ok(_) => ImageKind::PNG,
            // usvg would unpack it without any limit.
            Err(_) if bytes.starts_with(b"\x1f\x8b") => {
                return Err(Diagnostic::error(
                    format!("`{name}` is compressed"),
                    "save it again as plain SVG",
                ));
            }
            Err(_) => {
                refuse_unsupported(&bytes, true).map_err(|error| error.within(name))?;
                let tree = Tree::from_data_nested(&bytes, options, resolvers);
                return tree.map(ImageKind::SVG).map_err(|error| unreadable(name, &error));
            }
        };
        picture::load(bytes.clone(), name, false).map(|_| kind(Arc::new(bytes)))
    };
    let keep =
        |result: Result<ImageKind, Diagnostic>| result.map_err(|error| problem.set(error)).ok();
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, data, options, resolvers| {
            keep(checked(data.to_vec(), &name, options, resolvers))
        }),
        resolve_string: Box::new(|href, options, resolvers| {
            let href = percent_encoding::percent_decode_str(href).decode_utf8_lossy();
            if href.contains("://") {
                let message = format!("a picture is at `{href}`, and cropmark fetches nothing");
                return keep(Err(Diagnostic::error(
                    message,
                    "save it in the game's folder, and link to that",
                )));
            }
            let linked = path.folder().join(&href);
            keep(project.bytes(&linked).and_then(|bytes| {
                assets.lock().unwrap_or_else(PoisonError::into_inner).push(asset(
                    &linked,
                    &bytes,
                    image::guess_format(&bytes).is_err(),
                ));
                checked(bytes, &project.name(&linked), options, resolvers)
            }))
        }),
    };
    let font = SvgFonts { library: fonts, faces: Mutex::default(), problem: &problem };
    let options = Options { font_family: DEFAULT_FAMILY.into(), ..Options::default() };
    let tree = Tree::from_data(bytes, &options, &Resolvers { image_href, font: &font });
    match problem.get() {
        Some(error) => Err(error.clone().within(&name)),
        None => {
            let tree = tree.map_err(|error| unreadable(&name, &error))?;
            Ok((tree, assets.into_inner().unwrap_or_else(PoisonError::into_inner)))
        }
    }
}

fn asset(path: &ProjectPath, bytes: &[u8], is_svg: bool) -> Asset {
    if is_svg {
        Asset::File { path: path.to_string(), digest: svg_digest(bytes) }
    } else {
        Asset::file(path, bytes)
    }
}

/// Finds what usvg would leave out without a word.
fn refuse_unsupported(bytes: &[u8], is_nested: bool) -> Result<(), Diagnostic> {
    let options = usvg::roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let text = String::from_utf8_lossy(bytes);
    let Ok(document) = usvg::roxmltree::Document::parse_with_options(&text, options) else {
        return Ok(());
    };
    for node in document.descendants() {
        let link =
            node.attributes().find(|attribute| attribute.name() == "href").map(|href| href.value());
        let has_text = || {
            node.descendants().any(|node| {
                node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty())
            })
        };
        let has_fallback = node.parent().is_some_and(|parent| parent.has_tag_name("switch"));
        match (node.tag_name().name(), link) {
            (tag @ ("flowRoot" | "foreignObject"), _) if has_text() && !has_fallback => {
                let remedy =
                    "convert that text to paths, or to plain SVG text, in your drawing program";
                return Err(Diagnostic::error(
                    format!("the text in <{tag}> cannot be printed"),
                    remedy,
                ));
            }
            ("image", Some(link)) if is_nested && !link.starts_with("data:") => {
                let message = format!("an SVG within another cannot link to `{link}`");
                return Err(Diagnostic::error(
                    message,
                    "embed that picture, or link to it from the outer file",
                ));
            }
            ("use", Some(link)) if !link.starts_with('#') => {
                return Err(Diagnostic::error(
                    format!("<use> refers to another file, `{link}`"),
                    "copy that drawing into this file",
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn unreadable(name: &str, error: &usvg::Error) -> Diagnostic {
    Diagnostic::error(
        format!("cannot read the SVG `{name}`: {error}"),
        "save it again as plain SVG",
    )
}

struct SvgFonts<'a> {
    library: &'a FontLibrary<'a>,
    /// A key is an index in here.
    faces: Mutex<Vec<FontData>>,
    problem: &'a OnceLock<Diagnostic>,
}

impl SvgFonts<'_> {
    fn key(&self, face: Result<FontData, Diagnostic>) -> Option<FontKey> {
        let face = face.map_err(|error| self.problem.set(error)).ok()?;
        let mut faces = self.faces.lock().ok()?;
        let index = faces
            .iter()
            .position(|known| Arc::ptr_eq(&known.data, &face.data) && known.index == face.index)
            .unwrap_or_else(|| {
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
                _ => DEFAULT_FAMILY,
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
        self.faces.lock().ok()?.get(key.0 as usize).cloned()
    }
}
