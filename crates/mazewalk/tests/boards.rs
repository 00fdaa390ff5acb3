//! A maze's searches against the reference, on random boards, ends and orders.

mod common;

use common::{Expected, SELECTIONS, Walk, seeded};
use mazewalk::{Limits, Maze, Options, Pos, Puzzle, Route, Selection, Source, search};
use proptest::collection::vec;
use proptest::prelude::*;

/// A plain maze, with none of the library's rules behind it.
#[derive(Debug)]
struct Board {
    open: Vec<Vec<bool>>,
    start: Pos,
    goal: Pos,
    order: Vec<char>,
}

impl Puzzle for Board {
    type State = Pos;
    type Move = char;

    fn start(&self) -> Pos {
        self.start
    }

    fn moves(&self) -> &[char] {
        &self.order
    }

    fn step(&self, from: &Pos, key: &char) -> Option<Pos> {
        let (rows, cols) = match key {
            'w' => (-1, 0),
            's' => (1, 0),
            'a' => (0, -1),
            _ => (0, 1),
        };
        let (row, col) = (from.row.checked_add_signed(rows)?, from.col.checked_add_signed(cols)?);
        self.open.get(row)?.get(col)?.then(|| Pos::new(row, col))
    }

    fn is_goal(&self, pos: &Pos) -> bool {
        *pos == self.goal
    }
}

impl Board {
    fn load(&self) -> mazewalk::Result<Maze> {
        let line = |row: &Vec<bool>| row.iter().map(|&open| if open { '.' } else { '#' }).collect::<String>() + "\n";
        let place = |pos: Pos| format!("{},{}", pos.row, pos.col);
        let options = Options::new()
            .with("from", "rows")?
            .with("width", self.open[0].len())?
            .with("height", self.open.len())?
            .with("wall", '#')?
            .with("start", place(self.start))?
            .with("goal", place(self.goal))?
            .with("order", String::from_iter(&self.order))?;
        Maze::load(&Source::bytes(self.open.iter().map(line).collect::<String>()), &options)
    }
}

/// Boards of up to this size, with this share of their cells open.
fn boards(height: usize, width: usize, share: f64) -> impl Strategy<Value = Board> {
    let parts = (1..=height, 1..=width).prop_flat_map(move |(height, width)| {
        let pos = (0..height, 0..width).prop_map(|(row, col)| Pos::new(row, col));
        let order = Just(vec!['w', 'a', 's', 'd']).prop_shuffle();
        (vec(vec(proptest::bool::weighted(share), width), height), pos.clone(), pos, order)
    });
    parts.prop_map(|(mut open, start, goal, order)| {
        open[start.row][start.col] = true;
        open[goal.row][goal.col] = true;
        Board { open, start, goal, order }
    })
}

fn agrees(board: &Board) -> Result<(), TestCaseError> {
    let (maze, expected, limits) = (board.load()?, Expected::of(board), Limits::default());
    let found = |route: Route| (route.moves(), route.cells(), route.cost());
    let wanted = |walk: &Walk<Board>| (String::from_iter(&walk.moves), walk.states.clone(), walk.cost);
    let best = maze.solve(&limits)?;
    if let Some(route) = &best {
        prop_assert_eq!(route.is_unique(), Some(expected.routes(Selection::Shortest).len() == 1));
        prop_assert!(maze.check(&route.moves())?.is_accepted());
    }
    prop_assert_eq!(best.map(found), expected.shortest().map(wanted), "solve");
    prop_assert_eq!(maze.longest(&limits)?.map(found), expected.longest().map(wanted), "longest");
    let general = search::shortest(board, &limits)?.map(|route| route.moves);
    prop_assert_eq!(general.as_ref(), expected.shortest().map(|walk| &walk.moves), "the general search");
    for selection in SELECTIONS {
        let routes: Vec<_> = expected.routes(selection).into_iter().map(wanted).collect();
        let listed = maze.routes(selection, &limits)?.map(|route| route.map(found));
        prop_assert_eq!(&listed.collect::<Result<Vec<_>, _>>()?, &routes, "{:?}", selection);
        let count = maze.count(selection, &limits)?;
        prop_assert_eq!(count.to_u128(), Some(routes.len() as u128), "count of {:?}", selection);
        prop_assert_eq!(search::count(board, selection, &limits)?, count, "general count of {:?}", selection);
        for limit in [None, Some(2)] {
            let first = &routes[..routes.len().min(limit.unwrap_or(usize::MAX))];
            let mut text = Vec::new();
            let written = maze.routes(selection, &limits)?.write_to(&mut text, limit.map(|limit| limit as u64))?;
            prop_assert_eq!(written, first.len() as u64);
            prop_assert_eq!(
                String::from_utf8(text)?,
                first.iter().map(|(keys, ..)| keys.clone() + "\n").collect::<String>()
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn rooms(board in boards(4, 5, 0.9)) {
        agrees(&board)?;
    }

    #[test]
    fn scattered_walls(board in boards(6, 7, 0.7)) {
        agrees(&board)?;
    }

    #[test]
    fn narrow_passages(board in boards(10, 10, 0.55)) {
        agrees(&board)?;
    }
}

/// Plain backtracking never finishes here, and each goal needs a different branch to be cut off.
#[test]
fn improving_finishes_on_a_large_open_board() -> mazewalk::Result<()> {
    for (row, col) in [(54, 54), (0, 54), (54, 0), (1, 0), (1, 1), (27, 27), (53, 1), (2, 40)] {
        let (start, goal) = (Pos::new(0, 0), Pos::new(row, col));
        let board = Board { open: vec![vec![true; 55]; 55], start, goal, order: vec!['d', 's', 'a', 'w'] };
        let routes = board.load()?.routes(Selection::Improving, &Limits::default())?;
        let steps = routes.map(|route| Ok(route?.steps())).collect::<mazewalk::Result<Vec<_>>>()?;
        assert!(steps.is_sorted_by(|earlier, later| earlier > later), "to {row},{col}");
        assert_eq!(steps.last(), Some(&(row + col)), "to {row},{col}");
    }
    Ok(())
}
