//! Where to look at a grid, to judge all of it.

pub const SAMPLES: usize = 32;

/// Shares of its width and its height.
pub fn sample_points() -> impl Iterator<Item = [f64; 2]> {
    /// Multiples of these, taken modulo 1, cover a square evenly.
    const STEPS: [f64; 2] = [0.754_877_666, 0.569_840_291];
    (1..=SAMPLES).map(|index| STEPS.map(|step| (step * index as f64).fract()))
}
