// The Life shader of the tutorials: one cell a texel, nine loads, one generation a dispatch.
// It is here only to be measured against.

@group(0) @binding(0) var cells: texture_2d<u32>;
@group(0) @binding(1) var next_cells: texture_storage_2d<r32uint, write>;

fn alive(cell: vec2u, dx: i32, dy: i32) -> u32 {
    let size = textureDimensions(cells);
    return textureLoad(cells, vec2u(vec2i(cell + size) + vec2(dx, dy)) % size, 0).x;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = id.xy;
    let neighbours = alive(cell, -1, -1) + alive(cell, 0, -1) + alive(cell, 1, -1)
        + alive(cell, -1, 0) + alive(cell, 1, 0)
        + alive(cell, -1, 1) + alive(cell, 0, 1) + alive(cell, 1, 1);
    let lives = neighbours == 3u || (neighbours == 2u && alive(cell, 0, 0) == 1u);
    textureStore(next_cells, cell, vec4(u32(lives)));
}
