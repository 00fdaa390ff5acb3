//! The `mazewalk` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    mazewalk_cli::run(std::env::args_os()).into()
}
