//! A project in memory, and the engine run on it.

use std::cell::{Ref, RefCell};

use cropmark_engine::unstable::{self as engine, Diff, Job, LastBuild};
use cropmark_engine::{Built, Diagnostics, Memory, Options, Output, World};
pub use cropmark_testing::*;
use serde_json::{Value, json};

pub type Project = cropmark_testing::Project<InMemory>;

pub struct InMemory(RefCell<Memory>);

impl Default for InMemory {
    fn default() -> Self {
        Self(Memory::new(cropmark_fonts::FONTS).into())
    }
}

impl Files for InMemory {
    fn put(&self, name: &str, contents: &[u8]) {
        self.0.borrow_mut().insert(name, contents);
    }

    fn get(&self, name: &str) -> Vec<u8> {
        self.world().read(name, u64::MAX).unwrap().unwrap_or_else(|| panic!("no {name}"))
    }
}

/// From flags as the program takes them.
fn options(flags: &[&str]) -> Options {
    let with = |options: Options, flag: &[&str]| {
        options.with(&flag[0][2..], flag.get(1).unwrap_or(&"")).unwrap()
    };
    flags.chunk_by(|_, next| !next.starts_with("--")).fold(Options::default(), with)
}

pub fn file(files: &[Output], name: &str) -> Vec<u8> {
    files.iter().find(|file| file.name == name).unwrap_or_else(|| panic!("no {name}")).bytes.clone()
}

pub fn kit_of(files: &[Output]) -> Kit {
    let manifest = files.iter().find(|file| file.name.ends_with("manifest.json")).unwrap();
    Kit::read(&manifest.bytes, |name| file(files, name))
}

impl InMemory {
    pub fn world(&self) -> Ref<'_, Memory> {
        self.0.borrow()
    }

    /// Runs one of the engine's commands, which must succeed.
    #[track_caller]
    pub fn run<T>(
        &self,
        flags: &[&str],
        command: impl FnOnce(&Job, &mut Diagnostics) -> Result<T, Diagnostics>,
    ) -> T {
        let world = self.world();
        command(&Job::new(&*world, options(flags), &|_, _| {}), &mut Diagnostics::default())
            .unwrap_or_else(|errors| panic!("{errors}"))
    }

    pub fn try_build(&self, flags: &[&str]) -> Result<Built, Diagnostics> {
        cropmark_engine::build(&*self.world(), &options(flags))
    }

    #[track_caller]
    pub fn built(&self, flags: &[&str]) -> Built {
        self.try_build(flags).unwrap_or_else(|errors| panic!("{flags:?}: {errors}"))
    }

    pub fn build(&self) -> Kit {
        self.build_with(&[])
    }

    pub fn build_with(&self, flags: &[&str]) -> Kit {
        kit_of(&self.built(flags).files)
    }

    /// Of a build that must succeed.
    pub fn warnings(&self, flags: &[&str]) -> String {
        self.built(flags).warnings.to_string()
    }

    /// Asserts that the build fails with all of `expected`, and gives the number of errors.
    #[track_caller]
    pub fn fails_with(&self, expected: &[&str]) -> usize {
        let errors =
            self.try_build(&[]).map(|built| built.warnings.to_string()).expect_err("it was built");
        assert_has(&errors.to_string(), &[expected, &["help: "]].concat());
        errors.tally().0
    }

    /// Builds it, and records that as printed.
    pub fn print(&self, flags: &[&str]) {
        self.record(Some(self.run(flags, engine::build)));
    }

    pub fn print_changed(&self, flags: &[&str]) {
        self.record(Some(self.run(flags, |job, found| engine::reprint(job, None, found)).0));
    }

    /// Records the files as they stand.
    pub fn print_files(&self) {
        self.record(None);
    }

    fn record(&self, build: Option<engine::Build>) {
        let recorded = self.run(&[], |job, found| {
            let read = |build: engine::Build| {
                LastBuild::read(job, "", &build.record.unwrap().bytes).unwrap()
            };
            engine::record_as_printed(job, build.and_then(read), false, found)
        });
        self.put(&recorded.lock.name, &recorded.lock.bytes);
    }

    fn compare<T>(&self, flags: &[&str], read: impl FnOnce(Diff) -> T) -> T {
        let (baseline, now) = self.run(flags, |job, found| engine::compare(job, None, found));
        read(Diff::between(&baseline.kit, &now))
    }

    pub fn diff(&self, flags: &[&str]) -> Value {
        self.compare(flags, |diff| json!({ "take_out": diff.take_out(), "put_in": diff.put_in(), "changes": diff.changes }))
    }

    /// Each change as "kind name -out +in".
    pub fn changes(&self) -> Vec<String> {
        let line = |change: &engine::Change| {
            format!(
                "{} {} -{} +{}",
                change.kind.name(),
                change.name,
                change.take_out,
                change.put_in
            )
        };
        self.compare(&[], |diff| diff.changes.iter().map(line).collect())
    }

    /// What has changed, and why.
    pub fn reasons(&self) -> String {
        let reason = |change: &engine::Change| {
            format!("{} {}\n", change.kind.name(), change.details().join("\n"))
        };
        self.compare(&[], |diff| diff.changes.iter().map(reason).collect())
    }

    pub fn reprint(&self, flags: &[&str]) -> Vec<Output> {
        self.run(flags, |job, found| engine::reprint(job, None, found)).0.outputs
    }
}
