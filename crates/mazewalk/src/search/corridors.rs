//! A state graph with its dead ends filled and each corridor drawn together into one edge. It has the same routes,
//! in the same order.
//!
//! Call two states neighbours if a move joins them in either direction. A route enters a state from one neighbour and
//! leaves to another, so a state with fewer than two lies on no route, unless it is an end. A state with exactly two
//! can only be passed straight through, so a chain of them is walked whole or not at all. No route walks a chain
//! twice, since it would meet the junction at either end again. It is therefore enough to keep junctions from repeating.

use std::ops::Range;

use super::graph::Graph;
use super::space::Node;
use crate::limits::held;

/// A way from one junction to another.
#[derive(Clone, Debug)]
pub(super) struct Corridor {
    pub to: usize,
    /// Its place in [`Corridors::moves`].
    pub moves: Range<usize>,
}

/// The junctions, numbered, and the corridors between them.
#[derive(Debug)]
pub(super) struct Corridors {
    /// Those out of each junction are together, in move order.
    pub all: Vec<Corridor>,
    firsts: Vec<usize>,
    pub moves: Vec<u8>,
}

impl Corridors {
    /// Every route ends at the first goal that it meets, so one junction stands for them all.
    pub const GOAL: usize = 0;
    pub const START: usize = 1;

    /// The start must not be a goal.
    pub fn of(graph: &Graph) -> Self {
        let neighbours = neighbours_after_filling(graph);
        let (mut junctions, mut numbers) = (Vec::new(), vec![None; graph.len()]);
        for node in graph.nodes() {
            let (at, ways) = (node as usize, graph.from(node));
            // Two moves that lead to one state make two routes, so their state is a junction too.
            let forks = || (0..ways.len()).any(|way| ways[..way].iter().any(|other| other.to == ways[way].to));
            if graph.goals[at] {
                numbers[at] = Some(Self::GOAL);
            } else if node == 0 || neighbours[at] > 2 || (neighbours[at] == 2 && forks()) {
                numbers[at] = Some(Self::START + junctions.len());
                junctions.push(node);
            }
        }
        let is_kept = |node: Node| numbers[node as usize].is_some() || neighbours[node as usize] == 2;
        let mut corridors = Self { all: Vec::new(), firsts: vec![0, 0], moves: Vec::new() };
        for junction in junctions {
            for first in graph.from(junction).iter().filter(|edge| is_kept(edge.to)) {
                let (begin, mut behind, mut next) = (corridors.moves.len(), junction, Some(first));
                while let Some(edge) = next {
                    corridors.moves.push(edge.mv);
                    if let Some(to) = numbers[edge.to as usize] {
                        corridors.all.push(Corridor { to, moves: begin..corridors.moves.len() });
                        break;
                    }
                    next = graph.from(edge.to).iter().find(|on| on.to != behind && is_kept(on.to));
                    behind = edge.to;
                }
            }
            corridors.firsts.push(corridors.all.len());
        }
        corridors
    }

    pub fn junctions(&self) -> usize {
        self.firsts.len() - 1
    }

    /// The places in [`Self::all`] of the corridors out of a junction.
    pub fn from(&self, junction: usize) -> Range<usize> {
        self.firsts[junction]..self.firsts[junction + 1]
    }

    pub fn bytes(&self) -> usize {
        held(&self.all) + held(&self.firsts) + held(&self.moves)
    }
}

/// How many neighbours each state has once the dead ends are gone. A dead end is left with fewer than two.
fn neighbours_after_filling(graph: &Graph) -> Vec<usize> {
    let (reversed, mut around) = (graph.reversed(), Vec::new());
    let list = |node: Node, around: &mut Vec<Node>| {
        around.clear();
        around.extend(graph.from(node).iter().chain(reversed.from(node)).map(|edge| edge.to));
        around.sort_unstable();
        around.dedup();
        around.len()
    };
    let mut counts: Vec<usize> = graph.nodes().map(|node| list(node, &mut around)).collect();
    let is_inner = |node: Node| node != 0 && !graph.goals[node as usize];
    let mut dead: Vec<Node> = graph.nodes().filter(|&node| is_inner(node) && counts[node as usize] < 2).collect();
    while let Some(node) = dead.pop() {
        list(node, &mut around);
        for &other in &around {
            counts[other as usize] -= 1;
            if counts[other as usize] == 1 && is_inner(other) {
                dead.push(other);
            }
        }
    }
    counts
}
