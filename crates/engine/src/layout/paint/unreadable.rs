//! The warning for text that cannot be read, and the line that is behind it.

use crate::base::{Color, Diagnostic, Diagnostics};
use crate::game::Settings;
use crate::game::expr::Formula;
use crate::layout::place::layer::Coat;
use crate::layout::template::Style;
use crate::layout::tree::{Content, Node, outwards};
use crate::scene::Asset;
use crate::tr;

pub struct Unreadable {
    pub index: usize,
    pub ink: Color,
    /// That of a tag or a keyword.
    pub own_color: Option<Color>,
    /// The box that lies under it, unless that is the paper.
    pub ground: Option<(usize, Coat)>,
}

/// The formula with which a box sets something.
fn setting(node: &Node, is_set: fn(&Style) -> bool) -> Option<(&Formula, &Node)> {
    let sets = node.rule.settings.iter().find(|(set, formula)| {
        let mut style = Style::default();
        formula.read(&node.scope, |value| set(&mut style, value)).is_ok() && is_set(&style)
    });
    sets.map(|(_, formula)| (&**formula, node))
}

pub fn warning(nodes: &[Node], found: Unreadable, settings: &Settings) -> Diagnostics {
    let Unreadable { index, ink, own_color, ground } = found;
    let (node, ground) = (&nodes[index], ground.map(|(index, coat)| (&nodes[index], coat)));
    let warning = describe(node, ink, ground, settings.printing.save_ink);
    if let Some((text, color)) = node.text().zip(own_color) {
        let keyword = settings.keywords.iter().find(|keyword| {
            keyword.color == Some(color)
                && keyword.words.iter().any(|word| text.paragraph.text().contains(word))
        });
        return match keyword {
            Some(keyword) => warning.at(&keyword.span).into(),
            None => text.formula.blame(warning, &node.scope, "<color="),
        };
    }
    let colored = outwards(nodes, index).find(|node| node.style.color.is_some());
    let color =
        colored.and_then(|node| setting(node, |style| matches!(style.color, Some(Some(_)))));
    let under = ground.and_then(|(node, coat)| match coat {
        Coat::Fill => setting(node, |style| style.fill.is_some()),
        Coat::Border => setting(node, |style| style.border_color.is_some()),
        Coat::Art => node.rule.art.as_deref().map(|art| (art, node)),
    });
    // What differs from piece to piece is the likelier mistake.
    let varies = |(formula, _): &(&Formula, &Node)| formula.as_fixed().is_none();
    match color.filter(varies).or(under.filter(varies)).or(color).or(under) {
        Some((formula, node)) => formula.blame(warning, &node.scope, ""),
        None => warning.at(&node.rule.span).into(),
    }
}

fn describe(node: &Node, ink: Color, ground: Option<(&Node, Coat)>, saves_ink: bool) -> Diagnostic {
    let name = &node.rule.name;
    let message = match ground.map(|(node, coat)| (&node.rule.name, coat, picture(node))) {
        None => tr!("the {ink} text in the box `{name}` cannot be read on white paper", ink, name),
        Some((under, Coat::Fill, _)) => tr!(
            "the {ink} text in the box `{name}` cannot be read against the fill of `{under}`",
            ink,
            name,
            under
        ),
        Some((under, Coat::Border, _)) => tr!(
            "the {ink} text in the box `{name}` cannot be read against the border of `{under}`",
            ink,
            name,
            under
        ),
        Some((_, Coat::Art, Some(picture))) => tr!(
            "the {ink} text in the box `{name}` cannot be read against the picture `{picture}`",
            ink,
            name,
            picture
        ),
        Some((under, Coat::Art, None)) => tr!(
            "the {ink} text in the box `{name}` cannot be read against the art of `{under}`",
            ink,
            name,
            under
        ),
    };
    let remedy = match ground {
        _ if ink.alpha < u8::MAX => tr!("give the text another `color`, or more `opacity`"),
        Some((_, Coat::Art)) => {
            tr!("give the text another `color`, a `text_outline`, or a `fill` of its own")
        }
        _ => {
            tr!("make one of the two colours lighter or darker, or give the text a `text_outline`")
        }
    };
    let warning = Diagnostic::warning(message, remedy);
    if saves_ink {
        warning.adding(tr!("these are the colours as --save-ink prints them"))
    } else {
        warning
    }
}

fn picture(node: &Node) -> Option<&str> {
    let Content::Art(art) = &node.content else { return None };
    art.assets.iter().find_map(|asset| match asset {
        Asset::File { path, .. } => Some(path.as_str()),
        _ => None,
    })
}
