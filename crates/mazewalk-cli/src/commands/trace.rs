//! `trace`.

use super::Command;

pub(super) static COMMAND: Command = Command {
    name: "trace",
    about: "",
    examples: &[],
    arguments: Vec::new,
    takes: |_| false,
    run: |_| Ok(crate::Status::Found),
};
