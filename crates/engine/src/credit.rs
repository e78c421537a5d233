//! Other people's work in a drawing, which whoever publishes it may have to name.

use serde::Serialize;
use skrifa::MetadataProvider;
use skrifa::string::StringId;
use usvg::FontData;

use crate::base::{printable, shortened};

/// Some fonts hold the whole text of their licence.
const LONGEST_NOTICE: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Credit {
    /// One of game-icons.net, named without its prefix.
    Icon {
        author: &'static str,
        name: &'static str,
    },
    Emoji(&'static str),
    Font(Box<FontNotice>),
}

/// What a font says of itself. Any part may be empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct FontNotice {
    pub family: String,
    pub designer: String,
    pub copyright: String,
    pub licence: String,
    pub licence_address: String,
}

impl Credit {
    pub fn font(data: &FontData) -> Self {
        let font = skrifa::FontRef::from_index(data.as_bytes(), data.index).ok();
        let entry = |id: StringId| {
            let text = font.as_ref()?.localized_strings(id).english_or_first()?.to_string();
            let line = Vec::from_iter(printable(&text).split_whitespace()).join(" ");
            (!line.is_empty()).then(|| shortened(&line, LONGEST_NOTICE))
        };
        let first = |ids: &[StringId]| ids.iter().copied().find_map(entry).unwrap_or_default();
        Self::Font(Box::new(FontNotice {
            family: first(&[StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME]),
            designer: first(&[StringId::DESIGNER]),
            copyright: first(&[StringId::COPYRIGHT_NOTICE]),
            licence: first(&[StringId::LICENSE_DESCRIPTION]),
            licence_address: first(&[StringId::LICENSE_URL]),
        }))
    }
}
