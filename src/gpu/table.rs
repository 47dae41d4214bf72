//! Writes out the circuit of a rule as WGSL, for `shaders/table.wgsl` to call.

use crate::rule::Table;
use crate::rule::circuit::{self, INPUTS, Operation, Step};

/// `next_by_table`, for the tables of the even and the odd stages.
pub(super) fn wgsl([even, odd]: [Table; 2]) -> String {
    let parameters: String = (0..INPUTS).map(|input| format!(", s{input}: vec4u")).collect();
    let odd_stages =
        if odd == even { String::new() } else { format!("if stage % 2u == 1u {{\n{}}}\n", body(odd)) };
    format!("fn next_by_table(stage: u32{parameters}) -> vec4u {{\n{odd_stages}{}}}\n", body(even))
}

/// Compilers for cards with ternary gates put those together again for themselves.
fn body(table: Table) -> String {
    let steps = circuit::netlist(table).binary_steps();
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
    let statements: String = (INPUTS..).zip(&steps).map(statement).collect();
    format!("{statements}return s{};\n", INPUTS + steps.len() - 1)
}
