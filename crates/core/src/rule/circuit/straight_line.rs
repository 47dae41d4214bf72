//! A circuit as a list of instructions, with any number of inputs and outputs.

use super::formula::{Operation, Step};
use super::netlist::{INPUTS, Signal};

/// The inputs are the first signals, and each step makes one more.
///
/// For a rule, input `9 * digit + place` is a binary digit of the state at a place of the block, and there is an
/// output for each digit of the next state.
#[derive(Clone, Debug)]
pub struct StraightLine {
    pub inputs: usize,
    pub steps: Vec<Step>,
    pub outputs: Vec<Signal>,
}

/// Up to three signals that decide another.
#[derive(Clone)]
struct Cut {
    signals: Vec<Signal>,
    /// The gates behind it, with each that has several readers shared out among them.
    cost: f32,
}

impl StraightLine {
    /// Of a netlist's steps.
    pub fn of_two_states(steps: Vec<Step>) -> Self {
        Self { inputs: INPUTS, outputs: vec![INPUTS + steps.len() - 1], steps }
    }

    /// Without the steps that no output needs, and with the others in an order that keeps few values alive.
    pub(super) fn pruned(&self) -> Self {
        let mut copies: Vec<_> = (0..self.inputs).map(Some).chain(self.steps.iter().map(|_| None)).collect();
        let mut steps = Vec::new();
        let outputs = self.outputs.iter().map(|&output| self.copy(output, &mut copies, &mut steps)).collect();
        Self { inputs: self.inputs, steps, outputs }
    }

    fn copy(&self, signal: Signal, copies: &mut [Option<Signal>], steps: &mut Vec<Step>) -> Signal {
        if let Some(known) = copies[signal] {
            return known;
        }
        let step = self.steps[signal - self.inputs];
        let inputs = step.inputs.map(|input| self.copy(input, copies, steps));
        steps.push(Step { inputs, ..step });
        *copies[signal].insert(self.inputs + steps.len() - 1)
    }

    /// The same function in gates of three inputs, each of which covers several binary ones.
    pub fn ternary(&self) -> Self {
        const CUTS_KEPT: usize = 8;
        let mut readers = vec![0.0f32; self.inputs + self.steps.len()];
        let read = self.steps.iter().flat_map(|step| &step.inputs[..2]).chain(&self.outputs);
        read.for_each(|&signal| readers[signal] += 1.0);

        // The last cut of each signal is the signal itself.
        let alone = |signal, cost| Cut { signals: vec![signal], cost };
        let mut cuts: Vec<Vec<Cut>> = (0..self.inputs).map(|input| vec![alone(input, 0.0)]).collect();
        let mut steps = Vec::new();
        for (signal, step) in (self.inputs..).zip(&self.steps) {
            let mut own = Vec::new();
            for first in &cuts[step.inputs[0]] {
                for second in &cuts[step.inputs[1]] {
                    let mut signals = [&first.signals[..], &second.signals].concat();
                    signals.sort_unstable();
                    signals.dedup();
                    if signals.len() <= 3 && own.iter().all(|cut: &Cut| cut.signals != signals) {
                        let cost = signals.iter().filter_map(|&it| cuts[it].last()).map(|cut| cut.cost).sum();
                        own.push(Cut { signals, cost });
                    }
                }
            }
            own.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            own.truncate(CUTS_KEPT);
            let best = &own[0].signals;
            let inputs = [0, 1, 2].map(|index| best[index.min(best.len() - 1)]);
            steps.push(Step { operation: Operation::Ternary(self.function_of(signal, inputs)), inputs });
            own.push(alone(signal, (1.0 + own[0].cost) / readers[signal].max(1.0)));
            cuts.push(own);
        }
        Self { steps, ..self.clone() }.pruned()
    }

    /// A signal as a function of three that decide it.
    fn function_of(&self, signal: Signal, cut: [Signal; 3]) -> u8 {
        if let Some(index) = cut.iter().position(|&input| input == signal) {
            return [0xf0, 0xcc, 0xaa][index];
        }
        let Step { operation, inputs: [a, b, _] } = self.steps[signal - self.inputs];
        operation.binary(self.function_of(a, cut), self.function_of(b, cut))
    }
}
