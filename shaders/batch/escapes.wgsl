// Takes ships off the edge of a soup's plane. Follows rows.wgsl.
//
// The plane is looked at every 8 generations. A cell in the *rim* then is taken off with those around it, if they
// stand alone, and the place is *guarded* for a time. The host checks that what was taken is a ship that gets away
// in that time. If anything else comes into a guarded place, or cannot be taken off, the host finishes the soup.

// Nothing outside the rim can get to the edge, or within reach of a ship beyond it, before the next look.
const RIM = 10;
// What is taken off lies no further than this from the first cell in the rim.
const ESCAPE_RADIUS = 7;
// `ESCAPE_REACH` in src/engine/batch/device.rs, and 8 more that a cell can come between looks.
const GUARD_RADIUS = 32;
const GUARD_GENERATIONS = 96u;
const MOST_ESCAPES = 24u;
// The generation, the column and the row of the centre, and then each row of cells.
const ESCAPE_WORDS = 18u;

fn rim(y: u32) -> Row {
    let is_inside = i32(y) >= RIM && i32(y) < i32(HEIGHT) - RIM;
    return only_one(columns(0, i32(WIDTH)), row_if(is_inside, columns(RIM, i32(WIDTH) - RIM)));
}

// Row `y` of the square around a cell.
fn square(centre: vec2i, radius: i32, y: u32) -> Row {
    return row_if(abs(i32(y) - centre.y) <= radius, columns(centre.x - radius, centre.x + radius + 1));
}

// Of a row that has cells.
fn first_column(row: Row) -> u32 {
    let low = select(vec4(256u), vec4u(WORD_STARTS) + countTrailingZeros(row.low), row.low != vec4(0u));
    let high = select(vec4(256u), vec4u(WORD_STARTS) + 128u + countTrailingZeros(row.high), row.high != vec4(0u));
    let four = min(low, high);
    return min(min(four.x, four.y), min(four.z, four.w));
}

// The 32 cells from column `x` on, which may be negative.
fn cells_from(row: Row, x: i32) -> u32 {
    let shift = u32(x & 31);
    // Two shifts, since one of 32 would do nothing.
    return (word_of(row, x >> 5u) >> shift) | ((word_of(row, (x >> 5u) + 1) << 1u) << (31u - shift));
}
