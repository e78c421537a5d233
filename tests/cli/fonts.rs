//! Fonts that are installed on the machine.

use crate::support::{Project, assert_has};

/// A card with `text` in a plain box.
fn plain(head: &str, text: &str) -> Project {
    let template = "face.padding = 5\nbox.a = { text = \"{{ text }}\", font_size = 10 }";
    Project::templated(template, &format!("text = \"{text}\"\n{head}"))
}

#[test]
#[ignore = "needs the DejaVu fonts"]
fn arabic_and_hebrew_run_from_the_right() {
    let head = "[game]\nfont = \"DejaVu Sans\"";
    let kit = plain(head, &"אב גד 12 ".repeat(8)).build();
    let card = kit.first();
    let first_line: Vec<_> = card
        .glyphs()
        .into_iter()
        .filter(|glyph| glyph.at.y == card.glyphs()[0].at.y && glyph.text != " ")
        .collect();
    assert_eq!(
        first_line.iter().rev().take(6).map(|glyph| glyph.text.as_str()).collect::<String>(),
        "אבגד21"
    );
    for line in card.glyphs().chunk_by(|a, b| a.at.y == b.at.y) {
        let right = line.iter().map(|glyph| glyph.at.x - card.piece.x).fold(0.0, f64::max);
        assert!((55.0..57.0).contains(&right), "{right}");
    }
    // Joined, the letter is far narrower than alone.
    let span = |text: &str| {
        let kit = plain(head, text).build();
        kit.first().piece.x + 58.0 - kit.first().glyphs()[0].at.x
    };
    assert!(span("بببب") < span("ب") * 2.5);

    let project = Project::new(&format!(
        "{head}\nlanguage = \"he\"\n[[deck]]\nid = \"d\"\ncard = [{{ name = \"א\", cost = 7, text = \"ב\" }}]"
    ));
    let kit = project.build();
    assert!(kit.first().glyph("7").at.x > kit.first().glyph("א").at.x);
    let kit = plain(&format!("{head}\nlanguage = \"he\""), "X שָׁ.").build();
    let places = ["X", "ש", "."].map(|text| kit.first().glyph(text).at.x);
    assert!(places[0] > places[1] && places[1] > places[2]);
}

#[test]
#[ignore = "needs the DejaVu and Inter fonts"]
fn an_installed_font_is_found_by_the_name_of_a_style() {
    for (name, regular, bold) in [
        ("DejaVu Sans Condensed", "DejaVuSansCondensed", "DejaVuSansCondensed-Bold"),
        ("DejaVuSans-ExtraLight", "DejaVuSans-ExtraLight", "DejaVuSans-Bold"),
        ("Inter Thin Italic", "Inter-ThinItalic", "Inter-BoldItalic"),
    ] {
        let kit = plain(&format!("[game]\nfont = \"{name}\""), "a <b>b</b>").build();
        let pdf = String::from_utf8_lossy(&kit.files[0].bytes);
        assert!([regular, bold].iter().all(|font| pdf.contains(&format!("+{font}/"))), "{name}");
    }
    plain("[game]\nfont = \"DejaVu Sans Condnsed\"", "a")
        .fails_with(&["did you mean `DejaVu Sans Condensed`?"]);
}

#[test]
#[ignore = "needs Noto Color Emoji"]
fn an_installed_colour_font_is_passed_over_with_a_reason() {
    let project = plain("[game]\nfont = \"Noto Color Emoji\"", "Roll 🎲");
    assert_has(&project.run(&["build"]).stderr, &["`NotoColorEmoji` is a colour font"]);
    assert_eq!(project.build().first().text(), "Roll");
}

#[test]
#[ignore = "needs the Loma font"]
fn thai_wraps_between_words() {
    let kit = plain("[game]\nfont = \"Loma\"", &"ภาษาไทย".repeat(12)).build();
    let lines = kit.first().lines();
    assert!(lines.len() > 1 && kit.first().glyph("ภ").points > 9.9, "{lines:?}");
    assert!(lines.iter().all(|line| line.ends_with("ภาษา") || line.ends_with("ไทย")), "{lines:?}");
}
