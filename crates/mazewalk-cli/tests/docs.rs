//! Runs the `console` blocks of the documentation, from the repository's root.

#[test]
fn the_documented_commands_print_what_is_shown() {
    // The directory is the whole process's, so this file has no other test.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).expect("the workspace exists");
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_mazewalk"));
    trycmd::TestCases::new().register_bin("mazewalk", program).case("README*.md").case("docs/*.md").run();
}
