//! A priority queue that is a plain queue for as long as items come in rising order, as in a breadth-first search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::space::{Cost, Node};

#[derive(Debug, Default)]
pub(super) struct Queue {
    rising: VecDeque<(Cost, Node)>,
    others: BinaryHeap<Reverse<(Cost, Node)>>,
}

impl Queue {
    #[inline]
    pub fn push(&mut self, key: Cost, node: Node) {
        match self.rising.back() {
            Some(&(last, _)) if key < last => self.others.push(Reverse((key, node))),
            _ => self.rising.push_back((key, node)),
        }
    }

    /// Takes an item with the least key.
    #[inline]
    pub fn pop(&mut self) -> Option<(Cost, Node)> {
        match (self.rising.front(), self.others.peek()) {
            (Some(first), Some(Reverse(other))) if first.0 < other.0 => self.rising.pop_front(),
            (_, Some(_)) => self.others.pop().map(|Reverse(item)| item),
            (_, None) => self.rising.pop_front(),
        }
    }

    pub fn clear(&mut self) {
        self.rising.clear();
        self.others.clear();
    }

    pub fn bytes(&self) -> usize {
        (self.rising.capacity() + self.others.capacity()) * size_of::<(Cost, Node)>()
    }
}
