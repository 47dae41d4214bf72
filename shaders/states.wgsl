// Rows of cells that have more than two states. It takes the place of two_states.wgsl. src/gpu/states.rs writes
// out `Cells`, which has a texel for each plane, and the functions that go through them.

struct TwoRows {
    upper: Cells,
    lower: Cells,
}

// The positions of grid row `y` that may be in a state other than 0.
fn inside(column: Column, y: i32) -> vec4u {
    return walled(column, vec4(~outside(y)));
}

// As in two_states.wgsl.
fn next_rows(stage: u32, column: Column, y: i32, above: Cells, rows: TwoRows, below: Cells) -> TwoRows {
    let alive = Rows(is_alive(rows.upper), is_alive(rows.lower));
    let lives = apply_rule(stage, is_alive(above), alive, is_alive(below), vec2(outside(y), outside(y + 1)));
    return TwoRows(
        next_states(above, rows.upper, rows.lower, lives.upper, inside(column, y)),
        next_states(rows.upper, rows.lower, below, lives.lower, inside(column, y + 1)),
    );
}
