// Adds a region to the digest. Follows layout.wgsl, region.wgsl and hash.wgsl.

const STRIP_ROWS = 128u;

@group(0) @binding(3) var<storage, read_write> digest: array<atomic<u32>, 2>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let word = index % region.words;
    let first = index / region.words * STRIP_ROWS;

    var sums = vec2(0u);
    for (var row = first; row < min(first + STRIP_ROWS, region.rows); row++) {
        let keys = place_keys(region.key, region.world_word + word, region.world_y + row);
        sums += digest_word(keys, word_at(region.word_start + i32(32u * word), region.first_row + row));
    }
    if any(sums != vec2(0u)) {
        atomicAdd(&digest[0], sums.x);
        atomicAdd(&digest[1], sums.y);
    }
}
