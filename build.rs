//! Lists the files of the page, and of the games that the editor offers to start from.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

const GAMES: [&str; 4] = ["games/lantern", "games/duel", "games/frontier", "games/classic"];
const LEFT_OUT: [&str; 4] = ["out", "tests", "browser", "node_modules"];

fn main() -> io::Result<()> {
    let mut list = String::new();
    for folder in ["web"].into_iter().chain(GAMES) {
        println!("cargo::rerun-if-changed={folder}");
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !LEFT_OUT.contains(&&*name) && !name.starts_with('.') && name != "printed.lock"
        });
        for entry in entries {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.to_string_lossy().replace('\\', "/");
                // Not the whole path, which would be stale once the checkout has moved.
                let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {name:?})"#);
                list += &format!("({name:?}, include_bytes!({file})),");
            }
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join(Path::new("bundled.rs")), format!("&[{list}]"))
}
