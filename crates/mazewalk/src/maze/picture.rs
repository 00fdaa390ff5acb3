//! The pictures of a maze, a route and a verdict.

use super::{Maze, Route, Verdict};
use crate::draw::{Picture, Scene};
use crate::error::Result;
use crate::limits::{Limits, Meter};
use crate::search;

impl Maze {
    pub(super) fn scene(&self) -> Scene {
        Scene::new(self.game())
    }

    /// The map with its ends.
    pub fn picture(&self) -> Picture {
        Picture::new(self.scene())
    }

    /// The map with the cells that the start reaches shaded, which shows why there is no route.
    ///
    /// # Errors
    /// If the limits are reached.
    pub fn picture_of_reach(&self, limits: &Limits) -> Result<Picture> {
        let mut scene = self.scene();
        scene.reached = Some(search::game::reach(self.game(), &self.0.atlas, &mut Meter::new(limits))?);
        Ok(Picture::new(scene))
    }
}

impl Route {
    /// The maze with this route.
    pub fn picture(&self) -> Picture {
        Picture::new(self.maze().scene().walked(self.subject().moves))
    }
}

impl Verdict {
    /// The maze with the legal moves, and the first illegal one marked.
    pub fn picture(&self) -> Picture {
        let mut scene = self.maze().scene().walked(&self.moves);
        (scene.fault, scene.shows_walker) = (self.places.get(self.moves.len()).copied(), !self.is_accepted());
        Picture::new(scene)
    }
}
