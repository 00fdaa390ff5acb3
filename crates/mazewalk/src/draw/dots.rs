//! Part of one layer as square dots, for a terminal.
//!
//! A cell is one block. Where walls stand between cells, the walls and posts are blocks too. A dot covers a square of
//! blocks: its ground is their average, and any route or mark among them shows whole.

use super::scene::{Mark, Scene};
use crate::grid::palette::{self, Colour};
use crate::grid::{Delta, Pos, SIDES, Side};

#[derive(Clone, Copy)]
pub(super) struct Dot {
    pub ground: Colour,
    /// The share of wall in it.
    pub wall: f64,
    pub is_reached: bool,
    /// The cell, where the dot is just that.
    pub cell: Option<Pos>,
    /// If the route passes, the bits of the sides that it crosses.
    pub route: Option<u8>,
    pub mark: Option<Mark>,
}

/// The blocks that are shown.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub corner: Pos,
    /// In dots.
    pub height: usize,
    pub width: usize,
    /// The blocks along a dot.
    pub scale: usize,
}

/// The blocks from one cell to the next.
pub(super) fn pitch(scene: &Scene) -> usize {
    1 + usize::from(scene.board().exits.is_some())
}

/// The block of a cell.
pub(super) fn block(scene: &Scene, pos: Pos) -> Pos {
    let place = |at: usize| (at + 1) * pitch(scene) - 1;
    Pos::new(place(pos.row), place(pos.col)).in_layer(pos.layer)
}

/// The rows and columns of blocks in a layer.
pub(super) fn extent(scene: &Scene) -> Pos {
    block(scene, Pos::new(scene.board().shape.height, scene.board().shape.width))
}

/// The rows of dots.
pub(super) fn of(scene: &Scene, window: Window) -> Vec<Vec<Dot>> {
    let Window { corner, height, width, scale } = window;
    let first = |row: usize, col: usize| Pos { row: corner.row + row * scale, col: corner.col + col * scale, ..corner };
    let row = |row| (0..width).map(|col| sample(scene, first(row, col), scale)).collect();
    let mut dots: Vec<Vec<Dot>> = (0..height).map(row).collect();
    let mut change = |block: Pos, change: &dyn Fn(&mut Dot)| {
        let (row, col) = (block.row.wrapping_sub(corner.row) / scale, block.col.wrapping_sub(corner.col) / scale);
        if block.layer == corner.layer && row < height && col < width {
            change(&mut dots[row][col]);
        }
    };
    for [from, to] in scene.strides().filter(|[_, to]| to.layer == corner.layer) {
        let side = Delta::flat(to.row as i64 - from.row as i64, to.col as i64 - from.col as i64).side();
        let [out, into] = [side, side.map(Side::opposite)].map(|side| side.map_or(0, Side::bit));
        let (from, to) = (block(scene, from), block(scene, to));
        let door = Pos { row: from.row.midpoint(to.row), col: from.col.midpoint(to.col), ..to };
        let door = (side.is_some() && pitch(scene) > 1).then_some((door, out | into));
        for (block, sides) in [(from, out), (to, into)].into_iter().chain(door) {
            change(block, &|dot| *dot.route.get_or_insert(0) |= sides);
        }
    }
    scene.marks().for_each(|(pos, mark)| change(block(scene, pos), &|dot| dot.mark = Some(mark)));
    dots
}

/// A large dot is judged by a few blocks in its corner. An even number of them meets walls and rooms alike.
fn sample(scene: &Scene, first: Pos, scale: usize) -> Dot {
    let (extent, side) = (extent(scene), scale.min(6));
    let row = |row| (first.col..extent.col.min(first.col + side)).map(move |col| Pos { row, col, ..first });
    let (mut count, mut walls, mut floor) = (0, 0, palette::FLOOR);
    for block in (first.row..extent.row.min(first.row + side)).flat_map(row) {
        match ground(scene, block) {
            palette::WALL => walls += 1,
            colour if floor != palette::REACHED => floor = colour,
            _ => {}
        }
        count += 1;
    }
    let (wall, pitch) = (f64::from(walls) / f64::from(count), pitch(scene));
    let cell = Pos { row: first.row / pitch, col: first.col / pitch, ..first };
    let ground = floor.mixed(palette::WALL, if walls == count { 1.0 } else { 0.6 * wall });
    let cell = Some(cell).filter(|&cell| scale == 1 && block(scene, cell) == first);
    Dot { ground, wall, is_reached: floor == palette::REACHED, cell, route: None, mark: None }
}

fn ground(scene: &Scene, block: Pos) -> Colour {
    if pitch(scene) == 1 {
        return scene.ground(block);
    }
    let shape = scene.board().shape;
    let cell = Pos { row: (block.row / 2).min(shape.height - 1), col: (block.col / 2).min(shape.width - 1), ..block };
    let offset = Delta::flat(block.row as i64 - 2 * cell.row as i64 - 1, block.col as i64 - 2 * cell.col as i64 - 1);
    match SIDES.into_iter().find(|side| side.delta() == offset) {
        Some(side) => scene.fence(cell, side).unwrap_or_else(|| match scene.ground(cell) {
            palette::SPECIAL => palette::FLOOR,
            colour => colour,
        }),
        None if offset == Delta::default() => scene.ground(cell),
        None => palette::WALL,
    }
}
