//! A project on a disk or in git that has been on other systems.

use std::fs;

use crate::support::{Project, assert_has};

const SVG: &str =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\n<path d='M0 0H9V9Z'/>\n</svg>\n";
/// Of `SVG`.
const SHA_256: &str = "0eababbe9c12e7a4c0c4e638706c7e9b4a8e5eef234ff5ad5c67e4eb2d7eaf31";

#[test]
fn a_revision_finds_its_files_under_any_spelling_and_passes_over_a_macs_litter() {
    let project = Project::card("icon = 'art\\Café.SVG'\ntemplate = \"é\"")
        .with("Art/cafe\u{301}.svg", SVG)
        .with("templates/e\u{301}.toml", "extends = \"card\"")
        .with("templates/._card.toml", b"\0\x05\x16\x07")
        .with("fonts/._Font.ttf", b"\0\x05\x16\x07")
        .with("fonts/.DS_Store", b"\0\0\0\x01Bud1");
    project.commit();
    assert_has(&project.ok(&["diff", "--since", "HEAD"]), &["Nothing changed"]);
    project.edit("Art/cafe\u{301}.svg", "V9", "V8");
    assert_has(&project.ok(&["diff", "--since", "HEAD"]), &["the image art/Café.SVG changed"]);
}

#[test]
fn a_revision_finds_a_file_that_is_in_git_lfs() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{SHA_256}\nsize {}\n",
        SVG.len()
    );
    let project = Project::card("icon = \"a.svg\"").with("a.svg", pointer);
    project.commit();
    project.fails_with(&["only a pointer", "git lfs pull"]);
    project.write("a.svg", SVG);
    assert_has(&project.ok(&["diff", "--since", "HEAD"]), &["Nothing changed"]);
    project.edit("a.svg", "V9", "V8");
    assert_has(
        &project.run(&["diff", "--since", "HEAD"]).stderr,
        &["not on this machine", "git lfs fetch"],
    );
    project.write(&format!(".git/lfs/objects/{}/{}/{SHA_256}", &SHA_256[..2], &SHA_256[2..4]), SVG);
    assert_has(&project.ok(&["diff", "--since", "HEAD"]), &["the image a.svg changed"]);
}

#[test]
#[ignore = "needs Git LFS"]
fn a_revision_reads_what_git_lfs_itself_stored() {
    let project = Project::empty()
        .with("game/cards.toml", "[[deck]]\nid = \"d\"\ncard = [{ icon = \"a.svg\" }]")
        .with("game/a.svg", SVG);
    [&["init", "-q"][..], &["lfs", "install", "--local"], &["lfs", "track", "*.svg"]]
        .into_iter()
        .for_each(|args| project.git(args));
    project.commit();
    assert_eq!(project.list(".git/lfs/objects"), [&SHA_256[..2]]);
    project.edit("game/a.svg", "V9", "V8");
    assert_has(&project.ok(&["diff", "game", "--since", "HEAD"]), &["the image a.svg changed"]);
}

#[test]
fn a_card_renamed_only_in_case_still_exports() {
    let project = Project::card("name = \"spark\"");
    project.ok(&["export", "svg"]);
    project.edit("cards.toml", "spark", "Spark");
    project.ok(&["export", "svg"]);
    assert_eq!(project.list("out/svg"), ["d-Spark.svg", "svg-credits.txt", "svg-manifest.json"]);
}

#[test]
fn every_variant_has_a_folder_of_its_own_that_windows_allows() {
    let names = ["con", "COM1", "Easy", "easy", "EASY", "Hard"];
    let variants: String =
        names.iter().map(|name| format!("[variant.{name}]\ngame.title = \"{name}\"\n")).collect();
    let project = Project::card(&format!("name = \"A\"\n{variants}"));
    for (name, folder) in
        names.into_iter().zip(["con+1", "COM1+1", "Easy+1", "easy", "EASY+2", "Hard"])
    {
        project.ok(&["build", "--variant", name]);
        assert_has(
            &project.text(&format!("out/{folder}/manifest.json")),
            &[&format!("\"game\": \"{name}\"")],
        );
        assert_has(&project.ok(&["printed", "--variant", name]), &["the last build", folder]);
    }
    assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), names.len());
    project.write("cards.toml", "broken");
    assert_has(&project.ok(&["printed", "--variant", "con"]), &["the last build"]);
}

#[test]
#[cfg(windows)]
fn a_pdf_that_a_viewer_holds_open_stops_the_build_before_anything_is_replaced() {
    use std::os::windows::fs::OpenOptionsExt;
    let project = Project::card("name = \"A\"");
    project.build();
    let manifest = project.read("out/manifest.json");
    project.edit("cards.toml", "\"A\"", "\"B\"");
    // Others may read it, or read and write it.
    for sharing in [1, 3] {
        let _viewer = fs::File::options()
            .read(true)
            .share_mode(sharing)
            .open(project.path("out/card-stock.pdf"))
            .unwrap();
        assert_has(&project.run(&["build"]).stderr, &["card-stock.pdf", "close it in your viewer"]);
        assert_eq!(project.read("out/manifest.json"), manifest);
    }
}

#[test]
fn a_game_keeps_its_folder_record_and_history_under_another_spelling() {
    let project = Project::empty()
        .with("Game/Duel.toml", "[[deck]]\nid = \"d\"\nsource = \"a.csv\"")
        .with("Game/a.csv", "name\nA");
    project.ok(&["printed", "Game\\duel.toml"]);
    project.commit();
    fs::rename(project.path("Game/Duel.toml"), project.path("Game/DUEL.toml")).unwrap();
    fs::rename(project.path("Game"), project.path("game")).unwrap();
    for since in [&[][..], &["--since", "HEAD"]] {
        assert_has(
            &project.ok(&[&["diff", "game/DUEL.toml"], since].concat()),
            &["Nothing changed"],
        );
    }
}

#[test]
fn new_copies_each_file_once_under_its_real_name() {
    let project = Project::empty()
        .with("from/a.csv", "name,icon\nA,art\\Gem.svg\nB,ART/gem.svg")
        .with("from/art/Gem.svg", SVG);
    assert_has(&project.ok(&["new", "game", "--from", "from/A.CSV"]), &["Copied 1 picture"]);
    assert_eq!(
        [project.list("game"), project.list("game/art")].concat(),
        [".schemas", "a.csv", "art", "cards.toml", "Gem.svg"]
    );
    assert!(!project.ok(&["new", "from", "--from", "from/A.CSV"]).contains("Copied"));
}
