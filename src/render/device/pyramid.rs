//! Densities of cells that are on the device, with no readback.
//!
//! Small blocks are counted from the cells each time. From 16x16 up they are kept, level upon level,
//! and counted again only where cells have changed, so no view costs more than its pixels.

use super::{Damage, Kernel, at, block_texture, extent, uniform};
use crate::engine::gpu::Resident;
use crate::gpu::{Gpu, LAYOUT_WGSL};
use crate::render::sampling::Lattice;
use crate::space::Rect;
use wgpu::BindingResource::TextureView as View;
use wgpu::{ComputePass, TextureView};

const FIRST_KEPT_LEVEL: u32 = 4;
/// `OWN_CELLS` in `layout.wgsl`.
const CELLS_IN_TEXEL: u32 = 112;

/// `Job` in `count.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct CountJob {
    first: [u32; 2],
    size: [u32; 2],
    corner: [u32; 2],
    level: u32,
    padding: u32,
}

/// `Job` in `halve.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct HalveJob {
    first: [u32; 2],
    size: [u32; 2],
}

pub(super) struct Pyramid {
    count: Kernel,
    halve: Kernel,
    /// From `FIRST_KEPT_LEVEL` up.
    levels: Vec<TextureView>,
    damage: Damage,
}

impl Pyramid {
    pub fn new() -> Self {
        Self {
            count: Kernel::new(
                "count",
                &[LAYOUT_WGSL, include_str!("../../../shaders/view/count.wgsl")],
                [16, 4],
            ),
            halve: Kernel::new("halve", &[include_str!("../../../shaders/view/halve.wgsl")], [16, 16]),
            levels: Vec::new(),
            damage: Damage::Replaced,
        }
    }

    /// False for a grid so long that the first kept level would not fit a texture.
    pub fn can_serve(gpu: &Gpu, resident: &Resident, lattice: &Lattice) -> bool {
        let Rect { x, y, width, height } = resident.area;
        let most = u64::from(gpu.device.limits().max_texture_dimension_2d) << FIRST_KEPT_LEVEL;
        (resident.area, [x, y]) == (lattice.surface.area, lattice.origin)
            && (lattice.level < FIRST_KEPT_LEVEL || width.max(height) <= most)
    }

    pub fn note(&mut self, damage: &Damage) {
        self.damage.add(damage);
        if *damage == Damage::Replaced {
            self.levels.clear();
        }
    }

    /// Writes the densities of `blocks` to `target`, from `corner` on.
    pub fn copy(
        &mut self,
        gpu: &Gpu,
        resident: &Resident,
        lattice: &Lattice,
        blocks: Rect,
        (target, corner): (&TextureView, [u32; 2]),
    ) {
        let mut encoder = gpu.encoder();
        if let Some(index) = lattice.level.checked_sub(FIRST_KEPT_LEVEL) {
            self.repair(gpu, &mut encoder.begin_compute_pass(&Default::default()), resident, *lattice);
            let [first, size] = corner_and_size(blocks);
            encoder.copy_texture_to_texture(
                at(&self.levels[index as usize], first),
                at(target, corner),
                extent(size),
            );
        } else {
            let pass = &mut encoder.begin_compute_pass(&Default::default());
            self.count(gpu, pass, resident, lattice.level, blocks, (target, corner));
        }
        gpu.queue.submit([encoder.finish()]);
    }

    fn repair(&mut self, gpu: &Gpu, pass: &mut ComputePass, resident: &Resident, lattice: Lattice) {
        let lattices = (FIRST_KEPT_LEVEL..=Lattice::top_level(lattice.surface))
            .map(|level| Lattice { level, ..lattice });
        if self.levels.is_empty() {
            let size = |lattice: Lattice| corner_and_size(lattice.blocks_over(resident.area))[1];
            self.levels = lattices.clone().map(|lattice| block_texture(gpu, size(lattice))).collect();
        }
        let areas = match std::mem::take(&mut self.damage) {
            Damage::Edited(areas) => areas,
            Damage::Advanced | Damage::Replaced => vec![resident.area],
        };
        for area in areas {
            for (index, lattice) in lattices.clone().enumerate() {
                let blocks = lattice.blocks_over(area);
                let [first, size] = corner_and_size(blocks);
                if index == 0 {
                    self.count(gpu, pass, resident, lattice.level, blocks, (&self.levels[0], first));
                } else {
                    let job = uniform(gpu, &HalveJob { first, size });
                    let levels = &self.levels[index - 1..];
                    let resources = [job.as_entire_binding(), View(&levels[0]), View(&levels[1])];
                    self.halve.run(gpu, pass, &resources, size);
                }
            }
        }
    }

    fn count(
        &self,
        gpu: &Gpu,
        pass: &mut ComputePass,
        resident: &Resident,
        level: u32,
        blocks: Rect,
        (target, corner): (&TextureView, [u32; 2]),
    ) {
        let [first, size] = corner_and_size(blocks);
        let job = uniform(gpu, &CountJob { first, size, corner, level, padding: 0 });
        let blocks_in_texel = CELLS_IN_TEXEL >> level;
        let columns = (first[0] + size[0]).div_ceil(blocks_in_texel) - first[0] / blocks_in_texel;
        let (top, bottom) = (first[1] << level, (first[1] + size[1]) << level);
        for slab in resident.slabs.iter().filter(|slab| slab.rows.start < bottom && top < slab.rows.end) {
            let resources =
                [slab.uniform.as_entire_binding(), View(&slab.cells), job.as_entire_binding(), View(target)];
            self.count.run(gpu, pass, &resources, [columns, size[1]]);
        }
    }
}

fn corner_and_size(blocks: Rect) -> [[u32; 2]; 2] {
    [[blocks.x as u32, blocks.y as u32], [blocks.width as u32, blocks.height as u32]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shaders::{assert_layout, assert_portable};

    #[test]
    fn the_shaders_are_portable_and_agree_on_their_jobs() {
        let Pyramid { count, halve, .. } = Pyramid::new();
        assert_portable("count", &count.source(), &[]);
        assert_layout!(count.source(), "Job", CountJob: first size corner level padding);
        assert_portable("halve", &halve.source(), &[]);
        assert_layout!(halve.source(), "Job", HalveJob: first size);
    }
}
