//! Checks that need poppler and qpdf. `cargo test -- --include-ignored` runs them.

use std::process::Command;

use crate::support::{Project, assert_has, squeezed};

fn run(project: &Project, program: &str, args: &[&str]) -> String {
    let output =
        Command::new(program).args(args).current_dir(project.path("out")).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{program}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
#[ignore = "needs poppler and qpdf"]
fn both_games_are_valid_with_subset_fonts() {
    for game in [".", "games/voyage"] {
        let project = Project::copy_of(game);
        project.ok(&["build"]);
        for file in ["card-stock.pdf", "plain-paper.pdf"] {
            run(&project, "qpdf", &["--check", file]);
            run(&project, "pdftoppm", &["-r", "20", file, "page"]);
            let fonts = run(&project, "pdffonts", &[file]);
            let mut names: Vec<&str> =
                fonts.lines().skip(2).map(|line| line[7..].split(' ').next().unwrap()).collect();
            assert!(fonts.lines().skip(2).all(|line| line.contains("yes yes yes")), "{fonts}");
            let count = names.len();
            names.sort();
            names.dedup();
            assert!(count > 0 && names.len() == count, "each font is stored once: {fonts}");
        }
    }
}

#[test]
#[ignore = "needs poppler and qpdf"]
fn text_can_be_searched_and_components_have_bookmarks() {
    let project = Project::copy_of(".");
    project.ok(&["build"]);
    let text = squeezed(&run(&project, "pdftotext", &["-raw", "card-stock.pdf", "-"]));
    assert_eq!(text.matches("该格若有海怪则无法采集，需先讨伐。").count(), 12);
    let json: serde_json::Value =
        serde_json::from_str(&run(&project, "qpdf", &["--json", "card-stock.pdf"])).unwrap();
    let bookmarks = json["outlines"].as_array().unwrap().iter();
    let bookmarks: Vec<String> = bookmarks
        .map(|mark| format!("{}{}", mark["title"].as_str().unwrap(), mark["destpageposfrom1"]))
        .collect();
    assert_eq!(
        bookmarks,
        [
            "行动牌1",
            "潮汐卡5",
            "玩家棋子6",
            "宝物卡6",
            "海怪卡7",
            "讨伐证7",
            "标记7",
            "小舟记分板9"
        ]
    );
    assert_has(&json.to_string(), &["\"/PrintScaling\":\"/None\""]);
}

#[test]
#[ignore = "needs the DejaVu fonts installed"]
fn a_system_font_is_found_by_family() {
    let project = Project::card("name = \"Abc\"\n[game]\nfont = \"DejaVu Serif\"");
    project.ok(&["build"]);
    assert_has(&run(&project, "pdffonts", &["card-stock.pdf"]), &["+DejaVuSerif-Bold"]);
}
