//! cropmark turns a board game written in TOML into PDFs to print, cut and fold.
//!
//! This is the program: its arguments, its reports, the watch loop, and all that touches the system.
//! [`run`] offers it to other programs, and the `cropmark-engine` crate does the work.

mod args;
mod commands;
mod language;
mod live;
mod report;
mod system;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use cropmark_engine::unstable::{STACK, counted};
use cropmark_engine::{Diagnostics, tr};

use args::{Cli, Command};
use system::explorer;

/// Runs cropmark as if from a shell. The first of `args` is the program's name.
///
/// Results go to standard output and diagnostics to standard error. The status is 0 when done,
/// 1 when the input has errors, and 2 for a wrong call.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    language::choose(&args);
    explorer::take_over(&args, parse_and_run).unwrap_or_else(|| parse_and_run(&args))
}

fn parse_and_run(args: &[OsString]) -> ExitCode {
    let matches = language::with_help_translated(Cli::command()).try_get_matches_from(args);
    let command = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli.command,
        Err(error) => {
            // With nowhere left to write, the status is all that can be given.
            let _ = language::print(&error);
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    match rayon::ThreadPoolBuilder::new().stack_size(STACK).build() {
        Ok(pool) => pool.install(|| run_and_report(&command)),
        Err(_) => run_and_report(&command),
    }
}

fn run_and_report(command: &Command) -> ExitCode {
    let mut diagnostics = Diagnostics::default();
    let result = commands::run(command, &mut diagnostics);
    let report = diagnostics.keep(result).unwrap_or_default();
    if !matches!(command, Command::Check(args) if args.json) {
        let _ = write!(io::stderr(), "{diagnostics}");
        if diagnostics.has_errors() {
            let _ = writeln!(
                io::stderr(),
                "{}",
                tr!(
                    "{errors}; nothing was written",
                    errors = counted(diagnostics.tally().0, "error")
                )
            );
        }
    }
    match io::stdout().write_all(report.as_bytes()).and_then(|()| io::stdout().flush()) {
        // A closed pipe has had all that it wanted, and a full disk has not.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(
                io::stderr(),
                "{}",
                tr!("error: cannot write to standard output: {error}", error)
            );
            ExitCode::FAILURE
        }
        _ if diagnostics.has_wrong_call() => ExitCode::from(2),
        _ => ExitCode::from(u8::from(diagnostics.has_errors())),
    }
}
