//! Counts and longest routes against the listing of every route, under the rules that the frontier sweep covers.

use mazewalk::{Error, Limits, Maze, Options, Result, Route, Selection, Source};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

type Rules<'a> = &'a [(&'a str, &'a str)];

fn load(text: &str, rules: Rules) -> Result<Maze> {
    let plain = Options::new().with("from", "rows")?.with("wall", '#')?.with("start", 'S')?.with("goal", 'E')?;
    let options = rules.iter().try_fold(plain, |options, (name, value)| options.with(name, value))?;
    Maze::load(&Source::bytes(text.to_owned()), &options)
}

/// An open room with its ends in opposite corners.
fn room(height: usize, width: usize) -> String {
    let text = (".".repeat(width) + "\n").repeat(height);
    format!("S{}E\n", &text[1..text.len() - 2])
}

fn count(text: &str, rules: Rules) -> Result<String> {
    Ok(load(text, rules)?.count(Selection::All, &Limits::default())?.to_string())
}

/// Tries boards of up to `size` layers, rows and columns, with cells drawn from `symbols` and up to three goals.
fn agree(size: [usize; 3], symbols: &str, rules: Rules) -> Result<()> {
    let (mut random, mut with_choices) = (ChaCha8Rng::seed_from_u64(7), 0);
    for _ in 0..200 {
        let (layers, height, width) = (size[0], random.random_range(2..=size[1]), random.random_range(2..=size[2]));
        let symbol = |_| *symbols.as_bytes().choose(&mut random).expect("there are symbols");
        let mut cells: Vec<u8> = (0..layers * height * width).map(symbol).collect();
        let ends = [&b"SE"[..], b"SE", b"SEE", b"SEEE"][random.random_range(0..4)];
        cells[..ends.len()].copy_from_slice(ends);
        cells.shuffle(&mut random);
        let text: String = cells.chunks(width).map(|row| String::from_utf8_lossy(row) + "\n").collect();
        let mut order = ['w', 'a', 's', 'd'];
        order.shuffle(&mut random);
        let (order, sizes) = (String::from_iter(order), [layers, height, width].map(|size| size.to_string()));
        let mut rules = [rules, &[("height", &sizes[1]), ("width", &sizes[2])]].concat();
        if layers > 1 {
            rules.push(("layers", &sizes[0]));
        } else if !rules.iter().any(|(name, _)| ["move", "diagonal"].contains(name)) {
            rules.push(("order", &order));
        }
        let (maze, limits) = (load(&text, &rules)?, Limits::default());
        let routes = maze.routes(Selection::All, &limits)?.collect::<Result<Vec<_>>>()?;
        assert_eq!(count(&text, &rules)?, routes.len().to_string(), "{rules:?}\n{text}");
        let dearest = routes.iter().reduce(|best, route| if route.cost() > best.cost() { route } else { best });
        assert_eq!(maze.longest(&limits)?.as_ref().map(Route::moves), dearest.map(Route::moves), "{rules:?}\n{text}");
        with_choices += usize::from(routes.len() > 1);
    }
    assert!(with_choices >= 20, "only {with_choices} boards had several routes under {rules:?}");
    Ok(())
}

#[test]
fn walls_and_several_goals() -> Result<()> {
    agree([1, 5, 5], ".......#", &[])?;
    agree([1, 8, 8], "..#", &[])
}

#[test]
fn moves_that_cross() -> Result<()> {
    agree([1, 4, 4], "..#", &[("diagonal", "any")])?;
    agree([1, 4, 4], "....#", &[("edge", "wrap")])?;
    agree([1, 4, 5], "...#", &[("edge", "flat")])?;
    agree([2, 3, 3], "...#", &[])?;
    let jumps = ["a=0,2", "b=1,0", "c=-1,1", "d=0,-2", "e=1,-1", "f=-1,0"].map(|jump| ("move", jump));
    agree([1, 4, 5], "...#", &jumps)
}

#[test]
fn costs() -> Result<()> {
    agree([1, 4, 4], "..#", &[("diagonal", "any"), ("diagonal-cost", "1.5")])?;
    agree([1, 3, 4], "..~#", &[("diagonal", "any"), ("diagonal-cost", "1.5"), ("cost", "~=3")])?;
    agree([1, 5, 5], "...~~oo#", &[("cost", "~=3"), ("cost", "o=0"), ("cost", "E=2")])
}

#[test]
fn cover() -> Result<()> {
    agree([1, 5, 5], "...............#", &[("cover", "true")])?;
    agree([1, 3, 4], "...#", &[("cover", "true"), ("diagonal", "any")])?;
    agree([1, 3, 4], "......#", &[("cover", "true"), ("edge", "wrap")])
}

#[test]
fn one_way_moves_are_left_to_the_general_search() -> Result<()> {
    agree([1, 5, 5], "..........>v#", &[("arrows", "true")])
}

/// The figure for the square is from OEIS A007764. A ladder's route is fixed by the rungs that it takes but the last.
#[test]
fn counts_are_exact_past_one_word() -> Result<()> {
    assert_eq!(count(&room(10, 10), &[])?, "41044208702632496804");
    let ladder = load(&room(2, 801), &[])?.count(Selection::All, &Limits::default())?;
    assert_eq!(ladder.to_bytes_le(), [vec![0; 100], vec![1]].concat());
    Ok(())
}

#[test]
fn long_boards_take_linear_time() -> Result<()> {
    assert_eq!(count(&room(1, 200_000), &[])?, "1");
    let longest = load(&room(3, 5001), &[])?.longest(&Limits::default())?;
    assert_eq!(longest.map(|route| route.steps()), Some(3 * 5001 - 1));
    Ok(())
}

#[test]
fn wide_rooms_that_the_general_search_settles_at_once() -> Result<()> {
    let longest = load(&room(19, 19), &[])?.longest(&Limits::default().max_memory(16 << 20))?;
    assert_eq!(longest.map(|route| route.steps()), Some(19 * 19 - 1));
    assert_eq!(count(&room(30, 30), &[("cover", "true")])?, "0");
    Ok(())
}

/// These are wide enough for the patterns to go in groups, and each is swept in an order of its own.
#[test]
fn a_route_and_its_reverse_are_counted_alike() -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for _ in 0..4 {
        let mut cells: Vec<char> = (0..12 * 12).map(|_| if random.random_bool(0.08) { '#' } else { '.' }).collect();
        (cells[14], cells[100]) = ('S', 'E');
        let rows: String = cells.chunks(12).map(|row| String::from_iter(row) + "\n").collect();
        cells.swap(14, 100);
        let turned: String = (0..12).map(|col| String::from_iter(cells[col..].iter().step_by(12)) + "\n").collect();
        let routes = count(&rows, &[])?;
        assert!(routes.len() > 12, "{routes}\n{rows}");
        assert_eq!(count(&turned, &[])?, routes, "{rows}");
    }
    Ok(())
}

#[test]
fn work_that_cannot_fit_stops() -> Result<()> {
    for (side, reason) in [(40, "too wide"), (21, "after 0 of"), (15, "--max-memory")] {
        let outcome = load(&room(side, side), &[])?.count(Selection::All, &Limits::default().max_memory(1 << 20));
        assert!(matches!(&outcome, Err(Error::Stopped(message)) if message.contains(reason)), "{outcome:?}");
    }
    Ok(())
}
