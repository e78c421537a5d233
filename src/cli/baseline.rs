//! What to compare the game with: `printed.lock`, or a git revision.

use super::pipeline::{Drawn, Pipeline};
use crate::base::{Diagnostic, Diagnostics};
use crate::game::{Backs, Flip, Overrides, variant_names};
use crate::printed::{KitRecord, LOCK_FILE, Lock};

pub struct Baseline {
    /// Completes "since …".
    pub name: String,
    pub kit: KitRecord,
}

impl Baseline {
    /// Also makes `pipeline` keep the baseline's colours and way of printing backs.
    pub fn find(pipeline: &mut Pipeline, since: Option<&str>) -> Result<Option<Self>, Diagnostics> {
        Self::find_and_show(pipeline, since, |_, _| {})
    }

    /// A revision has to be drawn to be recorded, and `show` may keep its pictures.
    pub fn find_and_show(
        pipeline: &mut Pipeline,
        since: Option<&str>,
        show: impl FnOnce(&Drawn, &KitRecord),
    ) -> Result<Option<Self>, Diagnostics> {
        let mut baseline = match Self::adopt_lock(pipeline) {
            Err(_) if since.is_some() => None,
            from_lock => from_lock?,
        };
        if let Some(revision) = since {
            let at_revision = Self::from_revision(pipeline, revision, show)?;
            pipeline.overrides.color_slots.extend(at_revision.kit.colors.clone());
            baseline = Some(at_revision);
        }
        if let Some(baseline) = &mut baseline {
            baseline.kit.components.retain(|component| pipeline.includes(&component.id));
            // Asking for no backs this time is no reason to reprint the cards that have them.
            if pipeline.overrides.backs == Some(Backs::None) {
                baseline
                    .kit
                    .components
                    .iter_mut()
                    .flat_map(|component| &mut component.pieces)
                    .for_each(|piece| piece.back = None);
            }
        }
        Ok(baseline)
    }

    /// For a command that can do without one, so that a damaged lock only gets a warning.
    pub fn find_if_readable(
        pipeline: &mut Pipeline,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        diagnostics.keep(Self::find(pipeline, None).map_err(Diagnostics::into_warnings)).flatten()
    }

    /// Makes `pipeline` keep the colours on the table, and its way of printing backs.
    fn adopt_lock(pipeline: &mut Pipeline) -> Result<Option<Self>, Diagnostics> {
        let baseline = Self::from_lock(pipeline)?;
        let kit = baseline.as_ref().map(|baseline| &baseline.kit);
        pipeline.overrides.color_slots = kit.map(|kit| kit.colors.clone()).unwrap_or_default();
        pipeline.overrides.backs_on_table = kit.and_then(KitRecord::backs);
        pipeline.overrides.flip_on_table = kit.filter(|kit| kit.flip_short).map(|_| Flip::Short);
        Ok(baseline)
    }

    /// For a whole build, which keeps the colours on the table but prints backs only if told to.
    /// Gives all that is on the table.
    pub fn keep_colors(pipeline: &mut Pipeline, diagnostics: &mut Diagnostics) -> Option<Self> {
        let on_table =
            diagnostics.keep(Self::adopt_lock(pipeline).map_err(Diagnostics::into_warnings));
        (pipeline.overrides.backs_on_table, pipeline.overrides.flip_on_table) = (None, None);
        on_table.flatten()
    }

    pub fn require(pipeline: &mut Pipeline, since: Option<&str>) -> Result<Self, Diagnostics> {
        if let Some(baseline) = Self::find(pipeline, since)? {
            return Ok(baseline);
        }
        pipeline.project.game_document()?;
        let (lock, file) = (Lock::read(&pipeline.project)?, pipeline.project.unusual_game_file());
        let variants: String = lock
            .variants(file.as_deref())
            .map(|name| format!("add --variant {name}, which is recorded; or "))
            .collect();
        Err(Diagnostic::error(
            "there is no baseline to compare with, since nothing is recorded as printed",
            format!("{variants}run `cropmark printed` after each print; or compare with a git revision: --since HEAD"),
        )
        .into())
    }

    /// A variant that was never printed is compared with the plain game.
    pub fn from_lock(pipeline: &Pipeline) -> Result<Option<Self>, Diagnostics> {
        let (lock, file) = (Lock::read(&pipeline.project)?, pipeline.project.unusual_game_file());
        let variant = pipeline.overrides.variant.as_deref();
        let kit = lock.kit(file.as_deref(), variant).or_else(|| lock.kit(file.as_deref(), None));
        Ok(kit.map(|kit| {
            let name = match (&kit.variant, variant) {
                (Some(variant), _) => format!("{LOCK_FILE} (variant {variant})"),
                (None, Some(_)) => format!("{LOCK_FILE} (without a variant)"),
                (None, None) => LOCK_FILE.into(),
            };
            Self { name, kit: kit.clone() }
        }))
    }

    fn from_revision(
        now: &Pipeline,
        revision: &str,
        show: impl FnOnce(&Drawn, &KitRecord),
    ) -> Result<Self, Diagnostics> {
        let project = now.project.at(revision)?;
        let known = variant_names(&mut project.game_document()?);
        let overrides = Overrides {
            variant: now.overrides.variant.clone().filter(|variant| known.contains(variant)),
            color_slots: now.overrides.color_slots.clone(),
            paper: now.overrides.paper,
            backs: now.overrides.backs,
            backs_on_table: now.overrides.backs_on_table,
            ..Overrides::default()
        };
        // Its warnings are history; only errors matter.
        let then = Pipeline { project, overrides, only: Vec::new() };
        let kit = then.draw(&mut Diagnostics::default(), |drawn, diagnostics| {
            diagnostics.stop_on_errors()?;
            let record = then.record_of(&drawn);
            show(&drawn, &record);
            Ok(record)
        });
        Ok(Self { name: revision.into(), kit: kit? })
    }
}
