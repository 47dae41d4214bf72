// One generation of a texel under a rule that depends on where the neighbours are. It takes the place of
// rule.wgsl. `next_by_table` is the rule's circuit, which src/gpu/table.rs writes out.

fn next_row(stage: u32, above: vec4u, row: vec4u, below: vec4u) -> vec4u {
    return next_by_table(
        stage,
        left_neighbours(above), above, right_neighbours(above),
        left_neighbours(row), row, right_neighbours(row),
        left_neighbours(below), below, right_neighbours(below),
    );
}

// As in rule.wgsl.
fn apply_rule(stage: u32, above: vec4u, rows: Rows, below: vec4u, outside: vec2u) -> Rows {
    return Rows(
        next_row(stage, above, rows.upper, rows.lower) & ~outside.xxxx,
        next_row(stage, rows.upper, rows.lower, below) & ~outside.yyyy,
    );
}
