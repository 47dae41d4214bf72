//! How much a kernel is run on, and the cutting of that into dispatches that are short enough.

use super::kernel::{GROUPS_ACROSS, GpuKernel};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct DispatchSize<'a> {
    /// The items across and down. A kernel that works in one dimension has `None` across.
    across: Option<u32>,
    down: u32,
    /// The texels, words or rows that one item goes through.
    depth: u64,
    /// Of the items, those that have anything to do. They come first.
    share: f64,
    /// Where the device has written how many workgroups those need.
    pub(super) indirect: Option<(&'a wgpu::Buffer, u64)>,
}

/// One dispatch.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    /// Workgroups, or rows of them for a kernel that works in two dimensions.
    pub range: Range<u32>,
    pub is_last: bool,
    pub workgroups: [u32; 2],
    pub work: f64,
}

impl<'a> DispatchSize<'a> {
    /// So many of whatever the kernel works on.
    pub fn items(count: u32) -> Self {
        Self { across: None, down: count, depth: 1, share: 1.0, indirect: None }
    }

    /// For a kernel that works in two dimensions.
    #[cfg(feature = "viewer")]
    pub fn rectangle([width, height]: [u32; 2]) -> Self {
        Self { across: Some(width), ..Self::items(height) }
    }

    /// For items that each go through so many texels, words or rows.
    pub fn each_of(self, depth: impl Into<u64>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// For items that are on a list, which about `share` of them fill. The device has written the workgroups
    /// that cover it at this offset of a buffer.
    pub fn listed(self, share: f64, buffer: &'a wgpu::Buffer, offset: u64) -> Self {
        Self { share, indirect: Some((buffer, offset)), ..self }
    }

    pub fn work(&self, kernel: &GpuKernel) -> f64 {
        let items = f64::from(self.across.unwrap_or(1)) * f64::from(self.down);
        items * self.share * self.depth as f64 * kernel.cost()
    }

    /// The dispatch that goes on from `first`: one of the fewest equal parts of the rest that fit the budget.
    pub(super) fn part(&self, kernel: &GpuKernel, first: u32, budget: f64) -> Part {
        let [group_width, group_height] = kernel.items_a_group();
        let count = self.down.div_ceil(if self.across.is_some() { group_height } else { group_width });
        let busy = (f64::from(count) * self.share).ceil().max(1.0);
        let work_of_one = self.work(kernel) / busy;
        let busy_left = (busy - f64::from(first)).max(0.0);
        let parts = (busy_left * work_of_one / budget).ceil();
        let length = match (busy_left / parts).ceil() as u32 {
            _ if parts <= 1.0 || busy_left <= 1.0 => count - first,
            // A dispatch is whole rows of workgroups, and must not run on into the next part.
            length if length > GROUPS_ACROSS => length - length % GROUPS_ACROSS,
            length => length,
        };
        Part {
            range: first..first + length,
            is_last: first + length == count,
            workgroups: match self.across {
                Some(width) => [width.div_ceil(group_width), length],
                None => [length.min(GROUPS_ACROSS), length.div_ceil(GROUPS_ACROSS)],
            },
            work: f64::from(length).min(busy_left) * work_of_one,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn parts_fit_their_budget_and_cover_every_workgroup_once(
            items in prop_oneof![1..300_u32, 1..5_000_000_u32],
            share in prop_oneof![Just(1.0), Just(0.0), 0.0..1.0],
            wanted_parts in 0.1..40.0,
        ) {
            let kernel = &GpuKernel::Extent;
            let dispatch_size = DispatchSize { share, ..DispatchSize::items(items).each_of(128_u32) };
            let budget = dispatch_size.work(kernel).max(1.0) / wanted_parts;
            let of_a_workgroup = DispatchSize::items(64).each_of(128_u32).work(kernel);
            let (mut covered, mut work) = (0, 0.0);
            loop {
                let part = dispatch_size.part(kernel, covered, budget);
                prop_assert!(part.work <= budget + of_a_workgroup, "{part:?}");
                covered += part.workgroups[0] * part.workgroups[1];
                work += part.work;
                if part.is_last {
                    break;
                }
                prop_assert_eq!(covered, part.range.end);
            }
            prop_assert!(covered >= items.div_ceil(64));
            prop_assert!((work - dispatch_size.work(kernel)).abs() < 1.0);
        }
    }
}
