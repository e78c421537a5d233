//! What a run changes in a game, and what it keeps from the kit on the table.

use super::palette::ColorSlots;
use super::printing::{Backs, Flip, Guide, parse_bleed};
use super::size::parse_paper;
use crate::base::{Diagnostic, Diagnostics, Length, Size, suggest};

const NAMES: [&str; 13] = [
    "file", "variant", "set", "only", "backs", "flip", "paper", "bleed", "guides", "revision",
    "save-ink", "cutter", "proof",
];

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
    pub(crate) save_ink: bool,
    pub(crate) cutter: bool,
    pub(crate) proof: bool,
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
}

impl Options {
    /// Adds one option, with the name and value that `cropmark check` takes it by: `variant`, `set`,
    /// `only`, `backs`, `flip`, `paper`, `bleed`, `guides` or `revision`. The switches `save-ink`,
    /// `cutter` and `proof` take `""`, and `file` names the game file.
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
        match (name, value) {
            ("file", _) if value.contains(['/', '\\']) => {
                let remedy = "give its name alone, and a world of the folder that it is in";
                return Err(Diagnostic::error(
                    format!("the game file `{value}` has a folder in its name"),
                    remedy,
                ));
            }
            ("file", _) => self.file = Some(value.into()),
            ("variant", _) => self.variant = Some(value.into()),
            ("set", _) => {
                let malformed = || {
                    Diagnostic::error(
                        format!("`{value}` sets nothing"),
                        "write it as NAME=VALUE, such as players=4",
                    )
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
            ("save-ink", "") => self.save_ink = true,
            ("cutter", "") => self.cutter = true,
            ("proof", "") => self.proof = true,
            _ if NAMES.contains(&name) => {
                return Err(Diagnostic::error(format!("`{name}` takes no value"), "give it \"\""));
            }
            _ => {
                return Err(Diagnostic::error(
                    format!("unknown option `{name}`"),
                    suggest(name, NAMES),
                ));
            }
        }
        Ok(self)
    }

    pub(crate) fn includes(&self, component: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == component)
    }
}
