//! Finds fonts by family: in the project's `fonts/`, then the bundled, then the installed.

use std::sync::Arc;

use fontdb::{Database, FaceInfo, Source};
use indexmap::IndexMap;
use skrifa::MetadataProvider;
use skrifa::raw::TableProvider;
use usvg::FontData;

use crate::base::{Diagnostic, Diagnostics, Memo, ProjectPath, closest};
use crate::files::Project;
use crate::scene::{Asset, Font, Id};
use crate::world::{FontFile, World};

pub const DEFAULT_FAMILY: &str = "Noto Sans";
const CJK_FAMILY: &str = "Noto Sans SC";
const WEIGHT: [u8; 4] = *b"wght";

#[derive(Clone)]
struct Face {
    /// Every name of its family, in any language.
    aliases: Vec<String>,
    weight: u16,
    /// How far it is from normal width.
    stretch: u16,
    is_italic: bool,
    /// Itself, or for a variable font its instances: regular, bold, italic and bold italic.
    styles: [Arc<Font>; 4],
}

/// Which fonts a character wants.
#[derive(Clone, Copy)]
pub struct FontStyle {
    pub bold: bool,
    pub italic: bool,
    pub chinese: bool,
}

/// A font, and what must be faked because it lacks the style that was asked for.
#[derive(Clone)]
pub struct Choice {
    pub font: Arc<Font>,
    pub embolden: bool,
    pub slant: bool,
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        (self.font.id, self.embolden, self.slant) == (other.font.id, other.embolden, other.slant)
    }
}

pub struct FontLibrary<'w> {
    world: &'w dyn World,
    /// The bundled faces, then the project's: the order in which they are asked for a character.
    local: Vec<Face>,
    /// Asked only for a family that is not local, and never used as a fallback.
    installed: Memo<String, Vec<Face>>,
}

impl<'w> FontLibrary<'w> {
    pub fn new(project: &Project<'w>, diagnostics: &mut Diagnostics) -> Self {
        let world = project.world;
        let mut local: Vec<Face> =
            world.fonts().into_iter().flat_map(|file| faces_in(file, |_| None)).collect();
        let is_own_font = |path: &ProjectPath| {
            ["ttf", "otf", "ttc", "otc"].contains(&path.ending().as_str())
                && !path.as_str().starts_with("fonts/builtin/")
        };
        let paths = diagnostics.keep(project.list(&ProjectPath::new("fonts"))).unwrap_or_default();
        for path in paths.into_iter().filter(is_own_font) {
            let Some(bytes) = diagnostics.keep(project.bytes(&path)) else { continue };
            let asset = Asset::file(&path, &bytes);
            let faces = faces_in(Arc::new(bytes), |_| Some(asset.clone()));
            if faces.is_empty() {
                let message =
                    format!("`{}` is damaged, or is no font with outlines", project.name(&path));
                diagnostics.push(Diagnostic::error(
                    message,
                    "replace it with a whole TTF or OTF file, or remove it",
                ));
            }
            local.extend(faces);
        }
        Self { world, local, installed: Memo::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.local.is_empty()
    }

    /// The fonts to try for a character, in order: the `named` families, the Chinese one if that is
    /// asked for, then all the local ones. In each, the upright regular backs up the wanted style.
    pub fn choices(
        &self,
        named: &[String],
        FontStyle { bold, italic, chinese }: FontStyle,
    ) -> Vec<Choice> {
        let mut families: Vec<Vec<Face>> =
            named.iter().flat_map(|name| self.family(name)).collect();
        let mut local: IndexMap<(bool, &str), Vec<Face>> = IndexMap::new();
        for face in &self.local {
            local.entry((face.is_bundled(), face.family())).or_default().push(face.clone());
        }
        families.extend(local.get(&(true, CJK_FAMILY)).filter(|_| chinese).cloned());
        families.extend(local.into_values());
        let mut choices = Vec::new();
        for family in families {
            let faces = [
                nearest(&family, if bold { 700 } else { 400 }, italic),
                nearest(&family, 400, false),
            ];
            for choice in faces.into_iter().flatten().map(|face| face.choice(bold, italic)) {
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
        }
        choices
    }

    pub fn check_family(&self, name: &str) -> Result<(), Diagnostic> {
        self.family(name).map(drop)
    }

    /// All the faces of a family; never none.
    fn family(&self, name: &str) -> Result<Vec<Face>, Diagnostic> {
        let local = |is_bundled: bool| {
            let faces = self.local.iter().filter(|face| face.is_bundled() == is_bundled);
            faces.filter(|face| face.is_called(name)).cloned().collect()
        };
        let places: [&dyn Fn() -> Vec<Face>; 3] =
            [&|| local(false), &|| local(true), &|| self.installed_family(name)];
        places
            .iter()
            .map(|faces| faces())
            .find(|faces| !faces.is_empty())
            .ok_or_else(|| self.missing(name))
    }

    fn installed_family(&self, name: &str) -> Vec<Face> {
        self.installed.get(name.to_lowercase(), || {
            let asset = |info: &FaceInfo| Some(Asset::InstalledFont(info.post_script_name.clone()));
            let faces =
                self.world.installed_fonts(name).into_iter().flat_map(|file| faces_in(file, asset));
            let mut faces: Vec<Face> = faces.filter(|face| face.is_called(name)).collect();
            faces.sort_by(|a, b| a.styles[0].name.cmp(&b.styles[0].name));
            faces
        })
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let mut local: Vec<&str> = self.local.iter().map(Face::family).collect();
        local.dedup();
        let installed = self.world.installed_families();
        let remedy = match closest(
            name,
            local.iter().copied().chain(installed.iter().map(String::as_str)),
        ) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => format!(
                "put its file in fonts/ and name its family, or use one of: {}",
                local.join(", ")
            ),
        };
        Diagnostic::error(format!("there is no font `{name}`"), remedy)
    }

    pub fn face(&self, family: &str, weight: u16, is_italic: bool) -> Result<FontData, Diagnostic> {
        let faces = self.family(family)?;
        nearest(&faces, weight, is_italic)
            .map(|face| face.styles[0].data.clone())
            .ok_or_else(|| self.missing(family))
    }

    /// The local face nearest in weight that has the character.
    pub fn face_with(&self, c: char, weight: u16) -> Option<FontData> {
        let faces = self.local.iter().filter(|face| {
            face.styles[0].tables().is_some_and(|font| font.charmap().map(c).is_some())
        });
        faces
            .min_by_key(|face| face.weight.abs_diff(weight))
            .map(|face| face.styles[0].data.clone())
    }
}

fn nearest(family: &[Face], weight: u16, is_italic: bool) -> Option<&Face> {
    family.iter().min_by_key(|face| {
        let off_weight = if face.varies(WEIGHT) { 0 } else { face.weight.abs_diff(weight) };
        (face.stretch, face.is_italic != is_italic, off_weight)
    })
}

impl Face {
    fn new(info: &FaceInfo, bytes: FontFile, asset: Option<Asset>) -> Option<Self> {
        // A cut-off file still has its names, and would print blanks.
        let font = skrifa::FontRef::from_index((*bytes).as_ref(), info.index).ok()?;
        let is_whole = font
            .table_directory()
            .table_records()
            .iter()
            .all(|table| font.table_data(table.tag()).is_some());
        let has_outlines = font.outline_glyphs().format().is_some() && font.hmtx().is_ok();
        let aliases: Vec<String> = info.families.iter().map(|(family, _)| family.clone()).collect();
        let instance = |weight: f32, lean: f32| {
            let settings = [(WEIGHT, weight), (*b"ital", lean), (*b"slnt", lean * -14.0)];
            let is_axis =
                |(tag, _): &([u8; 4], f32)| font.axes().get_by_tag(skrifa::Tag::new(tag)).is_some();
            let variations = settings
                .into_iter()
                .filter(|(tag, _)| lean > 0.0 || *tag == WEIGHT)
                .filter(is_axis)
                .collect();
            let data = FontData { data: bytes.clone(), index: info.index };
            Arc::new(Font {
                id: Id::default(),
                name: info.post_script_name.clone(),
                data,
                asset: asset.clone(),
                variations,
            })
        };
        let mut styles = [(400.0, 0.0), (700.0, 0.0), (400.0, 1.0), (700.0, 1.0)]
            .map(|(weight, lean)| instance(weight, lean));
        for index in 1..styles.len() {
            if let Some(same) =
                styles[..index].iter().find(|other| other.variations == styles[index].variations)
            {
                styles[index] = same.clone();
            }
        }
        (is_whole && has_outlines && !aliases.is_empty()).then_some(Self {
            aliases,
            weight: info.weight.0,
            stretch: info.stretch.to_number().abs_diff(fontdb::Stretch::Normal.to_number()),
            is_italic: info.style != fontdb::Style::Normal,
            styles,
        })
    }

    fn family(&self) -> &str {
        &self.aliases[0]
    }

    fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name))
    }

    fn is_bundled(&self) -> bool {
        self.styles[0].asset.is_none()
    }

    fn varies(&self, axis: [u8; 4]) -> bool {
        self.styles[3].variations.iter().any(|(tag, _)| *tag == axis)
    }

    fn choice(&self, bold: bool, italic: bool) -> Choice {
        Choice {
            font: self.styles[usize::from(bold) + 2 * usize::from(italic)].clone(),
            embolden: bold && self.weight < 600 && !self.varies(WEIGHT),
            slant: italic && !self.is_italic && !self.varies(*b"ital") && !self.varies(*b"slnt"),
        }
    }
}

fn faces_in(data: FontFile, asset: impl Fn(&FaceInfo) -> Option<Asset>) -> Vec<Face> {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(data.clone()));
    database.faces().filter_map(|info| Face::new(info, data.clone(), asset(info))).collect()
}

pub fn missing_character(cluster: &str) -> Diagnostic {
    let codes: Vec<String> = cluster.chars().map(|c| format!("U+{:04X}", u32::from(c))).collect();
    Diagnostic::error(
        format!("no font has the character `{cluster}` ({})", codes.join(" ")),
        "put a font that has it in fonts/, name a system font with `font`, or use another character",
    )
}
