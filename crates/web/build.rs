fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        // As much as the engine's threads have in the program.
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 32 << 20);
    }
    println!("cargo::rerun-if-changed=build.rs");
}
