//! Ends with next to nothing between them need no search.
//!
//! A walk that always takes the first open move towards the goal, and arrives, is as short as any can be, and passed over
//! only walls and detours. So it is the first shortest route. If the walk that takes the last such move arrives too, the
//! two are the same just when no step had a choice.

use super::{Plain, beside};
use crate::grid::Pos;
use crate::search::Best;

/// `None` unless both walks arrive.
pub(super) fn shortest(maze: &Plain) -> Option<Best> {
    let walk = |order: [u8; 4]| {
        let (mut pos, mut moves) = (maze.start, Vec::new());
        while pos != maze.goal {
            let is_nearer = |&(_, next): &(u8, Pos)| {
                maze.open.shape().contains(next)
                    && next.distance(maze.goal) < pos.distance(maze.goal)
                    && maze.open.get(next)
            };
            let mv;
            (mv, pos) =
                order.into_iter().map(|mv| (mv, beside(pos, maze.sides[usize::from(mv)].delta()))).find(is_nearer)?;
            moves.push(mv);
        }
        Some(moves)
    };
    let (moves, last) = (walk([0, 1, 2, 3])?, walk([3, 2, 1, 0])?);
    Some(Best { unique: Some(moves == last), moves })
}
