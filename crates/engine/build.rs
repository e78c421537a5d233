//! Lists the built-in templates, and gives this engine a name that changes with its source, since
//! another may draw a piece otherwise.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (mut hasher, mut builtins) = (DefaultHasher::new(), String::new());
    hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
    for folder in ["src", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
        for path in sources(Path::new(folder))? {
            let text = fs::read_to_string(&path)?.replace('\r', "");
            hasher.write(text.as_bytes());
            if let Ok(name) = path.strip_prefix("templates") {
                builtins +=
                    &format!("({:?}, {text:?}),", name.to_string_lossy().replace('\\', "/"));
            }
        }
    }
    println!("cargo::rustc-env=CROPMARK_ENGINE={:x}", hasher.finish());
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("builtin.rs"), format!("&[{builtins}]"))
}

fn sources(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.sort();
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(sources(&path)?);
        } else if path
            .extension()
            .is_some_and(|end| ["rs", "toml", "svg"].iter().any(|own| end == *own))
        {
            files.push(path);
        }
    }
    Ok(files)
}
