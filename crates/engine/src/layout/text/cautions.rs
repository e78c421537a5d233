//! Looks over a shaped text for characters that are missing, and for fonts to warn of.

use std::sync::Arc;

use foldhash::HashSet;
use icu_properties::props::Script;

use super::breaks::is_ideograph;
use super::paragraph::Shaped;
use super::prepare::TextError;
use super::shaper::{Run, RunKind, Stack};
use crate::base::Diagnostic;
use crate::game::Language;
use crate::layout::fonts::{
    FontLibrary, HanForms, Lack, color_warning, missing_character, only_in_color,
};
use crate::scene::{Font, Id, is_invisible};

/// The fonts that are known to allow embedding.
pub type Licences = HashSet<Id>;

pub struct Cautions<'c> {
    pub text: &'c str,
    pub shaped: &'c Shaped,
    pub stacks: &'c [Stack],
    pub fonts: &'c FontLibrary<'c>,
}

impl Cautions<'_> {
    pub fn errors(&self) -> impl Iterator<Item = TextError> {
        self.shaped.missing(self.text).map(|(cluster, run)| {
            let own = Some(&*run.choice.font).filter(|font| font.has_color);
            let error = match self.passed_over(cluster, run).or(own) {
                Some(font) => only_in_color(cluster, font),
                None => missing_character(cluster),
            };
            (error, cluster.into())
        })
    }

    pub fn warnings(&self, language: &Language, allowed: &mut Licences) -> Vec<Diagnostic> {
        let (mut warnings, mut forms) = (Vec::new(), self.han_forms(language));
        for run in self.shaped.runs.iter().filter(|run| run.kind == RunKind::Glyphs) {
            let (font, text) = (&run.choice.font, &self.text[run.text.clone()]);
            let named = &self.stacks[run.stack].named;
            if font.asset.is_some() && !allowed.contains(&font.id) {
                match self.fonts.licence_warning(font, named) {
                    Some(warning) => warnings.push(warning),
                    None => _ = allowed.insert(font.id),
                }
            }
            if let Some(wanted) = forms
                && font.asset.is_none()
                && text.contains(is_ideograph)
            {
                warnings.extend(self.fonts.forms_warning(font, named, wanted));
                forms = None;
            }
        }
        let stack = self.shaped.runs.first().map(|run| &self.stacks[run.stack]);
        let choices = stack.iter().filter(|stack| stack.has_color).flat_map(|stack| &stack.choices);
        warnings.extend(choices.filter_map(|choice| color_warning(&choice.font)));
        warnings
    }

    /// Only for letters and digits, since a symbol from a fallback font has no weight to speak of.
    pub fn lacks(&self) -> Vec<Lack> {
        let mut lacks: Vec<&Arc<[Lack]>> = Vec::new();
        for run in &self.shaped.runs {
            if let Some(own) = &run.choice.lacks
                && !lacks.iter().any(|known| Arc::ptr_eq(known, own))
                && self.text[run.text.clone()].contains(char::is_alphanumeric)
            {
                lacks.push(own);
            }
        }
        lacks.into_iter().flat_map(|lacks| lacks.iter().cloned()).collect()
    }

    fn passed_over(&self, text: &str, run: &Run) -> Option<&Font> {
        let stack = Some(&self.stacks[run.stack]).filter(|stack| stack.has_color)?;
        let mut inked = text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c));
        inked.find_map(|c| stack.passed_over(c))
    }

    /// In a game that is not in Chinese, kana or Hangul tell what the ideographs among them are.
    fn han_forms(&self, language: &Language) -> Option<HanForms> {
        match language.code() {
            "ja" => Some(HanForms::Japanese),
            "ko" => Some(HanForms::Korean),
            _ if language.is_traditional_chinese() => Some(HanForms::Traditional),
            "zh" => None,
            _ => self.shaped.runs.iter().find_map(|run| match run.script {
                Script::Hiragana | Script::Katakana => Some(HanForms::Japanese),
                Script::Hangul => Some(HanForms::Korean),
                _ => None,
            }),
        }
    }
}
