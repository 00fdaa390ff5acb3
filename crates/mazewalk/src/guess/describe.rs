//! A candidate as options that select it.

use super::candidate::{Candidate, Subject};
use super::doubts::doubts;
use super::ends::Basis;
use super::frame::Rows;
use super::reading::{Choice, Reading};
use crate::options::Options;
use crate::read::Origin;

/// `told` is what the user said; the subject's options also hold what the sheet added.
pub(super) fn describe(subject: Subject, candidate: &Candidate, told: &Options, several: bool) -> Reading {
    let choice = |option, value, guessed| Choice { option, value, guessed, evidence: None };
    let mut choices: Vec<Choice> =
        told.told.iter().map(|(info, value)| choice(info.name(), value.clone(), false)).collect();
    for setting in subject.sheet.settings.iter().filter(|setting| !told.is_told(setting.option)) {
        match &setting.origin {
            Origin::Guessed => choices.push(choice(setting.option, setting.value.clone(), true)),
            Origin::Code(at) => {
                let evidence = Some(format!("the code at {at:#x}"));
                choices.push(Choice { evidence, ..choice(setting.option, setting.value.clone(), true) });
            }
            Origin::Stated => {}
        }
    }
    let mut guesses = if subject.options.cut.layout.is_some() { Vec::new() } else { cut(subject, candidate) };
    guesses.extend(legend_and_ends(subject, candidate, several));
    guesses.retain(|(option, _)| !subject.options.is_told(option));
    if let Some((option, base)) = subject.sheet.base {
        let offset = guesses.iter().find(|(option, _)| *option == "offset").and_then(|(_, offset)| offset.parse().ok());
        guesses.retain(|(option, _)| *option != "offset");
        let is_placed = ["symbol", "address", "offset"].iter().any(|name| told.is_told(name));
        guesses.extend((!is_placed).then(|| (option, format!("{:#x}", base + offset.unwrap_or(0_u64)))));
    }
    choices.extend(guesses.into_iter().map(|(option, value)| choice(option, value, true)));
    choices.sort_by_key(|choice| Options::all().iter().position(|info| info.name() == choice.option));
    let mut warnings = subject.sheet.warnings.clone();
    warnings.extend(doubts(subject, candidate, told));
    Reading { choices, warnings }
}

/// The options that say where the cells are. One that has its default is given only if another value could fit.
fn cut(subject: Subject, candidate: &Candidate) -> Vec<(&'static str, String)> {
    let (strip, lane, shape) = (subject.strip, subject.strip.lane, candidate.frame.shape);
    let mut options = vec![("width", shape.width.to_string()), ("height", shape.height.to_string())];
    if shape.layers > 1 {
        options.push((if candidate.board.levels { "levels" } else { "layers" }, shape.layers.to_string()));
    }
    options.extend(lane.cell.map(|cell| ("cell", cell.to_string())));
    options.extend(lane.bits.map(|bits| ("bits", bits.to_string())));
    options.extend(lane.low_bit_first.then(|| ("low-bit-first", "true".into())));
    let Rows::Cut { first, stride } = candidate.frame.rows else { return options };
    let spare = strip.len.saturating_sub(shape.cells());
    if lane.step != lane.cell.map_or(1, |cell| cell.size)
        || (lane.cell.is_none() && !strip.text && spare >= shape.cells())
    {
        options.push(("cell-stride", lane.step.to_string()));
    }
    if spare > 0 || lane.origin > 0 {
        options.extend(strip.units(first).map(|units| ("offset", (lane.origin + units).to_string())));
    }
    if stride != shape.width || (spare > 0 && spare + 1 >= shape.lines()) || (spare == 0 && !strip.rows.is_empty()) {
        options.extend(strip.units(stride).map(|units| ("stride", units.to_string())));
    }
    if shape.layers == 1 && spare >= shape.cells() {
        options.push(("layers", "1".into()));
    }
    options
}

fn legend_and_ends(subject: Subject, candidate: &Candidate, several: bool) -> Vec<(&'static str, String)> {
    let (board, legend, told) = (&candidate.board, &candidate.legend, &subject.options.legend);
    let is_marker = |value: i64| candidate.markers.ends.contains(&Some(value));
    let open: Vec<i64> =
        candidate.census.values().filter(|&value| !legend.is_wall(value) && !is_marker(value)).collect();
    let is_told = told.tells_walls();
    let by_walls = if is_told {
        !told.walls.is_empty()
    } else {
        !legend.walls.is_empty() && legend.walls.len() <= open.len().max(3)
    };
    let mut options = Vec::new();
    if !is_told && board.exits.is_none() {
        let (option, values) = if by_walls { ("wall", &legend.walls) } else { ("open", &open) };
        options.extend(values.iter().map(|&value| (option, board.script.name(value))));
    }
    if subject.options.scenario.is_some() {
        return options;
    }
    for ((option, cells), basis) in [("start", &board.starts), ("goal", &board.goals)].into_iter().zip(candidate.bases)
    {
        let within_level =
            |&cell| board.notation.write(board.shape.pos(cell), crate::grid::Shape { layers: 1, ..board.shape });
        let position = match cells[..] {
            [cell] => Some(board.name(board.shape.pos(cell))),
            [first, ..] if board.levels && cells.len() == board.shape.layers => {
                Some(within_level(&first)).filter(|first| cells.iter().map(within_level).all(|other| other == *first))
            }
            _ => None,
        };
        let position = position.filter(|_| !several);
        options.extend(match basis {
            Basis::Marker(value) if position.is_none() || !(by_walls || board.exits.is_some()) || board.levels => {
                Some((option, board.script.name(value)))
            }
            Basis::Told | Basis::Implied => None,
            _ => position.map(|position| (option, position)),
        });
    }
    options
}
