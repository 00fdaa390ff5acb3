//! Measures guessing on seeded mazes × legends × forms. `--nocapture` prints the figures in docs/inputs.md.

mod forms;
mod mazes;

use std::time::Instant;

use mazewalk::{Limits, Maze, Options, Source};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

struct Sample {
    form: usize,
    kind: mazes::Kind,
    paste: String,
    answer: String,
}

fn sample(seed: usize, most: usize) -> Sample {
    let mut dice = ChaCha8Rng::seed_from_u64(seed as u64);
    let (form, kind) = (seed % forms::FORMS.len(), mazes::KINDS[seed % mazes::KINDS.len()]);
    loop {
        let mut plan = mazes::Plan::new(kind, most, &mut dice);
        let cells = plan.paint(&mut dice);
        if let Some(paste) = forms::FORMS[form].1(&cells, plan.width, &mut dice) {
            return Sample { form, kind, paste, answer: plan.answer() };
        }
    }
}

fn answer(maze: &Maze) -> Option<String> {
    maze.solve(&Limits::default()).unwrap().map(|route| route.moves())
}

#[test]
fn pastes_with_marked_ends_come_out_right_unaided() {
    let first: usize = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut wrong, mut silent, mut doubted, mut slowest) = (0, 0, 0, 0.0_f64);
    for seed in first..first + 2000 {
        let sample = sample(seed, if seed % 19 == 0 { 100 } else { 32 });
        let began = Instant::now();
        let maze = Maze::load(&Source::bytes(&sample.paste[..]), &Options::new());
        slowest = slowest.max(began.elapsed().as_secs_f64());
        let warned =
            maze.as_ref().map_or(true, |maze| maze.reading().warnings().iter().any(|text| !text.contains("left out")));
        if maze.as_ref().ok().and_then(answer) == Some(sample.answer) {
            doubted += usize::from(warned);
            continue;
        }
        (wrong, silent) = (wrong + 1, silent + usize::from(!warned));
        let reading = maze.map_or_else(|error| error.to_string(), |maze| maze.reading().command_line());
        println!("seed {seed}, {}, {:?}, warned: {warned}: {reading}", forms::FORMS[sample.form].0, sample.kind);
    }
    println!(
        "{wrong} wrong of 2000, {silent} with no warning; {doubted} right but doubted; slowest {:.0} ms",
        slowest * 1e3
    );
    assert!(wrong <= 40 && silent < 10);
}

#[test]
fn the_reading_reproduces_the_answer_with_nothing_left_to_guess() {
    for seed in 10_000..10_400 {
        let source = Source::bytes(sample(seed, 24).paste);
        let Ok(maze) = Maze::load(&source, &Options::new()) else { continue };
        let told = maze
            .reading()
            .choices()
            .iter()
            .try_fold(Options::new(), |told, choice| told.with(choice.option, &choice.value));
        let again = Maze::load(&source, &told.unwrap())
            .unwrap_or_else(|error| panic!("seed {seed}: {}: {error}", maze.reading()));
        assert_eq!(
            (again.to_string(), answer(&again)),
            (maze.to_string(), answer(&maze)),
            "seed {seed}: {}",
            maze.reading()
        );
        assert!(again.reading().choices().iter().all(|choice| !choice.guessed), "seed {seed}: {}", again.reading());
    }
}
