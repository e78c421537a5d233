//! The game that `new --from` writes.

use cropmark_engine::unstable::{Spreadsheet, Starter};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::cards;
use crate::support::{Project, assert_has};

/// The new game, and what is said about it.
fn started(file: &str, sheet: &str) -> Result<(Project, String), String> {
    let (source, home) = (Project::empty().with(file, sheet), Project::empty());
    let from = Spreadsheet { file, sheet: None, encoding: None, folder: None };
    let starter = Starter::around(&*source.world(), &*home.world(), &from)
        .map_err(|errors| errors.to_string())?;
    starter.copies.iter().for_each(|(name, bytes)| home.write(name, bytes));
    Ok((home.with("cards.toml", starter.game), starter.notes.join("\n")))
}

#[test]
fn chinese_headers_make_a_chinese_game() {
    for header in [
        "名称,数量,类型,费用,效果,备注",
        "卡牌名称,张数,类别,消耗,效果描述,作者",
        "名稱,數量,類型,費用,效果,備註",
        "*名 称,数量（张）,类型：,费用（点）,效果（必填）,x",
    ] {
        let (project, _) = started(
            "卡牌.csv",
            &format!("我的卡表\n{header}\n火花,２,攻击,1,造成 2 点伤害。,待定"),
        )
        .unwrap();
        assert_eq!(cards(&project), ["1火花攻击造成2点伤害。"; 2], "{header}");
        assert_eq!(project.warnings(&[]), "");
        assert_has(&project.text("cards.toml"), &["我的游戏"]);
    }
}

#[test]
fn a_column_that_only_shares_a_name_with_one_of_ours_is_set_aside() {
    for (column, cells) in [
        ("Size", ["Large", "Tiny"]),
        ("Size", ["30", "40"]),
        ("ID", ["1", "1"]),
        ("Template", ["Foo", "Bar"]),
        ("Color", ["Fire", "Ice"]),
        ("Image", ["lost.png", "lost.png"]),
        ("Name", ["C", "D"]),
        ("Copies", ["many", "few"]),
    ] {
        let (project, notes) =
            started("a.csv", &format!("Name,{column}\nA,{}\nB,{}", cells[0], cells[1])).unwrap();
        assert_eq!(cards(&project), ["A", "B"]);
        assert_has(&notes, &[&format!("Set the column `{}` aside", column.to_lowercase())]);
    }
    assert!(!started("a.csv", "Name,Size,Color\nA,mini,red").unwrap().1.contains("aside"));
}

#[test]
fn a_fault_in_what_must_be_printed_is_shown_and_nothing_is_written() {
    let errors = started("a.csv", "Name,Qty,Size\nA,1,Large\nB,2,Huge\nC,1.5,Tiny").err().unwrap();
    assert_has(&errors, &["row 4", "not a whole number", "none was written"]);
    assert!(!errors.contains("unknown size"));
}

const COLUMNS: [&str; 34] = [
    "Name",
    "name",
    "Title",
    "Text",
    "Type",
    "Cost",
    "Size",
    "ID",
    "Template",
    "Color",
    "Icon",
    "Image",
    "Fit",
    "Back",
    "Options",
    "Notes",
    "component",
    "kit",
    "color_of",
    "trim_width",
    "has_cost",
    "own_size",
    "A",
    "B",
    "",
    "a \"b\" = c",
    "{{ x }}",
    "名称",
    "效果",
    "颜色",
    "Count",
    "Qty",
    "张数",
    "@count",
];
/// Fit for any field that a card prints, and for a count where they are digits.
const PLAIN: [&str; 8] = ["Large", "mini", "red", "2", "1", "火", "a, \"b\"", "x/y"];
const HOSTILE: [&str; 12] =
    ["", "Total", "-1", "1.5", "{{", "{{ x }}", "<b>", "#REF!", "a.png", "𓀀", "FALSE", "page"];
const FILES: [&str; 9] = [
    "a.csv",
    "my \"cards\".CSV",
    "{{ x }}.csv",
    "｛｛a｝｝.txt",
    "cards.toml",
    "out",
    "templates",
    "e\u{301}.csv",
    "卡 牌.tsv",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_written_builds(
        file in select(&FILES[..]),
        columns in prop::collection::vec((select(&COLUMNS[..]), prop::array::uniform2(select(&PLAIN[..]))), 0..6),
        hostile in prop::collection::vec(select(&HOSTILE[..]), 0..3),
    ) {
        let line = |cells: Vec<&str>| Vec::from_iter(cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))).join(",") + "\n";
        let column = |first: [&'static str; 2], row: Option<usize>| {
            let rest = columns.iter().map(|(name, cells)| row.map_or(*name, |row| cells[row]));
            line(first.into_iter().chain(rest).collect())
        };
        let sheet = column(["Card name", "Rules"], None) + &column(["One", "a"], Some(0)) + &column(["Two", "b"], Some(1));
        let has_count = columns.iter().any(|(name, _)| COLUMNS[30..].contains(name));
        match started(file, &(sheet + &line(hostile.clone()))) {
            Ok((project, _)) => prop_assert!(project.build().placed().len() >= 2),
            Err(errors) => prop_assert!((has_count || !hostile.is_empty()) && errors.contains("(row "), "{}", errors),
        }
    }
}
