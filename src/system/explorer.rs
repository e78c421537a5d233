//! A start from Windows Explorer: by double-click, or by dropping a game on the program.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use cropmark_engine::tr;
use cropmark_engine::unstable::GAME_FILE;

/// Where a game is started, so that its files do not land among the user's downloads.
const NEW_GAME: &str = "my-game";

/// Opens that game in the editor; if that fails, the window stays. `None` for a start from a shell.
pub fn take_over(args: &[OsString], run: fn(&[OsString]) -> ExitCode) -> Option<ExitCode> {
    let (program, game) = match args {
        [program] if Path::new(GAME_FILE).exists() => (program, Path::new(GAME_FILE)),
        [program] => (program, Path::new(NEW_GAME)),
        // Explorer passes whole paths, which no command's name is.
        [program, dropped] if Path::new(dropped).is_absolute() => (program, Path::new(dropped)),
        _ => return None,
    };
    has_own_window().then(|| {
        let status = run(&[program.clone(), "edit".into(), game.into()]);
        let _ = writeln!(io::stdout(), "\n{}", tr!("Press Enter to close this window."));
        let _ = io::stdin().read_line(&mut String::new());
        status
    })
}

/// A console that no shell shares closes as soon as the program ends.
fn has_own_window() -> bool {
    // SAFETY: the list has room for as many ids as the call is told.
    #[cfg(windows)]
    return unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList([0; 2].as_mut_ptr(), 2)
    } == 1;
    #[cfg(not(windows))]
    false
}
