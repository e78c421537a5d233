//! Text that flows round other boxes.

use super::sfnt::Sfnt;
use crate::support::kurbo::{Point, Rect};
use crate::support::{Placed, Project, assert_near, squeezed};

const GOLD: [u8; 3] = [0xff, 0xd7, 0];
const WORDS: &str = "When this enters play, draw two cards and then discard one. ";
const CHINESE: &str = "进场时，抽两张牌，然后弃一张牌。若你的手牌少于三张，再抽一张。";
const CORNER: &str = "right = 3\nbottom = 3\nwidth = 20\nheight = 14";

/// A text with these `keys`, and a golden box called `stats` with `its`.
fn template(keys: &str, its: &str) -> String {
    format!(
        "face.padding = 3\n[box.text]\n{keys}\ntext = '{{{{ text }}}}'\n[box.stats]\nfill = 'gold'\n{its}"
    )
}

fn card(keys: &str, its: &str, text: &str) -> Project {
    Project::templated(&template(keys, its), &format!("text = '{text}'"))
}

/// Where each glyph starts, from the card's corner.
fn places(card: Placed) -> Vec<Point> {
    card.glyphs().iter().map(|glyph| glyph.at - card.piece.rect().origin().to_vec2()).collect()
}

#[track_caller]
fn assert_flows_round(card: Placed, text: &str) {
    let (stats, places) = (card.fills(GOLD)[0], places(card));
    let near = Rect::new(stats.x0 - 1.2, stats.y0 - 0.4, stats.x1 + 0.8, stats.y1 + 1.5);
    assert_eq!(card.text(), squeezed(text));
    assert!(!places.iter().any(|at| near.contains(*at)), "{:?}", card.lines());
    assert!(places.iter().any(|at| (stats.y0..stats.y1).contains(&at.y)), "{:?}", card.lines());
}

#[test]
fn text_flows_round_a_corner_in_every_alignment() {
    for (align, valign) in
        [("left", "top"), ("right", "center"), ("center", "bottom"), ("justify", "center")]
    {
        let keys =
            format!("wrap_around = 'stats'\ngrow = 1\ntext_align = '{align}'\nvalign = '{valign}'");
        for its in [CORNER, "left = 3\ntop = 3\nwidth = 20\nheight = 14"] {
            for text in [WORDS.repeat(13), CHINESE.repeat(11)] {
                let kit = card(&keys, its, &text).build();
                assert_flows_round(kit.first(), &text);
                assert!(kit.first().glyphs()[0].points < 9.0);
            }
        }
    }
}

#[test]
fn text_at_the_bottom_stays_there_and_keeps_the_margin() {
    let (keys, text) = ("grow = 1\nvalign = 'bottom'", WORDS.repeat(2));
    let last = |its: &str| {
        let kit = card(keys, its, &text).build();
        places(kit.first()).pop().unwrap()
    };
    let its = format!("{CORNER}\nwrap_around = true\nmargin = [0, 0, 0, 15]");
    assert_near(last(&its).y, last("if = false").y);
    assert!(last(&its).x < 25.5);
}

#[test]
fn a_box_grows_with_the_lines_that_flowing_adds() {
    let text = WORDS.repeat(3);
    let keys = "wrap_around = ['stats']\nfill = '#eee'";
    let at_bottom = format!("{keys}\nleft = 3\nright = 3\nbottom = 3");
    for (keys, its) in [(keys, "left = 3\ntop = 3\nwidth = 30\nheight = 18"), (&at_bottom, CORNER)]
    {
        let kit = card(keys, its, &text).build();
        assert_flows_round(kit.first(), &text);
        assert_near(kit.first().glyph("W").points, 9.0);
        let lines = kit.first().lines().len() as f64;
        assert_near(kit.first().fills([0xee; 3])[0].height(), lines * 1.35 * 9.0 * 25.4 / 72.0);
    }
}

#[test]
fn text_that_is_read_from_the_right_starts_beside_the_box() {
    let its = "right = 3\ntop = 3\nwidth = 20\nheight = 9\nwrap_around = true";
    let font = Sfnt::of_characters("Mine", "אב").bytes();
    let kit = card("", its, &"אב ".repeat(40)).with("fonts/a.ttf", font).build();
    let places = places(kit.first());
    let start = |beside: bool| {
        places.iter().filter(|at| (at.y < 12.0) == beside).map(|at| at.x).fold(0.0, f64::max)
    };
    assert_near(start(false) - start(true), 20.0 + 0.45 * 9.0 * 25.4 / 72.0);
}

#[test]
fn lines_follow_a_curve() {
    let its = "left = 3\ntop = 3\nwidth = 30\nheight = 30\nshape = 'round'\nwrap_around = true";
    let kit = card("", its, &CHINESE.repeat(5)).build();
    let places = places(kit.first());
    assert!(places.iter().all(|at| at.distance(Point::new(18.0, 18.0)) > 15.0));
    assert!(places.iter().any(|at| at.x < 31.0 && at.y < 33.0));
}

#[test]
fn text_that_is_clear_of_the_box_is_set_as_ever() {
    let set = |keys: &str, its: &str| places(card(keys, its, WORDS).build().first());
    let usual = set("text_align = 'center'", CORNER);
    for its in [CORNER, "if = false", "if = '1 > 2'"] {
        assert_eq!(set("text_align = 'center'\nwrap_around = 'stats'", its), usual);
    }
}

#[test]
fn a_box_that_uses_a_template_is_known_by_its_own_name() {
    let (keys, text) = ("wrap_around = 'stats'\ngrow = 1\nvalign = 'bottom'", WORDS.repeat(2));
    let project = card(keys, &format!("{CORNER}\nuse = 'badge'"), &text);
    assert_flows_round(
        project.with("templates/badge.toml", "face.padding = 1").build().first(),
        &text,
    );
}

#[test]
fn one_size_across_a_deck_counts_the_flowing() {
    let (long, short) = (WORDS.repeat(13), WORDS.repeat(2));
    let cards = format!("card = [{{ text = '{long}' }}, {{ text = '{short}' }}]");
    let kit = Project::new(&format!("[[deck]]\nid = 'd'\nsame_text_size = true\n{cards}"))
        .with(
            "templates/card.toml",
            template("wrap_around = 'stats'\ngrow = 1\nvalign = 'bottom'", CORNER),
        )
        .build();
    let cards = kit.placed();
    assert_flows_round(cards[1], &short);
    assert_eq!(cards[0].glyph("W").points, cards[1].glyph("W").points);
}

#[test]
fn what_cannot_flow_is_an_error() {
    card("wrap_around = 'stat'", CORNER, "a").fails_with(&["card.toml:3", "did you mean `stats`"]);
    card("wrap_around = true", CORNER, "a").fails_with(&["card.toml:2", "name that box here"]);
    let large = "left = 3\ntop = 3\nwidth = 55\nheight = 80";
    card("wrap_around = 'stats'", large, WORDS)
        .fails_with(&["does not fit", "round the box `stats`"]);
    let beside = "left = 3\ntop = 3\nwidth = 40\nheight = 9";
    card("wrap_around = 'stats'\none_line = true", beside, "A name of some length")
        .fails_with(&["too narrow"]);
    let sheet = format!(
        "[[sheet]]\nid = 's'\nsize = '80x80'\ntemplate = 't'\ntext = '{}'",
        WORDS.repeat(40)
    );
    Project::new(&sheet)
        .with("templates/t.toml", template("wrap_around = 'stats'", beside))
        .fails_with(&["on every page"]);
}
