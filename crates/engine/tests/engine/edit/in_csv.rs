//! Pieces that are rows of a CSV file.

use serde_json::{Value, json};

use super::{Desk, field, piece};

fn desk(keys: &str, csv: impl AsRef<[u8]>) -> Desk {
    Desk::new(&format!("[[deck]]\nid = 'd'\nsource = 'a.csv'\n{keys}")).with("a.csv", csv)
}

#[track_caller]
fn assert_edit(keys: &str, before: &str, edit: Value, after: &str) {
    let mut desk = desk(keys, before);
    desk.edit(edit);
    assert_eq!(desk.text("a.csv"), after);
}

#[test]
fn a_cell_is_quoted_if_it_was_or_must_be() {
    for (old, text, new) in [
        ("a", "b, c", "b, c"),
        ("a", "b; \"c\"", "\"b; \"\"c\"\"\""),
        (" \"a\" ", "b", " \"b\" "),
        ("\"a\r\nb\"", "a\nc", "\"a\r\nc\""),
        ("TRUE", "false", "FALSE"),
        ("a", "", ""),
    ] {
        let file = |cell: &str| {
            format!(
                "\u{feff}sep=;\r\nMy cards\r\n\r\nname;v;cost\r\n\"x\ny\";1;2\r\n\r\nA;{cell};3"
            )
        };
        assert_edit("", &file(old), field(1, "v", text), &file(new));
    }
    assert_edit("", "name,cost,text\nA\n", field(0, "text", "t"), "name,cost,text\nA,,t\n");
    assert_edit("", "name\nA\n", field(0, "name", "a;b"), "name\n\"a;b\"\n");
}

#[test]
fn a_new_field_is_a_new_column() {
    assert_edit(
        "",
        "name,cost\nA,1\n\nB,2",
        field(1, "text", "t"),
        "name,cost,text\nA,1,\n\nB,2,t",
    );
    desk("", "name,cost\nA,1\n").refuses(field(0, "My Field", "t"), "would not be read as");
    desk("", "name,cost\nA,1\n").refuses(field(0, "back.color", "red"), "whole component");
}

#[test]
fn rows_are_found_through_a_filter_and_renamed_columns() {
    let keys = "columns = { Title = 'name' }\nfilter = { Set = 'b' }";
    let file = |rows: &str| format!("Title,Set,Qty\nA,a,1\n{rows}C,a,3\n");
    let (one, row) =
        (file("B,b,2\n"), |kind: &str| json!({ "kind": kind, "piece": piece("d", 0) }));
    assert_edit(keys, &one, field(0, "count", "5"), &file("B,b,5\n"));
    assert_edit(keys, &one, row("duplicate"), &file("B,b,2\nB 2,b,2\n"));
    assert_edit(keys, &one, row("remove"), &file(""));
    let add = |row: Value| json!({ "kind": "rows", "component": "d", "rows": [row] });
    assert_edit(keys, &one, add(json!({ "name": "N" })), &file("B,b,2\nN,b,\n"));
    desk(keys, &one).refuses(add(json!({ "name": "N", "set": "a" })), "`filter`");
}

#[test]
fn typing_stays_in_its_row_although_that_leaves_the_filter() {
    let mut desk = desk("filter = { set = 'b' }", "name,set\nA,b\nB,b\n");
    for text in ["", "c", "cd"] {
        desk.ask("edit", json!({ "edit": field(0, "set", text), "group": "g" }));
    }
    assert_eq!(desk.text("a.csv"), "name,set\nA,cd\nB,b\n");
}

#[test]
fn the_encoding_stays_and_never_substitutes() {
    // The euro sign has two codes in GBK, of which encoders write the other.
    let gbk = |name: &str| {
        [&b"name,text\r\nA,\xa2\xe3\r\n"[..], &encoding_rs::GBK.encode(name).0, b",x\r\n"].concat()
    };
    let mut chinese = desk("encoding = 'gbk'", gbk("火"));
    chinese.edit(field(1, "name", "水"));
    assert_eq!(chinese.files["a.csv"], gbk("水"));
    chinese.refuses(field(1, "name", "水🐱"), "cannot hold `🐱`");
    assert_eq!(chinese.ask("read", json!({ "path": "a.csv" }))["text"], "name,text\nA,€\n水,x\n");
    desk("encoding = 'shift_jis'", "name\nA\n").refuses(field(0, "name", "¥1"), "cannot hold `¥`");

    let utf16 = |name: &str| {
        Vec::from_iter(
            format!("\u{feff}name\tcost\r\n{name}\t1").encode_utf16().flat_map(u16::to_le_bytes),
        )
    };
    let mut wide = desk("", utf16("A"));
    wide.edit(field(0, "name", "🐱"));
    assert_eq!(wide.files["a.csv"], utf16("🐱"));
}
