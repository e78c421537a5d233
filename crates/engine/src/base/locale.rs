//! The language of messages. English stands in the code, and is the key to `locales/zh.toml`.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Messages pass through other crates' errors as text, so they cannot be translated last.
static IN_CHINESE: AtomicBool = AtomicBool::new(false);

static CHINESE: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("../../locales/zh.toml")).unwrap_or_default());

/// Chooses for the whole program. Nothing that is printed or recorded depends on it.
pub fn speak_chinese(chinese: bool) {
    IN_CHINESE.store(chinese, Ordering::Relaxed);
}

pub fn speaks_chinese() -> bool {
    IN_CHINESE.load(Ordering::Relaxed)
}

pub fn translated(english: &str) -> &str {
    speaks_chinese().then(|| CHINESE.get(english)).flatten().map_or(english, String::as_str)
}

/// Puts the values in at their `{names}`. `{{` and `}}` stand for braces, as in `format!`.
pub fn filled(mut pattern: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut text = String::new();
    while let Some(at) = pattern.find(['{', '}']) {
        let (brace, rest) = pattern[at..].split_at(1);
        text += &pattern[..at];
        let named =
            |&(name, value)| Some((value, rest.strip_prefix::<&str>(name)?.strip_prefix('}')?));
        pattern = match values.iter().find_map(named).filter(|_| brace == "{") {
            Some((value, rest)) => {
                write!(text, "{value}").ok();
                rest
            }
            None => {
                text += brace;
                rest.strip_prefix(brace).unwrap_or(rest)
            }
        };
    }
    text + pattern
}

/// Words in a constant, which are translated when they are shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phrase(pub &'static str);

impl Phrase {
    /// Another crate's message: in Chinese if it starts with one of the `common` ones, or else as it is.
    pub(crate) fn for_start_of(message: &str, common: &[Self]) -> String {
        let known = common.iter().find(|phrase| speaks_chinese() && message.starts_with(phrase.0));
        known.map_or(message.into(), Self::to_string)
    }
}

impl Display for Phrase {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(translated(self.0))
    }
}

/// A message in the user's language: `tr!("remove it")` is a `&str`, just as it is written, and
/// `tr!("`{name}` has {count}", name, count = rows.len())` is a `String`.
#[macro_export]
#[doc(hidden)]
macro_rules! tr {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($english:literal $(,)?) => { $crate::unstable::translated($english) };
    ($english:literal $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        match ($(&$crate::tr!(@value $name $($value)?),)+) {
            ($($name,)+) => {
                // The compiler checks that the names are the message's own.
                let _ = || _ = format_args!(concat!($english), $($name = $name),+);
                let values: &[(&str, &dyn ::std::fmt::Display)] = &[$((stringify!($name), $name)),+];
                $crate::unstable::filled($crate::unstable::translated($english), values)
            }
        }
    };
}
