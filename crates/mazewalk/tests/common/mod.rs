//! What the property tests share: a seeded configuration, and the answers that plain backtracking gives.

use mazewalk::search::reference::{Backtracker, Event};
use mazewalk::{Puzzle, Selection};
use proptest::test_runner::{Config, RngSeed};

pub const SELECTIONS: [Selection; 3] = [Selection::All, Selection::Improving, Selection::Shortest];

/// The same cases on every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0x6d61_7a65), failure_persistence: None, ..Config::default() }
}

/// A route as the reference search finds it.
pub struct Walk<P: Puzzle> {
    pub moves: Vec<P::Move>,
    pub states: Vec<P::State>,
    pub cost: f64,
}

/// Every route of a puzzle, in depth-first order. Each other answer is picked from these by its definition.
pub struct Expected<P: Puzzle>(Vec<Walk<P>>);

impl<P: Puzzle> Expected<P> {
    pub fn of(puzzle: &P) -> Self {
        let (mut search, mut walks) = (Backtracker::new(puzzle), Vec::new());
        while let Some(event) = search.next() {
            if event == Event::Goal {
                let moves: Vec<P::Move> = search.route().into_iter().map(|at| puzzle.moves()[at].clone()).collect();
                let states: Vec<P::State> = search.states().cloned().collect();
                let cost = moves.iter().zip(states.windows(2)).map(|(mv, pair)| puzzle.cost(&pair[0], mv, &pair[1]));
                walks.push(Walk { cost: cost.sum(), moves, states });
            }
        }
        Self(walks)
    }

    pub fn routes(&self, selection: Selection) -> Vec<&Walk<P>> {
        let least = self.0.iter().map(|walk| walk.cost).fold(f64::INFINITY, f64::min);
        let mut best = f64::INFINITY;
        let selected = |walk: &&Walk<P>| {
            let improves = walk.cost < best;
            best = best.min(walk.cost);
            match selection {
                Selection::Improving => improves,
                Selection::Shortest => walk.cost == least,
                _ => true,
            }
        };
        self.0.iter().filter(selected).collect()
    }

    pub fn shortest(&self) -> Option<&Walk<P>> {
        self.routes(Selection::Shortest).first().copied()
    }

    pub fn longest(&self) -> Option<&Walk<P>> {
        self.0.iter().reduce(|best, walk| if walk.cost > best.cost { walk } else { best })
    }
}
