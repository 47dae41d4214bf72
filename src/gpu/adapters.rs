//! Finding adapters, and choosing one.

use crate::error::{Error, Result};
use crate::platform;
use wgpu::{Adapter, AdapterInfo, Backend, DeviceType, Instance, InstanceDescriptor};

const WHAT_TO_INSTALL: &str = "install your graphics card's Vulkan driver, or a software one \
    (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// The share of a card's memory budget past which it counts as full.
const FULL_AT_PERCENT: u8 = 97;

/// The back ends that `WGPU_BACKEND` allows. A window passes its display, which GL needs.
pub(crate) fn instance(display: Option<Box<dyn wgpu::wgt::WgpuHasDisplayHandle>>) -> Instance {
    Instance::new(InstanceDescriptor { display, ..descriptor() })
}

fn descriptor() -> InstanceDescriptor {
    // Drivers' debug layers are wanted only when asked for: they slow every shader down.
    let flags = wgpu::InstanceFlags::empty();
    InstanceDescriptor { flags, ..InstanceDescriptor::new_without_display_handle() }.with_env()
}

/// The same adapter again, on which an allocation is refused if it would fill the card.
pub(crate) fn within_budget(info: &AdapterInfo) -> Result<Adapter> {
    let mut descriptor = InstanceDescriptor { backends: info.backend.into(), ..descriptor() };
    descriptor.memory_budget_thresholds.for_resource_creation = Some(FULL_AT_PERCENT);
    let same = usable(&Instance::new(descriptor))?.into_iter().find(|adapter| adapter.get_info() == *info);
    same.ok_or_else(|| Error::machine(format_args!("{} is no longer there", describe(info))))
}

#[cfg(not(target_family = "wasm"))]
fn all(instance: &Instance) -> Vec<Adapter> {
    platform::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

/// A browser shows only one, and unless it is asked for the fastest that is a laptop's slower one.
#[cfg(target_family = "wasm")]
fn all(instance: &Instance) -> Vec<Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    platform::block_on(instance.request_adapter(&options)).into_iter().collect()
}

/// As wgpu's own, but in a browser too it has a name.
pub(crate) fn info(adapter: &Adapter) -> AdapterInfo {
    let info = adapter.get_info();
    #[cfg(target_family = "wasm")]
    let info = AdapterInfo { name: platform::browser::adapter_name().unwrap_or(info.name), ..info };
    info
}

/// Every adapter that can run the kernels, best first.
pub(crate) fn usable(instance: &Instance) -> Result<Vec<Adapter>> {
    let mut adapters = all(instance);
    adapters.retain(|adapter| {
        let format = adapter.get_texture_format_features(super::texel::FORMAT);
        let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        adapter.get_downlevel_capabilities().flags.contains(needed)
            && format.allowed_usages.contains(wgpu::TextureUsages::STORAGE_BINDING)
    });
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let kinds =
            [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Other];
        (
            kinds.iter().position(|&kind| kind == info.device_type).unwrap_or(kinds.len()),
            info.backend == Backend::Gl,
        )
    });
    if adapters.is_empty() {
        let allowed = std::env::var("WGPU_BACKEND").map(|names| format!(" for WGPU_BACKEND={names}"));
        let allowed = allowed.unwrap_or_default();
        return Err(Error::machine(format_args!("no GPU adapter was found{allowed}: {WHAT_TO_INSTALL}")));
    }
    Ok(adapters)
}

/// The name that the user asked for, by flag or else by `WGPU_ADAPTER_NAME`.
pub(crate) fn wanted(name: Option<&str>) -> Option<String> {
    name.map(str::to_owned)
        .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
        .filter(|name| !name.is_empty())
}

/// Every usable adapter that has the name, best first.
pub(crate) fn named(instance: &Instance, name: Option<&str>) -> Result<Vec<Adapter>> {
    let mut adapters = usable(instance)?;
    if let Some(name) = wanted(name) {
        let all: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
        adapters
            .retain(|adapter| describe(&adapter.get_info()).to_lowercase().contains(&name.to_lowercase()));
        if adapters.is_empty() {
            return Err(Error::machine(format_args!(
                "no adapter matches '{name}'; there is: {}",
                all.join("; ")
            )));
        }
    }
    Ok(adapters)
}

/// The best adapter that has the name and can draw on the surface.
pub(crate) fn choose(
    instance: &Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<Adapter> {
    let can_draw = |adapter: &Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
    let found = named(instance, name)?.into_iter().find(can_draw);
    found.ok_or_else(|| Error::machine(format_args!("no adapter can draw in this window: {WHAT_TO_INSTALL}")))
}

/// `llvmpipe (LLVM 15.0.6, 256 bits) on Vulkan`.
pub(crate) fn describe(info: &AdapterInfo) -> String {
    let backend = match info.backend {
        Backend::Gl => "OpenGL".to_owned(),
        Backend::Dx12 => "DX12".to_owned(),
        Backend::BrowserWebGpu => "WebGPU".to_owned(),
        other => format!("{other:?}"),
    };
    format!("{} on {backend}", info.name)
}

/// An adapter as it is shown to the user.
#[derive(serde::Serialize)]
pub(crate) struct Listed {
    pub name: String,
    pub kind: &'static str,
    pub driver: String,
}

impl Listed {
    pub fn of(adapter: &Adapter) -> Self {
        let info = info(adapter);
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        Self { name: describe(&info), kind, driver }
    }
}
