//! Work for the device, recorded into as few compute passes as it can be. Submitting it never waits.

use super::binding;
use super::device::{Gpu, TALLY_BYTES};
use super::kernel::{GROUPS_ACROSS, GpuKernel};
use super::receipt::Receipt;
use crate::cells::pending::Pending;
use crate::error::Result;
use std::num::NonZero;
use std::sync::Arc;
use wgpu::{BindingResource, BufferUsages};

/// How much one dispatch covers.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    /// So many of whatever the kernel works on.
    Items(u32),
    /// So many across and down, for a kernel that works in two dimensions.
    #[cfg_attr(not(feature = "viewer"), allow(dead_code, reason = "only a window uses it"))]
    Rectangle([u32; 2]),
    /// As many workgroups as the device has written at this offset of a buffer.
    Indirect(&'a wgpu::Buffer, u64),
}

pub(crate) struct Commands<'a> {
    pub gpu: &'a Arc<Gpu>,
    /// Open until something other than a dispatch is recorded.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    /// What the tally will be once all that is recorded has been done.
    expected_tally: u32,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a Arc<Gpu>) -> Self {
        Self { gpu, pass: None, encoder: gpu.encoder(), expected_tally: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.pass.is_none() && self.expected_tally == 0
    }

    pub fn run(&mut self, kernel: GpuKernel, resources: &[BindingResource], extent: Extent) -> Result<()> {
        let device = &self.gpu.device;
        let layout = binding::layout(device, kernel.bindings());
        self.run_bound(kernel, &binding::bind(device, &layout, resources), extent)
    }

    pub fn run_bound(
        &mut self,
        kernel: GpuKernel,
        resources: &wgpu::BindGroup,
        extent: Extent,
    ) -> Result<()> {
        let pipeline = self.gpu.pipeline(kernel)?;
        self.expected_tally += u32::from(kernel.is_tallied());
        #[cfg(test)]
        if self.gpu.faults.drops(kernel) {
            return Ok(());
        }
        let pass = self.pass.get_or_insert_with(|| {
            #[cfg(test)]
            self.gpu.faults.pass_begun();
            self.encoder.begin_compute_pass(&Default::default()).forget_lifetime()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, resources, &[]);
        let [across, down] = kernel.items_a_group();
        match extent {
            Extent::Items(items) => {
                let groups = items.div_ceil(across);
                pass.dispatch_workgroups(groups.min(GROUPS_ACROSS), groups.div_ceil(GROUPS_ACROSS), 1);
            }
            Extent::Rectangle([width, height]) => {
                pass.dispatch_workgroups(width.div_ceil(across), height.div_ceil(down), 1);
            }
            Extent::Indirect(buffer, offset) => pass.dispatch_workgroups_indirect(buffer, offset),
        }
        Ok(())
    }

    /// Zeroes the first `bytes` of a buffer.
    pub fn clear(&mut self, buffer: &wgpu::Buffer, bytes: u64) -> Result<()> {
        let start = wgpu::BufferBinding { buffer, offset: 0, size: NonZero::new(bytes) };
        self.run(GpuKernel::Clear, &[BindingResource::Buffer(start)], Extent::Items((bytes / 4) as u32))
    }

    /// For copies and drawing, which end the compute pass.
    pub fn encoder(&mut self) -> Result<&mut wgpu::CommandEncoder> {
        // A submission of nothing but copies is sealed too, so that a tally of zero is never right.
        if self.pass.is_some() || self.expected_tally == 0 {
            self.run(GpuKernel::Seal, &[self.gpu.tally.as_entire_binding()], Extent::Items(1))?;
            self.pass = None;
        }
        Ok(&mut self.encoder)
    }

    /// Submits what has been recorded, and starts afresh. Collecting the result proves that all of it was done.
    pub fn submit(&mut self) -> Result<Pending<()>> {
        Ok(self.submit_into(self.staging(0))?.into_pending(|_| ()))
    }

    /// Submits, and waits.
    pub fn finish(mut self) -> Result<()> {
        self.submit()?.collect()
    }

    /// As `submit`, and the result is what `decode` makes of the first `bytes` of `source`.
    pub fn download<T: Send + 'static>(
        &mut self,
        source: &wgpu::Buffer,
        bytes: u64,
        decode: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<Pending<T>> {
        let staging = self.staging(bytes);
        self.encoder()?.copy_buffer_to_buffer(source, 0, &staging, 0, bytes);
        Ok(self.submit_into(staging)?.into_pending(decode))
    }

    fn staging(&self, bytes: u64) -> wgpu::Buffer {
        self.gpu.buffer(bytes + TALLY_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    fn submit_into(&mut self, staging: wgpu::Buffer) -> Result<Receipt> {
        let gpu = self.gpu;
        let encoder = self.encoder()?;
        encoder.copy_buffer_to_buffer(&gpu.tally, 0, &staging, staging.size() - TALLY_BYTES, TALLY_BYTES);
        encoder.clear_buffer(&gpu.tally, 0, None);

        let Self { encoder, expected_tally, .. } = std::mem::replace(self, Self::new(gpu));
        let submission = gpu.guarded(|| Ok(gpu.queue.submit([encoder.finish()])))?;
        Ok(Receipt { gpu: gpu.clone(), submission, staging, expected_tally })
    }
}
