//! Holds the eight-way search, with and without landmarks, to the general one.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Octile, Survey};
use crate::limits::Meter;
use crate::search::best;
use crate::{Limits, Maze, Options, Source};

fn random_map(dice: &mut ChaCha8Rng, most: usize) -> Maze {
    let (height, width) = (dice.random_range(1..most), dice.random_range(1..most));
    let walls = [0.0, 0.05, 0.2, 0.35, 0.5][dice.random_range(0..5)];
    let cells: Vec<u8> =
        (0..height * width).map(|cell| if cell > 0 && dice.random_bool(walls) { b'#' } else { b'.' }).collect();
    let mut order = ["w", "a", "s", "d", "7", "9", "1", "3"];
    order.shuffle(dice);
    let told = [
        ("from", "raw"),
        ("cell", "u8"),
        ("width", &width.to_string()),
        ("height", &height.to_string()),
        ("wall", "#"),
        ("start", "0,0"),
        ("goal", "0,0"),
        ("order", &order.concat()),
        ("diagonal", ["strict", "loose", "any"].choose(dice).unwrap()),
        ("diagonal-cost", ["1", "1.0001", "1.4142135623730951", "1.5", "1.9999", "2"].choose(dice).unwrap()),
    ];
    let options = told.into_iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value));
    Maze::load(&Source::bytes(cells), &options.unwrap()).unwrap()
}

#[test]
fn the_route_and_its_ties_are_those_of_the_general_search() {
    let (mut dice, mut meter) = (ChaCha8Rng::seed_from_u64(8), Meter::new(&Limits::default()));
    let mut outcomes = std::collections::BTreeSet::new();
    for round in 0..300 {
        let map = random_map(&mut dice, if round % 20 == 0 { 70 } else { 14 });
        let open: Vec<_> = map.board().open.members().map(|pos| map.shape().cell(pos)).collect();
        let surveys = [Survey::default(), Survey::for_queries(usize::MAX)];
        for _ in 0..6 {
            let [start, goal] = [(); 2].map(|()| *open.choose(&mut dice).unwrap());
            let game = map.game().between(start, vec![goal]).unwrap();
            let expected = best::shortest(&game, &mut meter).unwrap();
            for survey in &surveys {
                let found = Octile::of(&game).unwrap().shortest(survey, &mut meter).unwrap();
                assert_eq!(found, expected, "from {start} to {goal} with {}\n{map}", map.reading());
            }
            outcomes.insert(expected.map(|best| best.unique));
        }
    }
    assert_eq!(outcomes.len(), 3, "no route, one route and a tie all come up");
}
