//! Hints and undo, held to `check` under each kind of rule.

use mazewalk::{Limits, Maze, Options, Source};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const YARD: &str = "S..a\n.#..\n....\n#A.T\n";

/// The fewest keys that `check` accepts after `typed`, trying all that begin legally.
fn fewest(maze: &Maze, typed: &str, most: usize) -> Option<usize> {
    let mut walks = vec![typed.to_owned()];
    (0..=most).find(|_| {
        walks.retain(|keys| maze.check(keys).unwrap().steps().all(|step| step.legal));
        let is_done = walks.iter().any(|keys| maze.check(keys).unwrap().is_accepted());
        walks = walks.iter().flat_map(|keys| maze.keys().map(move |key| format!("{keys}{key}"))).collect();
        is_done
    })
}

#[test]
fn hints_finish_any_walk_in_the_fewest_moves() {
    let (mut dice, limits) = (ChaCha8Rng::seed_from_u64(7), Limits::default());
    let rules =
        [("order", "s"), ("doors", "true"), ("via", "a"), ("slide", "true"), ("max-steps", "8"), ("cover", "true")];
    for (name, value) in rules {
        let options = Options::new().with("wall", '#').and_then(|options| options.with(name, value)).unwrap();
        let maze = Maze::load(&Source::bytes(YARD), &options).unwrap();
        for _ in 0..20 {
            let mut walk = maze.walk();
            for _ in 0..dice.random_range(0..9) {
                let (before, key) = (walk.moves(), *["w", "a", "s", "d"].choose(&mut dice).unwrap());
                let is_legal = maze.check(&(before.clone() + key)).unwrap().steps().all(|step| step.legal);
                assert_eq!(walk.press(key).is_ok(), is_legal, "{name}: {before} {key}");
                if is_legal && dice.random_bool(0.3) {
                    assert!(walk.undo() && walk.moves() == before);
                }
            }
            let (typed, made) = (walk.moves(), walk.steps());
            while let Some(key) = walk.hint(&limits).unwrap() {
                walk.press(&key).unwrap();
            }
            let taken = walk.route().ok().map(|route| route.steps() - made);
            assert_eq!(taken, fewest(&maze, &typed, 14), "{name}: {typed}");
        }
    }
}
