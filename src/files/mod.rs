//! The one reader of a project's files.

mod builtin;
mod document;
mod fence;
mod git;
mod inputs;
pub mod spreadsheet;

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

pub use builtin::{BUNDLED_FONTS, builtin_template, builtin_template_names, builtin_template_text};
pub use document::{Data, Entry, Key, Table, overlay};
pub use fence::{check_size, is_within, read_limited, read_ordinary};
pub use inputs::Inputs;

use crate::base::{Diagnostic, Diagnostics, Source, Span, closest};
use git::Revision;

pub const GAME_FILE: &str = "cards.toml";

/// Endings that mark a value as a file name, even those that we then refuse to read.
const PICTURE_ENDINGS: [&str; 13] = [
    "svg", "png", "jpg", "jpeg", "svgz", "gif", "webp", "bmp", "tif", "tiff", "pdf", "heic", "avif",
];

/// A game file and the folder around it. Paths given to it are relative to that folder.
pub struct Project {
    folder: PathBuf,
    game_file: PathBuf,
    /// Outside the folder, what the user lets the project read.
    allowed: Vec<PathBuf>,
    /// Where to read from, if not the disk.
    revision: Option<Revision>,
    inputs: Mutex<Inputs>,
}

impl Project {
    /// `path` is a game file, or a folder that holds a `cards.toml`.
    pub fn new(path: &Path, allowed: &[PathBuf]) -> Self {
        let (folder, game_file) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder.into(), name.into()),
            _ => (path.into(), GAME_FILE.into()),
        };
        Self {
            folder,
            game_file,
            allowed: allowed.into(),
            revision: None,
            inputs: Mutex::default(),
        }
    }

    /// The same project, as it was at a git revision.
    pub fn at(&self, revision: &str) -> Result<Self, Diagnostic> {
        let revision = Some(Revision::find(&self.folder, revision)?);
        Ok(Self {
            folder: self.folder.clone(),
            game_file: self.game_file.clone(),
            allowed: self.allowed.clone(),
            revision,
            inputs: Mutex::default(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The game file's name, unless it is the usual one.
    pub fn unusual_game_file(&self) -> Option<String> {
        Some(self.game_file.to_string_lossy().into_owned()).filter(|name| name != GAME_FILE)
    }

    /// All that has been read or looked for so far.
    pub fn inputs(&self) -> MutexGuard<'_, Inputs> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn game_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        self.bytes(&self.game_file)
    }

    pub fn game_document(&self) -> Result<Table, Diagnostics> {
        self.document(&self.game_file)
    }

    pub fn document(&self, path: &Path) -> Result<Table, Diagnostics> {
        Table::parse(&self.text(path)?)
    }

    pub fn text(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        self.decoded(path, encoding_rs::UTF_8, "save it again as UTF-8")
    }

    /// A byte-order mark overrules `encoding`.
    fn decoded(
        &self,
        path: &Path,
        encoding: &'static encoding_rs::Encoding,
        remedy: &str,
    ) -> Result<Arc<Source>, Diagnostic> {
        let bytes = self.bytes(path)?;
        let (text, encoding, malformed) = encoding.decode(&bytes);
        let source = Arc::new(Source { text: text.into_owned(), ..self.source(path) });
        if malformed {
            let offset = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let message = format!(
                "this file is not {} text: some bytes cannot be decoded in that encoding",
                encoding.name()
            );
            return Err(Diagnostic::error(message, remedy).at(&Span::new(&source, offset)));
        }
        Ok(source)
    }

    fn source(&self, path: &Path) -> Source {
        Source {
            name: self.name(path),
            folder: path.parent().unwrap_or(path).to_owned(),
            ..Source::default()
        }
    }

    pub fn exists(&self, path: &Path) -> bool {
        let full = self.folder.join(path);
        // A link that leads outside is there, and reading it says what is wrong with it.
        if self.check_access(path).is_err() {
            return fence::stays_inside(path);
        }
        self.inputs().note(&full);
        full.exists()
    }

    fn check_access(&self, path: &Path) -> Result<(), Diagnostic> {
        let full = self.folder.join(path);
        // Looking a network path up would already reach out to its server.
        let own = Some(&self.folder).filter(|_| fence::stays_inside(path));
        if own.into_iter().chain(&self.allowed).any(|folder| is_within(&full, folder)) {
            return Ok(());
        }
        Err(Diagnostic::error(
            format!("`{}` leads outside the game's folder", self.name(path)),
            "copy the file in; or, if you trust this game, name the other folder with --allow-read",
        ))
    }

    /// The full path of a file or folder that we may write, since no link leads it elsewhere.
    pub fn writable(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        Some(self.folder.join(path)).filter(|full| is_within(full, &self.folder)).ok_or_else(|| {
            let message =
                format!("`{}` is a link that leads outside the game's folder", self.name(path));
            Diagnostic::error(
                message,
                "remove the link; or, for output, name the folder with --out",
            )
        })
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.check_access(path)?;
        // Git stores a link as its text, and may know nothing of a file outside the folder.
        let bytes = match (
            &self.revision,
            self.revision.as_ref().and_then(|_| fence::unlinked(&self.folder, path)),
        ) {
            (Some(revision), Some(inside)) => revision.read(&inside)?,
            (Some(revision), None) => revision.read(path).or_else(|_| self.read(path))?,
            (None, _) => self.read(path)?,
        };
        check_size(path, &self.name(path), bytes.len() as u64).map(|()| bytes)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.inputs().note(&self.folder.join(path));
        read_ordinary(&self.folder.join(path)).map_err(|error| {
            let name = self.name(path);
            if error.kind() == ErrorKind::NotFound {
                Diagnostic::error(
                    format!("there is no file `{name}`"),
                    self.remedy_for_missing(path),
                )
            } else {
                let message = format!("cannot read `{name}`: {error}");
                Diagnostic::error(message, "check that it is a file that you may read")
            }
        })
    }

    /// The files in and below `folder`, sorted. A folder that does not exist has none.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        self.check_access(folder)?;
        if let Some((revision, real)) =
            self.revision.as_ref().zip(fence::unlinked(&self.folder, folder))
        {
            let as_linked = |path: PathBuf| Some(folder.join(path.strip_prefix(&real).ok()?));
            return Ok(revision.list(&real).into_iter().filter_map(as_linked).collect());
        }
        let folder = self.folder.join(folder);
        self.inputs().note(&folder);
        let inside = |path: PathBuf| Some(path.strip_prefix(&self.folder).ok()?.to_owned());
        Ok(inputs::files_below(&folder).filter_map(inside).collect())
    }

    /// What messages call a file: its path from where the user stands.
    pub fn name(&self, path: &Path) -> String {
        let revision = self.revision.as_ref().map(|revision| format!("{}:", revision.name));
        format!("{}{}", revision.unwrap_or_default(), self.folder.join(path).display())
    }

    fn remedy_for_missing(&self, path: &Path) -> String {
        let full = Path::new(".").join(&self.folder).join(path);
        let neighbours: Vec<String> = (full.parent().map(fs::read_dir).into_iter())
            .flatten()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        match closest(&wanted, neighbours.iter().map(String::as_str)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if path == self.game_file => {
                format!("name a game file, or a folder that holds a {GAME_FILE}")
            }
            None => "put the file there, or correct the path".into(),
        }
    }
}

/// One spelling for a path written in a file in `folder`. Backslashes work on every system.
pub fn resolve(folder: &Path, path: &str) -> PathBuf {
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

pub fn is_picture_path(text: &str) -> bool {
    let ending = Path::new(text).extension().unwrap_or_default();
    PICTURE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// A path as it is written on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// A project's file that a piece is drawn from, in a form that is the same on every machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Asset {
    pub path: String,
    pub digest: String,
}

impl Asset {
    pub fn new(path: &Path, contents: &[u8]) -> Self {
        Self { path: slashed(path), digest: digest(contents) }
    }
}

pub fn digest(contents: &[u8]) -> String {
    Sha256::digest(contents)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
