// As by_table.wgsl, for a Life-like rule. Follows sums.wgsl.

fn next_of_block(generation: u32, nw: vec4u, n: vec4u, ne: vec4u, w: vec4u, centre: vec4u, e: vec4u, sw: vec4u, s: vec4u, se: vec4u) -> vec4u {
    let pair = add_sums(add_bits(nw, n, ne), add_bits(w, centre, e), 0u);
    let third = add_bits(sw, s, se);
    if ODD_RULE != EVEN_RULE && generation % 2u == 1u {
        return next_by_sums(ODD_RULE, centre, pair, third);
    }
    return next_by_sums(EVEN_RULE, centre, pair, third);
}

fn next_by_sums(rule: u32, centre: vec4u, pair: PairSum, third: Sum) -> vec4u {
    if rule == LIFE {
        return life_by_ternary_gates(centre, pair, third);
    }
    return any_rule(rule, centre, pair, third);
}
