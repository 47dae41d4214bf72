// Shows the bytes of a buffer, four bits in each channel of a pixel, the lowest first.

const WIDTH = 2048u;

@group(0) @binding(0) var<storage, read> words: array<u32>;

fn four_bits(index: u32) -> f32 {
    let word = words[min(index / 8u, arrayLength(&words) - 1u)];
    return f32((word >> (index % 8u * 4u)) & 15u) / 15.0;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let first = 3u * (u32(position.y) * WIDTH + u32(position.x));
    return vec4(four_bits(first), four_bits(first + 1u), four_bits(first + 2u), 1.0);
}
