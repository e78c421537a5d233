//! Fields, pieces and settings that are written in TOML.

use serde_json::{Value, json};

use super::{DOT, Desk, base64, field, piece};
use crate::support::assert_has;

const DECK: &str = "[[deck]]\nid = 'd'\n";

/// With either line end, and with a byte-order mark.
#[track_caller]
fn assert_edit(before: &str, edit: Value, after: &str) {
    for (bom, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let whole = |rest: &str| format!("{bom}{DECK}{rest}").replace('\n', line_end);
        let mut desk = Desk::new(&whole(before));
        desk.edit(edit.clone());
        assert_eq!(desk.game(), whole(after));
    }
}

#[test]
fn a_value_keeps_its_kind_and_its_quotes_where_it_can() {
    for (old, text, new) in [
        ("'a'", "b \"c\"", "'b \"c\"'"),
        ("'a'", "it's", "\"it's\""),
        ("\"a\"", "b\nc\\", "\"b\\nc\\\\\""),
        ("\"3\"", "4", "\"4\""),
        ("3", "4.5", "4.5"),
        ("3", "007", "\"007\""),
        ("3", "{{ n + 1 }}", "\"{{ n + 1 }}\""),
        ("\"{{ n }}\"", "2", "2"),
        ("0x10", "16", "0x10"),
        ("true", "false", "false"),
        ("[1, 2]", "[1,  2, 3]", "[1,  2, 3]"),
        ("\"\"\"\n  a\n\n  b\n  \"\"\"", "a\n\n\"c\"\n", "\"\"\"\n  a\n\n  \"c\"\n  \"\"\""),
        ("'''a\nb'''", "a\\\nb", "'''a\\\nb'''"),
        ("\"\"\"\na\"\"\"", " indented", "\" indented\""),
    ] {
        let card = |value: &str| format!("[[deck.card]]\nv  =  {value} # why\nw = 1\n");
        assert_edit(&card(old), field(0, "v", text), &card(new));
    }
    Desk::new(&format!("{DECK}card = [{{ v = [1] }}]"))
        .refuses(field(0, "v", "[1, "), "no whole list");
}

#[test]
fn a_key_comes_and_goes_without_a_trace() {
    for (without, name, with) in [
        (
            "[[deck.card]]\n  a = 1 # x\n\n# next\n",
            "b",
            "[[deck.card]]\n  a = 1 # x\n  b = 2\n\n# next\n",
        ),
        ("[[deck.card]]", "费用", "[[deck.card]]\n\"费用\" = 2"),
        ("card = [{ a = 1 }]", "b", "card = [{ a = 1, b = 2 }]"),
        ("card = [{}]", "b", "card = [{ b = 2 }]"),
        ("card = [{ back.a = 1, c = 3 }]", "back.b", "card = [{ back.a = 1, back.b = 2, c = 3 }]"),
        ("[[deck.card]]\na = 1\n", "options.zoom", "[[deck.card]]\na = 1\noptions.zoom = 2\n"),
        (
            "[[deck.card]]\n[deck.card.back]\na = 1\n",
            "back.b",
            "[[deck.card]]\n[deck.card.back]\na = 1\nb = 2\n",
        ),
        (
            "[[deck.card]]\n[deck.card.back]\na = 1\n",
            "b",
            "[[deck.card]]\nb = 2\n[deck.card.back]\na = 1\n",
        ),
    ] {
        assert_edit(without, field(0, name, "2"), with);
        assert_edit(with, field(0, name, Value::Null), without);
    }
    assert_edit(
        "[[deck.card]]\na = 1 # why\n",
        field(0, "a", Value::Null),
        "[[deck.card]]\n# why\n",
    );
    assert_edit("card = [{ back = 'x' }]", field(0, "back.icon", "y"), "card = [{ back = 'y' }]");
    assert_edit(
        "card = [{ back = 'x' }]",
        field(0, "back.color", "red"),
        "card = [{ back = { icon = 'x', color = \"red\" } }]",
    );
}

#[test]
fn pieces_are_added_copied_and_removed_as_their_neighbours_are_written() {
    let add = json!({ "kind": "rows", "component": "d", "rows": [{ "cost": "1", "name": "B" }] });
    let [copy, remove] = [("duplicate", 0), ("remove", 1)]
        .map(|(kind, index)| json!({ "kind": kind, "piece": piece("d", index) }));
    for (one, added, copied) in [
        (
            "[[deck.card]]\nname = 'A' # x\n[deck.card.back]\nv = 1\n\n# Tokens\n",
            "[[deck.card]]\nname = 'A' # x\n[deck.card.back]\nv = 1\n\n[[deck.card]]\nname = \"B\"\ncost = 1\n\n# Tokens\n",
            "[[deck.card]]\nname = 'A' # x\n[deck.card.back]\nv = 1\n\n[[deck.card]]\nname = 'A 2' # x\n\n[deck.card.back]\nv = 1\n\n# Tokens\n",
        ),
        (
            "card = [{ id = 'a' }]",
            "card = [{ id = 'a' }, { name = \"B\", cost = 1 }]",
            "card = [{ id = 'a' }, { id = 'a-2' }]",
        ),
        (
            "card = [\n  { v = 1 }, # x\n]",
            "card = [\n  { v = 1 }, # x\n  { name = \"B\", cost = 1 },\n]",
            "card = [\n  { v = 1 }, # x\n  { v = 1 },\n]",
        ),
    ] {
        assert_edit(one, add.clone(), added);
        assert_edit(one, copy.clone(), copied);
        assert_edit(added, remove.clone(), one);
        assert_edit(copied, remove.clone(), one);
    }
}

#[test]
fn a_list_under_headings_keeps_them_and_its_comments() {
    let block = |text: &str| format!("\n[[sheet.block]]\ntext = '{text}' # {text}\n");
    let sheet = |blocks: &[&str]| {
        format!("[[sheet]]\nid = 'd'\n{}", String::from_iter(blocks.iter().map(|text| block(text))))
    };
    let mut desk = Desk::new(&sheet(&["a", "b", "c"]));
    let text = desk.table("d")["rows"][0]["cells"]["block"]["text"].as_str().unwrap().to_owned();
    desk.edit(field(0, "block", text.replace("  { text = \"b\" },\n", "")));
    assert_eq!(desk.game(), sheet(&["a", "c"]));
    desk.edit(field(0, "block", "[{ text = 'a' }, { text = 'z' }]"));
    assert_eq!(desk.game(), sheet(&["a", "c"]).replace("'c'", "\"z\""));
}

#[test]
fn the_table_shows_expressions_defaults_and_what_the_template_could_show_despite_errors() {
    let mut desk = Desk::new(&format!(
        "vars = {{ n = 2, m = '{{{{ n * 2 }}}}', bad = '{{{{ nope }}}}' }}\n{DECK}count = 3\nback = '🎲'\n\
         card = [{{ name = 'A', size = 'no' }}, {{ text = 'Deal {{{{ m }}}}', count = 1 }}]"
    ));
    let table = desk.table("d");
    assert_eq!(
        table["rows"][1]["cells"]["text"],
        json!({ "text": "Deal {{ m }}", "kind": "text", "value": "Deal 4", "isInherited": false })
    );
    let inherited =
        |row: usize, field: &str| table["rows"][row]["cells"][field]["isInherited"] == true;
    assert!(inherited(0, "count") && inherited(1, "back.icon") && !inherited(1, "count"));
    assert_eq!(
        table["columns"],
        json!([
            "name",
            "size",
            "text",
            "count",
            "back.icon",
            "type",
            "cost",
            "icon",
            "fit",
            "color"
        ])
    );
    let settings = desk.ask("settings", json!({}));
    assert_eq!(
        (&settings["vars"]["m"]["value"], &settings["order"]),
        (&json!("4"), &json!(["n", "m", "bad"]))
    );
}

#[test]
fn settings_find_or_make_their_table() {
    let setting = |key: &str, text: &str| json!({ "kind": "setting", "key": key, "text": text });
    assert_edit("[vars]\nn = 1 # x\n", setting("vars.n", "2"), "[vars]\nn = 2 # x\n");
    assert_edit("", setting("game.title", "1984"), "\n[game]\ntitle = \"1984\"\n");
    assert_edit("[vars.w]\na = 1\n", setting("vars.n", "2"), "[vars.w]\na = 1\n\n[vars]\nn = 2\n");
    let own = |key: &str, text: &str| json!({ "kind": "setting", "component": "d", "key": key, "text": text });
    assert_edit("[[deck.card]]\n", own("size", "mini"), "size = \"mini\"\n[[deck.card]]\n");
    assert_edit("back = 'x'\n", own("back", "false"), "back = false\n");
    assert_edit("[deck.defaults]\n", own("defaults.cost", "1"), "[deck.defaults]\ncost = 1\n");
}

#[test]
fn a_new_component_of_any_kind_builds_and_a_single_piece_is_copied_whole() {
    let mut desk = Desk::new(&format!("{DECK}card = [{{ name = 'A' }}]\n"));
    for kind in ["card", "token", "standee", "board", "sheet", "box"] {
        let added = desk.edit(json!({ "kind": "addComponent", "of": kind, "id": kind }));
        assert_eq!(added["piece"], piece(kind, 0));
    }
    desk.refuses(json!({ "kind": "addComponent", "of": "card", "id": "box" }), "no other has");
    let copy = desk.edit(json!({ "kind": "duplicate", "piece": piece("sheet", 0) }));
    assert_eq!(copy["piece"], piece("sheet-2", 0));
    desk.edit(json!({ "kind": "remove", "piece": piece("sheet", 0) }));
    let kit = desk.build();
    assert_eq!(
        ["card", "token", "box", "sheet", "sheet-2"].map(|id| kit.count(id)),
        [1, 1, 1, 0, 1]
    );
}

#[test]
fn pasted_cells_go_by_their_header_or_else_by_the_columns_shown() {
    let paste = |at: Option<usize>, text: &str| json!({ "kind": "paste", "component": "d", "at": at, "columns": ["name", "cost"], "text": text });
    let one = "card = [{ name = 'A', cost = 1 }]";
    assert_edit(
        one,
        paste(Some(0), "X\t\r\nText\t3\r\n"),
        "card = [{ name = 'X' }, { name = \"Text\", cost = 3 }]",
    );
    assert_edit(
        one,
        paste(None, "Cost\tName\n2\t\"a \"\"b\"\"\tc\"\n\n"),
        "card = [{ name = 'A', cost = 1 }, { name = \"a \\\"b\\\"\\tc\", cost = 2 }]",
    );
    Desk::new(&format!("{DECK}{one}"))
        .refuses(paste(None, "B\t1\tlost"), "no column for the pasted cell `lost`");
}

#[test]
fn a_picture_is_stored_once_and_named_from_the_file_of_its_piece() {
    let mut desk = Desk::new(&format!("{DECK}source = 'decks/d.toml'"))
        .with("decks/d.toml", "[[card]]\nname = 'A'\n")
        .with("art/My-dot.svg", "another");
    let drop = |bytes: &str| json!({ "kind": "picture", "piece": piece("d", 0), "field": "icon", "name": "x/My dot.SVG", "base64": base64(bytes) });
    desk.refuses(drop("no picture"), "My-dot-2.svg");
    desk.edit(drop(DOT));
    desk.edit(drop(DOT));
    assert_eq!(desk.text("decks/d.toml"), "[[card]]\nname = 'A'\nicon = \"../art/My-dot-2.svg\"\n");
    assert_eq!((desk.files.len(), desk.build().count("d")), (4, 1));
    desk.undo();
    assert_eq!(desk.files.len(), 3);
}

#[test]
fn pieces_that_are_written_nowhere_say_where_they_come_from() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_column(0, 0, ["name", "A"]).unwrap();
    for (source, place) in [
        ("source = 'a.xlsx'", "`a.xlsx`"),
        ("source = 'art'", "`art`"),
        ("combine = { name = ['A'] }", "`cards.toml`"),
    ] {
        let mut desk = Desk::new(&format!("{DECK}{source}"))
            .with("a.xlsx", workbook.save_to_buffer().unwrap())
            .with("art/A.svg", DOT);
        let row = &desk.table("d")["rows"][0];
        assert_eq!(row["cells"]["name"]["text"], "A");
        assert_has(row["readOnly"].as_str().unwrap(), &[place]);
        desk.refuses(field(0, "name", "B"), place);
        desk.refuses(field(1, "name", "B"), "no piece 2");
    }
}

#[test]
fn a_row_can_give_a_plain_back_several_fields_at_once() {
    let row = json!({ "back.color": "red", "back.icon": "y", "back.name": "n" });
    assert_edit(
        "card = [{ back = 'x' }]",
        json!({ "kind": "rows", "component": "d", "at": 0, "rows": [row] }),
        "card = [{ back = { icon = 'y', color = \"red\", name = \"n\" } }]",
    );
}
