//! Life-like rules, which need only the sum of each block.

use super::shapes::{Line, Logic, Neighbours};
use crate::rule::circuit::BinaryGate;
use crate::simd::{Lanes, choose, ternary};

/// Numbers are bit-sliced: each field holds one binary digit for a register of cells.
#[derive(Clone, Copy)]
pub(crate) struct Sum<V: Lanes> {
    ones: V,
    twos: V,
}

/// A cell with the sum of its 3x3 block, in two parts: two columns that it shares with a neighbour,
/// and the third.
#[derive(Clone, Copy)]
struct Block<V: Lanes> {
    centre: V,
    ones: V,
    twos: V,
    fours: V,
    third: Sum<V>,
}

pub(crate) trait OfSums: Copy {
    const IS_LIFE: bool = false;

    /// Steps four planes, given their columns and one more on each side. With four at once, a rule known
    /// only at run time branches once for all.
    fn next<V: Lanes>(self, centres: &[V], columns: [Sum<V>; 6]) -> [V; 4];
}

/// Steps eight registers two at a time, given the sums at both ends and beyond them. Without ternary gates a machine
/// is likely to have only 16 registers, which the sums for four at a time would overflow.
macro_rules! life_in_pairs {
    ($ends:expr, |$index:ident| { sum: $sum:expr, centre: $centre:expr, next: $next:expr }) => {{
        let [before, first, last, after] = $ends;
        let mut sums = [before, first, first, first, first, first, first, first, last, after];
        seq_macro::seq!(PAIR in 0..4 {
            if PAIR < 3 {
                sums[2 * PAIR + 2] = { let $index = 2 * PAIR + 1; $sum };
                sums[2 * PAIR + 3] = { let $index = (2 * PAIR + 2) % 8; $sum };
            }
            let [a, b, c, d] = [sums[2 * PAIR], sums[2 * PAIR + 1], sums[2 * PAIR + 2], sums[2 * PAIR + 3]];
            let $index = 2 * PAIR;
            $next = life_by_binary_gates($centre, [b, c, a]);
            let $index = 2 * PAIR + 1;
            $next = life_by_binary_gates($centre, [c, b, d]);
        });
    }};
}

impl<R: OfSums> Logic for R {
    #[inline(always)]
    fn step_lines<V: Lanes, const PARTS: usize>(self, mut lines: &mut [Line<V, PARTS>]) {
        while let Some(three) = lines.first_chunk_mut() {
            step_line(self, three);
            lines = &mut lines[1..];
        }
    }

    /// Sums along rows take the place of columns, which makes no difference to such a rule.
    #[inline(always)]
    fn step_square<V: Lanes, const PARTS: usize>(self, square: &impl Neighbours<V>) -> Line<V, PARTS> {
        let mut previous_last = row_sum(square.above());
        let mut next = [[previous_last.ones; 8]; PARTS];
        // With a loop here, the whole square would be copied through memory.
        seq_macro::seq!(PART in 0..4 {
            if PART < PARTS {
                next[PART % PARTS] = step_square_part::<V, PARTS, R>(self, square, PART, &mut previous_last);
            }
        });
        next
    }

    #[inline(always)]
    fn step_rows<V: Lanes>(self, rows: &[[V; 3]; 10]) -> [V; 8] {
        let sums = seq_macro::seq!(ROW in 0..10 { [#(row_sum(rows[ROW]),)*] });
        let centres = seq_macro::seq!(ROW in 1..9 { [#(rows[ROW][1],)*] });
        let [a, b, c, d] = self.next(&centres[..4], seq_macro::seq!(ROW in 0..6 { [#(sums[ROW],)*] }));
        let [e, f, g, h] = self.next(&centres[4..], seq_macro::seq!(ROW in 4..10 { [#(sums[ROW],)*] }));
        [a, b, c, d, e, f, g, h]
    }
}

/// `previous_last` is the sum of the last line of the part before, and becomes that of this one.
#[inline(always)]
fn step_square_part<V: Lanes, const PARTS: usize, R: OfSums>(
    logic: R,
    square: &impl Neighbours<V>,
    part: usize,
    previous_last: &mut Sum<V>,
) -> [V; 8] {
    let (first, last) = (row_sum(square.line(0, part)), row_sum(square.line(7, part)));
    let next_first = row_sum(if part + 1 < PARTS { square.line(0, part + 1) } else { square.below() });
    let Sum { ones, twos } = std::mem::replace(previous_last, last);
    let before = Sum { ones: last.ones.words_before(ones), twos: last.twos.words_before(twos) };
    let after =
        Sum { ones: first.ones.words_after(next_first.ones), twos: first.twos.words_after(next_first.twos) };
    let mut next = [first.ones; 8];
    if R::IS_LIFE && !V::HAS_TERNARY {
        life_in_pairs!([before, first, last, after], |line| {
            sum: row_sum(square.line(line, part)),
            centre: square.line(line, part)[1],
            next: next[line]
        });
        return next;
    }

    let mut centres = [first.ones; 8];
    let mut sums = [first; 8];
    seq_macro::seq!(LINE in 0..8 {
        let line = square.line(LINE, part);
        centres[LINE] = line[1];
        sums[LINE] = row_sum(line);
    });
    next[..4]
        .copy_from_slice(&logic.next(&centres[..4], [before, sums[0], sums[1], sums[2], sums[3], sums[4]]));
    next[4..]
        .copy_from_slice(&logic.next(&centres[4..], [sums[3], sums[4], sums[5], sums[6], sums[7], after]));
    next
}

#[inline(always)]
fn row_sum<V: Lanes>([left, own, right]: [V; 3]) -> Sum<V> {
    add_bits(left, right, own)
}

/// Steps `lines[1]`, and writes the result over `lines[0]`.
#[inline(always)]
fn step_line<V: Lanes, const PARTS: usize>(logic: impl OfSums, lines: &mut [Line<V, PARTS>; 3]) {
    const { assert!(PARTS <= 4) };
    let mut carried = Carried { first: column(lines, 0, 0), previous: None };
    // The compiler would not unroll a loop here, which costs up to a tenth of the speed.
    seq_macro::seq!(PART in 0..4 {
        if PART < PARTS {
            step_part(logic, lines, PART, &mut carried);
        }
    });
}

/// The columns that were summed before a part's turn: its own first, and the last of the part before.
struct Carried<V: Lanes> {
    first: Sum<V>,
    previous: Option<Sum<V>>,
}

#[inline(always)]
fn step_part<V: Lanes, const PARTS: usize, R: OfSums>(
    logic: R,
    lines: &mut [Line<V, PARTS>; 3],
    part: usize,
    carried: &mut Carried<V>,
) {
    // The neighbours of the outer planes are the opposite ones, a byte along. At the ends of the line
    // anything will do.
    let first = carried.first;
    let last = column(lines, part, 7);
    let next = if part + 1 < PARTS { column(lines, part + 1, 0) } else { first };
    let Sum { ones, twos } = carried.previous.unwrap_or(last);
    let before = Sum { ones: last.ones.bytes_before(ones), twos: last.twos.bytes_before(twos) };
    let after = Sum { ones: first.ones.bytes_after(next.ones), twos: first.twos.bytes_after(next.twos) };
    *carried = Carried { first: next, previous: Some(last) };

    if R::IS_LIFE && !V::HAS_TERNARY {
        return life_in_pairs!([before, first, last, after], |plane| {
            sum: column(lines, part, plane),
            centre: lines[1][part][plane],
            next: lines[0][part][plane]
        });
    }
    let third = column(lines, part, 3);
    let fourth = column(lines, part, 4);
    let left = [before, first, column(lines, part, 1), column(lines, part, 2), third, fourth];
    let left = logic.next(&lines[1][part][..4], left);
    lines[0][part][..4].copy_from_slice(&left);
    let right = [third, fourth, column(lines, part, 5), column(lines, part, 6), last, after];
    let right = logic.next(&lines[1][part][4..], right);
    lines[0][part][4..].copy_from_slice(&right);
}

/// Each cell of a plane plus those above and below it.
#[inline(always)]
fn column<V: Lanes, const PARTS: usize>(lines: &[Line<V, PARTS>; 3], part: usize, plane: usize) -> Sum<V> {
    add_bits(lines[0][part][plane], lines[1][part][plane], lines[2][part][plane])
}

#[inline(always)]
fn add_bits<V: Lanes>(a: V, b: V, c: V) -> Sum<V> {
    let ones = ternary!(a, b, c => a ^ b ^ c);
    // The instruction overwrites an input. Going by way of `ones` lets the compiler reuse one more.
    Sum { ones, twos: ternary!(a, b, ones => ones ^ ((a ^ b) | (a ^ ones))) }
}

#[inline(always)]
fn blocks<V: Lanes>(centres: &[V], columns: [Sum<V>; 6]) -> [Block<V>; 4] {
    let left = pair(columns[1], columns[2]);
    let right = pair(columns[3], columns[4]);
    [
        Block { centre: centres[0], third: columns[0], ..left },
        Block { centre: centres[1], third: columns[3], ..left },
        Block { centre: centres[2], third: columns[2], ..right },
        Block { centre: centres[3], third: columns[5], ..right },
    ]
}

/// The shared part of two blocks.
#[inline(always)]
fn pair<V: Lanes>(a: Sum<V>, b: Sum<V>) -> Block<V> {
    let high = add_bits(a.twos, b.twos, a.ones & b.ones);
    Block { centre: a.ones, ones: a.ones ^ b.ones, twos: high.ones, fours: high.twos, third: a }
}

/// Applies `$formula` to each of four planes. `array::map` is not sure to be inlined.
macro_rules! each {
    ($plane:ident => $formula:expr) => {
        seq_macro::seq!(I in 0..4 { [#({ let $plane = I; $formula },)*] })
    };
}

#[derive(Clone, Copy)]
pub(crate) struct Life;

impl OfSums for Life {
    const IS_LIFE: bool = true;

    #[inline(always)]
    fn next<V: Lanes>(self, centres: &[V], columns: [Sum<V>; 6]) -> [V; 4] {
        if V::HAS_TERNARY {
            let blocks = blocks(centres, columns);
            return each!(plane => life_by_ternary_gates(blocks[plane]));
        }
        let [a, b, c, d, e, f] = columns;
        let around = [[b, c, a], [c, b, d], [d, e, c], [e, d, f]];
        each!(plane => life_by_binary_gates(centres[plane], around[plane]))
    }
}

/// Four gates that were found by search, and mean nothing by themselves. With the sums that makes
/// eight operations for a plane.
#[inline(always)]
fn life_by_ternary_gates<V: Lanes>(block: Block<V>) -> V {
    let Block { centre, ones, twos, fours, third: Sum { ones: more_ones, twos: more_twos } } = block;
    let a = ternary!(more_twos, twos, fours => (twos ^ more_twos) | (fours & twos));
    let b = ternary!(centre, a, ones => (a ^ ones) | centre);
    let c = ternary!(b, ones, more_ones => (b ^ ones) & (b ^ more_ones));
    ternary!(c, a, fours => (c ^ a) & !(a & fours))
}

/// Sixteen operations for a plane, sums included: a term in two columns serves the cells of both.
#[inline(always)]
fn life_by_binary_gates<V: Lanes>(centre: V, [own, partner, third]: [Sum<V>; 3]) -> V {
    let odd = own.ones ^ partner.ones ^ third.ones;
    let ones_differ = (own.ones ^ partner.ones) | (own.ones ^ third.ones);
    // A block of 3 or 4 has one two if its ones differ, and otherwise none or two.
    let wrong_parity = own.twos ^ partner.twos ^ third.twos ^ ones_differ;
    // Of the sums that pass that test, this rejects 0, 7 and 8.
    let in_range = (own.twos & partner.twos) ^ ((third.ones ^ third.twos) | ones_differ);
    (centre | odd) & in_range & !wrong_parity
}

/// Any rule, as `Circuit::Gates`.
#[derive(Clone, Copy)]
pub(crate) struct Gates(pub [BinaryGate; 5]);

impl OfSums for Gates {
    #[inline(always)]
    fn next<V: Lanes>(self, centres: &[V], columns: [Sum<V>; 6]) -> [V; 4] {
        let (Self(gates), blocks) = (self, blocks(centres, columns));
        let centre = each!(plane => blocks[plane].centre);
        let odd = each!(plane => blocks[plane].ones ^ blocks[plane].third.ones);
        let pairs = each!(plane => {
            let block = blocks[plane];
            add_bits(block.twos, block.third.twos, block.ones & block.third.ones)
        });
        let inputs = [each!(plane => pairs[plane].ones), centre, odd];
        let (low, high) =
            (either_gate([gates[0], gates[1]], inputs), either_gate([gates[2], gates[3]], inputs));
        let below_four =
            each!(plane => choose(pairs[plane].twos ^ blocks[plane].fours, high[plane], low[plane]));
        if gates[4] == gates[0] {
            return below_four;
        }
        let four = gate(gates[4], centre, odd);
        each!(plane => choose(pairs[plane].twos & blocks[plane].fours, four[plane], below_four[plane]))
    }
}

/// The second gate where the first input is set, and the first gate elsewhere.
#[inline(always)]
fn either_gate<V: Lanes>(gates: [BinaryGate; 2], inputs @ [second, centre, odd]: [[V; 4]; 3]) -> [V; 4] {
    if let Some(result) = V::any_ternary(gates[1] << 4 | gates[0], inputs) {
        return result;
    }
    let if_clear = gate(gates[0], centre, odd);
    let if_set = gate(gates[1], centre, odd);
    each!(plane => choose(second[plane], if_set[plane], if_clear[plane]))
}

/// The branch always goes the same way, so it costs less than selecting by masks would.
#[inline(always)]
fn gate<V: Lanes>(table: BinaryGate, centre: [V; 4], odd: [V; 4]) -> [V; 4] {
    let none = V::of_byte(odd[0].token(), 0);
    match table & 15 {
        0b0000 => [none; 4],
        0b0001 => each!(i => !(centre[i] | odd[i])),
        0b0010 => each!(i => !centre[i] & odd[i]),
        0b0011 => each!(i => !centre[i]),
        0b0100 => each!(i => centre[i] & !odd[i]),
        0b0101 => each!(i => !odd[i]),
        0b0110 => each!(i => centre[i] ^ odd[i]),
        0b0111 => each!(i => !(centre[i] & odd[i])),
        0b1000 => each!(i => centre[i] & odd[i]),
        0b1001 => each!(i => !(centre[i] ^ odd[i])),
        0b1010 => odd,
        0b1011 => each!(i => !centre[i] | odd[i]),
        0b1100 => centre,
        0b1101 => each!(i => centre[i] | !odd[i]),
        0b1110 => each!(i => centre[i] | odd[i]),
        _ => [!none; 4],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Fallback, u64x2};

    /// The engine runs only one of them on a given instruction set.
    #[test]
    fn both_circuits_for_life_are_right_on_every_block() {
        for block in 0..512_u32 {
            let cell = |bit: u32| u64x2::<Fallback>::of_byte(Fallback::new(), (block >> bit & 1) as u8);
            let [own, partner, third] =
                [0, 3, 6].map(|top| add_bits(cell(top), cell(top + 1), cell(top + 2)));
            let centre = cell(1);
            let alive = block.count_ones() == 3 || block.count_ones() == 4 && centre[0] != 0;
            let by_ternary = life_by_ternary_gates(Block { centre, third, ..pair(own, partner) });
            let by_binary = life_by_binary_gates(centre, [own, partner, third]);
            assert_eq!([by_ternary[0] != 0, by_binary[0] != 0], [alive; 2], "{block:09b}");
        }
    }
}
