//! Sheets whose body is a Markdown file.

use crate::support::{Project, assert_has, assert_near, squeezed};

const GAME: &str = "[vars]\nn = 2\n[[deck]]\nid = \"d\"\ncard = [{ name = \"Axe\", cost = 3, count = 4 }, { name = \"Gone\", count = 0 }, { name = \"Bow\" }]\n[[sheet]]\nid = \"s\"\nmarkdown = \"text/rules.md\"\n";

fn sheet(keys: &str, markdown: &str) -> Project {
    Project::new(&format!("{GAME}{keys}")).with("text/rules.md", markdown)
}

#[test]
fn each_construct_prints_its_text() {
    for (markdown, printed) in [
        ("# Title\n## Part\nA *b* **c** ~~d~~", "Title Part A b c d"),
        ("{{ n * 3 * 4 }} and {{ n | signed }}", "24 and +2"),
        ("| a | b |\n|--|--:|\n| {{ n | signed }} | |", "a b +2"),
        ("7. x\n8. y\n   - z\n\n   more\n9. w", "7 x 8 y z more 9 w"),
        ("`<b>` \\<i> &lt;u> a<3 <b>bold</b>", "<b> <i> <u> a<3 bold"),
        ("```\n<b> *x*\n```\n> quoted", "<b> *x* quoted"),
        (
            "[site](https://a.example) [here](#part) <https://b.example>",
            "site (https://a.example) here https://b.example",
        ),
        (
            "---\ntags: x\n---\n<!-- no -->\nyes <!-- no -->\n\n<div>html</div>",
            "yes <div>html</div>",
        ),
        ("<!-- no -->\r\r> quoted\r", "quoted"),
        ("**注意：**文字\r\n换行", "注意：文字换行"),
        ("{{ kit.d.table('name', 'cost', Copies='count') }}", "Name Cost Copies Axe 3 4 Bow 1"),
    ] {
        assert_eq!(sheet("", markdown).build().get("s").text(), squeezed(printed), "{markdown}");
    }
}

#[test]
fn errors_name_the_line_in_the_file() {
    sheet("", "# T\n\nFine.\n\n- a\n- {{ m }}")
        .fails_with(&["rules.md:6", "undefined variable `m`"]);
    sheet("", "Fine.\n\n![](gone.png)").fails_with(&["rules.md:3", "text/gone.png"]);
    sheet("", "{{ kit.d.table('nmae') }}").fails_with(&["rules.md:1", "did you mean `name`?"]);
    Project::new(GAME).fails_with(&["cards.toml:8", "no file `text/rules.md`"]);
}

#[test]
fn a_picture_starts_from_the_file_and_keeps_to_its_column() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10"><path d="M0 0H40V10H0Z" fill="red"/></svg>"#;
    let kit =
        sheet("columns = 2", "![unseen](a%20b.svg \"Caption\")").with("text/a b.svg", svg).build();
    let picture = kit.get("s").fills([255, 0, 0])[0];
    assert!((80.0..91.0).contains(&picture.width()), "{picture:?}");
    assert_near(picture.aspect_ratio_width(), 4.0);
    assert_eq!(kit.get("s").text(), "Caption");
}

#[test]
fn columns_run_on_in_order_and_end_evenly() {
    let words = |count: usize| {
        (0..count)
            .map(|n| format!("w{n}{}", if n % 70 == 69 { "\n\n" } else { " " }))
            .collect::<String>()
    };
    let kit = sheet("columns = 2", &format!("# T\n{}", words(2200))).build();
    let pages: Vec<_> = kit.placed().into_iter().filter(|placed| placed.piece.id == "s").collect();
    assert!(pages.len() > 1);
    assert_eq!(
        pages.iter().map(|page| page.text()).collect::<String>(),
        squeezed(&format!("T{}", words(2200)))
    );
    let bottom = |is_left: bool| {
        pages
            .last()
            .unwrap()
            .glyphs()
            .iter()
            .filter(|glyph| (glyph.at.x < 105.0) == is_left)
            .map(|glyph| glyph.at.y)
            .fold(0.0, f64::max)
    };
    assert!((bottom(true) - bottom(false)).abs() < 15.0);

    let kit = sheet("columns = 2\none_page = true", &words(1800)).build();
    assert_eq!((kit.count("s"), kit.get("s").text()), (1, squeezed(&words(1800))));
    sheet("columns = 2\none_page = true", &words(6000)).fails_with(&["does not fit its columns"]);
    assert_eq!(sheet("columns = 2", "a\n\n<!-- new page -->\n\nb").build().count("s"), 2);
}

#[test]
fn an_edit_to_the_file_or_to_a_listed_card_is_a_change() {
    let project = sheet("", "Hello\n\n{{ kit.d.table('name', 'count') }}");
    project.print(&[]);
    project.edit("text/rules.md", "Hello", "<!-- note -->\n\nHello");
    assert_eq!(project.reasons(), "");
    project.edit("cards.toml", "count = 4", "count = 3");
    assert_has(&project.reasons(), &["recounted", "changed"]);
}

#[test]
fn what_markdown_would_drop_is_reported() {
    sheet("", "|a|b|\n|-|-|\n|1|2|\n|1|2|3|").fails_with(&["rules.md:4", "more cells"]);
    assert_has(
        &sheet("", "Text\n\n[Setup]: shuffle").warnings(&[]),
        &["rules.md:3", "does not print it"],
    );
    assert_eq!(
        sheet("", "---\nSome prose.\n\n---\n\nMore.").build().get("s").text(),
        "Someprose.More."
    );
}
