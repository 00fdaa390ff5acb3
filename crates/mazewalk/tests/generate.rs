//! Generated mazes: their structure, their chances, and that a seed's maze never changes.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use mazewalk::{Algorithm, Error, Generator, Limits, Maze, Options, Pos, Source};
use sha2::{Digest, Sha256};

const ROOMED: [Algorithm; 3] = [Algorithm::Backtracker, Algorithm::Kruskal, Algorithm::Wilson];

fn text(generator: &Generator) -> String {
    generator.text(&Limits::default()).unwrap()
}

/// The number of independent loops among the open cells, all of which must be connected.
fn loops(text: &str) -> usize {
    let (cells, line) = (text.as_bytes(), text.find('\n').unwrap() + 1);
    let is_open = |cell: usize| b".ST".contains(&cells[cell]);
    let (mut seen, mut waiting, mut ends) = (vec![false; cells.len()], vec![line + 1], 0);
    seen[line + 1] = true;
    while let Some(cell) = waiting.pop() {
        for next in [cell - line, cell - 1, cell + 1, cell + line].into_iter().filter(|&next| is_open(next)) {
            ends += 1;
            if !std::mem::replace(&mut seen[next], true) {
                waiting.push(next);
            }
        }
    }
    assert!((0..cells.len()).all(|cell| seen[cell] == is_open(cell)), "{text}");
    ends / 2 + 1 - seen.iter().filter(|&&seen| seen).count()
}

#[test]
fn a_maze_without_loops_is_a_spanning_tree_of_its_rooms() {
    for (algorithm, seed) in ROOMED.into_iter().flat_map(|algorithm| (0..20).map(move |seed| (algorithm, seed))) {
        for (height, width) in [(3, 5), (5, 3), (5, 5), (3, 41), (41, 5), (21, 33), (67, 65)] {
            let text = text(&Generator::new(seed).algorithm(algorithm).size(height, width));
            assert_eq!(loops(&text), 0, "{text}");
            for (row, line) in text.lines().enumerate() {
                let mut rooms_or_posts = line.bytes().skip(row % 2).step_by(2);
                assert!(rooms_or_posts.all(|cell| (cell == b'#') == (row % 2 == 0)), "{text}");
            }
        }
    }
}

#[test]
fn the_share_of_loops_is_exact() {
    // A tree of 10 by 20 rooms leaves 171 of the 370 walls between them.
    for algorithm in ROOMED {
        for (share, expected) in [(0.0, 0), (0.001, 0), (0.1, 17), (0.25, 43), (1.0, 171)] {
            assert_eq!(loops(&text(&Generator::new(5).algorithm(algorithm).size(21, 41).loops(share))), expected);
        }
    }
}

#[test]
fn the_share_of_scattered_walls_is_exact_until_only_the_route_is_left() {
    for (share, expected) in [(0.0, 0), (0.3, 60), (0.75, 150), (1.0, 200 - 29)] {
        let text = text(&Generator::new(5).algorithm(Algorithm::Scattered).size(12, 22).walls(share));
        assert_eq!(text.matches('#').count() - (12 * 22 - 200), expected);
    }
}

/// How many different mazes of 3 by 3 rooms come up, and Pearson's statistic against equal chances.
fn spread(algorithm: Algorithm) -> (usize, f64) {
    let mut counts: HashMap<String, f64> = HashMap::new();
    for seed in 0..192 * 200 {
        *counts.entry(text(&Generator::new(seed).algorithm(algorithm).size(7, 7))).or_default() += 1.0;
    }
    (counts.len(), counts.values().map(|count| (count - 200.0).powi(2) / 200.0).sum())
}

#[test]
fn wilson_makes_every_tree_equally_likely_and_kruskal_does_not() {
    // That grid has 192 spanning trees. With 191 degrees of freedom, chance passes 257 once in a thousand.
    let (wilson, kruskal) = (spread(Algorithm::Wilson), spread(Algorithm::Kruskal));
    assert!(wilson.0 == 192 && wilson.1 < 257.0, "{wilson:?}");
    assert!(kruskal.0 == 192 && kruskal.1 > 257.0, "{kruskal:?}");
}

#[test]
fn every_maze_is_read_back_without_doubt_and_has_a_route() {
    let sides = [3, 4, 5, 6, 7, 9, 16, 33];
    for (height, width) in sides.into_iter().flat_map(|height| sides.map(|width| (height, width))) {
        for (&algorithm, share) in Algorithm::ALL.iter().flat_map(|one| [0.0, 0.4, 1.0].map(|share| (one, share))) {
            let plain = Generator::new((height * width) as u64).algorithm(algorithm).size(height, width);
            let generator = if algorithm == Algorithm::Scattered { plain.walls(share) } else { plain.loops(share) };
            let Ok(shape) = generator.shape() else {
                assert!(height.max(width) < 5);
                continue;
            };
            let maze = Maze::load(&Source::bytes(text(&generator)), &Options::new()).unwrap();
            assert!(maze.reading().warnings().is_empty(), "{maze}{:?}", maze.reading().warnings());
            assert_eq!((maze.shape(), maze.start()), (shape, Pos::new(1, 1)));
            assert_eq!(Vec::from_iter(maze.goals()), [Pos::new(shape.height - 2, shape.width - 2)]);
            assert!(maze.solve(&Limits::default()).unwrap().is_some(), "{maze}");
        }
    }
}

/// Users keep seeds in place of mazes. If this fails, mend the code and leave the digests.
#[test]
fn a_seed_gives_the_same_maze_in_every_release() {
    let digests = Algorithm::ALL.iter().map(|&algorithm| {
        let plain = Generator::new(0x0123_4567_89ab_cdef).algorithm(algorithm).size(101, 77);
        let shared =
            if algorithm == Algorithm::Scattered { plain.clone().walls(0.45) } else { plain.clone().loops(0.2) };
        hex::encode(&Sha256::digest(text(&plain) + &text(&shared))[..8])
    });
    assert_eq!(
        Vec::from_iter(digests),
        ["d84d530b37dbbe60", "1a47262f71f12486", "06fbd34cced84a5b", "8567855f3f9412a9",]
    );
}

#[test]
fn an_even_size_is_rounded_down_for_rooms_only() {
    assert_eq!(text(&Generator::new(1).size(10, 16)), text(&Generator::new(1).size(9, 15)));
    let shape = Generator::new(1).algorithm(Algorithm::Scattered).size(10, 16).shape().unwrap();
    assert_eq!((shape.height, shape.width), (10, 16));
}

#[test]
fn a_long_narrow_maze_takes_work_in_proportion() {
    for algorithm in ROOMED {
        let within = |done| if done < 2_000_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let limits = Limits::default().watch(move |progress| within(progress.done));
        assert_eq!(loops(&Generator::new(1).algorithm(algorithm).size(5, 140_001).text(&limits).unwrap()), 0);
    }
}

#[test]
fn wrong_settings_are_refused_by_name() {
    let (rooms, scattered) = (|| Generator::new(0), || Generator::new(0).algorithm(Algorithm::Scattered));
    for (generator, words) in [
        (rooms().size(4, 4), "the least is 3 by 5"),
        (rooms().size(0, 9), "no room"),
        (scattered().size(3, 3), "the least is 3 by 4"),
        (rooms().size(32769, 32769), "limit of 1073741824"),
        (rooms().size(usize::MAX, usize::MAX), "limit"),
        (rooms().loops(10.0), "--loops is a share"),
        (scattered().walls(f64::NAN), "--walls is a share"),
        (rooms().walls(0.1), "--algorithm scattered"),
        (scattered().loops(0.1), "use --walls"),
    ] {
        let error = generator.text(&Limits::default()).unwrap_err();
        assert!(matches!(&error, Error::Invalid(message) if message.contains(words)), "{error}");
    }
}

#[test]
fn a_limit_stops_it_before_anything_is_written() {
    for &algorithm in Algorithm::ALL {
        for limits in [Limits::default().timeout(Duration::ZERO), Limits::default().max_memory(1000)] {
            let mut out = Vec::new();
            let outcome = Generator::new(0).algorithm(algorithm).size(501, 501).write_to(&mut out, &limits);
            assert!(matches!(outcome, Err(Error::Stopped(_))) && out.is_empty());
        }
    }
}
