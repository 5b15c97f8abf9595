//! Links the binary so that it starts sooner on Linux, where a hook spends most of its time in page faults.

use std::env;
use std::path::Path;
use std::process::Command;

/// Puts the functions that every commit runs side by side. `benches/start_up.py` writes it.
const ORDER_FILE: &str = "start-up.ld";
/// At a fixed address, the loader has no pointers to rewrite.
const FIXED_ADDRESS: &str = "-no-pie";

fn main() {
    println!("cargo::rerun-if-changed={ORDER_FILE}");
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !variable("TARGET").ends_with("-linux-gnu") || is_static {
        return;
    }
    let order = format!("-T{}/{ORDER_FILE}", variable("CARGO_MANIFEST_DIR"));
    for argument in [FIXED_ADDRESS, &order] {
        if linker_takes(argument) {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// Not every linker does; gold and mold refuse the order file.
fn linker_takes(argument: &str) -> bool {
    let folder = variable("OUT_DIR");
    let source = Path::new(&folder).join("empty.rs");
    std::fs::write(&source, "fn main() {}").expect("cargo's folder should be writable");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg(format!("-Clink-arg={argument}"));
    rustc.args(["--out-dir", &folder, "--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    rustc.output().is_ok_and(|output| output.status.success())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
