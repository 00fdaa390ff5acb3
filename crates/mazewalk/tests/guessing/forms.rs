//! A maze's cells in the forms that players copy.

use base64::Engine;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

/// Writes cells, given the width. `None` where the form cannot hold these symbols.
type Writer = fn(&[u8], usize, &mut ChaCha8Rng) -> Option<String>;

pub const FORMS: [(&str, Writer); 18] = [
    ("text rows", |cells, width, _| Some(lines(text(cells)?.as_bytes(), width, |_, row| text(row).unwrap()))),
    ("server output", |cells, width, _| {
        let rows = lines(text(cells)?.as_bytes(), width, |_, row| format!("\x1b[1m{}\x1b[0m\r", text(row).unwrap()));
        Some(format!("Welcome to round 3 of 20!\r\n{rows}Enter your moves: "))
    }),
    ("number rows", |cells, width, _| Some(lines(cells, width, |_, row| decimal(row, " ")))),
    ("one string", |cells, _, _| Some(format!("char *maze = \"{}\";\n", text(cells)?))),
    ("bare string", |cells, _, _| text(cells).filter(|text| !text.contains(' '))),
    ("nested list", |cells, width, _| {
        Some(format!("maze = [\n{}]\n", lines(cells, width, |at, row| format!("  [{}],  # {at}", decimal(row, ", ")))))
    }),
    ("flat C array", |cells, _, _| Some(c_array("int", cells))),
    ("32-bit cells as bytes", |cells, _, _| Some(c_array("unsigned char", &widened(cells, 4)))),
    ("hex", |cells, _, _| Some(hex::encode(cells))),
    ("spaced hex", |cells, _, _| Some(lines(cells, 16, |_, row| each(row, " ", |byte| format!("{byte:02X}"))))),
    ("base64", |cells, _, _| Some(base64::engine::general_purpose::STANDARD.encode(cells))),
    ("IDA dd", |cells, _, _| {
        let runs: Vec<&[u8]> = cells.chunk_by(|a, b| a == b).collect();
        let item = |run: &&[u8]| {
            if run.len() > 1 { format!("0{:X}h dup(0{:X}h)", run.len(), run[0]) } else { format!("0{:X}h", run[0]) }
        };
        let line = |at: &mut usize, runs: &[&[u8]]| {
            let line = format!(".data:{:08X}    dd {}\n", 0x40_3020 + 4 * *at, each(runs, ", ", item));
            *at += runs.concat().len();
            Some(line)
        };
        Some(runs.chunks(8).scan(0, line).collect())
    }),
    ("xxd", |cells, _, _| Some(xxd(cells))),
    ("gdb x/dw", |cells, _, _| {
        Some(lines(cells, 4, |at, row| format!("{:#x} <map+{}>:\t{}", 0x60_1060 + 4 * at, 4 * at, decimal(row, "\t"))))
    }),
    ("rows ending in NUL", |cells, width, _| Some(xxd(&padded(text(cells)?.as_bytes(), width, 1)))),
    ("padded rows", |cells, width, dice| Some(c_array("char", &padded(cells, width, dice.random_range(3..40))))),
    ("junk after", |cells, _, dice| Some(xxd(&[cells, &junk(dice)].concat()))),
    ("junk around", |cells, _, dice| Some(xxd(&[&junk(dice), cells, &junk(dice)].concat()))),
];

fn text(cells: &[u8]) -> Option<String> {
    cells.iter().map(|&byte| (32..127).contains(&byte).then_some(char::from(byte))).collect()
}

fn each<T>(items: &[T], between: &str, write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(between)
}

fn decimal(row: &[u8], between: &str) -> String {
    each(row, between, u8::to_string)
}

fn lines(cells: &[u8], len: usize, write: impl Fn(usize, &[u8]) -> String) -> String {
    cells.chunks(len).enumerate().map(|(line, row)| write(line * len, row) + "\n").collect()
}

fn c_array(element: &str, cells: &[u8]) -> String {
    let body = lines(cells, 10, |_, row| format!("  {},", each(row, ", ", |byte| format!("{byte:#04x}"))));
    format!("{element} data[{}] =\n{{\n{body}}};\n", cells.len())
}

fn xxd(bytes: &[u8]) -> String {
    lines(bytes, 16, |at, row| {
        let groups: Vec<String> = row.chunks(2).map(hex::encode).collect();
        format!(
            "{:08x}: {:39}  {}",
            0x2000 + at,
            groups.join(" "),
            each(row, "", |&byte| text(&[byte]).unwrap_or(".".into()))
        )
    })
}

fn widened(cells: &[u8], size: usize) -> Vec<u8> {
    padded(cells, 1, size - 1)
}

fn padded(cells: &[u8], width: usize, padding: usize) -> Vec<u8> {
    cells.chunks(width).flat_map(|row| [row, &vec![0; padding]].concat()).collect()
}

/// What lies beside an array in memory: noise, a message or a pointer, and zeros for alignment.
fn junk(dice: &mut ChaCha8Rng) -> Vec<u8> {
    let body = match dice.random_range(0..3) {
        0 => (0..dice.random_range(4..60)).map(|_| dice.random()).collect(),
        1 => b"Input your flag:\0%s\0Wrong, try again\0".to_vec(),
        _ => dice.random_range(0x5555_0000_0000..0x7fff_0000_0000_u64).to_le_bytes().to_vec(),
    };
    [vec![0; dice.random_range(0..8)], body, vec![0; dice.random_range(0..8)]].concat()
}
