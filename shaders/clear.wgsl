// Zeroes a buffer. The device's own command for that would end the compute pass.

@group(0) @binding(0) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    if index < arrayLength(&words) {
        words[index] = 0u;
    }
}
