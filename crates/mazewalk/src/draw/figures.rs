//! A scene as plain figures, which SVG and PNG both draw. Lengths are in cells.

use std::ops::Range;

use super::scene::{Mark, Scene};
use crate::grid::palette::{self, Colour};
use crate::grid::{Pos, Side};

/// A thin wall's thickness.
pub(super) const FENCE: f64 = 0.2;
const ROUTE_WIDTH: f64 = 0.36;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Figure {
    /// From the top left corner to the bottom right.
    Block([Point; 2]),
    /// With round ends, and this wide. Where the ends are one point, it is a disc.
    Line([Point; 2], f64),
    /// A centre, and the distance to the corners.
    Diamond(Point, f64),
}

impl Point {
    pub fn by(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

/// Where the layers lie: side by side, in as many rows as keep the picture from growing very wide.
pub(super) struct Layout<'a> {
    scene: &'a Scene,
    across: usize,
    /// The space between layers.
    gap: usize,
    /// How far thin walls stand out around a layer.
    rim: f64,
    /// The bottom right corner.
    pub size: Point,
}

impl<'a> Layout<'a> {
    pub fn new(scene: &'a Scene, gap: usize) -> Self {
        let shape = scene.board().shape;
        let (wide, high) = (shape.width + gap, shape.height + gap);
        let across = (4 * shape.layers * high).div_ceil(wide).isqrt().clamp(1, shape.layers);
        let (down, rim) =
            (shape.layers.div_ceil(across), if scene.board().exits.is_some() { FENCE / 2.0 } else { 0.0 });
        let across = shape.layers.div_ceil(down);
        let size = Point { x: (across * wide - gap) as f64, y: (down * high - gap) as f64 }.by(2.0 * rim, 2.0 * rim);
        Self { scene, across, gap, rim, size }
    }

    /// A cell's top left corner.
    pub fn corner(&self, pos: Pos) -> Point {
        let shape = self.scene.board().shape;
        let x = pos.layer % self.across * (shape.width + self.gap) + pos.col;
        let y = pos.layer / self.across * (shape.height + self.gap) + pos.row;
        Point { x: x as f64 + self.rim, y: y as f64 + self.rim }
    }

    pub fn centre(&self, pos: Pos) -> Point {
        self.corner(pos).by(0.5, 0.5)
    }

    /// Gives the figures from the back to the front, but perhaps not those above or below `band`.
    pub fn paint(&self, band: Range<f64>, draw: &mut dyn FnMut(Colour, Figure)) {
        let (scene, shape) = (self.scene, self.scene.board().shape);
        let starts = (0..shape.lines()).map(|line| Pos::new(line % shape.height, 0).in_layer(line / shape.height));
        let rows = starts.filter(|&first| (band.start - 2.0..band.end + 1.0).contains(&self.corner(first).y));
        for first in (0..shape.layers).map(|layer| self.corner(Pos::default().in_layer(layer))) {
            draw(palette::FLOOR, Figure::Block([first, first.by(shape.width as f64, shape.height as f64)]));
        }
        // The walls come together, so that SVG makes one shape of them, with no seams.
        for (walls, first) in [false, true].into_iter().flat_map(|walls| rows.clone().map(move |first| (walls, first)))
        {
            let ground = |pos| {
                (scene.board().open.get(pos) != walls)
                    .then(|| scene.ground(pos))
                    .filter(|&colour| colour != palette::FLOOR)
            };
            self.runs(first, ground, |colour, [from, to]| draw(colour, Figure::Block([from, to.by(0.0, 1.0)])));
        }
        let cell = |pos: Pos| Figure::Block([self.corner(pos), self.corner(pos).by(1.0, 1.0)]);
        scene
            .marks()
            .filter(|&(_, mark)| mark != Mark::Walker)
            .for_each(|(pos, mark)| draw(mark.colours()[0], cell(pos)));
        if scene.board().exits.is_some() {
            rows.for_each(|first| self.fences(first, draw));
        }
        self.route(draw);
        scene.marks().for_each(|(pos, mark)| self.sign(pos, mark, draw));
    }

    /// Gives each run of like colours along a row, with the ends of its top edge.
    fn runs(&self, first: Pos, colour: impl Fn(Pos) -> Option<Colour>, mut draw: impl FnMut(Colour, [Point; 2])) {
        let (width, mut from, mut current) = (self.scene.board().shape.width, first, None);
        for pos in (0..=width).map(|col| Pos { col, ..first }) {
            let next = if pos.col < width { colour(pos) } else { None };
            if next != current {
                current.into_iter().for_each(|colour| draw(colour, [from, pos].map(|end| self.corner(end))));
                (from, current) = (pos, next);
            }
        }
    }

    fn fences(&self, first: Pos, draw: &mut dyn FnMut(Colour, Figure)) {
        let (scene, shape, rim) = (self.scene, self.scene.board().shape, self.rim);
        let mut fence =
            |colour, [from, to]: [Point; 2]| draw(colour, Figure::Block([from.by(-rim, -rim), to.by(rim, rim)]));
        self.runs(first, |pos| scene.fence(pos, Side::Up), &mut fence);
        if first.row + 1 == shape.height {
            self.runs(
                first,
                |pos| scene.fence(pos, Side::Down),
                |colour, ends| fence(colour, ends.map(|end| end.by(0.0, 1.0))),
            );
        }
        for col in 0..=shape.width {
            let side = if col < shape.width { Side::Left } else { Side::Right };
            if let Some(colour) = scene.fence(Pos { col: col.min(shape.width - 1), ..first }, side) {
                let top = self.corner(Pos { col, ..first });
                fence(colour, [top, top.by(0.0, 1.0)]);
            }
        }
    }

    /// A line for each straight stretch, and a disc on either side of a jump.
    fn route(&self, draw: &mut dyn FnMut(Colour, Figure)) {
        let heading = |[from, to]: [Pos; 2]| (to.row.wrapping_sub(from.row), to.col.wrapping_sub(from.col));
        let mut line =
            |ends: [Pos; 2], width| draw(palette::ROUTE, Figure::Line(ends.map(|end| self.centre(end)), width));
        let (mut strides, mut last) = (self.scene.strides().peekable(), None);
        while let Some(stride @ [from, mut to]) = strides.next() {
            if from == to {
                last.into_iter().flat_map(|last| [last, to]).for_each(|end| line([end; 2], 2.0 * ROUTE_WIDTH));
            } else {
                while let Some([_, next]) = strides.next_if(|&next| heading(next) == heading(stride)) {
                    to = next;
                }
                line([from, to], ROUTE_WIDTH);
            }
            last = Some(to);
        }
    }

    /// In a large maze the signs grow past their cells, unless the picture is of the bare map, which must read back.
    fn sign(&self, pos: Pos, mark: Mark, draw: &mut dyn FnMut(Colour, Figure)) {
        let (centre, [paper, ink]) = (self.centre(pos), mark.colours());
        let is_bare = self.scene.steps.is_none() && self.scene.reached.is_none();
        let is_crowded = mark == Mark::Goal && self.scene.board().goals.len() > 16;
        let size = if is_bare || is_crowded { 1.0 } else { (self.size.x.max(self.size.y) / 64.0).max(1.0) };
        let disc = |width: f64| Figure::Line([centre; 2], width * size);
        if size > 1.0 || mark == Mark::Walker {
            draw(paper, disc(if size > 1.0 { 1.0 } else { 0.7 }));
        }
        let arm = size / 4.0;
        match mark {
            Mark::Start => draw(ink, disc(0.5)),
            Mark::Goal => draw(ink, Figure::Diamond(centre, 0.32 * size)),
            Mark::Walker => draw(ink, disc(0.3)),
            Mark::Fault => {
                for y in [-arm, arm] {
                    draw(ink, Figure::Line([centre.by(-arm, y), centre.by(arm, -y)], 0.16 * size));
                }
            }
        }
    }
}
