//! What to compare the game with: `printed.lock`, or an earlier revision.

use super::lock::{LOCK_FILE, Lock};
use super::{KitRecord, stale_names};
use crate::base::{Diagnostic, Diagnostics};
use crate::game::{Backs, Carryover, Game, Options, variant_names};
use crate::job::Job;
use crate::scene::Drawing;
use crate::tr;
use crate::world::World;

/// The name of an earlier revision and its files, or `None` for what is on the table.
pub type Since<'w> = Option<(&'w str, &'w dyn World)>;

#[derive(Clone)]
pub struct Baseline {
    /// Completes "since …".
    pub name: String,
    pub kit: KitRecord,
    pub(crate) carryover: Carryover,
}

/// The baseline, and the game as it is now.
pub fn compare(
    job: &Job,
    since: Since,
    diagnostics: &mut Diagnostics,
) -> Result<(Baseline, KitRecord), Diagnostics> {
    let baseline = Baseline::require(job, since, Baseline::on_table(job))?;
    let mut stale = Diagnostics::default();
    let now = KitRecord::draw(job, &baseline.carryover, diagnostics, |game, drawings, _| {
        stale = stale_names(&baseline.kit, game, drawings)
    })?;
    diagnostics.push(stale);
    Ok((baseline, now))
}

impl Baseline {
    /// A variant that was never printed is compared with the plain game.
    pub(crate) fn on_table(job: &Job) -> Result<Option<Self>, Diagnostics> {
        let (mut lock, (file, variant)) = (Lock::read(&job.project)?, job.kit_name());
        let kit = lock.take(&file, variant).or_else(|| lock.take(&file, None));
        Ok(kit.map(|kit| {
            let name = match (&kit.variant, variant) {
                (Some(variant), _) => {
                    tr!("{lock_file} (variant {variant})", lock_file = LOCK_FILE, variant)
                }
                (None, Some(_)) => tr!("{lock_file} (without a variant)", lock_file = LOCK_FILE),
                (None, None) => LOCK_FILE.into(),
            };
            Self { name, carryover: kit.carryover(&job.options), kit }
        }))
    }

    /// For a command that can do without, so that a damaged lock only gets a warning.
    pub(crate) fn on_table_if_readable(job: &Job, diagnostics: &mut Diagnostics) -> Option<Self> {
        diagnostics.keep(Self::on_table(job).map_err(Diagnostics::into_warnings)).flatten()
    }

    /// A revision has to be drawn to be recorded, and `show` may keep its pictures.
    pub(crate) fn at(
        job: &Job,
        (name, world): (&str, &dyn World),
        on_table: Option<&Self>,
        show: impl FnOnce(&Game, &[Drawing], &KitRecord),
    ) -> Result<Self, Diagnostics> {
        let Options { file, variant, print_flags, .. } = job.options.clone();
        let then = Job::new(
            world,
            Options { file, is_history: true, ..Options::default() }.or(&print_flags)?,
            job.progress,
        );
        let variant = variant.filter(|variant| variant_names(&then.project).contains(variant));
        let (then, mut carryover) =
            (then.with(Options { variant, ..then.options.clone() }), Self::carryover_of(on_table));
        // Its warnings are history; only errors matter.
        let kit = KitRecord::draw(&then, &carryover, &mut Diagnostics::default(), show)?;
        carryover.colors.extend(kit.colors.clone());
        Ok(Self { name: name.into(), kit, carryover })
    }

    /// The baseline that was asked for, `narrowed`.
    pub(crate) fn require(
        job: &Job,
        since: Since,
        on_table: Result<Option<Self>, Diagnostics>,
    ) -> Result<Self, Diagnostics> {
        let baseline = match since {
            Some(revision) => {
                Some(Self::at(job, revision, on_table.ok().flatten().as_ref(), |_, _, _| {})?)
            }
            None => on_table?,
        };
        if let Some(baseline) = baseline {
            return Ok(baseline.narrowed(&job.options));
        }
        job.project.game_document()?;
        let advice = |name: &str| tr!("add --variant {name}, which is recorded; or ", name);
        let variants: String =
            Lock::read(&job.project)?.variants(&job.kit_name().0).map(advice).collect();
        Err(Diagnostic::error(
            tr!("there is no baseline to compare with, since nothing is recorded as printed"),
            tr!("{variants}run `cropmark printed` after each print; or compare with a git revision: --since HEAD", variants),
        )
        .into())
    }

    /// The part that these options make.
    pub(crate) fn narrowed(mut self, options: &Options) -> Self {
        self.kit.components.retain(|component| options.includes(&component.id));
        // Asking for no backs this time is no reason to reprint the cards that have them.
        if options.backs == Some(Backs::None) {
            self.kit.pieces_mut().for_each(|piece| piece.back = None);
        }
        self
    }

    pub(crate) fn carryover_of(baseline: Option<&Self>) -> Carryover {
        baseline.map(|baseline| baseline.carryover.clone()).unwrap_or_default()
    }

    /// A whole build keeps the colours on the table, but is printed only as it is told.
    pub(crate) fn colors_of(baseline: Option<&Self>) -> Carryover {
        Carryover { colors: Self::carryover_of(baseline).colors, ..Carryover::default() }
    }
}
