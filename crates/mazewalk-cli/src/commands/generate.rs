//! `generate`.

use super::Command;

pub(super) static COMMAND: Command = Command {
    name: "generate",
    about: "",
    examples: &[],
    arguments: Vec::new,
    takes: |_| false,
    run: |_| Ok(crate::Status::Found),
};
