//! Random edits: each is read back, touches nothing else, and can be undone and redone exactly.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{DOT, Desk, Files, base64, piece};

const EDITS: usize = 25;
const PARTS: [&str; 20] = [
    "a", "火", "7", "0.5", "true", " ", "\n", "\t", "\"", "'", "\"\"\"", "'''", "\\", ",", ";",
    "#", "=", "[", "]", "\u{7f}",
];
const ODD_GAME: &str = r#"# Odd ways to write it.
vars.n = 1
token = [{ id = "t", piece = [
  { name = 'A', back.icon = "🐱" , value = 1 } # one
  , { name = '''B''', back = { name = "b" } },
  {}
] }]

[[ deck ]] # two
  id = "d"
  back = "🎲"
  [[deck.card]]
  name = """
    A
    """ # three
  "my key" = 1
  [deck.defaults]
  cost = 1
  [deck.card.back]
  name = 'x'
  [[deck.card]]
  name = "B"
  back = "🐱""#;
const ROWS: &str = "名称;cost;text;set\r\n火;1,5;\"a;b\r\nc\";x\r\n\r\n水 ; 2 ;;y\r\n\"土\";3;d;x";

/// A game, and the components to edit in it.
fn games() -> Vec<(Desk, &'static [&'static str])> {
    let sheet = |keys: &str, bytes: Vec<u8>| {
        let game = format!(
            "[[deck]]\nid = 'd'\nsource = 'a.csv'\ncolumns = {{ '名称' = 'name' }}\n{keys}"
        );
        Desk::new(&game).with("a.csv", bytes)
    };
    let utf16 = format!("\u{feff}{ROWS}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    vec![
        (Desk::copy_of("."), &["actions"]),
        (Desk::copy_of("games/duel"), &["cards", "life"]),
        (Desk::copy_of("games/lantern"), &["wonders", "places"]),
        (Desk::new(ODD_GAME), &["d", "t"]),
        (Desk::new(&format!("\u{feff}{}", ODD_GAME.replace('\n', "\r\n"))), &["d", "t"]),
        (sheet("encoding = 'gbk'", encoding_rs::GBK.encode(ROWS).0.into()), &["d"]),
        (sheet("filter = { set = 'x' }", format!("\u{feff}{ROWS}").into()), &["d"]),
        (sheet("", utf16), &["d"]),
    ]
}

/// What is written on each piece itself.
fn own_texts(table: &Value) -> Vec<serde_json::Map<String, Value>> {
    let own = |row: &Value| {
        let cells = row["cells"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, cell)| cell["isInherited"] == false);
        cells.map(|(field, cell)| (field.clone(), cell["text"].clone())).collect()
    };
    table["rows"].as_array().unwrap().iter().map(own).collect()
}

/// Of the one file that differs: the stretch that was there, and the one that is.
fn difference<'f>(before: &'f Files, after: &'f Files) -> [&'f [u8]; 2] {
    let changed = Vec::from_iter(after.keys().filter(|name| before[*name] != after[*name]));
    let [name] = changed[..] else { panic!("{changed:?} changed") };
    let (old, new) = (&before[name], &after[name]);
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail =
        old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    [&old[head..old.len() - tail], &new[head..new.len() - tail]]
}

/// Makes the edit, and checks undo and redo on it.
fn apply(desk: &mut Desk, edit: Value, stamp: &Value) -> Value {
    let before = desk.files.clone();
    let reply = desk.ask("edit", json!({ "edit": edit, "stamp": stamp }));
    assert!(reply["conflict"].is_null(), "{edit}");
    let after = desk.files.clone();
    if before != after {
        desk.undo();
        assert!(desk.files == before, "undo of {edit}");
        desk.ask("redo", json!({}));
        assert!(desk.files == after, "redo of {edit}");
    }
    reply
}

#[test]
fn any_edit_is_read_back_and_undone_exactly() {
    let text = prop::collection::vec(select(&PARTS[..]), 1..5).prop_map(|parts| parts.concat());
    let edits = prop::collection::vec((0..10u8, any::<[Index; 3]>(), text), EDITS);
    let mut runner =
        TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() });
    for (mut desk, components) in games() {
        let original = desk.files.clone();
        for (kind, [component, row, field], text) in edits.new_tree(&mut runner).unwrap().current()
        {
            let component = *component.get(components);
            let table = desk.table(component);
            let mut expected = own_texts(&table);
            let (index, is_csv) = (
                row.index(expected.len()),
                table["settings"]["source"]["text"]
                    .as_str()
                    .is_some_and(|source| source.ends_with("csv")),
            );
            let field = *field.get(if is_csv {
                &["text", "cost", "extra"][..]
            } else {
                &["text", "cost", "my key", "back.name", "back.icon"]
            });
            // A cell is read without the space around it.
            let text = if is_csv { format!("<{text}>") } else { text };
            let (at, stamp) = (piece(component, index), &table["rows"][index]["stamp"]);
            let set =
                |text: Value| json!({ "kind": "field", "piece": at, "field": field, "text": text });
            match kind {
                0 if expected.len() > 1 => {
                    apply(&mut desk, json!({ "kind": "remove", "piece": at }), stamp);
                    expected.remove(index);
                }
                1 => {
                    apply(&mut desk, json!({ "kind": "duplicate", "piece": at }), stamp);
                    let (mut copy, now) =
                        (expected[index].clone(), own_texts(&desk.table(component)));
                    if let Some(key) =
                        ["id", "name"].into_iter().find(|key| copy.contains_key(*key))
                    {
                        assert_ne!(copy[key], now[index + 1][key]);
                        copy[key] = now[index + 1][key].clone();
                    }
                    expected.insert(index + 1, copy);
                }
                2 => {
                    let mut row = json!({ "name": "New", field: text });
                    apply(
                        &mut desk,
                        json!({ "kind": "rows", "component": component, "rows": [row] }),
                        &table["stamp"],
                    );
                    if table["settings"]["filter"].is_object() {
                        row["set"] = "x".into();
                    }
                    expected.push(row.as_object().unwrap().clone());
                }
                3 => {
                    apply(&mut desk, set(Value::Null), stamp);
                    expected[index].remove(field);
                }
                4 if !is_csv => {
                    let edit = json!({ "kind": "picture", "piece": at, "field": field, "name": "a.svg", "base64": base64(DOT) });
                    apply(&mut desk, edit, stamp);
                    let path = own_texts(&desk.table(component))[index][field].clone();
                    assert!(path.as_str().unwrap().ends_with("/a.svg"));
                    expected[index].insert(field.into(), path);
                }
                _ => {
                    let stamp = apply(
                        &mut desk,
                        set(format!("{text}|{{{{ 6 * 7 }}}}").into()),
                        stamp,
                    )["stamp"]
                        .clone();
                    let row = &desk.ask("table", at.clone())["rows"][0];
                    assert_eq!(row["cells"][field]["value"], format!("{text}|42"));
                    assert_eq!(row["stamp"], stamp);
                    let before = desk.files.clone();
                    let stamp = apply(
                        &mut desk,
                        set(format!("{text}|{{{{ 6 * 8 }}}}").into()),
                        &stamp,
                    )["stamp"]
                        .clone();
                    assert_eq!(difference(&before, &desk.files), [b"7", b"8"]);
                    apply(&mut desk, set(text.clone().into()), &stamp);
                    expected[index].insert(field.into(), text.into());
                }
            }
            assert_eq!(
                own_texts(&desk.table(component)),
                expected,
                "{kind} on {field} of {at} in {}",
                desk.game()
            );
        }
        while desk.undo()["canUndo"] == true {}
        assert!(desk.files == original);
    }
}

#[test]
fn every_value_of_our_games_can_be_changed_and_changed_back_to_the_same_bytes() {
    for folder in
        [".", "games/classic", "games/duel", "games/frontier", "games/lantern", "games/voyage"]
    {
        let mut desk = Desk::copy_of(folder);
        let (original, game) = (desk.files.clone(), desk.game().parse::<toml::Table>().unwrap());
        let kinds = ["deck", "token", "standee", "board", "sheet", "box"];
        for component in kinds.iter().filter_map(|kind| game.get(*kind)?.as_array()).flatten() {
            let id = component["id"].as_str().unwrap();
            let table = desk.table(id);
            let rows = table["rows"].as_array().unwrap();
            let Some(row) = rows.iter().rfind(|row| row["readOnly"].is_null()) else { continue };
            for (field, cell) in row["cells"].as_object().unwrap() {
                if cell["isInherited"] == true || cell["kind"] == "toml" || cell["kind"] == "switch"
                {
                    continue;
                }
                let (at, text) = (
                    json!({ "component": id, "index": row["index"] }),
                    cell["text"].as_str().unwrap(),
                );
                let set = |text: String| json!({ "kind": "field", "piece": at, "field": field, "text": text });
                desk.edit(set(format!("1{text}")));
                let changed = difference(&original, &desk.files).map(<[u8]>::to_vec);
                assert_eq!(changed, [&b""[..], b"1"], "{field} of {at} in {folder}");
                desk.edit(set(text.into()));
                assert!(desk.files == original, "{field} of {at} in {folder}");
            }
        }
    }
}
