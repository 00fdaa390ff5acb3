//! Routes as text: templates, digests and JSON.

mod fields;
mod template;

pub(crate) use fields::{Style, Subject};
