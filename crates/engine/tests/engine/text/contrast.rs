//! The warning for text that cannot be read against what lies under it.

use crate::support::{GAMES, Project, assert_has};

const HALVES: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88"><path d="M0 0H63V44H0Z" fill="#123"/></svg>"##;

/// Text near the top of a card, over these boxes. Its pictures are dark above and light below.
fn over(boxes: &str, keys: &str) -> Project {
    let template =
        format!("[box]\n{boxes}\ntext = {{ text = \"{{{{ text }}}}\", left = 5, {keys} }}");
    let project =
        Project::templated(&template, "text = \"Draw a card\"").with("templates/a.svg", HALVES);
    let picture =
        image::RgbImage::from_fn(400, 560, |_, y| image::Rgb([if y < 280 { 20 } else { 250 }; 3]));
    for (name, format) in [("a.png", image::ImageFormat::Png), ("a.jpg", image::ImageFormat::Jpeg)]
    {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        project.write(&format!("templates/{name}"), bytes.into_inner());
    }
    project
}

fn whole(name: &str, keys: &str) -> String {
    format!("{name} = {{ left = 0, top = 0, width = 63, height = 88, {keys} }}\n")
}

fn is_unreadable(boxes: &str, keys: &str) -> bool {
    over(boxes, keys).warnings(&[]).contains("cannot be read")
}

#[test]
fn text_is_judged_against_what_is_really_under_it() {
    for dark_above in [
        whole("a", "art = \"a.svg\""),
        whole("a", "art = \"a.png\""),
        whole("a", "art = \"a.jpg\", fit = \"cover\""),
        whole("a", "fill = [\"black\", \"black\", \"white\", \"white\"]"),
        whole("a", "fill = [\"black\", \"black\", \"#0000\", \"#0000\"]"),
        whole("a", "fill = [\"white\", \"white\", \"black\", \"black\"], rotate = 180"),
        "a = { fill = \"navy\", height = 44 }".into(),
        "a = { height = 44, clip = true }\n".to_owned()
            + &whole("b", "parent = \"a\", fill = \"black\""),
    ] {
        let found =
            ["top = 5", "top = 5, color = \"white\"", "top = 78", "top = 78, color = \"white\""]
                .map(|keys| is_unreadable(&dark_above, keys));
        assert_eq!(found, [true, false, false, true], "{dark_above}");
    }
    let picture = whole("a", "art = \"a.png\"");
    assert!(is_unreadable(&(picture.clone() + &whole("b", "fill = \"#fff1\"")), "top = 5"));
    assert!(!is_unreadable(&(picture.clone() + &whole("b", "fill = \"#fffc\"")), "top = 5"));
    assert!(!is_unreadable(&whole("a", "art = \"a.png\", opacity = 0.2"), "top = 5"));
    assert!(!is_unreadable(&whole("a", "art = \"a.svg\", tint = \"pink\""), "top = 5"));
    assert!(!is_unreadable(&picture, "top = 5, fill = \"white\""));
    assert!(!is_unreadable(&whole("a", "border = 30"), "top = 5, color = \"white\""));
    assert!(is_unreadable(
        &whole("a", "fill = \"black\", shape = \"round\""),
        "top = 0, color = \"white\""
    ));
}

#[test]
fn an_outline_helps_if_it_differs() {
    let picture = whole("a", "art = \"a.png\"");
    assert!(!is_unreadable(&picture, "top = 5, text_outline = \"0.06em\""));
    assert!(is_unreadable(&picture, "top = 5, text_outline = 0.2, text_outline_color = \"black\""));
}

#[test]
fn quiet_text_is_no_mistake() {
    for keys in [
        "color = \"#aaa\", font_size = 6",
        "color = \"#ccc\"",
        "opacity = 0.15",
        "color = \"#0002\"",
        "font_size = 26, opacity = 0.04",
        "font_size = 26, color = \"#f2f2f2\", overlap = true",
        "font_size = 26, color = \"gold\"",
        "fill = \"orange\", color = \"white\"",
    ] {
        assert!(!is_unreadable("", &format!("top = 5, {keys}")), "{keys}");
    }
    for keys in [
        "color = \"yellow\"",
        "color = \"white\", opacity = 0.5",
        "opacity = 0.02",
        "color = \"white\", font_size = 26",
    ] {
        assert!(is_unreadable("", &format!("top = 5, {keys}")), "{keys}");
    }
}

#[test]
fn the_warning_points_at_the_cause() {
    let warned = |project: Project, expected: &[&str]| assert_has(&project.warnings(&[]), expected);
    let template = "[box.band]\nfill = \"{{ tone }}\"\n[box.title]\nparent = \"band\"\ntext = \"{{ name }}\"\ncolor = \"white\"";
    warned(
        Project::templated(template, "name = \"Sun\"\ntone = \"ivory\""),
        &["cards.toml:5", "#ffffff text in the box `title`", "fill of `band`"],
    );
    warned(
        Project::templated(&template.replace("{{ tone }}", "ivory"), "name = \"Sun\""),
        &["card.toml:6"],
    );
    warned(
        Project::card("name = \"a\"\ntext = \"Gain <color=yellow>1</color> gold\""),
        &["cards.toml:5", "#ffff00"],
    );
    warned(Project::card("text = \"Gain gold\"\n[keywords]\ngold = \"yellow\""), &["cards.toml:6"]);
    warned(
        over(&whole("a", "art = \"a.jpg\""), "top = 5"),
        &["card.toml:2", "picture `templates/a.jpg`", "text_outline"],
    );
}

#[test]
fn ink_saving_is_judged_as_it_prints() {
    let project = over(&whole("a", "art = \"a.png\", fit = \"cover\""), "top = 5");
    assert_eq!(project.warnings(&["--save-ink"]), "");
    let project = over(&whole("a", "fill = \"black\""), "top = 5, color = \"white\"");
    assert_eq!(project.warnings(&["--save-ink"]), "");
    for game in GAMES {
        let warnings = Project::copy_of(game).warnings(&["--save-ink", "--backs", "duplex"]);
        assert!(!warnings.contains("cannot be read"), "{game}: {warnings}");
    }
}

#[test]
fn every_page_of_a_sheet_is_judged_by_its_own_ground() {
    let sheet = |band: &str| {
        let template = format!(
            "face.padding = [30, 10]\n[box.line]\nfor = \"n in 80\"\ntext = \"{{{{ 'Rule' if n > 60 else '🟨' }}}}\"\n[box.band]\nleft = 0\nright = 0\nfill = \"black\"\n{band}"
        );
        Project::new("[[sheet]]\nid = \"s\"\ntemplate = \"t\"")
            .with("templates/t.toml", template)
            .warnings(&[])
    };
    assert_eq!(sheet("bottom = 0\nheight = 25"), "");
    assert_has(&sheet("top = 60\nheight = 20"), &["fill of `band`"]);
}
