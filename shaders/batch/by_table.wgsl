// The next state of the centres of 3x3 blocks, which are given row by row. src/gpu/table.rs writes `next_by_table`.

fn next_of_block(generation: u32, nw: vec4u, n: vec4u, ne: vec4u, w: vec4u, centre: vec4u, e: vec4u, sw: vec4u, s: vec4u, se: vec4u) -> vec4u {
    return next_by_table(generation, nw, n, ne, w, centre, e, sw, s, se);
}
