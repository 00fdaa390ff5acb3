//! Whether the best reading of some data in a program is a maze at all.
//!
//! A paste is known to hold a maze, so its best reading is taken. Most tables in a program are none, and the best of
//! hundreds of readings of one can look a little like a maze, so the bar is high unless the code vouches for it.

use super::Interpretation;
use crate::error::counted;
use crate::read::Support;

/// What shows that a reading is a maze, if enough does.
pub(crate) fn proof(read: &Interpretation, support: Support) -> Option<Vec<String>> {
    let (m, shape) = (read.measures, read.board.shape);
    let (route, sides) = (m.route.unwrap_or(0), shape.height + shape.width);
    let is_sound = m.is_neat() && shape.height.min(shape.width) >= 5 && m.open * 10 <= m.cells * 8 && m.open >= 10;
    let winds = |turns: usize| m.turns >= turns && 3 * route >= sides;
    let is_closed = m.leaks == 0 && m.open * 4 >= m.cells;
    let is_thin = m.is_thin();
    let accepted = match support {
        Support::Told => true,
        Support::Walked => m.open >= 4 && m.open < m.cells && (m.route.is_some() || m.is_tidy()),
        Support::Keys => is_sound && winds(3) && (read.marked || is_thin || is_closed),
        Support::None if m.cells < 42 => false,
        Support::None if read.marked => {
            is_sound && winds(if is_thin && is_closed { 3 } else { 6 }) && (is_thin || is_closed) && !m.staircase
        }
        Support::None => is_sound && winds(8) && is_thin && m.cells >= 100 && route >= sides * 3 / 4 && !m.staircase,
    };
    let mut proof = Vec::new();
    proof.extend(
        m.route.map(|route| format!("a route of {} with {}", counted(route, "move"), counted(m.turns, "turn"))),
    );
    proof.extend(is_thin.then(|| "thin corridors in one piece".into()));
    proof.extend(is_closed.then(|| "a closed border".into()));
    proof.extend(read.marked.then(|| "both ends are known".into()));
    accepted.then_some(proof)
}
