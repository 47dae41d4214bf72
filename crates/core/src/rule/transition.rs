//! A rule of range 1 at its plainest: from the states of nine cells to the next state of the middle one.
//!
//! It is slow and universal. The circuits, and the gates of `states.rs`, are its fast forms.

use super::Rule;
use super::file::RuleFile;
use super::states::{MOST_DIGITS, MOST_SIGNALS, States};
use super::table::{Block, Table, cell};
use std::sync::Arc;

#[derive(Clone)]
pub struct Transition {
    /// As `Rule::phases`.
    phases: [Table; 2],
    states: States,
    neighbours: Block,
    /// What the gates say of each state, if a cell sees no more of its neighbours than which are alive.
    by_state: Vec<Outcomes>,
    /// It takes the place of all the above.
    file: Option<Arc<RuleFile>>,
}

#[derive(Clone, Copy)]
struct Outcomes {
    is_alive: bool,
    /// Where the two-state rule says dead, and where it says alive.
    next: [u8; 2],
}

impl Transition {
    /// `None` for a rule that looks further.
    pub fn of(rule: &Rule) -> Option<Self> {
        if rule.larger_than_life().is_some() {
            return None;
        }
        let (phases, neighbours) = (rule.phases(), rule.neighbours());
        let file = rule.many_state_table().cloned();
        let gates = Self { phases, states: rule.states, neighbours, by_state: Vec::new(), file };
        if gates.file.is_some() {
            return Some(gates);
        }
        let outcomes = |state| {
            let block = [state as u8; 9];
            Outcomes {
                is_alive: gates.states.is_alive(&gates.digits_of(block)[..gates.states.digits()]) & 1 == 1,
                next: [false, true].map(|lives| gates.next_by_gates(block, |_| lives)),
            }
        };
        let by_state = (0..rule.states()).filter(|_| rule.states.signals() == 0).map(outcomes).collect();
        Some(Self { by_state, ..gates })
    }

    /// Whether a cell is alive next, by which of its block are alive in this generation.
    pub fn table(&self, generation: u64) -> &Table {
        &self.phases[(generation % 2) as usize]
    }

    /// `block` is row by row, and holds the states as engines store them.
    #[inline]
    pub fn next(&self, block: [u8; 9], generation: u64) -> u8 {
        if let Some(file) = &self.file {
            return file.diagram.next(block);
        }
        if self.by_state.is_empty() {
            return self.next_by_gates(block, |alive| self.table(generation).get(alive));
        }
        let is_alive = |state: u8| Block::from(self.by_state[usize::from(state)].is_alive);
        let alive = block.into_iter().fold(0, |alive, state| alive << 1 | is_alive(state));
        self.by_state[usize::from(block[4])].next[usize::from(self.table(generation).get(alive))]
    }

    fn next_by_gates(&self, block: [u8; 9], lives: impl FnOnce(Block) -> bool) -> u8 {
        let digits = &mut self.digits_of(block)[..self.states.digits()];
        let all_if = |condition: bool| if condition { Block::MAX } else { 0 };
        let lives = lives(self.states.is_alive(digits) & super::table::FULL);
        let mut near = [0; MOST_SIGNALS];
        for (signal, near) in near[..self.states.signals()].iter_mut().enumerate() {
            *near = all_if(self.states.signal(signal, digits) & self.neighbours != 0);
        }
        self.states.step(digits, all_if(lives), &near[..self.states.signals()]);
        digits.iter().rfold(0, |state, digit| state << 1 | u8::from(digit & cell(1, 1) != 0))
    }

    /// Each digit of all nine states is a `Block`, so the gates judge the nine at once.
    fn digits_of(&self, block: [u8; 9]) -> [Block; MOST_DIGITS] {
        let mut digits = [0; MOST_DIGITS];
        for (index, state) in (0..).zip(block) {
            for (place, digit) in digits[..self.states.digits()].iter_mut().enumerate() {
                *digit |= if state >> place & 1 == 1 { cell(index % 3, index / 3) } else { 0 };
            }
        }
        digits
    }
}
