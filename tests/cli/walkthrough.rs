//! Follows docs/balancing.md: saves its files, applies its edits, runs its commands, and compares
//! what they print.

use std::fs;

use crate::support::{Project, repository};

#[test]
fn the_walkthrough_does_what_it_says() {
    let page =
        fs::read_to_string(repository().join("docs/balancing.md")).unwrap().replace("\r\n", "\n");
    let project = Project::empty();
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", game) => project.write("cards.toml", game),
            ("csv spells.csv", sheet) => project.write("spells.csv", sheet),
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
                        project.ok(&command.split(' ').collect::<Vec<_>>()).replace('\\', "/"),
                        expected,
                        "{command}"
                    );
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert_eq!(commands, 7);
}
