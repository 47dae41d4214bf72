//! A slow census of Life that shares no code with the real one: run for long, and then try every way to split.

use crate::cells::grid::Grid;
use crate::engine::EngineKind;
use crate::world::World;
use std::collections::{BTreeSet, HashMap};

type Cells = BTreeSet<(i64, i64)>;

const GENERATIONS: u64 = 1 << 15;
const LONGEST_PERIOD: usize = 30;

/// What each group of cells that has been met is made of.
#[derive(Default)]
pub(super) struct PlainCensus(HashMap<Cells, Option<Vec<String>>>);

impl PlainCensus {
    /// `None` if the soup leaves anything that is not periodic.
    pub fn objects(&mut self, soup: &Grid) -> Option<Vec<String>> {
        let mut world = World::builder().engine(EngineKind::HashLife).build().unwrap();
        world.write(soup).unwrap();
        world.advance(GENERATIONS).unwrap();
        let mut ash = Cells::new();
        let mut add = |run: crate::cells::grid::Run| {
            ash.extend((0..run.length as i64).map(|index| (run.x + index, run.y)));
            Ok(())
        };
        world.cells().for_each_run(&mut add).unwrap();
        let mut all = Vec::new();
        for group in groups(&ash, 5) {
            let known = self.0.entry(at_origin(&group)).or_insert_with_key(objects);
            all.extend(known.clone()?);
        }
        Some(all)
    }
}

fn around((x, y): (i64, i64), distance: i64) -> impl Iterator<Item = (i64, i64)> {
    (-distance..=distance).flat_map(move |dx| (-distance..=distance).map(move |dy| (x + dx, y + dy)))
}

fn next(cells: &Cells) -> Cells {
    let mut sums: HashMap<(i64, i64), u8> = HashMap::new();
    cells.iter().flat_map(|&cell| around(cell, 1)).for_each(|place| *sums.entry(place).or_default() += 1);
    sums.into_iter()
        .filter(|(place, sum)| *sum == 3 || *sum == 4 && cells.contains(place))
        .map(|(place, _)| place)
        .collect()
}

fn at_origin(cells: &Cells) -> Cells {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

fn groups(cells: &Cells, distance: i64) -> Vec<Cells> {
    let mut left = cells.clone();
    let mut groups = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut group = vec![first];
        let mut index = 0;
        while let Some(&(x, y)) = group.get(index) {
            let columns = left.range((x - distance, i64::MIN)..=(x + distance, i64::MAX));
            let near: Vec<_> = columns.copied().filter(|other| (other.1 - y).abs() <= distance).collect();
            group.extend(near.into_iter().filter(|other| left.remove(other)));
            index += 1;
        }
        groups.push(group.into_iter().collect());
    }
    groups
}

/// From the cells themselves until they are back, both included.
fn phases(cells: &Cells) -> Option<Vec<Cells>> {
    let mut phases = vec![cells.clone()];
    for age in 0..LONGEST_PERIOD {
        phases.push(next(&phases[age]));
        if at_origin(&phases[age + 1]) == at_origin(cells) {
            return Some(phases);
        }
    }
    None
}

fn objects(cells: &Cells) -> Option<Vec<String>> {
    let whole = phases(cells)?;
    let pieces = groups(cells, 1);
    // No object here has more than the twelve pieces of a pulsar, and small parts come first.
    for part in (1..=12.min(pieces.len() / 2)).flat_map(|count| choices(&pieces, count)) {
        let rest = cells - &part;
        if run_apart(&part, &rest, &whole) {
            return Some([objects(&part)?, objects(&rest)?].concat());
        }
    }
    Some(vec![apgcode(&whole)])
}

fn choices(pieces: &[Cells], count: usize) -> Vec<Cells> {
    if count == 0 {
        return vec![Cells::new()];
    }
    let starting_with = |first: usize| {
        choices(&pieces[first + 1..], count - 1).into_iter().map(move |rest| &rest | &pieces[first])
    };
    (0..pieces.len()).flat_map(starting_with).collect()
}

/// Whether two parts do by themselves what they do together, and never touch.
fn run_apart(first: &Cells, second: &Cells, whole: &[Cells]) -> bool {
    let touch = |ours: &Cells, theirs: &Cells| {
        ours.iter().flat_map(|&cell| around(cell, 1)).any(|place| theirs.contains(&place))
    };
    let mut now = [first.clone(), second.clone()];
    for together in &whole[1..] {
        let later = now.each_ref().map(next);
        if &(&later[0] | &later[1]) != together
            || touch(&later[0], &(&later[1] | &now[1]))
            || touch(&now[0], &later[1])
        {
            return false;
        }
        now = later;
    }
    at_origin(&now[0]) == at_origin(first)
}

fn apgcode(phases: &[Cells]) -> String {
    let mut spellings = Vec::new();
    for mut cells in phases.iter().cloned() {
        for _ in 0..4 {
            cells = cells.iter().map(|&(x, y)| (-y, x)).collect();
            spellings.push(spelling(&at_origin(&cells)));
            spellings.push(spelling(&at_origin(&cells.iter().map(|&(x, y)| (y, x)).collect())));
        }
    }
    let best = spellings.into_iter().min_by_key(|spelling| (spelling.len(), spelling.clone())).unwrap();
    match phases.len() - 1 {
        period if phases[0] != phases[period] => format!("xq{period}_{best}"),
        1 => format!("xs{}_{best}", phases[0].len()),
        period => format!("xp{period}_{best}"),
    }
}

fn spelling(cells: &Cells) -> String {
    let digit = |value: i64| char::from_digit(value as u32, 36).unwrap();
    let right = cells.iter().map(|cell| cell.0).max().unwrap();
    let bottom = cells.iter().map(|cell| cell.1).max().unwrap();
    let strip = |top: i64| {
        let column =
            |x: i64| digit((0..5).filter(|row| cells.contains(&(x, top + row))).map(|row| 1 << row).sum());
        let text: String = (0..=right).map(column).collect();
        // A 0 after `y` is a count, so it must not be taken for a gap.
        let mut text = text.trim_end_matches('0').replace('0', " ");
        for gap in (4..40).rev() {
            text = text.replace(&" ".repeat(gap as usize), &format!("y{}", digit(gap - 4)));
        }
        text.replace("   ", "x").replace("  ", "w").replace(' ', "0")
    };
    (0..=bottom).step_by(5).map(strip).collect::<Vec<_>>().join("z")
}
