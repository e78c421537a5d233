//! Fonts' names, families, colours and licences, and the regional forms of ideographs.

use super::sfnt::{CHINESE, ENGLISH, Sfnt, longs, shorts};
use super::{PLAIN, plain};
use crate::support::{Project, assert_has};

fn set_in(font: &str, text: &str) -> Project {
    Project::templated(&format!("face.font = \"{font}\"\n{PLAIN}"), &format!("text = \"{text}\""))
}

/// Those that the PDF embeds, without the bundled regular of its footer.
fn embedded(project: &Project) -> Vec<String> {
    let pdf = lopdf::Document::load_mem(&project.build().files[0].bytes).unwrap();
    let names = pdf
        .objects
        .values()
        .filter_map(|object| object.as_dict().ok()?.get(b"BaseFont").ok()?.as_name().ok());
    let names =
        names.map(|name| String::from_utf8_lossy(name).rsplit('+').next().unwrap().to_owned());
    let names = names.filter(|name| name != "NotoSans-Regular");
    std::collections::BTreeSet::from_iter(names).into_iter().collect()
}

fn with_family(project: Project) -> Project {
    let styles = [
        ("Regular", 400),
        ("Italic", 400),
        ("Bold", 700),
        ("Light", 300),
        ("Black", 900),
        ("Black Italic", 900),
        ("Condensed", 400),
        ("Condensed Bold", 700),
        ("Display", 400),
        ("Display Bold", 700),
    ];
    for (style, weight) in styles {
        project.write(&format!("fonts/{style}.ttf"), Sfnt::member("Mine", style, weight).bytes());
    }
    project
}

#[test]
fn a_font_is_named_as_its_vendor_names_it() {
    for (name, text, expected) in [
        ("Mine", "a", "Mine-Regular"),
        ("Mine", "<b>a</b>", "Mine-Bold"),
        ("Mine Regular", "<i>a</i>", "Mine-Italic"),
        ("Mine Black", "a<b>a</b>", "Mine-Black"),
        ("mine-black", "<i>a</i>", "Mine-BlackItalic"),
        ("Mine Black Italic", "a", "Mine-BlackItalic"),
        ("Mine Light", "a", "Mine-Light"),
        ("Mine Light", "<b>a</b>", "Mine-Bold"),
        ("Mine Condensed", "a<i>a</i>", "Mine-Condensed"),
        ("Mine Condensed", "<b>a</b>", "Mine-CondensedBold"),
        ("Mine-CondensedBold", "a", "Mine-CondensedBold"),
        ("Mine Display", "<b>a</b>", "Mine-DisplayBold"),
        ("Ｍｉｎｅ　Ｂｏｌｄ", "a", "Mine-Bold"),
        ("Mine Black", "中", "NotoSansSC-Bold"),
        ("Noto Sans Bold Italic", "a", "NotoSans-BoldItalic"),
    ] {
        let project = with_family(set_in(name, text));
        assert_eq!(embedded(&project), [expected], "{name}: {text}");
        assert!(project.build().first().glyphs().iter().all(|glyph| !glyph.is_stroked), "{name}");
    }
}

#[test]
fn a_font_has_its_names_in_every_language() {
    let names = [
        (ENGLISH, 1, "Han Heavy"),
        (ENGLISH, 6, "Han-Heavy"),
        (ENGLISH, 16, "Han"),
        (ENGLISH, 17, "Heavy"),
        (CHINESE, 1, "某黑体 特粗"),
        (CHINESE, 16, "某黑体"),
    ];
    let font = Sfnt::bundled("NotoSans-Bold").named(&names).bytes();
    for name in ["某黑体", "某黑体 Heavy", "某黑体特粗", "Han Heavy"] {
        assert_eq!(
            embedded(&set_in(name, "a").with("fonts/a.ttf", &font)),
            ["Han-Heavy"],
            "{name}"
        );
    }
}

#[test]
fn an_instance_of_a_variable_font_has_a_name() {
    let names = [(1, "Vary"), (6, "Vary-Regular"), (256, "Light"), (257, "Bold"), (258, "Black")];
    let axis = [b"wght".to_vec(), longs(&[100 << 16, 400 << 16, 900 << 16, 2])].concat();
    let instances = shorts(&[256, 0, 300, 0, 257, 0, 700, 0, 258, 0, 900, 0]);
    let font = Sfnt::bundled("NotoSans-Regular")
        .named(&names.map(|(id, name)| (ENGLISH, id, name)))
        .with(b"fvar", [shorts(&[1, 0, 16, 2, 1, 20, 3, 8]), axis, instances].concat())
        .bytes();
    let fonts = |name, text| embedded(&set_in(name, text).with("fonts/a.ttf", &font));
    assert_eq!(fonts("Vary Black", "a<b>a</b>"), ["Vary-Black"]);
    assert_eq!(fonts("Vary Light", "a<b>a</b>"), ["Vary-Bold", "Vary-Light"]);
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><text y="8" font-family="Vary Black">a</text></svg>"#;
    Project::card("icon = \"a.svg\"")
        .with("a.svg", svg)
        .with("fonts/a.ttf", &font)
        .fails_with(&["a.svg", "font-weight"]);
}

#[test]
fn a_box_asks_for_a_weight_and_a_width() {
    let styled = |keys: &str, text: &str| {
        let template = format!("face.font = \"Mine\"\nface.bold = true\n[box.text]\n{keys}");
        with_family(Project::templated(&format!("{template}\ntext = \"{text}\""), ""))
    };
    for (keys, text, expected) in [
        ("font_weight = 300", "a★", "Mine-Light"),
        ("font_weight = 'light'", "<i>a</i>", "Mine-Light"),
        ("font_weight = 'light'", "<b>a</b>", "Mine-Bold"),
        ("font_weight = 'Black'", "<b><i>a</i></b>", "Mine-BlackItalic"),
        ("font_stretch = 'condensed'", "a", "Mine-CondensedBold"),
        ("font_stretch = '75%'\nfont_weight = 400", "a", "Mine-Condensed"),
        ("font = 'Mine Condensed'\nfont_stretch = 100", "a", "Mine-Bold"),
    ] {
        assert_eq!(embedded(&styled(keys, text))[0], expected, "{keys}");
        assert_eq!(styled(keys, text).warnings(&[]), "", "{keys}");
    }
    for (keys, text, expected) in [
        ("font_weight = 'semi-bold'", "a", ["`Mine` has no weight 600", "300, 400, 700, 900"]),
        ("font_weight = 300", "a中", ["`Noto Sans SC` has no weight 300", "400, 700"]),
        ("font_stretch = 'expanded'", "a", ["no width 125%", "75%, 100%"]),
    ] {
        assert_has(&styled(keys, text).warnings(&[]), &[expected[0], expected[1], "card.toml:4"]);
    }
    styled("font_weight = 'semibolt'", "a").fails_with(&["card.toml:4", "`semibold`"]);
    styled("font_stretch = 0.75", "a").fails_with(&["card.toml:4", "out of range"]);
}

#[test]
fn a_variable_font_has_the_weights_and_widths_of_its_axes() {
    let names = [(1, "Vary"), (6, "Vary-Regular"), (256, "Odd")];
    let axis = |tag: &[u8], range: [u32; 3]| {
        [tag.to_vec(), longs(&range.map(|value| value << 16)), longs(&[2])].concat()
    };
    let axes = [axis(b"wght", [300, 400, 800]), axis(b"wdth", [70, 100, 100])].concat();
    let table = [shorts(&[1, 0, 16, 2, 2, 20, 1, 12]), axes, shorts(&[256, 0, 550, 0, 82, 0])];
    let font = Sfnt::bundled("NotoSans-Regular")
        .named(&names.map(|(id, name)| (ENGLISH, id, name)))
        .with(b"fvar", table.concat());
    let project = set_in("Vary", "a").with("fonts/a.ttf", font.bytes());
    let keys = "face.font_weight = 550\nface.font_stretch = 82\nface.padding";
    project.edit("templates/card.toml", "face.padding", keys);
    assert_eq!((embedded(&project), project.warnings(&[])), (vec!["Vary-Odd".into()], "".into()));
    project.edit("templates/card.toml", "550", "900");
    assert_has(&project.warnings(&[]), &["no weight 900", "300–800"]);
}

#[test]
fn a_tag_changes_the_font_of_a_part() {
    let project = with_family(plain(
        "a<font=Mine Light>b</font><font face=\"Mine Black\" color=red>c</font>",
    ));
    assert_eq!(embedded(&project), ["Mine-Black", "Mine-Light"]);
    assert_eq!(project.build().first().glyph("c").color, [255, 0, 0]);
    with_family(plain("<font=Mien>a</font>")).fails_with(&["cards.toml:4", "did you mean `Mine`"]);
}

#[test]
fn small_capitals_are_the_fonts_own_where_it_has_them() {
    // One script, one feature and one lookup, which turns glyph 40 into glyph 50.
    let scripts = [shorts(&[1]), b"DFLT".to_vec(), shorts(&[8, 4, 0, 0, 0xffff, 1, 0])].concat();
    let features = [shorts(&[1]), b"smcp".to_vec(), shorts(&[8, 0, 1, 0])].concat();
    let lookups = shorts(&[1, 4, 1, 0, 1, 8, 1, 6, 10, 1, 1, 40]);
    let table = [shorts(&[1, 0, 10, 30, 44]), scripts, features, lookups].concat();
    let font = Sfnt::member("Mine", "Regular", 400).mapping("ab", 40).with(b"GSUB", table);
    let kit = set_in("Mine", "<sc>ab</sc>").with("fonts/a.ttf", font.bytes()).build();
    assert_eq!(kit.first().text(), "aB");
    assert!(kit.first().glyph("B").points < 0.8 * kit.first().glyph("a").points);
}

#[test]
fn a_hint_names_a_font_that_can_be_used() {
    for (name, hint) in [
        ("Mine Blak", "did you mean `Mine Black`?"),
        ("Mine Ultra Expanded", "Mine Condensed Bold, "),
        ("Light.ttf", "is called `Mine Light`"),
        ("Something Else", "Noto Sans Math, Mine"),
    ] {
        with_family(set_in(name, "a")).fails_with(&["card.toml:1", hint]);
    }
    set_in("Web", "a").with("fonts/Web.woff2", "wOF2").fails_with(&["WOFF"]);
}

#[test]
fn a_character_is_found_in_any_file_of_a_family() {
    let file = |style, weight, text| Sfnt::member("Mine", style, weight).mapping(text, 40).bytes();
    for project in [plain("\u{e000}\u{e001}"), set_in("Mine", "<b>\u{e000}\u{e001}</b>")] {
        project.write("fonts/a.ttf", file("Regular", 400, "\u{e000}"));
        project.write("fonts/b.ttf", file("Thin", 100, "\u{e001}"));
        assert_eq!(project.build().first().text(), "\u{e000}\u{e001}");
        project.print(&[]);
        project.write("fonts/b.ttf", file("Thin", 100, "z\u{e001}"));
        assert_has(&project.reasons(), &["fonts/b.ttf"]);
    }
    // One style in a file for each script: none of it is left to the bundled font.
    let project = set_in("Mine", "<b>aд</b>")
        .with("fonts/cyrillic.ttf", file("Regular", 400, "д"))
        .with("fonts/latin.ttf", file("Regular", 400, "a"));
    assert_eq!(embedded(&project), ["Mine-Regular"]);
}

/// In each format, with `b` and U+E000 in colour and a plain `a`.
fn color_fonts() -> [Sfnt; 4] {
    let font = Sfnt::member("Paint", "Regular", 400).mapping("ab\u{e000}", 40);
    let colr = [shorts(&[0, 2]), longs(&[14, 26]), shorts(&[1, 41, 0, 1, 42, 0, 1, 50, 0])];
    let svg =
        [shorts(&[0]), longs(&[10, 0]), shorts(&[1, 41, 42]), longs(&[14, 6]), b"<svg/>".into()];
    let glyphs = 3000;
    let start = 4 + 4 * (glyphs + 1);
    let offsets =
        Vec::from_iter((0..=glyphs).map(|glyph: u32| start + 32 * (glyph.clamp(41, 43) - 41)));
    let picture = [&[0; 4][..], b"png \x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01"].concat();
    let sbix =
        [shorts(&[1, 1]), longs(&[1, 12]), shorts(&[64, 72]), longs(&offsets), picture.repeat(2)];
    [
        font.clone().with(b"COLR", colr.concat()),
        font.clone().with(b"SVG ", svg.concat()),
        font.clone().with(b"sbix", sbix.concat()),
        font.with(b"CBDT", vec![0; 32]).without(b"glyf").without(b"loca"),
    ]
}

#[test]
fn a_colour_font_is_passed_over_with_a_reason() {
    for (index, font) in color_fonts().map(|font| font.bytes()).into_iter().enumerate() {
        let with_font = |project: Project| project.with("fonts/paint.ttf", &font);
        for project in [plain("b 🎲"), set_in("Paint", "b 🎲")].map(with_font) {
            assert_has(&project.warnings(&[]), &["`fonts/paint.ttf` is a colour font"]);
            assert_eq!(
                (embedded(&project), project.build().first().text()),
                (vec![], "b".into()),
                "{index}"
            );
        }
        with_font(plain("\u{e000}")).fails_with(&[
            "cards.toml:4",
            "`Paint-Regular` draws",
            "in colour",
        ]);
        let has_outlines = index < 3;
        assert_eq!(embedded(&with_font(set_in("Paint", "a"))).len(), usize::from(has_outlines));
    }
}

#[test]
fn a_font_that_may_not_be_embedded_gets_one_warning_if_it_is_used() {
    let font = |bits| Sfnt::member("Mine", "Regular", 400).patched(b"OS/2", 8, &[bits]);
    let deck = "[game]\nfont = \"Mine\"\n[[deck]]\nid = \"d\"\ncombine.name = [\"a\", \"b\"]";
    for (bits, count) in [(0, 0), (2, 1), (4, 0), (6, 0), (8, 0), (0x100, 1), (0x204, 1)] {
        let project = Project::new(deck).with("templates/card.toml", "box.a.text = \"{{ name }}\"");
        let warnings = project.with("fonts/a.ttf", font(bits).bytes()).built(&[]).warnings;
        assert_eq!(warnings.tally(), (0, count), "{bits}: {warnings}");
        assert!(count == 0 || warnings.to_string().contains("cards.toml:2"));
    }
    let icons = font(2).mapping("\u{e000}", 40).bytes();
    assert_eq!(plain("a").with("fonts/a.ttf", &icons).warnings(&[]), "");
    let warnings = plain("\u{e000}").with("fonts/a.ttf", &icons).warnings(&[]);
    assert_has(&warnings, &["`Mine-Regular` forbid embedding", "fonts/a.ttf"]);
    let footer_only = set_in("Noto Sans", "a").with("fonts/a.ttf", font(2).bytes());
    footer_only.edit("cards.toml", "[[deck]]", "[game]\nfont = \"Mine\"\n[[deck]]");
    assert_has(&footer_only.warnings(&[]), &["forbid embedding"]);
}

#[test]
fn ideographs_in_another_regions_forms_get_a_warning() {
    let game = |head: &str, text: &str| {
        Project::new(&format!(
            "[game]\n{head}\n[print]\nscale_note = \"100%\"\n[[deck]]\nid = \"d\"\ncard = [{{ name = \"{text}\" }}, {{ text = \"{text}\" }}]"
        ))
    };
    for (language, text, remedy) in [
        ("ja", "直前", "Noto Sans JP"),
        ("ko", "骨", "Noto Sans KR"),
        ("zh-TW", "骨", "Noto Sans TC"),
        ("zh_Hant", "過", "Noto Sans TC"),
        ("en", "直す", "Noto Sans JP"),
    ] {
        let warnings = game(&format!("language = \"{language}\""), text).built(&[]).warnings;
        assert_eq!(warnings.tally(), (0, 1), "{language}: {warnings}");
        assert_has(&warnings.to_string(), &[remedy]);
    }
    for (head, text) in [
        ("language = \"zh\"", "骨の"),
        ("language = \"ja\"", "かな"),
        ("language = \"ja\"\nfont = \"Noto Sans SC\"", "骨"),
    ] {
        assert_eq!(game(head, text).warnings(&[]), "", "{head}");
    }
    let font = Sfnt::of_characters("Gothic", "直前").patched(b"OS/2", 78, &[2, 0]).bytes();
    let project = game("language = \"ja\"", "直前").with("fonts/a.ttf", font);
    assert_has(&project.warnings(&[]), &["write font = \"Gothic\" under [game]"]);
    project.edit("cards.toml", "[game]", "[game]\nfont = \"Gothic\"");
    assert_eq!((project.warnings(&[]), embedded(&project)), (String::new(), vec!["Gothic".into()]));
}
