//! Writes a circuit out for eight registers side by side, and finds a register for every value.
//!
//! Neighbours have two of their three columns in common, so some values serve several, and are computed once.
//! When registers run out, the value that is not needed for longest makes way.

use super::assembler::{Address, Assembler, Operand, Register, SPILL_SLOTS, Target};
use crate::rule::circuit::{INPUTS, Operation, Step, StraightLine};
use rustc_hash::FxHashMap;

/// The registers of the three runs come first, plane by plane, and then the results of steps.
type Value = usize;
const RUN: usize = 10;
const GIVEN_A_PLANE: usize = 3 * RUN;

enum Task {
    /// Its inputs are values, and it makes the next new one.
    Compute(Step),
    Output {
        place: usize,
        value: Value,
    },
}

impl Task {
    fn inputs(&self) -> &[Value] {
        match self {
            Self::Compute(step) => &step.inputs,
            Self::Output { value, .. } => std::slice::from_ref(value),
        }
    }
}

/// If it `mirrors`, every other register takes its block reversed along the run, so that two registers share what
/// depends on the first two columns. `None` if too many values are alive at once.
pub(super) fn assemble(circuit: &StraightLine, mirrors: bool, target: Target) -> Option<Vec<u8>> {
    let planes = circuit.outputs.len();
    let tasks = tasks(circuit, mirrors);
    let mut uses = vec![Vec::new(); planes * GIVEN_A_PLANE + tasks.len()];
    for (time, task) in tasks.iter().enumerate().rev() {
        task.inputs().iter().for_each(|&value| uses[value].push(time));
    }
    let given = (0..planes * GIVEN_A_PLANE).map(|value| {
        Some(Address::Input { run: value / RUN % 3, place: value / GIVEN_A_PLANE * RUN + value % RUN })
    });
    let mut machine = Machine {
        assembler: Assembler::new(target, planes),
        registers: vec![None; target.registers()],
        addresses: given.collect(),
        free_slots: (0..SPILL_SLOTS).rev().collect(),
        uses,
    };
    for (time, task) in tasks.iter().enumerate() {
        task.inputs().iter().for_each(|&value| machine.uses[value].retain(|&later| later > time));
        match *task {
            Task::Compute(step) => machine.compute(step)?,
            Task::Output { place, value } => {
                let register = machine.fetch(value, &[])?;
                machine.assembler.store(Address::Output(place), register);
            }
        }
        task.inputs().iter().for_each(|&value| machine.release(value));
    }
    Some(machine.assembler.finish())
}

fn tasks(circuit: &StraightLine, mirrors: bool) -> Vec<Task> {
    let mut tasks = Vec::new();
    let mut known = FxHashMap::default();
    for place in 0..8 {
        let along = |input: usize| if mirrors && place % 2 == 0 { 2 - input % 3 } else { input % 3 };
        let mut values: Vec<Value> =
            (0..circuit.inputs).map(|input| input / 3 * RUN + place + along(input)).collect();
        for step in &circuit.steps {
            let step = Step { inputs: step.inputs.map(|signal| values[signal]), ..*step };
            let step = in_order(step, |value| value);
            let new = circuit.inputs / INPUTS * GIVEN_A_PLANE + known.len();
            values.push(*known.entry(step).or_insert_with(|| {
                tasks.push(Task::Compute(step));
                new
            }));
        }
        for (plane, &output) in circuit.outputs.iter().enumerate() {
            tasks.push(Task::Output { place: 8 * plane + place, value: values[output] });
        }
    }
    tasks
}

/// The same step with its inputs sorted, as far as its operation allows.
fn in_order<K: Ord>(step: Step, key: impl Fn(Value) -> K) -> Step {
    let [first, second, _] = step.inputs;
    match step.operation {
        Operation::Ternary(function) => {
            let mut places = [0, 1, 2];
            places.sort_by_key(|&place| key(step.inputs[place]));
            let old_row = |row: u8| (0..3).map(|new| (row >> (2 - new) & 1) << (2 - places[new])).sum::<u8>();
            let function = (0..8).map(|row| (function >> old_row(row) & 1) << row).sum();
            Step { operation: Operation::Ternary(function), inputs: places.map(|place| step.inputs[place]) }
        }
        Operation::And | Operation::Or | Operation::Xor if key(second) < key(first) => {
            Step { inputs: [second, first, first], ..step }
        }
        _ => step,
    }
}

struct Machine {
    assembler: Assembler,
    /// What each register holds.
    registers: Vec<Option<Value>>,
    /// For each value so far, where it is in memory, if it is.
    addresses: Vec<Option<Address>>,
    free_slots: Vec<usize>,
    /// For each value, the later tasks that read it, last first.
    uses: Vec<Vec<usize>>,
}

impl Machine {
    fn compute(&mut self, step: Step) -> Option<()> {
        // The first input is best one that may be overwritten, and only the last may be in memory.
        let step = in_order(step, |value| (self.register_of(value).is_none(), !self.uses[value].is_empty()));
        let [a, b, c] = step.inputs;
        let target = if let Operation::Ternary(_) = step.operation {
            let second = self.fetch(b, &step.inputs)?;
            let target = self.register_to_overwrite(a, &step.inputs)?;
            if self.register_of(a) != Some(target) {
                self.assembler.load(target, self.operand(a)?);
            }
            self.assembler.apply(step.operation, target, second, self.operand(c)?);
            target
        } else {
            let first = self.fetch(a, &step.inputs)?;
            let target = self.register_to_overwrite(a, &step.inputs)?;
            self.assembler.apply(step.operation, target, first, self.operand(b)?);
            target
        };
        self.registers[usize::from(target)] = Some(self.addresses.len());
        self.addresses.push(None);
        Some(())
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.registers.iter().position(|&held| held == Some(value)).map(|place| place as Register)
    }

    fn operand(&self, value: Value) -> Option<Operand> {
        self.register_of(value).map(Operand::Register).or(self.addresses[value].map(Operand::Memory))
    }

    /// Brings a value into a register, and leaves those that are `needed` in theirs.
    fn fetch(&mut self, value: Value, needed: &[Value]) -> Option<Register> {
        if let Some(register) = self.register_of(value) {
            return Some(register);
        }
        let register = self.vacate(needed)?;
        self.assembler.load(register, self.operand(value)?);
        self.registers[usize::from(register)] = Some(value);
        Some(register)
    }

    /// The register of `input` if nothing later reads that, and otherwise an empty one.
    fn register_to_overwrite(&mut self, input: Value, needed: &[Value]) -> Option<Register> {
        self.register_of(input).filter(|_| self.uses[input].is_empty()).or_else(|| self.vacate(needed))
    }

    fn vacate(&mut self, needed: &[Value]) -> Option<Register> {
        let next_use = |held: Option<Value>| match held {
            Some(value) if needed.contains(&value) => 0,
            Some(value) => self.uses[value].last().copied().unwrap_or(usize::MAX),
            None => usize::MAX,
        };
        let register =
            (0..self.registers.len()).max_by_key(|&register| next_use(self.registers[register]))?;
        if let Some(value) = self.registers[register].take()
            && self.addresses[value].is_none()
        {
            let slot = Address::Spilled(self.free_slots.pop()?);
            self.assembler.store(slot, register as Register);
            self.addresses[value] = Some(slot);
        }
        Some(register as Register)
    }

    /// Frees the register and the slot of a value that nothing later reads.
    fn release(&mut self, value: Value) {
        if !self.uses[value].is_empty() {
            return;
        }
        if let Some(register) = self.register_of(value) {
            self.registers[usize::from(register)] = None;
        }
        if let Some(Address::Spilled(slot)) = self.addresses[value].take() {
            self.free_slots.push(slot);
        }
    }
}
