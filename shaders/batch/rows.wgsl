// A small world, of which each invocation of a workgroup holds one row. Follows by_sums.wgsl or by_table.wgsl.

// Each is at most 256.
override WIDTH = 256u;
override HEIGHT = 256u;
// A torus, or else a plane.
override WRAPS = false;

// Plain words, with the leftmost cell in the lowest bit.
struct Row {
    low: vec4u,
    high: vec4u,
}

var<workgroup> shared_rows: array<Row, 256>;

const WORD_STARTS = vec4(0, 32, 64, 96);

fn either(a: Row, b: Row) -> Row {
    return Row(a.low | b.low, a.high | b.high);
}

fn both(a: Row, b: Row) -> Row {
    return Row(a.low & b.low, a.high & b.high);
}

fn only_one(a: Row, b: Row) -> Row {
    return Row(a.low ^ b.low, a.high ^ b.high);
}

fn has_cells(row: Row) -> bool {
    return any((row.low | row.high) != vec4(0u));
}

fn row_if(condition: bool, row: Row) -> Row {
    return Row(select(vec4(0u), row.low, condition), select(vec4(0u), row.high, condition));
}

fn bits_before(end: vec4i) -> vec4u {
    return select(~(vec4(~0u) << vec4u(clamp(end, vec4(0), vec4(31)))), vec4(~0u), end >= vec4(32));
}

// The cells from `start` up to but not including `end`.
fn columns(start: i32, end: i32) -> Row {
    return Row(
        bits_before(end - WORD_STARTS) & ~bits_before(start - WORD_STARTS),
        bits_before(end - 128 - WORD_STARTS) & ~bits_before(start - 128 - WORD_STARTS),
    );
}

// Any word outside the row is dead.
fn word_of(row: Row, index: i32) -> u32 {
    let picked = both(row, columns(32 * index, 32 * index + 32));
    let four = picked.low | picked.high;
    return four.x | four.y | four.z | four.w;
}

// Each cell's left neighbour.
fn from_left(row: Row) -> Row {
    let last = i32(WIDTH) - 1;
    let across_the_seam = u32(WRAPS && has_cells(both(row, columns(last, last + 1))));
    return Row(
        (row.low << vec4(1u)) | vec4(across_the_seam, row.low.xyz >> vec3(31u)),
        (row.high << vec4(1u)) | (vec4(row.low.w, row.high.xyz) >> vec4(31u)),
    );
}

fn from_right(row: Row) -> Row {
    let last = i32(WIDTH) - 1;
    let shifted = Row(
        (row.low >> vec4(1u)) | (vec4(row.low.yzw, row.high.x) << vec4(31u)),
        (row.high >> vec4(1u)) | (vec4(row.high.yzw, 0u) << vec4(31u)),
    );
    return either(shifted, row_if(WRAPS && (row.low.x & 1u) == 1u, columns(last, last + 1)));
}

// The next generation of row `y`. Every invocation of the workgroup calls this together.
fn stepped(own: Row, y: u32, generation: u32) -> Row {
    workgroupBarrier();
    shared_rows[y] = own;
    workgroupBarrier();
    let above = row_if(WRAPS || y > 0u, shared_rows[select(y - 1u, HEIGHT - 1u, y == 0u)]);
    let below = row_if(WRAPS || y + 1u < HEIGHT, shared_rows[select(y + 1u, 0u, y + 1u == HEIGHT)]);
    // A card skips this for a whole warp of empty rows.
    if !has_cells(either(own, either(above, below))) {
        return own;
    }
    let left = array(from_left(above), from_left(own), from_left(below));
    let right = array(from_right(above), from_right(own), from_right(below));
    let next = Row(
        next_of_block(generation, left[0].low, above.low, right[0].low, left[1].low, own.low, right[1].low, left[2].low, below.low, right[2].low),
        next_of_block(generation, left[0].high, above.high, right[0].high, left[1].high, own.high, right[1].high, left[2].high, below.high, right[2].high),
    );
    return both(next, columns(0, i32(WIDTH)));
}
