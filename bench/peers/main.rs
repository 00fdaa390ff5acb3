//! Times mazewalk's library beside `pathfinding`, `petgraph` and a hand-written search. From the top of a clone:
//!
//! ```text
//! cargo bench --manifest-path bench/Cargo.toml
//! ```
//!
//! Each is timed from a maze that is already in its own form to the keys of the answer. Nothing is timed until the
//! answers agree.

mod mazes;
mod rivals;

use std::hint::black_box;
use std::io::{self, Write};
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use mazewalk::{Limits, Selection};

use mazes::Grid;

type Solver = fn(&Grid) -> Option<String>;

const SOLVERS: [(&str, Solver); 3] = [
    ("flat BFS", rivals::flat_bfs),
    ("pathfinding BFS", rivals::pathfinding_bfs),
    ("pathfinding A-star", rivals::pathfinding_astar),
];

fn shortest(criterion: &mut Criterion) {
    const SIDE: usize = 1023;
    let grids = [
        ("backtracker", Grid::backtracker(SIDE, 0)),
        ("30% walls", Grid::scattered(SIDE, 0.3)),
        ("empty", Grid::empty(SIDE)),
    ];
    for (name, grid) in grids {
        let maze = grid.load().expect("the maze loads");
        let solve = || maze.solve(&Limits::default()).expect("the search fits").expect("there is a route").moves();
        let ours = solve();
        for (rival, solver) in SOLVERS {
            // Where routes tie, a rival may choose another.
            let theirs = solver(&grid).expect("there is a route");
            assert_eq!(theirs.len(), ours.len(), "{rival} on {name}");
            assert!(maze.check(&theirs).expect("the keys are known").is_accepted(), "{rival} on {name}");
        }
        let mut group = criterion.benchmark_group(format!("shortest, {name}"));
        group.sampling_mode(SamplingMode::Flat).bench_function("mazewalk", |timer| timer.iter(solve));
        for (rival, solver) in SOLVERS {
            group.bench_function(rival, |timer| timer.iter(|| solver(black_box(&grid))));
        }
    }
}

fn all(criterion: &mut Criterion) {
    for (name, grid) in [("open 5x5", Grid::empty(7)), ("31x31 with 15 loops", Grid::backtracker(31, 15))] {
        let (maze, graph) = (grid.load().expect("the maze loads"), rivals::graph(&grid));
        let list = |out: &mut dyn Write| {
            let routes = maze.routes(Selection::All, &Limits::default());
            routes.and_then(|routes| routes.write_to(black_box(out), None)).expect("the listing fits")
        };
        let rival = |out: &mut dyn Write| rivals::petgraph_all(&grid, &graph, black_box(out)).expect("it is written");
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        let count = list(&mut ours);
        rival(&mut theirs);
        assert!(count > 1 && ours == theirs, "petgraph on {name}");
        let mut group = criterion.benchmark_group(format!("all, {name}, {count} routes"));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function("mazewalk", |timer| timer.iter(|| list(&mut io::sink())));
        group.bench_function("petgraph", |timer| timer.iter(|| rival(&mut io::sink())));
    }
}

criterion_group! {
    name = peers;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = shortest, all
}
criterion_main!(peers);
