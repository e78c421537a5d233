//! What is on the table: records of drawn pieces, `printed.lock`, and how two records differ.

mod diff;
mod lock;
mod names;
mod record;
mod revive;
mod stored;

pub use diff::{Cause, Change, ChangeKind, Diff};
pub use lock::{LOCK_FILE, Lock};
pub use names::Names;
pub use record::{ComponentRecord, KitRecord, PieceRecord};
pub use revive::revive;
pub use stored::{Stored, restore, show};
