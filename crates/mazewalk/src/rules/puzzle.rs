//! The depth-first template as a trait. The general searches know a maze only through it.

use std::hash::Hash;
use std::ops::RangeInclusive;

/// A start, some moves, what each move does, and when to stop.
///
/// A route never returns to a state that it was in, and ends at the first goal.
///
/// ```
/// use mazewalk::{Limits, Puzzle, search};
///
/// /// From 1 to 10, by doubling and adding one.
/// struct Ten;
///
/// impl Puzzle for Ten {
///     type State = u32;
///     type Move = char;
///
///     fn start(&self) -> u32 { 1 }
///     fn moves(&self) -> &[char] { &['*', '+'] }
///     fn step(&self, &n: &u32, &key: &char) -> Option<u32> {
///         Some(if key == '*' { n * 2 } else { n + 1 }).filter(|&next| next <= 10)
///     }
///     fn is_goal(&self, &n: &u32) -> bool { n == 10 }
/// }
///
/// let route = search::shortest(&Ten, &Limits::default())?.expect("ten can be reached");
/// assert_eq!(route.moves, ['*', '*', '+', '*']);
/// # Ok::<(), mazewalk::Error>(())
/// ```
pub trait Puzzle {
    /// Where the walker is, and whatever else the rules remember.
    type State: Clone + Eq + Hash;
    /// A move, such as a key.
    type Move: Clone;

    /// The state in which every route begins.
    fn start(&self) -> Self::State;

    /// The moves in the order in which they are tried; at most 256.
    fn moves(&self) -> &[Self::Move];

    /// The state after a move, or `None` if the move is illegal. The same question must always get the same answer.
    fn step(&self, from: &Self::State, mv: &Self::Move) -> Option<Self::State>;

    /// Whether a route can finish here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// What a legal move costs: zero or more, and counted to twelve decimals. The default is 1.
    fn cost(&self, from: &Self::State, mv: &Self::Move, to: &Self::State) -> f64 {
        let _ = (from, mv, to);
        1.0
    }

    /// A lower bound on the cost from here to a goal, which lets the search for a cheapest route skip states (A*).
    /// A move must never lower it by more than that move costs. The default is 0.
    fn estimate(&self, state: &Self::State) -> f64 {
        let _ = state;
        0.0
    }

    /// How many moves a route may have. With too few, it walks on through a goal. The default is any number.
    fn lengths(&self) -> RangeInclusive<usize> {
        0..=usize::MAX
    }

    /// A new judge of the built-in rules that depend on the whole route. Its type cannot be named outside this crate.
    #[doc(hidden)]
    fn referee(&self) -> Option<Box<dyn Referee<Self::State, Self::Move>>> {
        None
    }
}

/// Follows one route as a search extends it and takes moves back. It begins at the start, with no move made.
pub trait Referee<State, Move>: Send {
    /// Makes a move that [`Puzzle::step`] allows.
    ///
    /// # Errors
    /// With the rule that the move breaks. The move is then not made.
    fn enter(&mut self, from: &State, mv: &Move) -> Result<(), &'static str>;

    /// Takes back the last move.
    fn leave(&mut self);

    /// Tells whether the route may finish as it stands.
    ///
    /// # Errors
    /// With what is still to be done.
    fn finish(&self) -> Result<(), &'static str>;

    /// For pruning: how many more states for which [`wants`](Self::wants) is true the route must enter, at least.
    fn missing(&self) -> usize {
        0
    }

    /// For pruning: whether entering this state counts towards [`missing`](Self::missing).
    fn wants(&self, state: &State) -> bool {
        let _ = state;
        false
    }
}

impl<P: Puzzle + ?Sized> Puzzle for &P {
    type State = P::State;
    type Move = P::Move;

    fn start(&self) -> P::State {
        P::start(self)
    }

    fn moves(&self) -> &[P::Move] {
        P::moves(self)
    }

    fn step(&self, from: &P::State, mv: &P::Move) -> Option<P::State> {
        P::step(self, from, mv)
    }

    fn is_goal(&self, state: &P::State) -> bool {
        P::is_goal(self, state)
    }

    fn cost(&self, from: &P::State, mv: &P::Move, to: &P::State) -> f64 {
        P::cost(self, from, mv, to)
    }

    fn estimate(&self, state: &P::State) -> f64 {
        P::estimate(self, state)
    }

    fn lengths(&self) -> RangeInclusive<usize> {
        P::lengths(self)
    }

    fn referee(&self) -> Option<Box<dyn Referee<P::State, P::Move>>> {
        P::referee(self)
    }
}
