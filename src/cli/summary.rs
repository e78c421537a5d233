//! The few lines that a command ends with.

use std::path::Path;

use crate::base::{Diagnostic, Diagnostics, printable};
use crate::export::output::Output;
use crate::game::{Backs, Flip, Game, Kind};
use crate::impose::PrintFile;
use crate::printed::KitRecord;

pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{count} {noun}{}",
        if count == 1 {
            ""
        } else if noun.ends_with('x') {
            "es"
        } else {
            "s"
        }
    )
}

pub fn json(value: &impl serde::Serialize) -> Result<String, Diagnostics> {
    Ok(serde_json::to_string_pretty(value).map_err(Diagnostic::fault)? + "\n")
}

/// What a further command needs in order to mean the same variant.
pub fn variant_flag(record: &KitRecord) -> String {
    record.variant.as_ref().map(|variant| format!(" --variant {variant}")).unwrap_or_default()
}

pub fn built(game: &Game, files: &[PrintFile], folder: &Path, outputs: &[Output]) -> String {
    let paths: Vec<String> =
        outputs.iter().map(|output| folder.join(&output.name).display().to_string()).collect();
    let width = paths.iter().map(|path| path.chars().count()).max().unwrap_or(0);
    let mut lines = vec![headline(game, files)];
    for (index, path) in paths.iter().enumerate() {
        lines.push(match files.get(index) {
            Some(file) => format!("  {path:width$}  {}: {}", sheets(file), pieces(file)),
            None => format!("  {path}"),
        });
    }
    if !files.is_empty() {
        lines.push("Print at 100% (\"actual size\"), not \"fit to page\".".into());
    }
    if game.settings.printing.backs == Backs::Duplex && !files.is_empty() {
        let edge = if game.settings.printing.flip == Flip::Long { "long" } else { "short" };
        lines.push(format!("Print on both sides, flipping on the {edge} edge."));
    }
    if files.iter().flat_map(|file| &file.pages).any(|page| page.has_partings) {
        lines.push("Where sizes share a sheet, cut along the grey line between them first.".into());
    }
    let placements = || files.iter().flat_map(|file| &file.pages).flat_map(|page| &page.placements);
    for (first, tile) in placements()
        .filter(|placement| placement.is_counted())
        .filter_map(|first| Some((first, first.tile?)))
    {
        let (board, [columns, rows]) = (printable(&first.drawing.piece.label), tile.grid);
        lines.push(format!("The {board} takes {columns}×{rows} sheets: trim each at its left and top, and lay it on the dashed lines of those before."));
    }
    lines.dedup();
    lines.join("\n") + "\n"
}

pub fn checked(game: &Game, files: &[PrintFile]) -> String {
    let lines: String =
        files.iter().map(|file| format!("  {}: {}\n", sheets(file), pieces(file))).collect();
    format!("{}\n{lines}No errors.\n", headline(game, files))
}

fn headline(game: &Game, files: &[PrintFile]) -> String {
    let total: usize = files.iter().flat_map(|file| Kind::ALL.map(|kind| count(file, kind))).sum();
    let title = printable(&game.settings.title.value);
    let title = if title.is_empty() { title } else { title + ": " };
    match total {
        0 => format!("{title}nothing to print"),
        _ => {
            format!("{title}{} on {} paper", counted(total, "piece"), game.settings.printing.paper)
        }
    }
}

fn sheets(file: &PrintFile) -> String {
    format!("{} of {}", counted(file.sheets(), "sheet"), file.stock.name().replace('-', " "))
}

/// A reference sheet is one piece, however many pages it runs to.
fn count(file: &PrintFile, kind: Kind) -> usize {
    let placements = file.pages.iter().flat_map(|page| &page.placements);
    placements
        .filter(|placement| placement.is_counted() && placement.drawing.component.kind == kind)
        .count()
}

fn pieces(file: &PrintFile) -> String {
    let noun = |kind: Kind| if kind == Kind::Sheet { "reference sheet" } else { kind.name() };
    let kinds = Kind::ALL
        .into_iter()
        .map(|kind| (count(file, kind), noun(kind)))
        .filter(|(count, _)| *count > 0);
    kinds.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
}
