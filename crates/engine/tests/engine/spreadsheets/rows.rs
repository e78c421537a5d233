//! Which rows are pieces, and which columns are what.

use super::{cards, quiet_cards, sourced, xlsx};
use crate::support::{Project, assert_has};

#[test]
fn a_total_never_becomes_a_card() {
    let above = "name,type,qty,cost\nA,attack,2,1.5\nB,attack,3,2.5\n";
    for total in [
        "Total,,5,4.00",
        "TOTAL:,,,$4",
        "Total,,,",
        "Total cards,,5,",
        "Sub-total,,5,",
        "Grand Total,-,5,4",
        "Attack total,,5,",
        "Total (attack),,5,",
        "Total attack,,5,",
        "小计,,5,",
        "合　计,,5,",
        "攻击牌小计,,5,",
        "小计,attack,5,4",
        "共 5 张,,,",
        "總計：,,5,",
        "合計,,５,",
        "합계,,5,",
        "Zwischensumme,,5,",
        "Sous-total,,5,",
        "Итого,,5,",
        "Totaal,,5,",
        ",,5,4",
        ",,,4",
        ",Total,5,",
        "Total,must be 60,5,",
    ] {
        for below in ["", "\nC,defence,1,1"] {
            let sheet = format!("{above}{total}{below}");
            let errors = sourced("a.csv", &sheet, "")
                .try_build(&[])
                .err()
                .unwrap_or_else(|| panic!("{sheet}"));
            assert_has(&errors.to_string(), &["row 4", "looks like a total"]);
            assert_eq!(errors.tally(), (1, 0), "{sheet}");
        }
    }
    let subtotals = "name,数量\n火花,3\n盾,2\n小计,5\n剑,2\n小计,2\n总计,7";
    assert_eq!(sourced("a.csv", subtotals, "").fails_with(&["row 4", "row 6", "row 7"]), 3);
    assert_eq!(quiet_cards(&sourced("a.csv", subtotals, "filter = \"'计' not in name\"")).len(), 7);
}

#[test]
fn a_card_may_have_such_a_word_in_its_name() {
    for sheet in [
        "name,qty\nA,1\nB,1\nTotal War,2",
        "name,qty,text\nA,1,x\nB,1,y\nTotal War,2,",
        "name,qty\nA,1\nB,1\nSum of All Fears,2",
        "name,qty\nA,1\nB,1\n合计之术,2",
        "name,qty\nA,1\nB,1\n共鸣,2",
        "name,qty\nVerdun,3\nSomme,1",
        "name,qty,text\nA,1,x\nTotal,1,Add it all up.\nB,2,y",
        "id,name,qty\na,A,1\nb,B,1\nc,Total,2",
        "name\nA\nB\nTotal\nC",
    ] {
        assert_eq!(quiet_cards(&sourced("a.csv", sheet, "")).len(), 4, "{sheet}");
    }
}

#[test]
fn a_column_that_looks_like_the_count_is_named() {
    for name in [
        "@count",
        "张数",
        "數量",
        "卡牌数量",
        "数量（张）",
        "枚数",
        "수량",
        "Anzahl",
        "Quantité",
        "Card Count",
        "# of copies",
        "ＱＴＹ",
        "CardCount",
        "Amount",
        "#",
        "No. of cards",
        "n",
    ] {
        let sheet = format!("name,{name}\nA,3\nB,2");
        assert_has(
            &sourced("a.csv", &sheet, "").warnings(&[]),
            &[&format!("column `{name}` looks like the number of copies")],
        );
        assert_eq!(
            quiet_cards(&sourced(
                "a.csv",
                &sheet,
                &format!("columns = {{ \"{name}\" = \"count\" }}")
            ))
            .len(),
            5
        );
    }
    for (sheet, keys) in [
        ("name,张数\nA,3\nB,2", "data_only = [\"张数\"]"),
        ("name,张数\nA,1\nB,1", ""),
        ("name,张数\nA,2\nB,0", "count = \"{{ 张数 }}\""),
        ("name,amount\nA,3\nB,2", "defaults.text = \"{{ amount }}\""),
        ("name,No.,country,discount\nA,1,3,3\nB,2,2,2", ""),
        ("name,qty,amount\nA,1,3\nB,1,2", ""),
    ] {
        assert_eq!(quiet_cards(&sourced("a.csv", sheet, keys)).len(), 2, "{sheet}");
    }
}

#[test]
fn a_column_can_be_named_by_its_letter() {
    let sheet = "name,text,BACK,name,text,\nFull,a,,Half,b,c";
    sourced("a.csv", sheet, "").fails_with(&["columns = { D = \"other_name\" }"]);
    let keys = "columns = { D = \"back_name\", E = \"back_text\", F = \"cost\" }\ndefaults.type = \"{{ back_name }}{{ back_text }}\"";
    assert_eq!(quiet_cards(&sourced("a.csv", sheet, keys)), ["cFullHalfba"]);
    assert_eq!(cards(&sourced("a.csv", "b,a\nx,y", "columns = { A = \"name\" }")), ["y"]);
}

#[test]
fn a_slip_that_would_lose_a_row_or_shift_a_cell_is_an_error() {
    for (sheet, expected) in [
        ("text\nTea\nCake\nGoose, obviously\nJam", ["row 4", "more cells"]),
        ("prompt\nTea\nCake\nGoose, obviously\nJam", ["row 4", "more cells"]),
        ("text\nTea, hot\nCake, dry\nJam", ["row 2", "more cells"]),
        ("name,text,cost\nA,one, two,", ["row 2", "more cells"]),
        ("name,text,cost\nA,“one, two”", ["row 2, column B", "`“` is a curly quote"]),
        ("名称，数量\n火花，3", ["row 1", "`，` is a full-width mark"]),
        ("name,qty\nA,\"1，000\"", ["row 2", "`，` is a full-width mark"]),
        ("name,text\nA,｛｛ 1 ｝｝", ["row 2, column B", "`｛｛`"]),
        ("```csv\nname\nA\n```\nHope this helps!", ["row 5", "code fence"]),
    ] {
        let keys = if sheet.starts_with("prompt") { "columns = { prompt = \"text\" }" } else { "" };
        sourced("a.csv", sheet, keys).fails_with(&expected);
    }
    for sheet in [
        "```csv\nname\nA\n```",
        "~~~\nname,qty\nA,1\n~~~",
        "Here you are:\n````\nname,qty\nA,1\n````\n",
        "name,qty\nA,1\n\u{1a}",
    ] {
        assert_eq!(quiet_cards(&sourced("a.csv", sheet, "")), ["A"]);
    }
}

#[test]
fn a_row_that_is_passed_over_is_named() {
    for (sheet, expected) in [
        ("name,qty,text\n火花，3，伤害", ["row 2", "`，` is a full-width mark"]),
        ("name,,text\nA,,x\n,B,", ["row 3", "column without a name"]),
        ("word\napple\npear\nname\nplum", ["row 1", "header_row = 4"]),
    ] {
        assert_has(&sourced("a.csv", sheet, "").warnings(&[]), &expected);
    }
    assert_has(
        &sourced("a.xlsx", xlsx(), "sheet = \"Cards\"").warnings(&[]),
        &["as a heading: row 5"],
    );
    assert_eq!(sourced("a.csv", "name,text,notes\n火花,造成伤害，抽一张牌", "").warnings(&[]), "");
}

#[test]
fn a_file_that_cannot_be_read_causes_no_other_error() {
    let game = "vars.all = \"{{ kit.d.sum('cost') }}\"\nassert = [{ that = \"kit.d.total == 2\" }]\n\
        variant.v.deck.d.card.A.count = 2\nsheet = [{ id = \"s\", text = \"{{ all }} {{ kit.d.piece.A.cost }}\" }]\n\
        [[deck]]\nid = \"d\"\nsource = \"a.csv\"";
    for (bytes, expected) in [
        (&b"name,cost\nA,1\n\xbb\xf0,2"[..], "not UTF-8"),
        (b"n\0a\0m\0e\0", "not UTF-8"),
        (b"name,cost\n\"A,1\nB,2", "does not end with one"),
        ("name,cost\n\"A”,1\nB,2".as_bytes(), "`”` is a curly quote"),
        (b"PK\x03\x04", "is a workbook"),
    ] {
        let project = Project::new(game).with("a.csv", bytes);
        assert_eq!(project.fails_with(&[expected]), 1);
        assert_eq!(project.try_build(&["--variant", "v"]).unwrap_err().tally(), (1, 0));
    }
}

#[test]
fn a_heading_that_is_almost_a_field_gets_a_warning() {
    let warnings = |csv: &str| {
        Project::new("[[deck]]\nid = 'd'\nsource = 'a.csv'").with("a.csv", csv).warnings(&[])
    };
    assert_has(&warnings("name,txet\nA,Draw."), &["`txet`", "did you mean `text`?"]);
    assert_eq!(warnings("name,text,test,artist\nA,Draw.,ok,Kim"), "");
}
