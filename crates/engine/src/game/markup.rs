//! The styling tags. Whatever is not exactly one of them is text.

use super::Tint;
use crate::base::{Color, Diagnostic, choose, retype};
use crate::tr;

const MOST_ICONS: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emphasis {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strike: bool,
    pub color: Option<Color>,
}

#[derive(Debug, PartialEq)]
pub enum Inline<'a> {
    Text(&'a str, Emphasis),
    Icon(IconTag<'a>, Emphasis),
}

/// `<icon=name color=red count=3>`
#[derive(Debug, PartialEq)]
pub struct IconTag<'a> {
    pub name: &'a str,
    pub tint: Option<Tint>,
    pub count: usize,
}

#[derive(Clone, Copy)]
enum Tag<'a> {
    Open(&'static str, Option<&'a str>),
    Close(&'static str),
    Break,
    Icon(&'a str),
}

/// An error comes with the part of the text that caused it.
pub fn parse(mut rest: &str) -> Result<Vec<Inline<'_>>, (Diagnostic, &str)> {
    if let Some((odd, written)) = lookalike_tag(rest) {
        let message = tr!("`{written}` is no tag, and would print as it stands", written);
        return Err((Diagnostic::error(message, retype(odd).unwrap_or_default()), written));
    }
    let mut inlines = Vec::new();
    let mut open: Vec<(&str, Option<Color>, &str)> = Vec::new();
    while !rest.is_empty() {
        let is_open = |name: &str| open.iter().any(|(tag, ..)| *tag == name);
        let emphasis = Emphasis {
            bold: is_open("b"),
            italic: is_open("i"),
            underline: is_open("u"),
            strike: is_open("s"),
            color: open.iter().rev().find_map(|&(_, color, _)| color),
        };
        if let Some(after) = rest.strip_prefix("&lt;") {
            inlines.push(Inline::Text("<", emphasis));
            rest = after;
            continue;
        }
        let Some((tag, written)) = tag_at(rest) else {
            let next = rest
                .bytes()
                .skip(1)
                .position(|byte| matches!(byte, b'<' | b'&'))
                .map(|index| index + 1);
            let (text, after) = rest.split_at(next.unwrap_or(rest.len()));
            inlines.push(Inline::Text(text, emphasis));
            rest = after;
            continue;
        };
        match tag {
            Tag::Break => inlines.push(Inline::Text("\n", emphasis)),
            Tag::Icon(inside) => inlines
                .push(Inline::Icon(icon_tag(inside).map_err(|error| (error, written))?, emphasis)),
            Tag::Open(name, color) => {
                let color =
                    color.map(Color::parse).transpose().map_err(|error| (error, written))?;
                open.push((name, color, written));
            }
            Tag::Close(name) => match open.iter().rposition(|(tag, ..)| *tag == name) {
                Some(index) => drop(open.remove(index)),
                None => {
                    let problem = tr!("the tag {written} closes nothing", written);
                    return Err(unpaired(written, problem, tr!("open it with <{name}>", name)));
                }
            },
        }
        rest = &rest[written.len()..];
    }
    match open.first() {
        Some((name, _, written)) => {
            let problem = tr!("the tag {written} is never closed", written);
            Err(unpaired(written, problem, tr!("close it with </{name}>", name)))
        }
        None => Ok(inlines),
    }
}

/// A tag in the brackets that a Chinese keyboard gives. `《b》` alone may be a title.
fn lookalike_tag(text: &str) -> Option<(char, &str)> {
    [('＜', '＞'), ('《', '》')].into_iter().find_map(|(open, close)| {
        text.match_indices(open).find_map(|(start, _)| {
            let (inside, _) = text[start + open.len_utf8()..].split_once(close)?;
            let plain = format!("<{inside}>");
            let is_tag =
                matches!(tag_at(&plain), Some((Tag::Close(_) | Tag::Break | Tag::Icon(_), _)));
            is_tag.then(|| {
                (open, &text[start..start + open.len_utf8() + inside.len() + close.len_utf8()])
            })
        })
    })
}

/// Without its tags and icons, for where there is no styling.
pub fn plain_text(text: &str) -> String {
    let words = |inline: &Inline<'_>| {
        if let Inline::Text(text, _) = inline { text.to_string() } else { String::new() }
    };
    parse(text).map_or_else(
        |_| text.into(),
        |inlines| inlines.iter().map(words).collect::<String>().trim().into(),
    )
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['"', '\''])
}

fn icon_tag(inside: &str) -> Result<IconTag<'_>, Diagnostic> {
    let mut icon = IconTag { name: inside, tint: None, count: 1 };
    while let Some((before, value)) = icon.name.rsplit_once('=')
        && let Some((name, key)) = before.trim_end().rsplit_once(' ')
    {
        let value = unquoted(value);
        if choose(tr!("setting of an icon"), key, &[("color", true), ("count", false)])? {
            icon.tint = Some(Tint::parse(value)?);
        } else {
            icon.count =
                value.parse().ok().filter(|&count| count <= MOST_ICONS).ok_or_else(|| {
                    let remedy = tr!("give a whole number from 0 to {most}", most = MOST_ICONS);
                    Diagnostic::error(tr!("`{value}` is no count for an icon", value), remedy)
                })?;
        }
        icon.name = unquoted(name);
    }
    Ok(icon)
}

/// A lone tag is as likely to be text, as in "a<b>c", so it must not just vanish.
fn unpaired(written: &str, problem: String, remedy: String) -> (Diagnostic, &str) {
    let remedy =
        tr!("{remedy}, or write &lt;{rest} to print it as it stands", remedy, rest = &written[1..]);
    (Diagnostic::error(problem, remedy), written)
}

fn tag_at(text: &str) -> Option<(Tag<'_>, &str)> {
    let inside = text.strip_prefix('<')?;
    let end = inside.find(['<', '>', '\n']).filter(|&end| inside[end..].starts_with('>'))?;
    let (name, value) = match inside[..end].split_once('=') {
        Some((name, value)) => (name, Some(unquoted(value))),
        None => (&inside[..end], None),
    };
    let known = |name: &str| ["b", "i", "u", "s", "color"].into_iter().find(|known| *known == name);
    let tag = match (name, value) {
        ("br" | "br/" | "br /", None) => Tag::Break,
        ("icon", Some(icon)) => Tag::Icon(icon),
        ("color", Some(_)) => Tag::Open("color", value),
        ("color", None) | (_, Some(_)) => return None,
        (name, None) => match name.strip_prefix('/') {
            Some(name) => Tag::Close(known(name)?),
            None => Tag::Open(known(name)?, None),
        },
    };
    Some((tag, &text[..end + 2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> String {
        let shown = |inline| match inline {
            Inline::Text(text, _) => text,
            Inline::Icon(..) => "?",
        };
        parse(text).unwrap().into_iter().map(shown).collect()
    }

    #[test]
    fn text_that_only_looks_like_markup_stays() {
        for text in [
            "a*b // c",
            "<3, >4",
            "点数>a-b+3",
            "<bold>",
            "< b >",
            "<B>",
            "R&D &amp;",
            "<color>",
            "<<",
            "<",
        ] {
            assert_eq!(plain(text), text);
        }
        assert_eq!(plain("&lt;b> is <b>bold</b><br>"), "<b> is bold\n");
    }

    #[test]
    fn tags_nest_and_overlap() {
        let inlines = parse("<b>a<color=#c00>b</b>c</color>").unwrap();
        let red = Some(Color::hex(0xcc0000));
        assert_eq!(
            inlines[1],
            Inline::Text("b", Emphasis { bold: true, color: red, ..Emphasis::default() })
        );
        assert_eq!(inlines[2], Inline::Text("c", Emphasis { color: red, ..Emphasis::default() }));
    }

    #[test]
    fn a_lone_tag_is_an_error() {
        assert_eq!(parse("a<b>c").unwrap_err().1, "<b>");
        assert_eq!(parse("a</i>").unwrap_err().1, "</i>");
    }
}
