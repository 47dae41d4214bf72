// How a grid lies in textures. Every other shader that touches cells starts with this file.
//
// A texel is four 32-bit components holding 128 *positions* of one row, interleaved so that a
// cell's left and right neighbours are the same bit of the components beside it:
//
//                 bit 0   1   2  ...  29   30   31
//     component x     0   4   8  ... 116  120  124
//               y     1   5   9  ... 117  121  125
//               z     2   6  10  ... 118  122  126
//               w     3   7  11  ... 119  123  127
//                   '-ghosts-'--own cells--'-ghosts-'
//
// Positions 8 to 119 are the texel's own cells. The rest are stored as zero, and the step kernel
// fills them in from the texels on either side. So that one neighbour is always enough for that, the
// last column of texels takes cells from the one before it until it has at least 8.
//
// A grid that does not fit one texture is cut into *slabs* of whole rows, each with copies of the
// rows above and below it (its halo). A slab wider than a texture is folded: the columns that do not
// fit continue underneath.
//
// Where edges are glued (crates/core/src/space/surface.rs), every slab has a halo, and one more column of texels:
// the *seam*. It holds the 8 cells past the right end of each row, and then the 8 before its left.
//
// With more than two states, all that is there once for each binary digit of a state. These *planes* lie one
// below another in the same texture.
//
// GHOSTS and OWN_CELLS are declared by src/gpu/texel.rs.

// `Beyond` in crates/core/src/space/surface.rs.
const DEAD = 0u;
const WRAPPED = 1u;
const GLUED = 2u;

struct Slab {
    // The grid's width and height in cells.
    width: u32,
    height: u32,
    // The first row of the grid that this slab owns, and how many it owns.
    top: u32,
    rows: u32,
    // Extra rows above and below. A lone slab that wraps has none, and is its own neighbour.
    halo: u32,
    // Texels across the grid, and across the texture.
    columns: u32,
    fold: u32,
    // The height of a job (jobs.wgsl).
    job_rows: u32,
    // Tiles, by which settled regions are skipped: their size, their number, and this slab's share.
    tile_columns: u32,
    tile_rows: u32,
    tiles_across: u32,
    tiles_down: u32,
    first_tile_row: u32,
    last_tile_row: u32,
    beyond: u32,
    // Always 0, which the compiler cannot know (rule.wgsl).
    zero: u32,
    // How many planes there are, the rows of the texture that each takes, and the one that a kernel works on.
    planes: u32,
    plane_rows: u32,
    plane: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var cells: texture_2d<u32>;

// The grid column of a texel's first own cell. One past the last texel, it is the grid's width.
fn column_start(column: u32) -> u32 {
    let start = min(column * OWN_CELLS, max(slab.width, GHOSTS) - GHOSTS);
    return select(start, slab.width, column >= slab.columns);
}

fn column_width(column: u32) -> u32 {
    return column_start(column + 1u) - column_start(column);
}

// The column of texels that owns grid column `x`.
fn column_of(x: u32) -> u32 {
    return select(x / OWN_CELLS, slab.columns - 1u, x + GHOSTS >= slab.width);
}

// Where a column starts in the texture, halo included.
fn column_origin(column: u32) -> vec2u {
    return vec2(column % slab.fold, column / slab.fold * (slab.rows + 2u * slab.halo) + slab.plane * slab.plane_rows);
}

// Where a texel is. Here and below, `row` counts from the slab's first own row.
fn texel_address(column: u32, row: u32) -> vec2u {
    return column_origin(column) + vec2(0u, slab.halo + row);
}

fn texel_at(column: u32, row: u32) -> vec4u {
    return textureLoad(cells, texel_address(column, row), 0);
}

// From a texel of the first plane to the same one of another.
fn to_plane(plane: u32) -> vec2u {
    return vec2(0u, plane * slab.plane_rows);
}

// The cells of a texel of the first plane that are not in state 0.
fn occupied_at(address: vec2u) -> vec4u {
    var occupied = textureLoad(cells, address, 0);
    for (var plane = 1u; plane < slab.planes; plane++) {
        occupied |= textureLoad(cells, address + to_plane(plane), 0);
    }
    return occupied;
}

// The positions from `start` up to, but not including, `end`. Both may be up to 128.
fn positions(start: u32, end: u32) -> vec4u {
    return positions_below(end) & ~positions_below(start);
}

fn positions_below(end: u32) -> vec4u {
    let bits = (vec4(end) + vec4(3u, 2u, 1u, 0u)) / 4u;
    return select((vec4(1u) << bits) - 1u, vec4(~0u), bits >= vec4(32u));
}

// Moves every cell `count` positions down or up, for a count below 124.
fn moved_down(texel: vec4u, count: u32) -> vec4u {
    return rotated(texel, count) >> ((vec4(count) + vec4(0u, 1u, 2u, 3u)) / 4u);
}

fn moved_up(texel: vec4u, count: u32) -> vec4u {
    return rotated(texel, 0u - count) << ((vec4(count) + vec4(3u, 2u, 1u, 0u)) / 4u);
}

fn rotated(texel: vec4u, count: u32) -> vec4u {
    let once = select(texel, texel.yzwx, (count & 1u) != 0u);
    return select(once, once.zwxy, (count & 2u) != 0u);
}

// The first 32 positions of a texel in plain order, and back.
fn to_plain(texel: vec4u) -> u32 {
    var bits = texel & vec4(0xffu);
    bits = (bits | (bits << vec4(12u))) & vec4(0x000f000fu);
    bits = (bits | (bits << vec4(6u))) & vec4(0x03030303u);
    bits = (bits | (bits << vec4(3u))) & vec4(0x11111111u);
    return bits.x | (bits.y << 1u) | (bits.z << 2u) | (bits.w << 3u);
}

fn from_plain(word: u32) -> vec4u {
    var bits = (vec4(word) >> vec4(0u, 1u, 2u, 3u)) & vec4(0x11111111u);
    bits = (bits | (bits >> vec4(3u))) & vec4(0x03030303u);
    bits = (bits | (bits >> vec4(6u))) & vec4(0x000f000fu);
    return (bits | (bits >> vec4(12u))) & vec4(0xffu);
}

// Whether the cell in grid column `x`, which is inside the grid, is alive.
fn cell_at(x: u32, row: u32) -> bool {
    let column = column_of(x);
    return (moved_down(texel_at(column, row), GHOSTS + x - column_start(column)).x & 1u) != 0u;
}

// Where the 32 cells from a grid column on are, in any row: in a texel, and perhaps the next.
struct WordPlace {
    first: vec2u,
    second: vec2u,
    // The first cell's position, and the bit of the word at which the second texel's cells start.
    position: u32,
    taken: u32,
    // The bits before the grid's left edge, and all ones for each texel that has any of the cells.
    skipped: u32,
    is_used: vec2u,
}

fn word_place(x: i32) -> WordPlace {
    let first = u32(clamp(x, 0, i32(slab.width) - 1));
    let column = column_of(first);
    let taken = column_start(column + 1u) - first;
    let is_inside = x > -32 && x < i32(slab.width);
    let has_second = is_inside && taken < 32u && column + 1u < slab.columns;
    return WordPlace(
        texel_address(column, 0u),
        texel_address(column + u32(has_second), 0u),
        GHOSTS + first - column_start(column),
        min(taken, 31u),
        u32(clamp(-x, 0, 31)),
        select(vec2(0u), vec2(~0u), vec2(is_inside, has_second)),
    );
}

// Lowest bit leftmost. Cells outside the grid are dead. `row` may have `to_plane(plane).y` added to it.
fn word_in_row(place: WordPlace, row: u32) -> u32 {
    let first = to_plain(moved_down(textureLoad(cells, place.first + vec2(0u, row), 0), place.position));
    let second = to_plain(moved_down(textureLoad(cells, place.second + vec2(0u, row), 0), GHOSTS));
    return ((first & place.is_used.x) | ((second & place.is_used.y) << place.taken)) << place.skipped;
}

// The 32 cells from grid column `x` on.
fn word_at(x: i32, row: u32) -> u32 {
    return word_in_row(word_place(x), row);
}

// The tile that a texel is in. The last tile each way takes in the remainder.
fn tile_of(column: u32, row: u32) -> vec2u {
    let tile = vec2(column / slab.tile_columns, slab.first_tile_row + row / slab.tile_rows);
    return min(tile, vec2(slab.tiles_across - 1u, slab.last_tile_row));
}

// Tiles do not line up across a glued edge, so all that are on one count as neighbours. They share one
// more word of the list of active tiles, after the tiles' own.
fn is_on_a_glued_edge(tile: vec2u) -> bool {
    let last = vec2(slab.tiles_across, slab.tiles_down) - 1u;
    return slab.beyond == GLUED && (any(tile == vec2(0u)) || any(tile == last));
}
