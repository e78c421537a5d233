//! The fonts that every cropmark game has: Noto Sans, with Chinese, symbols and mathematics.

/// Whole TTF files, in the order in which they are asked for a character.
pub static FONTS: &[&[u8]] = &[
    include_bytes!("NotoSans-Regular.ttf"),
    include_bytes!("NotoSans-Bold.ttf"),
    include_bytes!("NotoSans-Italic.ttf"),
    include_bytes!("NotoSans-BoldItalic.ttf"),
    include_bytes!("NotoSansSC-Regular.ttf"),
    include_bytes!("NotoSansSC-Bold.ttf"),
    include_bytes!("NotoSansSymbols2-Regular.ttf"),
    include_bytes!("NotoSansMath-Regular.ttf"),
];
