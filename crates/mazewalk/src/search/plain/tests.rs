//! Holds each method to the general search.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::detours::{Outcome, Patience};
use super::rooms::{self, Lattice};
use super::{Plain, cells, direct, layers};
use crate::limits::Meter;
use crate::search::{Atlas, best};
use crate::{Error, Limits, Maze, Options, Pos, Source};

const ENDLESS: Patience = Patience { in_vain: usize::MAX, in_all: usize::MAX };

/// Scattered walls, and with `posts` a lattice too. The ends are two open cells, often at an edge of a word.
fn random_maze(dice: &mut ChaCha8Rng, height: usize, width: usize, posts: bool) -> Option<Maze> {
    let walls = [0.0, 0.02, 0.1, 0.2, 0.3, 0.4][dice.random_range(0..if width > 300 { 2 } else { 6 })];
    let (post, rooms_stay) = ((dice.random_range(0..2), dice.random_range(0..2)), posts && dice.random_bool(0.7));
    let mut is_wall = |row: usize, col: usize| match (row % 2 == post.0, col % 2 == post.1) {
        (true, true) if posts => true,
        (false, false) if rooms_stay => false,
        _ => dice.random_bool(walls),
    };
    let rows: Vec<Vec<bool>> = (0..height).map(|row| (0..width).map(|col| is_wall(row, col)).collect()).collect();
    let mut end = || {
        let col = dice.random_range(0..width);
        let col = [col, col, 0, width - 1, col & !63, col | 63, 4095, 4096][dice.random_range(0..8)].min(width - 1);
        Some((dice.random_range(0..height), col)).filter(|&(row, col)| !rows[row][col])
    };
    let [start, goal] = [end()?, end()?].map(<[usize; 2]>::from);
    let mut order = ["w", "a", "s", "d"];
    order.shuffle(dice);
    let bytes: Vec<u8> = rows.concat().into_iter().map(|wall| if wall { b'#' } else { b'.' }).collect();
    Some(told(&bytes, &[width, height], [&start, &goal], &order.concat(), &[]))
}

/// A maze of bytes with `#` for wall. `sizes` are its width, height and layers, as far as they are given.
pub(in crate::search) fn told(
    bytes: &[u8],
    sizes: &[usize],
    ends: [&[usize]; 2],
    order: &str,
    more: &[(&str, &str)],
) -> Maze {
    let [start, goal] = ends.map(|end| end.iter().map(usize::to_string).collect::<Vec<_>>().join(","));
    let named = [("from", "raw"), ("cell", "u8"), ("wall", "#"), ("start", &start), ("goal", &goal), ("order", order)];
    let sizes = ["width", "height", "layers"].into_iter().zip(sizes);
    let options = sizes.fold(Options::new(), |options, (name, size)| options.with(name, size).unwrap());
    let options = named.iter().chain(more).fold(options, |options, (name, value)| options.with(name, value).unwrap());
    Maze::load(&Source::bytes(bytes.to_vec()), &options).unwrap()
}

/// The cells that the start reaches, found one at a time.
fn reached(maze: &Maze) -> Vec<Pos> {
    let (mut found, mut stack) = (std::collections::BTreeSet::new(), vec![maze.start()]);
    while let Some(pos @ Pos { row, col, .. }) = stack.pop() {
        if maze.is_open(pos) && found.insert(pos) {
            let near = [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)];
            stack.extend(near.map(|(row, col)| Pos::new(row, col)));
        }
    }
    found.into_iter().collect()
}

#[test]
fn every_method_agrees_with_the_general_search() {
    let (mut dice, meter) = (ChaCha8Rng::seed_from_u64(6), &mut Meter::new(&Limits::default()));
    let (mut outcomes, mut lattices, mut directs) = ([0; 3], 0, [0; 2]);
    for round in 0..4000 {
        let (height, width) = match round % 40 {
            0..2 => (dice.random_range(1..7), [4095, 4096, 4097, 4200, 8200][dice.random_range(0..5)]),
            2..8 => (dice.random_range(1..30), [63, 64, 65, 127, 128, 129, 200][dice.random_range(0..7)]),
            8..10 => (dice.random_range(30..70), dice.random_range(1..140)),
            _ => (dice.random_range(1..12), dice.random_range(1..12)),
        };
        let Some(maze) = random_maze(&mut dice, height, width, round % 2 == 0) else { continue };
        let (plain, expected) = (Plain::of(maze.game()).unwrap(), best::first_cheapest(maze.game(), meter).unwrap());
        assert_eq!(plain.shortest(&Atlas::default(), meter).unwrap(), expected, "round {round}");
        assert!(plain.reach(&Atlas::default(), meter).unwrap().members().eq(reached(&maze)), "reach, round {round}");
        if plain.start == plain.goal {
            continue;
        }
        direct::shortest(&plain).into_iter().for_each(|best| directs[usize::from(best.unique == Some(true))] += 1);
        assert_eq!(cells::shortest(&plain, meter).unwrap(), expected, "cells, round {round}");
        let Outcome::Settled(found) = plain.by_detours(ENDLESS, meter).unwrap() else { panic!("gave up") };
        assert_eq!(found, expected, "detours, round {round}");
        if let Some(lattice) = Lattice::of(&plain) {
            assert_eq!(rooms::shortest(&plain, lattice, meter).unwrap(), expected, "rooms, round {round}");
            lattices += 1;
        }
        outcomes[expected.map_or(0, |best| 1 + usize::from(best.unique == Some(true)))] += 1;
    }
    assert!(lattices > 200 && outcomes.iter().all(|&count| count > 100), "{lattices} {outcomes:?}");
    assert!(directs.iter().all(|&count| count > 100), "{directs:?}");
}

#[test]
fn carved_mazes_with_some_walls_knocked_out_agree_with_the_general_search() {
    let (mut dice, meter) = (ChaCha8Rng::seed_from_u64(8), &mut Meter::new(&Limits::default()));
    let mut ties = 0;
    for round in 0..300 {
        let side = 2 * dice.random_range(3..45) + 1;
        let (mut bytes, mut stack) = (vec![b'#'; side * side], vec![side + 1]);
        while let Some(&room) = stack.last() {
            bytes[room] = b'.';
            let near = [room + 2, room + 2 * side, room - 2, room.wrapping_sub(2 * side)];
            let is_new = |&next: &usize| next / side % 2 == 1 && next % side % 2 == 1 && bytes.get(next) == Some(&b'#');
            match near.into_iter().filter(is_new).collect::<Vec<_>>().choose(&mut dice) {
                Some(&next) => (bytes[(room + next) / 2], _) = (b'.', stack.push(next)),
                None => _ = stack.pop(),
            }
        }
        (0..round % 30).for_each(|_| bytes[dice.random_range(0..side * side)] = b'.');
        let [start, goal] = [(); 2].map(|()| [(); 2].map(|()| dice.random_range(0..side - 1) | 1));
        let maze = told(&bytes, &[side, side], [&start, &goal], "dsaw", &[]);
        let (plain, expected) = (Plain::of(maze.game()).unwrap(), best::first_cheapest(maze.game(), meter).unwrap());
        assert_eq!(plain.shortest(&Atlas::default(), meter).unwrap(), expected, "round {round}");
        assert!(start == goal || cells::shortest(&plain, meter).unwrap() == expected, "cells, round {round}");
        ties += usize::from(expected.unwrap().unique == Some(false));
    }
    assert!(ties > 20, "{ties}");
}

#[test]
fn layers_agree_with_the_general_search() {
    let (mut dice, meter) = (ChaCha8Rng::seed_from_u64(9), &mut Meter::new(&Limits::default()));
    let mut outcomes = [0; 3];
    for round in 0..1500 {
        let width = [dice.random_range(1..9), [63, 64, 65, 130][dice.random_range(0..4)]][usize::from(round % 8 == 0)];
        let (sizes, walls) = ([dice.random_range(2..7), dice.random_range(1..9), width], dice.random_range(0.0..0.7));
        let mut bytes: Vec<u8> =
            (0..sizes.iter().product()).map(|_| b".#"[usize::from(dice.random_bool(walls))]).collect();
        let [start, goal] = [(); 2].map(|()| sizes.map(|size| dice.random_range(0..size)));
        [start, goal].into_iter().for_each(|[layer, row, col]| bytes[(layer * sizes[1] + row) * width + col] = b'.');
        let mut order = ["w", "a", "s", "d", "<", ">"];
        order.shuffle(&mut dice);
        let maze = told(&bytes, &[width, sizes[1], sizes[0]], [&start, &goal], &order.concat(), &[]);
        let expected = best::first_cheapest(maze.game(), meter).unwrap();
        assert_eq!(layers::shortest(maze.game(), meter).unwrap().as_ref(), Some(&expected), "round {round}");
        outcomes[expected.map_or(0, |best| 1 + usize::from(best.unique == Some(true)))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

/// One corridor that winds to and fro between walls two cells thick.
fn snake(side: usize) -> Maze {
    let is_open = |row: usize, col: usize| col.is_multiple_of(3) || row == (col / 3 + 1) % 2 * (side - 1);
    let line = |row| (0..side).map(move |col| if is_open(row, col) { b'.' } else { b'#' }).chain([b'\n']);
    Maze::load(&Source::bytes((0..side).flat_map(line).collect::<Vec<u8>>()), &Options::new()).unwrap()
}

#[test]
fn a_winding_maze_is_handed_over_to_the_search_by_cells() {
    let (maze, meter) = (snake(301), &mut Meter::new(&Limits::default()));
    let plain = Plain::of(maze.game()).unwrap();
    assert!(matches!(plain.by_detours(Patience::WHILE_GAINING, meter), Ok(Outcome::TooWinding)));
    assert_eq!(plain.shortest(&Atlas::default(), meter).unwrap(), best::first_cheapest(maze.game(), meter).unwrap());
}

#[test]
fn a_long_search_of_open_ground_is_settled_with_or_without_a_route() {
    let (mut dice, meter) = (ChaCha8Rng::seed_from_u64(7), &mut Meter::new(&Limits::default()));
    for gap in [0, 20] {
        // A wall parts the ends, which are far from its gap.
        let mut is_wall = |row, col| if row == 50 { col >= gap } else { col < 2990 && dice.random_bool(0.25) };
        let mut line = |row| (0..3000).map(|col| if is_wall(row, col) { '#' } else { '.' }).collect::<String>() + "\n";
        let options = Options::new().with("start", "0,2999").and_then(|options| options.with("goal", "99,2999"));
        let maze = Maze::load(&Source::bytes((0..100).map(&mut line).collect::<String>()), &options.unwrap()).unwrap();
        let (plain, expected) = (Plain::of(maze.game()).unwrap(), best::first_cheapest(maze.game(), meter).unwrap());
        let patience = Patience { in_all: 100_000, ..ENDLESS };
        assert!(matches!(plain.by_detours(patience, meter), Ok(Outcome::TooLong)));
        assert_eq!(expected.is_some(), gap > 0);
        let atlas = Atlas::default();
        assert_eq!(plain.shortest(&atlas, meter).unwrap(), expected);
        assert_eq!(atlas.island.get().is_some(), gap == 0);
        // What was kept serves a start on that island, and no other.
        for plain in [&plain, &Plain { start: plain.goal, ..plain }] {
            assert_eq!(plain.reach(&atlas, meter).unwrap(), plain.reach(&Atlas::default(), meter).unwrap());
        }
    }
}

#[test]
fn limits_stop_the_searches() {
    let (maze, none) = (snake(301), Limits::default);
    let interrupted = none().watch(|_| std::ops::ControlFlow::Break(()));
    for limits in [none().max_memory(1000), none().timeout(std::time::Duration::ZERO), interrupted] {
        assert!(matches!(maze.solve(&limits), Err(Error::Stopped(_))));
        assert!(matches!(maze.explain(&limits), Err(Error::Stopped(_))));
    }
}

#[test]
fn any_rule_needs_the_general_search() {
    let is_plain = |name, value| {
        let maze = Maze::load(&Source::bytes("S..\n.#.\n..E\n"), &Options::new().with(name, value).unwrap()).unwrap();
        Plain::of(maze.game()).is_some()
    };
    assert!(!is_plain("max-steps", "9") && is_plain("order", "sd"));
    for (name, value) in [("edge", "wrap"), ("slide", "true"), ("steps", "4"), ("via", "0,2"), ("goal", "any")] {
        assert!(!is_plain(name, value), "{name}");
    }
}
