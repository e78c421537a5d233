//! What one drawing of a game may take over from the last. Files are still read each time, and
//! nothing is taken over unless their bytes are the same.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::base::Diagnostic;
use crate::scene::{Art, Asset};
use crate::world::FontFile;

/// Art keeps each of its tints, so it is let go before a colour picker fills the memory with them.
const MOST_VERSIONS: usize = 16;

#[derive(Default)]
pub struct Cache {
    /// By a name for the file, with its digest.
    fonts: Mutex<HashMap<String, (FontFile, Option<Asset>)>>,
    /// For as long as some frame shows them.
    pictures: Mutex<BTreeMap<Asset, Weak<Art>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cache {
    /// Frames hold on to their fonts, so each must not have a copy of its own.
    pub(super) fn font(
        &self,
        name: String,
        file: FontFile,
        asset: impl FnOnce(&[u8]) -> Option<Asset>,
    ) -> (FontFile, Option<Asset>) {
        let (mut fonts, bytes) = (locked(&self.fonts), (*file).as_ref());
        if let Some(known) = fonts.get(&name).filter(|(known, _)| (**known).as_ref() == bytes) {
            return known.clone();
        }
        let font = (file.clone(), asset(bytes));
        fonts.insert(name, font.clone());
        font
    }

    pub(super) fn picture(
        &self,
        file: Asset,
        load: impl FnOnce() -> Result<Art, Diagnostic>,
    ) -> Result<Arc<Art>, Diagnostic> {
        let known = locked(&self.pictures).get(&file).and_then(Weak::upgrade);
        if let Some(art) = known.filter(|art| art.versions() <= MOST_VERSIONS) {
            return Ok(art);
        }
        let art = Arc::new(load()?.made_from(vec![file.clone()]));
        let mut pictures = locked(&self.pictures);
        pictures.retain(|_, art| art.strong_count() > 0);
        pictures.insert(file, Arc::downgrade(&art));
        Ok(art)
    }
}
