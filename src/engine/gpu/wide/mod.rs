//! Larger than Life, a generation at a time. `shaders/wide/frame.wgsl` has the method.

pub(super) mod legs;

use super::pacing::Submissions;
use super::shape::Cuts;
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::{Commands, Extent};
use crate::gpu::kernel::{GpuKernel, WalkConstants, WideKernel};
use crate::gpu::texel::OWN_CELLS;
use crate::rule::wide::Wide;
use crate::space::Rect;
use bytemuck::{Pod, Zeroable};
use legs::{Leg, Route};
use wgpu::{BindingResource, Buffer, BufferUsages, TextureView};

/// As in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    pub words: u32,
    pub rows: u32,
    pub range: u32,
    pub margin: u32,
    pub first_column: u32,
    pub columns: u32,
    pub first_row: u32,
    pub section_rows: u32,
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
    legs: Vec<(Uniform<Leg>, WalkConstants)>,
    is_inverted: bool,
}

pub(super) struct WideStepper {
    sections: Vec<Section>,
    layers: u32,
    members: Buffer,
    phases: [Phase; 2],
    /// These three serve each section in turn.
    words: Buffer,
    sums: Buffer,
    verdicts: Buffer,
}

impl WideStepper {
    pub fn new(textures: &Textures, wide: &Wide, cuts: Cuts) -> Self {
        let gpu = &textures.gpu;
        let route = Route::of(wide);
        // Between legs every cell of a frame has a whole word.
        let keeps_sums = route.legs[0].len() > 1;
        let side = if keeps_sums { cuts.section_side.min(2048) } else { cuts.section_side };
        let sections = sections(textures, wide.range, route.reach, side);
        let room_for = |bytes_of: &dyn Fn(Frame) -> u32| {
            gpu.storage(sections.iter().map(|section| bytes_of(section.frame.value)).fold(4, u32::max).into())
        };
        Self {
            layers: route.layers,
            members: gpu.upload(bytemuck::cast_slice(&route.members), BufferUsages::STORAGE),
            phases: [0, 1].map(|parity| Phase {
                legs: route.legs[parity]
                    .iter()
                    .map(|&(leg, constants)| (Uniform::new(gpu, leg), constants))
                    .collect(),
                is_inverted: wide.phases()[parity].is_inverted,
            }),
            words: room_for(&|frame| 8 * frame.words * frame.rows * route.layers),
            sums: room_for(&|frame| {
                u32::from(keeps_sums) * 128 * frame.words * rows_summed(frame, route.band_rows)
            }),
            verdicts: room_for(&|frame| 8 * frame.words * frame.section_rows),
            sections,
        }
    }

    /// Records a step from the slabs' cells into the spare ones.
    pub fn record(
        &self,
        textures: &Textures,
        spares: &[&TextureView],
        submissions: &mut Submissions,
        generation: u64,
    ) -> Result<()> {
        let phase = &self.phases[(generation % 2) as usize];
        for section in &self.sections {
            let frame = section.frame.value;
            self.fill_frame(textures, section, &mut submissions.commands)?;
            for (leg, constants) in &phase.legs {
                let resources = [&section.frame.buffer, &leg.buffer, &self.words, &self.sums, &self.verdicts];
                let invocations =
                    2 * frame.words * rows_summed(frame, leg.value.band_rows).div_ceil(leg.value.steps);
                let walk = GpuKernel::Wide(WideKernel::Walk(*constants));
                submissions.commands.run(
                    walk,
                    &resources.map(Buffer::as_entire_binding),
                    Extent::Items(invocations),
                )?;
                if submissions.passes_are_slow() {
                    submissions.submit()?;
                }
            }
            let resources = [
                section.frame.buffer.as_entire_binding(),
                self.verdicts.as_entire_binding(),
                BindingResource::TextureView(spares[section.slab]),
                textures.gpu.tally.as_entire_binding(),
            ];
            let apply = GpuKernel::Wide(WideKernel::Apply {
                states: textures.states,
                is_inverted: phase.is_inverted,
            });
            let texels = Extent::Items(frame.columns * frame.section_rows);
            textures.slabs[section.slab].run(&mut submissions.commands, apply, &resources, texels)?;
        }
        Ok(())
    }

    fn fill_frame(&self, textures: &Textures, section: &Section, commands: &mut Commands) -> Result<()> {
        commands.clear(&self.words, self.words.size())?;
        commands.clear(&self.verdicts, self.verdicts.size())?;
        for (slab, entry) in &section.entries {
            let Entry { corner: [left, _], size: [width, height], .. } = entry.value;
            let words = Extent::Items(((left + width).div_ceil(32) - left / 32) * height);
            let resources = [&entry.buffer, &self.members, &self.words].map(Buffer::as_entire_binding);
            textures.slabs[*slab].run(commands, GpuKernel::Wide(WideKernel::Enter), &resources, words)?;
        }
        let resources = [&section.frame.buffer, &self.words].map(Buffer::as_entire_binding);
        commands.run(
            GpuKernel::Wide(WideKernel::Count),
            &resources,
            Extent::Items(self.layers * section.frame.value.rows),
        )
    }
}

/// The rows of a section, and those that each of its bands starts with.
fn rows_summed(frame: Frame, band_rows: u32) -> u32 {
    frame.section_rows + frame.section_rows.div_ceil(band_rows) * 2 * frame.range
}

fn sections(textures: &Textures, range: u32, reach: u32, side: u32) -> Vec<Section> {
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
                let frame =
                    Frame { words, rows, range, margin, first_column, columns, first_row, section_rows };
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
