//! Sizes, superscripts, small capitals, ruby and paragraphs within a text.

use super::plain;
use crate::support::{Project, assert_has, assert_near};

const EM: f64 = 10.0 * 25.4 / 72.0;
const YELLOW: [u8; 3] = [0xfd, 0xcb, 0x58];

fn with_keys(keys: &str, text: &str) -> Project {
    let project = plain(text);
    project.edit("templates/card.toml", "font_size", &format!("{keys}, font_size"));
    project
}

#[test]
fn parts_of_other_sizes_share_a_baseline_and_set_the_height_of_their_line() {
    let kit = plain("a\nb<size=20>c</size><big>d</big><size=70%>e</size>\nf\n<small>g\nh</small>")
        .build();
    let glyph = |text| kit.first().glyph(text);
    assert_eq!(kit.first().lines(), ["a", "bcde", "f", "g", "h"]);
    for (text, points) in [("b", 10.0), ("c", 20.0), ("d", 12.5), ("e", 7.0), ("g", 8.0)] {
        assert_near(glyph(text).points, points);
    }
    assert_near(glyph("f").at.y - glyph("a").at.y, 3.0 * 1.35 * EM);
    assert_near(glyph("h").at.y - glyph("g").at.y, 0.8 * 1.35 * EM);
    plain("<size=1.5>a</size>").fails_with(&["cards.toml:4", "`1.5` is not a font size"]);
    plain("<size=200>WW</size>").fails_with(&["does not fit"]);
}

#[test]
fn a_small_part_stops_at_the_floor_while_the_rest_shrinks() {
    let sizes = |words: usize| {
        let text =
            format!("<big>B</big> <small>S</small> <size=5>T</size> {}", "word ".repeat(words));
        let kit = plain(&text).build();
        ["w", "B", "S", "T"].map(|text| kit.first().glyph(text).points)
    };
    let [rest, big, small, tiny] = sizes(240);
    assert!((6.0..7.4).contains(&rest), "{rest}");
    [(big, 1.25 * rest), (small, 6.0), (tiny, 5.0)]
        .into_iter()
        .for_each(|(a, b)| assert_near(a, b));
    assert_near(plain("<size=20%>a</size>").build().first().glyph("a").points, 6.0);
}

#[test]
fn superscripts_and_small_capitals_leave_the_lines_where_they_are() {
    let kit = plain("a\nx<sup>2</sup>y<sub>3</sub> <sc>Maß</sc>\nb").build();
    let glyph = |text| kit.first().glyph(text);
    assert_eq!(kit.first().text(), "ax2y3MASSb");
    assert!(glyph("2").at.y < glyph("x").at.y - 1.0 && glyph("3").at.y > glyph("x").at.y + 0.3);
    assert!(glyph("2").points < 7.0 && glyph("A").points < 8.0 && glyph("M").points > 9.9);
    assert_near(glyph("b").at.y - glyph("a").at.y, 2.0 * 1.35 * EM);
}

#[test]
fn a_tag_without_its_pair_prints_as_written_with_a_warning() {
    let project = plain("<size=3> or <sup>, <rt>");
    assert_eq!(project.build().first().lines(), ["<size=3> or <sup>, <rt>"]);
    assert_has(&project.warnings(&[]), &["cards.toml:4", "<sup> is never closed"]);
}

#[test]
fn ruby_stands_over_its_base_and_clear_of_all_else() {
    for text in [
        "<ruby>装<rt>zhuāng</rt>窗<rp>(</rp><rt>chuāng</rt><rp>)</rp></ruby>",
        "<ruby>装窗<rt>zhuāng chuāng</ruby>",
        "<ruby=zhuāng chuāng>装窗</ruby>",
    ] {
        let kit = with_keys("line_height = 1", &format!("y\n{text}")).build();
        let glyph = |text| kit.first().glyph(text);
        assert_eq!(kit.first().lines(), ["y", "zhuāngchuāng", "装窗"]);
        assert_near(glyph("z").points, 5.0);
        assert!(
            glyph("装").at.y - glyph("z").at.y > EM && glyph("z").at.y - glyph("y").at.y > 0.7 * EM
        );
        assert!(glyph("c").at.x - glyph("g").at.x > 0.4 * EM);
        assert!(glyph("z").at.x < glyph("装").at.x && glyph("z").at.x >= glyph("y").at.x);
    }
    let kit = plain(&"<ruby=きょう>今日</ruby>は".repeat(20)).build();
    assert!(kit.first().lines().iter().all(|line| !line.ends_with('今')));
    plain("<ruby><rt>a</rt></ruby>").fails_with(&["cards.toml:4", "stands over text"]);
    plain("<ruby=a><ruby=b>c</ruby></ruby>").fails_with(&["within another"]);
}

#[test]
fn paragraphs_have_a_gap_in_place_of_a_blank_line() {
    let kit = with_keys("paragraph_gap = 2", "a\nb<br>c\n\nd<br><br>e\n\n\nf").build();
    let tops = ["a", "b", "c", "d", "e", "f"].map(|text| kit.first().glyph(text).at.y);
    for (pair, extra) in tops.windows(2).zip([2.0, 0.0, 2.0, 2.0, 2.0 + 1.35 * EM]) {
        assert_near(pair[1] - pair[0], 1.35 * EM + extra);
    }
    with_keys("paragraph_gap = 80", "a\nb\nc").fails_with(&["too short"]);
}

#[test]
fn an_icon_has_the_size_of_its_tag_or_its_declaration() {
    let project = plain("a\n<icon=gem> <icon=gem size=3> <icon=gem size=5mm>\nb");
    project.edit("cards.toml", "[[deck]]", "icons.gem = { art = \"🟨\", size = 1.5 }\n[[deck]]");
    let kit = project.build();
    let (card, gems) = (kit.first(), kit.first().fills(YELLOW));
    for (index, height) in [1.5 * 1.04 * EM, 3.0 * 1.04 * EM, 5.0].into_iter().enumerate() {
        assert_near(gems[index].height(), height);
    }
    let down = |text| card.glyph(text).at.y - card.piece.y;
    assert!(down("a") + 0.2 * EM < gems[1].y0 && gems[1].y1 < down("b") - 0.8 * EM);
    assert!(gems[0].x1 < gems[1].x0 && gems[1].x1 < gems[2].x0);
    project.print(&[]);
    project.edit("cards.toml", "size = 1.5", "size = 2");
    assert_has(&project.reasons(), &["icons.gem.size"]);
    plain("<icon=🟨 size=big>").fails_with(&["cards.toml:4", "no size for an icon"]);
}
