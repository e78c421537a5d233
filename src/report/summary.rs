//! What `build` and `check` say.

use std::path::Path;

use cropmark_engine::Diagnostics;
use cropmark_engine::unstable::{Build, FileSummary, Summary, counted};
use serde_json::json;

use super::{json, lines};
use crate::args::CheckArgs;

pub fn built(Build { summary, outputs, .. }: &Build, folder: &Path) -> String {
    let paths: Vec<String> =
        outputs.iter().map(|output| folder.join(&output.name).display().to_string()).collect();
    let width = paths.iter().map(|path| path.chars().count()).max().unwrap_or(0);
    let mut text = vec![headline(summary)];
    for (index, path) in paths.iter().enumerate() {
        text.push(format!(
            "  {path:width$}  {}",
            summary.files.get(index).map(contents).unwrap_or_default()
        ));
    }
    if !summary.files.is_empty() {
        text.push("Print at 100% (\"actual size\"), not \"fit to page\".".into());
        text.extend(
            summary
                .duplex_edge
                .map(|edge| format!("Print on both sides, flipping on the {edge} edge.")),
        );
    }
    if summary.has_partings {
        text.push("Where sizes share a sheet, cut along the grey line between them first.".into());
    }
    for (board, [columns, rows]) in &summary.tiled {
        text.push(format!("The {board} takes {columns}×{rows} sheets: trim each at its left and top, and lay it on the dashed lines of those before."));
    }
    text.dedup();
    lines(text)
}

pub fn checked(
    kits: &[(Option<String>, Option<Summary>)],
    args: &CheckArgs,
    diagnostics: &Diagnostics,
) -> Result<String, Diagnostics> {
    if args.json {
        // Scripts rely on these keys, so they may only be added to.
        let kit = |(variant, summary): &(Option<String>, Option<Summary>)| {
            let files = summary.as_ref().map_or(&[][..], |summary| &summary.files);
            json!({ "variant": variant, "ok": summary.is_some(), "files": files })
        };
        let ((errors, warnings), kits) =
            (diagnostics.tally(), Vec::from_iter(kits.iter().map(kit)));
        return json(
            &json!({ "ok": errors == 0, "errors": errors, "warnings": warnings, "diagnostics": diagnostics, "kits": kits }),
        );
    }
    let mut text = Vec::new();
    for (variant, summary) in kits {
        let Some(summary) = summary else { return Ok(String::new()) };
        let flag = variant
            .as_ref()
            .filter(|_| args.all_variants)
            .map(|name| format!(", with --variant {name}"));
        text.push(headline(summary) + &flag.unwrap_or_default());
        text.extend(summary.files.iter().map(|file| format!("  {}", contents(file))));
    }
    Ok(lines(text) + "No errors.\n")
}

fn headline(Summary { title, paper, files, .. }: &Summary) -> String {
    let title = if title.is_empty() { String::new() } else { format!("{title}: ") };
    match files.iter().map(|file| file.pieces).sum() {
        0 => format!("{title}nothing to print"),
        total => format!("{title}{} on {paper} paper", counted(total, "piece")),
    }
}

fn contents(FileSummary { stock, sheets, kinds, .. }: &FileSummary) -> String {
    let name = |&(kind, count): &(&str, usize)| {
        counted(count, if kind == "sheet" { "reference sheet" } else { kind })
    };
    let kinds: Vec<String> = kinds.iter().filter(|(_, count)| *count > 0).map(name).collect();
    format!("{} of {}: {}", counted(*sheets, "sheet"), stock.replace('-', " "), kinds.join(", "))
}
