//! What a reprint says.

use super::{printed, swap_list};
use crate::support::{Project, SPELLS, assert_has};

#[test]
fn a_piece_goes_by_what_it_shows_and_never_by_its_id() {
    let game = "vars.hp = 3\n[[board]]\nid = \"crew\"\ntitle = \"Mats\"\nsize = \"50mm\"\ntemplate = \"mat\"\nhp = \"{{ vars.hp }}\"\n\
        piece = [{ id = \"crew-1\", number = 1 }, { id = \"crew-2\", number = 2 }]\n\
        [[token]]\nid = \"t\"\npiece = [{ id = \"t-1\", icon = \"💙\", value = \"{{ kit.crew.piece['crew-1'].hp }}\" }, { id = \"t-2\", icon = \"💚\" }]";
    let mat = "face.padding = 5\nbox.a.text = \"{{ hp }} health\"\nbox.b = { text = \"Sailor {{ number }}\", font_size = 20 }";
    let project = printed(Project::new(game).with("templates/mat.toml", mat));
    project.edit("cards.toml", "hp = 3", "hp = 4");
    let list = swap_list(&project);
    assert_has(
        &list,
        &[
            "1 × Sailor 2 — Mats",
            "1 × the token with icon 💙",
            "because of Mats › Sailor 1 › hp: 3 → 4",
        ],
    );
    assert!(!list.contains("crew-") && !list.contains("t-1"), "{list}");
}

#[test]
fn a_place_on_a_sheet_goes_by_its_heading_row_and_column() {
    let project = printed(Project::new(
        "[[sheet]]\nid = \"s\"\nblock = [{ heading = \"Prices\" }, { table = [[\"Item\", \"Cost\"], [\"Rope\", 1], [\"Oar\", 2]] }, { numbered = [\"a\", \"b\"] }]",
    ));
    project.edit("cards.toml", "[\"Oar\", 2]", "[\"Net\", 9], [\"Oar\", 3]");
    project.edit("cards.toml", "\"b\"", "\"c\"");
    assert_eq!(
        project.reasons(),
        "changed “Prices” › “Oar” › “Cost”: 2 → 3\n“Prices” › “Net”: nothing → \"Net | 9\"\n“Prices” › item 2: \"b\" → \"c\"\n"
    );
}

#[test]
fn a_text_that_names_a_card_that_is_gone_gets_a_warning() {
    for (old, new) in [
        ("name = \"Spark\"", "name = \"Bolt\""),
        ("copies = 3", "copies = 0"),
        ("name = \"Spark\"", "name = \"Great Spark\""),
    ] {
        let project = printed(Project::new(SPELLS));
        project.edit("cards.toml", old, new);
        assert_has(
            &project.warnings(&[]),
            &["sheet \"rules\": it still names `Spark`", "cards.toml:23"],
        );
        assert_eq!(project.built(&[]).warnings.tally(), (0, 1));
        project.edit("cards.toml", "Spark deals", "Sparkling deals");
        assert_eq!(project.warnings(&[]), "");
    }
    let project = printed(Project::card(
        "name = \"火球\"\n[[deck.card]]\nname = \"书\"\ntext = \"找一张火球。\"",
    ));
    project.edit("cards.toml", "火球", "大火球");
    assert_has(&project.warnings(&[]), &["still names `火球`"]);
    project.edit("cards.toml", "张火球", "张大火球");
    assert_eq!(project.warnings(&[]), "");
}

#[test]
fn an_entry_goes_by_its_own_name_where_a_row_has_several() {
    let project = printed(Project::new(
        "[[sheet]]\nid = 's'\nblock = [{ table = [['Part', 'No', 'Part', 'No'], ['Oar', 1, 'Net', 2]] }]",
    ));
    project.edit("cards.toml", "2]]", "3]]");
    assert_eq!(project.reasons(), "changed “Net” › “No”: 2 → 3\n");
}

#[test]
fn the_revision_mark_is_no_name() {
    let project = printed(Project::new(
        "print.revision = 'v2'\n[[token]]\nid = 't'\npiece = [{ icon = '🐱' }]",
    ));
    project.edit("cards.toml", "🐱", "🐶");
    assert_has(&swap_list(&project), &["the token with icon 🐱", "the token with icon 🐶"]);
}
