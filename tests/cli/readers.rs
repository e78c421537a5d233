//! Every example, in other people's readers and in our own PNG export.

use std::process::Command;

use image::{RgbImage, imageops};

use crate::support::Project;

/// Pixels per mm. It is even, so that a piece that starts at half a mm starts on a whole pixel.
const SCALE: f64 = 6.0;
/// Pictures are compared in squares of this many pixels, since readers smooth edges differently.
const SQUARE: u32 = 12;
/// Of 255: how far the mean colour of any one square may be off, and how far they may be on average.
const TOLERANCE: (f64, f64) = (48.0, 4.0);

fn run(project: &Project, command: &str) {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap())
        .args(words)
        .current_dir(project.path("out"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
}

/// The largest and the mean difference, leaving out the squares on which `b` is not opaque.
fn difference(a: &RgbImage, b: &image::RgbaImage) -> (f64, f64) {
    let mut all = Vec::new();
    // The outermost squares have the cut line, which pictures lack.
    for (x, y) in (1..a.width() / SQUARE - 1)
        .flat_map(|x| (1..a.height() / SQUARE - 1).map(move |y| (x * SQUARE, y * SQUARE)))
    {
        let pixels = || (0..SQUARE * SQUARE).map(|i| (x + i % SQUARE, y + i / SQUARE));
        if pixels().all(|at| b[at][3] == 255) {
            let off = |channel: usize| {
                pixels()
                    .map(|at| f64::from(a[at][channel]) - f64::from(b[at][channel]))
                    .sum::<f64>()
                    .abs()
            };
            all.push(off(0).max(off(1)).max(off(2)) / f64::from(SQUARE * SQUARE));
        }
    }
    (all.iter().copied().fold(0.0, f64::max), all.iter().sum::<f64>() / all.len() as f64)
}

fn assert_looks_the_same_everywhere(game: &str) {
    let project = Project::copy_of(game);
    let kit = project.build_with(&["--guides", "none"]);
    let dpi = SCALE * 25.4;
    project.ok(&["export", "png", "--dpi", &format!("{:.0}", dpi * 2.0), "--backs", "none"]);
    let exported: serde_json::Value =
        serde_json::from_slice(&project.read("out/png/png-manifest.json")).unwrap();
    let (mut compared, mut worst) = (std::collections::BTreeSet::new(), (0.0f64, 0.0f64));
    for file in &kit.files {
        run(&project, &format!("qpdf --check {}", file.path));
        for (number, page) in (1..).zip(&file.pages) {
            run(
                &project,
                &format!(
                    "pdftoppm -r {dpi} -f {number} -l {number} -singlefile -png {} poppler",
                    file.path
                ),
            );
            run(&project, &format!("mutool draw -q -r {dpi} -o mupdf.png {} {number}", file.path));
            let open = |name: &str| image::open(project.path(&format!("out/{name}"))).unwrap();
            let (poppler, mupdf) =
                (open("poppler.png").into_rgb8(), open("mupdf.png").into_rgba8());
            let mut check = |what: &str, (most, mean): (f64, f64)| {
                worst = (worst.0.max(most), worst.1.max(mean));
                assert!(
                    most <= TOLERANCE.0 && mean <= TOLERANCE.1,
                    "{game}, {} page {number}, {what}: {most} {mean}",
                    file.path
                );
            };
            check("MuPDF", difference(&poppler, &mupdf));
            for piece in page
                .pieces
                .iter()
                .filter(|piece| piece.rotation == 0 && piece.tile.is_none() && piece.page.is_none())
            {
                let mut pictures = exported["files"].as_array().unwrap().iter().filter(|entry| {
                    entry["component"] == piece.component && entry["id"] == piece.id
                });
                let (picture, namesake) = (pictures.next().unwrap(), pictures.next());
                if namesake.is_none() && compared.insert(picture["path"].to_string()) {
                    let [x, y, width, height] = [piece.x, piece.y, piece.width, piece.height]
                        .map(|mm| (mm * SCALE).round() as u32);
                    let ours =
                        open(&format!("png/{}", picture["path"].as_str().unwrap())).into_rgba8();
                    let ours = imageops::thumbnail(&ours, width, height);
                    check(
                        &piece.id,
                        difference(
                            &imageops::crop_imm(&poppler, x, y, width, height).to_image(),
                            &ours,
                        ),
                    );
                }
            }
        }
    }
    println!("{game}: {} pieces, {worst:?}", compared.len());
    assert!(compared.len() > 5);
}

#[test]
#[ignore = "needs poppler, MuPDF and qpdf"]
fn the_two_games_look_the_same_in_every_reader() {
    [".", "games/voyage"].into_iter().for_each(assert_looks_the_same_everywhere);
}

#[test]
#[ignore = "needs poppler, MuPDF and qpdf"]
fn the_gallery_looks_the_same_in_every_reader() {
    ["games/classic", "games/duel", "games/frontier", "games/lantern"]
        .into_iter()
        .for_each(assert_looks_the_same_everywhere);
}
