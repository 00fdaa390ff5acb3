//! A damaged program gives finds or an error: never a panic or a hang. Seed it with small programs.

#![no_main]

use mazewalk::{Maze, Options, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with("timeout", 0.01).expect("the option exists");
    let _ = Maze::scan(&Source::bytes(bytes), &options);
});
