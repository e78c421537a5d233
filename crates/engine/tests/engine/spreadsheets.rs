//! `source`: CSV, TSV, XLSX and ODS.

mod cells;
mod filters;
mod rows;
mod starter;

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Formula, Workbook};

use crate::support::Project;

const CLEAN: &str =
    "name,qty,cost,text\nSpark,3,+1,\"Hit, then\ndraw\"\nAgent,,007,<b>中</b>{{ 1 + 1 }}\n";
const CARDS: [&str; 4] =
    ["+1SparkHit,thendraw", "+1SparkHit,thendraw", "+1SparkHit,thendraw", "007Agent中2"];

fn sourced(name: &str, contents: impl AsRef<[u8]>, keys: &str) -> Project {
    Project::new(&format!("[[deck]]\nid = \"d\"\nsource = \"{name}\"\n{keys}")).with(name, contents)
}

fn cards(project: &Project) -> Vec<String> {
    project.build().placed().iter().map(|card| card.text()).collect()
}

/// The cards of a game that must build without a warning.
#[track_caller]
fn quiet_cards(project: &Project) -> Vec<String> {
    assert_eq!(project.warnings(&[]), "");
    cards(project)
}

#[test]
fn files_as_people_save_them_give_the_same_pdf() {
    let clean = sourced("a.csv", CLEAN, "");
    assert_eq!(cards(&clean), CARDS);
    assert_eq!(clean.build().first().lines()[2..], ["Hit, then", "draw"]);
    let with =
        |delimiter: &str| CLEAN.replace(',', delimiter).replace(&format!("Hit{delimiter}"), "Hit,");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, contents, keys) in [
        ("a.csv", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(), ""),
        ("a.csv", CLEAN.replace('\n', "\r").into(), ""),
        ("a.csv", CLEAN.trim_end().into(), ""),
        ("a.csv", format!("```csv\n{CLEAN}```\n").into(), ""),
        ("a.CSV", with(";").into(), ""),
        ("a.csv", format!("sep=;\n{}", with(";")).into(), ""),
        ("a.csv", with("|").into(), "delimiter = \"|\""),
        ("a.csv", with(" , ").into(), ""),
        ("a.tsv", with("\t").into(), ""),
        ("a.txt", utf16, ""),
        (
            "a.csv",
            format!("{},,,,FALSE\n", CLEAN.replace("qty", "Qty.").replace("text\n", "text,done\n"))
                .into(),
            "",
        ),
        ("a.tsv", with(";").into(), ""),
        ("a.csv", CLEAN.replace("name,qty,cost", " NAME ,Quantity,Cost").into(), ""),
        ("a.csv", CLEAN.replace("qty", "数量").replace(",3,", ",3.0,").into(), ""),
        ("a.csv", format!("My game, draft 2\n,,,\n\n{CLEAN}\n,,,\n").into(), ""),
        (
            "a.csv",
            CLEAN
                .replace("name,", ",name,,")
                .replace("Spark,", ",Spark,,")
                .replace("Agent,", "\n,Agent,,")
                .into(),
            "",
        ),
        (
            "a.csv",
            CLEAN
                .replace("text\n", "text,Own Notes,back\n")
                .replace("draw\"", "draw\",{{ #REF!,x")
                .into(),
            "",
        ),
        ("a.csv", encoding_rs::GBK.encode(CLEAN).0.into(), "encoding = \"gbk\""),
        (
            "a.csv",
            CLEAN.replace("name,qty", "Card Title,N").into(),
            "columns = { \"card title\" = \"name\", N = \"count\" }",
        ),
    ] {
        let built = sourced(name, &contents, keys).build();
        assert!(
            built.files[0].bytes == clean.built(&[]).files[0].bytes,
            "{}",
            String::from_utf8_lossy(&contents)
        );
    }
}

#[test]
fn rows_come_before_cards_and_take_the_decks_defaults() {
    let keys = "defaults = { type = \"T\", text = \"{{ (power | default(0)) * 2 }}\" }\ncard = [{ name = \"C\", power = 1 }]";
    assert_eq!(
        cards(&sourced("a.csv", "name,type,power,color\nA,,4,\nB,U,,red", keys)),
        ["AT8", "BU0", "CT2"]
    );
}

#[test]
fn a_filter_lets_one_sheet_feed_several_decks() {
    let sheet = "Name,Kind,Level,Banned\nA,Ship,1,FALSE\nB,item,2,TRUE\nC,ship,,\nD,crew,3,\n";
    for (filter, expected) in [
        ("{ Kind = \"ship\" }", &["A", "C"][..]),
        ("{ kind = [\"item\", \"crew\"], level = 3 }", &["D"]),
        ("\"level | default(0) >= least\"", &["B", "D"]),
        ("\"level <= 2\"", &["A", "B"]),
        ("\"not banned\"", &["A", "C", "D"]),
    ] {
        assert_eq!(
            cards(&sourced("a.csv", sheet, &format!("filter = {filter}\n[vars]\nleast = 2"))),
            expected
        );
    }
}

#[test]
fn errors_name_the_file_row_and_column() {
    for (sheet, keys, expected) in [
        (
            "name,Qty\n\"a\nb\",1\n\nB,two",
            "",
            ["a.csv:4 (row 4, column B \"Qty\")", "not a number"],
        ),
        ("name,qty\nA,1.5", "", ["row 2, column B", "not a whole number"]),
        ("name,text\nA,𓀀", "", ["row 2, column B \"text\"", "no font has"]),
        ("name,text\nA,{{ nope }}", "", ["row 2, column B", "undefined variable"]),
        ("name,cost\nA,#DIV/0!", "", ["row 2, column B", "formula gives #DIV/0!"]),
        ("name,text\nA,one, two", "", ["row 2, column C", "more cells than the header"]),
        ("name,text\nA,\"open\nB,\"shut\"", "", ["a.csv:2", "does not end with one"]),
        ("name,qty,copies\nA,1,2", "", ["row 1, column C", "would both be `count`"]),
        ("id,name\n1,A\n1,B", "", ["row 3, column A", "repeated"]),
        ("name,qty\nA,1\nB,2\nTotal,3", "", ["row 4", "looks like a total"]),
        ("name,qty,text\nA,1,x\nB,2,y\nSumme,3,", "", ["row 4", "looks like a total"]),
        ("title\nA", "columns = { name = \"title\" }", ["cards.toml:4", "\"title\" = \"name\""]),
        ("name,kind\nA,x", "filter = { knd = \"x\" }", ["cards.toml:4", "did you mean `kind`?"]),
        ("name,kind\nA,x", "filter = { kind = \"y\" }", ["cards.toml:3", "gives no pieces"]),
        ("名称,数量\n火,2", "", ["row 2", "columns = { \"名称\" = \"name\" }"]),
        ("name\nA", "encoding = \"gkb\"", ["cards.toml:4", "did you mean `gbk`?"]),
        ("", "", ["cards.toml:3", "no header row"]),
    ] {
        sourced("a.csv", sheet, keys).fails_with(&expected);
    }
    sourced("a.csv", encoding_rs::GBK.encode(CLEAN).0, "").fails_with(&[
        "a.csv:4",
        "cannot be decoded",
        "encoding = \"gbk\"",
    ]);
    sourced("a.xlsx", "not a zip", "").fails_with(&["cannot read the workbook"]);
}

fn xlsx() -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Notes").unwrap().write(0, 0, "No cards here").unwrap();
    let sheet = workbook.add_worksheet().set_name("Cards").unwrap();
    let format = |code| Format::new().set_num_format(code);
    sheet
        .write(0, 1, "A title")
        .unwrap()
        .write_row(2, 1, ["Name", "Qty", "Cost", "Text", "Type"])
        .unwrap();
    sheet.write(3, 1, "Spark").unwrap().write(3, 2, Formula::new("=1+2").set_result("3")).unwrap();
    sheet.write(3, 3, "+1").unwrap().write(3, 4, "Hit, then\ndraw").unwrap();
    sheet.merge_range(4, 1, 4, 4, "A heading", &Format::new()).unwrap();
    sheet
        .write(5, 1, "Agent")
        .unwrap()
        .write_with_format(5, 3, 7, &format("000"))
        .unwrap()
        .write(5, 4, "<b>中</b>{{ 1 + 1 }}")
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Shown").unwrap();
    sheet
        .write_row(0, 0, ["type", "text"])
        .unwrap()
        .merge_range(1, 0, 3, 0, "T", &Format::new())
        .unwrap();
    sheet
        .write_with_format(1, 1, 0.25, &format("0%"))
        .unwrap()
        .write_with_format(2, 1, 3, &format("0.00"))
        .unwrap();
    sheet.write_with_format(3, 1, 45293, &format("m/d")).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_gives_what_its_cells_show() {
    assert_eq!(cards(&sourced("a.xlsx", xlsx(), "sheet = \"cards\"")), CARDS);
    assert_eq!(cards(&sourced("a.xlsx", xlsx(), "sheet = \"Shown\"")), ["T25%", "T3.00", "T1/2"]);
    sourced("a.xlsx", xlsx(), "").fails_with(&["several worksheets: Notes, Cards, Shown"]);
    sourced("a.xlsx", xlsx(), "sheet = \"Card\"").fails_with(&["did you mean `Cards`?"]);
    sourced("a.xlsx", xlsx(), "sheet = \"Cards\"\ncolumns = { text = \"count\" }")
        .fails_with(&["a.xlsx[Cards]:4 (row 4, column E \"Text\")"]);
}

#[test]
fn an_ods_file_gives_the_same_cards() {
    let text = |text: &str| {
        format!(
            "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let three =
        "<table:table-cell table:formula='of:=1+2' office:value-type='float' office:value='3'/>";
    let rows = [
        ["name", "qty", "cost", "text"].map(text),
        [text("Spark"), three.into(), text("+1"), text("Hit, then</text:p><text:p>draw")],
        [
            text("Agent"),
            "<table:table-cell/>".into(),
            text("007"),
            text("&lt;b>中&lt;/b>{{ 1 + 1 }}"),
        ],
    ];
    let rows =
        rows.map(|cells| format!("<table:table-row>{}</table:table-row>", cells.concat())).concat();
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name='Cards'>{rows}</table:table></office:spreadsheet></office:body></office:document-content>"
    );
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    assert_eq!(cards(&sourced("a.ods", zip.finish().unwrap().into_inner(), "")), CARDS);
}

#[test]
fn only_the_edited_row_is_reprinted() {
    let project = sourced("a.csv", "name,cost,comment\nA,1,x\nB,2,y", "");
    project.print(&[]);
    project.write("a.csv", "comment;cost;name\nnew;2;B\nx;5;A");
    let diff = project.diff(&[]);
    assert_eq!((&diff["put_in"], &diff["changes"][0]["fields"][0]["new"]), (&1.into(), &5.into()));
}

#[test]
fn a_line_breaks_within_a_cell_or_at_a_tag_and_a_backslash_is_text() {
    let project = Project::new("[[deck]]\nid = \"d\"\nsource = \"a.csv\"")
        .with("a.csv", "id,text\nx,\"a\nb<br>c\\nd\"");
    assert_eq!(project.build().first().lines(), ["a", "b", "c\\nd"]);
}
