//! Pictures as text, SVG and PNG.

use mazewalk::{Limits, Maze, Options, Picture, PictureFormat, Screen, Source};
use unicode_width::UnicodeWidthStr;

fn load(text: &str, options: &[(&str, &str)]) -> Maze {
    let options = options.iter().fold(Options::new(), |options, (name, value)| options.with(name, value).unwrap());
    Maze::load(&Source::bytes(text), &options).unwrap()
}

fn solved(maze: &Maze) -> Picture {
    maze.solve(&Limits::default()).unwrap().unwrap().picture()
}

fn lines(picture: &Picture, screen: Screen) -> Vec<String> {
    picture.lines(&screen).iter().map(|line| line.iter().map(|span| &span.text[..]).collect()).collect()
}

fn plain(picture: &Picture) -> Vec<String> {
    lines(picture, Screen::new(80, 24).colour(false)).iter().map(|line| line.trim_end().into()).collect()
}

fn written(picture: &Picture, format: PictureFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write(format, &mut bytes).unwrap();
    bytes
}

#[test]
fn layers_stand_side_by_side_under_their_rulers() {
    let maze = load("S.#\n###\n#.T\n\n#..\n##.\n#..\n", &[("layers", "2"), ("base", "1")]);
    let expected = [
        "   layer 1      layer 2",
        "     2            2",
        " 1 S━╸ ██     1 ██╺━┓",
        " 2 ██████     2 ████┃",
        " 3 ██  G      3 ██  ╹",
    ];
    assert_eq!(plain(&solved(&maze)), expected);
}

#[test]
fn thin_walls_are_drawn_between_the_cells() {
    let maze = load("13 3\n13 6\n", &[("wall-bits", "u=1,r=2,d=4,l=8"), ("start", "0,0"), ("goal", "1,0")]);
    let expected = ["     0   1", "   ██████████", " 0 ██S━━━┓ ██", "   ██████┃ ██", " 1 ██G━━━┛ ██", "   ██████████"];
    assert_eq!(plain(&solved(&maze)), expected);
}

#[test]
fn any_maze_fits_any_screen_and_keeps_its_ends() {
    for (layers, height, width) in [(1, 1, 900), (1, 900, 2), (1, 43, 77), (1, 300, 300), (3, 40, 40), (500, 2, 3)] {
        let layer = (".".repeat(width) + "\n").repeat(height);
        let (count, goal) = (layers.to_string(), format!("0,{},{}", height - 1, width - 1));
        let sizes = [("layers", &count[..]), ("height", &height.to_string()), ("width", &width.to_string())];
        let picture =
            solved(&load(&layer.repeat(layers), &[&sizes[..], &[("start", "0,0,0"), ("goal", &goal)]].concat()));
        for (columns, rows, colour) in [(80, 24, true), (80, 24, false), (20, 8, true), (33, 9, false), (200, 60, true)]
        {
            let screen = Screen::new(columns, rows).colour(colour);
            for (screen, ends) in
                [(screen, "SG"), (screen.scrolled(0, 0), "G"), (screen.scrolled(isize::MIN, isize::MIN), "S")]
            {
                let drawn = lines(&picture, screen);
                let fits = drawn.len() <= rows && drawn.iter().all(|line| line.width() <= columns);
                assert!(
                    fits && ends.chars().all(|end| drawn.concat().contains(end)),
                    "{screen:?}\n{}",
                    drawn.join("\n")
                );
            }
        }
    }
}

/// The rulers and the symbols in the SVG of these rows.
fn svg_text(rows: &str) -> String {
    let maze = load(rows, &[("from", "rows"), ("wall", "#"), ("start", "S"), ("goal", "T")]);
    let svg = String::from_utf8(written(&solved(&maze), PictureFormat::Svg)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()).collect()
}

#[test]
fn symbols_stay_text_in_svg() {
    assert_eq!(svg_text("S<&\"\n...'\n...T\n"), "0123012<&\"'");
}

#[test]
fn dots_are_the_floor_even_where_water_outnumbers_them() {
    assert_eq!(svg_text("S~~~\n~~~~\n...T\n"), "0123012~~~~~~~");
    assert_eq!(svg_text("S~~~\n~~~~\n~.~T\n"), "0123012.");
}

#[test]
fn a_png_has_the_route_and_the_bad_move_in_their_cells() {
    let verdict = load("S..\n.#.\n..T\n", &[]).check("dds").unwrap();
    let bad = load("S..\n.#.\n..T\n", &[]).check("ds").unwrap();
    let colour = |picture: Picture, x: u32, y: u32| {
        image::load_from_memory(&written(&picture, PictureFormat::Png)).unwrap().to_rgb8().get_pixel(x, y).0
    };
    assert_eq!(colour(verdict.picture(), 48, 16), [0x1a, 0x73, 0xe8]);
    assert_eq!(colour(verdict.picture(), 16, 48), [0xff, 0xff, 0xff]);
    assert_eq!(colour(verdict.picture(), 35, 48), [0x24, 0x29, 0x33]);
    assert_eq!(colour(bad.picture(), 35, 48), [0xff, 0xb0, 0x00]);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maze.png");
    std::fs::write(&path, "old").unwrap();
    // Thin walls take five pixels a cell, so this is past the limit on pixels.
    let told =
        [("from", "raw"), ("cell", "u8"), ("wall-bits", "u=1,r=2,d=4,l=8"), ("width", "3300"), ("height", "3300")];
    let error = load(&"\0".repeat(3300 * 3300), &told).picture().save(&path).unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".to_vec(), 1));

    let small = load("S.\n#T\n", &[]).picture();
    assert!(small.save(folder.path().join("missing/maze.svg")).unwrap_err().to_string().contains("cannot write"));
    assert!(small.save(folder.path().join("maze.gif")).unwrap_err().to_string().contains(".svg or .png"));
    small.save(&path).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), written(&small, PictureFormat::Png));
}
