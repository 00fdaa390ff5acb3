//! A board with its moves and rules: the built-in [`Puzzle`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::rule::{Hop, Rule, Setup, TrailRule};
use super::state::{Memory, State};
use super::trail::TrailReferee;
use super::{Move, Note, Puzzle, RULES, Referee, black_pearl, combine, edge, moves, white_pearl};
use crate::diagnostic::Result;
use crate::grid::{Board, Cell, Delta, Pos, SIDES, Side};
use crate::spec::{Edge, RuleSpec};

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Game(Arc<Parts>);

struct Parts {
    board: Board,
    /// The goals that catch a slide. They are the board's, unless the game is aimed at other cells.
    own_goals: Vec<Cell>,
    options: Arc<RuleSpec>,
    moves: Arc<[Move]>,
    rules: Vec<Box<dyn Rule>>,
    /// The name of each rule's file.
    names: Vec<&'static str>,
    prices_each_cell: bool,
    remembers: bool,
    priced: bool,
}

/// A legal move's outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub state: State,
    /// Where the move stopped. The state is elsewhere only when this finishes a level.
    pub cell: Cell,
    pub cost: f64,
}

/// Why a move is illegal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refusal {
    /// The cell tried, which may be off the board.
    pub place: Delta,
    pub obstacle: Obstacle,
}

/// What is in the way of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    OffBoard,
    /// A wall between two cells.
    Fence,
    Wall,
    /// A rule, in its own words.
    Rule(&'static str),
}

impl Refusal {
    pub fn reason(&self) -> &'static str {
        match self.obstacle {
            Obstacle::OffBoard => "that is off the board",
            Obstacle::Fence => "a wall stands in between",
            Obstacle::Wall => "that is a wall",
            Obstacle::Rule(reason) => reason,
        }
    }
}

impl Game {
    pub fn new(board: Board, options: &RuleSpec) -> Result<Self> {
        combine::refuse_meaningless(options, &board)?;
        let moves = moves::list(options, &board)?;
        Self::assemble(board.clone(), board.goals, Arc::new(options.clone()), moves.into())
    }

    /// The same game with no limit on the number of moves.
    pub fn unlimited(&self) -> Result<Self> {
        let options = RuleSpec { max_steps: None, steps: None, ..self.options().clone() };
        Self::assemble(self.home(), self.board().goals.clone(), Arc::new(options), Arc::clone(&self.0.moves))
    }

    /// The same game with no rule that asks for more than to reach the goal in time.
    pub fn undemanding(&self) -> Result<Self> {
        let mut options =
            RuleSpec { via: Vec::new(), steps: None, cover: false, closed_loop: false, ..self.options().clone() };
        options.declared.retain(|(option, _)| ![&white_pearl::PEARL, &black_pearl::PEARL].contains(option));
        Self::assemble(self.home(), self.board().goals.clone(), Arc::new(options), Arc::clone(&self.0.moves))
    }

    /// The same map and rules, between other ends. The map has no levels, and the goals are in reading order.
    pub fn between(&self, start: Cell, goals: Vec<Cell>) -> Result<Self> {
        let board = Board { starts: vec![start], goals: goals.clone(), ..self.board().clone() };
        Self::assemble(board, goals, Arc::clone(&self.0.options), Arc::clone(&self.0.moves))
    }

    /// The same from another start.
    pub fn starting_at(&self, start: Cell) -> Result<Self> {
        match self.options().closed_loop {
            true => self.between(start, vec![start]),
            false => {
                let home = Board { starts: vec![start], ..self.home() };
                Self::assemble(home, self.board().goals.clone(), Arc::clone(&self.0.options), Arc::clone(&self.0.moves))
            }
        }
    }

    /// The same with routes that end in other cells. To the rules the goals stay where they are, so no move changes.
    pub fn aimed_at(&self, cells: Vec<Cell>) -> Result<Self> {
        Self::assemble(self.home(), cells, Arc::clone(&self.0.options), Arc::clone(&self.0.moves))
    }

    /// The board as the rules see it.
    pub fn home(&self) -> Board {
        Board { goals: self.0.own_goals.clone(), ..self.board().clone() }
    }

    /// The rules are built for `board`, and routes end in `goals`.
    fn assemble(mut board: Board, goals: Vec<Cell>, options: Arc<RuleSpec>, moves: Arc<[Move]>) -> Result<Self> {
        let mut setup = Setup { options: &options, board: &board, memory: Memory::default() };
        let (mut rules, mut names) = (Vec::new(), Vec::new());
        for (name, entry) in RULES {
            if let Some(rule) = (entry.build)(&mut setup)? {
                rules.push(rule);
                names.push(*name);
            }
        }
        let prices_each_cell = rules.iter().any(|rule| rule.prices_each_cell());
        let (remembers, priced) = (!setup.memory.is_empty(), rules.iter().any(|rule| rule.sets_costs()));
        let own_goals = std::mem::replace(&mut board.goals, goals);
        Ok(Self(Arc::new(Parts {
            board,
            own_goals,
            options,
            moves,
            rules,
            names,
            prices_each_cell,
            remembers,
            priced,
        })))
    }

    pub fn board(&self) -> &Board {
        &self.0.board
    }

    pub fn options(&self) -> &RuleSpec {
        &self.0.options
    }

    /// Whether a state holds more than a cell.
    pub fn remembers(&self) -> bool {
        self.0.remembers
    }

    /// What the rules remember in a state.
    pub fn notes(&self, state: State) -> impl Iterator<Item = Note> {
        self.0.rules.iter().filter_map(move |rule| rule.note(self.board(), state))
    }

    /// Where a walker who enters `cell` is sent on to.
    pub fn redirect(&self, cell: Cell) -> Option<Cell> {
        self.0.rules.iter().find_map(|rule| rule.redirect(cell))
    }

    /// Whether a move can cost other than 1.
    pub fn is_priced(&self) -> bool {
        self.0.priced
    }

    /// Whether every rule in force is among these, by the names of their files.
    pub fn has_only(&self, rules: &[&str]) -> bool {
        self.0.names.iter().all(|name| rules.contains(name))
    }

    /// What it costs to enter a cell.
    pub fn price(&self, cell: Cell) -> f64 {
        self.0.rules.iter().map(|rule| rule.price(self.board(), cell)).product()
    }

    /// The same for each value in the map; nothing unless `--cost` is in force.
    pub fn prices(&self) -> impl Iterator<Item = (i64, f64)> {
        self.0.rules.iter().filter_map(|rule| rule.prices()).flatten().map(|(&value, &price)| (value, price))
    }

    /// For each cell, the number of the first move that may no longer enter it, if a rule sets such limits.
    pub fn deadlines(&self) -> Option<&[u32]> {
        self.0.rules.iter().find_map(|rule| rule.deadlines())
    }

    /// Whether a route is just a walk that reaches a goal soon enough: no rule asks for its length or its shape.
    pub fn is_any_walk(&self) -> bool {
        *self.lengths().start() == 0
            && self.0.rules.iter().all(|rule| rule.on_trail().is_none() || rule.deadlines().is_some())
    }

    /// Whether the four usual moves cross one flat map, with no rule.
    pub fn is_plain(&self) -> bool {
        self.board().shape.layers == 1 && self.has_no_rules()
    }

    /// Whether the usual moves cross a map of walls and floors, flat or in layers, with no rule.
    pub fn has_no_rules(&self) -> bool {
        let (board, options) = (self.board(), self.options());
        board.exits.is_none() && self.0.rules.is_empty() && self.moves_one_cell() && !options.alter_movement()
    }

    /// The side that each move crosses, if there is one move for each side and no other.
    pub fn sides(&self) -> Option<[Side; 4]> {
        let sides: Vec<Side> = self.moves().iter().map(|mv| mv.delta.side()).collect::<Option<_>>()?;
        sides.try_into().ok().filter(|sides: &[Side; 4]| SIDES.iter().all(|side| sides.contains(side)))
    }

    /// Whether the eight moves of `--diagonal` cross one flat map, with no other rule.
    pub fn is_eight_way(&self) -> bool {
        let (board, options) = (self.board(), self.options());
        let flat = board.shape.layers == 1 && board.exits.is_none() && matches!(options.edge, Edge::Wall | Edge::Lose);
        flat && options.diagonal.is_some() && self.0.rules.len() == 1 && self.moves_one_cell()
    }

    /// Whether a move passes no cell but the one that it ends in.
    pub fn moves_one_cell(&self) -> bool {
        super::moves_one_cell(self.options(), self.board())
    }

    /// Each level as a game of its own, if there are levels and no rule ties them together.
    pub fn separate_levels(&self) -> Result<Option<Vec<Self>>> {
        let (board, options) = (self.board(), self.options());
        let by_position = options.via.iter().any(|place| place.symbol().is_none());
        if !board.levels || by_position || self.lengths() != (0..=usize::MAX) || self.trail_rules().next().is_some() {
            return Ok(None);
        }
        (0..board.shape.layers)
            .map(|level| Self::new(board.only_level(level), options))
            .collect::<Result<_>>()
            .map(Some)
    }

    pub(super) fn trail_rules(&self) -> impl Iterator<Item = &dyn TrailRule> {
        self.0.rules.iter().filter_map(|rule| rule.on_trail())
    }

    /// The state of a walker who has just been put on `cell`.
    pub fn placed(&self, cell: Cell) -> State {
        let mut state = State::at(cell);
        self.0.rules.iter().for_each(|rule| rule.begin(self.board(), &mut state));
        self.0.rules.iter().for_each(|rule| rule.arrive(self.board(), &mut state));
        state
    }

    /// Why this level cannot be finished in `state`, as far as the state tells.
    pub fn unmet(&self, state: State) -> Option<&'static str> {
        if !self.board().goals.is_empty() && !self.board().is_goal(state.cell()) {
            return Some("that is not the goal");
        }
        self.0.rules.iter().find_map(|rule| rule.unmet(state))
    }

    /// Makes one move, and tells `pass` of each cell on the way.
    pub fn advance(&self, from: State, mv: &Move, pass: &mut impl FnMut(Cell)) -> Result<Landing, Refusal> {
        let (board, options) = (self.board(), self.options());
        if let Some(reason) = self.0.rules.iter().find_map(|rule| rule.halts(board, from)) {
            return Err(Refusal { place: mv.delta.beyond(self.pos(from)), obstacle: Obstacle::Rule(reason) });
        }
        let (mut state, mut breached, mut fare) = (from, false, 0.0);
        let mut hop = |state: &mut State| {
            self.hop(state, mv.delta, &mut breached, pass)?;
            fare += if self.0.prices_each_cell { self.price(state.cell()) } else { 0.0 };
            Ok::<(), Refusal>(())
        };
        for _ in 0..options.pace.unwrap_or(1) {
            hop(&mut state)?;
        }
        // A slide that comes round to a cell again will never stop. Looking back only at powers of two finds that.
        let (mut hops, mut passed) = (1_usize, state.cell());
        while options.slide && !(options.catch && self.0.own_goals.binary_search(&state.cell()).is_ok()) {
            match hop(&mut state) {
                Err(refusal) if refusal.obstacle == Obstacle::OffBoard && options.edge == Edge::Lose => {
                    return Err(Refusal {
                        obstacle: Obstacle::Rule("the slide runs off the board (--edge lose)"),
                        ..refusal
                    });
                }
                Err(_) => break,
                Ok(()) if state.cell() == passed => {
                    return Err(Refusal {
                        place: board.shape.pos(passed).into(),
                        obstacle: Obstacle::Rule("the slide never stops"),
                    });
                }
                Ok(()) => hops += 1,
            }
            if hops.is_power_of_two() {
                passed = state.cell();
            }
        }
        let mut cost = match (self.0.prices_each_cell, self.0.priced) {
            (true, _) => fare,
            (_, true) => self.price(state.cell()),
            _ => 1.0,
        };
        self.0.rules.iter().for_each(|rule| rule.settle(board, mv.delta, &mut state, &mut cost));
        Ok(Landing { cell: state.cell(), state: self.next_level(state, pass), cost })
    }

    /// Moves on to the next level's start for as long as `state` finishes a level that is not the last.
    fn next_level(&self, mut state: State, pass: &mut impl FnMut(Cell)) -> State {
        while self.board().levels
            && let Some(&start) = self.board().starts.get(self.board().level(state.cell()) + 1)
            && self.unmet(state).is_none()
        {
            state = self.placed(start);
            pass(start);
        }
        state
    }

    /// Steps to the next cell. A refusal leaves the state as it was.
    #[inline]
    fn hop(
        &self,
        state: &mut State,
        delta: Delta,
        breached: &mut bool,
        pass: &mut impl FnMut(Cell),
    ) -> Result<(), Refusal> {
        let (board, rules) = (self.board(), &self.0.rules);
        let from = board.shape.pos(state.cell());
        let fenced = board.exits.is_some() && delta.side().is_some_and(|side| board.bars(state.cell(), side));
        let Some(to) = edge::neighbour(board, self.options().edge, from, delta) else {
            return Err(Refusal {
                place: delta.beyond(from),
                obstacle: if fenced { Obstacle::Fence } else { Obstacle::OffBoard },
            });
        };
        let refusal = |obstacle| Refusal { place: to.into(), obstacle };
        let (hop, mut next) = (Hop { state: *state, delta, to: board.shape.cell(to) }, *state);
        if fenced || !board.open.get(to) {
            *breached = *breached || rules.iter().any(|rule| rule.breach(&mut next));
            if !*breached {
                let spent = self.options().breaks.is_some_and(|breaks| breaks > 0);
                let wall = if fenced { Obstacle::Fence } else { Obstacle::Wall };
                return Err(refusal(if spent { Obstacle::Rule("--break allows no more walls") } else { wall }));
            }
        }
        rules.iter().try_for_each(|rule| rule.admit(board, &hop)).map_err(|reason| refusal(Obstacle::Rule(reason)))?;
        for cell in [hop.to].into_iter().chain(rules.iter().find_map(|rule| rule.redirect(hop.to))) {
            next.move_to(cell);
            rules.iter().for_each(|rule| rule.arrive(board, &mut next));
            pass(cell);
        }
        *state = next;
        Ok(())
    }

    /// Where a state is.
    pub fn pos(&self, state: State) -> Pos {
        self.board().shape.pos(state.cell())
    }

    /// The outcome of each of these moves from the start, up to the first illegal one.
    pub fn landings<'a>(&'a self, moves: &'a [u8]) -> impl Iterator<Item = Landing> + 'a {
        moves.iter().scan(self.start(), |state, &mv| {
            let landing = self.advance(*state, &self.0.moves[usize::from(mv)], &mut |_| {}).ok()?;
            *state = landing.state;
            Some(landing)
        })
    }
}

impl Puzzle for Game {
    type State = State;
    type Move = Move;

    fn start(&self) -> State {
        self.next_level(self.placed(self.board().starts[0]), &mut |_| {})
    }

    fn moves(&self) -> &[Move] {
        &self.0.moves
    }

    fn step(&self, from: &State, mv: &Move) -> Option<State> {
        self.advance(*from, mv, &mut |_| {}).ok().map(|landing| landing.state)
    }

    fn is_goal(&self, state: &State) -> bool {
        self.unmet(*state).is_none()
    }

    fn cost(&self, from: &State, mv: &Move, _: &State) -> f64 {
        if self.0.priced { self.advance(*from, mv, &mut |_| {}).map_or(1.0, |landing| landing.cost) } else { 1.0 }
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        let ranges = self.0.rules.iter().map(|rule| rule.lengths());
        ranges.fold(0..=usize::MAX, |all, one| *all.start().max(one.start())..=*all.end().min(one.end()))
    }

    fn referee(&self) -> Option<Box<dyn Referee<State, Move>>> {
        self.trail_rules().next().map(|_| Box::new(TrailReferee::new(self.clone())) as _)
    }
}
