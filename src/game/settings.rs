//! The game file's `format`, `[game]` and `[print]`.

use std::sync::Arc;

use icu_properties::CodePointMapData;
use icu_properties::props::Script;

use super::expr::{Formula, Scope, to_text};
use super::{Located, Printing, Settings, glossary};
use crate::base::{Diagnostic, Diagnostics, Length};
use crate::files::{Data, Entry, Table};

/// The newest format that this version reads.
pub const FORMAT: i64 = 1;

/// The first tag that starts the game's language wins.
const SCALE_NOTES: [(&str, &str); 16] = [
    ("en", "print at 100%"),
    ("zh-hant", "請以 100% 比例列印"),
    ("zh-tw", "請以 100% 比例列印"),
    ("zh-hk", "請以 100% 比例列印"),
    ("zh", "请按 100% 比例打印"),
    ("ja", "100% の倍率で印刷"),
    ("ar", "اطبع بمقياس 100%"),
    ("he", "יש להדפיס ב־100%"),
    ("de", "mit 100 % drucken"),
    ("es", "imprimir al 100 %"),
    ("fr", "imprimer à 100 %"),
    ("it", "stampare al 100%"),
    ("nl", "afdrukken op 100%"),
    ("pl", "drukuj w skali 100%"),
    ("pt", "imprimir a 100%"),
    ("ru", "печатать в масштабе 100%"),
];

/// Takes `format` from a game file or a template, and refuses one from a later version.
pub fn check_format(document: &mut Table) -> Result<(), Diagnostic> {
    let Some(entry) = document.take("format") else { return Ok(()) };
    let error = match entry.data {
        Data::Integer(1..=FORMAT) => return Ok(()),
        Data::Integer(newer) if newer > FORMAT => Diagnostic::error(
            format!(
                "this file is in format {newer}, and this cropmark reads up to format {FORMAT}"
            ),
            "upgrade cropmark",
        ),
        _ => Diagnostic::error("this is no format number", format!("write format = {FORMAT}")),
    };
    Err(error.at(&entry.span))
}

pub fn length_within(text: &str, least: Length, most: Length) -> Result<Length, Diagnostic> {
    let length = Length::parse(text)?;
    if least <= length && length <= most {
        return Ok(length);
    }
    let remedy = format!("give a length from {least} to {most}");
    Err(Diagnostic::error(format!("{length} is out of range"), remedy))
}

/// A font size: a length, or a bare number of points.
pub fn font_size(text: &str) -> Result<Length, Diagnostic> {
    let size = text.trim().parse().map(Length::pt).or_else(|_| Length::parse(text))?;
    if (1.0..=2000.0).contains(&size.to_pt()) {
        return Ok(size);
    }
    Err(Diagnostic::error(format!("`{text}` is not a font size"), "give a size from 1pt to 2000pt"))
}

pub struct Sections {
    pub game: Table,
    pub print: Table,
    pub icons: Table,
    pub keywords: Table,
}

pub fn read(
    Sections { mut game, mut print, icons, keywords }: Sections,
    title: Located<String>,
    printing: Printing,
    scope: &Arc<Scope>,
    diagnostics: &mut Diagnostics,
) -> Settings {
    let language_span = game.span.clone();
    let language = game.read("language", diagnostics, Entry::into_text);
    let language = language.unwrap_or_else(|| language_of(&title.value).into()).replace('_', "-");
    let font = game.read("font", diagnostics, |entry| {
        Ok(Located { span: entry.span.clone(), value: entry.into_texts()? })
    });
    let min_font_size =
        game.read("min_font_size", diagnostics, |entry| font_size(&entry.into_text()?));
    let scale_note = print.take("scale_note").and_then(|entry| text(entry, scope, diagnostics));
    let scale_note = scale_note.unwrap_or_else(|| {
        let note = scale_note_in(&language).unwrap_or_else(|| {
            let message = format!("there is no footer text in `{language}`, so it is in English");
            let remedy = "write your own \"print at 100%\" as `scale_note` under [print]";
            diagnostics.push(Diagnostic::warning(message, remedy).at(&language_span));
            SCALE_NOTES[0].1
        });
        Located { value: note.into(), span: language_span }
    });
    let revision = print.take("revision").and_then(|entry| text(entry, scope, diagnostics));
    let revision = revision.filter(|revision| !revision.value.trim().is_empty());
    let icons = glossary::read_icons(icons, scope, diagnostics);
    let keywords = glossary::read_keywords(keywords, scope, diagnostics);
    game.finish(diagnostics);
    print.finish(diagnostics);
    let min_font_size = min_font_size.unwrap_or(Length::pt(6.0));
    Settings {
        title,
        language,
        font,
        min_font_size,
        printing,
        scale_note,
        revision,
        icons,
        keywords,
    }
}

/// Evaluates a setting that is text.
pub fn text(
    entry: Entry,
    scope: &Arc<Scope>,
    diagnostics: &mut Diagnostics,
) -> Option<Located<String>> {
    let span = entry.span.clone();
    diagnostics
        .keep(Formula::compile(entry).read(scope, to_text))
        .map(|value| Located { value, span })
}

fn scale_note_in(language: &str) -> Option<&'static str> {
    let language = language.to_lowercase() + "-";
    let found = SCALE_NOTES.iter().find(|(tag, _)| language.starts_with(&format!("{tag}-")));
    found.map(|&(_, note)| note)
}

fn language_of(title: &str) -> &'static str {
    let scripts = CodePointMapData::<Script>::new();
    let uses = |script: Script| title.chars().any(|c| scripts.get(c) == script);
    if uses(Script::Hiragana) || uses(Script::Katakana) {
        "ja"
    } else if uses(Script::Han) {
        "zh"
    } else {
        "en"
    }
}
