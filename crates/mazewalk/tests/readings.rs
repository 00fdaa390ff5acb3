//! Small inputs whose reading is easy to get wrong.

use mazewalk::{Limits, Maze, Options, Selection, Source};

fn load(text: &str, options: &[(&str, &str)]) -> mazewalk::Result<Maze> {
    let options = options.iter().try_fold(Options::new(), |options, (name, value)| options.with(name, value))?;
    Maze::load(&Source::bytes(text), &options)
}

#[test]
fn these_give_the_route_that_a_reader_would() {
    let minus_one: Vec<String> =
        [-1, -1, -1, -1, -1, 2, 0, -1, 0, -1, -1, 0, -1, 0, -1, -1, 0, 0, 0, 3, -1, -1, -1, -1, -1]
            .iter()
            .flat_map(|value: &i32| value.to_le_bytes())
            .map(|byte| byte.to_string())
            .collect();
    let cases = [
        (
            "\"1\",\"1\",\"1\",\"1\"\n\"2\",\"0\",\"1\",\"1\"\n\"1\",\"0\",\"0\",\"3\"\n\"1\",\"1\",\"1\",\"1\"\n",
            "dsdd",
        ),
        ("１，１，１，１\n２，０，１，１\n１，０，０，３\n１，１，１，１\n", "dsdd"),
        ("0 0 0\n0 1 0\n0 0 0\n", "ddss"),
        ("0000000\nS 0   0\n0   0 T\n0000000\n", "dsddwddsd"),
        ("........\n.....#..\n........\n", "dddddddss"),
        ("........\n..##....\n........\n", "dddddddss"),
        ("S..............T", "ddddddddddddddd"),
        (&format!("char map[] = {{{}}};", minus_one.join(",")), "dssddd"),
    ];
    for (text, keys) in cases {
        let maze = load(text, &[]).unwrap();
        let route = maze.solve(&Limits::default()).unwrap().map(|route| route.moves());
        assert_eq!(route.as_deref(), Some(keys), "{text}: {}", maze.reading());
    }
}

#[test]
fn a_legend_that_only_a_route_speaks_for_is_doubted() {
    let maze = load("0 1 0\n1 1 0\n0 0 0\n", &[]).unwrap();
    assert!(maze.reading().warnings().iter().any(|warning| warning.contains("--wall")), "{:?}", maze.reading());
}

#[test]
fn what_is_no_maze_or_has_no_symbols_is_refused() {
    assert!(
        load("The quick brown fox jumps over the lazy dog", &[])
            .unwrap_err()
            .to_string()
            .contains("not look like a maze")
    );
    assert!(load("S.\n.T\n", &[("symbol", "map")]).unwrap_err().to_string().contains("--symbol"));
}

#[test]
fn a_loose_limit_on_steps_leaves_the_shortest_routes_quick_to_count() {
    let maze = load(&format!("{}\n", ".".repeat(20)).repeat(20), &[("max-steps", "100")]).unwrap();
    assert_eq!(maze.count(Selection::Shortest, &Limits::default()).unwrap().to_u128(), Some(35_345_263_800));
}

#[test]
fn lines_that_make_no_even_rooms_are_not_walked_by_characters_in_silence() {
    let maze = load("+------+\n|S |   |\n|  | | |\n|-   |T|\n+------+\n", &[]).unwrap();
    assert!(maze.reading().warnings().iter().any(|warning| warning.contains("a move is one character")));
}
