//! Holds the search by tiles to the general search, on maps of many tiles.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::field::Terrain;
use super::{Frame, shortest, tiles};
use crate::limits::Meter;
use crate::search::best;
use crate::search::plain::tests::told;
use crate::{Error, Limits};

#[test]
fn tiles_agree_with_the_general_search() {
    let (mut dice, meter) = (ChaCha8Rng::seed_from_u64(10), &mut Meter::new(&Limits::default()));
    let mut outcomes = [0; 3];
    for round in 0..900 {
        let [height, width] =
            [(); 2].map(|()| [1, 15, 16, 17, 32, 65, dice.random_range(2..80)][dice.random_range(0..7)]);
        let walls = [0.0, 0.1, 0.3, 0.38, 0.45][dice.random_range(0..5)];
        let mut symbol = |_| if dice.random_bool(walls) { b'#' } else { b"abcc"[dice.random_range(0..4)] };
        let mut bytes: Vec<u8> = (0..height * width).map(&mut symbol).collect();
        let ends: [[usize; 2]; 6] = std::array::from_fn(|_| [height, width].map(|size| dice.random_range(0..size)));
        // Every third map has several goals, and every tenth a price that is too high for tiles.
        let goals = if round % 3 == 0 { &ends[1..] } else { &ends[1..2] };
        bytes[ends[0][0] * width + ends[0][1]] = b'a';
        goals.iter().for_each(|[row, col]| bytes[row * width + col] = b'G');
        let highest = if round % 10 == 0 { 17 } else { [2, 9, 16][dice.random_range(0..3)] };
        let costs = [("a", dice.random_range(1..=highest)), ("b", dice.random_range(1..=highest)), ("G", highest)];
        let costs = costs.map(|(symbol, price)| format!("{symbol}={price}"));
        let more: Vec<_> = costs.iter().map(|cost| ("cost", &cost[..])).chain([("goal", "G")]).collect();
        let mut order = ["w", "a", "s", "d"];
        order.shuffle(&mut dice);
        let maze = told(&bytes, &[width, height], [&ends[0], &ends[1]], &order.concat(), &more);
        let (game, expected) = (maze.game(), best::first_cheapest(maze.game(), meter).unwrap());
        let frame = Frame::of(game).unwrap();
        let by_tiles = tiles::shortest(game, &Terrain::of(game, &frame).unwrap(), meter).unwrap();
        assert_eq!(by_tiles.as_ref(), (highest < 17).then_some(&expected), "round {round}");
        assert_eq!(shortest(game, meter).unwrap().as_ref(), Some(&expected), "round {round}");
        outcomes[expected.map_or(0, |best| 1 + usize::from(best.unique == Some(true)))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn a_long_corridor_is_handed_over_to_the_flood_of_bytes() {
    let (side, meter) = (201, &mut Meter::new(&Limits::default()));
    let is_open = |row: usize, col: usize| col.is_multiple_of(2) || row == (col / 2 + 1) % 2 * (side - 1);
    let bytes: Vec<u8> =
        (0..side * side).map(|at| if is_open(at / side, at % side) { b"ab"[at % 7 % 2] } else { b'#' }).collect();
    let maze = told(&bytes, &[side, side], [&[0, 0], &[side - 1, side - 1]], "wasd", &[("cost", "a=7")]);
    let (game, frame) = (maze.game(), Frame::of(maze.game()).unwrap());
    assert_eq!(tiles::shortest(game, &Terrain::of(game, &frame).unwrap(), meter).unwrap(), None);
    assert_eq!(shortest(game, meter).unwrap(), Some(best::first_cheapest(game, meter).unwrap()));
}

#[test]
fn limits_stop_the_search_by_tiles() {
    let maze = told(&[b'a'; 400 * 400], &[400, 400], [&[0, 0], &[399, 399]], "wasd", &[("cost", "a=9")]);
    assert_eq!(maze.solve(&Limits::default()).unwrap().unwrap().cost(), 9.0 * 798.0);
    for limits in [Limits::default().max_memory(10_000), Limits::default().timeout(std::time::Duration::ZERO)] {
        assert!(matches!(maze.solve(&limits), Err(Error::Stopped(_))));
    }
}
