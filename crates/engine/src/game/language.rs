//! A game's language, and what follows from it.

use icu_locale::{LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander};
use icu_properties::CodePointMapData;
use icu_properties::props::Script;

pub struct Language {
    /// In BCP 47, as the game gives it.
    pub tag: String,
    pub is_right_to_left: bool,
    /// With the script and region that are likely for it.
    id: LanguageIdentifier,
}

impl Language {
    pub const ENGLISH_SCALE_NOTE: &str = "print at 100%";

    pub fn new(tag: &str) -> Self {
        let tag = tag.replace('_', "-");
        let mut id =
            Locale::try_from_str(&tag).map_or(LanguageIdentifier::UNKNOWN, |locale| locale.id);
        if !id.is_unknown() {
            LocaleExpander::new_common().maximize(&mut id);
        }
        Self { tag, is_right_to_left: LocaleDirectionality::new_common().is_right_to_left(&id), id }
    }

    /// A guess from the game's title.
    pub fn of(title: &str) -> Self {
        let uses = |script: Script| {
            title.chars().any(|c| CodePointMapData::<Script>::new().get(c) == script)
        };
        let is_japanese = uses(Script::Hiragana) || uses(Script::Katakana);
        Self::new(if is_japanese {
            "ja"
        } else if uses(Script::Han) {
            "zh"
        } else {
            "en"
        })
    }

    /// Such as `zh`.
    pub fn code(&self) -> &str {
        self.id.language.as_str()
    }

    pub fn is_traditional_chinese(&self) -> bool {
        self.id.script.is_some_and(|script| script.as_str() == "Hant")
    }

    /// Opening and closing: its usual quotation marks, then those for a quotation within one.
    pub fn quotes(&self) -> [&'static str; 4] {
        let region = self.id.region.as_ref().map_or("", |region| region.as_str());
        match (self.code(), region) {
            ("de" | "fr" | "it", "CH" | "LI") => ["«", "»", "‹", "›"],
            ("de" | "cs" | "sk" | "sl" | "bg" | "lt" | "et" | "is", _) => ["„", "“", "‚", "‘"],
            ("fr", _) => ["«\u{202f}", "\u{202f}»", "“", "”"],
            ("es", "ES") | ("pt", "PT") | ("it" | "ca" | "el" | "ar" | "fa", _) => {
                ["«", "»", "“", "”"]
            }
            ("ru" | "uk" | "be", _) => ["«", "»", "„", "“"],
            ("no" | "nb" | "nn", _) => ["«", "»", "‘", "’"],
            ("pl" | "ro", _) => ["„", "”", "«", "»"],
            ("hu", _) => ["„", "”", "»", "«"],
            ("da", _) => ["»", "«", "›", "‹"],
            ("sv" | "fi" | "he", _) => ["”", "”", "’", "’"],
            (code, _) if code == "ja" || self.is_traditional_chinese() => ["「", "」", "『", "』"],
            _ => ["“", "”", "‘", "’"],
        }
    }

    pub fn capitals(&self, text: &str) -> String {
        match self.code() {
            "tr" | "az" => text.replace('i', "İ").to_uppercase(),
            _ => text.to_uppercase(),
        }
    }

    /// The footer's reminder to print at full size.
    pub fn scale_note(&self) -> Option<&'static str> {
        Some(match self.code() {
            "en" => Self::ENGLISH_SCALE_NOTE,
            "zh" if self.is_traditional_chinese() => "請以 100% 比例列印",
            "zh" => "请按 100% 比例打印",
            "ja" => "100% の倍率で印刷",
            "ar" => "اطبع بمقياس 100%",
            "he" => "יש להדפיס ב־100%",
            "de" => "mit 100 % drucken",
            "es" => "imprimir al 100 %",
            "fr" => "imprimer à 100 %",
            "it" => "stampare al 100%",
            "nl" => "afdrukken op 100%",
            "pl" => "drukuj w skali 100%",
            "pt" => "imprimir a 100%",
            "ru" => "печатать в масштабе 100%",
            _ => return None,
        })
    }
}
