//! The kit stays usable while it has errors.

use serde_json::{Value, json};

use super::{Sitting, address, each, list, pieces};
use crate::support::{Project, SPELLS};

fn place(problem: &Value) -> Value {
    json!([problem["pieces"], problem["field"], problem["variable"]])
}

#[test]
fn a_broken_piece_keeps_its_picture_and_names_its_field() {
    let long = format!("cost = 2\ntext = \"{}\"", "word ".repeat(900));
    for (broken, field) in [
        ("cost = \"{{ damge }}\"", "cost"),
        ("cost = \"{{ 1 +\"", "cost"),
        ("cost = 2\nicon = \"none.png\"", "icon"),
        ("cost = 2\nsize = \"pokr\"", "size"),
        ("cost = 2\ntemplate = \"crad\"", "template"),
        ("cost = 2\ntxet = \"Block.\"", "txet"),
        ("cost = 2\nback = { name = \"{{ nothing }}\" }", "back.name"),
        (&long, "text"),
    ] {
        let mut sitting = Sitting::new(SPELLS);
        let (good, alone) = (sitting.view(), sitting.piece("spells", 1));
        sitting.change("cost = 2", broken);
        let (piece, view) = (sitting.piece("spells", 1), sitting.view());
        assert_eq!(
            place(&view["problems"][0]),
            json!([[address("spells", 1)], field, null]),
            "{broken}"
        );
        assert_eq!(view["problems"][0]["file"], "cards.toml");
        assert_eq!(each(pieces(&view), "hasError"), json!([false, true]), "{broken}");
        assert_eq!(each(pieces(&view), "front"), each(pieces(&good), "front"));
        assert_eq!(view["changes"], 0);
        assert_eq!((&piece["front"], &piece["problems"]), (&alone["front"], &view["problems"]));
        assert_eq!(sitting.piece("spells", 0)["problems"], json!([]));
        for op in ["make", "sheets"] {
            assert_eq!(place(&sitting.refusal(op, json!({}))[0]), place(&view["problems"][0]));
        }
    }
}

#[test]
fn a_piece_that_is_broken_at_the_start_hides_no_other() {
    let repeats = "extends = 'builtin:card'\n[box.dot]\nfor = 'n in 30000'\nwidth = 1";
    for broken in ["size = 'pokr'", "icon = '{{ nothing }}'", "template = 'many'"] {
        let game = SPELLS.replace("type = \"a\"", &format!("type = \"a\"\n{broken}"));
        let mut sitting = Sitting::at(Project::new(&game).with("templates/many.toml", repeats));
        let view = sitting.view();
        assert_eq!(each(pieces(&view), "hasError"), json!([true, false]), "{broken}");
        assert_eq!(each(pieces(&view), "name"), json!(["Spark", "Wall"]));
        assert_eq!(pieces(&view)[1]["front"], sitting.piece("spells", 1)["front"]["pictures"]);
        assert_eq!(list(&view["components"][1]["pieces"][0]["front"]).len(), 1);
        sitting.change(broken, "");
        let view = sitting.view();
        assert_eq!((&view["problems"], &view["changes"]), (&json!([]), &json!(0)), "{broken}");
    }
}

#[test]
fn a_broken_piece_does_not_count_as_removed_from_the_table() {
    let mut sitting = Sitting::new(SPELLS);
    sitting.project.print(&[]);
    sitting.change("cost = 2", "size = 'pokr'");
    assert_eq!(sitting.view()["changes"], 0);
    sitting.restart();
    sitting.change("[vars]", "[vars");
    let view = sitting.view();
    assert_eq!(json!([view["hasGame"], view["changes"], view["components"]]), json!([true, 0, []]));
}

#[test]
fn a_broken_variable_is_named_with_the_pieces_that_read_it() {
    let mut sitting = Sitting::new(SPELLS);
    sitting.change("damage = 2", "damage = \"{{ 1 / 0 }}\"");
    let problems = &sitting.view()["problems"];
    let readers = [address("spells", 0), address("rules", 0)];
    assert_eq!((list(problems).len(), place(&problems[0])), (1, json!([readers, null, "damage"])));
}

#[test]
fn namesakes_and_cells_are_told_apart() {
    let project = Project::new("[[deck]]\nid = 'd'\nsource = 'd.csv'");
    let mut sitting =
        Sitting::at(project.with("d.csv", "name,text\nImp,Bite\nImp,{{ claw }}\nImp,Kick"));
    let expected = json!([[address("d", 1)], "text", null]);
    let problem = &sitting.view()["problems"][0];
    assert_eq!(
        (place(problem), &problem["file"], &problem["line"]),
        (expected.clone(), &json!("d.csv"), &json!(3))
    );
    assert_eq!(place(&sitting.refusal("make", json!({}))[0]), expected);
}

#[test]
fn a_game_or_a_deck_that_cannot_be_read_stays_as_it_was() {
    let project = Project::new("game.title = 'Imps'\n[[deck]]\nid = 'd'\nsource = 'd.csv'");
    let mut sitting = Sitting::at(project.with("d.csv", "name,count\nImp,2\nOrc,3"));
    let good = sitting.view();
    for (old, broken) in [("[[deck]]", "[[deck"), ("d.csv", "none.csv")] {
        sitting.change(old, broken);
        for _ in 0..3 {
            let view = sitting.view();
            assert_eq!(each(&view["problems"], "isError"), json!([true]));
            assert_eq!(json!([view["title"], view["changes"]]), json!(["Imps", 0]));
            for key in ["name", "count", "front"] {
                assert_eq!(each(pieces(&view), key), each(pieces(&good), key));
            }
        }
        let piece = sitting.piece("d", 1);
        assert_eq!(
            (&piece["front"]["pictures"], list(&piece["problems"]).len()),
            (&pieces(&good)[1]["front"], 1)
        );
        sitting.svg(&piece["front"]["pictures"][0]);
        sitting.change(broken, old);
    }
}

#[test]
fn the_last_good_picture_follows_its_piece_when_others_go() {
    let mut sitting =
        Sitting::new("[[deck]]\nid = 'd'\ncard = [{ name = 'A' }, { name = 'B', cost = 1 }]");
    let good = sitting.view();
    sitting.change("{ name = 'A' }, ", "");
    sitting.change("cost = 1", "cost = '{{'");
    assert_eq!(pieces(&sitting.view())[0]["front"], pieces(&good)[1]["front"]);
    sitting.change("name = 'B'", "name = 'B{{'");
    assert_eq!(pieces(&sitting.view())[0]["front"], pieces(&good)[1]["front"]);
}

#[test]
fn a_field_that_only_another_piece_reads_is_no_error() {
    let game = "[[deck]]\nid = 'd'\ncard = [{ name = 'A', lore = 'Old' }]\n[[sheet]]\nid = 's'\ntemplate = 'lore'";
    let mut sitting = Sitting::at(
        Project::new(game).with("templates/lore.toml", "box.a.text = '{{ kit.d.piece.A.lore }}'"),
    );
    assert_eq!([&sitting.piece("d", 0)["problems"], &sitting.view()["problems"]], [&json!([]); 2]);
}
