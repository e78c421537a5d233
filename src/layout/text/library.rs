//! Finds fonts by family: in the project's `fonts/`, then the binary, then the system.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use fontdb::{Database, FaceInfo, Source};
use parley::FontData;
use parley::fontique::Blob;
use skrifa::MetadataProvider;
use skrifa::raw::TableProvider;

use crate::base::{Diagnostic, Diagnostics, closest};
use crate::files::{Asset, BUNDLED_FONTS, Project};

#[derive(Clone)]
pub struct Face {
    pub family: String,
    pub name: String,
    pub data: FontData,
    /// `None` for a bundled face.
    pub asset: Option<Asset>,
    /// Every name of its family, in any language.
    aliases: Vec<String>,
    weight: u16,
    is_italic: bool,
}

pub struct FontLibrary {
    /// The bundled faces, then the project's: the order in which they are asked for a character.
    local: Vec<Face>,
    /// Scanned only for a family that is not local, and never used as a fallback.
    system: OnceLock<Database>,
    from_system: Mutex<HashMap<String, Vec<Face>>>,
}

impl FontLibrary {
    pub const DEFAULT_FAMILY: &str = "Noto Sans";
    pub const CJK_FAMILY: &str = "Noto Sans SC";

    pub fn new(project: &Project, diagnostics: &mut Diagnostics) -> Self {
        let bundled = BUNDLED_FONTS.iter().flat_map(|&data| faces_in(Arc::new(data), None));
        let mut local: Vec<Face> = bundled.collect();
        for path in project.list(Path::new("fonts")) {
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();

            if ["ttf", "otf", "ttc", "otc"].iter().all(|known| ending != *known)
                || path.starts_with("fonts/builtin")
            {
                continue;
            }
            let Some(bytes) = diagnostics.keep(project.bytes(&path)) else { continue };
            let asset = Asset::new(&path, &bytes);
            let faces = faces_in(Arc::new(bytes), Some(asset));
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
        Self { local, system: OnceLock::new(), from_system: Mutex::default() }
    }

    pub fn local_faces(&self) -> &[Face] {
        &self.local
    }

    /// All the faces of a family; never none.
    pub fn family(&self, name: &str) -> Result<Vec<Face>, Diagnostic> {
        let local = |is_bundled: bool| {
            let faces = self.local.iter().filter(|face| face.asset.is_none() == is_bundled);
            faces
                .filter(|face| face.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name)))
                .cloned()
                .collect()
        };
        let places: [&dyn Fn() -> Vec<Face>; 3] =
            [&|| local(false), &|| local(true), &|| self.system_family(name)];
        places
            .iter()
            .map(|faces| faces())
            .find(|faces| !faces.is_empty())
            .ok_or_else(|| self.missing(name))
    }

    fn system_family(&self, name: &str) -> Vec<Face> {
        let system = self.system.get_or_init(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        let load = || {
            let is_named = |info: &&FaceInfo| {
                info.families.iter().any(|(family, _)| family.eq_ignore_ascii_case(name))
            };
            let mut faces: Vec<Face> = (system.faces().filter(is_named))
                .filter_map(|info| {
                    let bytes = system.with_face_data(info.id, |bytes, _| bytes.to_vec())?;
                    // By name only, since each machine has its own version of it.
                    let asset =
                        Asset { path: info.post_script_name.clone(), digest: "installed".into() };
                    Face::new(info, &Blob::from(bytes), Some(asset))
                })
                .collect();
            faces.sort_by(|a, b| a.name.cmp(&b.name));
            faces
        };
        let cache = self.from_system.lock();
        cache
            .map(|mut cache| cache.entry(name.to_lowercase()).or_insert_with(load).clone())
            .unwrap_or_default()
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let mut local: Vec<&str> = self.local.iter().map(|face| face.family.as_str()).collect();
        local.dedup();
        let system =
            self.system.get().into_iter().flat_map(Database::faces).flat_map(|info| &info.families);
        let remedy = match closest(
            name,
            local.iter().copied().chain(system.map(|(family, _)| family.as_str())),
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
        let faces = self.family(family)?.into_iter();
        let nearest =
            faces.min_by_key(|face| (face.is_italic != is_italic, face.weight.abs_diff(weight)));
        nearest.map(|face| face.data).ok_or_else(|| self.missing(family))
    }

    /// The local face nearest in weight that has the character.
    pub fn face_with(&self, c: char, weight: u16) -> Option<FontData> {
        let faces = self.local.iter().filter(|face| {
            let font = skrifa::FontRef::from_index(face.data.data.data(), face.data.index);
            font.is_ok_and(|font| font.charmap().map(c).is_some())
        });
        faces.min_by_key(|face| face.weight.abs_diff(weight)).map(|face| face.data.clone())
    }
}

impl Face {
    fn new(info: &FaceInfo, blob: &Blob<u8>, asset: Option<Asset>) -> Option<Self> {
        // A cut-off file still has its names, and would print blanks.
        let font = skrifa::FontRef::from_index(blob.data(), info.index).ok()?;
        let is_whole = font
            .table_directory()
            .table_records()
            .iter()
            .all(|table| font.table_data(table.tag()).is_some());
        let has_outlines = font.outline_glyphs().format().is_some() && font.hmtx().is_ok();
        let aliases: Vec<String> = info.families.iter().map(|(family, _)| family.clone()).collect();
        (is_whole && has_outlines).then_some(Self {
            family: aliases.first()?.clone(),
            name: info.post_script_name.clone(),
            data: FontData::new(blob.clone(), info.index),
            asset,
            aliases,
            weight: info.weight.0,
            is_italic: info.style != fontdb::Style::Normal,
        })
    }
}

fn faces_in(data: Arc<dyn AsRef<[u8]> + Send + Sync>, asset: Option<Asset>) -> Vec<Face> {
    let mut database = Database::new();
    database.load_font_source(Source::Binary(data.clone()));
    let blob = Blob::new(data);
    database.faces().filter_map(|info| Face::new(info, &blob, asset.clone())).collect()
}
