//! `calibrate`: writes the page for measuring a duplex printer's drift.

use super::args::CalibrateArgs;
use super::pipeline::Pipeline;
use crate::base::Diagnostics;
use crate::export::output::{Output, Staging};
use crate::export::pdf;
use crate::game::Backs;
use crate::impose::calibration;
use crate::layout::Studio;

const FILE: &str = "calibration.pdf";

pub fn calibrate(
    args: &CalibrateArgs,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostics> {
    let mut pipeline = Pipeline::from(&args.target);
    (pipeline.overrides.paper, pipeline.overrides.flip) = (args.paper, args.flip);
    pipeline.overrides.backs = Some(Backs::Duplex);
    let game = pipeline.load(diagnostics)?;
    let mut studio = Studio::new(&game, &pipeline.project, diagnostics);
    diagnostics.stop_on_errors()?;
    let bytes = pdf::write(&calibration(&game.settings, &mut studio)?, &game.settings)?;
    let folder = pipeline.out_folder(args.out.out.as_deref());
    pipeline.check_out_folder(args.out.out.as_deref(), &folder)?;
    let mut staging = Staging::new(&folder, [])?;
    staging.add(&Output { name: FILE.into(), bytes })?;
    staging.commit()?;
    Ok(format!(
        "Wrote {}. Print it on both sides, and follow the steps on its back.\n",
        folder.join(FILE).display()
    ))
}
