//! MCell's games whose rules Golly cannot spell, as rules that we can run. The formats are those of MCell's lexicon.

use crate::error::{Error, Result};
use crate::format::input::quoted;
use crate::rule::diagram::*;
use crate::rule::file::{Definition, Neighbours, definition_by_summaries};
use crate::rule::{Block, Rule, Table};
use std::hash::Hash;

/// `None` for a game that is not known. `game` is in small letters.
pub(super) fn rule(game: &str, text: &str) -> Option<Result<Rule>> {
    let read = match game {
        "weighted life" => weighted_life,
        "general binary" => general_binary,
        "vote for life" | "vote" => vote,
        "rules table" => rules_table,
        "neumann binary" => neumann_binary,
        "weighted generations" => weighted_generations,
        "cyclic ca" => cyclic,
        _ => return None,
    };
    let blame = |why: Error| why.at(format_args!("MCell's rule {} is not supported", quoted(text)));
    Some(read(&text.to_ascii_uppercase()).map_err(blame))
}

fn number(text: &str) -> Result<i32> {
    let number =
        text.parse::<i16>().map_err(|_| Error::input(format_args!("{} is not a number", quoted(text))));
    number.map(i32::from)
}

/// The numbers of every field that starts with `key`.
fn numbers(rule: &str, key: &str) -> Result<Vec<i32>> {
    let values = rule.split([',', '/']).filter_map(|field| field.strip_prefix(key));
    values.flat_map(|values| values.split(';')).filter(|value| !value.is_empty()).map(number).collect()
}

/// Refuses a field that starts with none of the `keys`, which are apart by spaces.
fn check_keys(rule: &str, keys: &str) -> Result<()> {
    let is_known = |field: &&str| field.is_empty() || keys.split(' ').any(|key| field.starts_with(key));
    match rule.split([',', '/']).find(|field| !is_known(field)) {
        Some(field) => Err(Error::input(format_args!("{} starts with none of {keys}", quoted(field)))),
        None => Ok(()),
    }
}

fn has_field(rule: &str, wanted: &str) -> bool {
    rule.split([',', '/']).any(|field| field == wanted)
}

/// Fewer than three means that cells die at once.
fn states_in(rule: &str, key: &str) -> Result<usize> {
    Ok(numbers(rule, key)?.pop().unwrap_or(0).max(2) as usize)
}

fn is_alive(block: Block, place: Place) -> bool {
    block >> (8 - place) & 1 == 1
}

/// A two-state rule, or its Generations form.
fn decaying(states: usize, lives: impl FnMut(Block) -> bool) -> Result<Rule> {
    Rule::from_table(Table::from_fn(lives)).simplest(states)
}

/// `NW5,NN1,...,ME0,...,HI3,RS2,RS3,RB3`: a weight for each place, and the sums for survival and birth.
fn weighted_life(rule: &str) -> Result<Rule> {
    check_keys(rule, "NW NN NE WW ME EE SW SS SE HI RS RB")?;
    let mut weights = [1, 1, 1, 1, 0, 1, 1, 1, 1];
    for (weight, key) in weights.iter_mut().zip(["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"]) {
        *weight = numbers(rule, key)?.pop().unwrap_or(*weight);
    }
    let (survival, birth) = (numbers(rule, "RS")?, numbers(rule, "RB")?);
    decaying(states_in(rule, "HI")?, |block| {
        let sum =
            (0..9).filter(|&place| is_alive(block, place)).map(|place| weights[place]).sum::<i32>().max(0);
        if is_alive(block, CENTRE) { survival.contains(&sum) } else { sum > 0 && birth.contains(&sum) }
    })
}

/// `C3,NM,S3ab...,B...`: for each arrangement of neighbours `a` for dead or `b` for alive, with counts.
fn general_binary(rule: &str) -> Result<Rule> {
    check_keys(rule, "C NM NN S B")?;
    let ring: &[Place] = match has_field(rule, "NN") {
        true => &[NORTH, EAST, SOUTH, WEST],
        false => &[NORTH, NORTH_EAST, EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST],
    };
    let outcomes = |key: char| {
        let mut outcomes = Vec::new();
        let runs = rule.split(',').find_map(|field| field.strip_prefix(key)).unwrap_or("");
        for run in runs.split_inclusive(['A', 'B']).take(256) {
            let count = run.trim_end_matches(['A', 'B']);
            let count = if count.is_empty() { 1 } else { number(count)?.clamp(1, 256) };
            outcomes.extend(std::iter::repeat_n(run.ends_with('B'), count as usize));
        }
        Ok::<_, Error>(outcomes)
    };
    let by_centre = [outcomes('B')?, outcomes('S')?];
    decaying(states_in(rule, "C")?, |block| {
        let index = ring.iter().rfold(0, |index, &place| 2 * index + usize::from(is_alive(block, place)));
        by_centre[usize::from(is_alive(block, CENTRE))].get(index) == Some(&true)
    })
}

/// `46789`: the totals of all nine cells that give a live one.
fn vote(rule: &str) -> Result<Rule> {
    let totals: Vec<_> = rule.matches(|_| true).map(number).collect::<Result<_>>()?;
    decaying(2, |block| totals.contains(&(block.count_ones() as i32)))
}

/// A table, with a name that tells it from the others of its game.
fn table<S: Clone + Eq + Hash>(
    (game, rule): (&str, &str),
    states: usize,
    neighbours: Neighbours,
    start: S,
    note: impl Fn(&S, Place, u8) -> S,
    next: impl Fn(&S) -> usize,
) -> Result<Rule> {
    let mut checksum = flate2::Crc::new();
    checksum.update(rule.as_bytes());
    let name = format!("MCell-{game}-{:08x}", checksum.sum());
    let text = definition_by_summaries(&name, states, neighbours, start, note, |all| Ok(next(all) as u8))?;
    Rule::defined_by(&Definition::new(text, name))
}

/// `1,0,1,...`: the neighbourhood, whether the centre counts, whether every odd state does; and then for each
/// state, its next for each count from 0 to 9.
fn rules_table(rule: &str) -> Result<Rule> {
    let numbers = numbers(rule, "")?;
    let &[neighbourhood, centre_counts, odd_ones_count, ref outcomes @ ..] = &numbers[..] else {
        return Err(Error::input("it has no table"));
    };
    let highest = outcomes.iter().max().map_or(0, |&state| state.max(0) as usize);
    let states = (outcomes.len().div_ceil(10) + 1).min(256).max(highest + 1).max(2);
    let neighbours = if neighbourhood == 2 { Neighbours::Four } else { Neighbours::Eight };
    let note = |&(count, _): &(usize, u8), place, state: u8| {
        let counts =
            (state == 1 || odd_ones_count == 1 && state % 2 == 1) && (place != CENTRE || centre_counts == 1);
        (count + usize::from(counts), if place == CENTRE { state } else { 0 })
    };
    table(("Table", rule), states, neighbours, (0, 0), note, |&(count, state)| {
        match 10 * usize::from(state) + count {
            0 => 0,
            index => outcomes.get(index).map_or(0, |&next| next.max(0) as usize),
        }
    })
}

/// `3010112...`: the number of states, and then a next state for each centre, north, east, south and west.
fn neumann_binary(rule: &str) -> Result<Rule> {
    let digits: Vec<_> = rule.matches(|_| true).map(number).collect::<Result<_>>()?;
    let &[states @ 2..=4, ref outcomes @ ..] = &digits[..] else {
        return Err(Error::input("it has to start with 2, 3 or 4 states"));
    };
    if outcomes.len() != states.pow(5) as usize || outcomes.iter().any(|&next| next >= states) {
        return Err(Error::input(format_args!("it needs {} digits below {states}", states.pow(5))));
    }
    let note = |&index: &i32, place, state: u8| {
        let power = [WEST, SOUTH, EAST, NORTH].iter().position(|&other| other == place).unwrap_or(4);
        index + i32::from(state) * states.pow(power as u32)
    };
    table(("Neumann", rule), states as usize, Neighbours::Four, 0, note, |&index| {
        outcomes[index as usize] as usize
    })
}

/// `C7,SW0;1;2...,PW2;1...,RS5;6,RB5`: a neighbour weighs its state's weight times that of its place.
fn weighted_generations(rule: &str) -> Result<Rule> {
    check_keys(rule, "WEIGHTEDGEN C SW PW RS RB")?;
    let states = states_in(rule, "C")?;
    let [of_states, mut of_places, survival, birth] =
        [numbers(rule, "SW")?, numbers(rule, "PW")?, numbers(rule, "RS")?, numbers(rule, "RB")?];
    if of_states.len() < states || of_places.len() != 8 {
        return Err(Error::input("it needs a weight for each state and for each of eight neighbours"));
    }
    of_places.insert(CENTRE, 0);
    let note = |&(sum, _): &(i32, u8), place: Place, state: u8| {
        let weight = of_places[place] * of_states[usize::from(state)];
        (sum.saturating_add(weight), if place == CENTRE { state } else { 0 })
    };
    table(("Weighted", rule), states, Neighbours::Eight, (0, 0), note, |&(sum, state)| match state {
        0 => birth.contains(&sum).into(),
        1 if survival.contains(&sum) => 1,
        _ => (usize::from(state) + 1) % states,
    })
}

/// `R1/T3/C4/NM`: a cell goes on to the next state once so many neighbours are in it. With `/GH` only state 0 waits.
fn cyclic(rule: &str) -> Result<Rule> {
    check_keys(rule, "R T C NM NN GH")?;
    let states = states_in(rule, "C")?;
    let range = numbers(rule, "R")?.pop().unwrap_or(1);
    let threshold = numbers(rule, "T")?.pop().unwrap_or(3).max(1);
    let (shape, most) = if has_field(rule, "NN") {
        ('N', 2 * range * (range + 1))
    } else {
        ('M', (2 * range.min(999) + 1).pow(2) - 1)
    };
    if has_field(rule, "GH") {
        return format!("R{range},C{states},S,B{threshold}-{most},N{shape}").parse();
    }
    if range != 1 {
        return Err(Error::input("a cyclic rule with no /GH runs only with a range of 1"));
    }
    let mut text = format!("@RULE MCell-Cyclic-T{threshold}-C{states}-N{shape}\n@TABLE\nn_states:{states}\n");
    text += if shape == 'N' { "neighborhood:vonNeumann\n" } else { "neighborhood:Moore\n" };
    let every: Vec<_> = (0..states.min(256)).map(|state| state.to_string()).collect();
    text += "symmetries:permute\n";
    text.extend((threshold..most).map(|index| format!("var any{index}={{{}}}\n", every.join(","))));
    for (state, next) in every.iter().zip(every.iter().cycle().skip(1)).filter(|_| threshold <= most) {
        let around: String = (0..most)
            .map(|it| if it < threshold { format!("{next},") } else { format!("any{it},") })
            .collect();
        text += &format!("{state},{around}{next}\n");
    }
    text.parse()
}
