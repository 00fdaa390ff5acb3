//! Listing every route of a maze against the reference, where corridors are contracted and endings are reused.

use std::fmt::Write;

use mazewalk::search::reference::{Backtracker, Event};
use mazewalk::{Limits, Maze, Options, Puzzle, Selection, Source};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

type Move = (char, isize, isize);

const SIDES: [Move; 4] = [('w', -1, 0), ('s', 1, 0), ('a', 0, -1), ('d', 0, 1)];

/// A map with arrows and any number of goals, with none of the library's rules behind it.
struct Map {
    rows: Vec<Vec<u8>>,
    start: (usize, usize),
    order: [Move; 4],
    wraps: bool,
}

impl Puzzle for Map {
    type State = (usize, usize);
    type Move = Move;

    fn start(&self) -> Self::State {
        self.start
    }

    fn moves(&self) -> &[Move] {
        &self.order
    }

    fn step(&self, &(row, col): &Self::State, &(key, down, right): &Move) -> Option<Self::State> {
        let arrow = b"^v<>".iter().position(|&arrow| arrow == self.rows[row][col]);
        let shift = |at: usize, by: isize, size: usize| match self.wraps {
            true => (at + size).checked_add_signed(by).map(|to| to % size),
            false => at.checked_add_signed(by).filter(|&to| to < size),
        };
        let (row, col) = (shift(row, down, self.rows.len())?, shift(col, right, self.rows[0].len())?);
        (self.rows[row][col] != b'#' && arrow.is_none_or(|side| SIDES[side].0 == key)).then_some((row, col))
    }

    fn is_goal(&self, &(row, col): &Self::State) -> bool {
        self.rows[row][col] == b'G'
    }
}

impl Map {
    /// Puts a start and some goals anywhere on these rows.
    fn new(mut rows: Vec<Vec<u8>>, goals: usize, wraps: bool, random: &mut ChaCha8Rng) -> Self {
        let mut cells: Vec<_> = (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |col| (row, col))).collect();
        cells.shuffle(random);
        cells[1..=goals].iter().for_each(|&(row, col)| rows[row][col] = b'G');
        let (start, mut order) = (cells[0], SIDES);
        rows[start.0][start.1] = b'S';
        order.shuffle(random);
        Self { rows, start, order, wraps }
    }

    fn text(&self) -> String {
        self.rows.iter().flat_map(|row| row.iter().chain(b"\n")).map(|&cell| char::from(cell)).collect()
    }

    fn load(&self, format: &str) -> mazewalk::Result<Maze> {
        let text = self.text();
        let options = Options::new()
            .with("from", "rows")?
            .with("width", self.rows[0].len())?
            .with("height", self.rows.len())?
            .with("wall", '#')?
            .with("start", 'S')?
            .with("goal", 'G')?
            .with("arrows", text.contains(['^', 'v', '<', '>']))?
            .with("order", String::from_iter(self.order.map(|mv| mv.0)))?
            .with("format", format)?;
        Maze::load(&Source::bytes(text), &if self.wraps { options.with("edge", "wrap")? } else { options })
    }

    /// Compares up to `most` routes, and returns how many there were.
    fn agrees(&self, most: usize, random: &mut ChaCha8Rng) -> mazewalk::Result<usize> {
        let (mut search, mut expected) = (Backtracker::new(self), Vec::new());
        while expected.len() < most
            && let Some(event) = search.next()
        {
            if event == Event::Goal {
                expected.push(search.route().into_iter().map(|mv| self.order[mv].0).collect::<String>());
            }
        }
        let (bare, numbered) = (self.load("{moves}")?, self.load("{n} {moves}")?);
        // With little memory, the endings are forgotten again and again.
        let little = Limits::default().max_memory(1024 * self.text().len() + 4096);
        for limits in [Limits::default(), little] {
            for (maze, numbers) in [(&bare, false), (&numbered, true)] {
                let taken = random.random_range(0..=expected.len().min(200));
                let end = if random.random() { most } else { random.random_range(taken..=expected.len()) };
                let mut routes = maze.routes(Selection::All, &limits)?;
                let first = routes.by_ref().take(taken).map(|route| Ok(route?.moves()));
                assert_eq!(first.collect::<mazewalk::Result<Vec<_>>>()?, expected[..taken], "\n{}", self.text());
                let (mut wanted, mut written) = (String::new(), Vec::new());
                for (at, route) in expected.iter().enumerate().take(end).skip(taken) {
                    if numbers { writeln!(wanted, "{} {route}", at + 1) } else { writeln!(wanted, "{route}") }.unwrap();
                }
                let count = routes.write_to(&mut written, Some((end - taken) as u64))?;
                assert!(written == wanted.as_bytes(), "routes {taken} to {end} of\n{}", self.text());
                assert_eq!(count, wanted.lines().count() as u64);
            }
        }
        Ok(expected.len())
    }
}

#[test]
fn rooms_with_arrows_goals_and_wrapping() -> mazewalk::Result<()> {
    let (random, mut routes) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    for case in 0..600 {
        let kinds = [&b"......#"[..], b"..#", b"............###^v<>"][case % 3];
        let wraps = case % 4 == 0;
        let side = if wraps { 4 } else { 6 };
        let (height, width) = (random.random_range(2..side), random.random_range(2..=side));
        let rows = (0..height).map(|_| (0..width).map(|_| *kinds.choose(random).unwrap()).collect()).collect();
        routes += Map::new(rows, random.random_range(1..=2), wraps, random).agrees(5000, random)?;
    }
    assert!(routes > 20_000, "only {routes} routes were compared");
    Ok(())
}

/// One-way rungs keep the reference quick, while the junctions pass each size of set and then the largest.
#[test]
fn ladders_of_many_junctions() -> mazewalk::Result<()> {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for rungs in [30, 31, 32, 33, 34, 63, 64, 65, 66, 150, 255, 256, 257, 258, 300] {
        let line = |part: &[u8]| part.iter().copied().cycle().take(2 * rungs - 1).collect::<Vec<_>>();
        let mut rows = vec![line(b".>"), line(b".#"), line(b".>")];
        (rows[0][0], rows[2][2 * rungs - 2]) = (b'S', b'G');
        let mut map = Map { rows, start: (0, 0), order: SIDES, wraps: false };
        map.order.shuffle(random);
        assert_eq!(map.agrees(1500, random)?, 1500);
    }
    Ok(())
}
