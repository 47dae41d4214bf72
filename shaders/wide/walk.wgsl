// One leg of the way from a frame's cells to a verdict on each. Follows frame.wgsl.
//
// A section is cut into *bands* of rows. Each is summed as if the cells more than `range` above it were dead, so it
// starts `2 * range` rows early. An invocation takes 16 cells side by side and walks down the band with their running
// sums, straight or aslant. One that walks off a side of the frame comes back on the other, as both have sums of zero.

// The way that a step down goes: -1, 0 or 1.
override SLANT = 0i;
// How many of the leg's taps and ranges are used.
override TAPS = 0u;
override RANGES = 0u;
// Whether the taps are summed along the row.
override SUMS_RIGHTWARDS = false;
// The first leg has no sums to read, and those that give verdicts have none to write.
override IS_FIRST = true;
override GIVES_VERDICTS = true;

struct Tap {
    x: i32,
    y: i32,
    layer: u32,
    weight: u32,
}

// A sum passes if it is at most `extent` past the start of any range.
struct Range {
    start: u32,
    extent: u32,
    // 0 if it is for dead cells, and 16 if it is for live ones.
    shift: u32,
    padding: u32,
}

struct Leg {
    taps: array<Tap, 512>,
    ranges: array<Range, 256>,
    // Rows in a band, and those that one invocation does: the whole walk, or one if there is no running sum.
    band_rows: u32,
    steps: u32,
    padding: vec2u,
}

// The cells that pass the test for dead cells, and the one for live cells.
struct Verdict {
    if_dead: atomic<u32>,
    if_alive: atomic<u32>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> leg: Leg;
@group(0) @binding(2) var<storage, read> words: array<Word>;
// For each row of each band's walk, in the order of `sum_index`.
@group(0) @binding(3) var<storage, read_write> sums: array<u32>;
// For each word of the frame, in the section's rows.
@group(0) @binding(4) var<storage, read_write> verdicts: array<Verdict>;

// Named one by one, because not every compiler keeps an array in registers.
struct Sixteen {
    a: vec4u,
    b: vec4u,
    c: vec4u,
    d: vec4u,
}

const LANES = vec4(0u, 1u, 2u, 3u);

fn added(first: Sixteen, second: Sixteen) -> Sixteen {
    return Sixteen(first.a + second.a, first.b + second.b, first.c + second.c, first.d + second.d);
}

fn weighed(bits: u32, weight: u32) -> vec4u {
    return select(vec4(0u), vec4(weight), (vec4(bits) & vec4(1u, 2u, 4u, 8u)) != vec4(0u));
}

fn summed_from(before: u32, four: vec4u) -> vec4u {
    let first = before + four.x;
    let second = first + four.y;
    let third = second + four.z;
    return vec4(first, second, third, third + four.w);
}

// The taps for the cells from `x` on in row `y` of the frame. Rows above `top` count as dead.
fn tapped(x: u32, y: i32, top: i32) -> Sixteen {
    var total: Sixteen;
    var before = 0u;
    for (var index = 0u; index < TAPS; index++) {
        let tap = leg.taps[index];
        let weight = select(0u, tap.weight, y + tap.y >= top);
        let column = u32(clamp(i32(x) + tap.x, 0, 32 * i32(frame.words) - 48));
        let place = (tap.layer * frame.rows + u32(max(y + tap.y, 0))) * frame.words + column / 32u;
        let word = words[place];
        let shift = column % 32u;
        // Two shifts, since one of 32 would do nothing.
        let bits = (word.cells >> shift) | ((words[place + 1u].cells << 1u) << (31u - shift));
        before += weight * (word.before + countOneBits(word.cells & ~(~0u << shift)));
        total = added(total, Sixteen(weighed(bits, weight), weighed(bits >> 4u, weight), weighed(bits >> 8u, weight), weighed(bits >> 12u, weight)));
    }
    if SUMS_RIGHTWARDS {
        total.a = summed_from(before, total.a);
        total.b = summed_from(total.a.w, total.b);
        total.c = summed_from(total.b.w, total.c);
        total.d = summed_from(total.c.w, total.d);
    }
    return total;
}

// Cells 16 apart lie side by side, since neighbouring invocations read and write those together.
fn sum_index(row: u32, x: u32) -> vec4u {
    let width = 32u * frame.words;
    let columns = vec4(x) + LANES;
    let wrapped = select(columns, columns - width, columns >= vec4(width));
    return row * width + wrapped % 16u * (width / 16u) + wrapped / 16u;
}

fn load_four(row: u32, x: u32) -> vec4u {
    let at = sum_index(row, x);
    return vec4(sums[at.x], sums[at.y], sums[at.z], sums[at.w]);
}

fn store_four(row: u32, x: u32, four: vec4u) {
    let at = sum_index(row, x);
    sums[at.x] = four.x;
    sums[at.y] = four.y;
    sums[at.z] = four.z;
    sums[at.w] = four.w;
}

fn passing(four: vec4u, range: Range, first_bit: u32) -> vec4u {
    return select(vec4(0u), vec4(1u) << (LANES + first_bit), four - range.start <= vec4(range.extent));
}

// `row` is of the section.
fn judge(row: u32, x: u32, total: Sixteen) {
    var passed = 0u;
    for (var index = 0u; index < RANGES; index++) {
        let range = leg.ranges[index];
        let bits = passing(total.a, range, 0u) | passing(total.b, range, 4u) | passing(total.c, range, 8u) | passing(total.d, range, 12u);
        passed |= (bits.x | bits.y | bits.z | bits.w) << range.shift;
    }
    let halves = vec2(passed & 0xffffu, passed >> 16u);
    let word = row * frame.words + x / 32u;
    add_verdicts(word, halves << vec2(x % 32u));
    if SLANT != 0 && x % 32u > 16u && x / 32u + 1u < frame.words {
        add_verdicts(word + 1u, halves >> vec2(32u - x % 32u));
    }
}

fn add_verdicts(word: u32, passed: vec2u) {
    if any(passed != vec2(0u)) {
        atomicOr(&verdicts[word].if_dead, passed.x);
        atomicOr(&verdicts[word].if_alive, passed.y);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let width = 32u * frame.words;
    let walk_rows = leg.band_rows + 2u * frame.range;
    // Counted through the walks of all the bands.
    let first = index / (width / 16u) * leg.steps;
    let band_top = first / walk_rows * leg.band_rows;
    // Of the section. The frame's own rows start `range` higher.
    let first_y = i32(band_top + first % walk_rows) - 2 * i32(frame.range);
    let end_y = select(first_y, min(first_y + i32(leg.steps), i32(frame.section_rows)), band_top < frame.section_rows);
    var x = index % (width / 16u) * 16u;
    var total: Sixteen;
    for (var y = first_y; y < end_y; y++) {
        let row = first + u32(y - first_y);
        if !IS_FIRST {
            let earlier = Sixteen(load_four(row, x), load_four(row, x + 4u), load_four(row, x + 8u), load_four(row, x + 12u));
            total = added(total, earlier);
        }
        total = added(total, tapped(x, y + i32(frame.range), i32(band_top)));
        if !GIVES_VERDICTS {
            store_four(row, x, total.a);
            store_four(row, x + 4u, total.b);
            store_four(row, x + 8u, total.c);
            store_four(row, x + 12u, total.d);
        } else if y >= i32(band_top) {
            judge(u32(y), x, total);
        }
        let next = i32(x) + SLANT;
        x = select(select(u32(next), 0u, next == i32(width)), width - 1u, next < 0);
    }
}
