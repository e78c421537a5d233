//! Reads a world's files: within limits, and under any spelling that some system would accept.

use std::sync::Arc;

use encoding_rs::UTF_8;

use super::Table;
use crate::base::{Diagnostic, Diagnostics, Memo, ProjectPath, Source, Span, closest, folded};
use crate::icons::is_game_icon;
use crate::tr;
use crate::world::World;

pub const GAME_FILE: &str = "cards.toml";
const MB: u64 = 1_000_000;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// Endings that mark a value as a file name, even those that we then refuse to read.
const PICTURE_ENDINGS: [&str; 18] = [
    "svg", "png", "jpg", "jpeg", "jfif", "webp", "svgz", "gif", "bmp", "tif", "tiff", "pdf",
    "heic", "heif", "avif", "jxl", "psd", "xcf",
];

/// A folder's names as the world spells them, each after its `folded` form.
type Listing = Result<Arc<Vec<(String, String)>>, Diagnostic>;

/// A game file and the folder around it.
pub struct Project<'w> {
    pub world: &'w dyn World,
    pub game_file: ProjectPath,
    listings: Memo<String, Listing>,
}

impl<'w> Project<'w> {
    pub fn new(world: &'w dyn World, game_file: &str) -> Self {
        Self { world, game_file: ProjectPath::new(game_file), listings: Memo::default() }
    }

    /// The game file's name, unless it is the usual one.
    pub fn unusual_game_file(&self) -> Option<String> {
        Some(self.real_name(self.game_file.as_str())).filter(|name| name != GAME_FILE)
    }

    /// One spelling for all those that find this file.
    pub fn real_name(&self, path: &str) -> String {
        ProjectPath::new(&self.stored(&ProjectPath::new(path)).unwrap_or(path.into())).to_string()
    }

    pub fn game_document(&self) -> Result<Table, Diagnostics> {
        self.document(&self.game_file)
    }

    pub fn document(&self, path: &ProjectPath) -> Result<Table, Diagnostics> {
        Table::parse(&self.text(path)?)
    }

    /// UTF-8, or what its byte-order mark says.
    pub fn text(&self, path: &ProjectPath) -> Result<Arc<Source>, Diagnostic> {
        let bytes = self.bytes(path)?;
        let (text, encoding, malformed) = UTF_8.decode(&bytes);
        let source = Arc::new(Source { text: text.into_owned(), ..self.source(path) });
        let Some(offset) =
            source.text.find(if malformed { char::REPLACEMENT_CHARACTER } else { '\0' })
        else {
            return Ok(source);
        };
        let message = match malformed {
            true => tr!(
                "this file is not {encoding} text: some bytes cannot be decoded in that encoding",
                encoding = encoding.name()
            ),
            false => {
                tr!("this file has null bytes, as UTF-16 without a byte-order mark does").into()
            }
        };
        Err(Diagnostic::error(message, tr!("save it again as UTF-8"))
            .at(&Span::new(&source, offset..offset)))
    }

    pub(super) fn source(&self, path: &ProjectPath) -> Source {
        Source { name: self.name(path), folder: path.folder(), ..Source::default() }
    }

    pub fn name(&self, path: &ProjectPath) -> String {
        self.world.name(path.as_str())
    }

    /// A file that cannot be read is there, and reading it says what is wrong with it.
    pub fn exists(&self, path: &ProjectPath) -> bool {
        !matches!(self.read(path, 0), Ok(None))
    }

    pub fn bytes(&self, path: &ProjectPath) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.read(path, size_limit(path))?.ok_or_else(|| self.missing(path))?;
        if bytes.starts_with(LFS_POINTER) {
            let message =
                tr!("`{path}` is only a pointer to a file in Git LFS", path = self.name(path));
            return Err(Diagnostic::error(message, tr!("install Git LFS, and run `git lfs pull`")));
        }
        self.check_size(path, &bytes).map(|()| bytes)
    }

    pub fn check_size(&self, path: &ProjectPath, bytes: &[u8]) -> Result<(), Diagnostic> {
        if bytes.len() as u64 <= size_limit(path) {
            return Ok(());
        }
        let (name, limit) = (self.name(path), size_limit(path) / MB);
        let message = tr!(
            "`{name}` is larger than the limit of {limit} MB for its kind of file",
            name,
            limit
        );
        Err(Diagnostic::limit(message, tr!("make it smaller, or split it")))
    }

    fn read(&self, path: &ProjectPath, limit: u64) -> Result<Option<Vec<u8>>, Diagnostic> {
        let as_written = self.world.read(path.as_str(), limit);
        if matches!(as_written, Ok(Some(_))) {
            return as_written;
        }
        let stored = self.stored(path)?;
        if stored == path.as_str() { as_written } else { self.world.read(&stored, limit) }
    }

    pub fn is_folder(&self, path: &ProjectPath) -> bool {
        let around = self
            .stored(&path.folder())
            .and_then(|folder| self.listing(&folder))
            .unwrap_or_default();
        around.iter().any(|(key, name)| name.ends_with('/') && *key == folded(path.file_name()))
    }

    /// The files in and below `folder`, sorted, without the hidden ones that editors and macOS leave about.
    pub fn list(&self, folder: &ProjectPath) -> Result<Vec<ProjectPath>, Diagnostic> {
        let mut paths = Vec::new();
        for (_, name) in self.listing(&self.stored(folder)?)?.iter() {
            let path = folder.join(name);
            match name.ends_with('/') {
                _ if name.starts_with('.') || path.folder() != *folder => {}
                true => paths.extend(self.list(&path)?),
                false => paths.push(path),
            }
        }
        paths.sort_by(|a, b| a.as_str().split('/').cmp(b.as_str().split('/')));
        Ok(paths)
    }

    fn listing(&self, stored: &str) -> Listing {
        self.listings.get(stored.into(), || {
            let with_key = |name: String| (folded(name.trim_end_matches('/')), name);
            let mut names: Vec<_> = self.world.list(stored)?.into_iter().map(with_key).collect();
            names.sort();
            Ok(Arc::new(names))
        })
    }

    /// How the world spells a path. Windows and macOS ignore letter case, and a name that has been on
    /// a Mac may have its accents apart from their letters.
    pub fn stored(&self, path: &ProjectPath) -> Result<String, Diagnostic> {
        let mut parts: Vec<String> = Vec::new();
        for part in path.as_str().split('/') {
            let (key, names) = (folded(part), self.listing(&parts.join("/")).unwrap_or_default());
            let from = names.partition_point(|(other, _)| *other < key);
            let alike = names[from..].iter().take_while(|(other, _)| *other == key);
            let alike: Vec<&str> = alike.map(|(_, name)| name.trim_end_matches('/')).collect();
            let same = alike.iter().find(|name| ProjectPath::new(name).as_str() == part);
            parts.push(match (same, &alike[..]) {
                (Some(name), _) | (None, [name]) => (*name).into(),
                (None, []) => part.into(),
                (None, several) => {
                    let names = several.join(&format!("`{}`", tr!(" or ")));
                    let message = tr!("`{part}` could be `{names}`", part, names);
                    return Err(Diagnostic::error(
                        message,
                        tr!("rename one, since Windows and macOS cannot hold both"),
                    ));
                }
            });
        }
        Ok(parts.join("/"))
    }

    fn missing(&self, path: &ProjectPath) -> Diagnostic {
        let neighbours = self
            .stored(&path.folder())
            .and_then(|folder| self.listing(&folder))
            .unwrap_or_default();
        let remedy = match closest(
            path.file_name(),
            neighbours.iter().map(|(_, name)| name.trim_end_matches('/')),
        ) {
            Some(likely) => tr!("did you mean `{likely}`?", likely),
            None if *path == self.game_file => {
                tr!("name a game file, or a folder that holds a {game_file}", game_file = GAME_FILE)
            }
            None => tr!("put the file there, or correct the path").into(),
        };
        Diagnostic::error(tr!("there is no file `{path}`", path = self.name(path)), remedy)
    }
}

/// In bytes. Text costs far more memory than its size once it is parsed.
pub fn size_limit(path: &ProjectPath) -> u64 {
    match path.ending().as_str() {
        "toml" | "md" => 5 * MB,
        "csv" | "tsv" | "txt" | "svg" | "svgz" => 30 * MB,
        _ => 100 * MB,
    }
}

/// `gi:NAME` counts, since it may stand wherever a path does.
pub fn is_picture_path(text: &str) -> bool {
    is_game_icon(text)
        || text.rsplit_once('.').is_some_and(|(stem, ending)| {
            !stem.is_empty()
                && PICTURE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
        })
}
