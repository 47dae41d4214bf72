//! The colour of each state, and of a block of cells in many states.
//!
//! A pixel has the mean colour of its cells that are not in state 0. Their density says how strongly that is laid
//! over the background, along the same curve as for two states.

use super::theme::{Colour, FULL, Theme, luma, rgb};
use crate::cells::Drawable;
use crate::error::Result;
use crate::rule::{Rule, States};
use crate::space::Rect;
use std::ops::{AddAssign, Mul};

/// Golly's colours, from state 1 on.
const HISTORY: [u32; 6] = [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
const SUPER: [u32; 25] = [
    0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0,
    0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
/// The states that only show where cells have been.
pub(crate) const TRAILS: [u8; 3] = [2, 10, 12];
/// Trails cover far more than the cells that leave them, and would drown those in an even mix.
const TRAIL_WEIGHT: u8 = 32;
/// Where decay starts and ends on a theme's gradient. It stays clear of both a live cell and empty space.
const DECAY: [f32; 2] = [0.8, 0.12];

/// A theme's colours for the states of a rule that has more than two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colouring {
    pub theme: Theme,
    states: States,
    /// For each state. One that the rule lacks looks like its last.
    colours: [Colour; 256],
}

impl Colouring {
    pub fn of(rule: &Rule, theme: Theme) -> Option<Self> {
        (rule.states() > 2).then(|| Self {
            theme,
            states: rule.kind_of_states(),
            colours: Self::choose(rule, theme),
        })
    }

    pub fn colours(self) -> [Colour; 256] {
        self.colours
    }

    /// With the number of each state in the lowest bits of its colour, where a shader finds it to draw an icon.
    #[cfg(feature = "viewer")]
    pub fn numbered(self) -> Self {
        let numbered = |state: usize| {
            let ([red, green, blue], state) = (self.colours[state], state as u8);
            [red & !7 | state & 7, green & !3 | state >> 3 & 3, blue & !7 | state >> 5]
        };
        Self { colours: std::array::from_fn(numbered), ..self }
    }

    fn choose(rule: &Rule, theme: Theme) -> [Colour; 256] {
        let gradient = theme.palette();
        let last = usize::from(rule.states() - 1);
        let is_dark = theme.is_dark();
        std::array::from_fn(|state| match (rule.kind_of_states(), state.min(last)) {
            (_, 0) => gradient[0],
            (_, state) if let Some(file) = rule.file() => {
                on_another_ground(&file.looks.colours, state, is_dark)
            }
            (States::History, state) => legible(rgb(HISTORY[state - 1]), state as u8, is_dark),
            (States::Super, state) => legible(rgb(SUPER[state - 1]), state as u8, is_dark),
            (_, 1) => gradient[usize::from(FULL)],
            (_, state) => {
                let [start, end] = DECAY;
                let age = (state as f32 - 1.5) / (last - 1) as f32;
                gradient[((start + (end - start) * age) * f32::from(FULL)).round() as usize]
            }
        })
    }

    /// Each state's colour, and then its weight in a mix.
    pub(super) fn tints(self) -> [[u8; 4]; 256] {
        let colours = self.colours();
        std::array::from_fn(|state| {
            let [red, green, blue] = colours[state];
            let is_a_trail = self.states.are_marks() && TRAILS.contains(&(state as u8));
            [red, green, blue, if is_a_trail { TRAIL_WEIGHT } else { u8::MAX }]
        })
    }

    /// As `Drawable::densities`, for cells that are in state 0 outside `extent`.
    pub fn mixes(
        self,
        cells: &dyn Drawable,
        extent: Option<Rect>,
        level: u32,
        blocks: Rect,
    ) -> Result<Vec<Mix>> {
        let share = 0.25f32.powi(level as i32);
        let of_one_cell = self.tints().map(|[red, green, blue, weight]| {
            let weight = f32::from(weight);
            let colour = [red, green, blue].map(|channel| f32::from(channel) * weight);
            Mix { colour, weight, density: 1.0 } * share
        });
        cells.sums(extent, level, blocks, &of_one_cell.map(bytemuck::cast)).map(bytemuck::cast_vec)
    }
}

/// A table's colours were chosen for that of its state 0, for which the theme has its own.
fn on_another_ground(colours: &[Colour], state: usize, is_on_dark: bool) -> Colour {
    const DARK: f32 = 64.0;
    let (colour, was_on_light) = (colours[state], luma(colours[0]) > 2.0 * DARK);
    match (was_on_light, is_on_dark) {
        (true, true) if luma(colour) < DARK => {
            colour.map(|channel| channel.saturating_add((230.0 - 3.0 * luma(colour)) as u8))
        }
        (true, _) => colour,
        (false, _) => legible(colour, 1, is_on_dark),
    }
}

/// Golly's colours were chosen for a background of dark grey. This moves those that another would hide.
fn legible(colour: Colour, state: u8, is_on_dark: bool) -> Colour {
    const DARKEST_GREY: u8 = 0x38;
    const PALE: f32 = 110.0;
    /// How much is left of any brightness past `PALE`.
    const KEPT: f32 = 0.3;
    if is_on_dark {
        return if colour.iter().all(|&channel| channel < DARKEST_GREY) { [DARKEST_GREY; 3] } else { colour };
    }
    if TRAILS.contains(&state) {
        // A trail should be fainter than the cells that left it, which here means paler.
        return colour.map(|channel| u8::MAX - (u8::MAX - channel) / 4);
    }
    let luma = luma(colour);
    let gain = ((PALE + (luma - PALE) * KEPT) / luma).min(1.0);
    colour.map(|channel| (f32::from(channel) * gain).round() as u8)
}

/// Means over some cells, to which those in state 0 add nothing. So mixes add up and scale as densities do.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Mix {
    /// Multiplied by the weight.
    colour: [f32; 3],
    weight: f32,
    pub density: f32,
}

impl Mix {
    /// The mean colour and the mean weight of the cells that are not in state 0.
    pub fn tint(self) -> [u8; 4] {
        if self.density == 0.0 {
            return [0; 4];
        }
        let [red, green, blue] = self.colour.map(|channel| channel / self.weight);
        [red, green, blue, self.weight / self.density].map(|mean| (mean + 0.5) as u8)
    }

    /// The pixel, given the `Exposure`'s shade for its density.
    pub(super) fn over(self, background: Colour, shade: u8) -> Colour {
        let tint = self.tint();
        let opacity = f32::from(shade) / f32::from(FULL);
        let blend = |under: f32, over: f32| (under + (over - under) * opacity + 0.5) as u8;
        std::array::from_fn(|channel| blend(background[channel].into(), tint[channel].into()))
    }
}

impl AddAssign for Mix {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.colour.iter_mut().zip(other.colour).for_each(|(sum, channel)| *sum += channel);
        self.weight += other.weight;
        self.density += other.density;
    }
}

impl Mul<f32> for Mix {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        let colour = self.colour.map(|channel| channel * factor);
        Self { colour, weight: self.weight * factor, density: self.density * factor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colours(rule: &str, theme: Theme) -> Vec<Colour> {
        let rule = rule.parse::<Rule>().unwrap();
        Colouring::of(&rule, theme).unwrap().colours()[..rule.states().into()].to_vec()
    }

    fn distance(a: Colour, b: Colour) -> u32 {
        a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
    }

    #[test]
    fn decay_fades_towards_the_background_and_never_reaches_it() {
        for (theme, count) in
            Theme::NAMED.into_iter().flat_map(|(it, _)| [3, 4, 21, 256].map(|count| (it, count)))
        {
            let colours = colours(&format!("/2/{count}"), theme);
            let contrasts: Vec<_> = colours[1..].iter().map(|&it| distance(it, theme.background())).collect();
            assert!(contrasts.is_sorted_by(|a, b| a + 1 >= *b), "{theme}: {contrasts:?}");
            assert!(distance(colours[1], colours[2]) > 100 && contrasts[count - 2] > 40, "{theme} {count}");
        }
    }

    #[test]
    fn marks_have_gollys_colours_unless_the_theme_would_hide_them() {
        assert_eq!(colours("LifeHistory", Theme::Midnight)[1..], HISTORY.map(rgb));
        assert_eq!(colours("LifeHistory", Theme::Ink)[4], [255, 0, 0]);
        for (theme, rule) in
            Theme::NAMED.into_iter().flat_map(|(it, _)| [(it, "LifeHistory"), (it, "LifeSuper")])
        {
            let colours = colours(rule, theme);
            for (state, &colour) in colours.iter().enumerate().skip(1) {
                assert!(distance(colour, theme.background()) > 90, "{theme} {rule} {state}");
                assert!(!colours[..state].contains(&colour), "{theme} {rule} {state}");
            }
        }
    }
}
