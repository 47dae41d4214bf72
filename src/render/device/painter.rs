//! The view pass: a field, through a camera, to pixels.

use super::icons::Atlas;
use super::layers::Layers;
use super::{Field, at, extent, texture, upload};
use crate::cells::pending::Pending;
use crate::error::Result;
use crate::gpu::binding::bind;
use crate::gpu::commands::Commands;
use crate::gpu::{Gpu, drawing};
use crate::render::sampling::Footprint;
use crate::render::slant::Slant;
use crate::render::theme::{Colour, Exposure};
use crate::render::{Camera, Theme};
use crate::space::Rect;
use std::cell::OnceCell;
use std::sync::Arc;
use wgpu::BindingResource::TextureView as View;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const DRAW_WGSL: &str =
    concat!(include_str!("../../../shaders/view/tint.wgsl"), include_str!("../../../shaders/view/draw.wgsl"));
const TABLE_ROWS: u32 = 5;
const SEAM: u32 = 0x100;
const REPEAT: u32 = 0x200;
const SEAM_OPACITY: u8 = 150;
const VEIL_OPACITY: u8 = 170;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub theme: Theme,
    pub grid_lines: bool,
    /// Whether to draw a torus's seam, and to dim whatever is in view a second time.
    pub seams: bool,
    /// Whether a field's heat is where the world is still changing, which every theme shows.
    pub activity: bool,
    pub emphasis: Emphasis,
}

/// What is done, from afar, for cells that would otherwise be lost in the emptiness around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) enum Emphasis {
    #[default]
    None,
    Bright,
    /// Bright, and with the pixels around them lit too.
    Halo,
}

impl Emphasis {
    /// `extent` is the grid, or where there is none, all that is in view or alive.
    pub fn suiting(population: u128, extent: Rect, camera: &Camera) -> Self {
        /// The pixels that there must be to each live cell for their halos not to run together.
        const ROOM_FOR_A_HALO: f64 = 100.0;
        /// Sparser than ash.
        const SPARSE: u128 = 200;
        let pixels = f64::from(camera.size()[0]) * f64::from(camera.size()[1]);
        match camera.scale() {
            scale if scale >= 1.0 || population > extent.cells() / SPARSE => Self::None,
            // With more cells than pixels, it is their densities that show a shape.
            _ if population as f64 > pixels => Self::None,
            ..0.75 if population as f64 * ROOM_FOR_A_HALO <= pixels => Self::Halo,
            _ => Self::Bright,
        }
    }

    /// A halo is one block wide. Where no shape can be made out anyway, larger blocks make it easier to see.
    pub fn camera_to_sample(self, camera: Camera) -> Camera {
        if self != Self::Halo || camera.scale() > 0.25 {
            return camera;
        }
        camera.zoomed(camera.scale() / 2.0, camera.size().map(|pixels| f64::from(pixels) / 2.0))
    }

    fn exposure(self, scale: f64) -> Exposure {
        let usual = Exposure::at(scale);
        let bright = Exposure { strength: 1.0, floor: 0.9, ..usual };
        match self {
            Self::None => usual,
            Self::Bright => bright,
            // One cell lights all the pixels of its block, which may be a larger one.
            Self::Halo => Exposure { cells_in_pixel: 8.0 * usual.cells_in_pixel, ..bright },
        }
    }
}

/// `Pane` in `draw.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Uniform {
    exposure: Exposure,
    slant: Slant,
    corner: [u32; 2],
    seam: u32,
    veil: u32,
    blocks: [u32; 2],
    icon_side: u32,
    padding: u32,
}

/// A field, and how and where to draw it.
pub(crate) struct Pane<'a> {
    pub field: &'a Field,
    pub camera: Camera,
    pub look: Look,
    /// The pixel of the target at which the camera's first one goes.
    pub corner: [u32; 2],
}

/// What the shader reads about a pane besides its field. Each frame writes over the last one's.
struct Inputs {
    uniform: wgpu::Buffer,
    table: wgpu::TextureView,
    icons: Option<Atlas>,
}

impl Inputs {
    fn new(gpu: &Gpu) -> Self {
        // No picture is larger than a texture.
        let table_size = [gpu.device.limits().max_texture_dimension_2d, TABLE_ROWS];
        Self {
            uniform: gpu.buffer(size_of::<Uniform>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            table: texture(gpu, TextureFormat::Rgba32Uint, table_size, TextureUsages::empty()),
            icons: None,
        }
    }
}

/// What colours a pixel besides its density.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shading {
    Plain,
    Heat,
    Tints,
}

impl Shading {
    fn constants(self, halo: bool, hexagons: bool) -> [(&'static str, f64); 4] {
        [
            ("HEAT", (self == Self::Heat).into()),
            ("TINTS", (self == Self::Tints).into()),
            ("HALO", halo.into()),
            ("HEXAGONS", hexagons.into()),
        ]
    }
}

pub(crate) struct Painter {
    gpu: Arc<Gpu>,
    format: TextureFormat,
    /// For each `Shading`, without a halo and with one, for squares and for hexagons.
    pipelines: [[[OnceCell<wgpu::RenderPipeline>; 2]; 2]; 3],
    /// One for each pane of a frame.
    inputs: Vec<Inputs>,
}

impl Painter {
    /// Colours are written as they are, so `format` is not one that converts to sRGB.
    pub fn new(gpu: Arc<Gpu>, format: TextureFormat) -> Self {
        Self { gpu, format, pipelines: Default::default(), inputs: Vec::new() }
    }

    /// Draws a frame's panes, which lie wholly inside the pass's target. The pass must be submitted
    /// before the next frame is drawn.
    pub fn draw<'a>(&mut self, pass: &mut wgpu::RenderPass, panes: impl IntoIterator<Item = &'a Pane<'a>>) {
        for (index, pane) in panes.into_iter().enumerate() {
            if index == self.inputs.len() {
                self.inputs.push(Inputs::new(&self.gpu));
            }
            let (Pane { field, camera, .. }, icons) = (pane, &mut self.inputs[index].icons);
            // Right after a zoom, the field may still be of blocks of many cells.
            let has_icons = field.layout.lattice.level == 0 && !camera.is_hexagonal();
            let of_cells = field.layout.icons().zip(field.colouring).filter(|_| has_icons);
            *icons = of_cells.and_then(|(file, colouring)| {
                Atlas::suiting(icons.take(), &self.gpu, file, colouring.colours(), camera.scale())
            });
            self.draw_one(pass, pane, &self.inputs[index]);
        }
    }

    fn draw_one(&self, pass: &mut wgpu::RenderPass, pane: &Pane, inputs: &Inputs) {
        let gpu = &*self.gpu;
        let Pane { field, camera, look, corner } = pane;
        let heat = field.heat.as_ref().filter(|_| look.theme.shows_heat() || look.activity);
        let Layers { densities, tints } = &field.layers;
        let shading = match (tints, heat) {
            (Some(_), _) => Shading::Tints,
            (None, Some(_)) => Shading::Heat,
            (None, None) => Shading::Plain,
        };
        let halo = look.emphasis == Emphasis::Halo;
        let hexagons = camera.is_hexagonal();
        let pipeline = self.pipelines[shading as usize][usize::from(halo)][usize::from(hexagons)]
            .get_or_init(|| self.compile(&shading.constants(halo, hexagons)));
        let (upright, slant) =
            if hexagons { Slant::of(camera, look.grid_lines) } else { (*camera, Slant::default()) };
        let uniform = Uniform {
            exposure: look.emphasis.exposure(upright.scale()),
            slant,
            corner: *corner,
            seam: pack(look.theme.accent(), SEAM_OPACITY),
            veil: pack(look.theme.background(), VEIL_OPACITY),
            blocks: field.layout.size(),
            icon_side: inputs.icons.as_ref().map_or(0, |atlas| atlas.side as u32),
            padding: 0,
        };
        gpu.queue.write_buffer(&inputs.uniform, 0, bytemuck::bytes_of(&uniform));
        self.write_table(&inputs.table, &Pane { camera: upright, ..*pane });
        let resources = [
            inputs.uniform.as_entire_binding(),
            View(&inputs.table),
            View(densities),
            View(heat.unwrap_or(densities)),
            View(tints.as_ref().unwrap_or(densities)),
            View(inputs.icons.as_ref().map_or(densities, |atlas| &atlas.texture)),
        ];

        let [x, y] = *corner;
        let [width, height] = camera.size();
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(x, y, width, height);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(&gpu.device, &pipeline.get_bind_group_layout(0), &resources), &[]);
        pass.draw(0..3, 0..1);
    }

    /// Draws off screen, and returns the pixels row by row.
    pub fn capture(gpu: &Arc<Gpu>, field: &Field, camera: Camera, look: Look) -> Result<Vec<Colour>> {
        Self::ask_capture(gpu, field, camera, look)?.collect()
    }

    /// As `capture`, without waiting for the device.
    pub fn ask_capture(
        gpu: &Arc<Gpu>,
        field: &Field,
        camera: Camera,
        look: Look,
    ) -> Result<Pending<Vec<Colour>>> {
        let size @ [width, height] = camera.size();
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let decode = move |bytes: &[u8]| {
            let rows = bytes.chunks(stride as usize).map(|row| row[..4 * width as usize].as_chunks::<4>().0);
            rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect()
        };
        gpu.guarded(|| {
            let mut painter = Self::new(gpu.clone(), TextureFormat::Rgba8Unorm);
            let target = texture(gpu, painter.format, size, TextureUsages::RENDER_ATTACHMENT);
            let mut commands = Commands::new(gpu);
            let encoder = commands.encoder()?;
            painter.draw(
                &mut drawing::begin(encoder, &target, [0; 3]),
                [&Pane { field, camera, look, corner: [0; 2] }],
            );
            let bytes = u64::from(stride) * u64::from(height);
            let buffer = gpu.buffer(bytes, BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(at(&target, [0, 0]), rows, extent(size));
            commands.download(&buffer, bytes, decode)
        })
    }

    /// Fills the texture that the top of `draw.wgsl` describes.
    fn write_table(&self, table: &wgpu::TextureView, Pane { field, camera, look, .. }: &Pane) {
        let width = camera.size().into_iter().fold(256, u32::max);
        let mut texels = vec![[0u32; 4]; (TABLE_ROWS * width) as usize];
        let (axes, palette) = texels.split_at_mut(4 * width as usize);
        for (axis, rows) in axes.chunks_mut(2 * width as usize).enumerate() {
            let (blocks, weights) = rows.split_at_mut(width as usize);
            for (pixel, footprint) in
                field.layout.lattice.footprints(camera, axis, look.grid_lines).iter().enumerate()
            {
                for (tap, (index, weight)) in field.layout.spans[axis].taps(footprint).enumerate() {
                    blocks[pixel][tap / 2] |= (index as u32) << (tap % 2 * 16);
                    blocks[pixel][2] += 1;
                    weights[pixel][tap] = weight.to_bits();
                }
                blocks[pixel][3] = u32::from(footprint.mark)
                    | u32::from(footprint.within_cell) << 24
                    | if look.seams { seam_flags(footprint) } else { 0 };
            }
        }
        let palettes = match field.heat {
            Some(_) if look.activity => look.theme.palettes_by_activity(),
            Some(_) => look.theme.palettes_by_heat(),
            None => [look.theme.palette(); 3],
        };
        for (channel, colours) in palettes.iter().enumerate() {
            palette
                .iter_mut()
                .zip(colours)
                .for_each(|(texel, &colour)| texel[channel] = pack(colour, u8::MAX));
        }
        upload(&self.gpu, at(table, [0, 0]), [width, TABLE_ROWS], &texels);
    }

    fn compile(&self, constants: &[(&str, f64)]) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(DRAW_WGSL.into());
        let module = &self
            .gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("draw"), source });
        drawing::pipeline(&self.gpu, module, constants, self.format)
    }
}

fn seam_flags(footprint: &Footprint) -> u32 {
    SEAM * u32::from(footprint.on_seam) + REPEAT * u32::from(footprint.repeats)
}

fn pack([red, green, blue]: Colour, opacity: u8) -> u32 {
    u32::from_le_bytes([red, green, blue, opacity])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::shaders::{assert_layout, assert_portable};

    #[test]
    fn the_shader_that_a_page_reads_back_with_is_portable() {
        assert_portable("to_canvas", include_str!("../../../shaders/to_canvas.wgsl"), &[], true);
    }

    #[test]
    fn the_shader_is_portable_and_agrees_on_its_structs() {
        for shading in [Shading::Plain, Shading::Heat, Shading::Tints] {
            assert_portable(
                "draw",
                DRAW_WGSL,
                &shading.constants(shading != Shading::Plain, shading == Shading::Heat),
                true,
            );
        }
        assert_layout!(DRAW_WGSL, "Pane", Uniform: exposure slant corner seam veil blocks icon_side padding);
        assert_layout!(DRAW_WGSL, "Slant", Slant: origin pitch outline);
        assert_layout!(DRAW_WGSL, "Exposure", Exposure: cells_in_pixel strength floor knee);
    }
}
