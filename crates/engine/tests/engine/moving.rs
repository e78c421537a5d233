//! A project that moves between systems shows no change and no error.

use crate::support::{GAMES, Project, assert_has, files_of};

const SVG: &str =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\n<path d='M0 0H9V9Z'/>\n</svg>\n";

fn with_line_ends(files: &[(String, Vec<u8>)], end: &str) -> Project {
    let converted =
        |bytes: &[u8]| str::from_utf8(bytes).unwrap().replace("\r\n", "\n").replace('\n', end);
    files
        .iter()
        .fold(Project::empty(), |project, (name, bytes)| project.with(name, converted(bytes)))
}

#[test]
fn line_ends_change_neither_a_games_pdfs_nor_its_lock() {
    for game in GAMES.into_iter().chain(["tests/fixtures/format-1/windows"]) {
        let mut files = files_of(game);
        files.retain(|(name, _)| name != "printed.lock");
        let [unix, windows] = ["\n", "\r\n"].map(|end| with_line_ends(&files, end));
        assert!(unix.built(&[]).files == windows.built(&[]).files, "{game}");
        unix.print(&[]);
        windows.write("printed.lock", unix.text("printed.lock").replace('\n', "\r\n"));
        assert_eq!(windows.reasons(), "", "{game}");
    }
}

/// It was written in a checkout with CRLF line ends, and has names in NFD.
#[test]
fn a_lock_from_the_first_release_matches_under_any_line_ends() {
    for end in ["\n", "\r\n"] {
        let project = with_line_ends(&files_of("tests/fixtures/format-1/windows"), end);
        assert_eq!(project.reasons(), "");
        project.edit("art/inner.svg", "red", "blue");
        assert_eq!(project.changes(), ["changed Nested -1 +1", "changed Rules -1 +1"]);
    }
}

#[test]
fn a_file_is_found_under_any_spelling_that_some_system_accepts() {
    let game = |path: &str| {
        format!("[[deck]]\nid = \"d\"\nsource = 'Data\\a.csv'\ndefaults.icon = '{path}'")
    };
    let project = |written: &str, stored: &str| {
        Project::new(&game(written)).with(stored, SVG).with("data/A.CSV", "name\nA")
    };
    let plain = project("art/café.svg", "art/café.svg");
    plain.print(&[]);
    for (written, stored) in [
        ("art\\café.svg", "art/café.svg"),
        ("./art//x/../café.svg", "art/café.svg"),
        ("art/café.svg", "art/cafe\u{301}.svg"),
        ("art/cafe\u{301}.svg", "art/café.svg"),
        ("art/café.svg", "ART/CAFE\u{301}.svg"),
    ] {
        assert!(
            project(written, stored).built(&[]).files == plain.built(&[]).files,
            "{written} {stored}"
        );
        assert_eq!(
            project(written, stored).with("printed.lock", plain.read("printed.lock")).reasons(),
            ""
        );
    }
}

#[test]
fn of_files_that_differ_only_in_case_none_is_picked_by_guess() {
    let twins = |written: &str| {
        Project::card(&format!("icon = \"{written}\"")).with("ab.svg", SVG).with("AB.svg", "broken")
    };
    twins("ab.svg").build();
    twins("AB.svg").fails_with(&["cannot read the SVG"]);
    twins("Ab.svg").fails_with(&["could be `AB.svg` or `ab.svg`"]);
}

#[test]
fn what_a_mac_leaves_about_is_passed_over() {
    let litter =
        ["fonts/._Font.ttf", "fonts/.DS_Store", "templates/._card.toml", "fonts/.Trashes/a.ttf"];
    let project = litter
        .into_iter()
        .fold(Project::card("name = \"A\""), |project, name| project.with(name, "\0\x05"));
    assert_eq!(project.warnings(&[]), "");
}

#[test]
fn a_template_is_found_in_any_case_but_replaces_a_built_in_only_in_its_own() {
    let own = |name: &str, fields: &str| {
        Project::card(fields).with(name, "face.padding = 5\nbox.a.text = \"own\"")
    };
    assert_eq!(own("Templates/Big.TOML", "template = \"big\"").build().first().text(), "own");
    assert_has(
        &own("templates/Card.toml", "").warnings(&[]),
        &["does not take the place of the built-in `card`"],
    );
}
