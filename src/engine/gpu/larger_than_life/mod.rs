//! Larger than Life, a generation at a time. `shaders/larger_than_life/frame.wgsl` has the method.

pub(super) mod legs;

use super::layout::Cuts;
use super::slab;
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::Commands;
use crate::gpu::dispatch_size::DispatchSize;
use crate::gpu::kernel::{ENTERED_ROWS, GpuKernel, LargerThanLifeKernel, WalkConstants};
use crate::gpu::texel::OWN_CELLS;
use crate::memory::MemoryLimit;
use crate::rule::larger_than_life::LargerThanLife;
use crate::space::Rect;
use bytemuck::{Pod, Zeroable};
use legs::{Member, Route};
use wgpu::{BindingResource, Buffer, BufferUsages, TextureView};

/// As in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    pub words: u32,
    pub rows: u32,
    pub layers: u32,
    pub band_rows: u32,
    pub range: u32,
    pub margin: u32,
    pub first_column: u32,
    pub columns: u32,
    pub first_row: u32,
    pub section_rows: u32,
    pub padding: [u32; 2],
}

/// As in `enter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Entry {
    pub source: [u32; 2],
    pub corner: [u32; 2],
    pub size: [u32; 2],
    pub words: u32,
    pub rows: u32,
}

/// A struct of a shader's, and its copy on the device.
struct Uniform<T> {
    value: T,
    buffer: Buffer,
}

impl<T: Pod> Uniform<T> {
    fn new(gpu: &Gpu, value: T) -> Self {
        Self { value, buffer: gpu.upload(bytemuck::bytes_of(&value), BufferUsages::UNIFORM) }
    }
}

struct Section {
    slab: usize,
    frame: Uniform<Frame>,
    /// Each with the slab that it is taken from.
    entries: Vec<(usize, Uniform<Entry>)>,
}

/// For the steps from even or from odd generations.
struct Phase {
    legs: Vec<(Buffer, WalkConstants)>,
    is_inverted: bool,
}

pub(super) struct LargerThanLifeStepper {
    sections: Vec<Section>,
    members: Buffer,
    enter: GpuKernel,
    phases: [Phase; 2],
    /// The rest serve each section in turn.
    words: Buffer,
    counted: TextureView,
    /// Each leg reads one and writes the other.
    sums: [TextureView; 2],
    verdicts: Buffer,
}

impl LargerThanLifeStepper {
    pub fn new(
        textures: &Textures,
        larger_than_life: &LargerThanLife,
        cuts: Cuts,
        limit: MemoryLimit,
    ) -> Result<Self> {
        let gpu = &textures.gpu;
        let route = Route::of(larger_than_life, gpu.is_software());
        // Between legs every cell of a frame has a whole word.
        let legs_with_sums = route.legs[0].iter().filter(|(_, leg)| !leg.gives_verdicts).count();
        let side = if legs_with_sums > 0 { cuts.section_side.min(2048) } else { cuts.section_side };
        let sections = sections(textures, larger_than_life.range, &route, side);
        let most =
            |of: fn(Frame) -> u32| sections.iter().map(|section| of(section.frame.value)).fold(1, u32::max);
        let words = most(|frame| frame.words);
        let rows = most(|frame| frame.rows);
        // For each word of a frame: its layers as words and as texels, the verdicts, and a texel for 4 of its sums.
        let word_bytes = 20 * route.layers + 8 + 128 * legs_with_sums.min(2) as u32;
        let bytes = 2 * textures.bytes() + u64::from(words) * u64::from(rows) * u64::from(word_bytes);
        let what = format_args!(
            "a {} with a range of {} on the gpu engine",
            textures.surface, larger_than_life.range
        );
        limit.admit_on_device(what, bytes.into())?;
        let texture =
            |width, height| slab::texture(gpu, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
        let sums = |index| {
            if index < legs_with_sums { texture(8 * words, most(rows_summed)) } else { texture(1, 1) }
        };
        let mut members = [Member::zeroed(); 256];
        members[..route.members.len()].copy_from_slice(&route.members);
        let planes = textures.planes().len() as u32;
        Ok(Self {
            members: Uniform::new(gpu, members).buffer,
            enter: GpuKernel::LargerThanLife(LargerThanLifeKernel::Enter {
                planes,
                members: route.members.len() as u32,
            }),
            phases: [0, 1].map(|parity| Phase {
                legs: route.legs[parity]
                    .iter()
                    .map(|&(leg, constants)| (Uniform::new(gpu, leg).buffer, constants))
                    .collect(),
                is_inverted: larger_than_life.phases()[parity].is_inverted,
            }),
            words: gpu.storage((4 * words * rows * route.layers).into()),
            counted: texture(words * route.layers, rows),
            sums: [0, 1].map(sums),
            verdicts: gpu.storage((8 * words * rows).into()),
            sections,
        })
    }

    /// Records a step from the slabs' cells into the spare ones.
    pub fn record(
        &self,
        textures: &Textures,
        spares: &[&TextureView],
        commands: &mut Commands,
        generation: u64,
    ) -> Result<()> {
        let phase = &self.phases[(generation % 2) as usize];
        for section in &self.sections {
            let frame = section.frame.value;
            self.fill_frame(textures, section, commands)?;
            let [mut written, mut read] = self.sums.each_ref();
            for (leg, constants) in &phase.legs {
                let resources = [
                    section.frame.buffer.as_entire_binding(),
                    leg.as_entire_binding(),
                    BindingResource::TextureView(&self.counted),
                    BindingResource::TextureView(read),
                    BindingResource::TextureView(written),
                    self.verdicts.as_entire_binding(),
                ];
                let down = if constants.walks {
                    frame.section_rows.div_ceil(frame.band_rows)
                } else {
                    rows_summed(frame)
                };
                let across = if constants.fields == 1 { 2 * frame.words } else { frame.words };
                let walk = GpuKernel::LargerThanLife(LargerThanLifeKernel::Walk(*constants));
                let rows = if constants.walks { frame.band_rows + 2 * frame.range } else { 1 };
                commands.run(walk, &resources, DispatchSize::items(across * down).each_of(rows))?;
                if !constants.gives_verdicts {
                    std::mem::swap(&mut written, &mut read);
                }
            }
            let resources = [
                section.frame.buffer.as_entire_binding(),
                self.verdicts.as_entire_binding(),
                BindingResource::TextureView(spares[section.slab]),
                textures.gpu.tally.as_entire_binding(),
            ];
            let apply = GpuKernel::LargerThanLife(LargerThanLifeKernel::Apply {
                states: textures.states,
                is_inverted: phase.is_inverted,
            });
            let texels = DispatchSize::items(frame.columns * frame.section_rows)
                .each_of(textures.planes().len() as u32);
            textures.slabs[section.slab].run(commands, apply, &resources, texels)?;
        }
        Ok(())
    }

    fn fill_frame(&self, textures: &Textures, section: &Section, commands: &mut Commands) -> Result<()> {
        commands.clear(&self.words, self.words.size())?;
        // A walk that packs its sums stores whole words of verdicts, and any other adds to them.
        if self.phases.iter().flat_map(|phase| &phase.legs).any(|(_, leg)| leg.fields == 1) {
            commands.clear(&self.verdicts, self.verdicts.size())?;
        }
        for (slab, entry) in &section.entries {
            let Entry { corner: [left, _], size: [width, height], .. } = entry.value;
            let across = (left + width).div_ceil(32) - left / 32;
            let words = DispatchSize::items(across * height.div_ceil(ENTERED_ROWS)).each_of(ENTERED_ROWS);
            let resources = [&entry.buffer, &self.members, &self.words].map(Buffer::as_entire_binding);
            textures.slabs[*slab].run(commands, self.enter.clone(), &resources, words)?;
        }
        let resources = [
            section.frame.buffer.as_entire_binding(),
            self.words.as_entire_binding(),
            BindingResource::TextureView(&self.counted),
        ];
        let Frame { layers, rows, words, .. } = section.frame.value;
        commands.run(
            GpuKernel::LargerThanLife(LargerThanLifeKernel::Count),
            &resources,
            DispatchSize::items(layers * rows).each_of(words),
        )
    }
}

/// The rows of a section, and those that each of its bands starts with.
fn rows_summed(frame: Frame) -> u32 {
    frame.section_rows + frame.section_rows.div_ceil(frame.band_rows) * 2 * frame.range
}

fn sections(textures: &Textures, range: u32, route: &Route, side: u32) -> Vec<Section> {
    let &Route { layers, band_rows, reach, .. } = route;
    // Besides the sums, the outer words have to be dead as far as one invocation reads.
    let margin = (range + reach + 64).div_ceil(32);
    let mut sections = Vec::new();
    for (slab, shape) in textures.slabs.iter().map(|slab| slab.shape).enumerate() {
        let most_columns = side.div_ceil(OWN_CELLS);
        for first_row in (0..shape.rows).step_by(side as usize) {
            for first_column in (0..shape.columns).step_by(most_columns as usize) {
                let columns = most_columns.min(shape.columns - first_column);
                let section_rows = side.min(shape.rows - first_row);
                let left = shape.column_start(first_column);
                let width = shape.column_start(first_column + columns) - left;
                let words = width.div_ceil(32) + 2 * margin;
                let rows = section_rows + 2 * range;
                let frame = Frame {
                    words,
                    rows,
                    layers,
                    band_rows,
                    range,
                    margin,
                    first_column,
                    columns,
                    first_row,
                    section_rows,
                    padding: [0; 2],
                };
                let grid = textures.surface.area;
                let own = Rect::new(grid.x, grid.y, width.into(), section_rows.into());
                let entries =
                    entries(textures, frame, own.moved(left.into(), (shape.top + first_row).into()));
                sections.push(Section { slab, frame: Uniform::new(&textures.gpu, frame), entries });
            }
        }
    }
    sections
}

/// The cells within range of a section, in pieces that each lie in one slab.
fn entries(textures: &Textures, frame: Frame, section: Rect) -> Vec<(usize, Uniform<Entry>)> {
    let range = frame.range.into();
    let whole = section.grown(32 * u64::from(frame.margin), range);
    let from_corner = |part: Rect, outer: Rect| [(part.x - outer.x) as u32, (part.y - outer.y) as u32];
    let mut entries = Vec::new();
    for piece in textures.surface.pieces(section.grown(range, range)) {
        for (index, slab) in textures.slabs.iter().enumerate() {
            let slab_area = slab.area(textures.surface.area);
            if let Some(part) = piece.inverse().within(slab_area).map(|part| part.inverse()) {
                let entry = Entry {
                    source: from_corner(part.source, slab_area),
                    corner: from_corner(part.shown, whole),
                    size: [part.shown.width as u32, part.shown.height as u32],
                    words: frame.words,
                    rows: frame.rows,
                };
                entries.push((index, Uniform::new(&textures.gpu, entry)));
            }
        }
    }
    entries
}
