//! QR codes, as art in which each unit is one module.

use qrcodegen::{QrCode, QrCodeEcc};

use crate::base::{Color, Diagnostic};
use crate::scene::{Art, ArtContent, Frame, PathBuilder, Rect};
use crate::tr;

/// The bare margin that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

pub fn qr_code(text: &str) -> Result<Art, Diagnostic> {
    let code = QrCode::encode_text(text, QrCodeEcc::Medium).map_err(|_| {
        Diagnostic::error(
            tr!("{count} bytes are too many for a QR code", count = text.len()),
            tr!("shorten the text, or link to it"),
        )
    })?;
    let side = (code.size() + 2 * QUIET_ZONE) as f32;
    let (mut frame, mut dark) = (Frame::default(), PathBuilder::new());
    for y in 0..code.size() {
        let row = Vec::from_iter((0..code.size()).filter(|&x| code.get_module(x, y)));
        for run in row.chunk_by(|left, right| left + 1 == *right) {
            let [x, y] = [run[0], y].map(|at| (at + QUIET_ZONE) as f32);
            Rect::from_xywh(x, y, run.len() as f32, 1.0)
                .into_iter()
                .for_each(|run| dark.push_rect(run));
        }
    }
    let ground = Rect::from_xywh(0.0, 0.0, side, side).map(PathBuilder::from_rect);
    for (path, color) in [(ground, Color::WHITE), (dark.finish(), Color::BLACK)] {
        path.into_iter().for_each(|path| frame.fill(path, color));
    }
    Ok(Art::new(side, side, ArtContent::Vector(frame)))
}
