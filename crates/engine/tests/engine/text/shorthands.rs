//! A game's own shorthands, and curly quotes.

use super::plain;
use crate::support::{Project, assert_has, squeezed};

fn with_head(head: &str, text: &str) -> Project {
    let project = plain(text);
    project.edit("cards.toml", "[[deck]]", &format!("{head}\n[[deck]]"));
    project
}

#[test]
fn a_shorthand_stands_for_an_icon_or_for_text_with_tags() {
    let head = "vars.D = 2\nicons.tap = '🟨'\n[shorthands]\nT = 'tap'\n'{D}' = '<color=red>{{ D }}</color>{T}'\nU = 'unused'";
    let project = with_head(head, "{T}{D} {{ D + 1 }} &lbrace;T} { }");
    let kit = project.build();
    assert_eq!(kit.first().text(), "23{T}{}");
    assert_eq!(kit.first().glyph("2").color, [255, 0, 0]);
    assert_eq!(kit.first().fills([0xfd, 0xcb, 0x58]).len(), 2);
    assert_eq!(project.warnings(&[]), "");
    assert_eq!(with_head(head, "{D}").warnings(&[]), "");
    project.print(&[]);
    project.edit("cards.toml", "unused", "other");
    assert!(project.changes().is_empty());
    project.edit("cards.toml", "red", "blue");
    assert_has(&project.reasons(), &["changed", "shorthands.D"]);
}

#[test]
fn braces_are_text_in_a_game_without_shorthands() {
    let project = plain("{T} &lbrace;");
    assert_eq!(project.build().first().text(), "{T}&lbrace;");
    assert_eq!(project.warnings(&[]), "");
}

#[test]
fn a_mistake_in_a_shorthand_is_shown_where_it_is() {
    let slip = with_head("shorthands.Tap = 'x'", "{tap}");
    assert_has(&slip.warnings(&[]), &["cards.toml:5", "did you mean `{Tap}`"]);
    with_head("shorthands.T = '<icon=nope>'", "{T}").fails_with(&["cards.toml:1", "`nope`"]);
    with_head("shorthands.T = '<b>x'", "a").fails_with(&["cards.toml:1", "never closed"]);
    with_head("shorthands = { A = '{B}{B}', B = '{A}' }", "a").fails_with(&["circle"]);
}

#[test]
fn quotes_curl_as_the_language_has_them() {
    for (language, text, expected) in [
        ("en", r#""It's the players' 'turn'," I said."#, "“It’s the players’ ‘turn’,” I said."),
        ("en", r#""'<b>Go</b>'" <color="red">x</color>'s"#, "“‘Go’” x’s"),
        (
            "en",
            r#"'Tis rock 'n' roll of the '90s, "no. 5" at 5'10"."#,
            "’Tis rock ’n’ roll of the ’90s, “no. 5” at 5'10\".",
        ),
        ("de", r#""Geht's 'so'?" Hans' Zug"#, "„Geht’s ‚so‘?“ Hans’ Zug"),
        ("fr", r#""L'eau"."#, "«L’eau»."),
        ("zh", r#"他说"得'战'牌"和"2"分"#, "他说“得‘战’牌”和“2”分"),
        ("ja", r#"これは"あ"です"#, "これは「あ」です"),
    ] {
        let head = format!("game = {{ language = '{language}', curly_quotes = true }}");
        assert_eq!(
            with_head(&head, &format!("{text} ")).build().first().text(),
            squeezed(expected)
        );
    }
    let project = with_head("game.curly_quotes = false", "\"a\"");
    assert_eq!(project.build().first().text(), "\"a\"");
    project.print(&[]);
    project.edit("cards.toml", "false", "true");
    assert_has(&project.reasons(), &["changed", "curly_quotes"]);
}
