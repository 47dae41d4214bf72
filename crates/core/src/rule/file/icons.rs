//! `@ICONS`: XPM pictures of the states, one below another, or the name of a shape for them all.

use super::{Line, Section};
use crate::error::{Error, Result};
use std::collections::HashMap;

/// A square picture, row by row.
#[derive(Clone)]
pub struct Icon {
    pub side: usize,
    pub pixels: Vec<[u8; 3]>,
    /// Whether it is in greys, which say how much of the state's colour to show. In any icon black is clear.
    pub is_a_mask: bool,
}

/// The side that shapes are drawn at, and the largest that Golly has.
const SIDE: usize = 31;

/// Whether a point is inside, in a square from -1 to 1.
type Shape = fn(f32, f32) -> bool;

const SHAPES: [(&str, Shape); 4] = [
    ("circles", |x, y| x.hypot(y) <= 0.9),
    ("diamonds", |x, y| x.abs() + y.abs() <= 0.95),
    ("hexagons", |x, y| x.abs().max(y.abs()).max((x - y).abs()) <= 0.9),
    ("triangles", |x, y| y >= x),
];

/// The largest that there are, for each state.
pub(super) fn read(section: &Section, states: usize) -> Result<Vec<Icon>> {
    let mut largest = Vec::new();
    for lines in section.lines.chunk_by(|_, next| next.text != "XPM") {
        if let Some(icons) = lines.iter().find_map(|line| shapes(line.text, states)) {
            largest = icons;
            break;
        }
        let icons = if lines[0].text == "XPM" { pictures(lines)? } else { continue };
        if icons.first().map(|icon| icon.side) > largest.first().map(|icon: &Icon| icon.side) {
            largest = icons;
        }
    }
    let Some(last) = largest.last().cloned() else { return Ok(largest) };
    largest.insert(0, Icon { pixels: vec![[0; 3]; last.pixels.len()], ..last });
    largest.resize(states, last);
    Ok(largest)
}

fn shapes(name: &str, states: usize) -> Option<Vec<Icon>> {
    const SAMPLES: usize = 4;
    let (_, is_inside) = SHAPES.iter().find(|(known, _)| *known == name)?;
    let drawn = |is_inside: &dyn Fn(f32, f32) -> bool| {
        let along = |pixel: usize, sample: usize| {
            (2 * (pixel * SAMPLES + sample) + 1) as f32 / (SIDE * SAMPLES) as f32 - 1.0
        };
        let grey = |pixel: usize| {
            let inside = (0..SAMPLES * SAMPLES)
                .filter(|at| is_inside(along(pixel % SIDE, at % SAMPLES), along(pixel / SIDE, at / SAMPLES)));
            [(255 * inside.count() / (SAMPLES * SAMPLES)) as u8; 3]
        };
        Icon { side: SIDE, pixels: (0..SIDE * SIDE).map(grey).collect(), is_a_mask: true }
    };
    match name {
        // A square stands for two triangles, and its state says which of them are there.
        "triangles" if states == 4 => {
            Some(vec![drawn(is_inside), drawn(&|x, y| y <= x), drawn(&|_, _| true)])
        }
        "triangles" => Some(Vec::new()),
        _ => Some(vec![drawn(is_inside)]),
    }
}

/// `lines` start with the word `XPM`.
fn pictures<'a>(lines: &[Line<'a>]) -> Result<Vec<Icon>> {
    let quoted =
        |line: &Line<'a>| Some(Line { text: line.text.strip_prefix('"')?.split('"').next()?, ..*line });
    let mut strings = lines.iter().filter_map(quoted);
    let mut next = || strings.next().ok_or_else(|| lines[0].blame(Error::input("the icons are cut short")));

    let header = next()?;
    let numbers: Vec<usize> = header.text.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let (side, height, colours, key_bytes) = match numbers[..] {
        [side @ 1..=256, height, colours, key_bytes @ (1 | 2), ..] if height.is_multiple_of(side) => {
            (side, height, colours, key_bytes)
        }
        _ => {
            return Err(header.blame(Error::input(
                "icons start with their width, a multiple of it, the number of colours, and 1 or 2 letters a pixel",
            )));
        }
    };
    let mut palette = HashMap::new();
    for _ in 0..colours {
        let line = next()?;
        let entry = line.text.split_at_checked(key_bytes).and_then(|(key, rest)| Some((key, colour(rest)?)));
        let (key, colour) =
            entry.ok_or_else(|| line.blame(Error::input("an icon's colour is like \"A c #FF8000\"")))?;
        palette.insert(key.as_bytes(), colour);
    }
    let mut pixels = Vec::new();
    for _ in 0..height {
        let line = next()?;
        let keys = line.text.as_bytes().chunks(key_bytes);
        let row: Option<Vec<_>> = keys.map(|key| palette.get(key).copied()).collect();
        pixels.extend(row.filter(|row| row.len() == side).ok_or_else(|| {
            line.blame(Error::input(format_args!(
                "a row of these icons is {side} of the colours listed above"
            )))
        })?);
    }
    let is_a_mask = palette.values().all(|&[red, green, blue]| red == green && green == blue);
    Ok(pixels.chunks(side * side).map(|pixels| Icon { side, pixels: pixels.to_vec(), is_a_mask }).collect())
}

/// `c #FF8000`, with two or four digits for each channel, or one of XPM's plainest names.
fn colour(text: &str) -> Option<[u8; 3]> {
    let text = text.trim().strip_prefix('c')?.trim_start().to_ascii_lowercase();
    let digits = match &*text {
        "none" | "black" => "000000",
        "white" => "ffffff",
        _ => text.strip_prefix('#')?,
    };
    let width = [2, 4].into_iter().find(|width| digits.len() == 3 * width)?;
    let channel = |index: usize| u8::from_str_radix(digits.get(index * width..index * width + 2)?, 16).ok();
    Some([channel(0)?, channel(1)?, channel(2)?])
}
