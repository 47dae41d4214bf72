// The part of a slab that a kernel reads, writes or hashes, seen as rows of plain 32-cell words.

struct Region {
    // Grid columns; `right` is just outside.
    left: u32,
    right: u32,
    // Rows of the slab.
    first_row: u32,
    rows: u32,
    // The grid column at which the first word of a row starts, and the words in a row.
    word_start: i32,
    words: u32,
    // What the hashes call that first word and the first row, and their key.
    world_word: u32,
    world_y: u32,
    key: vec2u,
    threshold: u32,
    padding: u32,
}

@group(0) @binding(2) var<uniform> region: Region;
