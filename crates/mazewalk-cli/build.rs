//! Has a release build for Linux laid out as `layout.ld` says.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=layout.ld");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("PROFILE") != "release" {
        return Ok(());
    }
    // GNU ld and lld take the script. gold and mold refuse it, so an empty program is linked with it first.
    let (script, folder) = (format!("-T{}/layout.ld", setting("CARGO_MANIFEST_DIR")), setting("OUT_DIR"));
    std::fs::write(Path::new(&folder).join("empty.rs"), "fn main() {}")?;
    let trial = Command::new(setting("RUSTC"))
        .arg(Path::new(&folder).join("empty.rs"))
        .args(["--out-dir", &folder, "--target", &setting("TARGET"), &format!("-Clink-arg={script}")])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'))
        .output()?;
    if trial.status.success() {
        println!("cargo::rustc-link-arg-bins={script}");
    }
    Ok(())
}
