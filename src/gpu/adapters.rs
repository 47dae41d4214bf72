//! Finding adapters, and choosing one.

use super::mock::MockCard;
use super::visible;
use crate::error::{Error, Result};
use crate::platform::{self, IS_BROWSER};
use std::sync::OnceLock;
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

fn all(instance: &Instance) -> Vec<Adapter> {
    platform::block_on(instance.enumerate_adapters(wgpu::Backends::all()))
}

/// As wgpu's own, but a mock card is disguised.
pub(crate) fn info(adapter: &Adapter) -> AdapterInfo {
    let info = adapter.get_info();
    if matches!(MockCard::from_environment(), Ok(Some(_))) { MockCard::disguise(info) } else { info }
}

/// Whether it can run the kernels. Any other can still draw.
pub(super) fn can_compute(adapter: &Adapter) -> bool {
    let format = adapter.get_texture_format_features(super::texel::FORMAT);
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    adapter.get_downlevel_capabilities().flags.contains(needed)
        && format.allowed_usages.contains(wgpu::TextureUsages::STORAGE_BINDING)
}

/// A driver's threads are not copied into a forked process, which would wait for them for ever.
pub(crate) fn refuse_after_a_fork() -> Result<()> {
    static FIRST_USER: OnceLock<u32> = OnceLock::new();
    if IS_BROWSER || *FIRST_USER.get_or_init(std::process::id) == std::process::id() {
        return Ok(());
    }
    Err(Error::machine(
        "this process was forked from one that had used a GPU, so it cannot: spawn it instead",
    ))
}

/// Every adapter that can run the kernels, best first.
pub(crate) fn usable(instance: &Instance) -> Result<Vec<Adapter>> {
    MockCard::from_environment()?;
    let mut adapters = all(instance);
    adapters.retain(can_compute);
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

/// The usable adapters that have the name or the number, best first, each with what the user is shown of it.
fn matching(instance: &Instance, name: Option<&str>) -> Result<Vec<(Adapter, Listed)>> {
    let adapters = usable(instance)?;
    let infos: Vec<_> = adapters.iter().map(info).collect();
    let listed = (0..infos.len()).map(|number| Listed::new(&infos, number));
    let mut found: Vec<_> = adapters.into_iter().zip(listed).collect();
    if let Some(name) = wanted(name) {
        let all: Vec<_> = found.iter().map(|(_, it)| format!("{}: {}", it.number, it.name)).collect();
        found.retain(|(_, listed)| listed.is_called(&name));
        if found.is_empty() {
            return Err(Error::machine(format_args!(
                "no adapter matches '{name}'; there is {}",
                all.join("; ")
            )));
        }
    }
    Ok(found)
}

/// The adapters that have the name or the number, and that this job has been given. The best is first.
pub(crate) fn named(instance: &Instance, name: Option<&str>) -> Result<Vec<(Adapter, Listed)>> {
    let (visible, hidden): (Vec<_>, Vec<_>) =
        matching(instance, name)?.into_iter().partition(|(_, listed)| listed.hidden_by.is_none());
    match hidden.first() {
        Some((_, Listed { name, hidden_by: Some(variable), .. })) if visible.is_empty() => {
            Err(Error::machine(format_args!("{name} is not among the cards that {variable} allows")))
        }
        _ => Ok(visible),
    }
}

/// The best adapter that has the name. For a window that must be able to draw in it, whichever job it belongs to,
/// and one without compute shaders will do if there is no other.
pub(crate) fn choose(
    instance: &Instance,
    name: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<Adapter> {
    let Some(surface) = surface else { return Ok(named(instance, name)?.swap_remove(0).0) };
    let can_draw = |adapter: &Adapter| adapter.is_surface_supported(surface);
    let best = matching(instance, name).and_then(|found| {
        found.into_iter().map(|(adapter, _)| adapter).find(can_draw).ok_or_else(|| {
            Error::machine(format_args!("no adapter can draw in this window: {WHAT_TO_INSTALL}"))
        })
    });
    best.or_else(|error| {
        let name = wanted(name).unwrap_or_default().to_lowercase();
        let is_called = |adapter: &Adapter| describe(&adapter.get_info()).to_lowercase().contains(&name);
        let mut lesser = all(instance).into_iter().filter(|adapter| !can_compute(adapter));
        lesser.find(|adapter| is_called(adapter) && can_draw(adapter)).ok_or(error)
    })
}

/// The adapters that this job has been given, whatever `WGPU_ADAPTER_NAME` says.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn list(instance: &Instance) -> Result<Vec<Listed>> {
    Ok(named(instance, Some(""))?.into_iter().map(|(_, listed)| listed).collect())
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
    /// Its place among all that are usable, which tells identical cards apart.
    pub number: usize,
    pub name: String,
    pub kind: &'static str,
    pub driver: String,
    pub pci_address: Option<String>,
    #[serde(skip)]
    hidden_by: Option<&'static str>,
}

impl Listed {
    pub fn new(all: &[AdapterInfo], number: usize) -> Self {
        let info = &all[number];
        let kind = match info.device_type {
            DeviceType::DiscreteGpu => "discrete",
            DeviceType::IntegratedGpu => "integrated",
            DeviceType::VirtualGpu => "virtual",
            DeviceType::Cpu => "software",
            DeviceType::Other => "other",
        };
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        // On DX12 wgpu gives identical cards the address of the first.
        let has_an_address = info.backend != Backend::Dx12 && !info.device_pci_bus_id.is_empty();
        let pci_address = has_an_address.then(|| info.device_pci_bus_id.clone());
        Self {
            number,
            name: describe(info),
            kind,
            driver,
            pci_address,
            hidden_by: visible::hidden_by(all, number),
        }
    }

    /// One or two digits are a number. More, such as 4090, are part of a name.
    fn is_called(&self, text: &str) -> bool {
        match text.parse::<usize>() {
            Ok(number) if text.len() <= 2 => number == self.number,
            _ => self.name.to_lowercase().contains(&text.to_lowercase()),
        }
    }
}
