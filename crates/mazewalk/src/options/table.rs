//! Every option, once: its name, its help and where its value goes.

use super::parse::*;
use super::{Diagonal, Edge, Form, Options};
use crate::grid::MAX_CELLS;

/// The description of one option, from which a front end builds its flags and help.
#[derive(Debug)]
pub struct OptionInfo {
    group: OptionGroup,
    /// The name, then the value's name if it takes one, then `...` if it may be repeated.
    usage: &'static str,
    help: &'static str,
    pub(super) apply: fn(&mut Options, &str) -> Parsed<()>,
}

impl OptionInfo {
    /// The name, as in `cell-stride`.
    pub fn name(&self) -> &'static str {
        self.usage.split_once(' ').map_or(self.usage, |(name, _)| name)
    }

    /// What to call its value in help; `None` for a switch.
    pub fn value_name(&self) -> Option<&'static str> {
        self.usage.split(' ').nth(1)
    }

    /// Whether it may be given several times.
    pub fn repeats(&self) -> bool {
        self.usage.ends_with("...")
    }

    /// One line of help.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// What it is about.
    pub fn group(&self) -> OptionGroup {
        self.group
    }

    pub(super) fn shapes_answer(&self) -> bool {
        !matches!(self.group, OptionGroup::Output | OptionGroup::Limits)
    }
}

/// What an option is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionGroup {
    /// From bytes to cells.
    Cells,
    /// The walls, the ends, and how positions are written.
    Legend,
    /// The keys and the rules.
    Rules,
    /// How a route is written.
    Output,
    /// Time and memory.
    Limits,
}

impl OptionGroup {
    /// Its heading in a help.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Cells => "From bytes to cells",
            Self::Legend => "Legend and ends",
            Self::Rules => "Keys and rules",
            Self::Output => "Output",
            Self::Limits => "Limits",
        }
    }
}

const DIAGONALS: &[(&str, Diagonal)] =
    &[("strict", Diagonal::Strict), ("loose", Diagonal::Loose), ("any", Diagonal::Any)];
const EDGES: &[(&str, Edge)] =
    &[("wall", Edge::Wall), ("lose", Edge::Lose), ("wrap", Edge::Wrap), ("flat", Edge::Flat)];

macro_rules! options {
    ($options:ident, $value:ident; $($group:ident $usage:literal $help:literal => $apply:expr;)*) => {
        &[$(OptionInfo {
            group: OptionGroup::$group,
            usage: $usage,
            help: $help,
            apply: |$options, $value| {
                $apply;
                Ok(())
            },
        }),*]
    };
}

pub(super) static OPTIONS: &[OptionInfo] = options! {
    o, v;

    Cells "from FORM" "Skip recognition: rows, values, hex, base64, listing, raw, program, drawing, picture or movingai"
        => o.cut.form = Some(one_of(v, &Form::NAMES)?);
    Cells "offset N" "Where the first cell is: in bytes in a raw file, a program or with --cell, else in values"
        => o.cut.offset = within(v, 0..=isize::MAX as usize)?;
    Cells "address A" "In a program, the address of the first cell"
        => o.cut.address = Some(number(v)? as u64);
    Cells "symbol NAME" "The array to take from a program or a source file; '#2' is the second in a paste"
        => o.cut.symbol = Some(v.into());
    Cells "cell-stride N" "The distance from one cell to the next"
        => o.cut.cell_stride = size(v)?;
    Cells "stride N" "The distance from one row to the next"
        => o.cut.stride = size(v)?;
    Cells "cell TYPE" "Read bytes as u8, i8, u16, i16, u32, i32, u64 or i64; append be for big-endian"
        => o.cut.cell = Some(cell_type(v)?);
    Cells "bits N" "Each value holds N cells, high bit first"
        => o.cut.bits = within(v, 1..=64)?;
    Cells "low-bit-first" "With --bits, the low bit is the first cell"
        => o.cut.low_bit_first = switch(v)?;
    Cells "xor N" "XOR each value with N, before --bits"
        => o.cut.xor = Some(number(v)?);
    Cells "width N" "Cells in a row"
        => o.cut.width = size(v)?;
    Cells "height N" "Rows in a layer"
        => o.cut.height = size(v)?;
    Cells "layers N" "Layers of one maze, with moves between them"
        => o.cut.layers = size(v)?;
    Cells "levels N" "Mazes of one shape, walked in turn"
        => o.cut.levels = size(v)?;
    Cells "layout WORDS" "A judge's input, from: height width layers size steps count skip start goal grid walls"
        => o.cut.layout = Some(layout(v)?);

    Legend "wall SYMBOL ..." "A wall: a character, a number, or a range such as 7..16. All else is open"
        => o.legend.walls.push(symbol(v)?);
    Legend "open SYMBOL ..." "A floor. All else is wall"
        => o.legend.open.push(symbol(v)?);
    Legend "start PLACE" "The start: ROW,COL or LAYER,ROW,COL, or a symbol"
        => o.legend.start = Some(place(v)?);
    Legend "goal PLACE" "The goal: a position, a symbol, or any to stop as soon as the rules are met"
        => {
            o.legend.any_goal = v == "any";
            o.legend.goal = if o.legend.any_goal { None } else { Some(place(v)?) };
        };
    Legend "base N" "Count positions from 0 (the default) or 1"
        => o.legend.base = Some(one_of(v, &[("0", 0), ("1", 1)])?);
    Legend "xy" "Put the column first in positions"
        => o.legend.column_first = switch(v)?;

    Rules "keys LIST" "wasd, WASD, udlr, UDLR, hjkl, nsew or NSEW, then or instead items as in u=1,d=2,l=3,r=4,next=x"
        => o.rules.keys = keys(v)?;
    Rules "order KEYS" "The order in which moves are tried; by default up, right, down, left"
        => o.rules.order = Some(text(v));
    Rules "move KEY=DR,DC ..."
        "A move of your own, such as a knight's, in place of the usual ones; KEY=DL,DR,DC with layers"
        => {
            let made = custom_move(v)?;
            if !o.rules.moves.contains(&made) { o.rules.moves.push(made); }
        };
    Rules "diagonal RULE" "Walk eight ways, with both (strict), one (loose) or none (any) of the side cells open"
        => o.rules.diagonal = Some(one_of(v, DIAGONALS)?);
    Rules "diagonal-cost X" "The cost of a diagonal move; 1 by default"
        => o.rules.diagonal_cost = Some(cost(v)?);
    Rules "pace N" "One key walks N cells, all of them open"
        => o.rules.pace = size(v)?;
    Rules "slide" "One key moves until blocked"
        => o.rules.slide = switch(v)?;
    Rules "catch" "The goal stops a slide"
        => o.rules.catch = switch(v)?;
    Rules "edge RULE" "Off the board: wall (the default), lose, wrap, or flat index arithmetic"
        => o.rules.edge = one_of(v, EDGES)?;
    Rules "exits ORDER" "Four values a cell, as in udlr; not zero means that it may be left that way"
        => o.cut.exits = Some(exits(v)?);
    Rules "wall-bits LIST" "One mask of walls a cell, as in u=1,r=2,d=4,l=8"
        => o.cut.wall_bits = Some(wall_bits(v)?);
    Rules "arrows" "^ > v < may be left only the way they point"
        => o.rules.arrows = switch(v)?;
    Rules "portal SYMBOL ..." "Entering one of its two cells lands on the other"
        => o.rules.portals.push(symbol(v)?);
    Rules "doors" "Picking up a..z opens A..Z"
        => o.rules.doors = switch(v)?;
    Rules "via PLACE ..." "Cells that must be passed, in any order"
        => o.rules.via.push(place(v)?);
    Rules "break N" "Up to N moves may enter a wall"
        => o.rules.breaks = within(v, 0..=MAX_CELLS)?;
    Rules "cost SYMBOL=X ..." "Entering this symbol costs X rather than 1"
        => {
            let (left, right) = assignment(v, "SYMBOL=COST")?;
            o.rules.costs.push((symbol(left)?, cost(right)?));
        };
    Rules "turn-cost X" "Each quarter turn costs X more"
        => o.rules.turn_cost = Some(cost(v)?);
    Rules "facing NAME" "The way that the walker faces at first: u, d, l or r"
        => o.rules.facing = Some(side(v)?);
    Rules "steps N" "Exactly N moves"
        => o.rules.steps = within(v, 0..=isize::MAX as usize)?;
    Rules "max-steps N" "At most N moves"
        => o.rules.max_steps = within(v, 0..=isize::MAX as usize)?;
    Rules "cover" "Pass every open cell, once"
        => o.rules.cover = switch(v)?;
    Rules "loop" "End on the start, with no other cell twice and no edge twice"
        => o.rules.closed_loop = switch(v)?;
    Rules "white-pearl SYMBOL ..." "Masyu: go straight through it, and turn in the cell before or after"
        => o.rules.white_pearls.push(symbol(v)?);
    Rules "black-pearl SYMBOL ..." "Masyu: turn on it, and go straight through the cells before and after"
        => o.rules.black_pearls.push(symbol(v)?);
    Rules "scenario FILE" "Moving AI queries, one answer a row; implies --diagonal strict at a cost of the root of 2"
        => o.scenario = Some(v.into());

    Output "format TEMPLATE"
        "A line for each route, with {moves} {steps} {cost} {n} {cells} {entered} {runs} {turns} \
         {start} {goal} {md5} {sha1} {sha256} {hex} {base64}; as in 'flag{{md5}}'"
        => o.output.format = Some(text(v));
    Output "join TEXT" "Between keys"
        => o.output.join = text(v);
    Output "cell-format TEMPLATE" "A position, with {row} {col} {layer}"
        => o.output.cell_format = Some(text(v));
    Output "cell-join TEXT" "Between positions; a space by default"
        => o.output.cell_join = Some(text(v));

    Limits "timeout SECONDS" "Stop after this long"
        => o.timeout = Some(seconds(v)?);
    Limits "max-memory SIZE" "Stop a search that needs more memory than this; 2G by default"
        => o.max_memory = Some(bytes(v)?);
};
