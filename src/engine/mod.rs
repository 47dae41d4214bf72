//! Starts the engine that a job asks for: the gpu engine, or one of those in `torus_life_cpu`.

mod auto;
pub(crate) mod batch;
mod cache;
mod cards;
pub(crate) mod gpu;
mod options;
#[cfg(test)]
mod tests;

use crate::cells::hash::Soup;
use crate::error::Result;
use crate::rule::Rule;
use crate::space::{Rect, Surface};
use auto::Auto;
pub(crate) use auto::{JobHints, options_for_counting};
pub(crate) use options::EngineOptions;
pub(crate) use torus_life_core::simd::InstructionSet;
use torus_life_cpu::cpu::CpuEngine;
pub(crate) use torus_life_cpu::cpu::cores;
pub use torus_life_cpu::engine::EngineKind;
pub(crate) use torus_life_cpu::engine::{Edit, Engine, Memory, Runner, Watch};
use torus_life_cpu::transposed::Transposed;
use torus_life_cpu::{hashlife, line};

/// An engine with no live cells.
pub(crate) fn start(
    options: &EngineOptions,
    surface: Surface,
    rule: &Rule,
    generation: u64,
    hints: JobHints,
) -> Result<Box<dyn Engine>> {
    check(options.kind, surface, rule)?;
    if let Some(number) = rule.on_a_line(surface) {
        return line::start(number, surface, |surface, rule| {
            start(options, surface, rule, generation, hints)
        });
    }
    if options.kind == EngineKind::HashLife {
        return Ok(hashlife::start(rule, generation, options.instruction_set(), options.memory)?);
    }
    let start = |surface, rule| Auto::new(options, surface, rule, generation, hints).map(Auto::into_engine);
    if !auto::is_better_on_its_side(options, surface, rule) {
        return start(surface, rule);
    }
    let inner = start(surface.transposed(), &rule.transposed())
        .map_err(|error| error.at(format_args!("the {surface} is run on its side")))?;
    Ok(Box::new(Transposed::new(inner, surface.area, options.instruction_set())))
}

/// The `cpu` engine on a bounded grid with no live cells, held to its dense form.
pub(crate) fn start_dense(
    options: &EngineOptions,
    surface: Surface,
    rule: &Rule,
    generation: u64,
) -> Result<Box<dyn Engine>> {
    Ok(Box::new(CpuEngine::new(surface, rule, generation, options.cpu_settings())?))
}

/// Replaces a rectangle with soup.
pub(crate) fn fill(engine: &mut dyn Engine, rule: &Rule, soup: Soup, area: Rect) -> Result<()> {
    if rule.states_in_a_soup() == 2 {
        return engine.edit(Edit::Fill(soup, area));
    }
    area.bands().try_for_each(|band| engine.edit(Edit::Write(&soup.grid_with_states(band, rule.states())?)))
}

/// Refuses what an engine cannot run.
pub(crate) fn check(kind: EngineKind, surface: Surface, rule: &Rule) -> Result<()> {
    rule.check_surface(surface)?;
    if kind == EngineKind::HashLife { hashlife::check(surface) } else { Ok(()) }
}
