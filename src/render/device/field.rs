//! The densities of the blocks in view, kept up to date with as little work as will do.

use super::layers::{Destination, Layers};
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
use crate::render::lattice::Lattice;
use crate::render::sampling::{BlockSpan, pieces};
use crate::render::theme::COOLING;
use crate::render::unfolding;
use crate::render::{Camera, Colouring, Theme};
use crate::rule::file::RuleFile;
use crate::space::{Axis, Piece, Rect};
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use std::collections::VecDeque;
use std::sync::Arc;
use wgpu::BindingResource::TextureView as View;
use wgpu::TextureView;

/// Blocks sampled beyond the edges of the view, so that a pan has something to show at once. The
/// margin is smaller while the world runs, because it is then sampled again for every picture.
const MARGIN_WHEN_STILL: i64 = 192;
const MARGIN_WHEN_RUNNING: i64 = 32;
/// Densities counted on the CPU go to the device in parts, which stay in the cache and need no fresh pages.
const BLOCKS_IN_UPLOAD: u64 = 1 << 18;
/// A grid that is in view more often than this is small, and is read back in place of a dispatch for each copy.
const MOST_PATCHES: usize = 64;

/// What has happened to the cells since they were last looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    /// Nothing has changed outside these parts of the grid.
    Edited(Vec<Rect>),
    Advanced,
    /// They are unrelated to the last ones, as after opening a file, and may be on another grid.
    Replaced,
}

impl Default for Damage {
    fn default() -> Self {
        Self::Edited(Vec::new())
    }
}

impl Damage {
    const MOST_AREAS: usize = 16;

    pub fn add(&mut self, more: &Self) {
        match (&mut *self, more) {
            (Self::Edited(areas), Self::Edited(more)) => {
                areas.extend(more);
                if areas.len() > Self::MOST_AREAS {
                    *areas = areas.iter().copied().reduce(Rect::union).into_iter().collect();
                }
            }
            (Self::Replaced, _) | (Self::Advanced, Self::Edited(_)) => {}
            _ => *self = more.clone(),
        }
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }
}

/// The densities of a rectangle of blocks, on the device. Its textures may be larger than it is.
#[derive(Clone)]
pub(crate) struct Field {
    pub(super) lattice: Lattice,
    pub(super) spans: [BlockSpan; 2],
    pub(super) layers: Layers,
    pub(super) colouring: Option<Colouring>,
    /// The rule's file, if that has icons.
    pub(super) icons: Option<Arc<RuleFile>>,
    /// How lately each block has changed, for a theme that shows it.
    pub(super) heat: Option<Arc<TextureView>>,
}

impl Field {
    pub(super) fn size(&self) -> [u32; 2] {
        self.spans.each_ref().map(|span| span.len() as u32)
    }
}

/// One view of a world: its last field, and what has changed since.
#[derive(Default)]
pub(crate) struct Lens {
    field: Option<Field>,
    pool: Pool,
    /// Whether heat comes only from the change since the last field.
    forgets: bool,
    pub damage: Damage,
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

pub(crate) struct Sampler {
    gpu: Arc<Gpu>,
    pyramid: Pyramid,
    /// For densities on their way to being mirrored or turned.
    scratch: Pool,
    /// The work for earlier fields that has not yet been seen to finish, oldest first.
    in_flight: VecDeque<Pending<()>>,
}

impl Sampler {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, pyramid: Pyramid::new(), scratch: Pool::default(), in_flight: VecDeque::new() }
    }

    /// Must be told of every change to the cells, as must each lens.
    pub fn note(&mut self, damage: &Damage) {
        self.pyramid.note(damage);
    }

    /// Blocks until the device has made the fields asked for.
    pub fn wait(&mut self) -> Result<()> {
        self.in_flight.drain(..).try_for_each(Pending::collect)
    }

    /// A field that covers what the camera sees, or `None` if the lens's last one still does. With more
    /// than two states it is in the theme's colours, and has no `heat`.
    pub fn sample(
        &mut self,
        world: &World,
        lens: &mut Lens,
        camera: &Camera,
        theme: Theme,
        heat: bool,
    ) -> Result<Option<Field>> {
        let icons = world.rule().file().filter(|file| !file.looks.icons.is_empty()).cloned();
        let colouring =
            Colouring::of(&world.rule(), theme).map(|it| if icons.is_some() { it.numbered() } else { it });
        let heat = heat && colouring.is_none();
        let lattice = Lattice::for_camera(world.drawable(), world.surface(), camera);
        let footprints = [0, 1].map(|axis| lattice.footprints(camera, axis, false));
        let damage = std::mem::take(&mut lens.damage);
        let earlier = lens.field.take().filter(|field| {
            damage != Damage::Replaced
                && field.lattice == lattice
                && field.heat.is_some() == heat
                && field.colouring == colouring
        });
        let covers = |field: &Field| (0..2).all(|axis| field.spans[axis].covers(&footprints[axis]));
        let field = match (&damage, earlier) {
            (Damage::Edited(areas), Some(field)) if covers(&field) && (areas.is_empty() || !heat) => {
                if areas.is_empty() {
                    lens.field = Some(field);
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
                let advanced = damage == Damage::Advanced;
                let margin = if advanced { MARGIN_WHEN_RUNNING } else { MARGIN_WHEN_STILL };
                let spans = [0, 1].map(|axis| BlockSpan::around(&lattice, axis, &footprints[axis], margin));
                let size = spans.each_ref().map(|span| span.len() as u32);
                let layers = Layers::new(colouring, || lens.pool.take(commands.gpu, size));
                let mut field = Field { lattice, spans, layers, colouring, icons, heat: None };
                sampler.fill(commands, world, &field, None)?;
                if heat {
                    let target = lens.pool.take(commands.gpu, field.size());
                    let cooling = match (lens.forgets, advanced) {
                        (true, _) => 0.0,
                        (false, true) => COOLING,
                        (false, false) => 1.0,
                    };
                    warm(commands, &field, earlier.as_ref(), cooling, &target)?;
                    field.heat = Some(target);
                }
                Ok(field)
            }),
        };
        // After a failure nothing that was kept can be trusted.
        lens.field = Some(field.inspect_err(|_| self.pyramid.note(&Damage::Replaced))?);
        Ok(lens.field.clone())
    }

    /// A field of `world` whose heat is how much each block differs in `later`.
    pub fn sample_activity(
        &mut self,
        world: &World,
        later: &World,
        camera: &Camera,
        theme: Theme,
    ) -> Result<Option<Field>> {
        let lens = &mut Lens { forgets: true, ..Lens::default() };
        self.note(&Damage::Advanced);
        let ahead = self.sample(later, lens, camera, theme, true);
        self.note(&Damage::Advanced);
        ahead?;
        lens.damage = Damage::Advanced;
        self.sample(world, lens, camera, theme, true)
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
        for ([column, row], piece) in pieces(&field.spans) {
            let destination = |blocks: Rect| Destination {
                layers: &field.layers,
                colouring: field.colouring,
                corner: [column as i64 + (blocks.x - piece.x), row as i64 + (blocks.y - piece.y)]
                    .map(|it| it as u32),
            };
            let lattice = &field.lattice;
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
    /// Further than any two fields that overlap.
    const FAR: i64 = 1 << 30;
    let earlier_size = earlier.map_or([0; 2], Field::size);
    let earlier = earlier.unwrap_or(field);
    let shift = [0, 1].map(|axis| {
        let shift = field.spans[axis].first() - earlier.spans[axis].first();
        field.lattice.period(axis).map_or(shift, |period| shift.rem_euclid(period)).clamp(-FAR, FAR) as i32
    });
    let period = [0, 1].map(|axis| field.lattice.period(axis).map_or(i32::MAX, |period| period as i32));
    let params =
        HeatParams { size: field.size(), earlier_size, shift, period, cooling, ..Zeroable::zeroed() };
    let params = uniform(commands.gpu, &params);
    let resources = [
        params.as_entire_binding(),
        View(&field.layers.densities),
        View(&earlier.layers.densities),
        View(earlier.heat.as_ref().unwrap_or(&earlier.layers.densities)),
        View(target),
    ];
    commands.run(GpuKernel::View(ViewKernel::Heat), &resources, DispatchSize::rectangle(field.size()))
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
