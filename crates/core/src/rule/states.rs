//! What a rule does with more than two states, as gates on the binary digits of a state.
//!
//! Each of these rules rests on a two-state one. A cell shows its neighbours whether it is *alive*, the
//! two-state rule says whether it would be alive next, and its next state follows from that and its present one.
//! The cpu engine runs these functions on registers, and the gpu engine on symbols that write a shader.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The most binary digits that a state has.
pub const MOST_DIGITS: usize = 8;
/// The most that `States::signals` can be.
pub const MOST_SIGNALS: usize = 17;

/// The state of a `History` or `Super` rule that kills what touches it. No other mark changes which cells are alive.
pub const BOUNDARY: u8 = 6;

/// One bit of each of many cells.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<B: Copy + BitAnd<Output = B> + BitOr<Output = B> + BitXor<Output = B> + Not<Output = B>> Bits for B {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum States {
    Two,
    /// From 3 to 256. Only state 1 is alive. A cell that dies counts up through the others, and then is dead.
    Decaying(u16),
    /// Seven. The odd ones are alive, and the rest of a state records or marks. State 6 kills what touches it.
    History,
    /// The seven of `History`, and nineteen more for trails and labels.
    Super,
    /// Those of a rule file, which rests on no two-state rule and has no gates here. With two states, this is
    /// only for one that fills empty space.
    Table(u16),
}

impl States {
    pub fn decaying(count: u16) -> Self {
        if count > 2 { Self::Decaying(count) } else { Self::Two }
    }

    pub fn count(self) -> u16 {
        match self {
            Self::Two => 2,
            Self::Decaying(count) | Self::Table(count) => count,
            Self::History => 7,
            Self::Super => 26,
        }
    }

    /// Binary digits in a state. An engine keeps a plane of bits for each, the lowest first.
    pub fn digits(self) -> usize {
        self.count().next_power_of_two().ilog2() as usize
    }

    /// Whether the states only dress up a two-state rule, whose live cells are the odd states.
    pub fn are_marks(self) -> bool {
        matches!(self, Self::History | Self::Super)
    }

    /// How many things a cell needs to know about its neighbours, besides which are alive. Each is whether any
    /// of them shows a certain *signal*.
    pub fn signals(self) -> usize {
        match self {
            Self::Two | Self::Decaying(_) | Self::Table(_) => 0,
            Self::History => 1,
            Self::Super => MOST_SIGNALS,
        }
    }

    #[inline(always)]
    pub fn is_alive<B: Bits>(self, digits: &[B]) -> B {
        if self.are_marks() { digits[0] } else { is_state(digits, 1) }
    }

    /// The cells that show one of the signals.
    #[inline(always)]
    pub fn signal<B: Bits>(self, signal: usize, digits: &[B]) -> B {
        match signal {
            KILLER => is_state(digits, 6),
            _ => is_among(digits, SUPER_SIGNALS[signal - 1]),
        }
    }

    /// Takes `digits` to the next state. `lives` is the two-state rule's verdict, and `near` has a value for
    /// each signal.
    #[inline(always)]
    pub fn step<B: Bits>(self, digits: &mut [B], lives: B, near: &[B]) {
        match self {
            Self::Two => digits[0] = lives,
            Self::Decaying(count) => decay(count, digits, lives),
            Self::History => record_history(digits, lives, near[KILLER]),
            Self::Super => record_trails(digits, lives, near),
            Self::Table(_) => unreachable!("a table has a circuit of its own"),
        }
    }
}

// Closures are avoided below: one that is not inlined loses the processor's features.

#[inline(always)]
pub(crate) fn is_state<B: Bits>(digits: &[B], state: u8) -> B {
    let mut all = if state & 1 == 1 { digits[0] } else { !digits[0] };
    for (place, &digit) in digits.iter().enumerate().skip(1) {
        all = all & if state >> place & 1 == 1 { digit } else { !digit };
    }
    all
}

#[inline(always)]
fn is_among<B: Bits>(digits: &[B], states: &[u8]) -> B {
    let mut any = is_state(digits, states[0]);
    for &state in &states[1..] {
        any = any | is_state(digits, state);
    }
    any
}

/// Puts the `chosen` cells in a state.
#[inline(always)]
fn assign<B: Bits>(digits: &mut [B], chosen: B, state: u8) {
    for (place, digit) in digits.iter_mut().enumerate() {
        *digit = if state >> place & 1 == 1 { *digit | chosen } else { *digit & !chosen };
    }
}

#[inline(always)]
fn decay<B: Bits>(count: u16, digits: &mut [B], lives: B) {
    if let [low, high] = digits {
        let lingers = *high & !*low;
        (*low, *high) = (lives & !*high, *low & !*high & !lives);
        if count == 4 {
            (*low, *high) = (*low | lingers, *high | lingers);
        }
        return;
    }
    let mut is_dying = digits[1];
    for &digit in &digits[2..] {
        is_dying = is_dying | digit;
    }
    let is_last = is_state(digits, (count - 1) as u8);
    // Every change is a step up by one, a birth too.
    let mut carry = is_dying | (digits[0] ^ lives);
    for digit in digits {
        (*digit, carry) = ((*digit ^ carry) & !is_last, *digit & carry);
    }
}

/// The signal of state 6.
const KILLER: usize = 0;

#[inline(always)]
fn record_history<B: Bits>(digits: &mut [B], lives: B, touches_a_killer: B) {
    let [is_on, twos, fours] = [digits[0], digits[1], digits[2]];
    let is_killer = twos & fours;
    let is_marked = (is_on & twos) | (fours & !twos);
    let is_plain = (is_on | twos) & !is_marked & !is_killer;
    let will_be_on = lives & !is_killer & !(is_on & touches_a_killer);
    let stays_five = is_on & fours & will_be_on;
    digits[0] = will_be_on;
    digits[1] = is_killer | (is_plain & !will_be_on) | (is_marked & will_be_on & !stays_five);
    digits[2] = is_killer | (is_marked & !will_be_on) | stays_five;
}

/// The live states that leave no trail.
const TRACELESS: &[u8] = &[13, 15, 17, 19, 21, 23, 25];

/// The states that show each signal after the killer's. `record_trails` names them in this order.
const SUPER_SIGNALS: [&[u8]; MOST_SIGNALS - 1] = [
    &[1, 5],
    &[3],
    &[7],
    &[9],
    &[11],
    &[14],
    &[18],
    &[20],
    &[22],
    &[13],
    &[15],
    &[17],
    &[19],
    &[21],
    &[23],
    &[25],
];

#[inline(always)]
fn record_trails<B: Bits>(digits: &mut [B], lives: B, near: &[B]) {
    let &[
        killer,
        plain,
        three,
        seven,
        nine,
        eleven,
        fourteen,
        eighteen,
        twenty,
        twenty_two,
        ref traceless @ ..,
    ] = near
    else {
        unreachable!("there is a value for each signal")
    };
    let old = [digits[0], digits[1], digits[2], digits[3], digits[4]];
    let is_on = old[0];

    let mut any_traceless = traceless[0] | traceless[1];
    let mut several_traceless = traceless[0] & traceless[1];
    for &kind in &traceless[2..] {
        several_traceless = several_traceless | (any_traceless & kind);
        any_traceless = any_traceless | kind;
    }
    let any_alive = plain | three | seven | nine | eleven | any_traceless;

    // A newborn takes after its parents if they agree. States 3 and 7 pass on some kinds and not others.
    let born = lives & !is_on & !is_state(&old, 6);
    assign(digits, born, 1);
    let leaves_no_trail = born & !(plain | nine | eleven);
    assign(digits, leaves_no_trail & !three & (seven | any_traceless), 13);
    let inherits_traceless = leaves_no_trail & !seven & !several_traceless;
    for (&state, &kind) in TRACELESS.iter().zip(traceless) {
        assign(digits, inherits_traceless & kind, state);
    }
    let inherits_a_trail = born & !(plain | three | any_traceless);
    assign(digits, inherits_a_trail & nine & !eleven, 9);
    assign(digits, inherits_a_trail & eleven & !nine, 11);
    assign(digits, born & is_state(&old, 4), 3);
    assign(digits, born & is_state(&old, 8), 7);

    let dies = is_on & (killer | !lives);
    assign(digits, dies, 0);
    for (from, to) in [(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12)] {
        assign(digits, dies & is_state(&old, from), to);
    }

    let labels = [
        (14, !lives, 0),
        (16, any_alive | fourteen, 14),
        (18, twenty_two, 22),
        (20, eighteen, 18),
        (22, twenty, 20),
        (24, any_alive | fourteen | eighteen, 18),
    ];
    for (from, cause, to) in labels {
        assign(digits, !lives & cause & is_state(&old, from), to);
    }
    assign(digits, killer & is_among(&old, &[7, 8, 14, 16, 18, 20, 22, 24]), 0);
}
