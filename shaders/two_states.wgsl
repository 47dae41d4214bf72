// Rows of cells that have two states, and so one plane. Follows step.wgsl.

alias Cells = vec4u;
alias TwoRows = Rows;

fn load_cells(column: Column, stored_row: u32, y: i32) -> Cells {
    return load_with_ghosts(0u, column, stored_row, y);
}

fn store_cells(job: Job, column: Column, row: i32, texel: Cells) {
    store(0u, job, column, row, texel);
}

// The next state of two rows, of which the upper is grid row `y`.
fn next_rows(stage: u32, column: Column, y: i32, above: Cells, rows: TwoRows, below: Cells) -> TwoRows {
    let next = apply_rule(stage, above, rows, below, vec2(outside(y), outside(y + 1)));
    return Rows(walled(column, next.upper), walled(column, next.lower));
}
