//! The `gpu` engine against the textbook shader, on the same adapter and the same 4096x4096 soup.

use std::error::Error;
use std::time::Instant;
use torus_life::{EngineKind, Size, World};
use wgpu::util::DeviceExt;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIDE: u32 = 4096;
const REPEATS: usize = 5;

fn main() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, None))?;
    let info = adapter.get_info();
    let size = Size::new(SIDE.into(), SIDE.into())?;
    let soup = World::builder().size(size).soup(0.5, 1).engine(EngineKind::Gpu).adapter(&info.name);

    // A software adapter takes minutes over as many generations as a card needs for a fair timing.
    let generations = if info.device_type == wgpu::DeviceType::Cpu { 4 } else { 1024 };
    let mut world = soup.clone().build()?;
    let textbook = Textbook::new(&adapter, &texels(&world)?)?;
    let slow = median_rate(generations, || textbook.advance(generations))?;
    world.advance(generations * (REPEATS as u64 + 1))?;
    if textbook.texels()? != texels(&world)? {
        return Err("the textbook shader and the gpu engine disagree".into());
    }

    // So young a soup has no settled tile, and every cell is computed.
    let mut worlds =
        (0..=REPEATS).map(|_| soup.clone().build()).collect::<std::result::Result<Vec<_>, _>>()?;
    let fast = median_rate(1024, || Ok(worlds.pop().ok_or("no world is left")?.advance(1024)?))?;

    println!("{} on {}, {size}, cell updates a second", info.name, info.backend);
    println!("textbook shader  {slow:.2e}");
    println!("gpu engine       {fast:.2e}  ({:.0} times as fast)", fast / slow);
    Ok(())
}

/// Calls `advance` once to warm up, and then `REPEATS` times.
fn median_rate(generations: u64, mut advance: impl FnMut() -> Result<()>) -> Result<f64> {
    advance()?;
    let mut seconds = Vec::new();
    for _ in 0..REPEATS {
        let start = Instant::now();
        advance()?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(f64::from(SIDE * SIDE) * generations as f64 / seconds[REPEATS / 2])
}

fn texels(world: &World) -> Result<Vec<u32>> {
    let area = world.size().ok_or("the world has no grid")?.area();
    let mut texels = vec![0; (SIDE * SIDE) as usize];
    for (x, y) in world.read(area)?.live_cells() {
        texels[((y - area.y) * i64::from(SIDE) + x - area.x) as usize] = 1;
    }
    Ok(texels)
}

struct Textbook {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
    /// Holds every even generation.
    cells: wgpu::Texture,
    there_and_back: [wgpu::BindGroup; 2],
}

impl Textbook {
    fn new(adapter: &wgpu::Adapter, texels: &[u32]) -> Result<Self> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("textbook.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Uint,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::STORAGE_BINDING
                | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        };
        let bytes = bytemuck::cast_slice(texels);
        let cells = device.create_texture_with_data(&queue, &descriptor, Default::default(), bytes);
        let views =
            [&cells, &device.create_texture(&descriptor)].map(|it| it.create_view(&Default::default()));
        let there_and_back = [[0, 1], [1, 0]].map(|order| {
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::TextureView(&views[order[binding as usize]]),
            });
            let layout = &pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        });
        Ok(Self { device, queue, pipeline, cells, there_and_back })
    }

    fn advance(&self, even_generations: u64) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for bindings in self.there_and_back.iter().cycle().take(even_generations as usize) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(SIDE / 8, SIDE / 8, 1);
        }
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    fn texels(&self) -> Result<Vec<u32>> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIDE * SIDE).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(self.cells.as_image_copy(), rows, self.cells.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..)?))
    }
}
