//! A long sheet is reprinted page by page.

use serde_json::json;

use super::{printed, reprint, swap_list};
use crate::support::{Project, assert_has};

fn rules() -> Project {
    let chapter = |number: usize| {
        format!("## Chapter {number}\n\n{}End {number}.\n\n", "Some words.\n\n".repeat(12))
    };
    Project::new("[[sheet]]\nid = \"rules\"\nmarkdown = \"rules.md\"").with(
        "rules.md",
        format!("# Rules\n\n{}", Vec::from_iter((1..=5).map(chapter)).join("<!--newpage-->\n\n")),
    )
}

fn reprinted_pages(project: &Project) -> Vec<Option<usize>> {
    reprint(project).placed().iter().map(|placed| placed.piece.page).collect()
}

#[test]
fn only_the_changed_page_is_printed_however_the_later_ones_shift() {
    let project = printed(rules());
    for longer in ["End two.", "End 2.\n\nMore.", "End 2.\n\n- a\n- b"] {
        project.edit("rules.md", "End 2.", longer);
        assert_eq!(reprinted_pages(&project), [Some(2)]);
        assert_eq!(
            project.diff(&[])["changes"][0]["pages"],
            json!({"take_out": [2], "put_in": [2]})
        );
        assert_has(&swap_list(&project), &["1 × Rules, page 2", "“Chapter 2”"]);
        project.edit("rules.md", longer, "End 2.");
    }
}

#[test]
fn a_page_can_come_or_go() {
    let project = printed(rules());
    project.edit("rules.md", "## Chapter 3", "New.\n\n<!--newpage-->\n\n## Chapter 3");
    assert_eq!(
        (project.changes(), reprinted_pages(&project)),
        (vec!["changed Rules -0 +1".into()], vec![Some(3)])
    );
    project.print(&[]);
    project.write("rules.md", rules().read("rules.md"));
    assert_eq!(project.changes(), ["changed Rules -1 +0"]);
    assert!(reprint(&project).files.is_empty());
    assert_has(&swap_list(&project), &["Take out 1 piece\n\n- [ ] 1 × Rules, page 3"]);
}

#[test]
fn a_further_copy_has_every_page() {
    let project = printed(rules());
    project.edit("rules.md", "End 2.", "End two.");
    project.edit("cards.toml", "markdown", "count = 2\nmarkdown");
    assert_eq!(reprinted_pages(&project).len(), 10);
}

#[test]
fn pages_of_two_papers_are_never_mixed() {
    let project = printed(rules());
    project.edit(
        "cards.toml",
        "[[sheet]]",
        "print.paper = \"letter\"\n[[token]]\nid = \"t\"\npiece = [{ value = 1 }]\n[[sheet]]",
    );
    project.print_changed(&[]);
    project.edit("rules.md", "End 2.", "End two.");
    assert_eq!(reprinted_pages(&project).len(), 5);
}
