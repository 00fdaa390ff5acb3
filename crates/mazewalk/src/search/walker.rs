//! Replays moves one at a time under all of a game's rules. Walking back is legal unless a rule forbids it.

use crate::error::counted;
use crate::grid::Cell;
use crate::rules::{Game, Move, Puzzle, Referee, Refusal, State};

pub(crate) struct Walker {
    game: Game,
    referee: Option<Box<dyn Referee<State, Move>>>,
    state: State,
    /// The state before each move.
    history: Vec<State>,
    moves: Vec<u8>,
}

impl Walker {
    pub fn new(game: &Game) -> Self {
        Self {
            referee: game.referee(),
            state: game.start(),
            history: Vec::new(),
            moves: Vec::new(),
            game: game.clone(),
        }
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn moves(&self) -> &[u8] {
        &self.moves
    }

    /// Makes a move if it is legal, and returns the cell where it stopped.
    pub fn press(&mut self, index: u8) -> Result<Cell, Refusal> {
        let mv = &self.game.moves()[usize::from(index)];
        let landing = self.game.advance(self.state, mv, &mut |_| {})?;
        let refusal = |reason| Refusal { place: self.game.board().shape.pos(landing.cell).into(), reason };
        if let Some(referee) = &mut self.referee {
            referee.enter(&self.state, mv).map_err(refusal)?;
        }
        if self.moves.len() >= *self.game.lengths().end() {
            self.referee.iter_mut().for_each(|referee| referee.leave());
            let exact = self.game.options().steps == Some(self.moves.len());
            return Err(refusal(if exact {
                "--steps allows no more moves"
            } else {
                "--max-steps allows no more moves"
            }));
        }
        self.history.push(std::mem::replace(&mut self.state, landing.state));
        self.moves.push(index);
        Ok(landing.cell)
    }

    /// Why the walk may not end here, if it may not.
    pub fn unmet(&self) -> Option<String> {
        let refereed = || self.referee.as_ref().and_then(|referee| referee.finish().err());
        let fewest = *self.game.lengths().start();
        let short = || (self.moves.len() < fewest).then(|| format!("--steps asks for {}", counted(fewest, "move")));
        self.game.unmet(self.state).or_else(refereed).map(String::from).or_else(short)
    }
}
