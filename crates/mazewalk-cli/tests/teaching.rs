//! `trace` and `generate` as their users meet them.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_mazewalk");
const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// The status, standard output and standard error of a run in the folder of examples.
fn run<'a>(args: impl IntoIterator<Item = &'a str>) -> (i32, String, String) {
    let output = Command::new(PROGRAM).current_dir(EXAMPLES).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn no_route_is_said_only_of_a_search_that_ended() {
    let (status, out, err) = run(["trace", "blocked.txt"]);
    assert!(status == 1 && err.contains("no route"), "{err}");
    let all = out.lines().count();
    assert_eq!(run(["trace", "blocked.txt", "--limit", &all.to_string()]).0, 1);
    let (status, out, err) = run(["trace", "blocked.txt", "--limit", &(all - 1).to_string()]);
    assert!(status == 0 && out.lines().count() == all - 1 && !err.contains("no route"), "{err}");
}

#[test]
fn json_events_follow_the_notation() {
    let (_, out, _) = run("trace rules/yard.txt --json --xy --base 1".split(' '));
    let events: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let reason = "that is off the board";
    let blocked =
        json!({ "n": 2, "event": "blocked", "depth": 0, "key": "w", "from": [1, 1], "to": [1, 0], "reason": reason });
    assert_eq!(events[1], blocked);
    assert_eq!(events[24], json!({ "n": 25, "event": "goal", "depth": 5, "at": [4, 3], "route": 1, "moves": "dddss" }));
}

#[test]
fn an_endless_trace_ends_with_its_pipe_or_its_time() {
    let mut command = Command::new(PROGRAM);
    command.current_dir(EXAMPLES).args(["trace", "room.txt", "-q"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap().contains("try"));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));

    let (status, out, err) = run("trace room.txt --timeout 0.2".split(' '));
    assert!(status == 3 && err.contains(&format!("after {} events", out.lines().count())), "{err}");
}

#[test]
fn a_page_caps_an_endless_trace_and_takes_one_maze() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.html");
    let (status, _, err) = run(["trace", "cases.txt", "--picture", path.to_str().unwrap()]);
    assert!(status == 2 && err.contains("holds 2") && !path.exists(), "{err}");
    let (status, out, err) = run(["trace", "room.txt", "--picture", path.to_str().unwrap()]);
    assert!(status == 0 && out.lines().count() == 100_000 && err.contains("ends at event 100000"), "{err}");
    assert!(path.metadata().unwrap().len() < 1 << 20);
}

#[test]
fn the_options_on_standard_error_repeat_a_random_maze() {
    for options in ["--size 30", "--algorithm Kruskal --width 9 --loops .25", "--algorithm scattered --walls 0.4"] {
        let (_, maze, err) = run(["generate"].into_iter().chain(options.split(' ')));
        let again = err.lines().find_map(|line| line.strip_prefix("repeat with: ")).unwrap();
        assert_eq!(run(["generate"].into_iter().chain(again.split(' '))), (0, maze, String::new()));
        assert_eq!(err.contains("rounded down"), options == "--size 30");
    }
    assert_ne!(run(["generate"]).1, run(["generate"]).1);
}

#[test]
fn pictures_of_a_maze_read_back_as_that_maze() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maze.png");
    let picture = path.to_str().unwrap();
    for options in ["--size 41 --loops 0.1", "--algorithm scattered --width 700 --height 9", "--width 5 --height 3"] {
        let (_, maze, _) = run(["generate", "--seed", "3", "--picture", picture].into_iter().chain(options.split(' ')));
        assert_eq!(run(["show", picture, "-q"]).1, maze.replace('T', "G"), "{options}");
    }
    for file in ["drawing.txt", "sadmaze.txt", "digits.txt"] {
        run(["show", file, "--picture", picture]);
        let [given, drawn] = [file, picture].map(|file| run(["all", file, "--format", "{cells}", "--limit", "9"]).1);
        assert!(!given.is_empty() && given == drawn, "{file}");
    }
}
