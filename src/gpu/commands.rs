//! Work for the device, recorded into as few compute passes as it can be, with proof that it was done.
//!
//! wgpu takes a command buffer that Metal has given up on for one that finished. So the device keeps a
//! tally: each pass over a slab adds one, and so does the last dispatch of each compute pass. Every
//! submission ends by reading the tally back, and a shortfall is the end of the device.

use super::device::{Gpu, TALLY_BYTES};
use super::kernel::{self, GROUPS_ACROSS, Kernel};
use crate::error::{Error, Result};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver};
use wgpu::{BindingResource, BufferUsages};

/// How much one dispatch covers.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    /// So many of whatever the kernel works on.
    Items(u32),
    /// As many workgroups as the device has written at this offset of a buffer.
    Indirect(&'a wgpu::Buffer, u64),
}

pub(crate) struct Commands<'a> {
    pub gpu: &'a Gpu,
    /// Open until something other than a dispatch is recorded.
    pass: Option<wgpu::ComputePass<'static>>,
    encoder: wgpu::CommandEncoder,
    /// What the tally will be once all that is recorded has been done.
    expected: u32,
}

/// For work that has been submitted. Nothing that it did can be trusted until this is redeemed.
#[must_use]
pub(crate) struct Receipt {
    submission: wgpu::SubmissionIndex,
    /// Whatever is being downloaded, and then the tally.
    staging: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    expected: u32,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self::continuing(gpu, gpu.encoder())
    }

    fn continuing(gpu: &'a Gpu, encoder: wgpu::CommandEncoder) -> Self {
        Self { gpu, pass: None, encoder, expected: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.pass.is_none() && self.expected == 0
    }

    pub fn run(&mut self, kernel: Kernel, resources: &[BindingResource], extent: Extent) -> Result<()> {
        self.run_bound(kernel, &kernel::bind(&self.gpu.device, kernel.bindings(), resources), extent)
    }

    pub fn run_bound(&mut self, kernel: Kernel, resources: &wgpu::BindGroup, extent: Extent) -> Result<()> {
        let pipeline = self.gpu.pipeline(kernel)?;
        self.expected += u32::from(kernel.is_tallied());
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
        match extent {
            Extent::Items(items) => {
                let groups = items.div_ceil(kernel.items_a_group());
                pass.dispatch_workgroups(groups.min(GROUPS_ACROSS), groups.div_ceil(GROUPS_ACROSS), 1);
            }
            Extent::Indirect(buffer, offset) => pass.dispatch_workgroups_indirect(buffer, offset),
        }
        Ok(())
    }

    /// Zeroes the first `bytes` of a buffer.
    pub fn clear(&mut self, buffer: &wgpu::Buffer, bytes: u64) -> Result<()> {
        let start = wgpu::BufferBinding { buffer, offset: 0, size: NonZero::new(bytes) };
        self.run(Kernel::Clear, &[BindingResource::Buffer(start)], Extent::Items((bytes / 4) as u32))
    }

    /// For copies, which end the compute pass.
    pub fn encoder(&mut self) -> Result<&mut wgpu::CommandEncoder> {
        // A submission of nothing but copies is sealed too, so that a tally of zero is never right.
        if self.pass.is_some() || self.expected == 0 {
            self.run(Kernel::Seal, &[self.gpu.tally.as_entire_binding()], Extent::Items(1))?;
            self.pass = None;
        }
        Ok(&mut self.encoder)
    }

    /// Submits what has been recorded, and starts afresh.
    pub fn submit(&mut self) -> Result<Receipt> {
        self.submit_into(self.staging(0))
    }

    /// Submits, and waits.
    pub fn finish(mut self) -> Result<()> {
        self.submit()?.redeem(self.gpu)
    }

    /// Submits, waits, and fills `contents` from the start of `source`.
    pub fn download(&mut self, source: &wgpu::Buffer, contents: &mut [u8]) -> Result<()> {
        let size = contents.len() as u64;
        let staging = self.staging(size);
        self.encoder()?.copy_buffer_to_buffer(source, 0, &staging, 0, size);
        self.submit_into(staging)?.redeem_into(self.gpu, contents)
    }

    fn staging(&self, bytes: u64) -> wgpu::Buffer {
        self.gpu.buffer(bytes + TALLY_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    fn submit_into(&mut self, staging: wgpu::Buffer) -> Result<Receipt> {
        let gpu = self.gpu;
        let encoder = self.encoder()?;
        encoder.copy_buffer_to_buffer(&gpu.tally, 0, &staging, staging.size() - TALLY_BYTES, TALLY_BYTES);
        encoder.clear_buffer(&gpu.tally, 0, None);

        let Self { encoder, expected, .. } = std::mem::replace(self, Self::new(gpu));
        let submission = gpu.guarded(|| Ok(gpu.queue.submit([encoder.finish()])))?;
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        Ok(Receipt { submission, staging, mapped, expected })
    }
}

impl Receipt {
    /// Waits for the work, and checks that all of it was done.
    pub fn redeem(self, gpu: &Gpu) -> Result<()> {
        self.redeem_into(gpu, &mut [])
    }

    fn redeem_into(self, gpu: &Gpu, contents: &mut [u8]) -> Result<()> {
        let mapped = gpu.wait_for(Some(self.submission), &self.mapped)?;
        let view = mapped.ok().and_then(|()| self.staging.get_mapped_range(..).ok());
        let view = view.ok_or_else(|| gpu.fail(Error::machine("cannot read results back from the GPU")))?;
        let (downloaded, tally) = view.split_at(contents.len());
        let completed: u32 = bytemuck::pod_read_unaligned(tally);
        if completed != self.expected {
            return Err(gpu.fail(Error::machine(format_args!(
                "{} completed {completed} of the {} passes that it was given, so its cells cannot be trusted: \
                 its driver may have reset it",
                gpu.name(),
                self.expected
            ))));
        }
        contents.copy_from_slice(downloaded);
        Ok(())
    }
}

#[cfg(feature = "viewer")]
impl Gpu {
    /// Submits `encoder`, waits, and fills `contents` from the start of `source`.
    pub fn download(
        &self,
        encoder: wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        contents: &mut [u8],
    ) -> Result<()> {
        Commands::continuing(self, encoder).download(source, contents)
    }
}
