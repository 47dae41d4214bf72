//! `@COLORS` and `@NAMES`. As in Golly, a line that means nothing there is taken for a remark.

use super::Section;
use super::icons::{self, Icon};
use crate::error::{Error, Result};

/// Each list has an entry for every state.
pub struct Looks {
    /// That of state 0 is the background which the others were chosen for.
    pub colours: Vec<[u8; 3]>,
    /// Empty for a state that has none.
    pub names: Vec<String>,
    /// Empty if the rule has none. State 0 has a blank one.
    pub icons: Vec<Icon>,
}

impl Looks {
    pub(super) fn read(sections: &[Section], states: usize) -> Result<Self> {
        let section = |name| sections.iter().find(|section| section.is(name));
        let mut looks =
            Self { colours: vec![[48; 3]; states], names: vec![String::new(); states], icons: Vec::new() };
        looks.shade([255, 0, 0], [255, 255, 0]);
        for line in section("@COLORS").into_iter().flat_map(Section::statements) {
            looks.add_colour(line.text).map_err(|error| line.blame(error))?;
        }
        for line in section("@NAMES").into_iter().flat_map(|section| section.lines) {
            if let Some((state, name)) = line.text.split_once(char::is_whitespace)
                && let Some(known) = state.parse().ok().and_then(|state: usize| looks.names.get_mut(state))
            {
                *known = name.trim_start().chars().take(80).collect();
            }
        }
        if let Some(section) = section("@ICONS") {
            looks.icons = icons::read(section, states)?;
        }
        Ok(looks)
    }

    /// `state red green blue`, or two colours for the states from 1 to the last.
    fn add_colour(&mut self, text: &str) -> Result<()> {
        let words =
            text.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|word| !word.is_empty());
        let numbers: Vec<u32> = words.map_while(|word| word.parse().ok()).collect();
        let colour = |channels: [u32; 3]| match channels.map(u8::try_from) {
            [Ok(red), Ok(green), Ok(blue)] => Ok([red, green, blue]),
            _ => Err(Error::input("red, green and blue are each from 0 to 255")),
        };
        match numbers[..] {
            [a, b, c, d, e, f, ..] => self.shade(colour([a, b, c])?, colour([d, e, f])?),
            [state, red, green, blue, ..] if (state as usize) < self.colours.len() => {
                self.colours[state as usize] = colour([red, green, blue])?;
            }
            _ => {}
        }
        Ok(())
    }

    fn shade(&mut self, first: [u8; 3], last: [u8; 3]) {
        let steps = (self.colours.len() - 2).max(1) as f32;
        for (step, colour) in self.colours[1..].iter_mut().enumerate() {
            *colour = std::array::from_fn(|channel| {
                let [from, to] = [first[channel], last[channel]].map(f32::from);
                (from + (to - from) * step as f32 / steps).round() as u8
            });
        }
    }
}
