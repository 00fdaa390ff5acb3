//! Moving AI maps and their scenarios.

use std::f64::consts::SQRT_2;

use mazewalk::{Limits, Maze, Options, Source};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.S.@.\n.G.T.\n...W.\n";

fn load(map: &str, scenario: &str, options: Options) -> mazewalk::Result<Vec<Maze>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, scenario)?;
    Maze::load_all(&Source::bytes(map), &options.with("scenario", file.path().display())?)
}

#[test]
fn each_row_has_its_answer_and_all_have_one_reading() {
    let rows = "version 1\n0\tmy map\t5\t3\t0\t0\t2\t1\t2.4\n0 my map 5 3 0 0 4 0 0\n\n0 my map 5 3 4 2 4 2 0\n";
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (map, rows) in [(MAP.into(), rows.into()), (saved(MAP), saved(rows)), ("...#.\n".repeat(3), rows.into())] {
        let mazes = load(&map, &rows, Options::new()).unwrap();
        let cost = |maze: &Maze| maze.solve(&Limits::default()).unwrap().map(|route| route.cost() as f32);
        assert_eq!(mazes.iter().map(cost).collect::<Vec<_>>(), [Some((1.0 + SQRT_2) as f32), None, Some(0.0)]);
        assert!(mazes.iter().all(|maze| maze.reading() == mazes[0].reading() && maze.reading().warnings().is_empty()));
        assert!(mazes[1].explain(&Limits::default()).unwrap().contains("reaches 9 cells"));
    }
}

#[test]
fn swamp_and_trees_mark_no_ends() {
    let maze = Maze::load(&Source::bytes(MAP), &Options::new()).unwrap();
    assert_eq!([maze.start(), maze.goals().next().unwrap()].map(|pos| maze.name(pos)), ["0,0", "2,4"]);
}

#[test]
fn faults_are_named_with_their_line() {
    let good = "0 m 5 3 0 0 1 1 1\n";
    let cases = [
        (MAP.into(), "0 m 5 3 0 0 1\n", "line 2 of the scenario is not"),
        (MAP.into(), "0 m 5 3 0 -1 1 1 1\n", "line 2 of the scenario is not"),
        (MAP.into(), "0 m 3 5 0 0 1 1 1\n", "line 2 of the scenario is for a map 3 wide"),
        (MAP.into(), "0 n 5 3 0 0 1 1 1\n", "line 2 of the scenario is for the map 'n'"),
        (MAP.into(), "0 m 5 3 0 0 3 1 1\n", "line 2 of the scenario: the goal at x 3, y 1 is in a wall ('T')"),
        (MAP.into(), "0 m 5 3 0 3 1 1 1\n", "line 2 of the scenario: the start at x 0, y 3 is outside"),
        (MAP.replace(".G.T.", ".G.T"), "", "line 6: the row has 4 cells"),
        (MAP.replace("height 3", "height 4"), "", "has 3 rows"),
        (MAP.replace("height 3", "height 2"), "", "line 7"),
        (MAP.replace("height 3", "height 9999999999"), "", "limit"),
        (MAP.replace("map\n", ""), "", "one is missing"),
    ];
    for (map, row, words) in cases as [(String, _, _); _] {
        let error = load(&map, &format!("{good}{row}"), Options::new()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(load(MAP, "version 1\n", Options::new()).unwrap_err().to_string().contains("empty"));
    let error = load(MAP, good, Options::new().with("start", "0,0").unwrap()).unwrap_err();
    assert!(error.to_string().contains("--start cannot be combined with --scenario"));
}
