//! Seeded mazes, and pictures of them in many styles.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub type Colour = [u8; 4];
pub const BLACK: Colour = [0, 0, 0, 255];
pub const WHITE: Colour = [255; 4];

/// Rows of `#` and `.`, with perhaps `S` and `G`.
pub type Map = Vec<Vec<u8>>;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A maze with rooms at odd places and a few loops. Its ends are marks, or gaps at the top and the bottom.
pub fn maze(rng: &mut ChaCha8Rng, [width, height]: [usize; 2], is_marked: bool) -> Map {
    let mut map = vec![vec![b'#'; 2 * width + 1]; 2 * height + 1];
    let (mut open, winding) = (vec![(1_usize, 1_usize)], rng.random_bool(0.6));
    map[1][1] = b'.';
    while !open.is_empty() {
        let at = if winding { open.len() - 1 } else { rng.random_range(0..open.len()) };
        let (row, col) = open[at];
        let around = [(row + 2, col), (row, col + 2), (row.wrapping_sub(2), col), (row, col.wrapping_sub(2))];
        let is_new = |&(row, col): &(usize, usize)| map.get(row).and_then(|line| line.get(col)) == Some(&b'#');
        match around.into_iter().filter(is_new).collect::<Vec<_>>().choose(rng) {
            Some(&(r, c)) => {
                (map[r][c], map[(r + row) / 2][(c + col) / 2]) = (b'.', b'.');
                open.push((r, c));
            }
            None => drop(open.remove(at)),
        }
    }
    for _ in 0..rng.random_range(0..3) {
        map[2 * rng.random_range(1..height)][2 * rng.random_range(0..width) + 1] = b'.';
    }
    let [top, bottom] = [(); 2].map(|()| 2 * rng.random_range(0..width) + 1);
    match is_marked {
        true => (map[2 * height - 1][bottom], map[2 * rng.random_range(0..height - 1) + 1][top]) = (b'S', b'G'),
        false => (map[0][top], map[2 * height][bottom]) = (b'.', b'.'),
    }
    map
}

#[derive(Clone, Debug)]
pub struct Style {
    /// The pixels in an even and in an odd row of the map.
    pub thickness: [u32; 2],
    /// Wall, floor, start and goal.
    pub colours: [Colour; 4],
    /// The pixels of floor around a mark.
    pub inset: u32,
    pub margin: u32,
    pub resize: Option<([f64; 2], FilterType)>,
    pub format: ImageFormat,
    pub quality: u8,
}

impl Style {
    pub fn plain(wall: u32, corridor: u32) -> Self {
        let colours = [BLACK, WHITE, [0, 200, 0, 255], [255, 0, 0, 255]];
        let format = ImageFormat::Png;
        Self { thickness: [wall, corridor], colours, inset: 0, margin: 0, resize: None, format, quality: 90 }
    }

    pub fn draw(&self, map: &Map) -> RgbaImage {
        let ([even, odd], [wall, floor, start, goal]) = (self.thickness, self.colours);
        let place = |at: usize| self.margin + at as u32 / 2 * (even + odd) + at as u32 % 2 * even;
        let mut image =
            RgbaImage::from_pixel(place(map[0].len()) + self.margin, place(map.len()) + self.margin, Rgba(floor));
        for (row, line) in map.iter().enumerate() {
            for (col, symbol) in line.iter().enumerate() {
                let (colour, inset) = match symbol {
                    b'#' => (wall, 0),
                    b'S' => (start, self.inset),
                    b'G' => (goal, self.inset),
                    b'~' => ([255, 236, 190, 255], 0),
                    _ => continue,
                };
                for y in place(row) + inset..place(row + 1) - inset {
                    (place(col) + inset..place(col + 1) - inset).for_each(|x| image.put_pixel(x, y, Rgba(colour)));
                }
            }
        }
        let Some(([x, y], filter)) = self.resize else { return image };
        let scaled = |len: u32, scale: f64| (f64::from(len) * scale).round() as u32;
        imageops::resize(&image, scaled(image.width(), x), scaled(image.height(), y), filter)
    }

    pub fn save(&self, image: RgbaImage) -> Vec<u8> {
        let (image, mut bytes) = (DynamicImage::from(image), Cursor::new(Vec::new()));
        match self.format {
            ImageFormat::Jpeg => {
                image.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, self.quality))
            }
            format => image.write_to(&mut bytes, format),
        }
        .unwrap();
        bytes.into_inner()
    }

    pub fn file(&self, map: &Map) -> Vec<u8> {
        self.save(self.draw(map))
    }

    /// Blocks or thin walls in any colours. With `is_worn`, the picture is also resized, saved as JPEG, or both.
    pub fn random(rng: &mut ChaCha8Rng, is_thin: bool, is_worn: bool) -> Self {
        let wall = if is_thin { rng.random_range(1..=5) } else { rng.random_range(if is_worn { 3 } else { 1 }..=12) };
        let corridor = if is_thin { rng.random_range((2 * wall + 1).max(5)..=24) } else { wall };
        let mut style = Self::plain(wall, corridor);
        let opaque = [
            [BLACK, WHITE],
            [BLACK, WHITE],
            [WHITE, BLACK],
            [[150, 150, 150, 255], WHITE],
            [[20, 40, 160, 255], [250, 245, 220, 255]],
            [[90, 200, 255, 255], [15, 15, 40, 255]],
        ];
        let clear = [[BLACK, [0; 4]], [WHITE, [0; 4]], [[0; 4], WHITE], [[0; 4], BLACK]];
        let tones = if !is_worn && rng.random_bool(0.3) { clear.choose(rng) } else { opaque.choose(rng) };
        style.colours[..2].copy_from_slice(tones.unwrap());
        style.inset = rng.random_range(0..=corridor / 4);
        style.margin = if rng.random() { rng.random_range(1..40) } else { 0 };
        style.format = *[ImageFormat::Png, ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif].choose(rng).unwrap();
        if is_worn {
            let (wear, scale) = (rng.random_range(0..3), rng.random_range(0.7..2.2_f64));
            let filter = *[FilterType::Nearest, FilterType::Triangle, FilterType::Lanczos3].choose(rng).unwrap();
            // Picking pixels from a picture that shrinks would lose whole walls.
            let scale = if filter == FilterType::Nearest { scale.max(1.1) } else { scale };
            let stretch = if rng.random_bool(0.2) { rng.random_range(1.0..1.8) } else { 1.0 };
            style.resize = (wear != 0).then_some(([scale * stretch, scale], filter));
            style.format = if wear == 1 { ImageFormat::Png } else { ImageFormat::Jpeg };
            style.quality = rng.random_range(40..=95);
        }
        style
    }
}
