//! Scratch projects, and the kits that they build.

pub mod geometry;
pub mod live;
pub mod pdf;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hayro::kurbo::Rect;
use serde::Deserialize;
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Project(TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn new(game: &str) -> Self {
        Self::empty().with("cards.toml", game)
    }

    /// A deck of one card, whose fields start on line 4.
    pub fn card(fields: &str) -> Self {
        Self::new(&format!("[[deck]]\nid = \"d\"\n[[deck.card]]\n{fields}\n"))
    }

    /// The same, drawn by `template`.
    pub fn templated(template: &str, fields: &str) -> Self {
        Self::card(fields).with("templates/card.toml", template)
    }

    /// A copy of one of the repository's games.
    pub fn copy_of(folder: &str) -> Self {
        let source = repository().join(folder);
        let project = Self::new(&fs::read_to_string(source.join("cards.toml")).unwrap());
        // The first game shares its folder with everything else.
        let own = if source == repository() { source.join("templates") } else { source.clone() };
        for entry in walkdir::WalkDir::new(own)
            .into_iter()
            .filter_entry(|entry| !["out", "builtin"].iter().any(|name| entry.file_name() == *name))
            .flatten()
        {
            if entry.path().is_file() {
                project.write(
                    entry.path().strip_prefix(&source).unwrap().to_str().unwrap(),
                    fs::read(entry.path()).unwrap(),
                );
            }
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replacen(old, new, 1));
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> =
            entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.retain(|name| ![".home", ".last-build"].contains(&name.as_str()));
        names.sort();
        names
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cropmark"));
        command.args(args).current_dir(self.0.path());
        // Keeps the note of an `--out` folder out of the real cache.
        command.env("HOME", self.path(".home")).env("XDG_CACHE_HOME", self.path(".home"));
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs a command that must succeed, and gives what it printed.
    pub fn ok(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!(run.status, 0, "{args:?}: {}", run.stderr);
        run.stdout
    }

    pub fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    pub fn commit(&self) {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Save"]] {
            assert!(
                Command::new("git")
                    .args(identity)
                    .args(args)
                    .current_dir(self.0.path())
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }

    pub fn build(&self) -> Kit {
        self.build_with(&[])
    }

    pub fn build_with(&self, flags: &[&str]) -> Kit {
        self.ok(&[&["build"], flags].concat());
        self.kit("out/manifest.json")
    }

    pub fn kit(&self, manifest: &str) -> Kit {
        let mut kit: Kit = serde_json::from_slice(&self.read(manifest)).unwrap();
        for file in &mut kit.files {
            file.bytes = fs::read(self.path(manifest).with_file_name(&file.path)).unwrap();
            let printed = pdf::read(&file.bytes);
            assert_eq!(printed.len(), file.pages.len());
            file.pages.iter_mut().zip(printed).for_each(|(page, printed)| page.printed = printed);
        }
        kit
    }

    /// Asserts that `build` and `check` both fail with all of `expected`, and write nothing.
    pub fn fails_with(&self, expected: &[&str]) -> String {
        let (build, check) = (self.run(&["build"]), self.run(&["check"]));
        assert_eq!((build.status, check.status), (1, 1), "{}", build.stderr);
        assert_eq!(build.stderr, check.stderr);
        assert_eq!(build.stdout, "");
        assert_has(&build.stderr, expected);
        assert_has(&build.stderr, &["help: "]);
        assert!(!self.path("out").exists());
        build.stderr
    }
}

#[track_caller]
pub fn assert_has(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 0.05, "{actual} is not {expected}");
}

pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[derive(Deserialize)]
pub struct Kit {
    pub files: Vec<File>,
}

#[derive(Deserialize)]
pub struct File {
    pub path: String,
    pub pages: Vec<Page>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

#[derive(Deserialize)]
pub struct Page {
    pub width: f64,
    pub height: f64,
    pub pieces: Vec<Piece>,
    #[serde(skip)]
    pub printed: pdf::Page,
}

#[derive(Deserialize, Debug)]
pub struct Piece {
    pub component: String,
    pub id: String,
    pub kind: String,
    pub side: String,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: u16,
    pub shape: String,
    pub page: Option<usize>,
    pub tile: Option<serde_json::Value>,
}

impl Piece {
    pub fn rect(&self) -> Rect {
        Rect::new(self.x, self.y, self.x + self.width, self.y + self.height)
    }
}

/// A piece, with the page that it is on.
#[derive(Clone, Copy)]
pub struct Placed<'k> {
    pub piece: &'k Piece,
    pub page: &'k Page,
    file: &'k File,
    index: usize,
}

impl Kit {
    pub fn placed(&self) -> Vec<Placed<'_>> {
        let pages = self.files.iter().flat_map(|file| {
            file.pages.iter().enumerate().map(move |(index, page)| (file, index, page))
        });
        pages
            .flat_map(|(file, index, page)| {
                page.pieces.iter().map(move |piece| Placed { piece, page, file, index })
            })
            .collect()
    }

    pub fn first(&self) -> Placed<'_> {
        self.placed()[0]
    }

    pub fn get(&self, id: &str) -> Placed<'_> {
        self.placed()
            .into_iter()
            .find(|placed| placed.piece.id == id)
            .unwrap_or_else(|| panic!("no piece {id}"))
    }

    pub fn count(&self, component: &str) -> usize {
        self.placed().iter().filter(|placed| placed.piece.component == component).count()
    }

    pub fn sheets(&self) -> Vec<usize> {
        self.files.iter().map(|file| file.pages.len()).collect()
    }
}

impl<'k> Placed<'k> {
    /// In the order in which they are drawn.
    pub fn glyphs(self) -> Vec<&'k pdf::Glyph> {
        self.page
            .printed
            .glyphs
            .iter()
            .filter(|glyph| self.piece.rect().contains(glyph.at))
            .collect()
    }

    pub fn glyph(self, text: &str) -> &'k pdf::Glyph {
        self.glyphs()
            .into_iter()
            .find(|glyph| glyph.text == text)
            .unwrap_or_else(|| panic!("no glyph {text}"))
    }

    pub fn lines(self) -> Vec<String> {
        let glyphs = self.glyphs();
        let lines = glyphs.chunk_by(|a, b| (a.at.y - b.at.y).abs() < 0.1);
        lines
            .map(|line| {
                line.iter().map(|glyph| glyph.text.as_str()).collect::<String>().trim().to_owned()
            })
            .collect()
    }

    /// All its text, without white space.
    pub fn text(self) -> String {
        squeezed(&self.lines().concat())
    }

    /// The colours at points given in mm from its top left corner.
    pub fn colors<const N: usize>(self, points: [(f64, f64); N]) -> [[u8; 3]; N] {
        let picture = pdf::render(&self.file.bytes, self.index);
        points.map(|(x, y)| picture(self.piece.x + x, self.piece.y + y))
    }

    /// The filled shapes on it that have this colour.
    pub fn fills(self, color: [u8; 3]) -> Vec<Rect> {
        let fills =
            self.page.printed.fills.iter().filter(|fill| {
                fill.color == color && self.piece.rect().contains(fill.bounds.center())
            });
        fills.map(|fill| fill.bounds - self.piece.rect().origin().to_vec2()).collect()
    }
}
