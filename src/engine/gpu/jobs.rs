//! What a slab needs in order to be stepped, and a snapshot can do without. `shaders/jobs.wgsl` says what
//! jobs and plans are.

use super::slab::Slab;
use crate::cells::pending::Pending;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::dispatch_size::DispatchSize;
use crate::gpu::kernel::{GpuKernel, JOBS_PLANNED_TOGETHER, step_bindings};
use crate::gpu::texel::GHOSTS;
use crate::gpu::{Gpu, binding};
use std::mem::offset_of;
use wgpu::{BindingResource, BufferUsages, TextureView};

/// As in `jobs.wgsl`. Only the device fills one in.
#[repr(C)]
pub(super) struct Plan {
    pub step_groups: [u32; 3],
    pub job_groups: [u32; 3],
    pub is_list: u32,
    pub count: u32,
    pub jobs: [u32; 1],
}

const HEAD_BYTES: u64 = offset_of!(Plan, jobs) as u64;

/// Which of a slab's jobs a dispatch does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// Those that the last survey found active.
    Listed,
    All,
}

pub(super) struct Jobs {
    /// The other half of the ping-pong.
    pub spare: TextureView,
    plans: ByScope<wgpu::Buffer>,
    /// The share of the jobs that were on the list when it was last read back, and a reading on its way.
    listed_share: f64,
    next_share: Option<Pending<f64>>,
    has_a_new_list: bool,
    /// As last counted, for each job.
    populations: wgpu::Buffer,
    /// These step from the slab's cells into the spare ones, and the other way.
    forward: ByScope<wgpu::BindGroup>,
    back: ByScope<wgpu::BindGroup>,
}

struct ByScope<T> {
    listed: T,
    all: T,
}

impl<T> ByScope<T> {
    fn get(&self, scope: Scope) -> &T {
        match scope {
            Scope::Listed => &self.listed,
            Scope::All => &self.all,
        }
    }
}

impl Jobs {
    /// Sized for the slab's present `job_rows`.
    pub fn new(gpu: &Gpu, slab: &Slab, spare: TextureView, look_up: Option<&wgpu::Buffer>) -> Self {
        let list_bytes = 4 * u64::from(slab.shape.jobs());
        let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
        let plans = ByScope {
            listed: gpu.buffer(HEAD_BYTES + list_bytes, usage),
            all: gpu.buffer(size_of::<Plan>() as u64, usage),
        };
        let layout = binding::layout(&gpu.device, step_bindings(look_up.is_some()));
        let bind = |from, to, plan: &wgpu::Buffer| {
            let mut resources = vec![
                slab.uniforms[0].as_entire_binding(),
                BindingResource::TextureView(from),
                plan.as_entire_binding(),
                BindingResource::TextureView(to),
                gpu.tally.as_entire_binding(),
            ];
            resources.extend(look_up.map(wgpu::Buffer::as_entire_binding));
            binding::bind(&gpu.device, &layout, &resources)
        };
        let bind_both =
            |from, to| ByScope { listed: bind(from, to, &plans.listed), all: bind(from, to, &plans.all) };
        let forward = bind_both(&slab.cells, &spare);
        let back = bind_both(&spare, &slab.cells);
        Self {
            spare,
            plans,
            listed_share: 1.0,
            next_share: None,
            has_a_new_list: false,
            populations: gpu.storage(list_bytes),
            forward,
            back,
        }
    }

    /// Records a step from the slab's cells into the spare ones, and returns the work in it.
    pub fn step(
        &self,
        commands: &mut Commands,
        slab: &Slab,
        kernel: &GpuKernel,
        scope: Scope,
    ) -> Result<f64> {
        let dispatch_size = self
            .dispatch_size(slab, scope, offset_of!(Plan, step_groups))
            .each_of(slab.shape.rows_of_a_job() + GHOSTS);
        commands.run_bound(kernel, self.forward.get(scope), dispatch_size)
    }

    /// Records as little of a step as there can be.
    pub fn step_one_job(&self, commands: &mut Commands, kernel: &GpuKernel) -> Result<()> {
        commands.run_bound(kernel, &self.forward.all, DispatchSize::items(1)).map(drop)
    }

    /// Makes the spare cells the current ones.
    pub fn swap(&mut self, slab: &mut Slab) {
        std::mem::swap(&mut slab.cells, &mut self.spare);
        std::mem::swap(&mut self.forward, &mut self.back);
    }

    /// Records a comparison of the slab's cells with the spare ones.
    pub fn survey(
        &self,
        commands: &mut Commands,
        slab: &Slab,
        scope: Scope,
        active_tiles: &wgpu::Buffer,
    ) -> Result<()> {
        let resources = [
            self.plans.get(scope).as_entire_binding(),
            BindingResource::TextureView(&self.spare),
            active_tiles.as_entire_binding(),
        ];
        slab.run(
            commands,
            GpuKernel::Survey,
            &resources,
            self.dispatch_size(slab, scope, offset_of!(Plan, job_groups)),
        )
    }

    /// Records the making of a new list, for a step kernel whose workgroups each do `jobs_a_group`.
    pub fn plan(
        &mut self,
        commands: &mut Commands,
        slab: &Slab,
        surveyed: Scope,
        jobs_a_group: u32,
        active_tiles: &wgpu::Buffer,
    ) -> Result<()> {
        // A list changes slowly from one survey to the next, but after a whole one it may be anything.
        if surveyed == Scope::All {
            self.listed_share = 1.0;
            self.next_share = None;
        }
        self.has_a_new_list = true;
        commands.clear(&self.plans.listed, HEAD_BYTES)?;
        let resources =
            [&self.plans.all, active_tiles, &self.plans.listed].map(wgpu::Buffer::as_entire_binding);
        let runs = DispatchSize::items(slab.shape.jobs().div_ceil(JOBS_PLANNED_TOGETHER))
            .each_of(JOBS_PLANNED_TOGETHER);
        slab.run(commands, GpuKernel::Plan { jobs_a_group }, &resources, runs)
    }

    /// Records a count of some jobs' cells, which moves `population` by as much as they have changed.
    pub fn recount(
        &self,
        commands: &mut Commands,
        slab: &Slab,
        scope: Scope,
        population: &wgpu::Buffer,
    ) -> Result<()> {
        let resources =
            [self.plans.get(scope), &self.populations, population].map(wgpu::Buffer::as_entire_binding);
        slab.run(
            commands,
            GpuKernel::Recount,
            &resources,
            self.dispatch_size(slab, scope, offset_of!(Plan, job_groups)),
        )
    }

    pub fn listed_share(&self) -> f64 {
        self.listed_share
    }

    /// Asks for the length of a new list, unless an answer is on its way.
    pub fn ask_about_list(&mut self, commands: &mut Commands, slab: &Slab) -> Result<()> {
        let all = f64::from(slab.shape.jobs());
        let share = move |head: &[u8]| {
            let count: u32 = bytemuck::pod_read_unaligned(&head[offset_of!(Plan, count)..][..4]);
            (f64::from(count) / all).min(1.0)
        };
        if self.next_share.is_none() && std::mem::take(&mut self.has_a_new_list) {
            self.next_share = Some(commands.download(&self.plans.listed, HEAD_BYTES, share)?);
        }
        Ok(())
    }

    /// Never waits.
    pub fn hear_about_list(&mut self) -> Result<()> {
        let is_ready = self.next_share.as_mut().map_or(Ok(false), Pending::is_ready)?;
        if is_ready { self.wait_for_list() } else { Ok(()) }
    }

    pub fn wait_for_list(&mut self) -> Result<()> {
        if let Some(share) = self.next_share.take() {
            self.listed_share = share.collect()?;
        }
        Ok(())
    }

    fn dispatch_size(&self, slab: &Slab, scope: Scope, groups_at: usize) -> DispatchSize<'_> {
        let all =
            DispatchSize::items(slab.shape.jobs()).each_of(slab.shape.rows_of_a_job() * slab.shape.planes);
        match scope {
            Scope::Listed => all.listed(self.listed_share, &self.plans.listed, groups_at as u64),
            Scope::All => all,
        }
    }
}
