//! Reads an SVG file. usvg skips or paints black what it cannot read, without telling its caller. So
//! it is only given what has been checked here, and its look-ups go through us.

mod colors;
pub mod design;
mod elements;
mod fonts;
mod mend;
mod pictures;
mod place;
mod plain;
mod properties;
mod selector;
mod style;
mod stylesheet;
mod syntax;
mod values;

use std::io::Read;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use flate2::read::GzDecoder;
use usvg::roxmltree::Document;
use usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::vector;
use crate::base::{Diagnostic, ProjectPath};
use crate::files::{Project, size_limit, svg_digest};
use crate::layout::fonts::{DEFAULT_FAMILY, FontLibrary};
use crate::scene::{Art, Asset};
use crate::tr;
use fonts::SvgFonts;
use place::{SvgFile, unreadable};
use plain::PlainSvg;

/// Reads one file, with all that it links to or embeds.
struct Reader<'r> {
    path: &'r ProjectPath,
    project: &'r Project<'r>,
    fonts: &'r FontLibrary<'r>,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    assets: Vec<Asset>,
    pictures: Vec<vector::Embedded>,
}

pub fn load(
    bytes: &[u8],
    path: &ProjectPath,
    project: &Project,
    fonts: &FontLibrary,
) -> Result<Art, Diagnostic> {
    let (name, mut unpacked) = (project.name(path), Vec::new());
    let reader = Reader { path, project, fonts, found: Mutex::default() };
    reader.found().assets.push(svg_asset(path, bytes));
    let is_packed = is_packed(bytes);
    if is_packed
        && GzDecoder::new(bytes).take(size_limit(path) + 1).read_to_end(&mut unpacked).is_err()
    {
        return Err(unreadable(
            &name,
            tr!("it cannot be unpacked"),
            tr!("save it again as plain SVG"),
        ));
    }
    let bytes = if is_packed { &unpacked } else { bytes };
    project.check_size(path, bytes)?;
    let tree = reader.tree(&SvgFile::decode(bytes, &name, None)?, 0)?;
    let Found { assets, pictures } = std::mem::take(&mut *reader.found());
    Ok(vector::art(tree, &name, &pictures)?.made_from(assets))
}

fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

fn svg_asset(path: &ProjectPath, bytes: &[u8]) -> Asset {
    Asset::File { path: path.to_string(), digest: svg_digest(bytes) }
}

impl Reader<'_> {
    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `depth` is the number of SVGs that this one is within.
    fn tree(&self, file: &SvgFile, depth: usize) -> Result<Tree, Diagnostic> {
        let document = file.document()?;
        self.parse(file, &document, &plain::plain_svg(&document, file, None)?, depth)
    }

    fn parse(
        &self,
        file: &SvgFile,
        document: &Document,
        plain: &PlainSvg,
        depth: usize,
    ) -> Result<Tree, Diagnostic> {
        let problem = OnceLock::new();
        let pictures = Vec::from_iter(plain.pictures.iter().map(|_| OnceLock::new()));
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|index, _, _| {
                let index: usize = index.parse().ok()?;
                let (address, at) = plain.pictures.get(index)?;
                let picture = pictures[index].get_or_init(|| self.picture(address, at, depth));
                picture.clone().map_err(|error| problem.set(error.within(file.name()).at(at))).ok()
            }),
        };
        let fonts = SvgFonts::new(self.fonts, file, plain, &problem);
        let options = Options { font_family: DEFAULT_FAMILY.into(), ..Options::default() };
        let tree = Tree::from_str(&plain.text, &options, &Resolvers { image_href, font: &fonts });
        problem.get().cloned().map_or(Ok(()), Err)?;
        let tree = tree.map_err(|error| {
            let (reason, remedy) = match error {
                usvg::Error::InvalidSize => {
                    (tr!("it has no size"), tr!("give it a `viewBox`, or a `width` and a `height`"))
                }
                _ => (
                    tr!("there are too many elements, or they lie too deep within each other"),
                    tr!("simplify it, or save the picture as PNG"),
                ),
            };
            unreadable(file.name(), reason, remedy).at(&file.tag(document.root_element()))
        })?;
        let used = fonts.used_in(&tree)?;
        self.found().assets.extend(used);
        Ok(tree)
    }
}
