//! `completions`: a shell's script for completing commands and options.

use std::io::Write;

use clap::{Arg, value_parser};
use clap_complete::Shell;
use mazewalk::Result;

use super::Command;
use crate::job::Job;
use crate::{Status, arguments};

pub(super) static COMMAND: Command = Command {
    name: "completions",
    about: "Print the completion script for a shell",
    examples: &[
        "bash > ~/.local/share/bash-completion/completions/mazewalk",
        "fish > ~/.config/fish/completions/mazewalk.fish",
    ],
    arguments: || vec![Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell")],
    takes: |_| false,
    run,
};

fn run(job: &mut Job) -> Result<Status> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    if let Some(&shell) = job.matches.get_one::<Shell>("SHELL") {
        clap_complete::generate(shell, &mut arguments::every_command(), "mazewalk", &mut script);
    }
    job.out.write_all(&script)?;
    Ok(Status::Found)
}
