//! Whatever is edited, `diff` lists exactly the pieces whose picture changes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::{Project, pdf};

/// Each «a¦b» is a choice that an edit may make anew.
const FILES: [(&str, &str); 9] = [
    (
        "cards.toml",
        r#"
game = { language = "«en¦zh»", font = "«Noto Sans¦Noto Sans SC»" }
print = { paper = "100x110mm", margin = 0 }
vars = { n = «1¦2¦1.0¦"1"», unused = «1¦2», order = «{ a = 1, b = 2 }¦{ b = 2, a = 1 }» }
colors = { t = "«red¦blue¦#f00»" }
icons = { i = { art = "«dot.svg¦twin.svg¦dot.png¦🐱»", tint = "«red¦green»" } }
keywords = { Fly = { color = "«red¦navy»" } }
[[deck]]
id = "d"
size = "28mm"
template = "own"
source = "rows.csv"
data_only = ["cost"]
card = [
  { id = "field", text = "«a¦b¦a<br>b¦a\nb¦<b>a</b>¦“é”¦“e\u0301”»", notes = "«x¦y»", cost = «1¦2» },
  { id = "variable", text = "{{ n }}{{ '!' if n is string }}", list = "{{ order }}" },
  { id = "words", text = "Fly <icon=i>", type = "t" },
  { id = "pictures", art = "«outer.svg¦dot.png¦dot.svg¦twin.svg»", list = «{ x = 1, y = 2 }¦{ y = 2, x = 1 }» },
  { id = "lettered", art = "lettered.svg" },
  { id = "totals", text = "{{ kit.d.sum('cost') }} {{ kit.e.pieces | map(attribute='v') | join }}" },
]
[[token]]
id = "e"
data_only = ["v"]
count = 0
piece = [{ v = 1 }, { v = 2 }, { v = «1¦2» }]
[[sheet]]
id = "rules"
size = "28mm"
stock = "card-stock"
markdown = "rules.md"
"#,
    ),
    (
        "templates/own.toml",
        r#"extends = "base"
defaults = { fixed = «{ p = 1, q = 2 }¦{ q = 2, p = 1 }» } # «one¦another»
box.art = { if = "art", art = "{{ art }}", height = «9¦11» }
box.keys = { for = "key in list", text = "{{ key }}{{ list[key] }}" }
box.fixed = { for = "key in fixed", if = "type", text = "{{ key }}" }
"#,
    ),
    (
        "templates/base.toml",
        r#"defaults = { text = "", art = "", type = "", list = [] }
face = { padding = «3¦3.5¦"3mm"», fill = "{{ color_of(type) | tint(0.8) if type else 'white' }}" }
box.id = { text = "{{ id }}", font_size = 6 }
box.text = { if = "text", text = "{{ text }}", italic = «false¦true» }
"#,
    ),
    ("rows.csv", "id,text\nrow,«a¦b¦\"a\"»\n"),
    ("rules.md", "«a¦*a*¦_a_¦b»«¦\n»"),
    (
        "dot.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'>«¦\n»<circle cx='1' cy='1' r='«1¦0.7»'/></svg>",
    ),
    (
        "twin.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><circle cx='1' cy='1' r='1'/></svg>",
    ),
    (
        "outer.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'><image width='2' height='2' href='«dot.svg¦dot.png»'/></svg>",
    ),
    (
        "lettered.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 40 20'><text y='15' font-size='14' font-family='Noto Sans'>«ab¦ba»</text></svg>",
    ),
];
/// The choices that are no text: the shape in `dot.png`, and the size of the project's font.
const BINARY_CHOICES: usize = 2;
const EDITS: usize = 90;

fn write(project: &Project, choices: &[usize]) {
    let mut choices = choices.iter().copied();
    for (name, text) in FILES {
        let part = |(index, part): (usize, &'static str)| {
            let ways: Vec<&str> = part.split('¦').collect();
            if index % 2 == 0 { part } else { ways[choices.next().unwrap() % ways.len()] }
        };
        project.write(name, text.split(['«', '»']).enumerate().map(part).collect::<String>());
    }
    let (dark, mut png) = (choices.next().unwrap() as u32 % 2, Cursor::new(Vec::new()));
    let picture =
        image::GrayImage::from_fn(80, 80, |x, _| [if x / 40 == dark { 0 } else { 255 }].into());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    project.write("dot.png", png.into_inner());

    let mut font = cropmark_fonts::FONTS[0].to_vec();
    let entry = font.windows(4).position(|tag| tag == b"head").unwrap();
    let units_per_em =
        u32::from_be_bytes(font[entry + 8..entry + 12].try_into().unwrap()) as usize + 18;
    font[units_per_em..][..2]
        .copy_from_slice(&[1000u16, 1200][choices.next().unwrap() % 2].to_be_bytes());
    project.write("fonts/own.ttf", font);
}

/// Each piece's pixels, as hayro draws them.
fn pictures(project: &Project) -> BTreeMap<String, Vec<[u8; 3]>> {
    let kit = project.build();
    assert_eq!(kit.sheets(), [1]);
    let color = pdf::render(&kit.files[0].bytes, 0);
    let pixels = |x: f64, y: f64| {
        let steps = || (10..150).map(|step| f64::from(step) * 0.176);
        steps()
            .flat_map(|down| steps().map(move |across| (x + across, y + down)))
            .map(|(x, y)| color(x, y))
            .collect()
    };
    kit.files[0].pages[0]
        .pieces
        .iter()
        .map(|piece| (piece.id.clone(), pixels(piece.x, piece.y)))
        .collect()
}

#[test]
fn diff_lists_a_piece_exactly_when_its_picture_changes() {
    let count =
        FILES.iter().map(|(_, text)| text.matches('«').count()).sum::<usize>() + BINARY_CHOICES;
    let mut runner =
        TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() });
    let order = Just(Vec::from_iter((0..count).cycle().take(EDITS))).prop_shuffle();
    let edits =
        (order, prop::collection::vec(0..2usize, EDITS)).new_tree(&mut runner).unwrap().current();
    let (project, mut choices, mut changed) = (Project::empty(), vec![0; count], 0);
    write(&project, &choices);
    let mut before = pictures(&project);
    for (choice, leap) in edits.0.into_iter().zip(edits.1) {
        project.print_files();
        choices[choice] += 1 + 4 * leap;
        write(&project, &choices);
        let (after, diff) = (pictures(&project), project.diff(&[]));
        let listed =
            diff["changes"].as_array().unwrap().iter().map(|change| change["id"].as_str().unwrap());
        let differing: BTreeSet<&str> =
            after.keys().filter(|id| after[*id] != before[*id]).map(String::as_str).collect();
        assert_eq!(
            BTreeSet::from_iter(listed),
            differing,
            "choice {choice} of {choices:?}: {diff:#}"
        );
        changed += usize::from(!differing.is_empty());
        before = after;
    }
    assert!((EDITS / 3..EDITS).contains(&changed), "{changed} edits changed a picture");
}
