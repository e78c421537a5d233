//! Starting in a look: a new game, or a built-in template to edit.

use super::EXAMPLE_GAME;
use crate::base::{Diagnostic, Diagnostics};
use crate::files::{
    CLASSIC, Entry, Project, builtin_in_look, builtin_template_text, look_example, look_named,
};
use crate::world::World;

/// `game` is a new game's file. Without one, this is the look's example.
pub fn in_look(game: Option<String>, look: Option<&str>) -> Result<String, Diagnostic> {
    let look = look.map_or(Ok(CLASSIC), look_named).map_err(Diagnostic::into_wrong_call)?;
    Ok(match game {
        None => look_example(look).unwrap_or(EXAMPLE_GAME).into(),
        Some(game) if look == CLASSIC => game,
        Some(game) => game.replacen("[game]\n", &format!("[game]\nlook = \"{look}\"\n"), 1),
    })
}

/// The name and text of a built-in, in the game's look unless `name` has its own, as in `party/card`.
pub fn template_to_copy(
    world: &dyn World,
    game_file: &str,
    name: &str,
) -> Result<(String, &'static str), Diagnostics> {
    let name = name.trim_start_matches("builtin:").trim().to_lowercase();
    let project = Project::new(world, game_file);
    let look = || {
        let game = project.game_document().ok()?.remove("game")?;
        look_named(&game.into_table().ok()?.remove("look").map(Entry::into_text)?.ok()?).ok()
    };
    let full = builtin_in_look(&name, look().unwrap_or(CLASSIC)).unwrap_or(name);
    let text = builtin_template_text(&full).map_err(Diagnostic::into_wrong_call)?;
    project.bytes(&project.game_file)?;
    Ok((full.rsplit('/').next().unwrap_or_default().into(), text))
}
