//! Reads the input again with one guess changed, and the others held as far as they still make sense.

use mazewalk::{Choice, Maze, Options, Result, Source};

use crate::job::Job;

pub(super) struct Rereading {
    source: Source,
    /// The options that are no part of a reading, such as the format.
    others: Vec<(&'static str, String)>,
    /// The first reading, to which every change is made afresh.
    choices: Vec<Choice>,
    first_width: usize,
    pub width: usize,
    pub is_swapped: bool,
}

impl Rereading {
    pub fn new(maze: &Maze, source: Source, job: &Job) -> Self {
        let names = ["format", "join", "cell-format", "cell-join", "max-memory"];
        let others = names.into_iter().filter_map(|name| Some((name, job.text(name)?.into()))).collect();
        let (choices, width) = (maze.reading().choices().to_vec(), maze.shape().width);
        Self { source, others, choices, first_width: width, width, is_swapped: false }
    }

    /// Whether the reading has walls and floors to swap, which it lacks where walls stand between cells.
    pub fn has_legend(&self) -> bool {
        self.choices.iter().any(|choice| matches!(choice.option, "wall" | "open"))
    }

    pub fn load(&self) -> Result<Maze> {
        let is_recut = self.width != self.first_width;
        let kept = self.choices.iter().filter_map(|choice| {
            let option = match choice.option {
                "wall" if self.is_swapped => "open",
                "open" if self.is_swapped => "wall",
                "start" | "goal" if choice.guessed && (is_recut || self.is_swapped) => return None,
                "width" | "height" if is_recut => return None,
                "stride" if is_recut && choice.guessed => return None,
                option => option,
            };
            Some((option, choice.value.clone()))
        });
        let mut all = kept.chain(is_recut.then(|| ("width", self.width.to_string()))).chain(self.others.clone());
        let options = all.try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
        Ok(Maze::load_all(&self.source, &options)?.swap_remove(0))
    }
}
