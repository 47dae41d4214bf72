//! A request to compare one engine with another, and what came of it.

use super::EngineKind;

/// Steps the same cells on two engines and compares every one, as `torus-life verify` does.
///
/// ```
/// use torus_life::{EngineKind, Size, Verification, World};
///
/// let soup = World::builder().size(Size::new(64, 64)?).soup(0.5, 1).engine(EngineKind::Cpu);
/// let verdict = Verification::against(EngineKind::Reference).execute(soup, &mut ())?;
/// assert_eq!(verdict.mismatch, None);
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Verification {
    pub(crate) against: EngineKind,
    pub(crate) generations: Option<u64>,
    pub(crate) fault: Option<(u64, i64, i64)>,
}

impl Verification {
    /// A comparison with an engine that is trusted.
    pub fn against(trusted: EngineKind) -> Self {
        Self { against: trusted, generations: None, fault: None }
    }

    /// The generations to compare, which are otherwise 100 for a world, and each case's own in the suite.
    pub fn generations(self, generations: u64) -> Self {
        Self { generations: Some(generations), ..self }
    }

    /// Flips one cell in the engine under test, to see the check fail.
    pub fn inject_fault(self, generation: u64, x: i64, y: i64) -> Self {
        Self { fault: Some((generation, x, y)), ..self }
    }
}

/// What a [`Verification`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The generation, `x` and `y` of the first cell on which the engines differ.
    pub mismatch: Option<(u64, i64, i64)>,
    /// The case of the suite that has that cell, in words that may change between releases.
    pub failed_case: Option<String>,
    /// How many cases were run.
    pub cases: usize,
    /// What either engine ran on, if that was an adapter.
    pub adapter: Option<String>,
}
