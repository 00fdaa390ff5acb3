//! Any bytes, with no form named, give mazes or an error: never a panic or a hang.

#![no_main]

use mazewalk::{Maze, Options, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with("timeout", 0.05).expect("the option exists");
    let _ = Maze::load_all(&Source::bytes(bytes), &options);
});
