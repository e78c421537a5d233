//! A game on the disk, with the options of one command.

use cropmark_engine::unstable::{Job, Since};
use cropmark_engine::{Diagnostics, Options};

use super::disk::Disk;
use super::git::Revision;
use super::progress::progress;
use crate::args::{Flags, Target};

pub struct Session {
    pub disk: Disk,
    pub options: Options,
    progress: Box<dyn Fn(&'static str, usize) + Send + Sync>,
}

impl Session {
    pub fn new(target: &Target, flags: Flags) -> Result<Self, Diagnostics> {
        let disk = Disk::around(&target.file, &target.allow_read);
        let mut options = Options::default().with("file", &disk.game_file)?;
        for (name, values) in flags.into_iter().chain([("variant", target.variant.as_slice())]) {
            options =
                values.iter().try_fold(options, |options, value| options.with(name, value))?;
        }
        Ok(Self { disk, options, progress: Box::new(progress()) })
    }

    /// Without a progress bar, which is for one run.
    pub fn quiet(self) -> Self {
        Self { progress: Box::new(|_, _| {}), ..self }
    }

    pub fn job(&self) -> Job<'_> {
        Job::new(&self.disk, self.options.clone(), &self.progress)
    }

    /// Lends `work` the git revision of this name, if there is a name.
    pub fn since<T>(
        &self,
        name: Option<&str>,
        work: impl FnOnce(Since) -> Result<T, Diagnostics>,
    ) -> Result<T, Diagnostics> {
        let Some(name) = name else { return work(None) };
        work(Some((name, &Revision::find(&self.disk, name)?)))
    }
}
