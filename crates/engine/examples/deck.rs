//! Builds a deck from memory, and saves its PDF: `cargo run -p cropmark-engine --example deck`.

use std::error::Error;

use cropmark_engine::{Memory, Options, build};

const GAME: &str = r#"
vars.damage = 2

[[deck]]
id = "spells"
source = "spells.csv"
"#;

const SPELLS: &str = "name,count,type,cost,icon,text
Spark,6,attack,1,⚡,Deal {{ damage }} damage.
Ward,3,defence,2,🛡️,Prevent {{ damage + 1 }} damage.";

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = Memory::new(cropmark_fonts::FONTS);
    world.insert("cards.toml", GAME);
    world.insert("spells.csv", SPELLS);
    let built = build(&world, &Options::default().with("set", "damage=3")?)?;
    eprint!("{}", built.warnings);
    let path = std::env::temp_dir().join(&built.files[0].name);
    std::fs::write(&path, &built.files[0].bytes)?;
    println!("Wrote {}", path.display());
    Ok(())
}
