//! SVGs that a browser draws, and usvg alone would not. Each must come out green.

use super::outputs::{GREEN, assert_all_show, assert_shows, data_url};
use super::{WHITE, framed, svg};
use crate::support::{Project, repository};

/// `R` in a body stands for the size of the whole picture.
fn sized(body: &str) -> Vec<u8> {
    svg(&body.replace(" R", " width='200' height='100'"))
}

fn drawing(body: &str) -> Project {
    framed("a.svg", &sized(body), "")
}

#[track_caller]
fn assert_green(bodies: &[impl AsRef<str>]) {
    let files =
        bodies.iter().enumerate().map(|(n, body)| (format!("{n}.svg"), sized(body.as_ref())));
    assert_all_show(&Vec::from_iter(files), &[], GREEN);
}

#[test]
fn every_css_colour_is_read() {
    let colors = [
        "rgb(48 160 80 / 100%)",
        "rgba(48, 160, 80, 100%)",
        "RGB(18.8% 160 80)",
        "hsl(137 54 41)",
        "hwb(137 19% 37%)",
        "oklch(62.3% 0.155 148.6)",
        "oklab(0.623 -0.132 0.081)",
        "lab(58.2 -44.8 31.6)",
        "color(srgb 0.188 0.627 0.314)",
        "color(display-p3 0.326 0.619 0.349)",
        "color-mix(in srgb, #60c0a0 50%, #008000)",
        "light-dark(rgb(48, 160, 80), #121212)",
        "#30a050 icc-color(Press, 0.8, 0, 0.9, 0)",
        "url(#gone) #30a050",
    ];
    assert_green(&colors.map(|color| format!("<rect R fill='{color}'/>")));
    assert_green(&colors.map(|color| format!("<rect R fill='red' style='fill:{color}'/>")));
    assert_green(&[
        "<path d='M0 50H200' stroke-width='50' stroke='oklch(62.3% 0.155 148.6)'/>",
        "<linearGradient id='g'><stop stop-color='rgb(48 160 80 / 100%)'/></linearGradient><rect R fill='url(#g)'/>",
        "<filter id='f'><feFlood flood-color='lab(58.2 -44.8 31.6)'/></filter><rect R filter='url(#f)'/>",
        "<g color='hwb(137 19% 37%)'><rect R fill='currentcolor'/></g>",
        "<rect R fill='#30a050'/><rect R fill='NONE'/><rect R fill='rgb(0 0 0 / 0%)'/>",
    ]);
}

#[test]
fn css_variables_are_inherited() {
    assert_green(&[
        "<style>:root { --leaf: #30a050 }</style><rect R fill='var(--leaf)'/>",
        "<style>svg { --b: var(--a); --a: 48 160 80 } .a { fill: rgb(var(--b)) }</style><rect R class='a'/>",
        "<rect R fill='var(--gone, var(--too, #30a050))'/>",
        "<g style='--c: red'><rect R style='--c: #30a050; fill: var(--c)'/></g>",
        "<symbol id='s'><rect R fill='var(--c)'/></symbol><use href='#s' style='--c: red'/><use href='#s' style='--c: #30a050'/>",
        "<style>:root{--c:#30a050}</style><defs><linearGradient id='g'><stop stop-color='var(--c)'/></linearGradient></defs><rect R fill='url(#g)'/>",
        "<path d='M0 30H200' style='--w: 60px; stroke: #30a050; stroke-width: var(--w)'/>",
    ]);
}

#[test]
fn rules_apply_as_in_a_browser() {
    let sheets = [
        "rect:last-child { fill: G }",
        "rect:nth-of-type(2n) { fill: G } rect:nth-child(odd of .x):hover { fill: red }",
        "rect:not(.other, #first) { fill: G }",
        "[id^='sec'] { fill: G }",
        "/* a { */ .a { FILL: G; /* fill: red */ }",
        ".a { -inkscape-stroke: none; --x: 1; font: 12px/1.2 'A;B'; fill: G }",
        ".a { fill: red !important } #second { fill: G !important } #second.a { fill: blue }",
        "@media print { .a { fill: G } } @media (prefers-color-scheme: dark) { .a { fill: red } }",
        "@layer base { #second { fill: red } } rect { fill: G }",
        "@supports (fill: oklch(0 0 0)) { .a { fill: G } }",
        "@keyframes k { to { fill: red } } .a { fill: G } .unused:has(a), a ~ b { fill: nonsense }",
        "@import url('https://fonts.example/css2?family=A:wght@400;700'); .a { fill: G }",
        "g { fill: G } .a { fill: red } #second { fill: unset }",
    ];
    assert_green(&sheets.map(|css| {
        let css = css.replace(": G", ": #30a050");
        format!("<style><![CDATA[{css}]]></style><g><rect id='first'/><rect id='second' class='a' R/></g>")
    }));
}

#[test]
fn css_moves_and_sizes_shapes() {
    assert_green(&[
        "<rect width='20' height='20' fill='#30a050' style='transform: translate(90px, 40px)'/>",
        "<rect x='40' y='-110' width='20' height='20' fill='#30a050' style='transform: rotate(.25turn)'/>",
        "<rect y='40' width='20' height='20' fill='#30a050' style='transform: translateX(50px) scaleX(4)'/>",
        "<circle fill='#30a050' style='cx: 100px; cy: 50px; r: 2rem'/>",
        "<path fill='#30a050' style='d: path(\"M0 0H200V100H0Z\")'/>",
        "<style>svg { background: #30a050 }</style>",
    ]);
    let line = drawing(
        "<path d='M0 .5H2' transform='scale(100)' stroke='#30a050' stroke-width='10' vector-effect='non-scaling-stroke'/>",
    );
    assert_shows("a hairline", &line, &[], [(30.0, 30.0), (30.0, 33.0)], [GREEN, WHITE]);
}

#[test]
fn links_find_what_a_browser_finds() {
    let gradient = |id: &str, color: &str| {
        format!("<linearGradient id='{id}'><stop stop-color='{color}'/></linearGradient>")
    };
    let inner =
        data_url("svg+xml", &svg("<rect width='200' height='100' fill='var(--c, #30a050)'/>"));
    assert_green(&[
        &format!("{}{}<rect R fill='url(#g)'/>", gradient("g", "#30a050"), gradient("g", "red")),
        &format!("{}<rect R fill='url(\"#%E7%BB%BF 1\")'/>", gradient("绿 1", "#30a050")),
        "<g fill='#30a050'><pattern id='p' width='1' height='1'><rect R/></pattern></g><rect R fill='url(#p)'/>",
        "<g display='none'><rect id='r' R/></g><use href='#r' fill='#30a050'/>",
        &format!("<image R href='{inner}'/>"),
    ]);
}

#[test]
fn what_is_not_drawn_need_not_be_readable() {
    let unused = [
        "<defs><rect R fill='nonsense'/><use href='#gone'/></defs>",
        "<g style='display:none'><image href='gone.png'/><flowRoot><flowPara>a</flowPara></flowRoot></g>",
        "<linearGradient id='g' href='#gone'/><flowRoot><flowRegion><rect R/></flowRegion><flowPara/></flowRoot>",
        "<path d='' fill='' stroke='null' stroke-width='none' stroke-linecap='miter' font-weight='heavy'/>",
        "<metadata><rdf>notes</rdf></metadata><title>A</title><foreignObject R/>",
    ];
    assert_green(&unused.map(|unused| format!("<rect R fill='#30a050'/>{unused}")));
}

#[test]
fn files_in_the_manner_of_drawing_programs_are_read() {
    const NAMES: &str = "xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' viewBox='0 0 200 100'";
    const SHAPE: &str = "width='200' height='100'";
    const HTML: &str = "requiredFeatures='http://www.w3.org/TR/SVG11/feature#Extensibility'";
    let inkscape = format!(
        "<svg {NAMES} xmlns:sodipodi='urn:s' width='200mm' height='100mm'><sodipodi:namedview width='9'/>
        <defs><rect id='frame' {SHAPE}/></defs>
        <rect {SHAPE} style='color:#000;font-variation-settings:normal;text-transform:none;inline-size:0;-inkscape-stroke:none;fill:#30a050;marker:none;stop-color:#000;enable-background:accumulate;paint-order:markers fill stroke'/>
        <text xml:space='preserve' style=\"font-family:Sans;-inkscape-font-specification:'Sans, Normal';white-space:pre;shape-inside:url(#frame)\"><tspan x='0' y='9'>A</tspan></text></svg>"
    );
    let illustrator = format!(
        "<?xml version='1.0' encoding='iso-8859-1'?><!DOCTYPE svg [<!ENTITY ai 'urn:ai'><!ENTITY st0 'fill:#30A050;'>]>
        <svg {NAMES} xmlns:i='&ai;' x='0px' style='enable-background:new 0 0 200 100;'><switch>
        <foreignObject requiredExtensions='&ai;' width='1' height='1'><i:pgfRef xlink:href='#pgf'/></foreignObject>
        <g id='Calque_é' i:extraneous='self'><rect {SHAPE} style='&st0;'/></g></switch><i:pgf id='pgf'>eJzs</i:pgf></svg>"
    );
    let figma = format!(
        "<svg {NAMES} fill='none'><g clip-path='url(#c)'><mask id='m' style='mask-type:alpha' maskUnits='userSpaceOnUse' {SHAPE}><rect {SHAPE} fill='#D9D9D9'/></mask>
        <g mask='url(#m)'><rect {SHAPE} fill='#30A050' style='fill:#30A050;fill:color(display-p3 0.326 0.619 0.349);fill-opacity:1;'/></g></g>
        <defs><clipPath id='c'><rect {SHAPE} fill='white'/></clipPath></defs></svg>"
    );
    let draw_io = format!(
        "<svg {NAMES} style='background: transparent; color-scheme: light dark;'><rect {SHAPE} style='fill: light-dark(#30a050, var(--ge-dark-color, #121212));'/>
        <switch><foreignObject {HTML} width='100%' height='100%'><div xmlns='http://www.w3.org/1999/xhtml'>A</div></foreignObject><text y='9'>A</text></switch>
        <switch><g {HTML}/><a xlink:href='#faq'><text x='90' y='90' font-size='400'>H</text><rect {SHAPE}/></a></switch></svg>"
    );
    let utf16 = ["\u{feff}", &figma].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = illustrator.chars().map(|c| c as u8).collect();
    let files = [
        ("inkscape", inkscape.into_bytes()),
        ("illustrator", latin),
        ("figma", utf16),
        ("draw-io", draw_io.into()),
    ];
    assert_all_show(&files.map(|(name, bytes)| (format!("{name}.svg"), bytes)), &[], GREEN);
}

#[test]
fn text_follows_its_css() {
    let shapes = |body: &str| Vec::from_iter(drawing(body).build().first().fills([0; 3]));
    for (css, plain) in [
        ("<text y='50' style='text-transform: uppercase'>abc</text>", "<text y='50'>ABC</text>"),
        (
            "<text y='50' style='font: bold 2rem system-ui'>a</text>",
            "<text y='50' font-weight='700' font-size='32'>a</text>",
        ),
        (
            "<text y='50' font-family='Noto Sans Symbols 2'>★</text>",
            "<text y='50' font-family='\"Noto Sans Symbols 2\"'>★</text>",
        ),
        (
            "<text x='99' y='50' direction='rtl'>a</text>",
            "<text x='99' y='50' text-anchor='end'>a</text>",
        ),
    ] {
        assert!(!shapes(css).is_empty());
        assert_eq!(shapes(css), shapes(plain), "{css}");
    }
}

#[test]
fn the_lock_records_the_fonts_that_art_uses() {
    let font = std::fs::read(repository().join("fonts/builtin/NotoSansMath-Regular.ttf")).unwrap();
    let text = "<text y='50' font-family='Noto Sans Math'>∑</text>";
    for (body, is_used) in [
        (text.to_owned(), true),
        (format!("<mask id='m' fill='white'>{text}</mask><rect R mask='url(#m)'/>"), true),
        (format!("<image R href='{}'/>", data_url("svg+xml", &svg(text))), true),
        (format!("<defs>{text}</defs><text y='50'>a</text>"), false),
    ] {
        let project = drawing(&body).with("fonts/math.ttf", &font);
        project.print(&[]);
        assert_eq!(project.text("printed.lock").contains("fonts/math.ttf"), is_used, "{body}");
    }
}
