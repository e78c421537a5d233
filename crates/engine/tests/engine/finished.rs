//! Finished art as the deck.

use crate::support::{Kit, Project, assert_has};

const DECK: &str = "[[deck]]\nid = 'd'\nsource = 'art'\n";
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// A poker card of this colour, within `bleed` mm of red.
fn card(color: &str, bleed: u8) -> String {
    let [width, height] = [63, 88].map(|side| side + 2 * bleed);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'><rect width='100%' height='100%' fill='red'/>\
        <rect x='{bleed}' y='{bleed}' width='63' height='88' fill='{color}'/></svg>"
    )
}

fn folder(names: &[&str]) -> Project {
    names.iter().fold(Project::new(DECK), |project, name| {
        project.with(&format!("art/{name}.svg"), card("blue", 0))
    })
}

fn ids(kit: &Kit) -> String {
    Vec::from_iter(kit.placed().iter().map(|placed| placed.piece.id.as_str())).join(",")
}

#[test]
fn names_give_the_order_and_the_counts() {
    let names = [
        "c10",
        "c2 x2",
        "2x_a",
        "b[2]",
        "Box3",
        "Copy (2)",
        "Setback",
        "{{ n }}",
        "off x0",
        "sub/c2",
        "火花x2",
        "Fall back-front",
    ];
    let project = folder(&names).with("art/notes.txt", "").with("art/._c10.svg", "");
    assert_eq!(
        ids(&project.build()),
        "a,a,b,b,Box3,c2,c2,c10,Copy (2),Fall back,Setback,sub/c2,{{ n }},火花,火花"
    );
    assert_eq!(project.warnings(&[]), "");
    assert_has(&project.with("art/raw.psd", "").warnings(&[]), &["`art/raw.psd` is passed over"]);
}

#[test]
fn a_piece_has_its_own_back_or_else_the_nearest_folders() {
    let project = folder(&["a-front x1", "b", "sub/c", "deep/er/d"]);
    for (name, color) in [("A_Back", "lime"), ("back", "yellow"), ("sub/牌背", "aqua")] {
        project.write(&format!("art/{name}.svg"), card(color, 0));
    }
    let kit = project.build_with(&["--backs", "duplex"]);
    let backs = kit.placed().into_iter().filter(|placed| placed.piece.side == "back");
    let mut backs =
        Vec::from_iter(backs.map(|back| (back.piece.id.as_str(), back.colors([(30.0, 40.0)])[0])));
    backs.sort();
    assert_eq!(
        backs,
        [
            ("a", [0, 255, 0]),
            ("b", [255, 255, 0]),
            ("deep/er/d", [255, 255, 0]),
            ("sub/c", [0, 255, 255])
        ]
    );
}

#[test]
fn a_folder_that_would_print_wrong_is_refused() {
    folder(&["Spark", "Sprak-back"]).fails_with(&["like the back of `Sprak`", "cards.toml:3"]);
    folder(&["a", "back", "背面"]).fails_with(&["backs for the same pieces"]);
    folder(&["a", "a x2"]).fails_with(&["the id `a` is repeated"]);
    folder(&["back"]).fails_with(&["gives no pieces"]);
}

#[test]
fn the_arts_own_bleed_lies_outside_the_cut_on_both_sides() {
    let folder = Project::new(&format!("{DECK}art_bleed = 3"))
        .with("art/a.svg", card("blue", 3))
        .with("art/back.svg", card("blue", 3));
    let listed = Project::new("[[deck]]\nid = 'd'\ntemplate = 'picture'\nart_bleed = 3\nback = 'a.svg'\ncard = [{ icon = 'a.svg' }]").with("a.svg", card("blue", 3));
    for project in [folder, listed] {
        assert_eq!(project.warnings(&["--backs", "duplex"]), "");
        let kit = project.build_with(&["--backs", "duplex", "--bleed", "5mm"]);
        assert_eq!(kit.placed().len(), 2);
        for side in kit.placed() {
            assert_eq!(
                side.colors([(0.8, 0.8), (62.2, 87.2), (-1.0, 40.0), (30.0, 92.5)]),
                [BLUE, BLUE, RED, RED]
            );
        }
        assert_eq!(
            project.build_with(&["--save-ink"]).first().colors([(0.8, 40.0), (-1.0, 40.0)]),
            [BLUE, [255; 3]]
        );
    }
}

#[test]
fn a_picture_of_another_shape_gets_a_warning() {
    let project = folder(&["a"]).with("art/b.svg", card("blue", 3));
    assert_has(
        &project.warnings(&[]),
        &[
            "card \"b\"",
            "69×94 has another shape than 63×88 mm, so 1.6 mm of it are cut off",
            "art_bleed",
        ],
    );
    assert_eq!(project.built(&[]).warnings.tally(), (0, 1));
}

#[test]
fn a_new_count_in_a_name_prints_only_the_further_copies() {
    let project = folder(&["a x2"]);
    project.print(&[]);
    let renamed = folder(&["a x3"]).with("printed.lock", project.read("printed.lock"));
    assert_eq!(renamed.changes(), ["recounted a -0 +1"]);
    project.edit("cards.toml", "source", "art_bleed = 0.5\nsource");
    assert_has(&project.reasons(), &["because of the setting art_bleed"]);
}

#[test]
fn a_decks_back_may_be_called_as_people_call_it() {
    for back in ["Card Back", "cardback", "deck_back"] {
        let kit = folder(&["a", back]).build_with(&["--backs", "duplex"]);
        assert_eq!(ids(&kit), ids(&folder(&["a", "back"]).build_with(&["--backs", "duplex"])));
    }
}

#[test]
fn backs_that_save_ink_are_no_darker_where_they_overlap() {
    let kit = folder(&["a x4", "back"]).build_with(&["--backs", "duplex", "--save-ink"]);
    for back in kit.placed().into_iter().filter(|placed| placed.piece.side == "back") {
        let corners = [(-1.0, -1.0), (64.0, -1.0), (-1.0, 89.0), (64.0, 89.0), (30.0, 40.0)];
        let colors = back.colors(corners);
        assert!(colors.iter().all(|color| *color == colors[4]), "{colors:?}");
    }
}
