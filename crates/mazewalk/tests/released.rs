//! Programs as users wrote them against version 0.1.0. They must compile and pass, unchanged, in every release.

use std::ops::ControlFlow;
use std::time::Duration;

use mazewalk::search::{self, Solution};
use mazewalk::{
    Algorithm, Choice, Count, Error, Find, Generator, Limits, Maze, OptionGroup, OptionInfo, Options, Picture,
    PictureFormat, Pos, Progress, Puzzle, Reading, Route, Routes, Screen, Selection, Shape, Source, Span, Step,
    TraceEvent, Value, Verdict, Walk,
};
use serde_json::json;

const RING: &str = "S..\n.#.\n..T\n";

fn ring() -> mazewalk::Result<Maze> {
    Maze::load(&Source::bytes(RING), &Options::new())
}

#[test]
fn a_maze_answers_its_questions() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let (maze, limits) = (ring()?, Limits::default().timeout(Duration::from_secs(60)).max_memory(1 << 30));
    let Shape { layers, height, width, .. } = maze.shape();
    assert_eq!([layers, height, width], [1, 3, 3]);
    assert_eq!((maze.start(), maze.goals().collect::<Vec<Pos>>()), (Pos::new(0, 0), vec![Pos::new(2, 2)]));
    assert_eq!((maze.value(Pos::new(1, 1)), maze.is_open(Pos::new(1, 1))), (Some(Value::Character('#')), false));
    assert_eq!((maze.name(Pos::new(1, 2)), maze.coordinates(Pos::new(1, 2))), ("1,2".into(), vec![1, 2]));
    assert_eq!((maze.keys().collect::<String>(), maze.to_string()), ("wdsa".into(), RING.into()));

    let route: Route = maze.solve(&limits)?.ok_or("no route")?;
    assert_eq!((route.moves(), route.steps(), route.cost(), route.cells().len()), ("ddss".into(), 4, 4.0, 5));
    let tie: Option<&'static str> = route.tie_warning();
    assert!(route.is_unique() == Some(false) && tie.is_some_and(|tie| tie.starts_with("this is not the only")));
    assert_eq!(route.format("{runs}")?, "2d2s");
    let lost: Option<String> = route.format_warning("flag{md5}");
    assert_eq!(lost.as_deref(), Some("'flag{md5}' prints no braces; to keep them, write 'flag{{md5}}'"));
    assert_eq!(maze.longest(&limits)?.map(|route| route.to_string()).as_deref(), Some("ddss"));

    let routes: Routes = maze.routes(Selection::All, &limits)?;
    assert_eq!(routes.map(|route| Ok(route?.moves())).collect::<Result<Vec<_>, Error>>()?, ["ddss", "ssdd"]);
    let mut lines = Vec::new();
    assert_eq!(maze.routes(Selection::Shortest, &limits)?.write_to(&mut lines, Some(1))?, 1);
    assert_eq!(lines, b"ddss\n");
    let count: Count = maze.count(Selection::Improving, &limits)?;
    assert_eq!((count.to_u128(), count.to_bytes_le()), (Some(1), vec![1]));

    let verdict: Verdict = maze.check("ds")?;
    let Some(Step { legal, coordinates, .. }) = verdict.steps().last() else { panic!("no step") };
    assert_eq!((verdict.is_accepted(), legal, coordinates), (false, false, vec![1, 1]));
    assert_eq!(verdict.to_string(), "no: move 2 ('s') from 0,1 cannot go to 1,1: that is a wall");

    let mut walk: Walk = maze.walk();
    walk.press("s")?;
    assert_eq!((walk.hint(&limits)?.as_deref(), walk.key_for(0, 0, 1), walk.steps()), (Some("s"), Some("d"), 1));
    assert!(walk.route().is_err() && walk.undo() && walk.position() == maze.start());
    let events: Vec<TraceEvent> = maze.trace(&limits).collect::<mazewalk::Result<_>>()?;
    assert_eq!(events[1].reason(), Some("that is off the board"));
    Ok(())
}

#[test]
fn a_reading_repeats_itself() -> mazewalk::Result<()> {
    let source = Source::reader("###\n#.#\n#.#\n###\n".as_bytes())?;
    let reading: Reading = Maze::load(&source, &Options::new().with("wall", 35)?)?.reading().clone();
    assert_eq!(reading.command_line(), "--width 3 --height 4 --wall 35 --start 1,1 --goal 2,1");
    let warnings: &[String] = reading.warnings();
    assert!(warnings[0].starts_with("nothing marks the ends"));
    let mut options = Options::new();
    for Choice { option, value, guessed, evidence, .. } in reading.choices() {
        assert_eq!((*guessed, evidence), (*option != "wall", &None::<String>));
        options = options.with(option, value)?;
    }
    assert!(Maze::load(&source, &options)?.reading().to_string().ends_with("(guessed: nothing)"));
    Ok(())
}

#[test]
fn another_reading_can_be_taken() -> mazewalk::Result<()> {
    let (source, limits) = (Source::bytes("0001\n1101\n1100\n1110\n"), Limits::default());
    let maze = Maze::load(&source, &Options::new())?;
    let others: &[Reading] = maze.other_readings();
    let options = others[0].choices().iter().try_fold(Options::new(), |all, one| all.with(one.option, &one.value))?;
    let keys = |maze: &Maze| maze.solve(&limits).map(|route| route.map(|route| route.moves()));
    assert_ne!(keys(&Maze::load(&source, &options)?)?, keys(&maze)?);
    Ok(())
}

#[test]
fn errors_match_by_variant_and_by_string() {
    let message = |outcome: mazewalk::Result<Maze>| match outcome {
        Err(Error::Invalid(message)) => message,
        Err(Error::NoMaze(_) | Error::Stopped(_) | Error::Io(_)) => panic!("another variant"),
        Err(_) | Ok(_) => panic!("no known error"),
    };
    let load = |text: &str, name, value| Maze::load(&Source::bytes(text), &Options::new().with(name, value)?);
    assert_eq!(
        message(load("", "base", "0")),
        "the input is empty; give a file that holds a maze, or - to read standard input"
    );
    assert_eq!(message(load(RING, "width", "x")), "--width 'x': expected a whole number, such as 15 or 0xf");
    assert_eq!(
        message(load(RING, "start", "1,1")),
        "the start 1,1 is in a wall ('#'); check --xy and --base, or name the walls with --wall"
    );
    let finds: mazewalk::Result<Vec<Find>> = Maze::scan(&Source::bytes([0; 99]), &Options::new());
    assert!(matches!(finds, Err(Error::NoMaze(message)) if message.starts_with("no maze was found")));

    let open = Source::numbers([0; 400], &[20, 20]).and_then(|cells| Maze::load(&cells, &Options::new())).unwrap();
    let stop = Limits::default().watch(|&Progress { .. }| ControlFlow::Break(()));
    let stopped = open.routes(Selection::All, &stop).and_then(|routes| routes.write_to(&mut std::io::sink(), None));
    assert!(matches!(stopped, Err(Error::Stopped(message)) if message.ends_with("interrupted")));
    assert_eq!(Error::Invalid(String::from("mine")).to_string(), "mine");
    assert!(matches!(Error::from(std::io::Error::other("full")), Error::Io(_)));
}

#[test]
fn json_keeps_its_keys() -> mazewalk::Result<()> {
    let line = ring()?.solve(&Limits::default())?.expect("a route").to_json();
    let route: serde_json::Value = serde_json::from_str(&line).unwrap();
    let cells = json!([[0, 0], [0, 1], [0, 2], [1, 2], [2, 2]]);
    let values = ["moves", "steps", "cost", "cells", "text", "unique"].map(|key| route[key].clone());
    assert_eq!(values, [json!("ddss"), json!(4), json!(4), cells, json!("ddss"), json!(false)]);
    assert_eq!(route["reading"]["options"], "--width 3 --height 3 --wall '#' --start 0,0 --goal 2,2");
    assert_eq!(route["reading"]["guessed"], json!(["width", "height", "wall", "start", "goal"]));
    assert_eq!(route["reading"]["warnings"], json!([]));
    Ok(())
}

#[test]
fn options_keep_their_names_and_sorts() {
    let groups = [
        (OptionGroup::Cells, "from= offset= address= symbol= cell-stride= stride= cell= bits= low-bit-first xor="),
        (OptionGroup::Cells, "width= height= layers= levels= layout="),
        (OptionGroup::Legend, "wall=* open=* start= goal= base= xy"),
        (OptionGroup::Rules, "keys= order= move=* diagonal= diagonal-cost= pace= slide catch edge= exits= wall-bits="),
        (OptionGroup::Rules, "arrows portal=* doors via=* break= cost=* turn-cost= facing= steps= max-steps= cover"),
        (OptionGroup::Rules, "loop white-pearl=* black-pearl=* scenario="),
        (OptionGroup::Output, "format= join= cell-format= cell-join="),
        (OptionGroup::Limits, "timeout= max-memory="),
    ];
    let all: &'static [OptionInfo] = Options::all();
    for (group, usage) in groups.iter().flat_map(|(group, usages)| usages.split(' ').map(move |usage| (*group, usage)))
    {
        let info = all.iter().find(|info| info.name() == usage.trim_end_matches(['=', '*'])).expect(usage);
        let sort = (info.group(), info.value_name().is_some(), info.repeats());
        assert_eq!(sort, (group, usage.contains('='), usage.contains('*')), "{usage}");
    }
    for form in ["rows", "values", "hex", "base64", "listing", "raw", "program", "drawing", "picture", "movingai"] {
        assert!(Options::new().with("from", form).is_ok(), "{form}");
    }
}

#[test]
fn pictures_and_generated_mazes_read_back() -> mazewalk::Result<()> {
    let mut text = Vec::new();
    Generator::new(7).size(9, 9).algorithm(Algorithm::Kruskal).write_to(&mut text, &Limits::default())?;
    let options = Options::new().open_if(|value: Value| value.number() != 35).with_limits(Limits::default());
    let maze = Maze::load_all(&Source::bytes(text), &options)?.remove(0);
    let (picture, mut png): (Picture, _) = (maze.picture(), Vec::new());
    picture.write(PictureFormat::of("maze.png")?, &mut png)?;
    let moves = |maze: &Maze| Ok::<_, Error>(maze.solve(&options.limits())?.map(|route| route.moves()));
    assert_eq!(moves(&Maze::load(&Source::bytes(png), &Options::new())?)?, moves(&maze)?);
    let lines: Vec<Vec<Span>> = picture.lines(&Screen::new(80, 24).colour(false));
    assert!(lines.len() >= 9);
    Ok(())
}

/// From 0 to 3 in ones and twos.
struct Stairs;

impl Puzzle for Stairs {
    type State = u8;
    type Move = u8;

    fn start(&self) -> u8 {
        0
    }

    fn moves(&self) -> &[u8] {
        &[1, 2]
    }

    fn step(&self, from: &u8, by: &u8) -> Option<u8> {
        Some(from + by).filter(|&to| to <= 3)
    }

    fn is_goal(&self, &state: &u8) -> bool {
        state == 3
    }
}

#[test]
fn a_puzzle_of_ones_own_is_searched() -> mazewalk::Result<()> {
    let limits = Limits::default();
    let Some(Solution { moves, states, cost, .. }) = search::shortest(&Stairs, &limits)? else { panic!("no route") };
    assert_eq!((moves, states, cost), (vec![1, 2], vec![0, 1, 3], 2.0));
    assert_eq!(search::longest(&Stairs, &limits)?.map(|route| route.moves.len()), Some(3));
    assert_eq!(search::count(&Stairs, Selection::All, &limits)?.to_u128(), Some(3));
    assert_eq!(search::routes(&Stairs, Selection::Shortest, &limits)?.count(), 2);
    Ok(())
}
