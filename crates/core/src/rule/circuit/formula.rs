//! A netlist as the instructions of a machine, which may have gates of only two inputs.

use super::netlist::{Gate, INPUTS, Netlist, Signal};
use crate::rule::states::Bits;
use std::sync::LazyLock;

/// None of the binary ones can make a 1 out of two zeros, and none needs to: no stored rule has B0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    And,
    Or,
    Xor,
    /// The second input, where the first is clear.
    AndNot,
    /// As `Gate::function`.
    Ternary(u8),
}

impl Operation {
    pub fn binary<B: Bits>(self, a: B, b: B) -> B {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => !a & b,
            Self::Ternary(_) => unreachable!("the operation is binary"),
        }
    }
}

/// Signals are numbered as in a netlist. A binary operation has its second input as the third too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub operation: Operation,
    pub inputs: [Signal; 3],
}

/// The three inputs of a gate, as functions of the three.
const VARIABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The last operation of the shortest formula for a function of three inputs, and the functions that it joins.
#[derive(Clone, Copy)]
struct Formula {
    length: u32,
    operation: Operation,
    operands: [u8; 2],
}

/// Indexed by function. Only the even ones, which give 0 for three zeros, have a formula.
static FORMULAS: LazyLock<[Option<Formula>; 256]> = LazyLock::new(|| {
    let mut formulas = [None; 256];
    let mut by_length = vec![VARIABLES.to_vec()];
    for function in VARIABLES {
        formulas[usize::from(function)] =
            Some(Formula { length: 0, operation: Operation::Or, operands: [function; 2] });
    }
    while formulas.iter().flatten().count() < 128 {
        let length = by_length.len() as u32;
        let mut found = Vec::new();
        for (firsts, seconds) in by_length.iter().zip(by_length.iter().rev()) {
            for (a, b) in firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b))) {
                use Operation::{And, AndNot, Or, Xor};
                for (operation, function) in [(And, a & b), (Or, a | b), (Xor, a ^ b), (AndNot, !a & b)] {
                    formulas[usize::from(function)].get_or_insert_with(|| {
                        found.push(function);
                        Formula { length, operation, operands: [a, b] }
                    });
                }
            }
        }
        by_length.push(found);
    }
    formulas
});

/// The formula for a function, or for its opposite if that is the even one.
fn formula(function: u8) -> Formula {
    let even = if function & 1 == 0 { function } else { !function };
    FORMULAS[usize::from(even)].expect("every even function has a formula")
}

/// The binary operations that a gate takes.
pub(super) fn binary_cost(function: u8) -> u32 {
    formula(function).length
}

impl Netlist {
    pub fn ternary_steps(&self) -> Vec<Step> {
        let step = |gate: &Gate| Step { operation: Operation::Ternary(gate.function), inputs: gate.inputs };
        self.gates().iter().map(step).collect()
    }

    /// Every signal that is set for an empty block is replaced by its opposite, so that nothing is ever negated.
    pub fn binary_steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut signals: Vec<Signal> = (0..INPUTS).collect();
        for gate in self.gates() {
            let negated =
                gate.inputs.iter().fold(0, |row, &input| 2 * row + u8::from(self.tables()[input].get(0)));
            let function = (0..8).map(|row| (gate.function >> (row ^ negated) & 1) << row).sum();
            signals.push(add_steps(&mut steps, formula(function), gate.inputs.map(|input| signals[input])));
        }
        steps
    }
}

fn add_steps(
    steps: &mut Vec<Step>,
    Formula { operation, operands, .. }: Formula,
    inputs: [Signal; 3],
) -> Signal {
    let [first, second] =
        operands.map(|operand| match VARIABLES.iter().position(|&input| input == operand) {
            Some(place) => inputs[place],
            None => add_steps(steps, formula(operand), inputs),
        });
    steps.push(Step { operation, inputs: [first, second, second] });
    INPUTS + steps.len() - 1
}
