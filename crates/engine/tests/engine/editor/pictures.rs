//! Pictures: their keys, their freshness, and how many are kept.

use std::collections::HashMap;
use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::{Sitting, pieces};
use crate::support::{Project, SPELLS, assert_has};

fn png(side: u32, color: [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(side, side, Rgb(color)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// All that an answer names.
fn pictures(answer: &Value) -> Vec<&Value> {
    match answer {
        Value::Object(object) if object.contains_key("key") => vec![answer],
        Value::Object(object) => object.values().flat_map(pictures).collect(),
        Value::Array(items) => items.iter().flat_map(pictures).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_key_always_means_the_same_picture() {
    let game = format!(
        "print.revision = ''\n{SPELLS}\n[[standee]]\nid = 's'\nbase = 10\npiece = [{{ icon = 'a.png' }}]"
    );
    let mut sitting = Sitting::at(Project::new(&game).with("a.png", png(600, [200, 0, 0])));
    let mut known: HashMap<String, String> = HashMap::new();
    let mut count_new = |sitting: &mut Sitting| {
        let (answers, before) =
            (json!([sitting.view(), sitting.ask("sheets", json!({}))]), known.len());
        for picture in pictures(&answers) {
            let svg = sitting.svg(picture);
            assert!(!svg.contains("<text") && !svg.contains("a.png"));
            assert!(*known.entry(picture["key"].to_string()).or_insert_with(|| svg.clone()) == svg);
        }
        known.len() - before
    };
    assert_eq!(count_new(&mut sitting), 7);
    for (old, new) in [
        ("base = 10", "base = 12"),
        ("revision = ''", "revision = 'v1'"),
        ("'v1'", "'v2'"),
        ("[vars]", "game.title = 'Footer'\n[vars]"),
        ("[vars]", "print.guides = 'corners'\n[vars]"),
        ("[vars]", "print.save_ink = true\n[vars]"),
    ] {
        sitting.change(old, new);
        assert!(count_new(&mut sitting) > 0, "{new}");
    }
    sitting.project.write("a.png", png(600, [0, 0, 200]));
    assert_eq!(count_new(&mut sitting), 2);
    sitting.restart();
    assert_eq!(count_new(&mut sitting), 0);
}

#[test]
fn a_font_that_is_replaced_shows_at_once() {
    let mut sitting =
        Sitting::at(Project::card("name = 'A'").with("fonts/own.ttf", cropmark_fonts::FONTS[0]));
    assert_eq!(sitting.view()["problems"], json!([]));
    sitting.project.write("fonts/own.ttf", vec![0; cropmark_fonts::FONTS[0].len()]);
    assert_has(&sitting.view()["problems"].to_string(), &["own.ttf` is damaged"]);
}

#[test]
fn a_large_photo_is_reduced_for_the_screen_and_not_for_the_pdf() {
    let mut sitting = Sitting::at(Project::templated(
        "box.a = { art = '{{ icon }}', width = 9, height = 9 }",
        "icon = 'a.png'",
    ));
    let mut noise = Cursor::new(Vec::new());
    let pixel = |x: u32, y: u32| Rgb([0; 3].map(|_| ((x * 7919 + y * y * 31) % 251) as u8));
    RgbImage::from_fn(900, 900, pixel).write_to(&mut noise, ImageFormat::Png).unwrap();
    sitting.project.write("a.png", noise.get_ref());
    let view = sitting.view();
    assert!(sitting.svg(&pieces(&view)[0]["front"][0]).len() < 200_000);
    let made = sitting.ask("make", json!({}));
    let pdf = sitting.editor.download(made["ticket"].as_str().unwrap(), "card-stock.pdf").unwrap();
    assert!(pdf.bytes == sitting.project.built(&[]).files[0].bytes);
}

#[test]
fn few_pictures_outlive_a_long_run_of_edits() {
    let project = Project::templated("box.a.text = '{{ text }}'", "name = 'A'\ntext = 'take 0'");
    let mut sitting = Sitting::at(project);
    let mut keys = vec![pieces(&sitting.view())[0]["front"][0]["key"].clone()];
    for edit in 1..=100 {
        sitting.change(&format!("take {}", edit - 1), &format!("take {edit}"));
        keys.push(sitting.piece("d", 0)["front"]["pictures"][0]["key"].clone());
        if edit % 10 == 0 {
            sitting.view();
        }
    }
    let is_kept = |edit: &usize| sitting.editor.picture(keys[*edit].as_str().unwrap()).is_some();
    assert_eq!(
        Vec::from_iter((0..=100).filter(is_kept)),
        Vec::from_iter([0].into_iter().chain(85..=100))
    );
}
