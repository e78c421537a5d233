//! The command line: runs the stages in order, and reports.

mod args;
mod baseline;
mod build;
mod calibrate;
mod changes;
mod destination;
mod export;
mod last_build;
mod pipeline;
mod printed;
mod progress;
mod start;
mod stats;
mod summary;
mod watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::base::Diagnostics;
use args::{Cli, Command};

const STACK: usize = 32 << 20;

/// Runs cropmark as if from a shell. The first of `args` is the program's name.
///
/// Results go to standard output and diagnostics to standard error. The status is 0 when done,
/// 1 when the input has errors, and 2 for a wrong call.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let command = match Cli::try_parse_from(args) {
        Ok(cli) => cli.command,
        Err(error) => {
            // With nowhere left to write, the status is all that can be given.
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    // Expressions and templates may nest deeply, on any thread and on any system.
    match rayon::ThreadPoolBuilder::new().stack_size(STACK).build() {
        Ok(pool) => pool.install(|| report(&command)),
        Err(_) => report(&command),
    }
}

fn report(command: &Command) -> ExitCode {
    let mut diagnostics = Diagnostics::default();
    let result = match command {
        Command::Build(args) => build::build(args, &mut diagnostics),
        Command::Check(job) => build::check(job, &mut diagnostics),
        Command::Printed(args) => printed::printed(args, &mut diagnostics),
        Command::Diff(args) => changes::diff(args, &mut diagnostics),
        Command::Stats(args) => stats::stats(args, &mut diagnostics),
        Command::Calibrate(args) => calibrate::calibrate(args, &mut diagnostics),
        Command::Export(args) => export::export(args, &mut diagnostics),
        Command::New(args) => start::new(args),
        Command::Template(args) => start::template(args),
        Command::Schema { of } => Ok(of.text().into()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "cropmark", &mut script);
            Ok(String::from_utf8_lossy(&script).into_owned())
        }
        Command::Watch(args) => watch::watch(args),
    };
    let report = diagnostics.keep(result);
    let _ = write!(io::stderr(), "{diagnostics}");
    match report {
        Some(report) => {
            match io::stdout().write_all(report.as_bytes()).and_then(|()| io::stdout().flush()) {
                // A closed pipe has had all that it wanted, and a full disk has not.
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    let _ =
                        writeln!(io::stderr(), "error: cannot write to standard output: {error}");
                    ExitCode::FAILURE
                }
                _ => ExitCode::SUCCESS,
            }
        }
        None => {
            let _ = writeln!(
                io::stderr(),
                "{}; nothing was written",
                summary::counted(diagnostics.error_count(), "error")
            );
            ExitCode::from(if diagnostics.has_wrong_call() { 2 } else { 1 })
        }
    }
}
