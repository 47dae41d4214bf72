// Runs one small world in each workgroup, until its goal or its last generation. The card starts another workgroup
// as soon as one ends. Follows dispatch.wgsl, rows.wgsl and escapes.wgsl.

// `Goal` in src/gpu/batch.rs.
override GOAL = 0u;
const END = 0u;
const REPEAT = 1u;
const MEETING = 2u;
const ASH = 3u;
const FIRST_SPAN = 16u;

// Rows are whole words of 64 bits.
override ROW_WORDS = (WIDTH + 63u) / 64u * 2u;

// For each world its last generation and its rows, followed for MEETING by those of the other. For ASH the rows are
// those of the 32x32 cells in the middle.
@group(0) @binding(0) var<storage, read> given: array<u32>;
// For each world the generation reached, whether the goal was, the age of the copy, and the number of escapes.
// Then come its rows, and for ASH room for the escapes.
@group(0) @binding(1) var<storage, read_write> results: array<u32>;
// As in step.wgsl.
@group(0) @binding(2) var<storage, read_write> tally: u32;

var<workgroup> last_generation: u32;
var<workgroup> ballot: atomic<u32>;
var<workgroup> elected: u32;

// The greatest of the numbers that the invocations give. They all call this together.
fn greatest(y: u32, number: u32) -> u32 {
    if number != 0u {
        atomicMax(&ballot, number);
    }
    workgroupBarrier();
    if y == 0u {
        elected = atomicExchange(&ballot, 0u);
    }
    return workgroupUniformLoad(&elected);
}

fn given_row(start: u32, y: u32) -> Row {
    var words: array<u32, 8>;
    for (var word = 0u; word < ROW_WORDS; word++) {
        words[word] = given[start + y * ROW_WORDS + word];
    }
    return Row(vec4(words[0], words[1], words[2], words[3]), vec4(words[4], words[5], words[6], words[7]));
}

fn given_soup(start: u32, y: u32) -> Row {
    let row = y + 16u - HEIGHT / 2u;
    let word = select(0u, given[start + 2u * min(row, 31u)], row < 32u);
    return Row(vec4(0u, 0u, 0u, word << 16u), vec4(word >> 16u, 0u, 0u, 0u));
}

fn store_result(start: u32, y: u32, own: Row, header: vec4u) {
    if y == 0u {
        for (var word = 0u; word < 4u; word++) {
            results[start + word] = header[word];
        }
    }
    for (var word = 0u; word < ROW_WORDS; word++) {
        results[start + 4u + y * ROW_WORDS + word] = word_of(own, i32(word));
    }
}

fn run_world(start: u32, result: u32, y: u32, last: u32) {
    var own = given_row(start, y);
    var other = own;
    if GOAL == MEETING {
        other = given_row(start + HEIGHT * ROW_WORDS, y);
    }
    var generation = 0u;
    var copied = 0u;
    var span = FIRST_SPAN;
    var is_found = false;
    loop {
        if GOAL == MEETING || (GOAL == REPEAT && generation > 0u) {
            is_found = greatest(y, u32(has_cells(only_one(own, other)))) == 0u;
        }
        if is_found || generation == last {
            break;
        }
        if GOAL == REPEAT && generation - copied == span {
            other = own;
            copied = generation;
            span += span / 2u;
        }
        own = stepped(own, y, generation);
        if GOAL == MEETING {
            other = stepped(other, y, generation);
        }
        generation++;
    }
    store_result(result, y, own, vec4(generation, u32(is_found), generation - copied, 0u));
}

// What a look at a soup can find. A cell in the rim is `IN_THE_RIM` plus its place, and the greatest is acted on.
const CHANGED = 1u;
const IN_THE_RIM = 0x10000u;
const TRESPASS = 0x20000u;

fn run_soup(start: u32, result: u32, y: u32, last: u32) {
    var own = given_soup(start, y);
    var copy: Row;
    var copied = 0u;
    var guarded: Row;
    var guarded_until = 0u;
    var generation = 0u;
    var escapes = 0u;
    var is_found = false;
    loop {
        var seen = u32(has_cells(only_one(own, copy))) * CHANGED;
        if has_cells(both(own, rim(y))) {
            seen = IN_THE_RIM + 256u * y + first_column(both(own, rim(y)));
        }
        if generation <= guarded_until && has_cells(both(own, guarded)) {
            seen = TRESPASS;
        }
        let finding = greatest(y, seen);
        is_found = finding == 0u;
        if is_found || finding == TRESPASS || generation >= last {
            break;
        }
        if finding >= IN_THE_RIM {
            let centre = vec2(i32(finding % 256u), i32(finding / 256u % 256u));
            let taken = both(own, square(centre, ESCAPE_RADIUS, y));
            let guard = square(centre, GUARD_RADIUS, y);
            if greatest(y, u32(has_cells(both(only_one(own, taken), guard)))) != 0u || escapes == MOST_ESCAPES {
                break;
            }
            let record = result + 4u + HEIGHT * ROW_WORDS + escapes * ESCAPE_WORDS;
            if abs(i32(y) - centre.y) <= ESCAPE_RADIUS {
                results[record + u32(3 + ESCAPE_RADIUS + i32(y) - centre.y)] = cells_from(taken, centre.x - ESCAPE_RADIUS);
            }
            if y == 0u {
                results[record] = generation;
                results[record + 1u] = u32(centre.x);
                results[record + 2u] = u32(centre.y);
            }
            own = only_one(own, taken);
            guarded = either(guard, row_if(generation <= guarded_until, guarded));
            guarded_until = generation + GUARD_GENERATIONS;
            escapes++;
            continue;
        }
        // Period 3 shows against a copy that is 24 generations old, and longer periods as the soup ages.
        if generation - copied >= 24u + generation / 8u {
            copy = own;
            copied = generation;
        }
        for (var step = 0u; step < 8u; step++) {
            own = stepped(own, y, step);
        }
        generation += 8u;
    }
    store_result(result, y, own, vec4(generation, u32(is_found), generation - copied, escapes));
}

@compute @workgroup_size(HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) y: u32) {
    let world = group.y * GROUPS_ACROSS + group.x;
    if world == 0u && y == 0u {
        tally++;
    }
    let grid_words = HEIGHT * ROW_WORDS;
    let start = world * (1u + select(grid_words * select(1u, 2u, GOAL == MEETING), 64u, GOAL == ASH));
    let result = world * (4u + grid_words + select(0u, MOST_ESCAPES * ESCAPE_WORDS, GOAL == ASH));
    if y == 0u {
        last_generation = given[start];
    }
    let last = workgroupUniformLoad(&last_generation);
    if GOAL == ASH {
        run_soup(start + 1u, result, y, last);
    } else {
        run_world(start + 1u, result, y, last);
    }
}
