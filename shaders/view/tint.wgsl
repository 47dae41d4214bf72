// A block's *tint* is four bytes: the mean colour of its cells that are not in state 0, and their mean weight.
// Follows `Mix` in colouring.rs.

// A tint in the form in which those of several blocks add up.
fn weighted(tint: u32, density: f32) -> vec4f {
    let parts = unpack4x8unorm(tint);
    return vec4(parts.rgb, 1.0) * parts.a * density;
}

// The reverse, from the sum of those and the sum of their densities.
fn tint_of(sum: vec4f, density: f32) -> u32 {
    if density == 0.0 {
        return 0u;
    }
    return pack4x8unorm(vec4(sum.rgb / sum.a, sum.a / density));
}

