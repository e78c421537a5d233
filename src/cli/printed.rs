//! `printed`: moves the baseline to what went to the printer.

use std::fs;
use std::path::Path;

use super::args::PrintedArgs;
use super::baseline::Baseline;
use super::last_build::{self, LastBuild};
use super::pipeline::Pipeline;
use super::summary::counted;
use crate::base::{Diagnostic, Diagnostics};
use crate::export::output::{Output, Staging};
use crate::game::{Backs, variant_names};
use crate::printed::{Diff, KitRecord, LOCK_FILE, Lock};

pub fn printed(args: &PrintedArgs, diagnostics: &mut Diagnostics) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.target);
    let mut lock = Lock::read(&pipeline.project)?;
    let on_table = Baseline::find(&mut pipeline, None)?;
    let remembered = LastBuild::remembered_folder(&pipeline).filter(|_| args.out.is_none());
    let folder = remembered.unwrap_or_else(|| pipeline.out_folder(args.out.as_deref()));
    let (build, what) = match LastBuild::read(&pipeline, &folder)? {
        Some(build) => {
            let has_moved = build.baseline != LastBuild::digest_of(on_table.as_ref());
            if has_moved && args.out.is_none() && build.is_pending(on_table.as_ref()) {
                let message = format!(
                    "{LOCK_FILE} has changed since the last build, which would replace a newer record"
                );
                let remedy = "build what you printed again; or, to record that build all the same, name its folder with --out";
                return Err(Diagnostic::error(message, remedy).into());
            }
            diagnostics.push(edits_since(&build, &mut pipeline));
            let what = if build.by_watch { "what `watch` built last" } else { "the last build" };
            (build, format!("{what}, in {}", folder.display()))
        }
        None if args.out.is_some() => {
            let message = format!("`{}` holds no build of this game", folder.display());
            return Err(Diagnostic::error(
                message,
                "name the folder that you gave to `build --out`",
            )
            .into());
        }
        None => {
            let kit = pipeline.record(diagnostics)?;
            (
                LastBuild::new(&pipeline, kit, None),
                "the files as they stand, since no build was found".into(),
            )
        }
    };
    diagnostics.push(later_builds(&pipeline, &folder));

    let report =
        describe(&build, &what, &pipeline.project.name(Path::new(LOCK_FILE)), on_table.is_some());
    let built = build.table.unwrap_or(build.kit);
    lock.put(match on_table.filter(|_| !build.only.is_empty()) {
        Some(Baseline { kit, .. }) => {
            let mut kit = KitRecord { variant: built.variant.clone(), ..kit };
            kit.update(built);
            kit
        }
        None => built,
    });
    let lock = Output { name: LOCK_FILE.into(), bytes: lock.to_text()?.into() };
    let folder = Path::new(".").join(pipeline.project.folder());
    let mut staging = Staging::new(&folder, [LOCK_FILE.into()])?;
    staging.add(&lock)?;
    staging.sync()?;
    staging.commit()?;
    Ok(report)
}

fn set_values(kit: &KitRecord) -> Vec<(String, String)> {
    kit.components.first().into_iter().flat_map(|component| component.set.clone()).collect()
}

fn describe(
    LastBuild { only, kit, table, .. }: &LastBuild,
    what: &str,
    lock: &str,
    had_record: bool,
) -> String {
    let mut flags: Vec<String> =
        kit.variant.iter().map(|variant| format!("--variant {variant}")).collect();
    flags.extend((!only.is_empty()).then(|| format!("--only {}", only.join(","))));
    flags.extend(kit.backs.iter().map(|backs| format!("--backs {backs}")));
    flags.extend(set_values(kit).iter().map(|(name, value)| format!("--set {name}={value}")));
    let with = if flags.is_empty() { String::new() } else { format!(", with {}", flags.join(" ")) };
    let pieces = counted(kit.pieces().map(|piece| piece.count).sum(), "piece");
    let rest = match (only.is_empty(), had_record) {
        _ if table.is_some() => " Only the pieces that it swapped are updated.",
        (true, _) => "",
        (false, true) => " The other components stay as they were recorded.",
        (false, false) => " The other components have no record, and count as not printed.",
    };
    format!(
        "Recorded in {lock}: {what}{with}.\n{pieces} in {}.{rest}\n",
        counted(kit.components.len(), "component")
    )
}

/// Draws the files as that build did, and warns if they no longer give the same.
fn edits_since(build: &LastBuild, pipeline: &mut Pipeline) -> Diagnostics {
    pipeline.overrides.vars = set_values(&build.kit);
    pipeline.overrides.color_slots = build.kit.colors.clone();
    pipeline.overrides.backs = Some(build.kit.backs().unwrap_or(Backs::None));
    pipeline.only.clone_from(&build.only);
    let effect = match pipeline.record(&mut Diagnostics::default()) {
        Err(_) => "and now have errors".into(),
        Ok(now) => match Diff::between(&build.kit, &now).changes.len() {
            0 => return Diagnostics::default(),
            changes => format!("with {} to the pieces", counted(changes, "change")),
        },
    };
    let message = format!(
        "the files were edited since the last build, {effect}; what is recorded is the build"
    );
    Diagnostic::warning(
        message,
        "`cropmark diff` lists the edits; if you did print them, run `cropmark build` and `cropmark printed`",
    )
    .into()
}

/// Each variant has its own record, so a forgotten `--variant` would record the wrong one.
fn later_builds(pipeline: &Pipeline, folder: &Path) -> Diagnostics {
    let built_at = |folder: &Path| {
        fs::metadata(folder.join(last_build::FILE)).and_then(|file| file.modified()).ok()
    };
    let variants = pipeline
        .project
        .game_document()
        .map(|mut document| variant_names(&mut document))
        .unwrap_or_default();
    let mut warnings = Diagnostics::default();
    for variant in variants.iter().filter(|variant| {
        pipeline.overrides.variant.is_none() && built_at(&folder.join(variant)) > built_at(folder)
    }) {
        let remedy =
            format!("if that is what you printed, run `cropmark printed --variant {variant}`");
        warnings.push(Diagnostic::warning(
            format!("the variant `{variant}` was built more recently, and is not recorded"),
            remedy,
        ));
    }
    warnings
}
