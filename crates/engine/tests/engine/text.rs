//! Shaping, line breaking, fonts and emoji.

mod around;
mod breaks;
mod contrast;
mod fonts;
mod overhang;
mod sfnt;
mod shorthands;
mod spans;

use crate::support::{Project, assert_near, repository, squeezed};

const PLAIN: &str = "face.padding = 3\nbox.text = { text = \"{{ text }}\", font_size = 10 }";

fn plain(text: &str) -> Project {
    Project::templated(PLAIN, &format!("text = '''{text}'''"))
}

#[test]
fn lines_break_by_chinese_rules_at_every_width() {
    let text =
        "掷D6+1，若点数>a-b+3（含），得「讨伐证」×1。生命-1；获得“战”，再移动 1-2 步（斜向不算）。";
    let cards: String =
        (22..70).map(|width| format!("[[deck.card]]\nsize = \"{width}x88\"\n")).collect();
    let kit = Project::new(&format!("[[deck]]\nid = \"d\"\ndefaults.text = \"{text}\"\n{cards}"))
        .with("templates/card.toml", PLAIN)
        .build();
    for card in kit.placed().into_iter().filter(|card| card.piece.rotation == 0) {
        let lines = card.lines();
        assert!(lines.len() > 1);
        assert_eq!(card.text(), squeezed(text));
        for line in &lines {
            assert!(
                !line.starts_with(['，', '。', '）', '」', '；', '”'])
                    && !line.ends_with(['（', '「', '“']),
                "{lines:?}"
            );
        }
        for whole in ["D6+1", ">a-b+3", "×1", "-1", "1-2"] {
            assert!(lines.iter().any(|line| line.contains(whole)), "{whole} is split in {lines:?}");
        }
    }
}

#[test]
fn a_short_chinese_text_breaks_between_clauses() {
    let kit = Project::card(
        "name = \"甲\"\nicon = \"🌊\"\ntext = \"潮水一口气推进两列，没有任何额外的事件。\"",
    )
    .build();
    assert_eq!(kit.first().lines()[1..], ["潮水一口气推进两列，", "没有任何额外的事件。"]);
}

#[test]
fn text_that_looks_like_markup_prints_as_written() {
    let text = r"2*3 // a<c >d *x* _y_ #1 {% if %} {# z #} \n (ffi) 100% &amp; <big>";
    assert_eq!(plain(text).build().first().text(), squeezed(text));
    assert_eq!(plain("&lt;b> {{ '{{' }}").build().first().text(), "<b>{{");
}

#[test]
fn bundled_fonts_cover_the_promised_scripts() {
    let text = "简体 繁體 龘燚鼯鮫 かなカナ Łódź őğř ế Ελληνικά ί Привет ≥→×♠★⚀♞";
    for (open, close) in [("", ""), ("<b>", "</b>"), ("<i>", "</i>")] {
        assert_eq!(plain(&format!("{open}{text}{close}")).build().first().text(), squeezed(text));
    }
}

#[test]
fn bold_italic_and_colour_change_within_a_paragraph() {
    let kit = plain("a<color=#c00>b</color>c<b>中龘</b>燚<i>文</i>").build();
    let card = kit.first();
    assert_eq!(card.lines().len(), 1);
    assert_eq!(card.glyph("b").color, [0xcc, 0, 0]);
    assert_eq!(card.glyph("a").color, card.glyph("c").color);
    // The bold font has the common character; the rare one is thickened instead.
    assert_eq!(["中", "龘", "燚"].map(|text| card.glyph(text).is_stroked), [false, true, false]);
    assert!(card.glyph("文").up.x > 0.1 && card.glyph("燚").up.x == 0.0);
}

#[test]
fn emoji_are_vector_art_in_any_spelling() {
    let fills = |text: &str| {
        let kit = plain(text).build();
        let page = &kit.first().page.printed;
        assert!(page.images.is_empty());
        assert_eq!(kit.first().text(), "");
        page.fills.iter().map(|fill| fill.color).collect::<Vec<_>>()
    };
    assert_ne!(fills("👍"), fills("👍🏿"));
    assert_eq!(fills("🛡"), fills("🛡️"));
    assert_eq!(fills("🏴‍☠️"), fills("🏴\u{200d}☠"));
    for joined in ["👩‍🚀", "🇨🇳", "1️⃣", "🫧", "⛹🏽‍♀️", "👁️‍🗨️", "♠️"]
    {
        assert!(!fills(joined).is_empty(), "{joined}");
    }
}

#[test]
fn an_inline_emoji_sits_on_the_line_and_shrinks_with_it() {
    let yellow = [0xfd, 0xcb, 0x58];
    for filler in [0, 260] {
        let kit = plain(&format!("x🟨y {}", "word ".repeat(filler))).build();
        let card = kit.first();
        let (emoji, x, y) = (card.fills(yellow)[0], card.glyph("x"), card.glyph("y"));
        let em = x.points * 25.4 / 72.0;
        assert_eq!(x.points < 9.0, filler > 0);
        assert_near(emoji.height(), 1.04 * em);
        assert_near(emoji.y1 + card.piece.y - x.at.y, 0.15 * em);
        assert!(x.at.x < emoji.x0 + card.piece.x && emoji.x1 + card.piece.x < y.at.x);
    }
}

#[test]
fn art_gives_way_before_text_and_the_name_keeps_its_size() {
    let measure = |length: usize| {
        let kit = Project::card(&format!(
            "name = \"N\"\nicon = \"🟨\"\ntext = \"{}\"",
            "字".repeat(length)
        ))
        .build();
        let card = kit.first();
        assert_eq!(card.text().chars().count(), length + 1);
        (
            card.fills([0xfd, 0xcb, 0x58])[0].height(),
            card.glyph("字").points,
            card.glyph("N").points,
        )
    };
    let (short, long, longer) = (measure(10), measure(120), measure(300));
    assert!(long.0 < short.0 - 3.0 && long.1 == short.1, "{short:?} {long:?}");
    assert!(longer.0 < long.0 && (6.0..9.0).contains(&longer.1), "{longer:?}");
    assert_eq!(longer.2, short.2);
}

#[test]
fn the_floor_can_be_lowered() {
    let text = "字".repeat(800);
    plain(&text).fails_with(&["does not fit even at 6 pt"]);
    let project = plain(&text);
    project.edit("cards.toml", "[[deck]]", "[game]\nmin_font_size = 4\n[[deck]]");
    assert!((4.0..6.0).contains(&project.build().first().glyph("字").points));
}

#[test]
fn a_font_in_the_project_is_found_by_family() {
    // A bundled font under another name of the same length stands in for the user's.
    let mut font = std::fs::read(repository().join("fonts/builtin/NotoSans-Italic.ttf")).unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    while let Some(at) = font.windows(8).position(|window| window == utf16("Noto")) {
        font[at..at + 8].copy_from_slice(&utf16("Mine"));
    }
    let project = plain("a中").with("fonts/any name.TTF", &font);
    project.edit("cards.toml", "[[deck]]", "[game]\nfont = \"mine sans\"\n[[deck]]");
    let kit = project.build();
    assert_eq!(kit.first().text(), "a中");
    assert!(String::from_utf8_lossy(&kit.files[0].bytes).contains("+MineSans-Italic"));
    plain("a").with("fonts/cut.ttf", &font[..font.len() / 2]).fails_with(&["cut.ttf", "damaged"]);
}

#[test]
fn a_word_breaks_at_its_hyphen_and_a_formula_does_not() {
    let lines = |text: &str| {
        Project::templated(PLAIN, &format!("size = \"27x60\"\ntext = \"{text}\""))
            .build()
            .first()
            .lines()
    };
    assert_eq!(lines("Roll then a-b+3"), ["Roll then", "a-b+3"]);
    assert_eq!(lines("Your two-handed"), ["Your two-", "handed"]);
}

#[test]
fn the_indent_of_a_triple_quoted_text_is_not_printed() {
    let left = |text| plain(text).build().first().glyph("b").at.x;
    assert_eq!(left("\n    a\n    b\n    "), left("a\nb"));
}
