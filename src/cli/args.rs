//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::base::Size;
use crate::game::{Overrides, parse_paper};

/// Turns a board game written in TOML into PDFs to print, cut and fold.
#[derive(Parser)]
#[command(
    name = "cropmark",
    version,
    after_help = "Exit status: 0 done, 1 the input has errors, 2 a wrong call."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write card-stock.pdf, plain-paper.pdf and manifest.json
    Build {
        #[command(flatten)]
        job: Job,
        /// Where to write [default: out/ beside the game file]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Find every error that a build would, without writing anything
    Check {
        #[command(flatten)]
        job: Job,
    },
}

/// Which game, in which version.
#[derive(Args)]
pub struct Input {
    /// A game file, or a folder that holds a cards.toml
    #[arg(default_value = "cards.toml")]
    pub file: PathBuf,
    /// Give a variable another value, for this run only; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

/// What to print of it, and on what.
#[derive(Args)]
pub struct Job {
    #[command(flatten)]
    pub input: Input,
    /// Only these components, in files named only-…, leaving the full kit's alone
    #[arg(long, value_name = "ID[,ID]", value_delimiter = ',')]
    pub only: Vec<String>,
    /// a4, letter, a3, or a size such as 200x280mm [default: the game's, or a4]
    #[arg(long, value_parser = paper)]
    pub paper: Option<Size>,
}

impl Job {
    pub fn overrides(&self) -> Overrides {
        Overrides { vars: self.input.set.clone(), paper: self.paper }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as players=4")?;
    Ok((name.trim().into(), value.into()))
}

fn paper(text: &str) -> Result<Size, String> {
    parse_paper(text).map_err(|error| error.brief())
}
