//! The fonts of the looks, which do not fit in one crate with the rest of `cropmark-fonts`.

/// Whole TTF files.
pub static FONTS: [&[u8]; 15] = [
    include_bytes!("Barlow-Bold.ttf"),
    include_bytes!("Barlow-BoldItalic.ttf"),
    include_bytes!("Barlow-Italic.ttf"),
    include_bytes!("Barlow-Regular.ttf"),
    include_bytes!("BarlowCondensed-Bold.ttf"),
    include_bytes!("Cinzel-Bold.ttf"),
    include_bytes!("Crimson-Bold.ttf"),
    include_bytes!("Crimson-BoldItalic.ttf"),
    include_bytes!("Crimson-Italic.ttf"),
    include_bytes!("Crimson-Regular.ttf"),
    include_bytes!("InterTight-Bold.ttf"),
    include_bytes!("InterTight-Regular.ttf"),
    include_bytes!("NotoSansSCBlack-Bold.ttf"),
    include_bytes!("NotoSerifSC-Bold.ttf"),
    include_bytes!("NotoSerifSC-Regular.ttf"),
];
