//! Line drawings: random mazes in every style read back as themselves, and what only looks like one does not.

use mazewalk::{Limits, Maze, Options, PictureFormat, Source};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

fn load(text: &str, options: &[(&str, &str)]) -> mazewalk::Result<Maze> {
    let options = options.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
    Maze::load(&Source::bytes(text), &options)
}

fn moves(maze: &Maze) -> Option<String> {
    maze.solve(&Limits::default()).unwrap().map(|route| route.moves())
}

fn warns(maze: &Maze, words: &str) -> bool {
    maze.reading().warnings().iter().any(|warning| warning.contains(words))
}

/// A maze with one way between any two rooms, as blocks: rooms stand at odd places, and walls between them.
struct Blocks {
    walls: Vec<Vec<bool>>,
    ends: [(usize, usize); 2],
    has_gaps: bool,
}

impl Blocks {
    fn random(dice: &mut ChaCha8Rng) -> Self {
        let rooms = [(); 2].map(|()| dice.random_range(2..9));
        Self::with_rooms(rooms, dice)
    }

    fn with_rooms(rooms: [usize; 2], dice: &mut ChaCha8Rng) -> Self {
        let [height, width] = rooms.map(|rooms| 2 * rooms + 1);
        let places = || (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (y, x)));
        let mut walls: Vec<Vec<bool>> =
            (0..height).map(|y| (0..width).map(|x| y % 2 == 0 || x % 2 == 0).collect()).collect();
        let mut pieces: Vec<usize> = (0..height * width).collect();
        let mut doors: Vec<_> = places().filter(|(y, x)| (y + x) % 2 == 1).collect();
        doors.shuffle(dice);
        for (y, x) in doors {
            let reach = if y % 2 == 0 { width } else { 1 };
            let (one, other) = (pieces[y * width + x - reach], pieces[y * width + x + reach]);
            walls[y][x] = one == other;
            pieces.iter_mut().filter(|piece| **piece == one).for_each(|piece| *piece = other);
        }
        let has_gaps = dice.random_bool(0.5);
        let mut odd = |below: usize| 2 * dice.random_range(0..below / 2) + 1;
        let (ends, gaps) = match (odd(4), odd(height), odd(height), odd(width), odd(width)) {
            (1, _, _, a, b) => ([(1, a), (height - 2, b)], [(0, a), (height - 1, b)]),
            (_, a, b, ..) => ([(a, 1), (b, width - 2)], [(a, 0), (b, width - 1)]),
        };
        gaps.into_iter().for_each(|(y, x)| walls[y][x] = !has_gaps);
        Self { walls, ends, has_gaps }
    }

    /// Draws it with rooms of this size inside. `post` takes the walls that meet there: up 1, right 2, down 4, left 8.
    fn draw(
        &self,
        [tall, wide]: [usize; 2],
        [level, upright]: [char; 2],
        post: impl Fn(usize) -> char,
        marks: bool,
    ) -> String {
        let is_wall = |y: usize, x: usize| self.walls.get(y).and_then(|row| row.get(x)) == Some(&true);
        let mut text = String::new();
        for y in 0..self.walls.len() {
            for line in 0..if y % 2 == 0 { 1 } else { tall } {
                for x in 0..self.walls[0].len() {
                    let around = [(y.wrapping_sub(1), x), (y, x + 1), (y + 1, x), (y, x.wrapping_sub(1))];
                    let arms = (0..4).filter(|&side| is_wall(around[side].0, around[side].1)).map(|side| 1 << side);
                    let end = self.ends.iter().position(|&end| end == (y, x)).filter(|_| marks && line == tall / 2);
                    let drawn = match (y % 2, x % 2) {
                        (0, 0) => post(arms.sum()),
                        _ if !is_wall(y, x) => ' ',
                        (0, _) => level,
                        _ => upright,
                    };
                    let at = |col| end.filter(|_| col == wide / 2).map_or(drawn, |end| ['S', 'G'][end]);
                    text.extend((0..if x % 2 == 0 { 1 } else { wide }).map(at));
                }
                text.push('\n');
            }
        }
        text
    }

    fn underscores(&self, wide: usize, joined: bool) -> String {
        let place = |y: usize, x: usize| match x % 2 {
            1 => (if self.walls[y][x] { "_" } else { " " }).repeat(wide),
            _ if y > 0 && self.walls[y - 1][x] => "|".into(),
            _ if joined && x > 0 && self.walls[y][x - 1] && self.walls[y].get(x + 1) == Some(&true) => "_".into(),
            _ => " ".into(),
        };
        let line = |y: usize| (0..self.walls[0].len()).map(|x| place(y, x)).collect::<String>() + "\n";
        (0..self.walls.len()).step_by(2).map(line).collect()
    }

    fn in_every_style(&self, dice: &mut ChaCha8Rng) -> Vec<String> {
        let marks = !self.has_gaps;
        let mut drawings = Vec::new();
        for (post, strokes) in [('+', ['-', '|']), ('o', ['-', '|']), ('.', ['-', '|']), (':', ['-', 'I'])] {
            let size = [dice.random_range(1..4), dice.random_range(1..6)];
            drawings.push(self.draw(size, strokes, |_| post, marks));
        }
        let sets = [" ╵╶└╷│┌├╴┘─┴┐┤┬┼", " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋", " ║═╚║║╔╠═╝═╩╗╣╦╬", " ╵╶╰╷│╭├╴╯─┴╮┤┬┼"];
        for set in sets.map(|set| set.chars().collect::<Vec<_>>()) {
            let size = [dice.random_range(1..3), dice.random_range(1..5)];
            drawings.push(self.draw(size, [set[10], set[5]], |arms| set[arms], marks));
            if self.has_gaps && set[1] != set[5] {
                drawings.push(self.draw([0, dice.random_range(0..3)], [set[10], set[5]], |arms| set[arms], false));
            }
        }
        if self.has_gaps {
            drawings.extend([true, false].map(|joined| self.underscores(dice.random_range(1..4), joined)));
        }
        drawings
    }
}

fn as_saved(text: &str, dice: &mut ChaCha8Rng) -> String {
    let (indent, ending) =
        (["", "    ", "\t", "// "][dice.random_range(0..4)], ["\n", "\r\n"][dice.random_range(0..2)]);
    let title = ["", "\u{feff}", "Maze 1 - easy\n", "A maze\n--------\n", "\n\n"][dice.random_range(0..5)];
    let trimmed = dice.random_bool(0.5);
    let lines = text.lines().map(|line| format!("{indent}{}{ending}", if trimmed { line.trim_end() } else { line }));
    format!("{title}{}{}", lines.collect::<String>(), ["", "\nYour moves:"][dice.random_range(0..2)])
}

#[test]
fn a_maze_reads_back_from_every_style_and_from_show() {
    let mut dice = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..150 {
        let blocks = Blocks::random(&mut dice);
        let expected = blocks.draw([1, 3], ['-', '|'], |_| '+', true);
        let expected: String = expected.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        assert_eq!(load(&expected, &[]).unwrap().to_string(), expected);
        for drawing in blocks.in_every_style(&mut dice) {
            let text = as_saved(&drawing, &mut dice);
            let maze = load(&text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert!(maze.to_string() == expected, "\n{text}\ncame back as\n{maze}");
            let told: Vec<_> = maze.reading().choices().iter().map(|one| (one.option, &one.value[..])).collect();
            assert_eq!(load(&text, &told).unwrap().to_string(), expected, "{}\n{text}", maze.reading());
        }
    }
}

#[test]
fn the_png_of_a_drawing_reads_back_at_every_size() {
    let mut dice = ChaCha8Rng::seed_from_u64(4);
    for side in (2..26).flat_map(|side| [side; 4]) {
        let maze =
            load(&Blocks::with_rooms([side; 2], &mut dice).draw([1, 3], ['-', '|'], |_| '+', true), &[]).unwrap();
        let mut png = Vec::new();
        maze.picture().write(PictureFormat::Png, &mut png).unwrap();
        let again = Maze::load(&Source::bytes(png), &Options::new()).unwrap();
        assert_eq!((again.to_string(), again.reading().warnings()), (maze.to_string(), &[][..]));
    }
}

#[test]
fn these_give_the_route_that_a_reader_would() {
    let cases = [
        // Arrows and words say which gap is the start.
        ("   +--+--+\n<-       |\n   +--+  +\n   |       <-\n   +--+--+\n", "wa"),
        (" exit\n+   +---+\n|       |\n+---+   +\n|       |\n+   +---+\n  ^\n", "dwa"),
        (" 出口\n+   +---+\n|       |\n+---+   +\n|       |\n+   +---+\n 入口\n", "dwa"),
        ("+ E +---+\n|       |\n+---+   +\n|       |\n+ S +---+\n", "dwa"),
        ("+--+--+\n|🧀   |\n+--+  +\n|🐭   |\n+--+--+\n", "dwa"),
        // A route that is already drawn in is no wall.
        ("+---+---+\n| S . . |\n+---+ . +\n| E . . |\n+---+---+\n", "dsa"),
        ("char *m[] = {\n\"+--+--+\",\n\"|S    |\",\n\"+--+  +\",\n\"|T    |\",\n\"+--+--+\"};\n", "dsa"),
        ("+---+---+\n| S     |\n+---+- -+\n| T     |\n+---+---+\n", "dsa"),
    ];
    for (text, keys) in cases {
        let maze = load(text, &[]).unwrap();
        assert_eq!(moves(&maze).as_deref(), Some(keys), "{text}: {}", maze.reading());
    }
}

#[test]
fn no_route_runs_around_the_outside() {
    assert_eq!(moves(&load("+  +  +\n|  |  |\n+  +  +\n|  |  |\n+--+--+\n", &[]).unwrap()), None);
    let corner = "+--+--+\n|S\n+  +--+\n|  |  |\n+  +  +--+  +\n|  |      G |\n+--+--+--+--+\n";
    assert_eq!(moves(&load(corner, &[]).unwrap()), None);
}

#[test]
fn where_a_move_could_be_a_character_or_a_room_the_other_is_named() {
    let typed = "+-+-----+\n|X|    #|\n| | ----+\n|       |\n+-------+\n";
    let maze = load(typed, &[]).unwrap();
    assert_eq!(moves(&maze).unwrap(), "ssddwwdddd");
    assert!(warns(&maze, "--from drawing"));
    assert_eq!(moves(&load(typed, &[("from", "drawing")]).unwrap()).unwrap(), "sdwdd");

    let posted = "+-+-+\n|S  |\n+-+ +\n|T  |\n+-+-+\n";
    let maze = load(posted, &[]).unwrap();
    assert_eq!(moves(&maze).unwrap(), "dsa");
    assert!(warns(&maze, "--from rows"));
    assert_eq!(moves(&load(posted, &[("from", "rows")]).unwrap()).unwrap(), "ddssaa");
}

#[test]
fn a_frame_or_a_banner_is_no_drawing() {
    for text in ["+-----+\n|S.#..|\n|#...T|\n+-----+\n", "+-----+\n| hi! |\n+-----+\n#####\n#S.T#\n#####\n"] {
        let maze = load(text, &[]).unwrap();
        assert!(!maze.reading().command_line().contains("drawing"), "{text}");
    }
}

#[test]
fn an_unmarked_micromouse_maze_goes_from_the_corner_to_the_centre() {
    let (rule, posts, rooms) = ("o---".repeat(16) + "o\n", "o   ".repeat(16) + "o\n", format!("|{:63}|\n", ""));
    let maze = load(&format!("{rule}{}{rooms}{rule}", format!("{rooms}{posts}").repeat(15)), &[]).unwrap();
    assert_eq!(moves(&maze).unwrap(), "wwwwwwwddddddd");
    assert!(warns(&maze, "micromouse"));
}

#[test]
fn options_that_do_not_fit_a_drawing_are_refused() {
    let text = "+--+--+\n|S    |\n+--+  +\n|T    |\n+--+--+\n";
    for (option, value, words) in [("width", "5", "2 rows by 2"), ("offset", "1", "--offset")] {
        let error = load(text, &[("from", "drawing"), (option, value)]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(load("S.#\n..T\n", &[("from", "drawing")]).unwrap_err().to_string().contains("--from rows"));
}
