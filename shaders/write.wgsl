// Merges plain words, or soup, into the texels that a region touches. A texture cannot be read and
// written at once, so they go to the other one. Follows layout.wgsl, region.wgsl and hash.wgsl.

override SOUP = false;

@group(0) @binding(3) var<storage, read> words: array<u32>;
@group(0) @binding(4) var merged_cells: texture_storage_2d<rgba32uint, write>;

fn source_word(word: i32, row: u32) -> u32 {
    if u32(word) >= region.words {
        return 0u;
    }
    if SOUP {
        let keys = place_keys(region.key, region.world_word + u32(word), region.world_y + row);
        return soup_word(keys, region.threshold);
    }
    return words[row * region.words + u32(word)];
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let first_column = column_of(region.left);
    let columns = column_of(region.right - 1u) + 1u - first_column;
    let column = first_column + index % columns;
    let row = index / columns;
    if row >= region.rows {
        return;
    }

    let start = column_start(column);
    let offset = i32(start) - i32(GHOSTS) - region.word_start;
    let shift = u32(offset & 31);
    var texel = vec4(0u);
    var low = source_word(offset >> 5u, row);
    for (var quarter = 0; quarter < 4; quarter++) {
        let high = source_word((offset >> 5u) + quarter + 1, row);
        // Two shifts, since one of 32 would do nothing.
        texel |= from_plain((low >> shift) | ((high << 1u) << (31u - shift))) << vec4(8u * u32(quarter));
        low = high;
    }

    let end = min(region.right, column_start(column + 1u));
    let replaced = positions(GHOSTS + max(region.left, start) - start, GHOSTS + end - start);
    let address = texel_address(column, region.first_row + row);
    textureStore(merged_cells, address, (texel & replaced) | (textureLoad(cells, address, 0) & ~replaced));
}
