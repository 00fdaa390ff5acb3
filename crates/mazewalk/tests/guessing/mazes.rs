//! Seeded mazes of the kinds that challenges hold, with the right answer from a search of their own.

use std::collections::VecDeque;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bordered,
    Borderless,
    Corridor,
    Loops,
    Rooms,
}

pub const KINDS: [Kind; 5] = [Kind::Bordered, Kind::Borderless, Kind::Corridor, Kind::Loops, Kind::Rooms];

pub struct Plan {
    pub width: usize,
    pub height: usize,
    pub open: Vec<bool>,
    pub start: usize,
    pub goal: usize,
}

impl Plan {
    pub fn new(kind: Kind, most: usize, dice: &mut ChaCha8Rng) -> Self {
        let width = dice.random_range(8..=most);
        let height = if dice.random_bool(0.5) {
            width
        } else {
            dice.random_range((width / 2).max(8)..=(width * 3 / 2).min(most))
        };
        let (width, height) =
            if matches!(kind, Kind::Corridor | Kind::Rooms) { (width, height) } else { (width | 1, height | 1) };
        let mut plan = Self { width, height, open: vec![false; width * height], start: 0, goal: 0 };
        match kind {
            Kind::Bordered => plan.carve(1, 0.0, dice),
            Kind::Borderless => plan.carve(0, 0.0, dice),
            Kind::Loops => plan.carve(dice.random_range(0..2), 0.15, dice),
            Kind::Corridor => plan.wander(dice),
            Kind::Rooms => plan.divide(dice),
        }
        let open: Vec<usize> = (0..plan.open.len()).filter(|&at| plan.open[at]).collect();
        if kind != Kind::Corridor {
            (plan.start, plan.goal) = (open[0], open[open.len() - 1]);
            if dice.random_bool(0.4) {
                plan.start = *open.choose(dice).unwrap();
                plan.goal = plan.search().last().unwrap().0;
            }
        }
        plan
    }

    /// The cell `far` steps up, right, down or left.
    fn beside(&self, at: usize, way: usize, far: usize) -> Option<usize> {
        let (rows, cols) = [(-1, 0), (0, 1), (1, 0), (0, -1)][way];
        let row = (at / self.width).checked_add_signed(rows * far as isize).filter(|&row| row < self.height)?;
        let col = (at % self.width).checked_add_signed(cols * far as isize).filter(|&col| col < self.width)?;
        Some(row * self.width + col)
    }

    /// A growing tree on a lattice: long corridors if it grows from the newest room, short ones if from any.
    fn carve(&mut self, margin: usize, loops: f64, dice: &mut ChaCha8Rng) {
        let (mut active, newest) = (vec![margin * (self.width + 1)], *[1.0, 1.0, 0.5, 0.0].choose(dice).unwrap());
        self.open[active[0]] = true;
        while !active.is_empty() {
            let pick = if dice.random_bool(newest) { active.len() - 1 } else { dice.random_range(0..active.len()) };
            let at = active[pick];
            let ways: Vec<usize> = (0..4).filter(|&way| self.beside(at, way, 2).is_some()).collect();
            let fresh: Vec<usize> =
                ways.iter().copied().filter(|&way| !self.open[self.beside(at, way, 2).unwrap()]).collect();
            let way = match fresh.choose(dice) {
                Some(&way) => way,
                None => {
                    active.remove(pick);
                    if !dice.random_bool(loops) {
                        continue;
                    }
                    *ways.choose(dice).unwrap()
                }
            };
            let [door, room] = [1, 2].map(|far| self.beside(at, way, far).unwrap());
            active.extend((!self.open[room]).then_some(room));
            (self.open[door], self.open[room]) = (true, true);
        }
    }

    /// One corridor that never touches itself, in straight runs.
    fn wander(&mut self, dice: &mut ChaCha8Rng) {
        while self.open.iter().filter(|&&open| open).count() < (self.width + self.height) * 5 / 4 {
            self.open.fill(false);
            self.start = if dice.random_bool(0.5) { 0 } else { dice.random_range(0..self.open.len()) };
            (self.goal, self.open[self.start]) = (self.start, true);
            for _ in 0..self.width + self.height {
                let way = dice.random_range(0..4);
                for _ in 0..dice.random_range(1..=self.width / 2) {
                    let touching = |at: usize| {
                        (0..4).filter_map(|way| self.beside(at, way, 1)).filter(|&near| self.open[near]).count()
                    };
                    let Some(next) =
                        self.beside(self.goal, way, 1).filter(|&next| !self.open[next] && touching(next) == 1)
                    else {
                        break;
                    };
                    (self.goal, self.open[next]) = (next, true);
                }
            }
        }
    }

    /// Rooms made by splitting with walls that have one door each.
    fn divide(&mut self, dice: &mut ChaCha8Rng) {
        for at in 0..self.open.len() {
            self.open[at] = (0..4).all(|way| self.beside(at, way, 1).is_some());
        }
        let (mut rooms, least) = (vec![[1..self.height - 1, 1..self.width - 1]], dice.random_range(4..8));
        while let Some(room) = rooms.pop() {
            let axis = usize::from(room[1].len() > room[0].len());
            let places: Vec<usize> =
                (room[axis].start + 1..room[axis].end - 1).filter(|place| place % 2 == 0).collect();
            let Some(&place) = places.choose(dice).filter(|_| room[axis].len() > least) else { continue };
            let door = *room[1 - axis].clone().filter(|along| along % 2 == 1).collect::<Vec<_>>().choose(dice).unwrap();
            for along in room[1 - axis].clone().filter(|&along| along != door) {
                self.open[if axis == 0 { place * self.width + along } else { along * self.width + place }] = false;
            }
            for half in [room[axis].start..place, place + 1..room[axis].end] {
                let mut part = room.clone();
                part[axis] = half;
                rooms.push(part);
            }
        }
    }

    /// Each cell in breadth-first order, with its first shortest route.
    fn search(&self) -> impl Iterator<Item = (usize, String)> {
        let (mut fresh, mut queue) = (self.open.clone(), VecDeque::from([(self.start, String::new())]));
        fresh[self.start] = false;
        std::iter::from_fn(move || {
            let (at, route) = queue.pop_front()?;
            for (way, key) in "wdsa".chars().enumerate() {
                if let Some(next) = self.beside(at, way, 1).filter(|&next| std::mem::take(&mut fresh[next])) {
                    queue.push_back((next, format!("{route}{key}")));
                }
            }
            Some((at, route))
        })
    }

    pub fn answer(&self) -> String {
        self.search().find(|&(at, _)| at == self.goal).unwrap().1
    }

    /// The cells in one of many legends. Where the symbols do not say which end is which, the start is the earlier.
    pub fn paint(&mut self, dice: &mut ChaCha8Rng) -> Vec<u8> {
        /// Walls, floors, the start and the goal, and whether the ends' symbols tell them apart.
        type Legend = (&'static [u8], &'static [u8], &'static [u8; 2], bool);
        const LEGENDS: [Legend; 16] = [
            (b"#", b".", b"SE", true),
            (b"#", b" ", b"ST", true),
            (b"*", b".", b"@#", true),
            (b"*", b" ", b"+F", true),
            (b"1", b"0", b"ST", true),
            (b"0", b"1", b"*#", true),
            (b"$", b"&", b"xy", false),
            (b"X", b"o", b"AB", true),
            (b"#+", b".", b"SG", true),
            (b"W", b"_-", b"se", true),
            (&[1], &[0], &[2, 3], false),
            (&[0], &[1], &[3, 4], false),
            (&[1], &[0], b"SE", true),
            (&[9], &[0], &[5, 100], false),
            (&[255], &[1], &[2, 8], false),
            (&[1, 2], &[0], &[7, 8], false),
        ];
        let &(walls, floors, ends, distinct) = LEGENDS.choose(dice).unwrap();
        if !distinct && self.goal < self.start {
            std::mem::swap(&mut self.start, &mut self.goal);
        }
        let mut cells: Vec<u8> =
            self.open.iter().map(|&open| *if open { floors } else { walls }.choose(dice).unwrap()).collect();
        [cells[self.start], cells[self.goal]] = *ends;
        cells
    }
}
