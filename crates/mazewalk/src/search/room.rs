//! Which states the rest of a route could still use, and so how long it could be.
//!
//! Forget the direction of moves, join all goals to one extra node, and join that node to the walker. Any way on to
//! a goal closes a cycle with that last link, so it lies wholly in the biconnected component that holds the link.
//! Dead ends, rooms with one door and whatever the route has cut off all fall outside it. One depth-first search
//! with low points (Hopcroft and Tarjan) finds the component. If the graph is bipartite, a route also takes its two
//! colours in turn, so the scarcer colour bounds the length.

use super::graph::Graph;
use super::space::Node;

pub(super) struct Room {
    /// Each node's neighbours, in either direction.
    links: Graph,
    /// Each node's colour, if the graph is bipartite.
    colours: Option<Vec<bool>>,
    /// When each node was found; at most `clock` at the start of a survey means not yet.
    found: Vec<u64>,
    clock: u64,
    stack: Vec<Visit>,
    /// The nodes that the last survey found usable, without the walker's own.
    pub usable: Vec<Node>,
}

struct Visit {
    node: Node,
    slot: usize,
    /// The earliest node that the search below this one links back to; 0 is the goals' extra node.
    low: u64,
    /// How many usable nodes came before this one.
    before: usize,
}

impl Room {
    pub fn new(graph: &Graph, reversed: &Graph) -> Self {
        let both = |node: Node| {
            let one_way =
                reversed.from(node).iter().filter(move |back| graph.from(node).iter().all(|e| e.to != back.to));
            graph.from(node).iter().chain(one_way).map(move |edge| (node, *edge))
        };
        let links = Graph::of(graph.goals.clone(), graph.nodes().flat_map(both));
        // Nodes are numbered as they were reached, so each has a neighbour before it.
        let mut colours = vec![false; graph.len()];
        for node in links.nodes() {
            let earlier = links.from(node).iter().find(|edge| edge.to < node);
            colours[node as usize] = earlier.is_some_and(|edge| !colours[edge.to as usize]);
        }
        let proper =
            |node: Node| links.from(node).iter().all(|edge| colours[edge.to as usize] != colours[node as usize]);
        let colours = links.nodes().all(proper).then_some(colours);
        Self { found: vec![0; graph.len()], links, colours, clock: 0, stack: Vec::new(), usable: Vec::new() }
    }

    /// Finds the usable nodes, and returns the most moves that a way from `walker` to a goal could have.
    pub fn survey(&mut self, taken: &[bool], walker: Node, work: &mut usize) -> usize {
        let begun = self.clock;
        self.usable.clear();
        self.clock += 1;
        self.found[walker as usize] = self.clock;
        self.stack.push(Visit { node: walker, slot: 0, low: self.clock, before: 0 });
        while let Some(visit) = self.stack.last_mut() {
            if let Some(edge) = self.links.from(visit.node).get(visit.slot) {
                visit.slot += 1;
                let (next, found) = (edge.to, self.found[edge.to as usize]);
                if found > begun {
                    visit.low = visit.low.min(found);
                } else if !taken[next as usize] {
                    self.clock += 1;
                    self.found[next as usize] = self.clock;
                    let low = if self.links.goals[next as usize] { 0 } else { self.clock };
                    self.stack.push(Visit { node: next, slot: 0, low, before: self.usable.len() });
                    self.usable.push(next);
                }
                continue;
            }
            let (low, before) = (visit.low, visit.before);
            self.stack.pop();
            match self.stack.last_mut() {
                Some(parent) if low < self.found[parent.node as usize] => parent.low = parent.low.min(low),
                // The only way out of what lies below is back through the parent.
                Some(_) => self.usable.truncate(before),
                None => {}
            }
        }
        *work += 4 * (self.clock - begun) as usize;
        let Some(colours) = &self.colours else { return self.usable.len() };
        let same = self.usable.iter().filter(|&&node| colours[node as usize] == colours[walker as usize]).count();
        (2 * (self.usable.len() - same)).min(2 * same + 1)
    }
}
