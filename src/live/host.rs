//! The engine's editor, on a game's folder.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use cropmark_engine::unstable::{Answer, Editor};

use super::changes::Changes;
use crate::system::{OutFolder, Session, apply};

/// Inputs are polled, which sees a save by rename, a new file and a network folder alike.
const POLL: Duration = Duration::from_millis(15);

pub struct Host {
    pub session: Session,
    pub out: Option<PathBuf>,
    pub is_read_only: bool,
    pub changes: Changes,
    editor: Mutex<Editor>,
}

impl Host {
    pub fn new(session: Session, out: Option<PathBuf>, is_read_only: bool) -> Self {
        let editor = Editor::new(session.options.clone());
        let mut editor = if is_read_only { editor.read_only() } else { editor };
        let last = OutFolder::of_last_build(&session, None).last_build();
        last.into_iter().flatten().for_each(|last| editor.remember(last));
        Self { session, out, is_read_only, changes: Changes::default(), editor: editor.into() }
    }

    pub fn editor(&self) -> MutexGuard<'_, Editor> {
        self.editor.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ask(&self, page: &str, request: &str) -> String {
        let mut editor = self.editor();
        let answer = editor.ask(&self.session.disk, request);
        if answer.writes.is_empty() {
            return answer.json;
        }
        if let Err(error) = apply(&self.session.disk, &answer.writes) {
            editor.writes_failed();
            return Answer::of_problems(error.into()).json;
        }
        self.changes.note(Some(page));
        answer.json
    }

    pub fn picture(&self, key: &str) -> Option<String> {
        let picture = self.editor().picture(key)?;
        picture.svg().ok()
    }

    /// From now on, `cropmark printed` records this PDF.
    pub fn download(&self, ticket: &str, name: &str) -> Option<Vec<u8>> {
        let mut editor = self.editor();
        let download = editor.download(ticket, name)?;
        let folder = OutFolder::new(&self.session, self.out.as_deref());
        if let Some(Err(error)) = download.record.map(|record| folder.write_record(&record)) {
            eprint!("{}", cropmark_engine::Diagnostics::from(error));
        }
        Some(download.bytes)
    }

    /// Waits until a file was changed outside and then stayed still, so that half a file is not read.
    pub fn next_save(&self) {
        let (mut seen, mut pause) = (None, POLL);
        loop {
            sleep(pause);
            let started = Instant::now();
            let mut inputs = self.session.disk.inputs();
            let now = inputs.restamped();
            if now != *inputs && Some(&now) == seen.as_ref() {
                *inputs = now;
                return self.changes.note(None);
            }
            // With thousands of pictures, looking must not become the work.
            (seen, pause) = (Some(now), POLL.max(started.elapsed() * 20));
        }
    }
}
