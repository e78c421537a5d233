//! The names of outputs, and which files in a folder a run may replace or remove.

use serde::Deserialize;

use super::manifest::GENERATOR;
use crate::game::Stock;

pub const SAVED_OBJECT: &str = "saved-object.json";

/// A kind of run. Each has a manifest of its own, and leaves the others' files alone.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputSet {
    Whole,
    Only,
    Changed,
    Proof,
    Export(&'static str),
}

#[derive(Deserialize)]
struct Listing {
    generator: String,
    files: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    path: String,
    #[serde(default)]
    pages: Vec<ListedPage>,
}

#[derive(Deserialize)]
struct ListedPage {
    cut_file: Option<String>,
}

impl OutputSet {
    pub const SWAP_LIST: &str = "changes.md";

    fn name(self, name: &str) -> String {
        match self {
            Self::Whole => name.into(),
            Self::Only => format!("only-{name}"),
            Self::Changed => format!("changed-{name}"),
            Self::Proof => format!("proof-{name}"),
            Self::Export(format) => format!("{format}-{name}"),
        }
    }

    pub fn pdf_name(self, stock: Stock) -> String {
        self.name(stock.name()) + ".pdf"
    }

    pub fn manifest_name(self) -> String {
        self.name("manifest.json")
    }

    /// What an earlier run of this kind wrote, if that left this manifest.
    pub fn written_earlier(self, manifest: &[u8]) -> Vec<String> {
        let listing = serde_json::from_slice::<Listing>(manifest).ok();
        let Some(listing) = listing.filter(|listing| listing.generator == GENERATOR) else {
            return Vec::new();
        };
        let names = |file: Listed| {
            file.pages.into_iter().filter_map(|page| page.cut_file).chain([file.path])
        };
        // A downloaded project may come with a manifest that names anything.
        let listed =
            listing.files.into_iter().flat_map(names).filter(|name| self.could_write(name));
        let swap_list = (self == Self::Changed).then(|| Self::SWAP_LIST.into());
        listed.chain(swap_list).chain([self.manifest_name()]).collect()
    }

    fn could_write(self, name: &str) -> bool {
        let is_for = |stock: Stock| {
            name == self.pdf_name(stock)
                || (name.starts_with(&(self.name(stock.name()) + "-cut-"))
                    && name.ends_with(".svg"))
        };
        match self {
            _ if name.contains(['/', '\\', ':']) => false,
            Self::Export(_) => {
                [".png", ".svg", SAVED_OBJECT].iter().any(|ending| name.ends_with(ending))
            }
            _ => Stock::ALL.into_iter().any(is_for),
        }
    }
}
