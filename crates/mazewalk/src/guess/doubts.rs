//! What may be wrong with a candidate, each with what to try.

use super::candidate::{Candidate, Subject};
use super::ends::Basis;
use super::frame::Rows;
use super::legend::is_usual;
use super::reading::{Choice, command_line};
use crate::grid::Symbol;
use crate::options::{Options, Place};
use crate::read::Origin;

fn doubts_about_ends(candidate: &Candidate) -> Vec<String> {
    let (board, mut doubts) = (&candidate.board, Vec::new());
    let [start, goal] = [&board.starts, &board.goals]
        .map(|cells| cells.first().map(|&cell| board.name(board.shape.pos(cell))).unwrap_or_default());
    doubts.extend(match candidate.bases.map(|basis| basis == Basis::Extreme) {
        [true, true] => Some(
            "nothing marks the ends, so the first and last open cells are taken; set them with --start and --goal"
                .into(),
        ),
        [true, false] => {
            Some(format!("nothing marks the start, so {start} is taken for want of better; set it with --start"))
        }
        [false, true] => {
            Some(format!("nothing marks the goal, so {goal} is taken for want of better; set it with --goal"))
        }
        [false, false] => None,
    });
    if candidate.markers.swappable || candidate.markers.lone {
        let [start, goal] = candidate.markers.ends.map(|marker| marker.map(|value| board.script.name(value)));
        let swapped = [("start", goal), ("goal", start)]
            .map(|(option, value)| Some(Choice { option, value: value?, guessed: true, evidence: None }));
        doubts.push(format!(
            "the symbols do not say which end is the start; for the other way round, give {}",
            command_line(swapped.iter().flatten())
        ));
    }
    doubts
}

/// `told` is what the user said.
pub(super) fn doubts(subject: Subject, candidate: &Candidate, told: &Options) -> Vec<String> {
    let board = &candidate.board;
    let mut doubts = if subject.options.scenario.is_some() { Vec::new() } else { doubts_about_ends(candidate) };
    if let Some((rows, floor)) = candidate.filled.as_ref().filter(|(_, floor)| *floor != 32) {
        let named: Vec<String> =
            rows.iter().take(8).map(|&row| (row as i64 + board.notation.base).to_string()).collect();
        let (named, more, floor) =
            (named.join(", "), if rows.len() > 8 { " and more" } else { "" }, board.script.name(*floor));
        doubts.push(format!(
            "short rows were filled with floor ('{floor}'): {named}{more}; check that the map was copied whole"
        ));
    }
    let is_from_code =
        subject.sheet.settings.iter().any(|set| set.option == "start" && matches!(set.origin, Origin::Code(_)));
    if is_from_code
        && !told.is_told("start")
        && let [marked] = board.cells.find_value(board.shape, b'S'.into())[..]
        && !board.starts.contains(&marked)
        && !board.is_goal(marked)
    {
        doubts.push("the start that the code shows is not on the map's S; for that one, give --start S".into());
    }
    let (tallies, cells) = (&candidate.census.0, candidate.census.0.iter().map(|tally| tally.count).sum::<usize>());
    if tallies.len() > 20
        && tallies[..3].iter().map(|tally| tally.count).sum::<usize>() * 2 < cells
        && !subject.options.names_symbols()
        && board.exits.is_none()
    {
        doubts.push(format!(
            "the map has {} different symbols, and none is common; if the input holds other text too, cut the map out",
            tallies.len()
        ));
    }
    let (legend, rules) = (&subject.options.legend, &subject.options.rules);
    let stops: Vec<Symbol> = rules.via.iter().filter_map(Place::symbol).cloned().collect();
    for (option, symbols) in
        [("--wall", &legend.walls), ("--open", &legend.open), ("--via", &stops), ("--portal", &rules.portals)]
    {
        let present = |symbol| candidate.census.values().any(|value| board.script.matches(symbol, value));
        if let Some(symbol) = symbols.first().filter(|_| {
            !symbols.iter().any(present) && subject.options.cut.layout.is_none() && candidate.census.0.len() > 1
        }) {
            doubts.push(format!("{option} names {symbol}, which is nowhere in the map; 'show' prints its symbols"));
        }
    }
    let walls = candidate.legend.walls.len();
    if legend.open_if.is_some() && (walls == 0 || board.open.count() <= board.starts.len() + board.goals.len()) {
        let outcome = if walls == 0 { "no wall" } else { "no floor" };
        let kind = if board.script.text { "characters" } else { "numbers" };
        doubts.push(format!("the test for open cells leaves {outcome}; the values that it is given are {kind}"));
    }
    let is_unsupported = candidate.bases.iter().all(|basis| matches!(basis, Basis::Gap | Basis::Extreme))
        && (candidate.measures.leaks > 0 || board.shape.cells() < 25);
    if let [wall] = candidate.legend.walls[..]
        && is_unsupported
        && !subject.options.names_symbols()
        && !is_usual(&candidate.census.0)
    {
        doubts.push(format!(
            "little shows that '{}' is the wall rather than the floor; say which with --wall",
            board.script.name(wall)
        ));
    }
    let told_form = subject.options.is_told("from") && !subject.sheet.settings.iter().any(|set| set.option == "from");
    let holds = |symbols: &str| symbols.chars().any(|c| candidate.census.count(u32::from(c).into()) > 2);
    if holds("|│") && holds("-_─") && !subject.options.names_symbols() && !told_form {
        doubts.push(
            "the walls are lines, but they were not read as a drawing of even rooms, so a move is one character; \
             check the map with 'show'"
                .into(),
        );
    }
    if subject.strip.lane.bits.is_some() && subject.options.cut.bits.is_none() {
        doubts.push(
            "the values look like rows of bits, so --bits was assumed; --low-bit-first mirrors each value".into(),
        );
    }
    if matches!(candidate.frame.rows, Rows::Cut { .. })
        && board.shape.layers > 1
        && !board.levels
        && !subject.options.is_told("layers")
    {
        doubts.push(format!(
            "the cells look like layers, so --layers {} was assumed; name their keys as in --keys wasd,next=x,prev=y",
            board.shape.layers
        ));
    }
    doubts
}
