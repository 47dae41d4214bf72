//! A rule applied to registers of cells, for the cpu engine's tiles and patches and for HashLife's leaves.
//!
//! There are two shapes of work. In a *line* of a tile, a cell's left and right neighbours are the same bit of
//! the registers beside it: `cpu/tile.rs` explains that. In a *square* of 64x64 cells each row is a word, and
//! rows eight apart lie side by side, so that the neighbours above and below are in the registers beside it:
//!
//! ```text
//! line 0:  row 0  row  8  ...  row 56
//! line 1:  row 1  row  9  ...  row 57
//!    ...
//! line 7:  row 7  row 15  ...  row 63
//! ```

mod byte_grid;
mod improving;
mod native;
mod program;
mod shapes;
mod sums;

use crate::rule::circuit::Circuit;
use crate::rule::{Rule, Table};
use crate::simd::InstructionSet;
use crate::space::Orientation;
pub(crate) use byte_grid::ByteGrid;
use improving::Improving;
pub use improving::finish_programs;
pub(crate) use program::{Layout, Program};
pub(crate) use shapes::{Line, Logic, Neighbours};
use std::sync::Arc;
pub(crate) use sums::{Gates, Life};

/// One phase of a rule, ready to run.
#[derive(Clone)]
pub(crate) enum Compiled {
    Life,
    Gates(Gates),
    Program(Arc<Improving>),
}

impl Compiled {
    pub fn new(table: Table, layout: Layout, instructions: InstructionSet) -> Self {
        let program = || match layout {
            Layout::Lines => Improving::of(table, instructions),
            Layout::Square => Improving::of(table.oriented(Orientation::TRANSPOSED), instructions),
        };
        match Circuit::of(table) {
            Circuit::Life => Self::Life,
            // Where a gate of three inputs is one instruction, five gates that are chosen at run time cost little.
            Circuit::Gates(gates) if instructions.has_ternary() => Self::Gates(Gates(gates)),
            Circuit::Gates(gates) if !program().draft.is_compiled() => Self::Gates(Gates(gates)),
            Circuit::Gates(_) | Circuit::Table(_) => Self::Program(program()),
        }
    }

    /// For the steps from even and from odd generations.
    pub fn phases(rule: &Rule, layout: Layout, instructions: InstructionSet) -> [Self; 2] {
        if *rule == Rule::LIFE {
            return [Self::Life, Self::Life];
        }
        let [even, odd] = rule.phases();
        let first = Self::new(even, layout, instructions);
        let second = if odd == even { first.clone() } else { Self::new(odd, layout, instructions) };
        [first, second]
    }

    /// What a benchmark adds to the name of the instructions.
    pub fn remark(&self) -> String {
        match self {
            Self::Life | Self::Gates(_) => String::new(),
            Self::Program(program) => format!(", {}", program.program()),
        }
    }
}

/// Roughly how many times as long the gates of a two-state rule take as Life's do where there are ternary ones.
pub fn slowness(rule: &Rule, instructions: InstructionSet) -> f64 {
    let of_the_rule = if *rule == Rule::LIFE { 1.0 } else { 1.7 };
    of_the_rule * if instructions.has_ternary() { 1.0 } else { 2.0 }
}

/// Compiles `$work` once for each kind of `Logic`, and runs the one for `$compiled`.
macro_rules! with_logic {
    ($compiled:expr, $logic:ident => $work:expr) => {{
        use $crate::logic::{Compiled, Life};
        match $compiled {
            Compiled::Life => {
                let $logic = Life;
                $work
            }
            &Compiled::Gates($logic) => $work,
            Compiled::Program(program) => {
                let $logic = program.program();
                $work
            }
        }
    }};
}
pub(crate) use with_logic;
