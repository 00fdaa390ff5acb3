//! Small inputs whose reading is easy to get wrong.

use mazewalk::{Limits, Maze, Options, Selection, Source, Value};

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
        ("#########\n# MY GAME #\n#########\n#########\n#S..#..E#\n#.#...#.#\n#########\n", "ddsddwdd"),
        ("#######\n#终#...#\n#...#起#\n#######\n", "waasaaw"),
        ("new byte[] { (byte)2, (byte)0, (byte)1, (byte)1, (byte)0, (byte)1, (byte)1, (byte)0, (byte)3 }", "dssd"),
        ("strcpy(v4, \"S..#\");\nstrcpy(v5, \"##.#\");\nstrcpy(v6, \"T..#\");\n", "ddssaa"),
        ("2E+00,0E+00,1E+00\n1E+00,0E+00,1E+00\n1E+00,0E+00,3E+00\n", "dssd"),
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

#[test]
fn masks_and_exits_keep_their_values() {
    let masks = [("wall-bits", "u=1,r=2,d=4,l=8"), ("start", "0,0"), ("goal", "4,3")];
    let snake = "13 05 05 03\n09 05 05 06\n12 05 05 03\n09 05 05 06\n12 05 05 07\n";
    let digits = "d553\n9556\nc553\n9556\nc557\n";
    for text in [snake, digits] {
        let route = load(text, &masks).unwrap().solve(&Limits::default()).unwrap().unwrap();
        assert_eq!(route.moves(), "dddsaaasdddsaaasddd", "{text}");
    }
    let exits = [("exits", "urdl"), ("width", "2"), ("start", "0,0"), ("goal", "0,1")];
    assert!(load("[0, 48, 0, 0, 0, 0, 0, 1]", &exits).unwrap().check("d").unwrap().is_accepted());
}

#[test]
fn a_cursor_that_is_placed_leaves_blanks() {
    let screen = "\x1b[1;1H#####\x1b[2;1H#S  #\x1b[3;1H#\x1b[3;3H#\x1b[5G#\x1b[4;1H#E\x1b[2C#\x1b[5;1H#####";
    assert_eq!(load(screen, &[]).unwrap().to_string(), "#####\n#S  #\n# # #\n#E  #\n#####\n");
}

#[test]
fn an_open_board_stays_open_under_a_loop() {
    let maze = load("S...\n....\n...T\n", &[("loop", "true")]).unwrap();
    assert_eq!(maze.solve(&Limits::default()).unwrap().unwrap().moves(), "dsaw");
}

#[test]
fn what_is_left_out_or_not_followed_is_warned_of() {
    let array = "m = [[2, 0, 1], [1, 0, 1], [1, 0, 3]]\n";
    let dump =
        |last: u8| format!("0x1000:\t83\t46\t46\t35\t35\t35\t46\t35\n0x1008:\t35\t46\t46\t35\t35\t69\t35\t{last}\n");
    let cases = [
        (format!("{array}m[i][j] ^= 1\n"), "may change"),
        (format!("{array}m.reverse()\n"), "may change"),
        (format!("{array}m = m[::-1]\n"), "may change"),
        ("m = np.array([2, 0, 1, 1, 0, 1, 1, 0, 3]).reshape((3, 3), order='F')".into(), "may change"),
        ("```\nS.\n#T\n```\n```\nS..\n##T\n```\n".into(), "fenced blocks"),
        (dump(35) + &dump(46), "again"),
    ];
    for (text, words) in cases {
        assert!(load(&text, &[]).unwrap().reading().warnings().concat().contains(words), "{text}");
    }
    assert!(!load(&dump(35).repeat(2), &[]).unwrap().reading().warnings().concat().contains("again"));
    assert!(load(array, &[("keys", "wasd,next=x")]).unwrap().reading().warnings()[0].contains("--layers"));
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let cases = [
        ("int m[] = {2, 0, 1,\n#if 0\n1, 1, 1,\n#endif\n1, 0, 3};", ("width", "3"), "line 2"),
        ("2 0 1\n1 0 3\n", ("symbol", "map"), "--symbol"),
        ("S.\n#T\n", ("low-bit-first", "true"), "--bits"),
        ("S..##.#..#.##..T", ("width", "1000000000"), "only 16"),
        ("S.\n#T\n", ("pace", "1000000001"), "--pace"),
    ];
    for (text, option, words) in cases {
        let error = load(text, &[option]).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
    let cut_short = format!("{}{} ", "0".repeat(4096), "1".repeat(40));
    assert!(load(&cut_short, &[("from", "listing")]).is_err());
}

#[test]
fn a_limit_on_steps_never_makes_a_question_slow() {
    let limits = Limits::default().max_memory(20 << 20);
    let room = |side: usize| format!("{}\n", ".".repeat(side)).repeat(side);
    let count = |text: &str, options| load(text, options).unwrap().count(Selection::All, &limits).unwrap().to_u128();
    assert_eq!(count(&room(8), &[("max-steps", "1000")]), Some(789_360_053_252));
    assert_eq!(count(&room(20), &[("steps", "38")]), Some(35_345_263_800));
    assert_eq!(count("S#.\n#.T\n", &[("break", "1000000000"), ("steps", "3")]), Some(3));
}

#[test]
fn an_array_of_numbers_is_a_source() {
    let source = Source::numbers([2, 0, 1, 1, 0, 3], &[2, 3]).unwrap();
    let maze = Maze::load(&source, &Options::new().open_if(|value| value != Value::Number(1))).unwrap();
    assert_eq!(maze.solve(&Limits::default()).unwrap().unwrap().moves(), "dsd");
    assert!(Source::numbers([1, 2, 3], &[2, 2]).is_err() && Source::numbers(0.., &[2, 2]).is_err());
}

#[test]
fn stores_to_local_variables_are_laid_side_by_side() {
    let map = "########S#   ## # # ##   #T########";
    let words =
        || map.as_bytes().chunks(8).map(|word| word.iter().rfold(0_u64, |all, &byte| all << 8 | u64::from(byte)));
    let ghidra: Vec<_> =
        (0..).zip(words()).map(|(at, word)| format!("  local_{:x} = {word:#x};\n", 0x58 - 8 * at)).collect();
    let ida: String = (4..).zip(words()).map(|(at, word)| format!("  v{at} = 0x{word:X}LL;\n")).collect();
    let shuffled: String = ghidra.iter().rev().cloned().collect();
    for text in [ghidra.concat(), shuffled + "  local_c = 1;\n", format!("  v3 = 0;\n{ida}  v12 = 1;\n")] {
        assert_eq!(load(&text, &[]).unwrap().to_string().replace('\n', ""), map, "{text}");
    }
    let unread = load(&ghidra.concat().replacen("58", "58._0_8_", 1), &[]).unwrap();
    assert!(unread.reading().warnings()[0].contains("left out line 1"));
    let holed = [&ghidra[..2], &ghidra[3..], &["  local_30 = 0x2323232323;\n".into()]].concat().concat();
    assert!(load(&holed, &[]).unwrap_err().to_string().contains("lines 2 and 3"));
}

#[test]
fn the_cases_of_a_file_do_not_take_a_dot_for_the_wall() {
    let source = Source::bytes("3 3\nS.X\nX.X\nX.D\n3 3\nSXX\n..X\nXXD\n");
    let mazes = Maze::load_all(&source, &Options::new().with("layout", "height width grid").unwrap()).unwrap();
    let steps: Vec<_> = mazes.iter().map(|maze| Some(maze.solve(&Limits::default()).ok()??.steps())).collect();
    assert_eq!(steps, [Some(4), None]);
}
