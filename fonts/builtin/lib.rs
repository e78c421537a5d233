//! The fonts that every cropmark game has: Noto Sans, with Chinese, symbols and mathematics, and
//! those of the looks.

/// Whole TTF files, in the order in which they are asked for a character.
pub static FONTS: &[&[u8]] = &ALL;

static ALL: [&[u8]; NOTO.len() + cropmark_look_fonts::FONTS.len()] = {
    let mut all = [NOTO[0]; _];
    let (noto, looks) = all.split_at_mut(NOTO.len());
    noto.copy_from_slice(&NOTO);
    looks.copy_from_slice(&cropmark_look_fonts::FONTS);
    all
};

static NOTO: [&[u8]; 8] = [
    include_bytes!("NotoSans-Regular.ttf"),
    include_bytes!("NotoSans-Bold.ttf"),
    include_bytes!("NotoSans-Italic.ttf"),
    include_bytes!("NotoSans-BoldItalic.ttf"),
    include_bytes!("NotoSansSC-Regular.ttf"),
    include_bytes!("NotoSansSC-Bold.ttf"),
    include_bytes!("NotoSansSymbols2-Regular.ttf"),
    include_bytes!("NotoSansMath-Regular.ttf"),
];
