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

    pub fn pdf_name(self, stock: &Stock) -> String {
        self.name(stock.name()) + ".pdf"
    }

    pub fn manifest_name(self) -> String {
        self.name("manifest.json")
    }

    /// What an earlier run of this kind wrote, if that left this manifest.
    pub fn written_earlier(
        self,
        manifest: &[u8],
        is_our_pdf: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let listing = serde_json::from_slice::<Listing>(manifest).ok();
        let Some(listing) = listing.filter(|listing| listing.generator == GENERATOR) else {
            return Vec::new();
        };
        let names = |file: Listed| {
            file.pages.into_iter().filter_map(|page| page.cut_file).chain([file.path])
        };
        // A downloaded project may come with a manifest that names anything.
        let listed = listing
            .files
            .into_iter()
            .flat_map(names)
            .filter(|name| self.could_write(name, &is_our_pdf));
        let swap_list = (self == Self::Changed).then(|| Self::SWAP_LIST.into());
        listed.chain(swap_list).chain([self.manifest_name()]).collect()
    }

    /// A stock may have any name, so there the PDF itself must say that it is ours.
    fn could_write(self, name: &str, is_our_pdf: &impl Fn(&str) -> bool) -> bool {
        let stem = name
            .strip_suffix(".pdf")
            .or_else(|| Some(name.strip_suffix(".svg")?.rsplit_once("-cut-")?.0));
        let stock = stem.and_then(|stem| {
            Stock::parse(stem.strip_prefix(&self.name(""))?)
                .ok()
                .filter(|stock| self.name(stock.name()) == stem)
        });
        match (self, stock) {
            _ if name.contains(['/', '\\', ':']) => false,
            (Self::Export(_), _) => {
                [".png", ".svg", SAVED_OBJECT].iter().any(|ending| name.ends_with(ending))
            }
            (_, Some(own @ Stock::Own(_))) => is_our_pdf(&self.pdf_name(&own)),
            (_, stock) => stock.is_some(),
        }
    }
}
