// Copies a region into a buffer of plain words. Follows layout.wgsl and region.wgsl.

@group(0) @binding(3) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = invocation_index(id, 64u);
    if index < region.words * region.rows {
        let x = region.word_start + i32(index % region.words * 32u);
        words[index] = word_at(x, region.first_row + index / region.words);
    }
}
