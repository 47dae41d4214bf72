// Adds a rectangle of a slab's cells to a frame. Follows layout.wgsl and frame.wgsl.

// As in the slab, and how many of `members` are used.
override PLANES = 1u;
override MEMBERS = 1u;

// An invocation takes a word of so many rows, since finding its place costs more than a row does.
override ROWS = 1u;

struct Entry {
    // The rectangle's corner in the slab and in the frame, and its size.
    source: vec2u,
    corner: vec2u,
    size: vec2u,
    // As in the frame.
    words: u32,
    rows: u32,
}

// A state that counts, and a bit for each layer that it is in.
struct Member {
    state: u32,
    layers: u32,
    padding: vec2u,
}

@group(0) @binding(2) var<uniform> entry: Entry;
@group(0) @binding(3) var<uniform> members: array<Member, 256>;
@group(0) @binding(4) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let first_word = entry.corner.x / 32u;
    let end = entry.corner.x + entry.size.x;
    let across = (end + 31u) / 32u - first_word;
    let word = first_word + index % across;
    let first_row = index / across * ROWS;
    let x = i32(entry.source.x + 32u * word) - i32(entry.corner.x);
    let skipped = max(entry.corner.x, 32u * word) - 32u * word;
    let left_over = 32u * word + 32u - min(end, 32u * word + 32u);
    let in_rectangle = (~0u << skipped) & (~0u >> left_over);
    let place = word_place(x);
    let end_row = min(first_row + ROWS, entry.size.y);

    for (var row = first_row; row < end_row; row++) {
        var digits: array<u32, 8>;
        for (var plane = 0u; plane < PLANES; plane++) {
            digits[plane] = word_in_row(place, entry.source.y + row + to_plane(plane).y);
        }
        for (var member = 0u; member < MEMBERS; member++) {
            var in_state = in_rectangle;
            for (var plane = 0u; plane < PLANES; plane++) {
                in_state &= digits[plane] ^ (((members[member].state >> plane) & 1u) - 1u);
            }
            for (var layers = members[member].layers; layers != 0u; layers &= layers - 1u) {
                words[(firstTrailingBit(layers) * entry.rows + entry.corner.y + row) * entry.words + word] |= in_state;
            }
        }
    }
}
