//! What counts as a change, and what a reprint has.

mod any_edit;
mod locks;
mod pages;
mod words;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::{Kit, Project, SPELLS, assert_has, file, kit_of};

fn printed(project: Project) -> Project {
    project.print(&[]);
    project
}

fn reprint(project: &Project) -> Kit {
    kit_of(&project.reprint(&[]))
}

fn swap_list(project: &Project) -> String {
    String::from_utf8(file(&project.reprint(&[]), "changes.md")).unwrap()
}

#[test]
fn a_raised_count_prints_the_extra_copies_and_a_lowered_one_nothing() {
    let project = printed(Project::new(SPELLS));
    project.edit("cards.toml", "count = 4", "count = 1");
    assert!(reprint(&project).files.is_empty());
    assert_has(&swap_list(&project), &["3 × Wall"]);
    project.edit("cards.toml", "copies = 3", "copies = 5");
    assert_eq!(project.changes(), ["recounted Spark -0 +2", "recounted Wall -3 +0"]);
    assert_eq!(project.diff(&[])["changes"][0]["causes"][0]["name"], "copies");
    assert_eq!(reprint(&project).placed().len(), 2);
    project.edit("cards.toml", "count = 1", "count = 0");
    assert_eq!(project.changes()[1], "removed Wall -4 +0");
}

#[test]
fn a_new_type_leaves_the_colours_on_the_table_alone() {
    let project = printed(Project::new(SPELLS));
    let color = |kit: Kit| kit.get("Spark").colors([(8.0, 8.0)]);
    let before = color(project.build());
    // "W" sorts before "a", and asks for the same colour.
    project.edit(
        "cards.toml",
        "[[sheet]]",
        "[[deck.card]]\nname = \"New\"\ntype = \"W\"\n[[sheet]]",
    );
    assert_eq!(project.changes(), ["added New -0 +1"]);
    assert_eq!(color(project.build()), before);
    project.write("printed.lock", "format = 1");
    assert_ne!(color(project.build()), before);
}

#[test]
fn templates_pictures_icons_and_totals_are_causes() {
    let svg = |color| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><rect width='1' height='1' fill='{color}'/></svg>"
        )
    };
    let cards = "name = \"A\"\nicon = \"a.svg\"\n[[deck.card]]\nname = \"B\"\ntemplate = \"b\"\n[[deck.card]]\nname = \"C\"\ntext = \"<icon=c>\"\n[icons]\nc = \"🐱\"";
    let project = printed(
        Project::card(cards)
            .with("a.svg", svg("red"))
            .with("templates/b.toml", "face.text = \"{{ component.total }}\"\nface.padding = 3"),
    );
    let causes = |edit: (&str, &str, &str)| {
        project.edit(edit.0, edit.1, edit.2);
        let diff = project.diff(&[]);
        project.edit(edit.0, edit.2, edit.1);
        let changed = diff["changes"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|change| change["change"] == "changed");
        changed
            .map(|change| {
                json!([change["id"], change["causes"][0]["kind"], change["causes"][0]["name"]])
            })
            .collect::<Value>()
    };
    assert_eq!(causes(("a.svg", "red", "blue")), json!([["A", "image", "a.svg"]]));
    assert_eq!(
        causes(("templates/b.toml", "= 3", "= 4")),
        json!([["B", "template", "templates/b.toml"]])
    );
    assert_eq!(causes(("cards.toml", "🐱", "🐶")), json!([["C", "icon", "c"]]));
    assert_eq!(
        causes(("cards.toml", "\"A\"", "\"A\"\ncount = 2")),
        json!([["B", "value", "kit.d.total"]])
    );
}

#[test]
fn pieces_without_a_distinct_identity_are_matched_by_content() {
    let project = printed(Project::card(
        "text = \"x\"\n[[deck.card]]\ntext = \"y\"\n[[deck.card]]\nname = \"N\"\ncost = 1\n[[deck.card]]\nname = \"N\"\ncost = 2",
    ));
    project.edit("cards.toml", "text = \"x\"", "text = \"w\"\n[[deck.card]]\ntext = \"x\"");
    project.edit("cards.toml", "cost = 1", "cost = 3");
    assert_eq!(project.changes(), ["added the card with text w -0 +1", "changed N (cost 3) -1 +1"]);
    assert_has(&swap_list(&project), &["Take out 1 piece\n\n- [ ] 1 × N (cost 1)"]);
}

#[test]
fn the_revision_mark_is_on_every_piece_of_both_games() {
    for game in [".", "games/voyage"] {
        let project = Project::copy_of(game);
        assert_eq!(project.warnings(&["--revision", "v2"]), "");
        assert!(
            project
                .build_with(&["--revision", "v2"])
                .placed()
                .iter()
                .all(|piece| piece.text().ends_with("v2"))
        );
    }
}

#[test]
fn card_text_stays_text_in_the_swap_list() {
    let project = printed(Project::new(SPELLS));
    project.edit("cards.toml", "\"Wall\"", "\"*[x](y)* <img>\"");

    assert_has(&swap_list(&project), &[r"\*\[x\](y)\* \<img\>"]);
}

#[test]
fn a_box_counts_only_for_the_pieces_that_have_it() {
    let template = "extends = \"builtin:card\"\nbox.badge = { if = \"cost\", text = \"!\", color = \"red\" }\n";
    let project = printed(Project::new(SPELLS).with("templates/card.toml", template));
    project.edit("templates/card.toml", "red", "blue");
    assert_eq!(project.changes(), ["changed Wall -4 +4"]);
    project.write("templates/card.toml", format!("{template}box.type.if = \"type == 'k'\""));
    assert_eq!(project.changes()[0], "changed Spark -3 +3");
}

#[test]
fn the_swap_list_tells_lookalikes_apart() {
    let project = printed(Project::new(
        "[[token]]\nid = \"t\"\npiece = [{ value = 1 }, { value = 1, color = \"red\" }]",
    ));
    project.edit("cards.toml", "{ value = 1 }, ", "");
    assert_eq!(project.changes(), ["removed the token with value 1, no color -1 +0"]);
}

#[test]
fn a_long_list_of_pieces_is_recorded_briefly_and_still_shows_a_change() {
    let deck = "[[deck]]\nid = \"d\"\ncombine.name = \"{{ range(300) }}\"\n";
    let project = printed(
        Project::new(&format!(
            "{deck}[[token]]\nid = \"t\"\npiece = [{{ id = \"n\" }}]\ntemplate = \"n\""
        ))
        .with("templates/n.toml", "face.padding = 5\nbox.a.text = \"{{ kit.d.pieces | length }}\""),
    );
    assert!(!project.text("printed.lock").contains("kit.d.piece.299"));
    project.edit("cards.toml", "300", "301");
    assert_eq!(project.diff(&[])["put_in"], 2);
}

#[test]
fn a_renamed_file_is_no_change_unless_its_name_is_printed() {
    let files = [
        (
            "art/a.svg",
            &b"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><circle r='1'/></svg>"[..],
        ),
        ("fonts/a.ttf", cropmark_fonts::FONTS[0]),
        ("templates/a.toml", b"extends = 'builtin:card'\nbox.name.italic = true"),
    ];
    let game = |name: &str| {
        let cards = format!(
            "name = 'A'\nicon = 'art/{name}.svg'\ntemplate = '{name}'\n[[deck.card]]\nname = 'B'\nicon = 'art/{name}.svg'\ntext = '{{{{ icon }}}}'\n[game]\nfont = 'Noto Sans'"
        );
        files.iter().fold(Project::card(&cards), |project, (path, bytes)| {
            project.with(&path.replace("/a.", &format!("/{name}.")), bytes)
        })
    };
    let renamed = game("b").with("printed.lock", printed(game("a")).read("printed.lock"));
    assert_eq!(renamed.changes(), ["changed B -1 +1"]);
}

#[test]
fn a_reprint_is_printed_as_its_kit_was_unless_told_otherwise() {
    let project = Project::new(
        "print.paper = 'a3'\n[[deck]]\nid = 'd'\nback = { color = 'navy' }\ncard = [{ name = 'A', text = '1' }]",
    );
    project.print(&["--backs", "duplex", "--save-ink", "--paper", "letter"]);
    project.edit("cards.toml", "'1'", "'2'");
    let paper_and_ink = |flags: &[&str]| {
        let kit = kit_of(&project.reprint(flags));
        let back = kit.placed()[1];
        (back.page.width, back.colors([(10.0, 20.0)])[0][0] > 128)
    };
    assert_eq!(paper_and_ink(&[]), (215.9, true));
    assert_eq!(paper_and_ink(&["--paper", "a4", "--save-ink", "false"]), (210.0, false));
    project.print_changed(&[]);
    project.edit("cards.toml", "'2'", "'3'");
    assert_eq!(paper_and_ink(&[]), (215.9, true));
    assert_eq!(project.build().first().page.width, 297.0);
}

fn deck(cards: &[(Option<u8>, u8, u8)]) -> String {
    let card = |(name, text, count): &(Option<u8>, u8, u8)| {
        format!(
            "{{ {}text = \"t{text}\", count = {count} }},",
            name.map(|name| format!("name = \"n{name}\", ")).unwrap_or_default()
        )
    };
    format!("[[deck]]\nid = \"d\"\ncard = [{}]", cards.iter().map(card).collect::<String>())
}

fn tally(cards: impl Iterator<Item = String>) -> BTreeMap<String, usize> {
    let mut tally = BTreeMap::new();
    cards.for_each(|card| *tally.entry(card).or_default() += 1);
    tally
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_reprint_is_exactly_what_the_table_lacks(
        decks in prop::array::uniform2(prop::collection::vec((prop::option::of(0..2u8), 0..3u8, 1..4u8), 1..7)),
    ) {
        let template = "face.padding = 5\nbox.a.text = \"{{ name | default }}{{ text }}\"";
        let project = Project::new(&deck(&decks[0])).with("templates/card.toml", template);
        project.print_files();
        project.write("cards.toml", deck(&decks[1]));
        let [old, new] = decks.each_ref().map(|cards| {
            let text = |name: &Option<u8>, text| format!("{}t{text}", name.map(|name| format!("n{name}")).unwrap_or_default());
            tally(cards.iter().flat_map(|(name, words, count)| vec![text(name, words); (*count).into()]))
        });
        prop_assume!(old != new);
        let lacking = |have: &BTreeMap<String, usize>, want: &BTreeMap<String, usize>| -> BTreeMap<String, usize> {
            let lacking = want.iter().map(|(card, count)| (card.clone(), count.saturating_sub(*have.get(card).unwrap_or(&0))));
            lacking.filter(|(_, count)| *count > 0).collect()
        };
        prop_assert_eq!(tally(reprint(&project).placed().iter().map(|card| card.text())), lacking(&old, &new));
        prop_assert_eq!(&project.diff(&[])["take_out"], &json!(lacking(&new, &old).values().sum::<usize>()));
    }
}

#[test]
fn a_reprint_without_backs_leaves_the_other_backs_on_record() {
    let project = Project::new(
        "[[deck]]\nid = 'd'\nback = true\ncard = [{ name = 'A', text = '1' }, { name = 'B', text = '2' }]",
    );
    project.print(&["--backs", "duplex"]);
    project.edit("cards.toml", "'1'", "'3'");
    project.print_changed(&["--backs", "none"]);
    assert_eq!(
        (project.changes(), project.reasons()),
        (vec!["changed A -1 +1".into()], "changed it now has a back\n".into())
    );
}

#[test]
fn namesakes_are_paired_by_what_they_show() {
    let project = printed(Project::templated(
        "face.padding = 5\nbox.a.text = '{{ name }}{{ cost }}'",
        "name = 'N'\ncost = 1\n[[deck.card]]\nname = 'N'\ncost = 2",
    ));
    project.edit("templates/card.toml", "5", "6");
    assert_eq!(project.changes(), ["changed N (cost 1) -1 +1", "changed N (cost 2) -1 +1"]);
}
