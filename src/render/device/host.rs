//! A field in the host's memory. It is made with no compute shaders, and can go from one device to another.

use super::field::Field;
use super::layers::Layers;
use super::layout::{Layout, Shot};
use super::pool::Pool;
use super::{at, upload};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::raster::gather;

/// Its layers are those of a [`Field`], row by row, with four bytes for each block.
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct HostField {
    pub(super) layout: Layout,
    densities: Layer,
    tints: Option<Layer>,
    heat: Option<Layer>,
}

#[derive(Default)]
struct Layer(Vec<u32>);

impl HostField {
    /// `earlier` is a field that the shot follows.
    pub(super) fn sample(shot: &Shot, earlier: Option<&Self>) -> Result<Self> {
        let (layout, cells) = (shot.layout(), shot.world.drawable());
        let Layout { lattice, spans, .. } = &layout;
        let (densities, tints) = match shot.colouring {
            None => (gather(lattice, spans, &|grid, blocks| grid.densities(cells, blocks))?, None),
            Some(colouring) => {
                let mixes = gather(lattice, spans, &|grid, blocks| grid.mixes(cells, blocks, colouring))?;
                let tints = mixes.iter().map(|mix| u32::from_ne_bytes(mix.tint())).collect();
                (mixes.iter().map(|mix| mix.density).collect(), Some(Layer(tints)))
            }
        };
        let mut field = Self { layout, densities: Layer(bytemuck::cast_vec(densities)), tints, heat: None };
        field.heat = shot.has_heat.then(|| field.heat_after(earlier, shot.cooling));
        Ok(field)
    }

    pub(super) fn has_heat(&self) -> bool {
        self.heat.is_some()
    }

    /// As `heat.wgsl`.
    fn heat_after(&self, earlier: Option<&Self>, cooling: f32) -> Layer {
        let densities: &[f32] = bytemuck::cast_slice(&self.densities.0);
        let mut heat: Vec<f32> = densities.iter().map(|&density| f32::from(density > 0.0)).collect();
        if let Some(Self { layout, densities: Layer(before), heat: Some(Layer(earlier_heat)), .. }) = earlier
        {
            let (shift, period) = self.layout.shift_and_period_in(layout);
            let [columns, rows] = [0, 1].map(|axis| {
                let shifted = (0..self.layout.size()[axis] as i32).map(|index| index + shift[axis]);
                let wrapped =
                    shifted.map(|index| if index >= period[axis] { index - period[axis] } else { index });
                let in_both = |&(_, earlier): &(usize, usize)| earlier < layout.size()[axis] as usize;
                wrapped.map(|index| index as usize).enumerate().filter(in_both).collect::<Vec<_>>()
            });
            let [width, earlier_width] = [&self.layout, layout].map(|layout| layout.size()[0] as usize);
            for (row, earlier_row) in rows {
                for &(column, earlier_column) in &columns {
                    let (block, earlier) =
                        (row * width + column, earlier_row * earlier_width + earlier_column);
                    let (now, before) = (densities[block], f32::from_bits(before[earlier]));
                    let change = (now - before).abs() / now.max(before).max(f32::MIN_POSITIVE);
                    heat[block] = change.sqrt().max(cooling * f32::from_bits(earlier_heat[earlier]));
                }
            }
        }
        Layer(bytemuck::cast_vec(heat))
    }

    pub(super) fn upload(&self, gpu: &Gpu, pool: &mut Pool) -> Field {
        let size = self.layout.size();
        let mut texture = |Layer(texels): &Layer| {
            let texture = pool.take(gpu, size);
            if !texels.is_empty() {
                upload(gpu, at(&texture, [0, 0]), size, texels);
            }
            texture
        };
        Field {
            layout: self.layout.clone(),
            layers: Layers {
                densities: texture(&self.densities),
                tints: self.tints.as_ref().map(&mut texture),
            },
            colouring: self.layout.colouring(),
            heat: self.heat.as_ref().map(texture),
        }
    }
}

#[cfg(any(test, target_family = "wasm"))]
impl HostField {
    /// Copies a field from the device that it was made on, without waiting for that.
    pub(super) fn ask_download(
        gpu: &std::sync::Arc<Gpu>,
        field: &Field,
    ) -> Result<crate::cells::pending::Pending<Self>> {
        let size @ [width, height] = field.layout.size();
        let stride = (4 * width).max(1).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layer_bytes = u64::from(stride) * u64::from(height.max(1));
        let textures: Vec<_> = field.layers.iter().chain(&field.heat).collect();
        let buffer = gpu.storage(layer_bytes * textures.len() as u64);
        let mut commands = crate::gpu::commands::Commands::new(gpu);
        for (texture, offset) in textures.into_iter().zip((0..).step_by(layer_bytes as usize)) {
            let layout =
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride), rows_per_image: None };
            let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            commands.encoder()?.copy_texture_to_buffer(at(texture, [0, 0]), rows, super::extent(size));
        }
        let (layout, has_tints) = (field.layout.clone(), field.layers.tints.is_some());
        commands.download(&buffer, buffer.size(), move |bytes| {
            let mut layers = bytes.chunks(layer_bytes as usize).map(|layer| {
                let mut texels = vec![0; (width * height) as usize];
                for (target, row) in
                    texels.chunks_mut(width.max(1) as usize).zip(layer.chunks(stride as usize))
                {
                    bytemuck::cast_slice_mut(target).copy_from_slice(&row[..4 * width as usize]);
                }
                Layer(texels)
            });
            let densities = layers.next().unwrap_or_default();
            Self {
                layout,
                densities,
                tints: if has_tints { layers.next() } else { None },
                heat: layers.next(),
            }
        })
    }
}

// These are copied whole. A number at a time would take longer than a frame.
#[cfg(target_family = "wasm")]
impl serde::Serialize for Layer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

#[cfg(target_family = "wasm")]
impl<'de> serde::Deserialize<'de> for Layer {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytemuck::pod_collect_to_vec(bytes)))
    }
}
