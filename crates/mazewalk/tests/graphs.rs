//! The general searches against the reference, on random directed graphs with costs, lengths and several goals.

mod common;

use std::ops::RangeInclusive;

use common::{Expected, SELECTIONS, Walk, seeded};
use mazewalk::search::{self, Solution};
use mazewalk::{Limits, Puzzle};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const MOVES: [usize; 4] = [0, 1, 2, 3];

#[derive(Debug)]
struct Graph {
    /// For each node and move, where it leads and what it costs. Loops and parallel edges occur.
    edges: Vec<Vec<Option<(usize, f64)>>>,
    goals: Vec<usize>,
    lengths: RangeInclusive<usize>,
}

impl Puzzle for Graph {
    type State = usize;
    type Move = usize;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self) -> &[usize] {
        &MOVES
    }

    fn step(&self, &from: &usize, &mv: &usize) -> Option<usize> {
        self.edges[from][mv].map(|(to, _)| to)
    }

    fn is_goal(&self, node: &usize) -> bool {
        self.goals.contains(node)
    }

    fn cost(&self, &from: &usize, &mv: &usize, _: &usize) -> f64 {
        self.edges[from][mv].expect("only a legal move is priced").1
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        self.lengths.clone()
    }
}

/// The costs must add up exactly in binary, so that ties are the same for the reference.
fn graphs(costs: &'static [f64], lengths: BoxedStrategy<RangeInclusive<usize>>) -> impl Strategy<Value = Graph> {
    let parts = (1..=11_usize).prop_flat_map(move |nodes| {
        let edge = proptest::option::weighted(0.75, (0..nodes, select(costs)));
        (vec(vec(edge, MOVES.len()), nodes), vec(0..nodes, 1..=3))
    });
    (parts, lengths).prop_map(|((edges, goals), lengths)| Graph { edges, goals, lengths })
}

fn any_length() -> BoxedStrategy<RangeInclusive<usize>> {
    Just(0..=usize::MAX).boxed()
}

fn some_lengths() -> BoxedStrategy<RangeInclusive<usize>> {
    let range = |fewest: usize| select(vec![fewest..=fewest, 0..=fewest, fewest..=fewest + 2, fewest..=usize::MAX]);
    (0..7_usize).prop_flat_map(range).boxed()
}

fn agrees(graph: &Graph) -> Result<(), TestCaseError> {
    let (expected, limits) = (Expected::of(graph), Limits::default());
    let found = |route: Solution<usize, usize>| (route.moves, route.states, route.cost);
    let wanted = |walk: &Walk<Graph>| (walk.moves.clone(), walk.states.clone(), walk.cost);
    prop_assert_eq!(search::shortest(graph, &limits)?.map(found), expected.shortest().map(wanted), "shortest");
    prop_assert_eq!(search::longest(graph, &limits)?.map(found), expected.longest().map(wanted), "longest");
    for selection in SELECTIONS {
        let routes: Vec<_> = expected.routes(selection).into_iter().map(wanted).collect();
        let listed = search::routes(graph, selection, &limits)?.map(|route| route.map(found));
        prop_assert_eq!(&listed.collect::<Result<Vec<_>, _>>()?, &routes, "{:?}", selection);
        let count = search::count(graph, selection, &limits)?;
        prop_assert_eq!(count.to_u128(), Some(routes.len() as u128), "count of {:?}", selection);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn equal_costs(graph in graphs(&[1.0], any_length())) {
        agrees(&graph)?;
    }

    #[test]
    fn mixed_costs(graph in graphs(&[0.5, 1.0, 2.0, 3.25], any_length())) {
        agrees(&graph)?;
    }

    #[test]
    fn free_moves(graph in graphs(&[0.0, 0.0, 1.0, 2.0], any_length())) {
        agrees(&graph)?;
    }

    #[test]
    fn bounded_lengths(graph in graphs(&[1.0], some_lengths())) {
        agrees(&graph)?;
    }

    #[test]
    fn bounded_lengths_with_costs(graph in graphs(&[0.0, 0.5, 1.0, 3.0], some_lengths())) {
        agrees(&graph)?;
    }
}
