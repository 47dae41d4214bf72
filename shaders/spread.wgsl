// Copies the ring into a slab's seam and, if the slab is the first or the last, its outer halo.
// Follows ring.wgsl.

// This shader does not read `cells`, whose binding is therefore free.
@group(0) @binding(1) var<storage, read> ring: array<u32>;
@group(0) @binding(2) var own_cells: texture_storage_2d<rgba32uint, write>;

// Cells in plain order as a texel, from a position that is a multiple of 4.
fn placed(word: u32, position: u32) -> vec4u {
    return from_plain(word) << vec4(position / 4u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    let stored_rows = slab.rows + 2u * GHOSTS;
    if index < stored_rows {
        let first = halo_words() + 2u * (slab.top + index);
        let seam = placed(ring[first] | (ring[first + 1u] << GHOSTS), GHOSTS);
        textureStore(own_cells, column_origin(slab.columns) + vec2(0u, index), seam);
        return;
    }
    let texel = index - stored_rows;
    let row = texel / slab.columns;
    let is_below = row >= GHOSTS;
    let is_outermost = select(slab.top == 0u, slab.top + slab.rows == slab.height, is_below);
    if row < 2u * GHOSTS && is_outermost {
        var merged = vec4(0u);
        for (var quarter = 0u; quarter < 4u; quarter++) {
            merged |= placed(ring[4u * texel + quarter], GHOSTS + quarter * QUARTER);
        }
        let stored_row = row + select(0u, slab.rows, is_below);
        textureStore(own_cells, column_origin(texel % slab.columns) + vec2(0u, stored_row), merged);
    }
}
