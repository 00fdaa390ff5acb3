//! The patterns at the edge of a flat board, as words of brackets, each with its own place in one array.
//!
//! A letter stands for each link that crosses the edge, from left to right. Pieces of path on a flat board cannot
//! cross, so their ends pair up like brackets. The one piece that begins at the entry is a closing bracket with no
//! partner. So a word starts at depth 1, ends at depth 0, and never goes lower: a Motzkin path.
//!
//! Words are ranked in dictionary order. Those with the same beginning then lie side by side, and where a word lies
//! among them depends only on the depth there and on its remaining letters.

/// The letters in dictionary order, as what each adds to the depth.
pub(super) const BLANK: i8 = 0;
pub(super) const CLOSE: i8 = -1;
pub(super) const OPEN: i8 = 1;
const LETTERS: [i8; 3] = [BLANK, CLOSE, OPEN];

pub(super) struct Words {
    len: usize,
    /// How many ways there are to finish a word, by the letters left and the depth.
    endings: Vec<Vec<usize>>,
}

/// The ranks that a step at one cell needs, for the words that are at one depth before the cell's two letters.
#[derive(Default)]
pub(super) struct Family {
    /// For each beginning: its first word's rank, and the same once its last open bracket is turned, if it has one.
    pub beginnings: Vec<[u32; 2]>,
    /// For each ending that follows two opening brackets: its rank once the inner one's partner is turned.
    pub turned: Vec<u32>,
}

impl Words {
    pub fn new(len: usize) -> Self {
        let mut words = Self { len, endings: vec![vec![1]] };
        for left in 0..len {
            let ways = |depth: usize| LETTERS.iter().map(|&letter| words.endings(left, depth, letter)).sum();
            let row = (0..=left + 1).map(ways).collect();
            words.endings.push(row);
        }
        words
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn count(&self) -> usize {
        self.endings(self.len, 1, 0)
    }

    /// How many endings of `left` letters there are from `depth + rise`.
    pub fn endings(&self, left: usize, depth: usize, rise: i8) -> usize {
        self.endings[left].get(depth.wrapping_add_signed(rise.into())).copied().unwrap_or(0)
    }

    /// The rank of the first ending of `left` letters from `depth` that begins with `letters`.
    pub fn rank(&self, mut left: usize, mut depth: usize, letters: &[i8]) -> usize {
        letters.iter().fold(0, |rank, &letter| {
            left -= 1;
            let [blank, close] = [BLANK, CLOSE].map(|other| self.endings(left, depth, other));
            depth = depth.wrapping_add_signed(letter.into());
            rank + if letter == BLANK { 0 } else { blank } + if letter == OPEN { close } else { 0 }
        })
    }

    /// The rank of the word that is blank but for the entry's piece.
    pub fn only(&self, place: usize) -> usize {
        self.endings(self.len - 1 - place, 1, 0)
    }

    /// The ranks of the words that end in a blank, in order.
    pub fn with_blank_last(&self) -> Vec<u32> {
        let mut ranks = Vec::with_capacity(self.endings(self.len - 1, 1, 0));
        self.each(self.len, 1, self.len - 1, |_, depth, rank| ranks.extend((depth == 0).then_some(rank as u32)));
        ranks
    }

    /// The families, by depth, for the cell whose letters are at `col` and `col + 1`.
    pub fn families(&self, col: usize) -> Vec<Family> {
        let (left, mut families) = (self.len - col - 2, Vec::from_iter((0..col + 2).map(|_| Family::default())));
        self.each(self.len, 1, col, |letters, depth, rank| {
            let turned = partner(letters.iter().enumerate().rev(), OPEN).filter(|_| depth >= 2);
            let turned = turned.map_or(0, |at| self.rank_turned(self.len, 1, letters, at));
            families[depth].beginnings.push([rank as u32, turned as u32]);
        });
        for (depth, family) in families.iter_mut().enumerate() {
            self.each(left, depth + 2, left, |letters, _, _| {
                let at = partner(letters.iter().enumerate(), CLOSE);
                family.turned.extend(at.map(|at| self.rank_turned(left, depth, letters, at) as u32));
            });
        }
        families
    }

    fn rank_turned(&self, left: usize, depth: usize, letters: &mut [i8], at: usize) -> usize {
        letters[at] = -letters[at];
        let rank = self.rank(left, depth, letters);
        letters[at] = -letters[at];
        rank
    }

    /// Shows, in order, the first `len` letters of the endings of `left` letters from `depth`, with the depth after
    /// them and their first rank. It recurses once a letter.
    fn each(&self, left: usize, depth: usize, len: usize, mut visit: impl FnMut(&mut [i8], usize, usize)) {
        self.extend(&mut vec![BLANK; len], 0, [left, depth, 0], &mut visit);
    }

    fn extend(
        &self,
        letters: &mut [i8],
        at: usize,
        place: [usize; 3],
        visit: &mut impl FnMut(&mut [i8], usize, usize),
    ) {
        let [left, depth, mut rank] = place;
        if at == letters.len() {
            return visit(letters, depth, rank);
        }
        for letter in LETTERS {
            let ways = self.endings(left - 1, depth, letter);
            if ways > 0 {
                letters[at] = letter;
                self.extend(letters, at + 1, [left - 1, depth.wrapping_add_signed(letter.into()), rank], visit);
                rank += ways;
            }
        }
    }
}

/// The place of the first `bracket` that has no partner among the letters before it.
fn partner<'a>(mut letters: impl Iterator<Item = (usize, &'a i8)>, bracket: i8) -> Option<usize> {
    let mut depth = 0;
    let found = letters.find(|&(_, letter)| {
        depth += letter;
        depth == bracket
    });
    found.map(|(at, _)| at)
}
