//! Traces: that their goals are the routes, that their reasons are true, and the page's limits.

use std::time::Duration;

use mazewalk::{Error, Generator, Limits, Maze, Options, Selection, Source, TraceEvent, TraceKind};

/// `options` are `name value` or `name`, apart by semicolons.
fn load(text: &str, options: &str) -> Maze {
    let pairs =
        options.split(';').filter(|one| !one.is_empty()).map(|one| one.split_once(' ').unwrap_or((one, "true")));
    let options = pairs.fold(Options::new(), |options, (name, value)| options.with(name, value).unwrap());
    Maze::load(&Source::bytes(text), &options).unwrap()
}

fn events(maze: &Maze) -> Vec<TraceEvent> {
    maze.trace(&Limits::default()).map(Result::unwrap).collect()
}

const YARD: &str = "S...\n.#..\n...T\n";
const ROOM: &str = "S......\n.......\n.......\n.......\n.......\n.......\n......T\n";

/// Each with a line that its trace must have.
const RULED: &[(&str, &str, &str)] = &[
    (YARD, "", "  0 blocked w 0,0 -> -1,0: that is off the board"),
    (YARD, "", "  1 blocked s 0,1 -> 1,1: that is a wall"),
    (YARD, "", "  1 blocked a 0,1 -> 0,0: that is already on the route"),
    (YARD, "", "  5 goal    route 1 at 2,3: dddss"),
    (YARD, "", "  4 back    s 2,3 -> 1,3"),
    (YARD, "base 1;xy", "  1 enter   d 1,1 -> 2,1"),
    (YARD, "max-steps 2", "  2 blocked d 0,2 -> 0,3: the route has as many moves as the rules allow"),
    (YARD, "steps 7", "  5 enter   s 1,3 -> 2,3: a goal, but the rules ask for more moves"),
    (YARD, "via 2,0", "  5 enter   s 1,3 -> 2,3: a goal, but a --via cell has not been passed"),
    (YARD, "cover", "  5 enter   s 1,3 -> 2,3: a goal, but --cover asks for every open cell"),
    (YARD, "loop;start S", "  1 blocked a 0,1 -> 0,0: --loop allows no edge twice"),
    (YARD, "slide", "  1 enter   d 0,0 -> 0,3"),
    (YARD, "edge wrap", "  1 enter   w 0,0 -> 2,0"),
    (YARD, "diagonal strict", "  1 blocked 3 0,1 -> 1,2: --diagonal does not allow cutting that corner"),
    (YARD, "start 0,0;goal 0,0", "  0 goal    route 1 at 0,0: no moves"),
    (YARD, "move \u{1b}[2J=1,0", "  1 enter   \\u{1b}[2J 0,0 -> 1,0"),
    ("a.SA.T\n######\n", "doors", "  0 blocked d 0,2 -> 0,3: that door needs its key (--doors)"),
    ("a.SA.T\n######\n", "doors", "  1 blocked d 0,1 -> 0,2: that is already on the route, in the same state"),
    ("SO#O.T\n######\n", "portal O", "  1 enter   d 0,0 -> 0,3"),
    ("S.\n#T\n\nS#\n.T\n", "levels 2", "  2 try     w 1,0,0 -> 1,-1,0"),
];

#[test]
fn each_rule_gives_its_reason() {
    for (text, options, line) in RULED {
        let lines: Vec<String> = events(&load(text, options)).iter().map(ToString::to_string).collect();
        assert!(lines.iter().any(|one| one == line), "no {line:?} in {:#?}", &lines[..lines.len().min(60)]);
    }
}

#[test]
fn the_events_are_a_walk_whose_goals_are_the_routes() {
    let looped = (0..20).map(|seed| Generator::new(seed).size(9, 11).loops(0.4).text(&Limits::default()).unwrap());
    let mazes = RULED.iter().map(|(text, options, _)| load(text, options)).chain(looped.map(|text| load(&text, "")));
    for maze in mazes {
        let (events, mut keys, mut found) = (events(&maze), Vec::new(), Vec::new());
        for (at, event) in events.iter().enumerate() {
            match event.kind() {
                TraceKind::Try => {
                    let next = &events[at + 1];
                    assert!(matches!(next.kind(), TraceKind::Blocked | TraceKind::Enter));
                    assert_eq!((event.key(), event.from(), event.to()), (next.key(), next.from(), next.to()));
                }
                TraceKind::Blocked => assert!(event.reason().is_some()),
                TraceKind::Enter => keys.extend(event.key()),
                TraceKind::Back => assert_eq!(keys.pop(), event.key()),
                _ => found.extend(event.moves().inspect(|moves| assert_eq!(*moves, keys.concat()))),
            }
            assert_eq!(event.depth(), keys.len());
        }
        let routes = maze.routes(Selection::All, &Limits::default()).unwrap();
        assert_eq!(found, Vec::from_iter(routes.map(|route| route.unwrap().moves())), "{maze:?}");
        assert!(keys.is_empty());
    }
}

#[test]
fn a_limit_is_the_last_item() {
    let maze = load(ROOM, "");
    for limits in [Limits::default().timeout(Duration::ZERO), Limits::default().max_memory(100)] {
        assert!(matches!(maze.trace(&limits).last(), Some(Err(Error::Stopped(_)))));
    }
}

#[test]
fn a_page_tells_whether_it_holds_the_whole_search() {
    let (folder, maze) = (tempfile::tempdir().unwrap(), load(YARD, ""));
    let (path, all) = (folder.path().join("run.HTML"), events(&maze).len() as u64);
    assert!(maze.save_trace(&path, all, &Limits::default()).unwrap());
    assert!(!maze.save_trace(&path, all - 1, &Limits::default()).unwrap());
}

#[test]
fn a_users_text_cannot_leave_the_data_of_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let (path, key) = (folder.path().join("run.html"), "</script><!--/*script*/\"'&");
    load(YARD, &format!("move {key}=1,0")).save_trace(&path, 100, &Limits::default()).unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    let data = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap().0;
    assert_eq!(serde_json::from_str::<serde_json::Value>(data).unwrap()["map"]["keys"][0], key);
}

#[test]
fn a_page_that_is_refused_or_stopped_leaves_no_file() {
    let (folder, room) = (tempfile::tempdir().unwrap(), load(ROOM, ""));
    let large = load(&Generator::new(0).size(257, 257).text(&Limits::default()).unwrap(), "");
    for (maze, name, events, words) in [
        (&room, "run.svg", 10, "must end in .html"),
        (&room, "run", 10, "must end in .html"),
        (&room, "run.html", 2_000_001, "limit of 2000000 events"),
        (&large, "run.html", 10, "limit of 65536 cells"),
        (&room, "missing/run.html", 10, "cannot write"),
        (&room, "run.html", 100_000, "--timeout"),
    ] {
        let limits = Limits::default().timeout(Duration::ZERO);
        let error = maze.save_trace(folder.path().join(name), events, &limits).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
