//! The engine as other programs see it, and its layers.

use std::fs;
use std::path::Path;

use cropmark_engine::{Memory, Options, build};

use crate::support::{Project, assert_has};

#[test]
fn a_world_without_fonts_and_an_unknown_option_are_errors() {
    let mut world = Memory::new([b""; 0]);
    world.insert("cards.toml", "[[deck]]\nid = 'd'\ncard = [{ name = 'A' }]");
    assert_has(&build(&world, &Options::default()).unwrap_err().to_string(), &["no fonts"]);
    assert_has(
        &Options::default().with("papre", "a4").unwrap_err().to_string(),
        &["did you mean `paper`?"],
    );
    assert_has(&Options::default().with("proof", "no").unwrap_err().to_string(), &["is a switch"]);
}

#[test]
fn an_error_marks_its_place_in_the_line() {
    let errors = Project::card("name = \"火\"\ncolor = \"红色\" # 红")
        .try_build(&[])
        .unwrap_err()
        .to_string();
    assert_has(
        &errors,
        &["  --> cards.toml:5\n   5 | color = \"红色\" # 红\n     |         ^^^^^^\n"],
    );
}

#[test]
fn each_module_uses_only_those_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(modules.len() > 10);
    for (index, module) in modules.iter().enumerate() {
        // These see a piece only as a scene.
        let hidden = ["impose", "export", "printed", "stats"].contains(module).then_some(&"layout");
        let entries = [module.to_string(), format!("{module}.rs")]
            .into_iter()
            .flat_map(|name| walkdir::WalkDir::new(source.join(name)));
        for entry in entries.flatten().filter(|entry| entry.path().is_file()) {
            let text = fs::read_to_string(entry.path()).unwrap();
            for other in modules[index + 1..].iter().chain(hidden) {
                assert!(
                    !text.contains(&format!("crate::{other}::")),
                    "{} uses {other}",
                    entry.path().display()
                );
            }
        }
    }
}
