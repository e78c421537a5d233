//! Follows the guides: saves their files, applies their edits, runs their commands, and compares
//! what those print.

use std::fs;

use crate::support::{Project, repository};

#[test]
fn the_walkthrough_does_what_it_says() {
    assert_eq!(follow("docs/balancing.md", "en"), 7);
}

#[test]
fn the_chinese_guide_does_what_it_says() {
    assert_eq!(follow("README.zh.md", "zh"), 6);
}

/// Gives the number of commands.
fn follow(page: &str, language: &str) -> usize {
    let page = fs::read_to_string(repository().join(page)).unwrap().replace("\r\n", "\n");
    let project = Project::empty();
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", game) => project.write("cards.toml", game),
            (kind, sheet) if kind.starts_with("csv ") => project.write(&kind[4..], sheet),
            ("diff", edits) => {
                for edit in edits.split("--- ").skip(1) {
                    let side = |sign: char| {
                        edit.lines()
                            .filter_map(|line| line.strip_prefix(sign))
                            .collect::<Vec<_>>()
                            .join("\n")
                    };
                    project.edit(edit.lines().next().unwrap(), &side('-'), &side('+'));
                }
            }
            ("console", session) => {
                for run in session.split("$ cropmark ").skip(1) {
                    let (command, expected) = run.split_once('\n').unwrap();
                    assert_eq!(
                        project
                            .ok(&Vec::from_iter(command.split(' ').chain(["--lang", language])))
                            .replace('\\', "/"),
                        expected,
                        "{command}"
                    );
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}
