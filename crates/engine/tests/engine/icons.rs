//! `gi:NAME`, the search for icons, and the credits.

use cropmark_engine::unstable::FoundIcons;
use cropmark_engine::{Memory, Output};

use crate::support::{Project, assert_has, file, pdf, squeezed};

const RED: [u8; 3] = [200, 0, 0];

/// The colours of the shapes on the first page.
fn fills(project: &Project, flags: &[&str]) -> Vec<[u8; 3]> {
    let page = pdf::read(&project.built(flags).files[0].bytes).remove(0);
    assert!(page.images.is_empty());
    page.fills.iter().map(|fill| fill.color).collect()
}

fn text(credits: Option<Output>) -> String {
    String::from_utf8(credits.unwrap().bytes).unwrap()
}

fn credits(project: &Project, flags: &[&str]) -> String {
    text(project.built(flags).credits)
}

#[test]
fn an_icon_takes_the_colour_of_the_text_unless_it_is_tinted() {
    let icons =
        "\n[icons]\nbroadsword = 'gi:broadsword'\nred = { art = 'gi:axe-sword', tint = '#c80000' }";
    for keys in [
        "art = 'gi:broadsword', color = '#c80000'",
        "art = 'Gi:Broadsword', color = 'blue', tint = '#c80000'",
        "art = 'broadsword', color = '#c80000'",
        "art = 'red', color = 'blue'",
        "text = '<icon=gi:broadsword>', color = '#c80000'",
        "text = '<color=#c80000><icon=broadsword></color>'",
        "text = '<icon=gi:broadsword color=#c80000>'",
    ] {
        let project = Project::templated(&format!("box.a = {{ height = 30, {keys} }}"), icons);
        assert!(fills(&project, &[]).contains(&RED), "{keys}");
    }
}

#[test]
fn an_icon_is_white_on_a_dark_fill_and_dark_once_that_is_saved() {
    let template = "face.fill = 'navy'\nbox.a = { art = 'gi:plain-circle', grow = 1 }";
    let project = Project::templated(template, "");
    let middle = |flags: &[&str]| project.build_with(flags).first().colors([(31.5, 44.0)])[0];
    assert_eq!(middle(&[]), [255; 3]);
    assert!(middle(&["--save-ink"])[0] < 100);
}

#[test]
fn an_icon_stands_wherever_a_path_may() {
    let game = r#"
        keywords.Fly.icon = "gi:feather"
        deck = [{ id = "d", source = "data/d.csv", back = "gi:spell-book" }]
        token = [{ id = "t", shape = "gi:hearts", piece = [{ value = 1 }] }]
        [[sheet]]
        id = "s"
        block = [{ art = "gi:anvil" }, { table = "{{ kit.d.table('name', 'badge') }}" }]
        [[sheet]]
        id = "m"
        markdown = "rules/m.md"
    "#;
    let project = Project::new(game)
        .with("data/d.csv", "name,icon,text,badge\nA,gi:fireball,Fly,gi:crown")
        .with("rules/m.md", "![](gi:castle)\n\nPay ![](gi:two-coins) now.");
    let names =
        ["feather", "spell-book", "hearts", "anvil", "fireball", "crown", "castle", "two-coins"];
    assert_has(&credits(&project, &["--backs", "duplex"]), &names);
    let manifest = file(&project.built(&[]).files, "manifest.json");
    assert_has(&String::from_utf8(manifest).unwrap(), &["\"outline\""]);
}

#[test]
fn a_misspelt_name_gets_suggestions() {
    for (written, likely) in [
        ("gi:braodsword", "did you mean `gi:broadsword`"),
        ("gi:sword", "did you mean `gi:broadsword`, `gi:ancient-sword`"),
        ("gi:crossed swords", "did you mean `gi:crossed-swords`"),
        ("gi:lorc/fireball.svg", "did you mean `gi:fireball`"),
        ("gi：fireball", "did you mean `gi:fireball`"),
        ("gi:", "cropmark icons WORD"),
        ("gi:剑", "English"),
    ] {
        let project = Project::card(&format!("icon = '{written}'"));
        project.fails_with(&[&format!("there is no icon `{written}`"), "cards.toml:4", likely]);
    }
    assert_eq!(Project::card("icon = 'GI: Joe'").warnings(&[]), "");
}

#[test]
fn a_lock_has_icons_by_name() {
    let project =
        Project::new("token = [{ id = 't', shape = 'gi:hearts', piece = [{ icon = '🐱' }] }]");
    project.print(&[]);
    assert_has(&project.text("printed.lock"), &["gi:hearts"]);
    assert_eq!(project.reasons(), "");
    project.edit("cards.toml", "gi:hearts", "gi:spades");
    assert_has(&project.reasons(), &["gi:spades"]);
}

#[test]
fn the_credits_have_only_what_is_drawn() {
    let game = r#"
        icons.unused = "gi:anvil"
        [[deck]]
        id = "d"
        back = "gi:spell-book"
        card = [
          { name = "A", icon = "gi:broadsword", text = "🐱 <icon=gi:crown count=0>" },
          { name = "B", icon = "gi:castle", count = 0, text = "🐶" },
        ]
        [[token]]
        id = "t"
        piece = [{ icon = "gi:trousers" }]
    "#;
    let project = Project::new(game);
    let whole = credits(&project, &[]);
    assert_has(&whole, &["Icons made by Lorc, Lucas,", "Lorc: broadsword\n", "🐱", "Twemoji"]);
    assert_has(&whole, &["Font: Noto Sans\n", "The Noto Project Authors", "Open Font License"]);
    for unused in ["anvil", "crown", "castle", "spell-book", "🐶", "Sans SC"] {
        assert!(!whole.contains(unused), "{unused}");
    }
    assert_has(&credits(&project, &["--backs", "fold"]), &["spell-book"]);
    // The footer has the only text.
    let only = credits(&project, &["--only", "t"]);
    assert!(only.contains("Noto Sans") && !only.contains("Lorc") && !only.contains("Emoji"));

    project.print(&[]);
    let reprint = || {
        let (build, _) =
            project.run(&[], |job, found| cropmark_engine::unstable::reprint(job, None, found));
        build.credits
    };
    assert_eq!(reprint(), None);
    project.edit("cards.toml", "trousers", "fireball");
    assert_has(&text(reprint()), &["Lorc: fireball\n"]);
}

#[test]
fn fonts_in_art_are_credited() {
    for effect in ["", "filter='blur(0.1px)'"] {
        let art = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'><text y='15' {effect}>火</text></svg>"
        );
        let project = Project::card("icon = 'a.svg'").with("a.svg", art);
        assert_has(&credits(&project, &[]), &["Font: Noto Sans SC\n", "Adobe"]);
    }
}

#[test]
fn a_search_puts_the_best_first() {
    for (words, best) in [
        ("castle", "gi:castle"),
        ("sword", "gi:broadsword"),
        ("Castles", "gi:castle"),
        ("swords crossed", "gi:crossed-swords"),
        ("fire ball", "gi:fireball"),
        ("gi:wolf-head", "gi:wolf-head"),
        ("wolves head", "gi:wolf-head"),
        ("castle qqqq", "gi:castle"),
    ] {
        assert_eq!(FoundIcons::by(words).icons[0].art, best, "{words}");
    }
    assert!(FoundIcons::by("dragon head").all().all(|icon| icon.name.contains("head")));
    assert_eq!(FoundIcons::by("shield").emoji[0].art, "🛡\u{fe0f}");
    assert_eq!(FoundIcons::by("swrod").near[0], "sword");
}

#[test]
fn the_sheet_of_a_search_names_every_match() {
    let found = FoundIcons::by("sword");
    let sheet = found.sheet(Memory::new(cropmark_fonts::FONTS), "a.pdf").unwrap();
    let glyphs = pdf::read(&sheet.bytes).into_iter().flat_map(|page| page.glyphs);
    let text = squeezed(&glyphs.map(|glyph| glyph.text).collect::<String>());
    found.icons.iter().for_each(|icon| assert_has(&text, &[&icon.art]));
}

#[test]
fn a_name_without_its_prefix_is_pointed_out() {
    let warnings = Project::card("name = 'A'\nicon = 'fireball'").warnings(&[]);
    assert_has(&warnings, &["prints as a word", "`gi:fireball`"]);
    Project::card("text = '<icon=fireball>'").fails_with(&["or write `gi:fireball`"]);
}
