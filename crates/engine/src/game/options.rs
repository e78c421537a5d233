//! What a run changes in a game, and what it keeps from the kit on the table.

use std::collections::BTreeMap;

use super::palette::ColorSlots;
use super::printing::{Backs, Flip, Guide, parse_bleed};
use super::size::parse_paper;
use crate::base::{Diagnostic, Diagnostics, Length, Size, suggest};
use crate::tr;

const NAMES: [&str; 13] = [
    "file", "variant", "set", "only", "backs", "flip", "paper", "bleed", "guides", "revision",
    "save-ink", "cutter", "proof",
];

/// The options that say how a kit is printed, which its reprints take over.
const PRINT_FLAGS: [&str; 7] = ["backs", "flip", "paper", "bleed", "guides", "save-ink", "cutter"];

/// Those options by name, as they were given.
pub type PrintFlags = BTreeMap<String, String>;

/// Which version of a game to make, and how to print it. By default, all of `cards.toml` as it stands.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) file: Option<String>,
    pub(crate) variant: Option<String>,
    pub(crate) set: Vec<(String, String)>,
    /// Empty for all components.
    pub(crate) only: Vec<String>,
    pub(crate) backs: Option<Backs>,
    pub(crate) flip: Option<Flip>,
    pub(crate) paper: Option<Size>,
    pub(crate) bleed: Option<Length>,
    pub(crate) guides: Option<Vec<Guide>>,
    pub(crate) revision: Option<String>,
    pub(crate) save_ink: Option<bool>,
    pub(crate) cutter: Option<bool>,
    pub(crate) proof: bool,
    pub(crate) print_flags: PrintFlags,
    /// For pictures, which take no ink whatever the game says.
    pub(crate) in_full_color: bool,
    /// For an earlier version, whose unprinted backs can no longer be mended.
    pub(crate) is_history: bool,
}

/// What stays as it is on the table, unless the options or the game say otherwise.
#[derive(Clone, Default)]
pub struct Carryover {
    pub colors: ColorSlots,
    pub backs: Option<Backs>,
    pub flip: Option<Flip>,
    /// These go before what the game says.
    pub flags: PrintFlags,
}

impl Options {
    /// Adds one option, with the name and value that `cropmark check` takes it by: `variant`, `set`,
    /// `only`, `backs`, `flip`, `paper`, `bleed`, `guides` or `revision`. The switches `save-ink`,
    /// `cutter` and `proof` take `""` or `"false"`, and `file` names the game file.
    ///
    /// ```
    /// # use cropmark_engine::Options;
    /// let options = Options::default().with("paper", "letter")?.with("set", "players=4")?;
    /// assert!(options.with("paper", "a9").is_err());
    /// # Ok::<(), cropmark_engine::Diagnostics>(())
    /// ```
    pub fn with(self, name: &str, value: &str) -> Result<Self, Diagnostics> {
        Ok(self.parsed(name, value).map_err(Diagnostic::into_wrong_call)?)
    }

    #[doc(hidden)]
    pub fn parsed(mut self, name: &str, value: &str) -> Result<Self, Diagnostic> {
        if PRINT_FLAGS.contains(&name) {
            let known = self.print_flags.entry(name.into()).or_default();
            *known = if name == "guides" && !known.is_empty() {
                format!("{known},{value}")
            } else {
                value.into()
            };
        }
        match (name, value) {
            ("file", _) if value.contains(['/', '\\']) => {
                let remedy = tr!("give its name alone, and a world of the folder that it is in");
                return Err(Diagnostic::error(
                    tr!("the game file `{value}` has a folder in its name", value),
                    remedy,
                ));
            }
            ("file", _) => self.file = Some(value.into()),
            ("variant", _) => self.variant = Some(value.into()),
            ("set", _) => {
                let malformed = || {
                    Diagnostic::error(
                        tr!("`{value}` sets nothing", value),
                        tr!("write it as NAME=VALUE, such as players=4"),
                    )
                    .or_retype(value)
                };
                let (name, value) = value.split_once('=').ok_or_else(malformed)?;
                self.set.push((name.trim().into(), value.into()));
            }
            ("only", _) => self.only.extend(value.split(',').map(|id| id.trim().into())),
            ("backs", _) => self.backs = Some(Backs::parse(value)?),
            ("flip", _) => self.flip = Some(Flip::parse(value)?),
            ("paper", _) => self.paper = Some(parse_paper(value)?),
            ("bleed", _) => self.bleed = Some(parse_bleed(value)?),
            ("guides", _) => {
                let guides: Vec<Guide> =
                    value.split(',').map(Guide::parse).collect::<Result<_, _>>()?;
                self.guides.get_or_insert_default().extend(guides);
            }
            ("revision", _) => self.revision = Some(value.into()),
            ("save-ink", "" | "false") => self.save_ink = Some(value.is_empty()),
            ("cutter", "" | "false") => self.cutter = Some(value.is_empty()),
            ("proof", "" | "false") => self.proof = value.is_empty(),
            _ if NAMES.contains(&name) => {
                return Err(Diagnostic::error(
                    tr!("`{name}` is a switch", name),
                    tr!("give it no value, or `false`"),
                ));
            }
            _ => {
                return Err(Diagnostic::error(
                    tr!("unknown option `{name}`", name),
                    suggest(name, NAMES),
                ));
            }
        }
        Ok(self)
    }

    /// With those of `flags` that it does not have itself.
    pub(crate) fn or(&self, flags: &PrintFlags) -> Result<Self, Diagnostic> {
        let mut missing = flags.iter().filter(|(name, _)| {
            PRINT_FLAGS.contains(&name.as_str()) && !self.print_flags.contains_key(*name)
        });
        missing.try_fold(self.clone(), |options, (name, value)| options.parsed(name, value))
    }

    pub(crate) fn includes(&self, component: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == component)
    }
}

/// As they would be typed.
pub fn spelt(flags: &PrintFlags) -> String {
    let flag = |(name, value): (&String, &String)| match value.as_str() {
        "" => format!("--{name}"),
        "false" => format!("--{name}=false"),
        _ => format!("--{name} {value}"),
    };
    Vec::from_iter(flags.iter().map(flag)).join(" ")
}
