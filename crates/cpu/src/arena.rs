//! A plane of 512x512 cells for one soup, of which only what is changing is computed.
//!
//! It is kept track of in *blocks* of 8x8 cells, and a *pass* is 8 generations. So a block can change only if it,
//! or one beside it, changed in the last pass. Those blocks are covered by *windows*: a square of `engine/logic`
//! is loaded from anywhere, stays in registers for the whole pass, and has its middle 6x6 blocks stored.

use crate::cells::grid::{Grid, low_bits};
use crate::error::Result;
use crate::logic::{Compiled, Layout, Life, Line, Logic, Neighbours, with_logic};
use crate::rule::Rule;
use crate::simd::{InstructionSet, Lanes, choose, with_simd};
use crate::space::Rect;

pub const PASS: u64 = 8;
/// Blocks along a side.
const SIDE: usize = 64;
/// The middle of a window: its rows of blocks as words, and all its blocks as a bit each, row by row.
const MIDDLE_ROWS: [u64; 8] = [0, MIDDLE, MIDDLE, MIDDLE, MIDDLE, MIDDLE, MIDDLE, 0];
const MIDDLE: u64 = 0x00ff_ffff_ffff_ff00;
const MIDDLE_BLOCKS: u64 = 0x007e_7e7e_7e7e_7e00;

/// For each 64 columns and each line of a square, the words of that line in every row of blocks. The last
/// columns are a margin, and the longer rows keep the lines from crowding the same sets of the cache.
type ArenaPlane = [[[u64; SIDE + 8]; 8]; 9];

/// A bit for each block.
#[derive(Clone, Copy)]
pub struct Blocks(pub [u64; SIDE]);

/// The blocks of a window that changed, as in `MIDDLE_BLOCKS`, and the block at its corner.
#[derive(Clone, Copy)]
pub struct Change {
    pub column: usize,
    pub row: usize,
    pub blocks: u64,
}

pub struct Arena {
    /// The cells now and a pass ago, in either order, and the envelope.
    planes: Box<[ArenaPlane; 3]>,
    now: usize,
    pub generation: u64,
    /// Every block with a live cell. Others may be among them until the next pass.
    pub occupied: Blocks,
    /// The blocks that the next pass has to compute, and a bit for each row that has any.
    due: Blocks,
    due_rows: u64,
    /// A bit for each column and each row of blocks in which a window has had its corner, or cells were written.
    touched: [u64; 2],
    /// What changed in the last pass, and a hash of that.
    pub changes: Vec<Change>,
    pub signature: u64,
    phases: [Compiled; 2],
    instructions: InstructionSet,
}

impl Arena {
    /// Cells must stay off its outer two blocks.
    pub const AREA: Rect = Rect::centred(8 * SIDE as u64, 8 * SIDE as u64);

    pub fn new(rule: &Rule, instructions: InstructionSet) -> Self {
        Self {
            planes: Box::new([[[[0; SIDE + 8]; 8]; 9]; 3]),
            now: 0,
            generation: 0,
            occupied: Blocks([0; SIDE]),
            due: Blocks([0; SIDE]),
            due_rows: 0,
            touched: [0; 2],
            changes: Vec::new(),
            signature: 0,
            phases: Compiled::phases(rule, Layout::Square, instructions),
            instructions,
        }
    }

    /// Empties it. The generation is a multiple of a pass.
    pub fn restart(&mut self, generation: u64) {
        (0..3).for_each(|plane| self.clear(plane));
        self.generation = generation;
        self.occupied = Blocks([0; SIDE]);
        self.due = Blocks([0; SIDE]);
        self.due_rows = 0;
        self.touched = [0; 2];
    }

    /// Kills the live cells and brings to life the dead ones, among the 64 from `(x, y)`.
    pub fn flip(&mut self, x: i64, y: i64, cells: u64) {
        if cells == 0 {
            return;
        }
        let skipped = cells.trailing_zeros();
        let (x, cells) = ((x + i64::from(skipped) - Self::AREA.x) as usize, cells >> skipped);
        let y = (y - Self::AREA.y) as usize;
        let both = u128::from(cells) << (x % 64);
        self.planes[self.now][x / 64][y % 8][y / 8] ^= both as u64;
        self.planes[self.now][x / 64 + 1][y % 8][y / 8] ^= (both >> 64) as u64;

        let blocks = low_bits(((x + cells.ilog2() as usize) / 8 + 1) as u64) & !low_bits(x as u64 / 8);
        self.occupied.0[y / 8] |= blocks;
        self.touched = [self.touched[0] | blocks, self.touched[1] | 1 << (y / 8)];
        for row in &mut self.due.0[y / 8 - 1..=y / 8 + 1] {
            *row |= blocks << 1 | blocks | blocks >> 1;
        }
        self.due_rows |= 0b111 << (y / 8 - 1);
    }

    /// The 64 cells from `(x, y)`.
    pub fn cells_at(&self, x: i64, y: i64) -> u64 {
        cells_at(&self.planes[self.now], x, y)
    }

    pub fn read(&self, area: Rect) -> Result<Grid> {
        read(&self.planes[self.now], area)
    }

    pub fn is_quiet(&self) -> bool {
        self.due_rows == 0
    }

    /// Begins a new envelope. The passes that trace then add every cell that is alive in them.
    pub fn start_tracing(&mut self) {
        self.clear(2);
        // Whatever has a period of up to a pass is not being computed, and it may reach into the blocks beside it.
        for row in 1..SIDE - 1 {
            let near = self.occupied.0[row - 1] | self.occupied.0[row] | self.occupied.0[row + 1];
            self.due.0[row] |= near << 1 | near | near >> 1;
            self.due_rows |= u64::from(near != 0) << row;
        }
    }

    pub fn envelope(&self, area: Rect) -> Result<Grid> {
        read(&self.planes[2], area)
    }

    pub fn advance(&mut self, traces: bool) {
        self.changes.clear();
        self.signature = 0;
        if self.due_rows != 0 {
            with_simd!(self.instructions, simd, V => self.pass::<V, { 64 / size_of::<V>() }>(simd, traces));
        }
        self.generation += PASS;
    }

    fn clear(&mut self, plane: usize) {
        let [columns, rows] =
            self.touched.map(|bits| bits.trailing_zeros() as usize..SIDE + 8 - bits.leading_zeros() as usize);
        for strip in self.planes[plane].iter_mut().take(columns.end.div_ceil(8)).skip(columns.start / 8) {
            strip.iter_mut().for_each(|line| line[rows.clone()].fill(0));
        }
    }

    // Closures are avoided from here on: one that is not inlined loses the processor's features.
    #[inline(always)]
    fn pass<V: Lanes, const PARTS: usize>(&mut self, simd: V::Token, traces: bool) {
        while self.due_rows != 0 {
            // The window's middle starts at the highest block that is due, and as far left as will keep that in it.
            let top = (self.due_rows.trailing_zeros() as usize).min(SIDE - 7);
            let first = self.due.0[self.due_rows.trailing_zeros() as usize].trailing_zeros();
            let rows = &mut self.due.0[top..top + 6];
            let any = rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5];
            let left = ((any & u64::MAX << first.saturating_sub(5)).trailing_zeros() as usize).min(SIDE - 7);
            for (index, row) in rows.iter_mut().enumerate() {
                *row &= !(0b11_1111 << left);
                self.due_rows &= !(u64::from(*row == 0) << (top + index));
            }
            self.step_window::<V, PARTS>(simd, left - 1, top - 1, traces);
        }
        self.now = 1 - self.now;

        for change in &self.changes {
            let beside = change.blocks | change.blocks << 1 | change.blocks >> 1;
            let near = (beside | beside << 8 | beside >> 8).to_le_bytes();
            for (index, (row, near)) in self.due.0[change.row..][..8].iter_mut().zip(near).enumerate() {
                *row |= u64::from(near) << change.column;
                self.due_rows |= u64::from(near != 0) << (change.row + index);
            }
        }
    }

    #[inline(always)]
    fn step_window<V: Lanes, const PARTS: usize>(
        &mut self,
        simd: V::Token,
        column: usize,
        row: usize,
        traces: bool,
    ) {
        let place = Place { strip: column / 8 % 8, row: row.min(SIDE), shift: 8 * (column % 8) as u32 };
        let before = place.load::<V, PARTS>(simd, &self.planes[self.now % 2]);
        let mut cells = before;
        if let ([Compiled::Life, Compiled::Life], false) = (&self.phases, traces) {
            // With no choice in the loop, the cells are not copied between generations.
            for _ in 0..PASS {
                cells = Life.step_square(&Window(&cells));
            }
        } else {
            for generation in 0..PASS as usize {
                if traces {
                    place.add(simd, &mut self.planes[2], &cells);
                }
                cells =
                    with_logic!(&self.phases[generation % 2], logic => logic.step_square(&Window(&cells)));
            }
        }
        place.store(simd, &mut self.planes[(self.now + 1) % 2], &cells);

        let mut changed = 0;
        let mut occupied = 0;
        let mut differences = [0_u64; 8];
        for part in 0..PARTS {
            let mut any = cells[part][0];
            let mut different = cells[part][0] ^ before[part][0];
            seq_macro::seq!(LINE in 1..8 {
                any = any | cells[part][LINE];
                different = different | (cells[part][LINE] ^ before[part][LINE]);
            });
            changed |= different.nonzero_bytes() << (part * size_of::<V>());
            occupied |= any.nonzero_bytes() << (part * size_of::<V>());
            different.store(&mut bytemuck::bytes_of_mut(&mut differences)[part * size_of::<V>()..]);
        }
        for (blocks, found) in self.occupied.0[row + 1..][..6].iter_mut().zip(&occupied.to_le_bytes()[1..]) {
            *blocks = *blocks & !(0x7e << column) | u64::from(found & 0x7e) << column;
        }
        self.touched = [self.touched[0] | 1 << column, self.touched[1] | 1 << row];
        if changed & MIDDLE_BLOCKS != 0 {
            self.changes.push(Change { column, row, blocks: changed & MIDDLE_BLOCKS });
            let mut hash = (column + SIDE * row) as u64;
            for word in &differences[1..7] {
                hash = hash.rotate_left(11).wrapping_add(word & MIDDLE);
            }
            self.signature = self.signature.rotate_left(7) ^ hash;
        }
    }
}

/// Where a window lies in a plane: across the words of two strips of columns.
struct Place {
    strip: usize,
    row: usize,
    shift: u32,
}

impl Place {
    #[inline(always)]
    fn load<V: Lanes, const PARTS: usize>(&self, simd: V::Token, plane: &ArenaPlane) -> Line<V, PARTS> {
        let mut cells = [[V::of_word(simd, 0); 8]; PARTS];
        for (part, lines) in cells.iter_mut().enumerate() {
            let row = self.row + part * 8 / PARTS;
            seq_macro::seq!(LINE in 0..8 {
                let low = V::load(simd, bytemuck::cast_slice(&plane[self.strip][LINE][row..]));
                let high = V::load(simd, bytemuck::cast_slice(&plane[self.strip + 1][LINE][row..]));
                // Two shifts, since one of 64 is not defined.
                lines[LINE] = low >> self.shift | (high << 1) << (63 - self.shift);
            });
        }
        cells
    }

    /// Replaces the middle of the window.
    #[inline(always)]
    fn store<V: Lanes, const PARTS: usize>(
        &self,
        simd: V::Token,
        plane: &mut ArenaPlane,
        cells: &Line<V, PARTS>,
    ) {
        for (part, lines) in cells.iter().enumerate() {
            let row = self.row + part * 8 / PARTS;
            let middle = V::load(simd, bytemuck::cast_slice(&MIDDLE_ROWS[part * 8 / PARTS..]));
            // The last byte is outside the middle, so there is a bit to spare for the shift of 64.
            let back = (64 - self.shift).min(63);
            seq_macro::seq!(LINE in 0..8 {
                let low = bytemuck::cast_slice_mut(&mut plane[self.strip][LINE][row..]);
                choose(middle << self.shift, lines[LINE] << self.shift, V::load(simd, low)).store(low);
                let high = bytemuck::cast_slice_mut(&mut plane[self.strip + 1][LINE][row..]);
                choose(middle >> back, lines[LINE] >> back, V::load(simd, high)).store(high);
            });
        }
    }

    /// Adds to the middle of the window.
    #[inline(always)]
    fn add<V: Lanes, const PARTS: usize>(
        &self,
        simd: V::Token,
        plane: &mut ArenaPlane,
        cells: &Line<V, PARTS>,
    ) {
        let mut sum = self.load::<V, PARTS>(simd, plane);
        for part in 0..PARTS {
            seq_macro::seq!(LINE in 0..8 {
                sum[part][LINE] = sum[part][LINE] | cells[part][LINE];
            });
        }
        self.store(simd, plane, &sum);
    }
}

/// A square with nothing around it.
struct Window<'a, V, const PARTS: usize>(&'a Line<V, PARTS>);

impl<V: Lanes, const PARTS: usize> Neighbours<V> for Window<'_, V, PARTS> {
    #[inline(always)]
    fn line(&self, line: usize, part: usize) -> [V; 3] {
        let own = self.0[part][line];
        [own << 1, own, own >> 1]
    }

    #[inline(always)]
    fn above(&self) -> [V; 3] {
        [V::of_word(self.0[0][0].token(), 0); 3]
    }

    #[inline(always)]
    fn below(&self) -> [V; 3] {
        self.above()
    }
}

fn cells_at(plane: &ArenaPlane, x: i64, y: i64) -> u64 {
    let (x, y) = ((x - Arena::AREA.x) as usize, (y - Arena::AREA.y) as usize);
    let word = |strip: usize| u128::from(plane[strip][y % 8][y / 8]);
    ((word(x / 64) | word(x / 64 + 1) << 64) >> (x % 64)) as u64
}

fn read(plane: &ArenaPlane, area: Rect) -> Result<Grid> {
    let mut grid = Grid::new(area)?;
    for y in area.y..area.bottom() {
        for (word, x) in grid.row_mut(y).iter_mut().zip((area.x..).step_by(64)) {
            *word = cells_at(plane, x, y);
        }
    }
    grid.clear_padding();
    Ok(grid)
}

impl Blocks {
    /// The blocks that have any of the cells of `area`: the same columns of each of some rows.
    pub fn covering(area: Rect) -> (u64, std::ops::Range<usize>) {
        let block = |edge: i64| ((edge - Arena::AREA.x) >> 3).clamp(0, SIDE as i64) as u64;
        let columns = low_bits(block(area.right() + 7)) & !low_bits(block(area.x));
        (columns, block(area.y) as usize..block(area.bottom() + 7) as usize)
    }

    /// The cells of the block in a column and a row.
    pub fn area_of(column: usize, row: usize) -> Rect {
        Rect::new(Arena::AREA.x + 8 * column as i64, Arena::AREA.y + 8 * row as i64, 8, 8)
    }

    pub fn any_in(&self, area: Rect) -> bool {
        let (columns, rows) = Self::covering(area);
        self.0[rows].iter().fold(0, |any, row| any | row) & columns != 0
    }

    pub fn remove(&mut self, area: Rect) {
        let (columns, rows) = Self::covering(area);
        self.0[rows].iter_mut().for_each(|row| *row &= !columns);
    }

    /// The cells of the least rectangle of blocks that has them all.
    pub fn bounds(&self) -> Option<Rect> {
        let top = self.0.iter().position(|&row| row != 0)?;
        let bottom = self.0.iter().rposition(|&row| row != 0)?;
        let columns = self.0.iter().fold(0, |any, row| any | row);
        Some(
            Self::area_of(columns.trailing_zeros() as usize, top)
                .union(Self::area_of(columns.ilog2() as usize, bottom)),
        )
    }
}

impl Change {
    /// The cells of the least rectangle of blocks that has the change.
    pub fn bounds(self) -> Rect {
        let columns = self.blocks.to_le_bytes().iter().fold(0, |any, row| any | row);
        let block = |column: u32, bit: u32| {
            Blocks::area_of(self.column + column as usize, self.row + bit as usize / 8)
        };
        block(columns.trailing_zeros(), self.blocks.trailing_zeros())
            .union(block(columns.ilog2(), self.blocks.ilog2()))
    }
}
