//! The files that a build writes, and those that it leaves alone.

use crate::support::{Project, assert_has};

const GAME: &str = "[[deck]]\nid = \"d\"\ncard = [{ name = \"A\", icon = \"🐱\", count = 2 }]\n[[sheet]]\nid = \"s\"\ntext = \"Rules\"\n";

#[test]
fn the_summary_names_files_sheets_and_pieces() {
    let run = Project::new(GAME).run(&["build"]);
    assert_eq!(run.stderr, "");
    assert_has(
        &run.stdout,
        &[
            "3 pieces",
            "card-stock.pdf",
            "1 sheet of card stock: 2 cards",
            "1 sheet of plain paper",
            "manifest.json",
        ],
    );
}

#[test]
fn check_writes_nothing() {
    let project = Project::new(GAME);
    assert_has(&project.ok(&["check"]), &["No errors"]);
    assert_eq!(project.list(""), ["cards.toml"]);
}

#[test]
fn output_goes_beside_the_game_file_unless_told() {
    let project = Project::empty().with("game/cards.toml", GAME).with("game/other.toml", GAME);
    project.ok(&["build", "game"]);
    project.ok(&["build", "game/other.toml", "--out", "else/where"]);
    assert_eq!(project.list("game/out"), ["card-stock.pdf", "manifest.json", "plain-paper.pdf"]);
    for name in project.list("game/out") {
        assert!(
            project.read(&format!("game/out/{name}"))
                == project.read(&format!("else/where/{name}"))
        );
    }
}

#[test]
fn a_partial_build_never_harms_the_full_kit() {
    let project = Project::new(GAME);
    project.build();
    let full = project.read("out/manifest.json");
    project.ok(&["build", "--only", "d,s"]);
    project.ok(&["build", "--only", "s"]);
    assert_eq!(
        project.list("out"),
        [
            "card-stock.pdf",
            "manifest.json",
            "only-manifest.json",
            "only-plain-paper.pdf",
            "plain-paper.pdf"
        ]
    );
    assert_eq!(project.kit("out/only-manifest.json").placed().len(), 1);
    assert_eq!(project.read("out/manifest.json"), full);
    assert_eq!(project.run(&["build", "--only", "x"]).status, 2);
}

#[test]
fn a_file_that_no_longer_applies_is_removed_only_if_we_wrote_it() {
    let project = Project::new(GAME);
    project.build();
    project.edit("cards.toml", "text = \"Rules\"", "count = 0");
    project.build();
    assert_eq!(project.list("out"), ["card-stock.pdf", "manifest.json"]);
    project.write("out/plain-paper.pdf", "mine");
    project.build();
    assert_eq!(project.text("out/plain-paper.pdf"), "mine");
}

#[test]
fn a_file_that_cannot_be_replaced_stops_all_of_them() {
    let project = Project::new(GAME);
    project.build();
    std::fs::remove_file(project.path("out/plain-paper.pdf")).unwrap();
    let project =
        project.with("out/card-stock.pdf", "earlier").with("out/plain-paper.pdf/in the way", "");
    let run = project.run(&["build"]);
    assert_eq!(run.status, 1);
    assert_has(&run.stderr, &["cannot write", "plain-paper.pdf"]);
    assert_eq!(project.text("out/card-stock.pdf"), "earlier");
    assert_eq!(project.list("out"), ["card-stock.pdf", "manifest.json", "plain-paper.pdf"]);
}

#[test]
fn a_wrong_call_has_status_2() {
    for args in [&[][..], &["bild"], &["build", "--paper", "a9"], &["build", "--nope"]] {
        assert_eq!(Project::new(GAME).run(args).status, 2, "{args:?}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let project = Project::copy_of("games/duel");
    let built = ["1", "2", "7"].map(|threads| {
        let mut build = project.command(&["build", "--backs", "duplex"]);
        assert!(build.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        ["card-stock.pdf", "plain-paper.pdf", "manifest.json", ".last-build"]
            .map(|name| project.read(&format!("out/{name}")))
    });
    assert!(built[0] == built[1] && built[1] == built[2]);
}
