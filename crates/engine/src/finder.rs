//! `cropmark icons`: the icons and emoji that some words find, and a sheet that shows them.

use icu_properties::CodePointSetData;
use icu_properties::props::{Emoji, EmojiPresentation, RegionalIndicator};
use serde::Serialize;

use crate::base::{Diagnostic, Diagnostics};
use crate::build::build;
use crate::files::{GAME_FILE, Output};
use crate::game::Options;
use crate::icons::{Query, Twemoji};
use crate::job::Job;
use crate::world::Memory;

const MOST_NEAR_WORDS: usize = 5;
const SHEET_TEMPLATE: &str = include_str!("finder.toml");
const SHEET_COLUMNS: usize = 6;

/// Each list has its best first. Scripts rely on these keys, so they may only be added to.
#[derive(Serialize)]
pub struct FoundIcons {
    pub icons: Vec<FoundIcon>,
    pub emoji: Vec<FoundIcon>,
    /// Words of icons' names that those asked for may be misspellings of, if no icon was found.
    pub near: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct FoundIcon {
    /// What a game writes for it.
    pub art: String,
    pub name: &'static str,
    pub author: &'static str,
}

impl FoundIcons {
    pub fn by(words: &str) -> Self {
        let query = Query::new(words);
        let icons = Vec::from_iter(query.icons().into_iter().map(|icon| FoundIcon {
            art: icon.written(),
            name: icon.name,
            author: icon.author,
        }));
        let mut emoji = query.among(single_emoji(), |emoji| emoji.name);
        if icons.first().is_some_and(|best| query.is_all_in(best.name)) {
            emoji.retain(|emoji| query.is_all_in(emoji.name));
        }
        let near = if icons.is_empty() { query.near_words() } else { Vec::new() };
        let near = near.into_iter().flat_map(|words| words.into_iter().take(MOST_NEAR_WORDS));
        Self { icons, emoji, near: near.collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = &FoundIcon> {
        self.icons.iter().chain(&self.emoji)
    }

    /// A PDF of them all with their names. It is a game like any other, built in the empty `world`.
    pub fn sheet(&self, mut world: Memory, name: &str) -> Result<Output, Diagnostics> {
        let all = Vec::from_iter(self.all());
        let rows = Vec::from_iter(all.chunks(SHEET_COLUMNS));
        let rows = toml::Value::try_from(rows).map_err(Diagnostic::fault)?;
        let sheet = format!("id='icons'\ntemplate='icons'\nacross={SHEET_COLUMNS}\nfound={rows}");
        world.insert(GAME_FILE, format!("game.title='cropmark icons'\n[[sheet]]\n{sheet}"));
        world.insert("templates/icons.toml", SHEET_TEMPLATE);
        let job = Job::new(&world, Options::default(), &|_, _| {});
        let built = build(&job, &mut Diagnostics::default())?;
        Ok(Output::new(name, built.outputs.into_iter().next().map_or(Vec::new(), |pdf| pdf.bytes)))
    }
}

/// Twemoji has no list of its own, so flags and other sequences are left out.
fn single_emoji() -> impl Iterator<Item = FoundIcon> {
    let characters = CodePointSetData::new::<Emoji>().iter_ranges().flatten();
    let is_whole = |c: &char| !CodePointSetData::new::<RegionalIndicator>().contains(*c);
    characters.filter_map(char::from_u32).filter(is_whole).filter_map(|c| {
        let name = Twemoji::from_emoji(&c.to_string())?.label?;
        let is_text_alone = !CodePointSetData::new::<EmojiPresentation>().contains(c);
        let art = [c].into_iter().chain(is_text_alone.then_some('\u{fe0f}')).collect();
        Some(FoundIcon { art, name, author: "Twemoji" })
    })
}
