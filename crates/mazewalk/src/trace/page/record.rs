//! What the page is told about the search.
//!
//! A long search does the same few things over and over, so each different happening is written once, and an event is
//! only the number of its happening.

use hashbrown::HashMap;
use serde_json::{Value, json};

use crate::error::Result;
use crate::grid::{Cell, Delta};
use crate::rules::Puzzle;
use crate::trace::{Trace, TraceEvent, TraceKind};

pub(super) struct Record {
    start: Delta,
    /// Each as JSON.
    happenings: Vec<String>,
    events: Vec<usize>,
    /// Whether the search ended.
    pub whole: bool,
}

impl Record {
    pub fn of(mut trace: Trace, limit: usize) -> Result<Self> {
        let (mut happenings, mut events, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        let (start, mut passed) = (trace.maze.game().pos(trace.maze.game().start()).into(), Vec::new());
        while events.len() < limit
            && let Some(event) = trace.follow(&mut |cell| passed.push(cell)).transpose()?
        {
            let key = (event.kind, event.mv, event.from, place(event.to), event.reason, passed.last().copied());
            events.push(*numbers.entry(key).or_insert_with(|| {
                happenings.push(happening(&event, &passed));
                happenings.len() - 1
            }));
            passed.clear();
        }
        Ok(Self { start, happenings, events, whole: trace.next().transpose()?.is_none() })
    }

    /// The `Run` of `types.d.ts`.
    pub fn into_json(self) -> String {
        let (start, happenings, events) = (json!(place(self.start)), self.happenings.join(","), self.events);
        format!(
            r#"{{"whole":{},"start":{start},"happenings":[{happenings}],"events":{}}}"#,
            self.whole,
            Value::from(events)
        )
    }
}

fn place(place: Delta) -> [i64; 3] {
    [place.layer, place.row, place.col]
}

fn happening(event: &TraceEvent, passed: &[Cell]) -> String {
    let object = json!({
        "kind": event.kind.name(),
        "move": event.mv,
        "from": place(event.from.into()),
        "to": place(event.to),
        "legs": legs(event, passed),
        "reason": event.reason,
    });
    object.to_string()
}

/// The way that a move goes, as the end of each leg and whether that leg is a leap: through a portal, round the edge or
/// to another layer. Steps in one line are one leg.
fn legs(event: &TraceEvent, passed: &[Cell]) -> Vec<([i64; 3], bool)> {
    let Some(mv) = event.mv.filter(|_| event.kind != TraceKind::Back) else { return Vec::new() };
    let (shape, delta) = (event.maze.shape(), event.maze.game().moves()[usize::from(mv)].delta);
    let passed = passed.iter().map(|&cell| Delta::from(shape.pos(cell)));
    let refused = Some(event.to).filter(|&to| passed.clone().all(|cell| cell != to));
    let (mut legs, mut last) = (Vec::new(), Delta::from(event.from));
    for next in passed.chain(refused) {
        let leap = place(next) != [last.layer, last.row + delta.row, last.col + delta.col];
        legs.pop_if(|&mut (_, leapt): &mut (_, bool)| !leap && !leapt);
        legs.push((place(next), leap));
        last = next;
    }
    legs
}
