//! What is on the table: records of drawn pieces, `printed.lock`, and what must be swapped.

mod baseline;
mod diff;
mod last_build;
mod lock;
mod migrate;
mod names;
mod record;
mod recording;
mod stored;
mod swaps;

pub use baseline::{Baseline, Since, compare};
pub use diff::{Change, Diff};
pub use last_build::{LAST_BUILD_FILE, LastBuild};
pub use lock::LOCK_FILE;
pub use names::Names;
pub use record::{ComponentRecord, KitRecord, PieceRecord};
pub use recording::{Recorded, record_as_printed};
pub use stored::{Stored, restore, show};
pub use swaps::SwapList;
