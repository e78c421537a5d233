//! Lines in Thai, Lao, Khmer, Burmese and Korean, and runs of icons.

use super::sfnt::Sfnt;
use crate::support::{Kit, Project};

/// One card for each width of its text, in mm.
fn at_widths(text: &str, keys: &str, widths: impl Iterator<Item = u32>) -> Kit {
    let cards: String = widths.map(|width| format!("[[deck.card]]\nwide = {width}\n")).collect();
    let letters = text.replace(|c: char| c.is_ascii(), "");
    Project::new(&format!("[icons]\ncoin = \"🟨\"\n[[deck]]\nid = \"d\"\ndefaults.text = \"{text}\"\n{cards}"))
        .with("templates/card.toml", format!("face.padding = 2\n[box.text]\ntext = \"{{{{ text }}}}\"\nwidth = \"{{{{ wide }}}}\"\n{keys}"))
        .with("fonts/a.ttf", Sfnt::of_characters("Letters", &letters).bytes())
        .build()
}

#[test]
fn scripts_without_spaces_wrap_between_words() {
    for words in [
        "ผู้เล่น|แต่|ละ|คน|เลือก|สอง|ใบ|จาก|มือ|ก่อน|จบ|รอบ|และ|รับ|สาม|เหรียญ.",
        "ພາສາ|ລາວ|ພາສາ|ລາວ|ພາສາ|ລາວ|ພາສາ|ລາວ",
        "មនុស្ស|ទាំង|អស់|មាន|សិទ្ធិ|និង|សេរីភាព",
        "မြန်မာ|စာ|မြန်မာ|စာ|မြန်မာ|စာ|မြန်မာ|စာ",
    ] {
        // Shaping reorders vowels, so lines are told by their number of glyphs.
        let words = words.replace("ผู้เล่น", "ผู้|เล่น").replace("សេរីភាព", "សេរី|ភាព");
        let ends: Vec<usize> = (words.split('|'))
            .scan(0, |end, word| {
                *end += word.chars().count();
                Some(*end)
            })
            .collect();
        let kit = at_widths(&words.replace('|', ""), "min_font_size = 9", (28..58).step_by(3));
        for card in kit.placed() {
            let glyphs = card.glyphs();
            let lines: Vec<usize> =
                glyphs.chunk_by(|a, b| b.at.y < a.at.y + 3.5).map(<[_]>::len).collect();
            let mut end = 0;
            for length in &lines {
                end += length;
                assert!(ends.contains(&end), "{words}: {:?}", card.lines());
            }
        }
        assert!(kit.first().glyphs().iter().any(|glyph| glyph.at.y > kit.first().piece.y + 8.0));
    }
}

#[test]
fn korean_wraps_at_spaces() {
    let text = "플레이어마다 카드더미에서 3장을 (항구에서)는 勝利를 선택한 상품들을 판매합니다.";
    for align in ["left", "center"] {
        for card in
            at_widths(text, &format!("text_align = \"{align}\""), (16..58).step_by(2)).placed()
        {
            assert_eq!(card.lines().join(" "), text);
        }
    }
    // A word is split only if it would not fit at the smallest size.
    let kit = at_widths("플레이어마다", "", [10].into_iter());
    assert_eq!(kit.first().lines(), ["플레이", "어마다"]);
    assert!(kit.first().glyph("플").points > 8.9);
}

#[test]
fn a_run_of_icons_stays_together_if_it_fits_a_line() {
    let rows = |kit: &Kit| {
        let rows_of = |card: crate::support::Placed| {
            let icons = card.fills([0xfd, 0xcb, 0x58]);
            Vec::from_iter(icons.chunk_by(|a, b| (a.y0 - b.y0).abs() < 0.1).map(<[_]>::len))
        };
        Vec::from_iter(kit.placed().into_iter().map(rows_of))
    };
    for run in ["<icon=coin count=4>.", "🟨🟨<b>🟨</b><icon=coin>", "🟨 🟨 🟨 🟨", "（🟨🟨🟨🟨）"]
    {
        for align in ["left", "center", "justify"] {
            let kit = at_widths(
                &format!("Its owner pays {run}"),
                &format!("text_align = \"{align}\""),
                23..45,
            );
            assert!(rows(&kit).iter().all(|rows| rows == &[4]), "{run} {align}: {:?}", rows(&kit));
        }
    }
    let kit = at_widths("Pay <icon=coin count=9>", "text_align = \"justify\"", [20].into_iter());
    assert_eq!(rows(&kit), [[3, 5, 1]]);
    assert!(kit.first().glyph("P").points > 8.9);
}

#[test]
fn a_blank_to_fill_in_stays_in_one_piece() {
    for card in at_widths("我迟到是因为＿＿＿＿。", "", 20..36).placed() {
        assert!(card.lines().iter().any(|line| line.contains("＿＿＿＿")), "{:?}", card.lines());
    }
}
