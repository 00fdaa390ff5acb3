//! `play` and the coloured picture, in a pseudo-terminal whose screen is read back.
#![cfg(unix)]

use std::io::{Read, Write};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use pty_process::blocking::{Command, Pts, Pty, open};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

const BEND: &str = "#####\n#S..#\n###.#\n#T..#\n#####\n";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const BACKSPACE: &str = "\x7f";

struct Terminal {
    pty: Arc<Pty>,
    pts: Pts,
    child: Child,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    /// The maze comes on standard input, and the answer goes to a pipe.
    fn run(args: &str, maze: &str, no_color: &str) -> Self {
        let (pty, pts) = open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_mazewalk")).args(args.split(' ')).env_clear();
        let command = command.env("TERM", "xterm-256color").env("NO_COLOR", no_color);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn_borrowed(&pts).unwrap();
        child.stdin.take().unwrap().write_all(maze.as_bytes()).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), channel());
        let (reader, mut bytes) = (Arc::clone(&pty), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(len @ 1..) = (&*reader).read(&mut bytes)
                && sender.send(bytes[..len].to_vec()).is_ok()
            {}
        });
        Self { pty, pts, child, output, parser: vt100::Parser::default() }
    }

    fn play(args: &str, maze: &str) -> Self {
        let mut terminal = Self::run(format!("play - {args}").trim_end(), maze, "");
        terminal.after("", "Tab hint");
        terminal
    }

    /// Types some keys, and waits until the screen has the text.
    #[track_caller]
    fn after(&mut self, keys: &str, text: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        while !self.parser.screen().contents().contains(text) {
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(_) => panic!("no '{text}' on the screen:\n{}", self.parser.screen().contents()),
            }
        }
        self
    }

    /// The status and the answer, once the terminal is as it was.
    #[track_caller]
    fn end(&mut self, keys: &str) -> (Option<i32>, String) {
        self.after(keys, "(guessed: ");
        let answer = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        assert!(tcgetattr(&self.pts).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
        (self.child.wait().unwrap().code(), answer)
    }

    fn has_colour(&self) -> bool {
        let paper = |at: u16| self.parser.screen().cell(at / 80, at % 80).unwrap().bgcolor();
        (0..24 * 80).any(|at| paper(at) != vt100::Color::Default)
    }
}

#[test]
fn keys_arrows_undo_and_hints_lead_to_the_answer() {
    let mut game = Terminal::play("--keys hjkl --format flag{{moves}}", BEND);
    game.after(UP, "cannot go to 0,1: that is a wall").after("l", "at 1,2, move 1: l").after("\t", "hint: l");
    game.after(&[RIGHT, DOWN, UP].concat(), "move 4: lljk")
        .after(BACKSPACE, "at 2,3, move 3")
        .after("\r", "not the goal");
    assert_eq!(game.after("jhh", "The goal is reached").end("\r"), (Some(0), "flag{lljjhh}\n".into()));
}

#[test]
fn an_unfinished_walk_prints_its_bare_keys() {
    let mut game = Terminal::play("--keys u=up,d=down,l=left,r=q --join , --format {md5}", BEND);
    assert_eq!(game.after("qqdown", "move 3: q,q,down").end("\x03"), (Some(1), "q,q,down\n".into()));
}

#[test]
fn a_signal_gives_the_terminal_back() {
    let mut game = Terminal::play("", BEND);
    kill_process(Pid::from_child(&game.after("d", "move 1").child), Signal::TERM).unwrap();
    assert_eq!(game.end(""), (Some(1), "d\n".into()));
}

#[test]
fn the_width_and_the_legend_change_live() {
    let mut game = Terminal::play("", &BEND.replace('\n', ""));
    game.after("", "--width 5").after("]", "--width 6").after("[!", "--width 5 --height 5 --open '#'");
    game.after("d", "that is a wall").after("!dd", "move 2: dd");
    assert_eq!(game.end("q"), (Some(1), "dd\n".into()));
}

#[test]
fn the_view_follows_the_walker_and_scrolls() {
    let mut game = Terminal::play("", &format!("S#\n{}.T\n", ".#\n".repeat(200)));
    game.after(&"s".repeat(100), "100 @").after(&"\x1b[1;2B".repeat(25), "201   G").after("=", "shrunk");
    assert_eq!(game.end("q").0, Some(1));
}

#[test]
fn solve_draws_in_colour_unless_told_not_to() {
    assert!(Terminal::run("-", BEND, "").after("", "G━━━┛").has_colour());
    assert!(!Terminal::run("-", BEND, "1").after("", "██G━━━┛ ██").has_colour());
    Terminal::run("check - dds", "S.#\n..T\n", "1").after("", "S━@ X");
    Terminal::run("-", "S.#.\n..#T\n", "1").after("", "····██G");
}
