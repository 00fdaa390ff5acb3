//! Tries the readings of a sheet, and keeps the best ones.

use hashbrown::HashSet;

use super::candidate::{Candidate, Subject, candidates};
use super::cutter::Cutter;
use super::describe::describe;
use super::ends::Basis;
use super::frame::{Frame, Rows, told_stack};
use super::lane::{CERTAIN, Strip, lanes};
use super::legend::is_usual;
use super::{Interpretation, Reading};
use crate::error::{Error, Result, invalid, refuse};
use crate::grid::{Cells, Shape};
use crate::limits::{Limits, Meter, Progress};
use crate::options::Options;
use crate::read::{Breaks, Sheet};

/// A reading whose score is within this of the best is nearly as good.
const CLOSE: f64 = 2.0;

pub(crate) struct Entry {
    pub(super) candidate: Candidate,
    reading: Reading,
    options: Options,
}

/// The best reading so far, and the best that gives another answer.
pub(super) struct Contest<'a> {
    told: &'a Options,
    limits: &'a Limits,
    meter: Meter,
    /// Whether the input holds several mazes.
    several: bool,
    best: Option<Entry>,
    rival: Option<Entry>,
    /// Why the likeliest reading that failed did so, with its weight.
    fault: Option<(f64, Error)>,
    tried: usize,
}

impl<'a> Contest<'a> {
    pub fn new(told: &'a Options, limits: &'a Limits, several: bool) -> Self {
        Self { told, limits, meter: Meter::new(limits), several, best: None, rival: None, fault: None, tried: 0 }
    }

    /// Tries every likely reading of a sheet. `alone` says that there is no other sheet.
    pub fn enter(&mut self, sheet: &Sheet, alone: bool) -> Result<()> {
        let mut options = self.told.clone();
        let legend_told = self.told.legend.tells_walls();
        for setting in &sheet.settings {
            if !(self.told.is_told(setting.option) || (legend_told && matches!(setting.option, "wall" | "open"))) {
                options = options.with(setting.option, &setting.value)?;
            }
        }
        // A program's sheet already begins at the place that was told.
        if sheet.base.is_some() && options.cut.offset.is_some() {
            options.cut.offset = Some(0);
        }
        let mut lanes = lanes(sheet, &options.cut);
        // Where the size of the cells is certain, their bytes need not be tried one by one.
        if let Some(&certain) = lanes
            .iter()
            .find(|lane| lane.weight >= CERTAIN)
            .filter(|_| sheet.rows.iter().sum::<usize>() > 1000 || sheet.rows.is_empty())
        {
            lanes = vec![certain];
        }
        for lane in lanes {
            match Strip::new(sheet, lane, &options.cut, self.limits) {
                Ok(strip) if self.enter_strip(Subject { sheet, strip: &strip, options: &options }, alone)? => break,
                Ok(_) => {}
                Err(error) => self.blame(sheet.weight + lane.weight, error),
            }
        }
        Ok(())
    }

    /// Returns whether the sheet's own rows settle the matter.
    fn enter_strip(&mut self, subject: Subject, alone: bool) -> Result<bool> {
        let Subject { sheet, strip, options } = subject;
        let (cut, weight) = (&options.cut, sheet.weight + strip.lane.weight);
        // Skipping values is a long shot, which only a plain maze can justify.
        let mut must_be_neat = strip.lane.cell.is_none() && strip.lane.step != cut.cell_stride.unwrap_or(1);
        if let Some((frame, own_weight)) = Frame::own(sheet, strip, cut)? {
            let whole_rows = strip.rows.iter().all(|&len| len <= frame.shape.width);
            let is_told = cut.width.is_some() && whole_rows;
            let settled = is_told
                || sheet.breaks == Breaks::Firm && (whole_rows || cut.exits.is_none())
                || (whole_rows && strip.len > 1 << 18)
                || sheet.exits.is_some();
            let best = self.try_frame(subject, frame, weight + own_weight, |_| 0.0, alone && settled, false)?;
            let is_plain_text = || {
                let census = strip.cells.census();
                // A board with hardly a wall looks the same at any width.
                let is_bare = census.0.first().is_some_and(|tally| tally.count * 100 >= strip.len * 93);
                strip.text && (is_bare || is_usual(&census.0))
            };
            if settled || own_weight >= 3.0 && (strip.len < 36 || best.is_some_and(|(_, neat)| neat) || is_plain_text())
            {
                // Rows of numbers may still be wide cells, or rows of bits.
                return Ok(strip.text
                    || is_told
                    || (sheet.breaks == Breaks::Firm && best.is_some_and(|(_, neat)| neat)));
            }
            must_be_neat = own_weight >= 3.0;
        }
        let Cells::Listed(values) = &strip.cells else { return Ok(true) };
        let (cutter, mut seen) = (Cutter::new(sheet, strip, values, cut), HashSet::new());
        let mut try_all = |contest: &mut Self, frames: Vec<(Frame, f64)>| {
            let mut best = f64::NEG_INFINITY;
            for (frame, own) in frames.into_iter().filter(|(frame, _)| seen.insert(*frame)) {
                let outcome = contest.try_frame(
                    subject,
                    frame,
                    weight + own,
                    |census| cutter.loss(census),
                    false,
                    must_be_neat,
                )?;
                best = best.max(outcome.map_or(best, |(score, _)| score));
            }
            Ok::<f64, Error>(best)
        };
        try_all(self, cutter.special_frames())?;
        let mut strides = Vec::new();
        for stride in cutter.strides() {
            strides.push((try_all(self, cutter.frames(stride, false))?, stride));
        }
        // A reading that is flawless, and is large or uses every cell, leaves nothing for junk or padding to explain.
        let flawless = |entry: &Entry| {
            (entry.candidate.board.shape.cells() == strip.len
                || (strip.len > 2000
                    && entry.candidate.is_marked()
                    && entry.candidate.measures.route.is_some()
                    && entry.candidate.measures.is_thin()
                    && entry.candidate.census.0.len() <= 4))
                && entry.candidate.measures.is_neat()
                && entry.candidate.measures.islands == 0
        };
        let (finalists, smoothest) = match strip.len {
            _ if self.best.as_ref().is_some_and(flawless) && strip.len > 400 => (0, 0),
            ..1000 => (4, 2),
            1000..300_000 => (1, 1),
            _ => (1, 0),
        };
        let mut chosen: Vec<usize> = strides.iter().take(smoothest).map(|&(_, stride)| stride).collect();
        strides.sort_by(|a, b| b.0.total_cmp(&a.0));
        chosen.extend(strides.iter().take(finalists).map(|&(_, stride)| stride).chain(cut.width));
        for stride in chosen.into_iter().filter(|&stride| strip.stride.is_none_or(|told| told == stride)) {
            try_all(self, cutter.frames(stride, true))?;
        }
        if seen.is_empty() {
            self.blame(weight - 1000.0, too_few(strip, options));
        }
        Ok(false)
    }

    /// Returns the best score of the frame's readings, and whether that one is neat.
    fn try_frame(
        &mut self,
        subject: Subject,
        frame: Frame,
        weight: f64,
        loss: impl Fn(&crate::grid::Census) -> f64,
        alone: bool,
        must_be_neat: bool,
    ) -> Result<Option<(f64, bool)>> {
        self.tried += 1;
        if self.meter.due(frame.shape.cells()) {
            let ragged = matches!(frame.rows, Rows::Own { .. }) && frame.shape.cells() > subject.strip.len;
            let bytes = crate::grid::Plane::size(frame.shape) + if ragged { 9 * frame.shape.cells() } else { 0 };
            self.meter.check(Progress::new(self.tried - 1, "readings tried"), bytes)?;
        }
        let mut found = match candidates(subject, frame, |census| weight + loss(census), alone) {
            Ok(found) => found,
            Err(error) => {
                self.blame(weight, error);
                return Ok(None);
            }
        };
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = found.first().map(|best| (best.score, best.measures.is_neat()));
        found
            .into_iter()
            .filter(|candidate| {
                !must_be_neat || (candidate.measures.is_neat() && frame.shape.width.min(frame.shape.height) >= 4)
            })
            .for_each(|candidate| self.admit(subject, candidate));
        Ok(best)
    }

    fn admit(&mut self, subject: Subject, candidate: Candidate) {
        let beats =
            |entry: &Option<Entry>| entry.as_ref().is_none_or(|entry| candidate.score > entry.candidate.score + 1e-9);
        let differs =
            self.best.as_ref().is_some_and(|best| best.candidate.measures.answer != candidate.measures.answer);
        let (wins, places) = (beats(&self.best), differs && beats(&self.rival));
        if wins || places {
            let reading = describe(subject, &candidate, self.told, self.several);
            let entry = Some(Entry { candidate, reading, options: subject.options.clone() });
            let beaten = if wins { std::mem::replace(&mut self.best, entry) } else { entry };
            if differs {
                self.rival = beaten;
            }
        }
    }

    fn blame(&mut self, weight: f64, error: Error) {
        if self.fault.as_ref().is_none_or(|(most, _)| weight > *most) {
            self.fault = Some((weight, error));
        }
    }

    pub fn finish(self) -> Result<Interpretation> {
        let Some(Entry { candidate, mut reading, options }) = self.best else {
            return Err(self
                .fault
                .map_or_else(|| invalid!("the input is empty: it holds no cells"), |(_, error)| error));
        };
        if options.cut.low_bit_first
            && options.cut.bits.is_none()
            && reading.choices.iter().all(|choice| choice.option != "bits")
        {
            refuse!("--low-bit-first has no meaning without --bits");
        }
        let cut_is_guessed = matches!(candidate.frame.rows, Rows::Cut { .. }) && !options.is_told("width");
        let bulk: usize = candidate.census.0.iter().take(3).map(|tally| tally.count).sum();
        let (cells, is_blind) =
            (candidate.board.shape.cells(), !options.names_symbols() && candidate.board.exits.is_none());
        let is_scrap = cells < 16 && reading.choices.iter().any(|choice| choice.option == "offset" && choice.guessed);
        if cut_is_guessed && is_blind && (is_scrap || (candidate.census.0.len() > 5 && bulk * 3 < cells * 2)) {
            refuse!(
                "the input does not look like a maze: no few symbols make up most of it. If it is one, give --width and --wall; \
                 if each value holds several cells, give --bits"
            );
        }
        // A route between ends that nothing marks is weak evidence, so a rival is named more readily.
        let has_marked_end = candidate.bases.iter().any(|basis| matches!(basis, Basis::Told | Basis::Marker(_)));
        match self
            .rival
            .filter(|rival| rival.candidate.score > candidate.score - if has_marked_end { CLOSE } else { 2.5 * CLOSE })
        {
            Some(rival) => {
                let other = rival.reading.command_line();
                reading.warnings.push(format!("another reading is nearly as good and gives another answer: {other}"));
            }
            None if cut_is_guessed && !candidate.measures.is_tidy() => {
                reading.warnings.push("no width gives a convincing maze; look at it with 'show', and give --width, --cell, --bits or --layers".into());
            }
            None => {}
        }
        let marked = candidate.is_marked();
        let Candidate { board, legend, census, measures, score, .. } = candidate;
        let floors = census.values().filter(|&value| !legend.is_wall(value)).take(256).collect();
        Ok(Interpretation { board, reading, options, walls: legend.walls, floors, measures, score, marked })
    }
}

/// The error for a strip that no frame fits.
fn too_few(strip: &Strip, options: &Options) -> Error {
    let cut = &options.cut;
    let (layers, height, width) =
        (told_stack(cut).map_or(1, |(count, _)| count), cut.height.unwrap_or(1), cut.width.unwrap_or(1));
    match Shape::new(layers, height, width) {
        Ok(shape) => {
            let needed = (shape.lines() - 1).saturating_mul(strip.stride.unwrap_or(width)).saturating_add(width);
            invalid!(
                "{shape} need {needed} cells, but the input has only {}; check --width, --height, --offset and --stride",
                strip.len
            )
        }
        Err(error) => error,
    }
}
