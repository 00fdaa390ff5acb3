//! The value of one number or string token.

use std::iter::Peekable;
use std::str::Chars;

use super::array::{Array, Value};
use super::declaration::word_of;

/// A whole number in any base, with any suffix. One of 64 bits keeps its bits.
#[inline]
pub(super) fn number(text: &str) -> Option<i64> {
    let (radix, start) = match text.as_bytes() {
        [digit] => return Some(i64::from(digit - b'0')),
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o' | b'O', ..] => (8, 2),
        bytes if bytes.contains(&b'.') => {
            let real: f64 = text.trim_end_matches(['f', 'F']).parse().ok()?;
            return (real.fract() == 0.0 && real < 1e15).then_some(real as i64);
        }
        [b'0', b'0'..=b'9', ..] => (8, 1),
        _ => (10, 0),
    };
    let (mut value, mut end) = (0_u64, start);
    for byte in text[start..].bytes() {
        match char::from(byte).to_digit(radix) {
            Some(digit) => value = value.checked_mul(radix.into())?.checked_add(digit.into())?,
            None if byte == b'_' => {}
            None => break,
        }
        end += 1;
    }
    let suffix = &text[end..];
    let known = suffix.bytes().all(|byte| b"uUlLnf".contains(&byte))
        || word_of(suffix.strip_prefix("u").filter(|rest| rest.starts_with('i')).unwrap_or(suffix)).is_some();
    (end > start && known).then_some(value as i64)
}

/// A string or character, given with its prefix and quotes.
pub(super) fn string(token: &str) -> Option<Value> {
    let (prefix, quoted) = token.split_at(token.find(['"', '\'', '`'])?);
    let triple = quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"));
    let fence = if triple && !prefix.ends_with('#') { 3 } else { 1 };
    let body = quoted.get(fence..quoted.len().checked_sub(fence + prefix.matches('#').count())?)?;
    let bytes = prefix.contains(['b', 'B']);
    if let [byte] = body.as_bytes() {
        return Some(Value::Char((*byte).into()));
    }
    if quoted.starts_with('`') && body.contains("${") {
        return None;
    }
    let body = if prefix == "R" { body.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) } else { None }
        .unwrap_or(body);
    let raw = prefix.contains(['r', 'R']) || (quoted.starts_with('`') && body.contains('\n'));
    let mut array = Array { quoted: true, text: !bytes, word: bytes.then_some(1), depth: 1, ..Array::default() };
    let mut chars = body.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' => {}
            '\\' if !raw && matches!(chars.peek(), Some('\r' | '\n')) => {
                chars.find(|&c| c == '\n');
                array.end_piece();
            }
            '\\' if !raw => array.values.push(escape(&mut chars)?.into()),
            _ => array.values.push(u32::from(c).into()),
        }
    }
    array.end_piece();
    Some(if array.values.len() == 1 { Value::Char(array.values.get(0)) } else { Value::Array(Box::new(array)) })
}

/// What follows a backslash. Before any other character it stands for itself, as in Python.
fn escape(chars: &mut Peekable<Chars>) -> Option<u32> {
    let digits = |chars: &mut Peekable<Chars>, radix: u32, most: usize| {
        let digits = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(radix))?.to_digit(radix));
        digits.take(most).reduce(|value, digit| value * radix + digit)
    };
    if chars.peek()?.is_digit(8) {
        return digits(chars, 8, 3);
    }
    match chars.next_if(|&c| "abefnrtvxuU\\'\"`?".contains(c)).unwrap_or('\\') {
        'x' => digits(chars, 16, 2),
        'u' if chars.next_if_eq(&'{').is_some() => digits(chars, 16, 6).filter(|_| chars.next() == Some('}')),
        'u' => digits(chars, 16, 4),
        'U' => digits(chars, 16, 8),
        'e' => Some(27),
        c => Some("abtnvfr".find(c).map_or(c.into(), |at| 7 + at as u32)),
    }
}
