// Finds the tiles that the last pass changed, and marks them and their neighbours as active.
// engine/schedule.rs explains why the others can then be skipped. Follows jobs.wgsl.

@group(0) @binding(3) var earlier_cells: texture_2d<u32>;
@group(0) @binding(4) var<storage, read_write> active_tiles: array<atomic<u32>>;

fn wake_around(tile: vec2u) {
    let tiles = vec2(slab.tiles_across, slab.tiles_down);
    for (var neighbour = 0u; neighbour < 9u; neighbour++) {
        // Offset by one whole grid, to stay positive.
        let beside = tile + tiles + vec2(neighbour % 3u, neighbour / 3u) - 1u;
        if slab.beyond == WRAPPED || all(beside / tiles == vec2(1u)) {
            atomicStore(&active_tiles[beside.y % tiles.y * tiles.x + beside.x % tiles.x], 1u);
        }
    }
    if is_on_a_glued_edge(tile) {
        atomicStore(&active_tiles[tiles.x * tiles.y], 1u);
    }
}

fn differences_at(address: vec2u) -> vec4u {
    return textureLoad(cells, address, 0) ^ textureLoad(earlier_cells, address, 0);
}

fn has_changed(address: vec2u) -> bool {
    var differences = differences_at(address);
    for (var plane = 1u; plane < slab.planes; plane++) {
        differences |= differences_at(address + to_plane(plane));
    }
    return any(differences != vec4(0u));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let job = planned_job(invocation_index(id, 64u));
    let origin = texel_address(job.column, 0u);
    var row = job.first_row;
    while row < job.first_row + job.rows {
        if has_changed(origin + vec2(0u, row)) {
            wake_around(tile_of(job.column, row));
            row = (row / slab.tile_rows + 1u) * slab.tile_rows;
        } else {
            row++;
        }
    }
}
