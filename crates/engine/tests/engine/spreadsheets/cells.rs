//! What a cell prints, and what it counts as.

use rust_xlsxwriter::{Format, Workbook};

use super::{cards, quiet_cards, sourced};
use crate::support::{Project, assert_has, repository, squeezed};

const AFTERNOON: f64 = 45_293.604_166_7;

/// LibreOffice wrote these two.
fn from_libreoffice(name: &str, keys: &str) -> Project {
    let file = repository().join("tests/fixtures/spreadsheets").join(name);
    sourced(name, std::fs::read(file).unwrap(), keys)
}

/// One card, whose `text` is this number.
fn formatted(number: f64, format: &Format, keys: &str) -> Project {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .write(0, 0, "text")
        .unwrap()
        .write_with_format(1, 0, number, format)
        .unwrap();
    sourced("a.xlsx", workbook.save_to_buffer().unwrap(), keys)
}

#[test]
fn both_kinds_of_workbook_print_what_libreoffice_shows() {
    let shown = [
        "T+2",
        "TLevel 7",
        "25%",
        "1.50",
        "1,500",
        "$3.00",
        "1 1/2",
        "2024年1月2日",
        "二〇二四年一月二日",
        "令和6年1月2日(火)",
        "2. Januar 2024",
        "2:30 PM",
        "36:00",
        "一十二",
        "Type: fire",
        "a b c",
        "FALSE",
        "42",
        "tallcard",
    ];
    for name in ["shown.xlsx", "shown.ods"] {
        assert_eq!(quiet_cards(&from_libreoffice(name, "")), shown.map(squeezed), "{name}");
        assert_eq!(cards(&from_libreoffice(name, "filter = \"done\"")), ["T+2"]);
        from_libreoffice(name, "defaults.name = \"{{ value }}\"")
            .fails_with(&["[Cards]:2", "gives #DIV/0!"]);
    }
}

#[test]
fn a_formatted_number_calculates_with_its_value() {
    let keys = "filter = \"text is numeric\"\ndefaults.name = \"{{ text * 2 }}:\"";
    for name in ["shown.xlsx", "shown.ods"] {
        let expected = [
            "4:T+2",
            "14:TLevel7",
            "0.5:25%",
            "3:1.50",
            "3000:1,500",
            "6:$3.00",
            "3:11/2",
            "24:一十二",
            "84:42",
        ];
        assert_eq!(cards(&from_libreoffice(name, keys)), expected, "{name}");
        assert_eq!(
            cards(&from_libreoffice(name, "filter = \"text == '25%' or text == 1500\"")),
            ["25%", "1,500"]
        );
    }
}

#[test]
fn a_number_format_is_applied() {
    for (number, code, expected) in [
        (-2.5, "+General;-General;0", "-2.5"),
        (-3.0, "[Blue]General\" HP\"", "-3 HP"),
        (1.005, "0.00", "1.01"),
        (-0.001, "0.00", "0.00"),
        (-3.0, "_(\"$\"* #,##0.00_);_(\"$\"* \\(#,##0.00\\);_(\"$\"* \"-\"??_);_(@_)", "$(3.00)"),
        (1234.5, "#,##0.00\\ [$€-40C]", "1,234.50 €"),
        (2.0, "[=1]0\" card\";0\" cards\"", "2 cards"),
        (1500.0, "[>=1000]0.0,\"k\";0", "1.5k"),
        (0.375, "?/8", "3/8"),
        (12345.0, "0.00E+00", "1.23E+04"),
        (20003.0, "[DBNum1][$-804]G/通用格式", "二万〇三"),
        (1234.0, "[DBNum2][$-804]General", "壹仟贰佰叁拾肆"),
        (105.0, "[DBNum1][$-411]General", "百五"),
        (12.0, "[DBNum3]0", "１２"),
        (45657.0, "[DBNum1][$-804]m\"月\"d\"日\"", "十二月三十一日"),
        (AFTERNOON, "[$-804]aaaa", "星期二"),
        (AFTERNOON, "[$-zh-CN]上午/下午h\"时\"mm\"分\"", "下午2时30分"),
        (AFTERNOON, "[$-404]e/m/d", "113/1/2"),
        (36526.0, "[$-ja-JP]ge.m.d", "H12.1.1"),
        (AFTERNOON, "[$-40C]dddd d mmmm", "mardi 2 janvier"),
        (AFTERNOON, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Tuesday, January 2, 2024"),
        (45_293.999_999_99, "yyyy-mm-dd hh:mm", "2024-01-03 00:00"),
        (0.00101, "mm:ss.0", "01:27.3"),
        (0.05, "[mm]:ss", "72:00"),
    ] {
        assert_eq!(
            cards(&formatted(number, &Format::new().set_num_format(code), "")),
            [squeezed(expected)],
            "{code}"
        );
    }
    for (number, code) in [
        (AFTERNOON, "[$-419]d mmmm"),
        (AFTERNOON, "[$-1170401]yyyy"),
        (-1.0, "yyyy"),
        (0.5, "ss.000000000000"),
        (0.5, "?/????????????"),
        (1e300, "yyyy"),
    ] {
        formatted(number, &Format::new().set_num_format(code), "").fails_with(&[
            "row 2",
            code,
            "as ODS or CSV",
        ]);
    }
}

#[test]
fn a_built_in_format_follows_the_workbooks_language() {
    for (note, id, expected) in [
        ("note", 14, "1/2/2024"),
        ("note", 31, "2024年1月2日"),
        ("备注", 14, "2024/1/2"),
        ("备注", 57, "2024年1月"),
        ("备注", 58, "1月2日"),
        ("备注", 55, "下午2时30分"),
        ("メモ", 57, "R6.1.2"),
        ("メモ", 58, "令和6年1月2日"),
        ("メモ", 56, "1月2日"),
        ("메모", 14, "2024-01-02"),
        ("메모", 27, "2024年01月02日"),
    ] {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().write_row(0, 0, ["text", note]).unwrap();
        sheet.write_with_format(1, 0, AFTERNOON, &Format::new().set_num_format_index(id)).unwrap();
        let saved = without_format_codes(&workbook.save_to_buffer().unwrap());
        assert_eq!(cards(&sourced("a.xlsx", saved, "")), [expected], "{note} {id}");
    }
}

/// Excel names a built-in format by its number alone.
fn without_format_codes(workbook: &[u8]) -> Vec<u8> {
    use std::io::{Cursor, Write, read_to_string};
    let mut old = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        let name = part.enclosed_name().unwrap().to_string_lossy().replace('\\', "/");
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(read_to_string(part).unwrap().replace("<numFmt ", "<other ").as_bytes())
            .unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn an_error_value_in_any_language_is_an_error() {
    for value in [
        "#SPILL!",
        "#WERT!",
        "Err:502",
        "Fehler:510",
        "#NV",
        "#¡DIV/0!",
        "#¿NOMBRE?",
        "#ЗНАЧ!",
        "#溢出!",
        "#N/D",
        "##########",
    ] {
        sourced("a.csv", format!("name,text\nA,{value}"), "")
            .fails_with(&["row 2, column B", &format!("gives {value}")]);
    }
    sourced("a.csv", "name,text\nA,=SUM(B1:B2)", "").fails_with(&["no stored value"]);
    let sheet = "text\n#1\n#YOLO!\n#ff0000\n###\nError: 404\n=\"007\"";
    assert_eq!(
        quiet_cards(&sourced("a.csv", sheet, "")),
        ["#1", "#YOLO!", "#ff0000", "###", "Error:404", "007"]
    );
}

#[test]
fn a_switch_in_any_language_is_a_switch_that_prints_as_it_stands() {
    for (yes, no) in [
        ("TRUE", "FALSE"),
        ("WAHR", "FALSCH"),
        ("VRAI", "FAUX"),
        ("VERDADERO", "FALSO"),
        ("ИСТИНА", "ЛОЖЬ"),
        ("True", "False"),
    ] {
        let sheet = format!("name,rare\nA,{yes}\nB,{no}");
        let keys = "defaults.text = \"{{ rare }}{{ '!' if rare }}{{ '=' if rare == true }}\"";
        assert_eq!(cards(&sourced("a.csv", &sheet, keys)), [format!("A{yes}!="), format!("B{no}")]);
        for filter in ["\"not rare\"", "\"rare == false\"", "{ rare = false }"] {
            assert_eq!(
                quiet_cards(&sourced("a.csv", &sheet, &format!("filter = {filter}"))),
                ["B"]
            );
        }
        assert_eq!(cards(&sourced("a.csv", format!("name,text\n{no},\n,{no}"), "")), [no, no]);
    }
}

#[test]
fn a_lost_emoji_is_named() {
    let gbk = |text: &str| sourced("a.csv", encoding_rs::GBK.encode(text).0, "encoding = \"gbk\"");
    for sheet in [
        "name,icon\n贝壳,??",
        "name,icon\n贝壳,?",
        "name,text\n贝壳,获得??",
        "name,text\n贝壳,获得2?",
    ] {
        assert_has(&gbk(sheet).warnings(&[]), &["row 2, column B", "lost an emoji", "GBK"]);
    }
    assert_has(&sourced("a.csv", "name,icon\nA,??", "").warnings(&[]), &["lost an emoji"]);
    assert_eq!(gbk("name,cost,text,comment\n贝壳,?,谁? Who?,真的??").warnings(&[]), "");
    assert_eq!(sourced("a.csv", "name,icon,text\nA,?,What??", "").warnings(&[]), "");
    assert_has(
        &sourced("a.csv", "name\ncafé", "encoding = \"windows-1252\"").warnings(&[]),
        &["seems to be UTF-8"],
    );
}

#[test]
fn a_decimal_comma_goes_with_semicolons() {
    let keys = "defaults.text = \"{{ price }}={{ price * 2 }}\"";
    let project = sourced("a.csv", "name;price\nA;1.50\nB;1,5\nC;+1\nD;３", keys);
    assert_eq!(cards(&project), ["A1.50=3", "B1,5=3", "C+1=2", "D３=6"]);
    sourced("a.csv", "name;price\nA;1,500", keys).fails_with(&["`1,500` is not a number"]);
}

#[test]
fn where_and_stats_find_a_formatted_number_by_its_value() {
    let keys = "defaults.name = \"{{ component.where('text', 1500).total }}{{ component.where('text', '$1,500.00').total }}:\"";
    let project = formatted(1500.0, &Format::new().set_num_format("$#,##0.00"), keys);
    assert_eq!(project.build().first().text(), "11:$1,500.00");
    let question = cropmark_engine::unstable::Question { by: Vec::new(), draw: None };
    let stats = project
        .run(&[], |job, found| cropmark_engine::unstable::stats(job, None, &question, found));
    assert_eq!(stats.decks[0].now.curves["text"].mean, 1500.0);
}
