//! How far a pattern is followed.

/// When to stop looking.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub generations: u64,
    /// At any time.
    pub population: u128,
    /// From that age on, it may not pass this.
    pub late_population: (u64, u128),
    /// Whether to leap over generations and forgo long proofs once much has been done. That misses long periods.
    pub is_hasty: bool,
}

impl Limits {
    /// They are counted in generations and cells, so that every machine gives a soup up at the same point.
    pub const OF_A_SOUP: Self = Self {
        generations: 1 << 18,
        population: 1 << 18,
        late_population: (1 << 14, 10_000),
        is_hasty: false,
    };

    /// As under Generations, where many explode at the speed of light and each would take a second to reach those.
    pub const WHERE_MANY_EXPLODE: Self =
        Self { population: 1 << 15, late_population: (1 << 12, 10_000), ..Self::OF_A_SOUP };

    pub fn of_generations(generations: u64) -> Self {
        Self { generations, population: u128::MAX, late_population: (u64::MAX, 0), is_hasty: false }
    }
}
