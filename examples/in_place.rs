//! Advances cells that the caller keeps in its own rows.

use torus_life::{Rule, Topology, advance_rows};

fn main() -> torus_life::Result<()> {
    let mut rows = vec![vec![false; 8]; 6];
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)] {
        rows[y][x] = true;
    }

    advance_rows(&mut rows, Rule::LIFE, Topology::Torus, 12)?;

    for row in rows {
        println!("{}", String::from_iter(row.into_iter().map(|alive| if alive { 'O' } else { '.' })));
    }
    Ok(())
}
