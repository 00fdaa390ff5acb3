//! Seeded square mazes inside a border, from the top-left inner corner to the bottom-right one.

use mazewalk::{Maze, Options, Source};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Cells row by row. The border keeps every neighbour of an open cell on the board.
pub struct Grid {
    pub side: usize,
    pub open: Vec<bool>,
}

impl Grid {
    fn of(side: usize, mut is_open: impl FnMut(usize, usize) -> bool) -> Self {
        let inside = |at: usize| (1..side - 1).contains(&at);
        let cells = (0..side * side).map(|cell| (cell / side, cell % side));
        Self { side, open: cells.map(|(row, col)| inside(row) && inside(col) && is_open(row, col)).collect() }
    }

    pub fn empty(side: usize) -> Self {
        Self::of(side, |_, _| true)
    }

    /// Walls at random, but for a clearing at each end.
    pub fn scattered(side: usize, walls: f64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        Self::of(side, |row, col| row + col < 12 || row + col > 2 * side - 14 || !random.random_bool(walls))
    }

    /// Corridors dug by a depth-first walk, with `loops` more doors opened afterwards. The side must be odd.
    pub fn backtracker(side: usize, mut loops: usize) -> Self {
        let (mut grid, inside) = (Self::of(side, |_, _| false), Self::empty(side));
        let (mut random, mut trail) = (ChaCha8Rng::seed_from_u64(1), vec![grid.start()]);
        grid.open[trail[0]] = true;
        while let Some(&room) = trail.last() {
            let doors: Vec<usize> = inside.neighbours(room).filter(|&door| !grid.open[2 * door - room]).collect();
            if let Some(&door) = doors.choose(&mut random) {
                (grid.open[door], grid.open[2 * door - room]) = (true, true);
                trail.push(2 * door - room);
            } else {
                trail.pop();
            }
        }
        while loops > 0 {
            // With an odd side, the doors are the cells with odd numbers.
            let door = random.random_range(0..side * side / 2) * 2 + 1;
            if inside.open[door] && !std::mem::replace(&mut grid.open[door], true) {
                loops -= 1;
            }
        }
        grid
    }

    pub fn start(&self) -> usize {
        self.side + 1
    }

    pub fn goal(&self) -> usize {
        self.side * (self.side - 1) - 2
    }

    /// The open cells to the right, below, to the left and above.
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        [cell + 1, cell + self.side, cell - 1, cell - self.side].into_iter().filter(|&next| self.open[next])
    }

    /// The keys that walk through these cells.
    pub fn keys(&self, cells: &[usize]) -> impl Iterator<Item = char> {
        cells.windows(2).map(|pair| match pair[1].wrapping_sub(pair[0]).cast_signed() {
            1 => 'R',
            -1 => 'L',
            2.. => 'D',
            _ => 'U',
        })
    }

    pub fn load(&self) -> mazewalk::Result<Maze> {
        let line = |row: &[bool]| row.iter().map(|&open| if open { '.' } else { '#' }).collect::<String>() + "\n";
        let options = Options::new()
            .with("wall", '#')?
            .with("start", "1,1")?
            .with("goal", format!("{0},{0}", self.side - 2))?
            .with("keys", "UDLR")?
            .with("order", "RDLU")?;
        Maze::load(&Source::bytes(self.open.chunks(self.side).map(line).collect::<String>()), &options)
    }
}
