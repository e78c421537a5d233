//! The example games.

use crate::support::{Project, assert_has};

#[test]
fn every_example_builds_without_a_warning_however_it_is_printed() {
    let plain: [&[&str]; 3] = [
        &[],
        &["--backs", "duplex", "--bleed", "3mm"],
        &["--save-ink", "--paper", "letter", "--cutter"],
    ];
    let games = ["classic", "duel", "frontier", "lantern"]
        .into_iter()
        .flat_map(|game| plain.map(|flags| (game, flags)));
    for (game, flags) in games.chain([("duel", &["--variant", "de"][..])]) {
        assert_eq!(
            Project::copy_of(&format!("games/{game}")).warnings(flags),
            "",
            "{game} {flags:?}"
        );
    }
}

#[test]
fn the_standard_deck_has_each_card_once_with_its_pips() {
    let kit = Project::copy_of("games/classic").build();
    let ids: std::collections::BTreeSet<&str> =
        kit.placed().iter().map(|card| &*card.piece.id).collect();
    assert_eq!((ids.len(), kit.placed().len()), (54, 54));
    // Two more stand under the corner indices.
    for rank in 2..=10 {
        let card = kit.get(&format!("hearts-{rank}"));
        let red = card.glyphs()[0].color;
        assert_eq!(card.fills(red).len(), rank + 2, "{rank}");
    }
}

#[test]
fn the_duel_is_all_there_in_german() {
    let project = Project::copy_of("games/duel");
    let english = project.build();
    let german = project.build_with(&["--variant", "de"]);
    assert_eq!(german.placed().iter().filter(|placed| placed.piece.kind == "box").count(), 1);
    assert_eq!(german.count("cards"), english.count("cards"));
    for card in german.placed().iter().filter(|placed| placed.piece.kind == "card") {
        assert!(
            english.placed().iter().all(|other| other.text() != card.text()),
            "{}",
            card.text()
        );
    }
}

#[test]
fn lantern_road_has_its_cards_with_their_numbers_and_its_stickers_apart() {
    let kit = Project::copy_of("games/lantern").build();
    assert_eq!(
        ["companions", "wonders", "horrors", "places"].map(|deck| kit.count(deck)),
        [16, 14, 8, 10]
    );
    assert_has(&kit.get("Dawn Stag").text(), &["4DawnStagBeast", "readyanothercompanion.", "43"]);
    assert_has(&kit.get("Widow's Pass").text(), &["Widow’sPass", "34"]);
    assert_eq!(
        kit.files.iter().find(|file| file.path == "stickers.pdf").unwrap().pages[0].pieces.len(),
        10
    );
}
