// Advances a slab by STAGES generations, from one texture into the other. Follows layout.wgsl.
//
// An invocation walks down one column of texels for a strip of rows, two rows at a time, and feeds
// them through a chain of stages held in registers. Each stage applies the rule once, and hands on
// its rows one row later than it got them:
//
//     texture --> stage 0 --> stage 1 --> ... --> other texture
//     y, y+1      y-1, y      y-2, y-1            y-STAGES, y-STAGES+1
//
// Each stage spoils one more position at both ends of the texel, which is what the ghosts are for.
// Invocations never talk to each other, so there are no barriers and no workgroup memory.

override STAGES = 8u;
override WORKGROUP_SIZE = 64u;
// A torus. Otherwise all outside the grid is dead.
override WRAPS = true;
// The width is a multiple of 4, so ghosts never change component on their way between texels.
override ALIGNED = true;
// A torus less than 8 cells wide has to go round several times to fill its ghosts.
override LAPS = 1u;
// The rule for the even and the odd stages: LIFE, or five 4-bit gates as in rule/circuit.rs.
override EVEN_RULE = 0xffffffu;
override ODD_RULE = 0xffffffu;
const LIFE = 0xffffffu;

@group(0) @binding(2) var next_cells: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var<storage, read> activity: Activity;

// Written by survey.wgsl.
struct Activity {
    is_known: u32,
    tiles: array<u32>,
}

// Numbers are bit-sliced: each field holds one binary digit for all 128 positions.
struct Sum {
    ones: vec4u,
    twos: vec4u,
}

struct PairSum {
    ones: vec4u,
    twos: vec4u,
    fours: vec4u,
}

struct Rows {
    upper: vec4u,
    lower: vec4u,
}

fn choose(condition: vec4u, if_set: vec4u, if_clear: vec4u) -> vec4u {
    return if_clear ^ (condition & (if_set ^ if_clear));
}

// Calls that begin with the same `a` and `b` share two of the five operations.
fn add_bits(a: vec4u, b: vec4u, c: vec4u) -> Sum {
    return Sum((a ^ b) ^ c, (a & b) | ((a ^ b) & c));
}

fn add_sums(a: Sum, b: Sum) -> PairSum {
    let high = add_bits(a.twos, b.twos, a.ones & b.ones);
    return PairSum(a.ones ^ b.ones, high.ones, high.twos);
}

// B3/S23 in four gates of three inputs, each a single instruction where there is ternary logic. They
// were found by search, and mean nothing by themselves.
fn life(centre: vec4u, pair: PairSum, third: Sum) -> vec4u {
    let a = (pair.twos ^ third.twos) | (pair.fours & pair.twos);
    let b = (a ^ pair.ones) | centre;
    let c = (b ^ pair.ones) & (b ^ third.ones);
    return (c ^ a) & (c | (a ^ pair.fours));
}

// `rule` is a constant, so this folds to one or two instructions.
fn gate(rule: u32, index: u32, centre: vec4u, odd: vec4u) -> vec4u {
    let table = vec4(0u) - ((vec4(rule >> (4u * index)) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
    return choose(centre, choose(odd, table.wwww, table.zzzz), choose(odd, table.yyyy, table.xxxx));
}

// The left neighbours of components x and z, and the right ones of y and w.
fn outer_neighbours(row: vec4u) -> vec4u {
    return vec4(row.w << 1u, row.z, row.y, row.x >> 1u);
}

// The next state of a row, given each of its cells plus the two above and below it. Components x and y
// have two of their three columns in common, and so have z and w.
fn next_state(rule: u32, centre: vec4u, columns: Sum) -> vec4u {
    let pair = add_sums(Sum(columns.ones.xxzz, columns.twos.xxzz), Sum(columns.ones.yyww, columns.twos.yyww));
    let third = Sum(outer_neighbours(columns.ones), outer_neighbours(columns.twos));
    if rule == LIFE {
        return life(centre, pair, third);
    }
    let odd = pair.ones ^ third.ones;
    let pairs = add_bits(pair.twos, third.twos, pair.ones & third.ones);
    let below_two = choose(pairs.ones, gate(rule, 1u, centre, odd), gate(rule, 0u, centre, odd));
    let two_or_three = choose(pairs.ones, gate(rule, 3u, centre, odd), gate(rule, 2u, centre, odd));
    let below_four = choose(pairs.twos ^ pair.fours, two_or_three, below_two);
    if (rule >> 16u) == (rule & 15u) {
        return below_four;
    }
    return choose(pairs.twos & pair.fours, gate(rule, 4u, centre, odd), below_four);
}

// On a plane, kills what lies outside the grid. `y` is the grid row of the upper row.
fn clipped(rows: Rows, y: i32, in_grid: vec4u) -> Rows {
    if WRAPS {
        return rows;
    }
    return Rows(
        rows.upper & select(vec4(0u), in_grid, u32(y) < slab.height),
        rows.lower & select(vec4(0u), in_grid, u32(y + 1) < slab.height),
    );
}

// Runs one stage. It remembers nothing but the last two rows it was given, which takes 8 registers.
fn advance(index: u32, stage: ptr<function, Rows>, rows: Rows, y: i32, in_grid: vec4u) -> Rows {
    if index >= STAGES {
        return rows;
    }
    let rule = select(EVEN_RULE, ODD_RULE, index % 2u == 1u);
    let before = *stage;
    *stage = rows;
    let upper = next_state(rule, before.lower, add_bits(before.lower, rows.upper, before.upper));
    let lower = next_state(rule, rows.upper, add_bits(before.lower, rows.upper, rows.lower));
    return clipped(Rows(upper, lower), y - i32(index) - 1, in_grid);
}

// A column of texels and the two that give it its ghosts.
struct Neighbourhood {
    left: vec2u,
    own: vec2u,
    right: vec2u,
    left_width: u32,
    own_width: u32,
}

fn neighbourhood(column: u32) -> Neighbourhood {
    let left = select(column, slab.columns, column == 0u) - 1u;
    let right = select(column + 1u, 0u, column + 1u == slab.columns);
    return Neighbourhood(
        column_origin(left),
        column_origin(column),
        column_origin(right),
        column_width(left),
        column_width(column),
    );
}

fn load_with_ghosts(around: Neighbourhood, stored_row: u32) -> vec4u {
    let down = vec2(0u, stored_row);
    let own = textureLoad(cells, around.own + down, 0);
    let left = textureLoad(cells, around.left + down, 0);
    let right = textureLoad(cells, around.right + down, 0);
    var row = own | (left >> vec4(around.left_width / 4u)) | (right << vec4(around.own_width / 4u));
    if !ALIGNED {
        row = own | moved_down(left, around.left_width) | moved_up(right, around.own_width);
    }
    if LAPS > 1u {
        for (var lap = 2u; lap <= LAPS; lap++) {
            row |= moved_down(own, lap * slab.width) | moved_up(own, lap * slab.width);
        }
    }
    return row;
}

fn is_settled(column: u32, first_row: u32, last_row: u32) -> bool {
    let first = tile_of(column, first_row);
    var is_active = u32(activity.is_known == 0u);
    for (var tile_row = first.y; tile_row <= tile_of(column, last_row).y; tile_row++) {
        is_active |= activity.tiles[tile_row * slab.tiles_across + first.x];
    }
    return is_active == 0u;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = invocation_index(id, groups, WORKGROUP_SIZE);
    let column = index % slab.columns;
    let first = index / slab.columns * slab.strip_rows;
    if first >= slab.rows {
        return;
    }
    let count = min(slab.strip_rows, slab.rows - first);
    if is_settled(column, first, first + count - 1u) {
        return;
    }

    let around = neighbourhood(column);
    let start = column_start(column);
    let owned = positions(GHOSTS, GHOSTS + around.own_width);
    let in_grid = positions(GHOSTS - min(start, GHOSTS), min(GHOSTS + slab.width - start, 128u));
    let destination = texel_address(column, first);
    // A slab with a halo never needs a row from past its ends, and one without wraps there.
    let stored_rows = slab.rows + 2u * slab.halo;
    var stored_row = (first + slab.halo + (stored_rows - 1u) * STAGES) % stored_rows;

    // Named one by one, because not every compiler keeps an array in registers.
    var stage0: Rows;
    var stage1: Rows;
    var stage2: Rows;
    var stage3: Rows;
    var stage4: Rows;
    var stage5: Rows;
    var stage6: Rows;
    var stage7: Rows;

    // `emitted` is the row of the strip that leaves the last stage. It is negative while they fill.
    for (var emitted = -2 * i32(STAGES); emitted < i32(count); emitted += 2) {
        var rows: Rows;
        rows.upper = load_with_ghosts(around, stored_row);
        stored_row = select(stored_row + 1u, 0u, stored_row + 1u == stored_rows);
        rows.lower = load_with_ghosts(around, stored_row);
        stored_row = select(stored_row + 1u, 0u, stored_row + 1u == stored_rows);

        let y = i32(slab.top + first + STAGES) + emitted;
        rows = clipped(rows, y, in_grid);
        rows = advance(0u, &stage0, rows, y, in_grid);
        rows = advance(1u, &stage1, rows, y, in_grid);
        rows = advance(2u, &stage2, rows, y, in_grid);
        rows = advance(3u, &stage3, rows, y, in_grid);
        rows = advance(4u, &stage4, rows, y, in_grid);
        rows = advance(5u, &stage5, rows, y, in_grid);
        rows = advance(6u, &stage6, rows, y, in_grid);
        rows = advance(7u, &stage7, rows, y, in_grid);

        if u32(emitted) < count {
            textureStore(next_cells, destination + vec2(0u, u32(emitted)), rows.upper & owned);
        }
        if u32(emitted + 1) < count {
            textureStore(next_cells, destination + vec2(0u, u32(emitted + 1)), rows.lower & owned);
        }
    }
}
