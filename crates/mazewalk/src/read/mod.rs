//! From bytes to [`Sheet`]s: one file for each form, and one line for it in the table below.

mod clean;
mod colour;
mod encoded;
mod lines;
mod prefixes;
mod reader;
mod sheet;
mod source;
#[cfg(test)]
mod tests;
mod walled;

#[cfg(any(feature = "programs", feature = "pictures"))]
pub(crate) use clean::begins_binary;
pub(crate) use reader::{Content, forms, read};
use reader::{Reader, Reads, refuse_symbol};
#[cfg(feature = "programs")]
pub(crate) use reader::{is_picture, no_members, read_bytes, read_member};
pub(crate) use sheet::{Base, Breaks, MAX_VALUES, Sheet};
pub use source::Source;

macro_rules! readers {
    ($($(#[$only:meta])* $module:ident,)*) => {
        $($(#[$only])* pub(crate) mod $module;)*
        const READERS: &[Reader] = &[$($(#[$only])* $module::READER),*];
    };
}

// Each is a module with a `READER`. The most particular form comes first; any text at all can be read as rows.
readers! {
    array,
    stream,
    stream_bytes,
    #[cfg(feature = "pictures")]
    picture,
    micromouse,
    program,
    raw,
    movingai,
    cell_objects,
    code,
    drawing,
    layout,
    listing,
    hex,
    base64,
    boxes,
    panels,
    literal,
    numbers,
    rows,
}
