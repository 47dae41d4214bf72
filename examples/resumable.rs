//! A run with statistics and a GIF that is cancelled half-way, and then finished from its checkpoint.
//! It writes `gun.gif`, `gun.csv` and `gun.checkpoint` in the current folder.

use torus_life::{Notice, Observer, Pattern, Run, World};

/// Prints the run's messages, and cancels it after `limit` generations.
struct Impatient {
    done: u64,
    limit: u64,
}

impl Observer for Impatient {
    fn progress(&mut self, done: u64, _total: u64) {
        self.done = done;
    }

    fn is_cancelled(&mut self) -> bool {
        self.done >= self.limit
    }

    fn notice(&mut self, notice: &Notice) {
        eprintln!("{notice}");
    }
}

fn main() -> torus_life::Result<()> {
    let gun = World::builder().pattern(Pattern::named("gosper-glider-gun")?);
    let run = Run::new(240).stats("gun.csv").output("gun.gif").fps(25).checkpoint("gun.checkpoint");
    run.execute(gun, &mut Impatient { done: 0, limit: 120 })?;

    // This could as well be another process, or another machine.
    let rest = Run::resume("gun.checkpoint");
    let world = rest.execute(World::builder(), &mut Impatient { done: 0, limit: u64::MAX })?.world;
    println!("generation {}: {} cells", world.generation(), world.population()?);
    Ok(())
}
