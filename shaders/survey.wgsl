// Finds the tiles that the last pass changed, and marks them and their neighbours as active.
// engine/schedule.rs explains why the others can then be skipped. Follows layout.wgsl.

struct Activity {
    // Zero means that every tile counts as active.
    is_known: u32,
    tiles: array<u32>,
}

// `Activity` again, for many invocations to write at once.
struct Findings {
    is_known: atomic<u32>,
    tiles: array<atomic<u32>>,
}

@group(0) @binding(2) var earlier_cells: texture_2d<u32>;
@group(0) @binding(3) var<storage, read> activity: Activity;
@group(0) @binding(4) var<storage, read_write> findings: Findings;

// An invocation compares one column of texels down one tile.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = invocation_index(id, groups, 64u);
    if index == 0u {
        atomicStore(&findings.is_known, 1u);
    }
    let column = index % slab.columns;
    let first = index / slab.columns * slab.tile_rows;
    let tile = tile_of(column, first);
    let was_skipped = activity.is_known != 0u && activity.tiles[tile.y * slab.tiles_across + tile.x] == 0u;
    if first >= slab.rows || was_skipped {
        return;
    }

    var changed = false;
    for (var row = first; row < min(first + slab.tile_rows, slab.rows) && !changed; row++) {
        let address = texel_address(column, row);
        changed = any(textureLoad(cells, address, 0) != textureLoad(earlier_cells, address, 0));
    }
    if !changed {
        return;
    }
    let tiles = vec2(slab.tiles_across, slab.tiles_down);
    for (var neighbour = 0u; neighbour < 9u; neighbour++) {
        // Offset by one whole grid, to stay positive.
        let beside = tile + tiles + vec2(neighbour % 3u, neighbour / 3u) - 1u;
        if slab.wraps != 0u || all(beside / tiles == vec2(1u)) {
            atomicStore(&findings.tiles[beside.y % tiles.y * tiles.x + beside.x % tiles.x], 1u);
        }
    }
}
