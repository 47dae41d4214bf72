//! Writes out the circuit of a rule as WGSL, for `shaders/table.wgsl` to call.

use super::gates;
use crate::rule::Table;
use crate::rule::circuit::{self, INPUTS, StraightLine};

/// `next_by_table`, for the tables of the even and the odd stages.
pub(super) fn wgsl([even, odd]: [Table; 2]) -> String {
    let parameters: String = (0..INPUTS).map(|input| format!(", s{input}: vec4u")).collect();
    let odd_stages =
        if odd == even { String::new() } else { format!("if stage % 2u == 1u {{\n{}}}\n", body(odd)) };
    format!("fn next_by_table(stage: u32{parameters}) -> vec4u {{\n{odd_stages}{}}}\n", body(even))
}

fn body(table: Table) -> String {
    let circuit = StraightLine::of_two_states(circuit::netlist(table).binary_steps());
    format!("{}return s{};\n", gates::statements(&circuit), circuit.outputs[0])
}
