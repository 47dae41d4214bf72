// One generation of a texel under a Life-like rule. Follows layout.wgsl and sums.wgsl.

// The left neighbours of components x and z, and the right ones of y and w.
fn outer_neighbours(row: vec4u) -> vec4u {
    return vec4(row.w << 1u, row.z, row.y, row.x >> 1u);
}

// The next state of a row, given each of its cells plus the two above and below it. Components x and y
// have two of their three columns in common, and so have z and w.
//
// `outside` is all ones for a row that lies beyond a plane's edge, and has to stay dead. Such a row
// has at most one live cell in each column. Life's circuits then take the shared two columns to hold
// one between them, which makes two at most, and so no birth.
fn next_state(rule: u32, centre: vec4u, columns: Sum, outside: u32) -> vec4u {
    let first = Sum(columns.ones.xxzz, columns.twos.xxzz);
    let second = Sum(columns.ones.yyww, columns.twos.yyww);
    let third = Sum(outer_neighbours(columns.ones), outer_neighbours(columns.twos));
    let unknown_zero = select(0u, slab.zero, TERNARY);
    if rule != LIFE {
        return any_rule(rule, centre, add_sums(first, second, unknown_zero), third) & vec4(~outside);
    }
    if TERNARY {
        return life_by_ternary_gates(centre, add_sums(first, second, select(unknown_zero, outside, IS_WALLED)), third);
    }
    return life_by_binary_gates(centre, first, second, third, outside);
}

// The next state of two rows. `outside` is for the upper and for the lower.
fn apply_rule(stage: u32, above: vec4u, rows: Rows, below: vec4u, outside: vec2u) -> Rows {
    let rule = select(EVEN_RULE, ODD_RULE, stage % 2u == 1u);
    return Rows(
        next_state(rule, rows.upper, add_bits(rows.upper, rows.lower, above), outside.x),
        next_state(rule, rows.lower, add_bits(rows.upper, rows.lower, below), outside.y),
    );
}
