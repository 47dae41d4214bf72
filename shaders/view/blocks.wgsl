// What count.wgsl and mix.wgsl are asked for, and where they put densities. Follows layout.wgsl.

struct CountParams {
    // The blocks wanted, from the grid's corner, and where the first of them goes.
    first: vec2u,
    size: vec2u,
    corner: vec2u,
    level: u32,
    padding: u32,
}

@group(0) @binding(2) var<uniform> params: CountParams;
// The bits of an f32, because only r32uint is sure to be both readable and writable.
@group(0) @binding(3) var densities: texture_storage_2d<r32uint, read_write>;

