//! Tails, accents and italics count as text.

use crate::support::Project;

/// The size that 14 pt text ends up in, among these boxes.
fn points(text: &str, keys: &str, boxes: &str) -> Option<f64> {
    let template =
        format!("[box]\ntext = {{ text = \"{{{{ text }}}}\", font_size = 14, {keys} }}\n{boxes}");
    let project = Project::templated(&template, &format!("text = \"{text}\""))
        .with("templates/clear.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 8"><path d="M0 6H50V8H0Z"/></svg>"#)
        .with("templates/solid.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 8"><path d="M0 0H50V8H0Z"/></svg>"#);
    project.try_build(&[]).is_ok().then(|| project.build().first().glyphs()[0].points)
}

fn is_whole(points: Option<f64>) -> bool {
    points.is_some_and(|points| points > 13.99)
}

#[test]
fn a_box_over_the_tails_of_letters_makes_them_shrink() {
    let place = "left = 5, top = 10";
    let badge =
        |keys: &str| format!("badge = {{ left = 5, top = 15.7, width = 50, height = 8, {keys} }}");
    for cover in ["fill = \"crimson\"", "art = \"solid.svg\""] {
        assert!(
            points("gypsy jig, quay", place, &badge(cover)).is_some_and(|points| points < 13.5)
        );
        assert!(is_whole(points("mellow moon", place, &badge(cover))));
    }
    for harmless in
        ["art = \"clear.svg\"", "fill = \"crimson\", overlap = true", "fill = \"#0002\""]
    {
        assert!(is_whole(points("gypsy jig, quay", place, &badge(harmless))), "{harmless}");
    }
    let beside = "badge = { fill = \"crimson\", left = 15, top = 15.7, width = 30, height = 8 }";
    assert!(is_whole(points("jg mellow moon", place, beside)));
}

#[test]
fn accents_and_leaning_letters_count_too() {
    let above = "bar = { fill = \"crimson\", left = 0, top = 5, width = 60, height = 5.9 }";
    assert!(is_whole(points("AEO", "left = 5, top = 10", above)));
    assert!(!is_whole(points("ẤỄÅ", "left = 5, top = 10", above)));
    let right = "bar = { fill = \"crimson\", left = 30, top = 5, width = 9, height = 20 }";
    assert!(is_whole(points("HH", "right = 33, top = 10", right)));
    assert!(!is_whole(points("<i>ff</i>", "right = 33, top = 10", right)));
    assert!(!is_whole(points("<i>国</i>", "right = 33, top = 10", right)));
}

#[test]
fn ink_may_not_be_clipped_or_run_under_the_next_box() {
    for (keys, boxes) in [
        ("margin = 5, line_height = 1, clip = true", ""),
        ("left = 5, bottom = 0, line_height = 1", ""),
        ("margin = [5, 5, 0], line_height = 1", "next = { fill = \"crimson\", height = 9 }"),
    ] {
        assert!(is_whole(points("moon", keys, boxes)), "{keys}");
        assert!(!is_whole(points("gypsy", keys, boxes)), "{keys}");
    }
    Project::templated("box.a = { text = \"{{ text }}\", margin = 5, line_height = 0.8, clip = true, padding = 0 }", "text = \"gy\"")
        .fails_with(&["cards.toml:4", "does not fit"]);
    Project::templated(
        "box.a = { text = \"{{ text }}\", margin = 5, line_height = 0.95, clip = true }",
        "text = \"ogy\"",
    )
    .fails_with(&["cards.toml:4", "tails or accents", "`padding`"]);
}
