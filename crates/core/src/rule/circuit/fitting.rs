//! Looks among the signals of a circuit for three from which one gate can compute a goal.

use super::netlist::{Gate, Signal};
use crate::rule::table::{Block, Table};

/// A function that matters only for some blocks.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub ones: Table,
    pub zeros: Table,
}

impl Goal {
    pub fn new(function: Table, matters: Table) -> Self {
        Self { ones: function & matters, zeros: !function & matters }
    }

    /// Those for which it matters.
    pub fn blocks(self) -> Table {
        self.ones | self.zeros
    }

    pub fn within(self, blocks: Table) -> Self {
        Self { ones: self.ones & blocks, zeros: self.zeros & blocks }
    }

    /// The goal where a signal is clear, and where it is set.
    pub fn split(self, signal: Table) -> [Self; 2] {
        [self.within(!signal), self.within(signal)]
    }

    /// The goal for each value `2a + b` of two signals.
    pub fn quarters(self, a: Table, b: Table) -> [Self; 4] {
        [!a & !b, !a & b, a & !b, a & b].map(|blocks| self.within(blocks))
    }

    pub fn is_constant(self) -> bool {
        self.ones.is_empty() || self.zeros.is_empty()
    }

    /// The gate on these inputs that meets the goal, or else two blocks that they fail to tell apart.
    pub fn gate(
        self,
        tables: &[Table],
        inputs: [Signal; 3],
        random: &mut Random,
    ) -> Result<Gate, [Block; 2]> {
        let mut function = 0;
        for (half, goal) in self.split(tables[inputs[0]]).into_iter().enumerate() {
            for (quarter, goal) in goal.quarters(tables[inputs[1]], tables[inputs[2]]).into_iter().enumerate()
            {
                if let Some(conflict) = goal.conflict(random) {
                    return Err(conflict);
                }
                function |= u8::from(!goal.ones.is_empty()) << (4 * half + quarter);
            }
        }
        Ok(Gate { inputs, function })
    }

    /// A block for which the goal is 1, and one for which it is 0.
    fn conflict(self, random: &mut Random) -> Option<[Block; 2]> {
        if self.is_constant() {
            return None;
        }
        Some([self.ones.pick(random.next())?, self.zeros.pick(random.next())?])
    }
}

/// A search for one gate. Three signals will do if, for every two blocks on which the goal differs, one of
/// the three differs too. Pairs that ruled out earlier tries are kept, and rule out most others at a glance.
pub(super) struct Fitting<'a> {
    goal: Goal,
    tables: &'a [Table],
    candidates: &'a [Signal],
    /// For each candidate, a bit for each kept pair that it fails to tell apart.
    blind_spots: Vec<u64>,
    pairs: u32,
}

impl<'a> Fitting<'a> {
    pub fn new(goal: Goal, tables: &'a [Table], candidates: &'a [Signal]) -> Self {
        Self { goal, tables, candidates, blind_spots: vec![0; candidates.len()], pairs: 0 }
    }

    /// A gate on as early candidates as can be.
    pub fn any(&mut self, random: &mut Random) -> Option<Gate> {
        (0..self.candidates.len()).find_map(|last| self.ending_at(last, random))
    }

    /// As `any`, for a gate of two inputs.
    pub fn any_binary(&mut self, random: &mut Random) -> Option<Gate> {
        for last in 0..self.candidates.len() {
            for second in (0..=last).rev() {
                if self.blind_spots[last] & self.blind_spots[second] == 0 {
                    let inputs = [last, second, second].map(|place| self.candidates[place]);
                    match self.goal.gate(self.tables, inputs, random) {
                        // Where the last two inputs differ, the second decides.
                        Ok(Gate { function, .. }) => {
                            let function = function | (function & 0x11) << 1 | (function & 0x88) >> 1;
                            return Some(Gate { inputs, function });
                        }
                        Err(pair) => self.keep(pair),
                    }
                }
            }
        }
        None
    }

    /// A gate that reads the candidate at the place `last`, and none after it.
    fn ending_at(&mut self, last: usize, random: &mut Random) -> Option<Gate> {
        for second in 0..=last {
            let mut third = 0;
            loop {
                let unseen = self.blind_spots[last] & self.blind_spots[second];
                let untried = &self.blind_spots[third..=second];
                let Some(skipped) = untried.iter().position(|blind| blind & unseen == 0) else { break };
                third += skipped;
                let inputs = [last, second, third].map(|place| self.candidates[place]);
                match self.goal.gate(self.tables, inputs, random) {
                    Ok(gate) => return Some(gate),
                    Err(pair) => self.keep(pair),
                }
                third += 1;
            }
        }
        None
    }

    fn keep(&mut self, [one, zero]: [Block; 2]) {
        let bit = self.pairs % u64::BITS;
        self.pairs += 1;
        for (blind, &signal) in self.blind_spots.iter_mut().zip(self.candidates) {
            let table = &self.tables[signal];
            *blind = *blind & !(1 << bit) | u64::from(table.get(one) == table.get(zero)) << bit;
        }
    }
}

/// The same numbers every time, so that a rule always gets the same circuit.
#[derive(Default)]
pub(super) struct Random(u64);

impl Random {
    /// Knuth's linear congruential generator.
    pub fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.next()) * bound as u64) >> 32) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}
