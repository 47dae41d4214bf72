//! Records gates as formulas are evaluated on symbols. No gate is made twice, and none is a negation.

use super::formula::{Operation, Step};
use super::netlist::Signal;
use super::straight_line::StraightLine;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

pub struct Wires {
    inputs: usize,
    steps: RefCell<Vec<Step>>,
    known: RefCell<FxHashMap<Step, Signal>>,
}

/// Every signal is 0 where all the inputs are, and a wire is a signal or its opposite.
#[derive(Clone, Copy)]
pub struct Wire<'a> {
    wires: &'a Wires,
    /// `None` is always 0.
    signal: Option<Signal>,
    is_negated: bool,
}

impl Wires {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, steps: RefCell::default(), known: RefCell::default() }
    }

    pub fn input(&self, index: usize) -> Wire<'_> {
        Wire { wires: self, signal: Some(index), is_negated: false }
    }

    pub fn constant(&self, value: bool) -> Wire<'_> {
        Wire { wires: self, signal: None, is_negated: value }
    }

    /// The gates so far, whether or not they are needed.
    pub fn count(&self) -> usize {
        self.steps.borrow().len()
    }

    fn gate(&self, operation: Operation, a: Signal, b: Signal) -> Wire<'_> {
        let (a, b) = if operation == Operation::AndNot { (a, b) } else { (a.min(b), a.max(b)) };
        let step = Step { operation, inputs: [a, b, b] };
        let signal = *self.known.borrow_mut().entry(step).or_insert_with(|| {
            self.steps.borrow_mut().push(step);
            self.inputs + self.count() - 1
        });
        self.input(signal)
    }

    /// The outputs have to be 0 where all the inputs are.
    pub fn finish(&self, outputs: &[Wire]) -> StraightLine {
        assert!(outputs.iter().all(|output| !output.is_negated), "empty space stays empty");
        let zero = || self.gate(Operation::Xor, 0, 0).signal;
        let outputs = outputs.iter().filter_map(|output| output.signal.or_else(zero)).collect();
        StraightLine { inputs: self.inputs, steps: self.steps.borrow().clone(), outputs }.pruned()
    }
}

impl<'a> Wire<'a> {
    /// `if_set` where this is set, and `if_clear` elsewhere.
    pub fn choose(self, if_set: Self, if_clear: Self) -> Self {
        match (if_set.signal, if_clear.signal) {
            _ if if_set == if_clear => if_set,
            _ if if_set == !if_clear => self ^ if_clear,
            (None, _) if if_set.is_negated => self | if_clear,
            (None, _) => !self & if_clear,
            (_, None) if if_clear.is_negated => !self | if_set,
            (_, None) => self & if_set,
            _ => if_clear ^ (self & (if_set ^ if_clear)),
        }
    }

    /// The value that `digits` number, lowest digit first. Where one is `None`, any will do.
    pub fn select(digits: &[Self], values: &[Option<Self>]) -> Option<Self> {
        let Some((&highest, lower)) = digits.split_last() else { return values[0] };
        let (clear, set) = values.split_at(values.len() / 2);
        if clear.iter().zip(set).all(|(a, b)| a.is_none() || b.is_none() || a == b) {
            let either: Vec<_> = clear.iter().zip(set).map(|(a, b)| a.or(*b)).collect();
            return Self::select(lower, &either);
        }
        Some(highest.choose(Self::select(lower, set)?, Self::select(lower, clear)?))
    }
}

impl PartialEq for Wire<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.signal, self.is_negated) == (other.signal, other.is_negated)
    }
}

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

impl BitAnd for Wire<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let (a, b) = match (self.signal, other.signal) {
            (None, _) => return if self.is_negated { other } else { self },
            (_, None) => return other & self,
            _ if self == other => return self,
            _ if self == !other => return self.wires.constant(false),
            (Some(a), Some(b)) => (a, b),
        };
        match (self.is_negated, other.is_negated) {
            (false, false) => self.wires.gate(Operation::And, a, b),
            (true, false) => self.wires.gate(Operation::AndNot, a, b),
            (false, true) => self.wires.gate(Operation::AndNot, b, a),
            (true, true) => !self.wires.gate(Operation::Or, a, b),
        }
    }
}

impl BitOr for Wire<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Wire<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        let signal = match (self.signal, other.signal) {
            (a, b) if a == b => None,
            (Some(a), Some(b)) => self.wires.gate(Operation::Xor, a, b).signal,
            (a, b) => a.or(b),
        };
        Self { signal, is_negated: self.is_negated != other.is_negated, ..self }
    }
}
