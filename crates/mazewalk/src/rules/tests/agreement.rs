//! Every search against plain backtracking over the same game, under random combinations of rules.

use proptest::prelude::*;

use super::common::{Expected, SELECTIONS, Walk, seeded};
use super::{load, random};
use crate::rules::Game;
use crate::search::reference::Backtracker;
use crate::{Error, Limits, Maze, Route, Selection};

/// A case on which the reference takes more steps than this is passed over.
const PATIENCE: usize = 40_000;

fn typed(walk: &Walk<Game>) -> (String, f64) {
    (walk.moves.iter().map(|mv| &mv.key[..]).collect(), walk.cost)
}

fn printed(route: &Route) -> (String, f64) {
    (route.moves(), route.cost())
}

/// The case's maze, unless its rules are refused or it is too large for the reference.
fn small_maze(seed: u64) -> Option<Maze> {
    let (map, arguments) = random::case(seed);
    match load(&map, &arguments) {
        Ok(maze) => Backtracker::new(maze.game()).nth(PATIENCE).is_none().then_some(maze),
        Err(Error::Invalid(why)) if why.contains("cannot be combined") || why.contains("is in a wall") => None,
        Err(other) => panic!("{map} {arguments}: {other:?}"),
    }
}

fn agree(maze: &Maze) -> Result<(), TestCaseError> {
    let (expected, limits) = (Expected::of(maze.game()), Limits::default());
    let solved = maze.solve(&limits)?;
    prop_assert_eq!(solved.as_ref().map(printed), expected.shortest().map(typed), "solve");
    match solved {
        Some(route) => prop_assert_eq!(route.is_unique(), Some(expected.routes(Selection::Shortest).len() == 1)),
        None => prop_assert!(!maze.explain(&limits)?.is_empty()),
    }
    prop_assert_eq!(maze.longest(&limits)?.as_ref().map(printed), expected.longest().map(typed), "longest");
    for selection in SELECTIONS {
        let routes = maze.routes(selection, &limits)?.map(|route| Ok(printed(&route?)));
        let wanted: Vec<_> = expected.routes(selection).into_iter().map(typed).collect();
        prop_assert_eq!(&routes.collect::<crate::Result<Vec<_>>>()?, &wanted, "{:?}", selection);
        prop_assert_eq!(maze.count(selection, &limits)?.to_u128(), Some(wanted.len() as u128), "{:?}", selection);
    }
    for (keys, _) in expected.routes(Selection::All).into_iter().map(typed) {
        let verdict = maze.check(&keys)?;
        prop_assert!(verdict.is_accepted(), "{keys}: {verdict}");
        // A route ends where it first can, so without its last key it is none.
        let unfinished = keys.len().checked_sub(1).map(|last| maze.check(&keys[..last])).transpose()?;
        prop_assert!(unfinished.is_none_or(|verdict| !verdict.is_accepted()), "{keys} without its last key");
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3000) })]

    #[test]
    fn every_search_agrees_with_the_reference(seed: u64) {
        if let Some(Err(fault)) = small_maze(seed).as_ref().map(agree) {
            prop_assert!(false, "{:?}: {fault}", random::case(seed));
        }
    }
}

#[test]
fn each_rule_meets_cases_that_have_a_route() {
    let has_route = |maze: Maze| Expected::of(maze.game()).shortest().is_some();
    let solvable = (0..3000).filter(|&seed| small_maze(seed).is_some_and(has_route));
    let arguments: String = solvable.map(|seed| random::case(seed).1 + " ").collect();
    let names = "layers levels wall-bits diagonal move pace slide catch edge arrows portal doors via break cost \
                 turn-cost steps max-steps cover loop white-pearl black-pearl";
    for name in names.split(' ').chain(["goal any"]) {
        assert!(arguments.matches(&format!("--{name} ")).count() >= 3, "too few routes under --{name}");
    }
}
