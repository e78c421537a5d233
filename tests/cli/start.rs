//! `new`, `template` and `completions`.

use crate::support::{Project, assert_has};

const SHEET: &str = "Title,Qty,Effect,Price,Artist,Icon\nRope,2,Climb.,1,Me,rope-coil\n";

#[test]
fn a_new_project_builds_at_once_and_is_never_overwritten() {
    let project = Project::empty();
    project.ok(&["new", "game"]);
    let run = project.run(&["build", "game", "--backs", "duplex"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    project.write("game/cards.toml", "mine");
    assert_eq!(
        (project.run(&["new", "game"]).status, project.text("game/cards.toml")),
        (1, "mine".into())
    );
}

#[test]
fn a_spreadsheet_outside_is_copied_in_and_its_columns_guessed() {
    let project = Project::empty().with("my 'cards'.csv", SHEET);
    let said = project.ok(&["new", "game", "--from", "my 'cards'.csv"]);
    assert_has(
        &said,
        &[
            "`title` is the card's name",
            "`effect` is the card's text",
            "Not printed yet: artist",
            "not the original",
        ],
    );
    project.ok(&["build", "game"]);
    let kit = project.kit("game/out/manifest.json");
    assert_eq!((kit.count("cards"), kit.first().text()), (2, "1RopeClimb.".into()));
}

#[test]
fn a_spreadsheet_inside_stays_where_it_is() {
    let project = Project::empty().with("data/a.csv", "物品,数量\n绳子,3");
    assert!(!project.ok(&["new", ".", "--from", "data/a.csv"]).contains("Copied"));
    assert_eq!(
        (project.list(""), project.build().first().text()),
        (vec![".schemas".into(), "cards.toml".into(), "data".into()], "绳子".into())
    );
}

#[test]
fn the_pictures_that_cells_name_come_along() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle r='4'/></svg>";
    let project =
        Project::empty().with("a.csv", "名称,图片,效果,Size\n绳,art/a.svg,<icon=b.svg>,Large");
    let project = project.with("art/a.svg", svg).with("b.svg", svg);
    assert_has(
        &project.ok(&["new", "game", "--from", "a.csv"]),
        &["Copied 2 pictures", "`own_size`"],
    );
    project.ok(&["build", "game"]);
}

#[test]
fn a_game_that_would_not_build_is_not_written() {
    let project = Project::empty().with("a.csv", "text\nTea\nCake\nGoose, obviously\nJam");
    let run = project.run(&["new", "game", "--from", "a.csv"]);
    assert_has(&run.stderr, &["a.csv:4", "more cells than the header", "none was written"]);
    assert_eq!((run.status, project.list("")), (1, vec!["a.csv".into()]));
}

#[test]
fn a_copied_template_draws_the_same_until_it_is_edited() {
    let project = Project::card("name = \"A\"\nicon = \"🐱\"");
    let before = project.build().files.remove(0).bytes;
    project.ok(&["template", "card"]);
    assert!(project.build().files[0].bytes == before);
    project.edit("templates/card.toml", "text = \"{{ name }}\"", "text = \"{{ name }}!\"");
    assert_eq!(project.build().first().text(), "A!");
    assert_eq!(
        (project.run(&["template", "card"]).status, project.run(&["template", "crad"]).status),
        (1, 2)
    );
}

#[test]
fn shells_get_completions() {
    assert_has(&Project::empty().ok(&["completions", "bash"]), &["--changed", "printed"]);
}

#[test]
fn new_guesses_the_size_and_bleed_of_finished_pictures() {
    for (pixels, keys) in [
        ([825, 1125], "size = \"poker-us\"\nart_bleed = \"0.125in\"\n"),
        ([1039, 744], "size = \"poker-landscape\"\n"),
        ([630, 880], "size = \"poker\"\n"),
        ([550, 1100], "size = \"44.0x88.0mm\"\n"),
    ] {
        let project = Project::empty().with("my art/notes.txt", "");
        image::GrayImage::new(pixels[0], pixels[1]).save(project.path("my art/a x2.png")).unwrap();
        assert_has(
            &project.ok(&["new", "game", "--from", "my art"]),
            &["Found 1 card", "Copied 1 picture"],
        );
        assert!(
            project.text("game/cards.toml").ends_with(keys),
            "{}",
            project.text("game/cards.toml")
        );
        project.ok(&["new", ".", "--from", "my art"]);
        for game in ["game", "."] {
            let run = project.run(&["check", game]);
            assert_eq!((run.stderr.as_str(), run.stdout.contains("2 cards")), ("", true));
        }
        assert_has(&project.run(&["new", "my art", "--from", "my art"]).stderr, &["folder above"]);
    }
}
