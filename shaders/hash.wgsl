// The soup and the digest of cells/hash.rs, which explains them.

const GOLDEN_RATIO = 0x9e3779b9u;

fn scramble(input: u32) -> u32 {
    var bits = (input ^ (input >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16u);
}

fn place_keys(key: vec2u, word: u32, y: u32) -> vec2u {
    let row = scramble(y ^ key.x);
    let first = scramble((word + row) ^ key.y);
    return vec2(first, scramble(row ^ (first + GOLDEN_RATIO)));
}

fn soup_word(keys: vec2u, threshold: u32) -> u32 {
    if (threshold >> 31u) == 1u {
        return ~0u;
    }
    var alive = 0u;
    var undecided = ~0u;
    var counter = keys.x;
    for (var digits = threshold << 1u; digits != 0u && undecided != 0u; digits <<= 1u) {
        let random = scramble(scramble(counter) ^ keys.y);
        let digit = 0u - (digits >> 31u);
        alive |= undecided & digit & ~random;
        undecided &= ~(digit ^ random);
        counter += GOLDEN_RATIO;
    }
    return alive;
}

fn digest_word(keys: vec2u, word: u32) -> vec2u {
    let sums = vec2(scramble(scramble(word ^ keys.x) ^ keys.y), scramble(scramble(word ^ keys.y) + keys.x));
    return select(sums, vec2(0u), word == 0u);
}
