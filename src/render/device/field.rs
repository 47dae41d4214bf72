//! The densities of the blocks in view, kept up to date with as little work as will do.

use super::pool::Pool;
use super::pyramid::{Destination, Pyramid};
use super::{at, uniform, upload};
use crate::cells::pending::Pending;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::{Commands, Extent};
use crate::gpu::kernel::{GpuKernel, ViewKernel};
use crate::render::Camera;
use crate::render::sampling::{BlockSpan, Lattice, pieces};
use crate::space::Rect;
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
/// The share of a block's heat that is left after one more picture without a change.
const COOLING: f32 = 0.93;
/// Densities counted on the CPU go to the device in parts, which stay in the cache and need no fresh pages.
const BLOCKS_IN_UPLOAD: u64 = 1 << 18;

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
    pub(super) densities: Arc<TextureView>,
    /// How lately each block has changed, for a theme that shows it.
    pub(super) heat: Option<Arc<TextureView>>,
}

impl Field {
    fn size(&self) -> [u32; 2] {
        self.spans.each_ref().map(|span| span.len() as u32)
    }
}

/// One view of a world: its last field, and what has changed since.
#[derive(Default)]
pub(crate) struct Lens {
    field: Option<Field>,
    pool: Pool,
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
    /// The work for earlier fields that has not yet been seen to finish, oldest first.
    in_flight: VecDeque<Pending<()>>,
}

impl Sampler {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, pyramid: Pyramid::new(), in_flight: VecDeque::new() }
    }

    /// Must be told of every change to the cells, as must each lens.
    pub fn note(&mut self, damage: &Damage) {
        self.pyramid.note(damage);
    }

    /// Blocks until the device has made the fields asked for.
    pub fn wait(&mut self) -> Result<()> {
        self.in_flight.drain(..).try_for_each(Pending::collect)
    }

    /// A field that covers what the camera sees, or `None` if the lens's last one still does.
    pub fn sample(
        &mut self,
        world: &World,
        lens: &mut Lens,
        camera: &Camera,
        heat: bool,
    ) -> Result<Option<Field>> {
        let lattice = Lattice::for_camera(world.picture().drawable, world.surface(), camera);
        let footprints = [0, 1].map(|axis| lattice.footprints(camera, axis, false));
        let damage = std::mem::take(&mut lens.damage);
        let earlier = lens.field.take().filter(|field| {
            damage != Damage::Replaced && field.lattice == lattice && field.heat.is_some() == heat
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
                        sampler.fill(commands, world, &field, Some(lattice.blocks_over(area)))?;
                    }
                    Ok(field)
                })
            }
            (_, earlier) => self.submitting(|sampler, commands| {
                let advanced = damage == Damage::Advanced;
                let margin = if advanced { MARGIN_WHEN_RUNNING } else { MARGIN_WHEN_STILL };
                let spans = [0, 1].map(|axis| BlockSpan::around(&lattice, axis, &footprints[axis], margin));
                let densities = lens.pool.take(commands.gpu, spans.each_ref().map(|span| span.len() as u32));
                let mut field = Field { lattice, spans, densities, heat: None };
                sampler.fill(commands, world, &field, None)?;
                if heat {
                    let target = lens.pool.take(commands.gpu, field.size());
                    let cooling = if advanced { COOLING } else { 1.0 };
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

    /// Writes the densities of a field, or of those of its blocks that are `within` a rectangle.
    fn fill(
        &mut self,
        commands: &mut Commands,
        world: &World,
        field: &Field,
        within: Option<Rect>,
    ) -> Result<()> {
        let gpu = commands.gpu;
        let lattice = &field.lattice;
        let resident = world.picture().resident.filter(|resident| Pyramid::can_serve(gpu, resident, lattice));
        for ([column, row], piece) in pieces(&field.spans) {
            let Some(blocks) = piece.intersection(within.unwrap_or(piece)) else { continue };
            let corner =
                [column as i64 + (blocks.x - piece.x), row as i64 + (blocks.y - piece.y)].map(|it| it as u32);
            if let Some(resident) = &resident {
                let destination = Destination { texture: &field.densities, corner };
                self.pyramid.copy(commands, resident, lattice, blocks, destination)?;
            } else {
                for part in blocks.slices(BLOCKS_IN_UPLOAD.div_ceil(blocks.width)) {
                    let corner = [corner[0], corner[1] + (part.y - blocks.y) as u32];
                    let size = [part.width as u32, part.height as u32];
                    let densities = lattice.densities(world.picture().drawable, part)?;
                    upload(gpu, at(&field.densities, corner), size, &densities);
                }
            }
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
        View(&field.densities),
        View(&earlier.densities),
        View(earlier.heat.as_ref().unwrap_or(&earlier.densities)),
        View(target),
    ];
    commands.run(GpuKernel::View(ViewKernel::Heat), &resources, Extent::Rectangle(field.size()))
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
