//! Runs a random soup until little is left of it, and draws a corner of the ash.

use torus_life::{Rect, Size, World};

fn main() -> torus_life::Result<()> {
    let mut world = World::builder().size(Size::new(1024, 1024)?).soup(0.375, 1).build()?;
    for _ in 0..5 {
        world.advance(1000)?;
        println!("generation {}: {} cells", world.generation(), world.population()?);
    }

    let cells = world.read(Rect::new(0, 0, 72, 24))?;
    for y in 0..24 {
        println!("{}", String::from_iter((0..72).map(|x| if cells.get(x, y) { 'O' } else { '.' })));
    }
    Ok(())
}
