//! Builds every TOML example in the README and the docs.
//!
//! An example that starts with a comment such as `# templates/card.toml` is that file. Any other
//! is a game file, built with the files that its page has shown so far.

use std::fs;

use crate::support::{Project, repository};

#[test]
fn every_example_builds_without_a_warning() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "README.zh.md"].map(|name| repository().join(name)));
    let mut built = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let project = Project::empty();
        for block in
            fs::read_to_string(&page).unwrap().replace("\r\n", "\n").split("```").skip(1).step_by(2)
        {
            let Some((language, example)) = block.split_once('\n') else { continue };
            if let Some(name) = language.split_once(' ').map(|(_, name)| name) {
                project.write(name, example);
            } else if language == "toml" && example.starts_with("# templates/") {
                project.write(&example.lines().next().unwrap()[2..], example);
            } else if language == "toml" {
                project.write("cards.toml", example);
                let said =
                    project.try_build(&[]).map_or_else(|errors| errors, |built| built.warnings);
                assert_eq!(said.to_string(), "", "in {}:\n{example}", page.display());
                built += 1;
            }
        }
    }
    assert!(built >= 6, "only {built} examples were found");
}
