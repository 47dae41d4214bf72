//! Catagolue's names for objects, such as `xq4_153`, which spell out their cells.

use super::input::{Input, quoted, stray};
use super::metadata::{Metadata, Note};
use super::rows::Rows;
use super::states::States;
use crate::cells::grid::Run;
use crate::cells::layers::Layers;
use crate::cells::pattern::{Anchor, Pattern};
use crate::error::{Error, Result};
use crate::rule::{Rule, RuleSpec};
use std::collections::BTreeMap;

const STRIP_HEIGHT: i64 = 5;

// The last four digits of base 36 are not columns of cells. Three are gaps, and the last starts a strip.
const W: u32 = 32;
const X: u32 = 33;
const Y: u32 = 34;
const Z: u32 = 35;

/// `xq4_153` as `("xq", "4", "153")`.
fn parts(code: &str) -> Option<(&str, &str, &str)> {
    let (prefix, cells) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    let has_cells = ["xs", "xp", "xq"].iter().any(|known| kind.eq_ignore_ascii_case(known));
    (is_number && (has_cells || kind == "yl") || matches!(prefix, "ov" | "zz"))
        .then_some((kind, number, cells))
}

/// Whether text starts as an apgcode does.
pub fn is_apgcode(text: &str) -> bool {
    parts(text).is_some()
}

/// One with several layers needs its Generations rule.
pub fn parse(code: &str, rule: Option<RuleSpec>) -> Result<Pattern> {
    decode(code, Metadata::under(rule))
}

fn decode(code: &str, mut metadata: Metadata) -> Result<Pattern> {
    let Some((kind, number, layers)) = parts(code).filter(|(kind, ..)| kind.starts_with(['x', 'X'])) else {
        return Err(Error::input("only apgcodes that start with xs, xp or xq spell out their cells"));
    };
    if layers.is_empty() {
        return Err(Error::input("the apgcode has no cells after its '_'"));
    }
    let most_layers = if let States::Decaying(_) | States::Table(_) = metadata.states() { 10 } else { 1 };
    let mut numbers: BTreeMap<(i64, i64), u32> = BTreeMap::new();
    for (digit, layer) in layers.split('_').enumerate() {
        if digit == most_layers {
            return Err(Error::input(
                "the apgcode has layers of dying cells: add its Generations rule, as in xq1_3_03/g3b2s",
            ));
        }
        read_layer(layer, |x, y| *numbers.entry((y, x)).or_default() |= 1 << digit)?;
    }
    if kind.eq_ignore_ascii_case("xs") && number.parse() != Ok(numbers.len()) {
        return Err(Error::input(format_args!(
            "the apgcode promises {number:.20} cells but has {}, so it is mistyped or cut short",
            numbers.len()
        )));
    }
    let mut rows = Layers::<Rows>::default();
    let states = metadata.states().count();
    for ((y, x), number) in numbers {
        let state =
            (1..states).map(|state| state as u8).find(|&state| number_in(state, metadata.states()) == number);
        let state = state.ok_or_else(|| Error::input("the layers of the apgcode do not fit its rule"))?;
        rows.add_run(Run { x, y, length: 1 }, metadata.check_state(state.into())?)?;
    }
    metadata.add_note(Note::Name, code)?;
    Ok(metadata.into_pattern_with_states(rows.map(Rows::finished), Anchor::Centred))
}

/// The number whose binary digits are the layers that a state is in. Under Generations one digit says that a cell is
/// dying, and those above it count down the time that it has left. Under a table it is the state itself.
#[inline]
pub fn number_of(state: u8, rule: &Rule) -> u32 {
    if state > 1 { number_in(state, States::of(rule)) } else { state.into() }
}

fn number_in(state: u8, states: States) -> u32 {
    match states {
        States::Table(_) => state.into(),
        _ if state > 1 => 2 | u32::from(states.count() - 1 - u16::from(state)) << 2,
        _ => state.into(),
    }
}

fn read_layer(strips: &str, mut add: impl FnMut(i64, i64)) -> Result<()> {
    let mut x = 0;
    let mut top = 0;
    let mut digits =
        strips.chars().map(|character| character.to_digit(36).ok_or_else(|| stray(character, "an apgcode")));
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            W => x += 2,
            X => x += 3,
            Y => {
                let count =
                    digits.next().ok_or_else(|| Error::input("the apgcode ends in a 'y' with no count"))?;
                x += 4 + i64::from(count?);
            }
            Z => {
                x = 0;
                top += STRIP_HEIGHT;
            }
            column => {
                (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1).for_each(|row| add(x, top + row));
                x += 1;
            }
        }
    }
    Ok(())
}

/// The part of an apgcode after its `_`, for cells that are counted from the corner of their box.
pub fn spell(cells: impl Iterator<Item = (u32, u32)>) -> String {
    const HEIGHT: u32 = STRIP_HEIGHT as u32;
    const LONGEST_GAP: u32 = 4 + Z;
    let digit = |value: u32| char::from(b"0123456789abcdefghijklmnopqrstuvwxyz"[value as usize]);
    let cells: Vec<_> = cells.map(|(x, y)| (y / HEIGHT, x, 1 << (y % HEIGHT))).collect();
    let cells = sorted(&sorted(&cells, |(_, x, _)| x), |(strip, ..)| strip);
    let mut text = String::with_capacity(2 * cells.len());
    let mut current_strip = 0;
    let mut next_x = 0;
    for column in cells.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
        let (strip, x, _) = column[0];
        if strip > current_strip {
            (current_strip..strip).for_each(|_| text.push('z'));
            current_strip = strip;
            next_x = 0;
        }
        let mut gap = x - next_x;
        while gap >= 4 {
            let skipped = gap.min(LONGEST_GAP);
            text.push('y');
            text.push(digit(skipped - 4));
            gap -= skipped;
        }
        if gap > 0 {
            text.push(['0', 'w', 'x'][gap as usize - 1]);
        }
        text.push(digit(column.iter().map(|(.., bit)| bit).sum()));
        next_x = x + 1;
    }
    text
}

/// A counting sort. An object is spelled eight times in each phase, and comparing would take most of that time.
fn sorted<T: Copy>(items: &[T], key: impl Fn(T) -> u32) -> Vec<T> {
    let mut places = vec![0_u32; items.iter().map(|&item| key(item)).max().unwrap_or(0) as usize + 2];
    items.iter().for_each(|&item| places[key(item) as usize + 1] += 1);
    (1..places.len()).for_each(|index| places[index] += places[index - 1]);
    let mut sorted = items.to_vec();
    for &item in items {
        let place = &mut places[key(item) as usize];
        sorted[*place as usize] = item;
        *place += 1;
    }
    sorted
}

/// Reads text that is one apgcode.
pub(super) fn read(input: &mut Input, metadata: Metadata) -> Result<Pattern> {
    input.skip_blanks()?;
    let pattern =
        input.with_line(|code| decode(code, metadata))?.ok_or_else(|| Error::input("the file is empty"))?;
    input.for_each_line(|line| Err(Error::input(format_args!("{} follows the apgcode", quoted(line)))))?;
    Ok(pattern)
}
