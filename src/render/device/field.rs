//! The densities of the blocks in view, kept up to date with as little work as will do.

use super::pool::Pool;
use super::pyramid::Pyramid;
use super::{Kernel, at, uniform, upload};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::Camera;
use crate::render::sampling::{Lattice, Span, pieces};
use crate::space::Rect;
use crate::world::World;
use bytemuck::{Pod, Zeroable};
use std::sync::Arc;
use wgpu::BindingResource::TextureView as View;
use wgpu::TextureView;

/// Blocks sampled beyond the edges of the view, so that a pan has something to show at once. There
/// are fewer while the world runs, when they are paid for with every picture.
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
    /// They are no longer descended from the last ones, and may be on another grid.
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
    pub(super) spans: [Span; 2],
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

/// `Job` in `heat.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HeatJob {
    size: [u32; 2],
    earlier_size: [u32; 2],
    shift: [i32; 2],
    period: [i32; 2],
    cooling: f32,
    padding: f32,
    more_padding: [f32; 2],
}

fn heat_kernel() -> Kernel {
    Kernel::new("heat", &[include_str!("../../../shaders/view/heat.wgsl")], [16, 16])
}

pub(crate) struct Sampler {
    gpu: Arc<Gpu>,
    pyramid: Pyramid,
    heat: Kernel,
}

impl Sampler {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, pyramid: Pyramid::new(), heat: heat_kernel() }
    }

    /// Must be told of every change to the cells, as must each lens.
    pub fn note(&mut self, damage: &Damage) {
        self.pyramid.note(damage);
    }

    /// Blocks until the device has made the fields asked for.
    pub fn wait(&self) -> Result<()> {
        self.gpu.wait()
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
        let gpu = self.gpu.clone();
        let field = match (&damage, earlier) {
            (Damage::Edited(areas), Some(field)) if covers(&field) && (areas.is_empty() || !heat) => {
                if areas.is_empty() {
                    lens.field = Some(field);
                    return Ok(None);
                }
                let refill = |&area: &Rect| self.fill(world, &field, Some(lattice.blocks_over(area)));
                gpu.guarded(|| areas.iter().try_for_each(refill)).map(|()| field)
            }
            (_, earlier) => gpu.guarded(|| {
                let advanced = damage == Damage::Advanced;
                let margin = if advanced { MARGIN_WHEN_RUNNING } else { MARGIN_WHEN_STILL };
                let spans = [0, 1].map(|axis| Span::around(&lattice, axis, &footprints[axis], margin));
                let densities = lens.pool.take(&gpu, spans.each_ref().map(|span| span.len() as u32));
                let mut field = Field { lattice, spans, densities, heat: None };
                self.fill(world, &field, None)?;
                if heat {
                    let target = lens.pool.take(&gpu, field.size());
                    self.warm(&field, earlier.as_ref(), if advanced { COOLING } else { 1.0 }, &target);
                    field.heat = Some(target);
                }
                Ok(field)
            }),
        };
        // After a failure nothing that was kept can be trusted.
        lens.field = Some(field.inspect_err(|_| self.pyramid.note(&Damage::Replaced))?);
        Ok(lens.field.clone())
    }

    /// Writes the densities of a field, or of those of its blocks that are `within` a rectangle.
    fn fill(&mut self, world: &World, field: &Field, within: Option<Rect>) -> Result<()> {
        let (gpu, lattice) = (&*self.gpu, &field.lattice);
        let resident = world.picture().resident.filter(|resident| Pyramid::can_serve(gpu, resident, lattice));
        for ([column, row], piece) in pieces(&field.spans) {
            let Some(blocks) = piece.intersection(within.unwrap_or(piece)) else { continue };
            let corner =
                [column as i64 + (blocks.x - piece.x), row as i64 + (blocks.y - piece.y)].map(|it| it as u32);
            if let Some(resident) = &resident {
                self.pyramid.copy(gpu, resident, lattice, blocks, (&field.densities, corner));
            } else {
                for part in blocks.slices(BLOCKS_IN_UPLOAD.div_ceil(blocks.width)) {
                    let corner = [corner[0], corner[1] + (part.y - blocks.y) as u32];
                    let size = [part.width as u32, part.height as u32];
                    upload(
                        gpu,
                        at(&field.densities, corner),
                        size,
                        &lattice.densities(world.picture().drawable, part)?,
                    );
                }
            }
        }
        // Uploads hold their memory until something is submitted, and a hidden window submits nothing.
        gpu.queue.submit([]);
        Ok(())
    }

    /// Writes the heat of a field to `target`, carried over from an earlier one on the same lattice.
    fn warm(&self, field: &Field, earlier: Option<&Field>, cooling: f32, target: &TextureView) {
        /// Further than any two fields that overlap.
        const FAR: i64 = 1 << 30;
        let gpu = &*self.gpu;
        let earlier_size = earlier.map_or([0; 2], Field::size);
        let earlier = earlier.unwrap_or(field);
        let shift = [0, 1].map(|axis| {
            let shift = field.spans[axis].first() - earlier.spans[axis].first();
            field.lattice.period(axis).map_or(shift, |period| shift.rem_euclid(period)).clamp(-FAR, FAR)
                as i32
        });
        let period = [0, 1].map(|axis| field.lattice.period(axis).map_or(i32::MAX, |period| period as i32));
        let job = HeatJob { size: field.size(), earlier_size, shift, period, cooling, ..Zeroable::zeroed() };
        let job = uniform(gpu, &job);
        let resources = [
            job.as_entire_binding(),
            View(&field.densities),
            View(&earlier.densities),
            View(earlier.heat.as_ref().unwrap_or(&earlier.densities)),
            View(target),
        ];
        let mut encoder = gpu.encoder();
        self.heat.run(gpu, &mut encoder.begin_compute_pass(&Default::default()), &resources, field.size());
        gpu.queue.submit([encoder.finish()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shaders::{assert_layout, assert_portable};

    #[test]
    fn the_heat_shader_is_portable_and_agrees_on_its_job() {
        let source = heat_kernel().source();
        assert_portable("heat", &source, &[]);
        assert_layout!(source, "Job", HeatJob: size earlier_size shift period cooling padding more_padding);
    }
}
