//! What the shaders and the device must do besides giving the right cells.

use super::kernel::{Kernel, StepConstants};
use super::textures::Region;
use super::*;
use crate::geometry::{Size, Space};
use crate::testing::run;
use naga::back::{hlsl, msl, pipeline_constants::process_overrides};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::mem::offset_of;

fn parsed(kernel: Kernel) -> naga::Module {
    naga::front::wgsl::parse_str(&kernel.source()).unwrap()
}

fn layout_in_shader(kernel: Kernel, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = parsed(kernel);
    let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (*span as usize, members.iter().map(|it| (it.name.clone().unwrap(), it.offset as usize)).collect())
}

macro_rules! layout {
    ($type:ty: $($field:ident)*) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),*])
    };
}

#[test]
fn structs_are_laid_out_as_the_shaders_have_them() {
    let shape = layout!(Shape: width height top rows halo columns fold strip_rows tile_columns tile_rows
        tiles_across tiles_down first_tile_row last_tile_row wraps padding);
    let region =
        layout!(Region: left right first_row rows word_start words world_word world_y key threshold padding);
    let totals = layout!(Totals: population_low population_high not_left not_top right bottom);
    assert_eq!(layout_in_shader(Kernel::Read, "Slab"), shape);
    assert_eq!(layout_in_shader(Kernel::Read, "Region"), region);
    assert_eq!(layout_in_shader(Kernel::Census, "Totals"), totals);
}

#[test]
fn every_kernel_needs_no_optional_feature_and_translates_for_metal_and_dx12() {
    let circuits = Circuit::phases("B03/S23".parse().unwrap());
    let step =
        StepConstants { stages: 8, workgroup_size: 256, wraps: false, aligned: false, laps: 8, circuits };
    let writes = [true, false].map(|soup| Kernel::Write { soup });
    let others = [Kernel::Step(step), Kernel::Survey, Kernel::Read, Kernel::Census, Kernel::Digest];
    for kernel in writes.into_iter().chain(others) {
        let module = parsed(kernel);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let constants =
            kernel.constants().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let (module, info) = process_overrides(&module, &info, None, &constants).unwrap();

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.entry_point_names[0].is_ok(), "{kernel:?}");
        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let dx12 = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(dx12.entry_point_names[0].is_ok(), "{kernel:?}");
    }
}

fn torus(gpu: Arc<Gpu>, side: u64) -> Result<GpuEngine> {
    let bounds = Bounds::of(Space::Torus(Size::new(side, side)?)).unwrap();
    GpuEngine::new(
        gpu,
        bounds,
        Rule::LIFE,
        0,
        Settings { memory: MemoryLimit(Some(1 << 30)), ..Settings::default() },
    )
}

#[test]
fn a_lost_device_is_an_error_whatever_is_asked_of_it() {
    let gpu = Gpu::open(&instance(None), None, None).unwrap();
    let mut engine = torus(gpu.clone(), 64).unwrap();
    run(&mut engine, 8);
    let mut lose = |_| {
        gpu.device.destroy();
        true
    };
    let (cell, soup) = (Rect::new(0, 0, 1, 1), Soup { density: 0.5, seed: 1 });
    let outcomes = [
        engine.advance(1 << 40, &mut lose),
        engine.census().map(drop),
        engine.digest().map(drop),
        engine.read(cell).map(drop),
        engine.fill(soup, cell),
        engine.fork().map(drop),
        torus(gpu.clone(), 64).map(drop),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Machine);
    }
}

#[test]
fn a_grid_that_cannot_fit_is_refused_and_the_device_goes_on_working() {
    let gpu = Gpu::shared(None).unwrap();
    let error = torus(gpu.clone(), 1 << 22).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Memory, "{error}");
    assert!(error.to_string().contains("4194304x4194304 grid on the gpu engine needs 4.7 TiB"), "{error}");
    assert_eq!(torus(gpu, 9).unwrap().population().unwrap(), 0);
}
