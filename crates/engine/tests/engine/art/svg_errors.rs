//! What cannot be drawn is an error that points into the SVG.

use serde_json::json;

use super::outputs::data_url;
use super::{framed, svg};
use crate::support::assert_has;

/// The error must point to where `»` stands in `body`, which goes on the file's second line.
#[track_caller]
fn assert_points(body: &str, expected: &str) {
    let column = body.split_once('»').unwrap().0.chars().count() + 1;
    let project = framed("a.svg", &svg(&format!("\r\n{}\n", body.replace('»', ""))), "");
    let errors = project.try_build(&[]).err().unwrap_or_else(|| panic!("{body} was built"));
    let error = &json!(errors)[0];
    assert_has(error["message"].as_str().unwrap(), &[expected, "art/a.svg"]);
    assert_eq!(
        json!([error["file"], error["line"], error["column"]]),
        json!(["art/a.svg", 2, column]),
        "{errors}"
    );
    assert_has(&errors.to_string(), &["2 | ", "^", "help: "]);
}

#[test]
fn a_value_that_cannot_be_read() {
    for (body, expected) in [
        ("<rect id='图' fill='»gren'/>", "the colour `gren`"),
        ("<rect style='opacity: 1; stroke: »#12345'/>", "the colour `#12345`"),
        (
            "<style>a { fill: red } .a { fill: »cmyk(1, 0, 1, 0) }</style><rect class='a'/>",
            "the colour `cmyk(",
        ),
        ("<rect style='»fill：red'/>", "the colour `fill：red`"),
        ("<g fill='»rgb(from red r g b)'><rect/></g>", "the colour"),
        (
            "<linearGradient id='g'><stop stop-color='»blu'/></linearGradient><rect fill='url(#g)'/>",
            "the colour `blu`",
        ),
        ("<rect fill='»var(--leaf)'/>", "`--leaf` has no value"),
        ("<rect style='--a: var(--b); --b: var(--a); fill: »var(--a)'/>", "`--a` has no value"),
        ("<path d='M0 0L9 9 L»NaN 4Z'/>", "this path from `NaN 4Z` on"),
        ("<polygon points='»0,0 9,9 x,3'/>", "`points`"),
        ("<rect width='»calc(100% - 2px)'/>", "`width`"),
        ("<circle r='»-5'/>", "`r`"),
        ("<rect transform='»turn(45)'/>", "`transform`"),
        ("<rect style='transform: »translate(50%, 0)'/>", "`transform`"),
        ("<rect opacity='»0,5'/>", "`opacity`"),
        ("<rect fill-rule='»even-odd'/>", "`fill-rule` cannot be `even-odd`"),
        ("<rect filter='»glow(3)'/>", "`filter`"),
        ("<text font-size='»big'>a</text>", "`font-size`"),
    ] {
        assert_points(body, expected);
    }
}

#[test]
fn a_link_that_leads_nowhere() {
    for property in ["fill", "stroke", "clip-path", "mask", "filter", "marker-end"] {
        assert_points(&format!("<path {property}='»url(#gone)'/>"), "nothing has the id `gone`");
    }
    let broken = data_url("svg+xml", &svg("<rect fill='gren'/>"));
    for (body, expected) in [
        ("<use href='»#gone'/>", "nothing has the id `gone`"),
        ("<text><textPath href='»#gone'>a</textPath></text>", "nothing has the id `gone`"),
        ("<rect fill='»url(b.svg#g)'/>", "another file"),
        ("<g id='g'><use href='»#g'/></g>", "refers to itself"),
        ("<meshgradient id='g'/><rect fill='»url(#g)'/>", "<meshgradient>"),
        ("<linearGradient id='g'/><rect fill='»url(#g)'/>", "paints nothing"),
        ("<»image width='9' height='9'/>", "no `href`"),
        ("<image href='»gone.png'/>", "there is no file `art/gone.png`"),
        ("<image href='»data:image/png;base64,@@'/>", "damaged"),
        ("<image href='»data:image/png;base64,AAAA'/>", "cannot read the picture"),
        (
            "<filter id='f'><feImage href='»gone.png'/></filter><rect width='9' height='9' filter='url(#f)'/>",
            "no file",
        ),
        (&format!("<image href='»{broken}'/>"), "the colour `gren`"),
    ] {
        assert_points(body, expected);
    }
}

#[test]
fn what_usvg_would_leave_out() {
    for (body, expected) in [
        ("<»foreignObject><p>a</p></foreignObject>", "the text in <foreignObject>"),
        (
            "<switch><»foreignObject><p>a</p></foreignObject></switch>",
            "the text in <foreignObject>",
        ),
        (
            "<»foreignObject><div style='background: conic-gradient(red, blue)'/></foreignObject>",
            "<foreignObject>",
        ),
        (
            "<switch><foreignObject>A long label</foreignObject><text>»A lo...</text></switch>",
            "only the start",
        ),
        ("<»circel r='9'/>", "<circel>"),
        ("<text>a <»b>b</b></text>", "<b> cannot be printed within <text>"),
        (
            "<clipPath id='c'><»g><rect width='9'/></g></clipPath><rect clip-path='url(#c)'/>",
            "within <clipPath>",
        ),
        (
            "<filter id='f'><feBlend in2='»BackgroundImage'/></filter><rect filter='url(#f)'/>",
            "BackgroundImage",
        ),
        ("<rect style='clip-path: »circle(50%)'/>", "`clip-path: circle(50%)`"),
        ("<rect style='rotate: »45deg'/>", "`rotate: 45deg`"),
        ("<rect transform='scale(2)' style='transform-box: »fill-box'/>", "transform-box"),
        ("<text style='text-shadow: »1px 1px red'>a</text>", "text-shadow"),
        ("<text style='inline-size: »50px'>a b</text>", "wraps by itself"),
        ("<style>»g ~ rect { fill: red }</style><rect/>", "`g ~ rect` is not supported"),
        ("<style>@media »(min-width: 9px) { rect { fill: red } }</style><rect/>", "min-width"),
        ("<style>»@import 'theme.css';</style>", "another file"),
        ("<rect>»</circle>", "cannot read the SVG"),
    ] {
        assert_points(body, expected);
    }
}

#[test]
fn text_that_no_font_can_set() {
    for (body, expected) in [
        ("<text>a</text><text font-family='»No Such 3'>a</text>", "there is no font `No Such 3`"),
        ("<text>a</text><text>b »𓀀</text>", "no font has the character"),
        (
            "<style>@font-face { font-family: 'Hand'; src: url(data:,) }</style><text font-family='»Hand, serif'>a</text>",
            "`Hand`",
        ),
    ] {
        assert_points(body, expected);
    }
}

#[test]
fn an_error_in_a_linked_svg_points_into_that() {
    framed("a.svg", &svg("<image href='b.svg'/>"), "")
        .with("art/b.svg", svg("\n\n<rect fill='gren'/>"))
        .fails_with(&["--> art/b.svg:3", "3 | <rect fill='gren'/>"]);
}

#[test]
fn variables_that_double_without_end_are_an_error() {
    let doubling: String =
        (0..60).map(|n| format!("--v{}: var(--v{n}) var(--v{n});", n + 1)).collect();
    framed("a.svg", &svg(&format!("<rect style='--v0: a; {doubling} fill: var(--v60)'/>")), "")
        .fails_with(&["has no value"]);
}
