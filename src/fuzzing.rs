//! Ways in for the targets in `fuzz/`. It is compiled only by `cargo fuzz`.

use std::path::Path;

use crate::base::{Diagnostics, Length, Size};
use crate::files::Project;
use crate::game::{self, Outline, Overrides, Trim};
use crate::layout::Studio;
use crate::printed::{Diff, Lock};

pub fn markup(text: &str) {
    assert!(crate::layout::plain_text(text).len() <= text.len());
}

pub fn length(text: &str) {
    assert!(
        Length::parse(text).is_err()
            || Length::parse(text).is_ok_and(|length| length.to_mm().is_finite())
    );
    assert!(Size::parse(text).is_none_or(|size| (size.width + size.height).to_mm().is_finite()));
    if let Ok(trim) = Trim::parse(text, Outline::Square) {
        assert_eq!(
            Trim::parse(&trim.name(), Outline::Square).ok().map(Trim::name),
            Some(trim.name())
        );
    }
}

/// What is read must be written so that it reads back the same, and be comparable with anything.
pub fn lock(folder: &Path) {
    let project = Project::new(folder, &[]);
    let lock = match Lock::read(&project) {
        Ok(lock) => lock,
        Err(errors) => return drop(errors.to_string()),
    };
    if let Some(kit) = lock.kit(None, None) {
        let nothing = Default::default();
        assert_eq!(Diff::between(kit, &nothing).take_out(), Diff::between(&nothing, kit).put_in());
    }
    let text = lock.to_text().unwrap();
    std::fs::write(folder.join(crate::printed::LOCK_FILE), &text).unwrap();
    assert_eq!(Lock::read(&project).unwrap().to_text().unwrap(), text);
}

/// Reads a game with its templates and Markdown, and draws it.
pub fn game(folder: &Path) {
    let (project, mut diagnostics) = (Project::new(folder, &[]), Diagnostics::default());
    let loaded = game::load(&project, &Overrides::default(), &mut diagnostics);
    if let Some(game) = diagnostics.keep(loaded) {
        Studio::new(&game, &project, &mut diagnostics).draw(|_| true, || {}, &mut diagnostics);
    }
    drop(diagnostics.to_string());
}
