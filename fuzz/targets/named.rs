//! The same for each value of `--from`, which takes a reader past the checks that recognise its form.

#![no_main]

use mazewalk::{Maze, Options, Source};

const FORMS: [&str; 10] =
    ["rows", "values", "hex", "base64", "listing", "raw", "program", "drawing", "picture", "movingai"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::bytes(bytes);
    for form in FORMS {
        // The other target covers guessing. With the shape and legend given, the time goes to the readers.
        let told = [("from", form), ("timeout", "0.05"), ("width", "3"), ("height", "3"), ("wall", "1")];
        let options = told.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value));
        let _ = Maze::load_all(&source, &options.expect("the options exist"));
    }
});
