//! What the searches on one map share, whatever their ends. The first of them to learn a thing fills it in.

use std::sync::{Arc, OnceLock};

use super::octile::Survey;
use crate::grid::Plane;

#[derive(Default)]
pub(crate) struct Atlas {
    pub(super) survey: Survey,
    /// In a plain maze: the cells around a start that was found to be cut off, which the reason for that needs too.
    pub(super) island: OnceLock<Arc<Plane>>,
}

impl Atlas {
    pub fn for_queries(count: usize) -> Self {
        Self { survey: Survey::for_queries(count), ..Self::default() }
    }
}
