// Fills in `before` for each word of a frame, with an invocation for each row of each layer. Follows frame.wgsl.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read_write> words: array<Word>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = invocation_index(id, 64u) * frame.words;
    var before = 0u;
    for (var word = first; word < min(first + frame.words, arrayLength(&words)); word++) {
        words[word].before = before;
        before += countOneBits(words[word].cells);
    }
}
