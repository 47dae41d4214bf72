//! The densities of the blocks in view, on a device, kept up to date with as little work as will do.

use super::damage::Damage;
use super::layers::{Destination, Layers};
use super::layout::{Layout, Shot};
use super::pool::Pool;
use super::pyramid::Pyramid;
use super::unfold::unfold;
use super::uniform;
use crate::cells::pending::Pending;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::Commands;
use crate::gpu::dispatch_size::DispatchSize;
use crate::gpu::kernel::{GpuKernel, ViewKernel};
use crate::render::Colouring;
use crate::render::lattice::Lattice;
use crate::render::sampling::pieces;
use crate::render::unfolding;
use crate::space::{Axis, Piece, Rect};
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use std::collections::VecDeque;
use std::sync::Arc;
use wgpu::BindingResource::TextureView as View;
use wgpu::TextureView;

/// Densities counted on the CPU go to the device in parts, which stay in the cache and need no fresh pages.
const BLOCKS_IN_UPLOAD: u64 = 1 << 18;
/// A grid that is in view more often than this is small, and is read back in place of a dispatch for each copy.
const MOST_PATCHES: usize = 64;

/// The densities of a rectangle of blocks, on the device. Its textures may be larger than it is.
#[derive(Clone)]
pub(crate) struct Field {
    pub(super) layout: Layout,
    pub(super) layers: Layers,
    /// That of the layout.
    pub(super) colouring: Option<Colouring>,
    /// How lately each block has changed, for a theme that shows it.
    pub(super) heat: Option<Arc<TextureView>>,
}

/// As in `heat.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HeatParams {
    size: [u32; 2],
    earlier_size: [u32; 2],
    shift: [i32; 2],
    period: [i32; 2],
    cooling: f32,
    padding: f32,
    more_padding: [f32; 2],
}

pub(super) struct DeviceSampler {
    gpu: Arc<Gpu>,
    pyramid: Pyramid,
    /// For densities on their way to being mirrored or turned.
    scratch: Pool,
    /// The work for earlier fields that has not yet been seen to finish, oldest first.
    in_flight: VecDeque<Pending<()>>,
}

impl DeviceSampler {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, pyramid: Pyramid::new(), scratch: Pool::default(), in_flight: VecDeque::new() }
    }

    pub fn note(&mut self, damage: &Damage) {
        self.pyramid.note(damage);
    }

    /// Blocks until the device has made the fields asked for.
    pub fn wait(&mut self) -> Result<()> {
        self.in_flight.drain(..).try_for_each(Pending::collect)
    }

    /// A field that covers the shot, or `None` if the `last` one, which it replaces, still does.
    pub fn sample(
        &mut self,
        shot: &Shot,
        last: &mut Option<Field>,
        pool: &mut Pool,
    ) -> Result<Option<Field>> {
        let Shot { world, colouring, has_heat, .. } = *shot;
        let earlier = last.take().filter(|field| shot.follows(&field.layout, field.heat.is_some()));
        let field = match (&shot.damage, earlier) {
            (Damage::Edited(areas), Some(field))
                if shot.is_covered_by(&field.layout) && (areas.is_empty() || !has_heat) =>
            {
                if areas.is_empty() {
                    *last = Some(field);
                    return Ok(None);
                }
                self.submitting(|sampler, commands| {
                    for &area in areas {
                        sampler.fill(commands, world, &field, Some(area))?;
                    }
                    Ok(field)
                })
            }
            (_, earlier) => self.submitting(|sampler, commands| {
                let layout = shot.layout();
                let size = layout.size();
                let layers = Layers::new(colouring, || pool.take(commands.gpu, size));
                let mut field = Field { layout, layers, colouring, heat: None };
                sampler.fill(commands, world, &field, None)?;
                if has_heat {
                    let target = pool.take(commands.gpu, size);
                    warm(commands, &field, earlier.as_ref(), shot.cooling, &target)?;
                    field.heat = Some(target);
                }
                Ok(field)
            }),
        };
        // After a failure nothing that was kept can be trusted.
        *last = Some(field.inspect_err(|_| self.pyramid.note(&Damage::Replaced))?);
        Ok(last.clone())
    }

    /// Submits what `record` records, without waiting for it. Earlier work that has finished is checked.
    fn submitting(
        &mut self,
        record: impl FnOnce(&mut Self, &mut Commands) -> Result<Field>,
    ) -> Result<Field> {
        while let Some(mut oldest) = self.in_flight.pop_front() {
            if !oldest.is_ready()? {
                self.in_flight.push_front(oldest);
                break;
            }
            oldest.collect()?;
        }
        let gpu = self.gpu.clone();
        gpu.guarded(|| {
            let mut commands = Commands::new(&gpu);
            let field = record(self, &mut commands)?;
            // Even with nothing recorded: uploads hold their memory until the next submission.
            self.in_flight.push_back(commands.submit()?);
            Ok(field)
        })
    }

    /// Writes the densities of a field, or of those of its blocks that show the `edited` cells.
    fn fill(
        &mut self,
        commands: &mut Commands,
        world: &World,
        field: &Field,
        edited: Option<Rect>,
    ) -> Result<()> {
        for ([column, row], piece) in pieces(&field.layout.spans) {
            let destination = |blocks: Rect| Destination {
                layers: &field.layers,
                colouring: field.colouring,
                corner: [column as i64 + (blocks.x - piece.x), row as i64 + (blocks.y - piece.y)]
                    .map(|it| it as u32),
            };
            let lattice = &field.layout.lattice;
            if lattice.is_unfolded() {
                self.fill_unfolded(commands, world, lattice, piece, edited, &destination)?;
            } else if let Some(blocks) =
                edited.map_or(Some(piece), |area| piece.intersection(lattice.blocks_over(area)))
            {
                self.fill_blocks(commands, world, lattice, blocks, destination(blocks))?;
            }
        }
        Ok(())
    }

    /// Counts blocks of the grid itself, on the device if the cells are there.
    fn fill_blocks(
        &mut self,
        commands: &mut Commands,
        world: &World,
        lattice: &Lattice,
        blocks: Rect,
        destination: Destination,
    ) -> Result<()> {
        let gpu = commands.gpu;
        if let Some(resident) = world.resident().filter(|resident| Pyramid::can_serve(gpu, resident, lattice))
        {
            return self.pyramid.copy(commands, &resident, lattice, blocks, destination);
        }
        let [left, top] = destination.corner;
        for part in blocks.slices(BLOCKS_IN_UPLOAD.div_ceil(blocks.width)) {
            let corner = [left, top + (part.y - blocks.y) as u32];
            Destination { corner, ..destination }.upload(gpu, world.drawable(), lattice, part)?;
        }
        Ok(())
    }

    /// As `fill_blocks`, for blocks that show shifted, mirrored or turned copies of the grid.
    fn fill_unfolded<'a>(
        &mut self,
        commands: &mut Commands,
        world: &World,
        lattice: &Lattice,
        blocks: Rect,
        edited: Option<Rect>,
        destination: &dyn Fn(Rect) -> Destination<'a>,
    ) -> Result<()> {
        let gpu = commands.gpu;
        let grid = lattice.of_the_grid();
        let mut patches: Vec<_> = unfolding::patches(lattice, blocks).take(MOST_PATCHES + 1).collect();
        let is_few = patches.len() <= MOST_PATCHES;
        if let Some(area) = edited.filter(|_| is_few) {
            let changed = |patch: &Piece| Some(patch.inverse().within(grid.blocks_over(area))?.inverse());
            patches = patches.iter().filter_map(changed).collect();
        }
        let resident = world.resident().filter(|resident| Pyramid::can_serve(gpu, resident, &grid));
        if let Some(resident) = resident.filter(|_| is_few) {
            let longest =
                |axis| patches.iter().map(|patch| patch.source.side(axis) as u32).max().unwrap_or(0);
            let colouring = destination(blocks).colouring;
            let scratch = Layers::new(colouring, || self.scratch.take(gpu, Axis::BOTH.map(longest)));
            for patch in patches {
                let corner = Destination { layers: &scratch, corner: [0; 2], colouring };
                self.pyramid.copy(commands, &resident, &grid, patch.source, corner)?;
                unfold(commands, &grid, patch, &scratch, destination(patch.shown))?;
            }
            return Ok(());
        }
        let parts = if edited.is_some() && is_few {
            patches.iter().map(|patch| patch.shown).collect()
        } else {
            vec![blocks]
        };
        for part in parts {
            destination(part).upload(gpu, world.drawable(), lattice, part)?;
        }
        Ok(())
    }
}

/// Records the writing of a field's heat to `target`, carried over from an earlier field on the same lattice.
fn warm(
    commands: &mut Commands,
    field: &Field,
    earlier: Option<&Field>,
    cooling: f32,
    target: &TextureView,
) -> Result<()> {
    let size = field.layout.size();
    let earlier_size = earlier.map_or([0; 2], |earlier| earlier.layout.size());
    let earlier = earlier.unwrap_or(field);
    let (shift, period) = field.layout.shift_and_period_in(&earlier.layout);
    let params = HeatParams { size, earlier_size, shift, period, cooling, ..Zeroable::zeroed() };
    let params = uniform(commands.gpu, &params);
    let resources = [
        params.as_entire_binding(),
        View(&field.layers.densities),
        View(&earlier.layers.densities),
        View(earlier.heat.as_ref().unwrap_or(&earlier.layers.densities)),
        View(target),
    ];
    commands.run(GpuKernel::View(ViewKernel::Heat), &resources, DispatchSize::rectangle(size))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shaders::assert_layout;

    #[test]
    fn the_heat_shader_agrees_on_its_parameters() {
        let source = GpuKernel::View(ViewKernel::Heat).source();
        assert_layout!(source, "HeatParams", HeatParams: size earlier_size shift period cooling padding more_padding);
    }
}
