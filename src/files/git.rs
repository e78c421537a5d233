//! Reads a project as it was at a git revision.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::Diagnostic;

pub struct Revision {
    /// As the user wrote it.
    pub name: String,
    commit: String,
    folder: PathBuf,
}

impl Revision {
    pub fn find(folder: &Path, name: &str) -> Result<Self, Diagnostic> {
        let folder = Path::new(".").join(folder);
        let commit = git(
            &folder,
            &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")],
        );
        let commit = commit.map_err(|problem| {
            let remedy = "give a commit, tag or branch of the git repository that the game is in";
            Diagnostic::error(format!("cannot find the revision `{name}`: {problem}"), remedy)
        })?;
        Ok(Self {
            name: name.into(),
            commit: String::from_utf8_lossy(&commit).trim().into(),
            folder,
        })
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let path = super::slashed(path);
        git(&self.folder, &["cat-file", "blob", &format!("{}:./{path}", self.commit)]).map_err(
            |_| {
                Diagnostic::error(
                    format!("the revision `{}` has no file `{path}`", self.name),
                    "choose a revision that has it",
                )
            },
        )
    }

    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let names = git(
            &self.folder,
            &["ls-tree", "-r", "-z", "--name-only", &self.commit, "--", &folder.to_string_lossy()],
        );
        let mut paths: Vec<PathBuf> = String::from_utf8_lossy(&names.unwrap_or_default())
            .split_terminator('\0')
            .map(PathBuf::from)
            .collect();
        paths.sort();
        paths
    }
}

fn git(folder: &Path, args: &[&str]) -> Result<Vec<u8>, String> {
    // A partial clone would fetch what it lacks, from wherever its configuration says.
    let offline = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none")];
    let output = Command::new("git").envs(offline).arg("-C").arg(folder).args(args).output();
    let output = output.map_err(|error| format!("git did not run ({error})"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ").into())
}
