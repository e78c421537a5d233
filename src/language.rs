//! Chooses the language of messages, and puts clap's help and errors into it.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::{ContextKind, Error, ErrorKind};
use clap::{Arg, Command};
use cropmark_engine::tr;
use cropmark_engine::unstable::{Phrase, speak_chinese, speaks_chinese, translated};

/// What clap writes around our own help.
const CLAP_WORDS: [Phrase; 7] = [
    Phrase("Usage:"),
    Phrase("Commands:"),
    Phrase("Arguments:"),
    Phrase("Options:"),
    Phrase("default:"),
    Phrase("possible values:"),
    Phrase("Possible values:"),
];

/// Before the arguments are parsed, since that may end in help or an error.
pub fn choose(args: &[OsString]) {
    let args = args.iter().map(|arg| arg.to_string_lossy()).take_while(|arg| arg != "--");
    let mut words = args.flat_map(|arg| Vec::from_iter(arg.splitn(2, '=').map(str::to_owned)));
    let asked = words.find(|word| word == "--lang").and_then(|_| words.next());
    let variable = |name: &str| std::env::var(name).ok().filter(|tag| !tag.is_empty());
    #[cfg(not(target_os = "macos"))]
    let system = sys_locale::get_locale;
    // Its terminals set these from the system's language.
    #[cfg(target_os = "macos")]
    let system = || ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    let tag = asked.or_else(|| variable("CROPMARK_LANG")).or_else(system).unwrap_or_default();
    speak_chinese(tag.to_lowercase().starts_with("zh"));
}

pub fn with_help_translated(mut command: Command) -> Command {
    if speaks_chinese() {
        // This adds `help` and `--version`.
        command.build();
        translate(&mut command);
    }
    command
}

fn translate(command: &mut Command) {
    let text = |english: &clap::builder::StyledStr| translated(&english.to_string()).to_owned();
    let (about, after) = (command.get_about().map(text), command.get_after_help().map(text));
    let arg = |arg: Arg| {
        let help = arg.get_help().map(text);
        help.into_iter().fold(arg, Arg::help).long_help(None)
    };
    let mut own = std::mem::take(command).mut_args(arg).about(about.unwrap_or_default());
    own.get_subcommands_mut().for_each(translate);
    *command = after.into_iter().fold(own, Command::after_help);
}

/// Shows help, the version, or what is wrong with a call.
pub fn print(error: &Error) -> io::Result<()> {
    if !speaks_chinese() {
        return error.print();
    }
    let in_our_words = |text: String| {
        CLAP_WORDS.iter().fold(text, |text, word| text.replace(word.0, &word.to_string()))
    };
    let told = |kind: ContextKind| {
        error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty())
    };
    let [arg, value, command, other] = [
        ContextKind::InvalidArg,
        ContextKind::InvalidValue,
        ContextKind::InvalidSubcommand,
        ContextKind::PriorArg,
    ]
    .map(|kind| told(kind).unwrap_or_default());
    let message = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            return io::stdout().write_all(in_our_words(error.to_string()).as_bytes());
        }
        ErrorKind::InvalidValue if value.is_empty() => tr!("`{arg}` needs a value", arg),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => {
            tr!("`{arg}` cannot be `{value}`", arg, value)
        }
        ErrorKind::UnknownArgument => tr!("unexpected argument `{arg}`", arg),
        ErrorKind::InvalidSubcommand => tr!("there is no command `{command}`", command),
        ErrorKind::MissingRequiredArgument => tr!("the call lacks `{arg}`", arg),
        ErrorKind::ArgumentConflict if arg == other => tr!("`{arg}` is given twice", arg),
        ErrorKind::ArgumentConflict => tr!("`{arg}` cannot be used with `{other}`", arg, other),
        _ => return io::stderr().write_all(in_our_words(error.to_string()).as_bytes()),
    };
    let likely =
        [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::SuggestedValue];
    let remedy = (std::error::Error::source(error).map(ToString::to_string))
        .or_else(|| {
            Some(tr!("did you mean `{likely}`?", likely = likely.into_iter().find_map(told)?))
        })
        .or_else(|| Some(tr!("use one of: {choices}", choices = told(ContextKind::ValidValue)?)));
    let remedy = remedy.unwrap_or(tr!("add --help to see what it takes").into());
    write!(
        io::stderr(),
        "{}",
        cropmark_engine::Diagnostics::from(cropmark_engine::Diagnostic::error(message, remedy))
    )
}
