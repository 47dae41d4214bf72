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
mod native;
mod program;
mod shapes;
mod sums;

use crate::rule::Rule;
use crate::rule::circuit::{self, Circuit};
use crate::simd::InstructionSet;
pub(crate) use byte_grid::ByteGrid;
pub(crate) use program::{Layout, Program};
pub(crate) use shapes::{Line, Logic, Neighbours};
use std::sync::Arc;
pub(crate) use sums::{Gates, Life};

/// One phase of a rule, ready to run.
#[derive(Clone)]
pub(crate) enum Compiled {
    Life,
    Gates(Gates),
    Program(Arc<Program>),
}

impl Compiled {
    pub fn new(circuit: Circuit, layout: Layout, instructions: InstructionSet) -> Self {
        match circuit {
            Circuit::Life => Self::Life,
            Circuit::Gates(gates) => Self::Gates(Gates(gates)),
            Circuit::Table(table) => {
                Self::Program(Arc::new(Program::new(&circuit::netlist(table), layout, instructions)))
            }
        }
    }

    /// For the steps from even and from odd generations.
    pub fn phases(rule: &Rule, layout: Layout, instructions: InstructionSet) -> [Self; 2] {
        let compile = |circuit| Self::new(circuit, layout, instructions);
        let [even, odd] = Circuit::phases(rule);
        let first = compile(even);
        let second = if odd == even { first.clone() } else { compile(odd) };
        [first, second]
    }

    /// What a benchmark adds to the name of the instructions.
    pub fn remark(&self) -> String {
        match self {
            Self::Life | Self::Gates(_) => String::new(),
            Self::Program(program) => format!(", {program}"),
        }
    }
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
                let $logic = &**program;
                $work
            }
        }
    }};
}
pub(crate) use with_logic;
