//! The names that a vendor gives a font, in every language that it has them in.

use std::sync::Arc;

use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider, NamedInstance};
use unicode_normalization::UnicodeNormalization;

use super::face::{Coordinates, Face, Style};
use super::family::Member;

const STYLE_WORDS: [&str; 21] = [
    "extra", "ultra", "semi", "demi", "hairline", "thin", "light", "regular", "normal", "book",
    "roman", "medium", "bold", "black", "heavy", "italic", "oblique", "slanted", "upright",
    "plain", "standard",
];
const WIDTH_WORDS: [&str; 7] =
    ["condensed", "cond", "narrow", "compressed", "expanded", "extended", "wide"];

/// Vendors and programs differ in where they put spaces, hyphens and capitals.
pub fn squeezed(name: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !matches!(c, '-' | '_');
    name.nfkc().filter(is_kept).flat_map(char::to_lowercase).collect()
}

/// The English one comes first.
fn strings(font: &FontRef, id: StringId) -> Vec<String> {
    let english = font.localized_strings(id).english_or_first();
    let all = english.into_iter().chain(font.localized_strings(id));
    all.map(|string| string.to_string()).filter(|string| !string.trim().is_empty()).collect()
}

/// What is left of a face's style name without the words for weight, width and slope.
pub fn design(font: &FontRef, style: Style) -> String {
    let names = strings(font, StringId::TYPOGRAPHIC_SUBFAMILY_NAME);
    let name = names.first().map(|name| squeezed(name)).unwrap_or_default();
    // Some narrow fonts claim to be of normal width.
    let widths = WIDTH_WORDS.iter().filter(|_| style.stretch != Style::REGULAR.stretch);
    let rest = STYLE_WORDS.iter().chain(widths).fold(name, |name, word| name.replace(word, ""));
    // "55 Roman" and "W3" are weights too.
    let rest = rest.replace(|c: char| c.is_ascii_digit(), "");
    if rest.len() > 2 { rest } else { String::new() }
}

fn joined(families: &[String], styles: &[String]) -> Vec<String> {
    let styles = styles.iter().flat_map(|style| [style.clone(), style.replace("Regular", "")]);
    let names = styles.flat_map(|style| {
        families.iter().map(move |family| format!("{family} {}", style.trim()).trim().to_owned())
    });
    names.collect()
}

fn coordinates(font: &FontRef, instance: &NamedInstance) -> Coordinates {
    font.axes().iter().map(|axis| axis.tag().to_be_bytes()).zip(instance.user_coords()).collect()
}

/// A face's named instances, then itself. Each comes with its names, the most usual first.
pub fn members(face: &Arc<Face>) -> Vec<(Member, Vec<String>)> {
    let Some(font) = face.name_tables() else { return Vec::new() };
    let (strings, member) =
        (|id| strings(&font, id), |coordinates| Member { face: face.clone(), coordinates });
    let instances = font.named_instances();
    let instances = instances.iter().map(|instance| {
        let mut names = joined(&face.families, &strings(instance.subfamily_name_id()));
        names.extend(instance.postscript_name_id().into_iter().flat_map(strings));
        (member(coordinates(&font, &instance)), names)
    });
    let (legacy, plain) = (strings(StringId::FAMILY_NAME), strings(StringId::WWS_FAMILY_NAME));
    let names = [
        strings(StringId::FULL_NAME),
        joined(&face.families, &strings(StringId::TYPOGRAPHIC_SUBFAMILY_NAME)),
        joined(&legacy, &strings(StringId::SUBFAMILY_NAME)),
        joined(&plain, &strings(StringId::WWS_SUBFAMILY_NAME)),
        legacy,
        plain,
        strings(StringId::COMPATIBLE_FULL_NAME),
        vec![face.post_script_name.clone()],
    ];
    let axes = font.axes();
    let defaults = axes.iter().map(|axis| (axis.tag().to_be_bytes(), axis.default_value()));
    instances.chain([(member(defaults.collect()), names.concat())]).collect()
}

/// What a PDF calls it.
pub fn of_instance(face: &Face, variations: &Coordinates) -> String {
    let named = face.name_tables().filter(|_| !variations.is_empty()).and_then(|font| {
        let settings = variations.iter().map(|(axis, value)| (skrifa::Tag::new(axis), *value));
        let location = font.axes().location(settings);
        let instance = (font.named_instances().iter())
            .find(|instance| instance.location().coords() == location.coords())?;
        let style = strings(&font, instance.subfamily_name_id()).into_iter().next()?;
        let name = format!("{}-{style}", face.family()).replace(' ', "");
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then_some(name)
    });
    named.unwrap_or_else(|| face.post_script_name.clone())
}
