//! Makes each field on a device or on the host, whichever suits, and brings it to the device that draws.

use super::damage::Damage;
use super::field::{DeviceSampler, Field};
use super::host::HostField;
use super::layout::Shot;
use super::pool::Pool;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::slant::Slant;
use crate::render::{Camera, Theme};
use crate::world::World;
use std::sync::Arc;

/// A field, wherever it was made.
#[derive(Clone)]
pub(crate) enum Picture {
    OnDevice(Box<Field>),
    OnHost(Arc<HostField>),
}

impl Picture {
    /// `gpu` is the device that draws. A picture that is on a device must be on that one.
    pub fn into_field(self, gpu: &Gpu, pool: &mut Pool) -> Field {
        match self {
            Self::OnDevice(field) => *field,
            Self::OnHost(field) => field.upload(gpu, pool),
        }
    }

    /// `gpu` is the sampler's.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn ask_on_host(
        self,
        gpu: Option<&Arc<Gpu>>,
    ) -> Result<crate::cells::pending::Pending<Arc<HostField>>> {
        match (self, gpu) {
            (Self::OnHost(field), _) => Ok(crate::cells::pending::Pending::ready(field)),
            (Self::OnDevice(field), Some(gpu)) => {
                Ok(HostField::ask_download(gpu, &field)?.then(|it| Ok(it.into())))
            }
            (Self::OnDevice(_), None) => unreachable!("a sampler with no device makes no field on one"),
        }
    }
}

/// One view of a world: its last field, and what has changed since.
#[derive(Default)]
pub(crate) struct Lens {
    on_device: Option<Field>,
    on_host: Option<Arc<HostField>>,
    pool: Pool,
    /// Whether heat comes only from the change since the last field.
    forgets: bool,
    pub damage: Damage,
}

pub(crate) struct Sampler {
    device: Option<DeviceSampler>,
    /// Whether that device is the one that draws. Otherwise it is used only for cells that are on it.
    is_shared: bool,
}

impl Sampler {
    /// `gpu` has compute shaders.
    pub fn new(gpu: Option<Arc<Gpu>>, is_shared: bool) -> Self {
        Self { device: gpu.map(DeviceSampler::new), is_shared }
    }

    /// Must be told of every change to the cells, as must each lens.
    pub fn note(&mut self, damage: &Damage) {
        self.device.iter_mut().for_each(|device| device.note(damage));
    }

    /// Blocks until the fields that were asked for have been made.
    pub fn wait(&mut self) -> Result<()> {
        self.device.as_mut().map_or(Ok(()), DeviceSampler::wait)
    }

    /// A picture that covers what the camera sees, or `None` if the lens's last one still does. With more
    /// than two states it is in the theme's colours, and has no `heat`.
    pub fn sample(
        &mut self,
        world: &World,
        lens: &mut Lens,
        camera: &Camera,
        theme: Theme,
        heat: bool,
    ) -> Result<Option<Picture>> {
        let camera = &if camera.is_hexagonal() { Slant::of(camera, false).0 } else { *camera };
        let mut shot = Shot::new(world, camera, theme, heat, std::mem::take(&mut lens.damage));
        if lens.forgets {
            shot.cooling = 0.0;
        }
        if let Some(device) = self.device.as_mut().filter(|_| self.is_shared || world.resident().is_some()) {
            lens.on_host = None;
            return Ok(device
                .sample(&shot, &mut lens.on_device, &mut lens.pool)?
                .map(Box::new)
                .map(Picture::OnDevice));
        }
        lens.on_device = None;
        lens.on_host.take_if(|field| !shot.follows(&field.layout, field.has_heat()));
        if shot.damage.is_none()
            && lens.on_host.as_ref().is_some_and(|field| shot.is_covered_by(&field.layout))
        {
            return Ok(None);
        }
        let field = HostField::sample(&shot, lens.on_host.take().as_deref())?;
        Ok(Some(Picture::OnHost(lens.on_host.insert(Arc::new(field)).clone())))
    }

    /// A picture of `world` whose heat is how much each block differs in `later`.
    pub fn sample_activity(
        &mut self,
        world: &World,
        later: &World,
        camera: &Camera,
        theme: Theme,
    ) -> Result<Option<Picture>> {
        let lens = &mut Lens { forgets: true, ..Lens::default() };
        self.note(&Damage::Advanced);
        let ahead = self.sample(later, lens, camera, theme, true);
        self.note(&Damage::Advanced);
        ahead?;
        lens.damage = Damage::Advanced;
        self.sample(world, lens, camera, theme, true)
    }
}
