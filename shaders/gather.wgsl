// Fills in the part of the ring that shows this slab's cells. Follows ring.wgsl.

// As in crates/core/src/space/surface.rs, which alone knows how edges join. Positions count from the grid's corner.
struct Piece {
    // The top-left position that it covers, and the first one past its bottom-right.
    start: vec2i,
    end: vec2i,
    // The cell that is shown at `start`, and how that changes with a step right and a step down.
    source: vec2i,
    rightwards: vec2i,
    downwards: vec2i,
}

@group(0) @binding(2) var<storage, read> pieces: array<Piece>;
@group(0) @binding(3) var<storage, read_write> ring: array<u32>;

// Positions side by side.
struct Stretch {
    start: vec2i,
    length: i32,
}

fn stretch_of(word: u32) -> Stretch {
    if word >= halo_words() {
        let index = word - halo_words();
        let x = select(i32(slab.width), -i32(GHOSTS), index % 2u == 1u);
        return Stretch(vec2(x, i32(index / 2u) - i32(GHOSTS)), i32(GHOSTS));
    }
    let column = word / 4u % slab.columns;
    let row = word / 4u / slab.columns;
    let x = i32(column_start(column) + word % 4u * QUARTER);
    let y = i32(row + select(0u, slab.height, row >= GHOSTS)) - i32(GHOSTS);
    return Stretch(vec2(x, y), min(i32(QUARTER), i32(column_start(column + 1u)) - x));
}

fn is_in_slab(y: i32) -> bool {
    return u32(y) - slab.top < slab.rows;
}

// Some cells in a line, as bits, and a bit for each of them that is in this slab.
fn line_from(first: vec2i, step: vec2i, length: i32) -> vec2u {
    if step.y == 0 {
        if !is_in_slab(first.y) {
            return vec2(0u);
        }
        let leftmost = min(first.x, first.x + step.x * (length - 1));
        let word = word_at(leftmost, u32(first.y) - slab.top);
        let mask = (1u << u32(length)) - 1u;
        return vec2(select(word, reverseBits(word) >> u32(32 - length), step.x < 0) & mask, mask);
    }
    var line = vec2(0u);
    for (var index = 0; index < length; index++) {
        let y = first.y + step.y * index;
        if is_in_slab(y) {
            line |= vec2(u32(cell_at(u32(first.x), u32(y) - slab.top)), 1u) << vec2(u32(index));
        }
    }
    return line;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let word = invocation_index(id, 64u);
    if word >= arrayLength(&ring) {
        return;
    }
    let stretch = stretch_of(word);
    var found = vec2(0u);
    var at = stretch.start;
    let end = at.x + stretch.length;
    while at.x < end {
        var index = 0u;
        while index + 1u < arrayLength(&pieces) && (any(at < pieces[index].start) || any(at >= pieces[index].end)) {
            index++;
        }
        let piece = pieces[index];
        let offset = at - piece.start;
        let first = piece.source + piece.rightwards * offset.x + piece.downwards * offset.y;
        let length = max(min(end, piece.end.x) - at.x, 1);
        found |= line_from(first, piece.rightwards, length) << vec2(u32(at.x - stretch.start.x));
        at.x += length;
    }
    ring[word] = (ring[word] & ~found.y) | found.x;
}
