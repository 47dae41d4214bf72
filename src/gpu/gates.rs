//! Writes out a circuit as WGSL. Compilers for cards with ternary gates put those together again for themselves.

use crate::rule::circuit::{Operation, Step, StraightLine};

/// A statement for each step, which names its signal `s` and its number. The inputs have been named so already.
pub(super) fn statements(circuit: &StraightLine) -> String {
    let statement = |(signal, step): (usize, &Step)| {
        let [a, b, _] = step.inputs;
        let value = match step.operation {
            Operation::And => format!("s{a} & s{b}"),
            Operation::Or => format!("s{a} | s{b}"),
            Operation::Xor => format!("s{a} ^ s{b}"),
            Operation::AndNot => format!("~s{a} & s{b}"),
            Operation::Ternary(_) => unreachable!("these steps are binary"),
        };
        format!("let s{signal} = {value};\n")
    };
    (circuit.inputs..).zip(&circuit.steps).map(statement).collect()
}

/// Names each of `values` as an input.
pub(super) fn inputs(values: impl Iterator<Item = String>) -> String {
    values.enumerate().map(|(signal, value)| format!("let s{signal} = {value};\n")).collect()
}
