//! Why a maze has no route. The causes are tried from the plainest on: a cell out of reach, a length that no walk
//! has, and last the rules that look at the whole route.

use super::Maze;
use crate::diagnostic::{Result, counted};
use crate::grid::{Plane, Pos};
use crate::limits::{Limits, Meter};
use crate::rules::{Game, Move, Puzzle, State, black_pearl, white_pearl};
use crate::search;
use crate::spec::{Place, Setting};

pub(super) fn explain(maze: &Maze, limits: &Limits) -> Result<String> {
    let (game, board) = (maze.game(), maze.board());
    let is_wall = |pos: Pos| !board.open.get(pos);
    if is_wall(maze.start()) {
        return Ok(format!("the start {} is in a wall", maze.name(maze.start())));
    } else if let (Some(goal), true) = (maze.goals().next(), maze.goals().all(is_wall)) {
        let is_edge = maze.0.decisions.iter().any(|one| matches!(one.setting, Setting::Goal(Some(Place::Edge { .. }))));
        return Ok(if is_edge {
            "the border has no way out".into()
        } else {
            format!("the goal {} is in a wall", maze.name(goal))
        });
    }
    let reached = search::game::reach(game, &maze.0.atlas, &mut Meter::new(limits))?;
    let reach = format!("the start {} reaches {}", maze.name(maze.start()), counted(reached.count(), "cell"));
    let level = |pos: Pos| board.level(board.shape.cell(pos));
    let farthest = reached.extremes(0..board.shape.layers).map_or(0, |[_, last]| level(last));
    let goals = || maze.goals().filter(|&goal| level(goal) == farthest);
    // Each goal costs a pass over the map, so among very many only the first few are measured.
    let pairs = goals().take(16).filter_map(|goal| Some((reached.nearest(goal)?, goal)));
    if !goals().any(|goal| reached.get(goal))
        && let Some((near, goal)) = pairs.min_by_key(|(near, goal)| near.distance(*goal))
    {
        let slides_past = game.options().slide && !game.options().catch;
        let hint = if slides_past { " (a slide must stop on the goal, unless --catch is given)" } else { "" };
        return Ok(format!("{reach}; the nearest to the goal {} is {}{hint}", maze.name(goal), maze.name(near)));
    }
    if let Some((pos, rule)) = out_of_reach(game, &reached) {
        return Ok(format!(
            "the start {} does not reach {}, which {rule} asks for",
            maze.name(maze.start()),
            maze.name(pos)
        ));
    }
    Ok(wrong_length(game, limits)?.unwrap_or_else(|| format!("{reach}, but no route meets {}", demands(game))))
}

/// A cell that a rule asks for and no walk comes to. It is known only where a walk rests in each cell that it passes.
fn out_of_reach(game: &Game, reached: &Plane) -> Option<(Pos, &'static str)> {
    let (board, options) = (game.board(), game.options());
    let stops = options.via.iter().flat_map(|place| place.cells(board, "via", "--via").unwrap_or_default());
    let covered = board.open.members().take_while(|_| options.cover).map(|pos| (pos, "--cover"));
    let wanted = stops.map(|cell| (board.shape.pos(cell), "--via")).chain(covered);
    wanted.take_while(|_| game.moves_one_cell()).find(|&(pos, _)| !reached.get(pos))
}

/// What is wrong with the number of moves that the rules ask for, if that alone leaves no route.
fn wrong_length(game: &Game, limits: &Limits) -> Result<Option<String>> {
    let (options, (fewest, most)) = (game.options(), game.lengths().into_inner());
    let rule = |moves: usize| match Some(moves) {
        moves if moves == options.steps => "--steps",
        moves if moves == options.max_steps => "--max-steps",
        _ => "--cover",
    };
    let (longer, shorter) = (rule(fewest), rule(most));
    if most == usize::MAX {
        return Ok(None);
    } else if fewest > most {
        return Ok(Some(format!("{longer} takes {}, and {shorter} allows {most}", counted(fewest, "move"))));
    }
    let shortest = |odd| search::shortest(&Walks { game, odd }, limits).map(|walk| Some(walk?.moves.len()));
    let by_parity = [shortest(false)?, shortest(true)?];
    Ok(match by_parity.iter().flatten().min() {
        // The shortest walk of a loop goes out and straight back, which is no route.
        Some(&least) if least > most && !options.closed_loop => {
            Some(format!("reaching the goal takes {}, and {shorter} allows {most}", counted(least, "move")))
        }
        Some(_) if fewest == most && by_parity[most % 2].is_none() => {
            let parity = ["odd", "even"][most % 2];
            Some(format!("every way to the goal has an {parity} number of moves, and {shorter} takes {most}"))
        }
        _ => None,
    })
}

/// The options that ask more of a route than to reach the goal.
fn demands(game: &Game) -> String {
    let options = game.options();
    let switches = [
        ("--via", !options.via.is_empty()),
        ("--spread", game.deadlines().is_some()),
        ("--cover", options.cover),
        ("--loop", options.closed_loop),
        ("--white-pearl", options.has(&white_pearl::PEARL)),
        ("--black-pearl", options.has(&black_pearl::PEARL)),
    ];
    let counts = [("--steps", options.steps), ("--max-steps", options.max_steps)];
    let named: Vec<String> = (switches.into_iter().filter(|&(_, given)| given).map(|(name, _)| name.into()))
        .chain(counts.into_iter().filter_map(|(name, moves)| Some(format!("{name} {}", moves?))))
        .collect();
    if named.is_empty() { "the rules".into() } else { named.join(" with ") }
}

/// A game's walks of an odd or an even number of moves, with no costs, no limit on moves and no referee.
struct Walks<'a> {
    game: &'a Game,
    odd: bool,
}

impl Puzzle for Walks<'_> {
    type State = (State, bool);
    type Move = Move;

    fn start(&self) -> Self::State {
        (self.game.start(), false)
    }

    fn moves(&self) -> &[Move] {
        self.game.moves()
    }

    fn step(&self, (from, odd): &Self::State, mv: &Move) -> Option<Self::State> {
        Some((self.game.step(from, mv)?, !odd))
    }

    fn is_goal(&self, (state, odd): &Self::State) -> bool {
        *odd == self.odd && self.game.is_goal(state)
    }
}
