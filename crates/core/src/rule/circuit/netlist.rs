//! A circuit of gates with three inputs each, which computes a function of a block.

use crate::rule::table::{Table, cell};
use std::sync::LazyLock;

/// Signals 0 to 8 are the cells of the block, row by row from the north-west. Gate `i` gives signal `9 + i`.
pub type Signal = usize;

pub const INPUTS: usize = 9;

/// AVX-512 and NVIDIA's cards have any such gate as one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub inputs: [Signal; 3],
    /// Bit `4a + 2b + c` is the value for the inputs `a`, `b` and `c`.
    pub function: u8,
}

impl Gate {
    pub(super) fn table(self, tables: &[Table]) -> Table {
        Table::combine(self.function, self.inputs.map(|signal| &tables[signal]))
    }
}

/// Each gate reads only earlier signals, and the last one gives the result.
#[derive(Clone, Debug)]
pub struct Netlist {
    gates: Vec<Gate>,
    /// What each signal is, for every block.
    tables: Vec<Table>,
    /// So many of the first gates stay as they are, whether or not they are read.
    pub(super) fixed: usize,
}

impl Netlist {
    pub(super) fn new() -> Self {
        static CELLS: LazyLock<Vec<Table>> = LazyLock::new(|| {
            let of_cell = |input| Table::from_fn(|block| block & cell(input % 3, input / 3) != 0);
            (0..INPUTS as u64).map(of_cell).collect()
        });
        Self { gates: Vec::new(), tables: CELLS.clone(), fixed: 0 }
    }

    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    pub(super) fn tables(&self) -> &[Table] {
        &self.tables
    }

    pub(super) fn result(&self) -> Table {
        self.tables[self.tables.len() - 1]
    }

    pub(super) fn add(&mut self, gate: Gate) -> Signal {
        self.tables.push(gate.table(&self.tables));
        self.gates.push(gate);
        self.tables.len() - 1
    }

    /// Puts another gate in the place of the one that gives `signal`.
    pub(super) fn replace(&mut self, signal: Signal, gate: Gate) {
        self.gates[signal - INPUTS] = gate;
        let table = gate.table(&self.tables);
        force(&self.gates, &mut self.tables, signal, table);
    }

    /// The blocks for which the result depends on `signal`.
    pub(super) fn where_it_matters(&self, signal: Signal) -> Table {
        let mut tables = self.tables.clone();
        force(&self.gates, &mut tables, signal, !self.tables[signal]);
        tables[tables.len() - 1] ^ self.result()
    }

    /// How many gates read each signal.
    pub(super) fn readers(&self) -> Vec<u32> {
        let mut readers = vec![0; self.tables.len()];
        self.gates.iter().flat_map(|gate| gate.inputs).for_each(|input| readers[input] += 1);
        readers
    }

    /// Only the fixed gates and those that `result` needs, each as late as it can be. `first_input` says which of a gate's
    /// three inputs is computed first.
    pub(super) fn rebuilt(&self, result: Signal, first_input: &mut impl FnMut() -> usize) -> Self {
        let kept = INPUTS + self.fixed;
        let (gates, tables) = (self.gates[..self.fixed].to_vec(), self.tables[..kept].to_vec());
        let mut copy = Self { gates, tables, ..*self };
        let mut copies: Vec<_> =
            (0..self.tables.len()).map(|signal| (signal < kept).then_some(signal)).collect();
        self.copy_into(&mut copy, result, &mut copies, first_input);
        copy
    }

    fn copy_into(
        &self,
        copy: &mut Self,
        signal: Signal,
        copies: &mut [Option<Signal>],
        first_input: &mut impl FnMut() -> usize,
    ) -> Signal {
        if let Some(known) = copies[signal] {
            return known;
        }
        let mut gate = self.gates[signal - INPUTS];
        let first = first_input();
        for place in (first..first + 3).map(|place| place % 3) {
            gate.inputs[place] = self.copy_into(copy, gate.inputs[place], copies, first_input);
        }
        copy.gates.push(gate);
        copy.tables.push(self.tables[signal]);
        *copies[signal].insert(copy.tables.len() - 1)
    }
}

/// Gives a signal another table, and brings up to date those that depend on it.
fn force(gates: &[Gate], tables: &mut [Table], signal: Signal, table: Table) {
    let mut has_changed = vec![false; tables.len()];
    has_changed[signal] = std::mem::replace(&mut tables[signal], table) != table;
    for later in signal + 1..tables.len() {
        let gate = gates[later - INPUTS];
        if gate.inputs.iter().any(|&input| has_changed[input]) {
            let table = gate.table(tables);
            has_changed[later] = std::mem::replace(&mut tables[later], table) != table;
        }
    }
}
