//! Places that say what they must hold.

use crate::support::Project;

const PIECES: &str = r#"
[vars]
players = 6
[[standee]]
id = "crew"
size = "28x48mm"
piece = [{ name = "A", count = 6 }]
[[token]]
id = "coins"
shape = "square"
size = "14mm"
piece = [{ value = 1, count = 9 }]
[[token]]
id = "gems"
shape = "square"
size = "10mm"
piece = [{ value = 1, size = "20mm" }, { value = 2, count = 5 }]
"#;

fn place(keys: &str, [width, height]: [u32; 2]) -> Project {
    Project::new(&format!("[[board]]\nid = \"b\"\ntemplate = \"t\"\n{PIECES}")).with(
        "templates/t.toml",
        format!("[box.place]\n{keys}\nwidth = {width}\nheight = {height}"),
    )
}

fn board(size: &str, block: &str) -> Project {
    Project::new(&format!(
        "[[board]]\nid = \"b\"\nsize = \"{size}\"\n[[board.block]]\n{block}\n{PIECES}"
    ))
}

#[test]
fn a_standee_counts_by_its_base() {
    place("holds = \"crew\"", [28, 20]).build();
    place("holds = \"crew\"", [20, 28]).build();
    place("holds = \"crew\"", [28, 19]).fails_with(&["`crew` is 28×20 mm", "t.toml:2"]);
    let tent = place("holds = \"crew\"", [28, 23]);
    tent.edit("cards.toml", "id = \"crew\"", "id = \"crew\"\nbase = 0");
    tent.fails_with(&["28×24 mm"]);
}

#[test]
fn each_of_a_list_must_fit_by_itself() {
    place("holds = [\"coins\", \"gems\"]", [20, 20]).build();
    place("holds = [\"coins\", \"gems\"]", [19, 19]).fails_with(&["is 20×20 mm"]);
    place("holds = []", [1, 1]).build();
    place("holds = { coins = 0 }", [1, 1]).build();
}

#[test]
fn a_place_without_a_height_takes_that_of_its_pieces() {
    for block in ["track = 3", "slots = 3", "grid = 3\nrows = 2"] {
        let game = format!(
            "[[sheet]]\nid = \"s\"\n[[sheet.block]]\n{block}\nholds = {{ coins = 2 }}\n{PIECES}"
        );
        let project = Project::new(&game);
        project.print(&[]);
        project.edit("cards.toml", "14mm", "25mm");
        assert!(project.changes().iter().any(|change| change.starts_with("changed s")), "{block}");
    }
}

#[test]
fn mistakes_in_holds() {
    for (holds, expected) in [
        ("{ coin = 2 }", "did you mean `coins`?"),
        ("{ coins = -1 }", "negative"),
        ("{ coins = 1.5 }", "not a whole number"),
        ("{ coins = \"many\" }", "not a number"),
        ("{ coins = 1000000000000 }", "at most 100 pieces"),
    ] {
        let project = board("200x100", &format!("holds = {holds}\ntrack = 5"));
        assert_eq!(project.fails_with(&[expected, "cards.toml:5"]), 1, "{holds}");
    }
}

#[test]
fn several_pieces_lie_side_by_side() {
    for (holds, fits, too_small) in [
        ("{ crew = \"{{ players }}\" }", [28, 120], [27, 150]),
        ("{ crew = 6 }", [20, 168], [20, 167]),
        ("{ crew = 6 }", [56, 60], [55, 59]),
        ("{ crew = 3 }", [48, 40], [47, 40]),
        ("{ crew = 1, coins = 2 }", [28, 34], [28, 33]),
        ("{ gems = 3 }", [30, 20], [29, 20]),
        ("[\"gems\", { coins = 2 }]", [28, 20], [27, 20]),
        ("{ coins = 4 }\nshape = \"round\"", [42, 42], [38, 38]),
    ] {
        place(&format!("holds = {holds}"), fits).build();
        let errors = place(&format!("holds = {holds}"), too_small).fails_with(&["side by side"]);
        assert_eq!(errors, 1, "{holds}");
    }
    place("holds = { crew = 6 }", [27, 150]).fails_with(&["6 × `crew`", "28×150 mm would do"]);
}

#[test]
fn too_little_room_is_one_error() {
    for block in [
        "track = 150\ncolumns = 15",
        "track = 150",
        "grid = 20\nrows = 3",
        "grid = 3\nrows = 20",
        "slots = 30",
        "hexes = 20\nrows = 8",
    ] {
        for holds in ["\"coins\"", "{ coins = 2 }"] {
            let project = board("200x100", &format!("holds = {holds}\n{block}"));
            let errors = project.fails_with(&["`coins`", "cards.toml:5", "this piece larger"]);
            assert_eq!(errors, 1, "{block} {holds}");
        }
    }
    assert_eq!(board("200x100", "track = 150").fails_with(&["does not fit"]), 1);
}

#[test]
fn slots_that_crowd_out_the_rest_are_one_error_on_all_mats() {
    let template = "[face]\nlayout = \"row\"\n[box.side]\ngrow = 1\n\
        [box.title]\nparent = \"side\"\ntext = \"Mat {{ number }}\"\n\
        [box.track]\nparent = \"side\"\nuse = \"track\"\n\
        [box.slots]\nuse = \"slots\"\nwidth = 99\nwith = { slots = 4, holds = \"coins\" }";
    let game = "[[board]]\nid = \"b\"\nsize = \"100x50\"\ntemplate = \"t\"\n\
        piece = [{ number = 1 }, { number = 2 }]";
    let project = Project::new(&format!("{game}{PIECES}")).with("templates/t.toml", template);
    assert_eq!(project.fails_with(&["to hold `coins` do not fit", "and 1 more"]), 1);
}
