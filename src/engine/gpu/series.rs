//! Populations that are gathered on the device between passes, and read back together.

use super::pacing::Submissions;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::{Commands, Extent};
use crate::gpu::kernel::Kernel;

/// `Series` in `sample.wgsl`: a word of 64 bits for the count, and one for each sample.
pub(super) struct Series {
    buffer: wgpu::Buffer,
    capacity: u64,
    count: u64,
}

impl Series {
    pub fn new(gpu: &Gpu, capacity: u64) -> Self {
        Self { buffer: gpu.storage(8 * (1 + capacity)), capacity, count: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.count == self.capacity
    }

    pub fn push(&mut self, commands: &mut Commands, population: &wgpu::Buffer) -> Result<()> {
        self.count += 1;
        let resources = [population.as_entire_binding(), self.buffer.as_entire_binding()];
        commands.run(Kernel::Sample, &resources, Extent::Items(1))
    }

    pub fn read(self, submissions: &mut Submissions) -> Result<impl Iterator<Item = u128> + use<>> {
        let mut words = vec![0u64; 1 + self.count as usize];
        submissions.commands.download(&self.buffer, bytemuck::cast_slice_mut(&mut words))?;
        submissions.drain()?;
        Ok(words.into_iter().skip(1).map(u128::from))
    }
}
