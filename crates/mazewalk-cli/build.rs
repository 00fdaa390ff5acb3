//! Keeps rarely run code apart in the program.
//!
//! Linux maps code in large pieces, so where rare and common functions alternate, a run holds nearly all of both.
//! Parting them takes over 1 MiB off each run. Some linkers refuse the script, so only the default one is given it.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=rare.ld");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    let is_default_linker = setting("RUSTC_LINKER").is_empty() && !setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if setting("TARGET") == "x86_64-unknown-linux-gnu" && setting("PROFILE") == "release" && is_default_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/rare.ld", setting("CARGO_MANIFEST_DIR"));
    }
}
