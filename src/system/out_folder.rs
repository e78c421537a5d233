//! Where a command's files go, and the note by which `printed` finds a folder that `--out` chose.

use std::fs;
use std::path::{Path, PathBuf};

use cropmark_engine::Diagnostic;
use cropmark_engine::unstable::{
    Build, LAST_BUILD_FILE, LastBuild, OutputSet, canonical, digest, is_our_pdf, variant_folder,
};

use super::fence::{LARGEST_OUTPUT, is_within, read_ordinary, slashed};
use super::{Session, Staging};

pub struct OutFolder<'s> {
    session: &'s Session,
    /// What `--out` names.
    chosen: Option<&'s Path>,
    pub path: PathBuf,
}

impl<'s> OutFolder<'s> {
    pub fn new(session: &'s Session, chosen: Option<&'s Path>) -> Self {
        let (job, mut path) =
            (session.job(), chosen.map_or_else(|| session.disk.folder.join("out"), Path::to_owned));
        path.extend(job.kit_name().1.and_then(|variant| variant_folder(variant, &job.variants())));
        Self { session, chosen, path }
    }

    pub fn of_last_build(session: &'s Session, chosen: Option<&'s Path>) -> Self {
        let usual = Self::new(session, chosen);
        let noted = usual
            .note()
            .filter(|_| chosen.is_none())
            .and_then(|note| fs::read_to_string(note).ok());
        Self { path: noted.map_or(usual.path, PathBuf::from), ..usual }
    }

    /// `None` if this game was not built here.
    pub fn last_build(&self) -> Result<Option<LastBuild>, Diagnostic> {
        let path = self.path.join(LAST_BUILD_FILE);
        let Ok(bytes) = read_ordinary(&path, LARGEST_OUTPUT) else { return Ok(None) };
        LastBuild::read(&self.session.job(), &path.to_string_lossy(), &bytes)
    }

    pub fn url(&self) -> String {
        format!(
            "file:///{}",
            slashed(&std::path::absolute(&self.path).unwrap_or_default()).trim_start_matches('/')
        )
    }

    /// For files that replace all those of `set`. Refuses a folder that a link leads elsewhere.
    pub fn staging(&self, set: Option<OutputSet>) -> Result<Staging, Diagnostic> {
        if !self.chosen.is_some_and(|chosen| is_within(&self.path, chosen)) {
            self.session.disk.check_writable(&self.path)?;
        }
        let earlier = |set: OutputSet| {
            let read = |name: &str| read_ordinary(&self.path.join(name), LARGEST_OUTPUT).ok();
            let is_ours = |name: &str| read(name).is_some_and(|bytes| is_our_pdf(&bytes));
            Some(set.written_earlier(&read(&set.manifest_name())?, is_ours))
        };
        let mut staging = Staging::new(&self.path);
        set.and_then(earlier).iter().flatten().for_each(|name| staging.replaces(name));
        Ok(staging)
    }

    pub fn write(&self, build: &Build) -> Result<(), Diagnostic> {
        let mut staging = self.staging(Some(build.set))?;
        build.record.iter().for_each(|record| staging.replaces(&record.name));
        build.outputs.iter().chain(&build.record).try_for_each(|output| staging.add(output))?;
        staging.commit()?;
        // Without the note, `printed` still says what it recorded, so it is not worth failing for.
        if let Some(note) = self.note().filter(|_| build.record.is_some()) {
            let _ = match self.chosen.and(dunce::canonicalize(&self.path).ok()) {
                Some(path) => fs::create_dir_all(note.with_file_name(""))
                    .and_then(|()| fs::write(&note, &*path.to_string_lossy())),
                None => fs::remove_file(&note),
            };
        }
        Ok(())
    }

    /// It is in the user's cache, so that a build with `--out` writes nothing into the project.
    fn note(&self) -> Option<PathBuf> {
        let folder = Path::new(".").join(&self.session.disk.folder).canonicalize().ok()?;
        let game = canonical(&(slashed(&folder), self.session.job().kit_name()));
        Some(dirs::cache_dir()?.join("cropmark").join(digest(game)))
    }
}
