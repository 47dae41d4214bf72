//! The view pass, off screen, against pictures drawn on the CPU.

use super::*;
use crate::cells::hash::Soup;
use crate::engine::{EngineKind, EngineOptions};
use crate::gpu::instance;
use crate::gpu::kernel::GpuKernel;
use crate::gpu::kernel::ViewKernel;
use crate::render::theme::Colour;
use crate::render::{Camera, Colouring, Theme, raster};
use crate::rule::Rule;
use crate::space::{Rect, Topology};
use crate::testing::{back_ends, jumble, mock_card};
use crate::world::{World, WorldBuilder};
use std::sync::Arc;

const SIZE: [u32; 2] = [150, 90];
const LOOK: Look =
    Look { theme: Theme::Classic, grid_lines: true, seams: false, activity: false, emphasis: Emphasis::None };

struct Studio {
    gpu: Arc<Gpu>,
    world: World,
    sampler: Sampler,
    lens: Lens,
    field: Option<Field>,
    /// Whether fields come through the host's memory, as in a page.
    is_remote: bool,
    pool: Pool,
}

impl Studio {
    fn new(gpu: &Arc<Gpu>, kind: EngineKind, builder: WorldBuilder) -> Self {
        let engine = EngineOptions { kind, gpu: Some(gpu.clone()), small_cuts: true, ..Default::default() };
        let world = WorldBuilder { engine, ..builder }.build().unwrap();
        Self {
            gpu: gpu.clone(),
            world,
            sampler: Sampler::new(Some(gpu.clone()), true),
            lens: Lens::default(),
            field: None,
            is_remote: false,
            pool: Pool::default(),
        }
    }

    fn remote(self) -> Self {
        Self { sampler: Sampler::new(Some(self.gpu.clone()), false), is_remote: true, ..self }
    }

    fn note(&mut self, damage: Damage) {
        self.sampler.note(&damage);
        self.lens.damage.add(&damage);
    }

    fn picture(&mut self, camera: Camera, look: Look) -> Vec<Colour> {
        let fresh =
            self.sampler.sample(&self.world, &mut self.lens, &camera, look.theme, look.theme.shows_heat());
        if let Some(mut picture) = fresh.unwrap() {
            if self.is_remote {
                picture = Picture::OnHost(picture.ask_on_host(Some(&self.gpu)).unwrap().collect().unwrap());
            }
            self.field = Some(picture.into_field(&self.gpu, &mut self.pool));
        }
        Painter::capture(&self.gpu, self.field.as_ref().unwrap(), camera, look).unwrap()
    }

    #[track_caller]
    fn assert_true_to_the_cells(&mut self, camera: Camera) {
        let expected = raster::draw(self.world.drawable(), self.world.surface(), &camera, true).unwrap();
        assert!(expected.iter().any(|&index| index != expected[0]), "{camera:?} shows nothing");
        let palette = LOOK.theme.palette();
        for (at, (pixel, index)) in self.picture(camera, LOOK).into_iter().zip(expected).enumerate() {
            // Floats are rounded differently on the device, by one step of the gradient at most.
            let wanted = palette[usize::from(index)];
            let close = (0..3).all(|channel| pixel[channel].abs_diff(wanted[channel]) <= 1);
            assert!(close, "pixel {at} is {pixel:?}, not {wanted:?}: {camera:?} on {}", self.gpu.name());
        }
    }

    #[track_caller]
    fn assert_true_to_the_states(&mut self, camera: Camera, theme: Theme) {
        let colouring = Colouring::of(&self.world.rule(), theme).unwrap();
        let cells = self.world.drawable();
        let expected = raster::draw_states(cells, self.world.surface(), &camera, true, colouring).unwrap();
        // A tint is rounded to bytes at each level.
        let allowed = if camera.scale() > 2.5 { 0 } else { 3 };
        for (at, (pixel, wanted)) in
            self.picture(camera, Look { theme, ..LOOK }).into_iter().zip(expected).enumerate()
        {
            let close = (0..3).all(|channel| pixel[channel].abs_diff(wanted[channel]) <= allowed);
            assert!(close, "pixel {at} is {pixel:?}, not {wanted:?}: {camera:?} on {}", self.gpu.name());
        }
    }
}

fn soup(size: &str, topology: Topology) -> WorldBuilder {
    World::builder().size(size.parse().unwrap()).topology(topology).soup(0.3, 5)
}

#[test]
fn every_pixel_is_right_at_every_scale_and_across_every_seam() {
    let grids =
        [("1013x603", Topology::Torus), ("225x77", Topology::Plane), ("300x200", Topology::Unbounded)];
    for (gpu, kind) in back_ends().iter().flat_map(|gpu| [(gpu, EngineKind::Gpu), (gpu, EngineKind::Cpu)]) {
        for (size, topology) in grids {
            let mut studio = Studio::new(gpu, kind, soup(size, topology));
            let live = studio.world.bounding_box().unwrap().unwrap();
            let corner = Rect::new(live.right() - 2, live.bottom() - 2, 1, 1);
            for scale in [23.0, 7.0, 2.6, 1.4, 1.0, 0.5, 0.3, 0.125, 0.07, 0.02] {
                studio.assert_true_to_the_cells(Camera::centred(corner, scale, SIZE));
            }
        }
    }
}

#[test]
fn every_kind_of_join_is_drawn_as_on_the_cpu_and_follows_an_edit() {
    let grids =
        ["K301*,203", "K300,202*+1", "C301,203", "S251", "T301-70,203", "T301,203+9", "S7", "T0,60", "P90,0"];
    for (gpu, kind) in
        back_ends().iter().map(|gpu| (gpu, EngineKind::Gpu)).chain([(&back_ends()[0], EngineKind::Cpu)])
    {
        for suffix in grids {
            let world = World::builder().grid(suffix).unwrap();
            let size = world.surface().unwrap().size().unwrap_or("90x60".parse().unwrap());
            let mut studio = Studio::new(gpu, kind, world.size(size).soup(0.3, 5));
            let corner = Rect::new(size.area().right() - 5, size.area().y, 5, 4);
            for (seed, scale) in
                (1..).zip([7.0, 1.0, 0.3, 0.06]).filter(|&(_, scale)| size.width() as f64 * scale > 2.0)
            {
                let camera = Camera::centred(corner, scale, SIZE);
                studio.assert_true_to_the_cells(camera);
                studio.world.fill(Soup { density: 0.7, seed }, corner).unwrap();
                studio.note(Damage::Edited(vec![corner]));
                studio.assert_true_to_the_cells(camera);
            }
        }
    }
}

#[test]
fn states_are_drawn_as_on_the_cpu_and_follow_an_edit_and_the_theme() {
    let worlds = [("/2/3", "T337,203"), ("LifeSuper", "K301*,203"), ("/2/256", "P225,77"), ("/2/5", "T0,0")];
    for (gpu, kind) in
        back_ends().iter().map(|gpu| (gpu, EngineKind::Gpu)).chain([(&back_ends()[0], EngineKind::Cpu)])
    {
        for (rule, suffix) in worlds {
            let rule = rule.parse::<Rule>().unwrap();
            let mut studio =
                Studio::new(gpu, kind, World::builder().rule(rule.clone()).grid(suffix).unwrap());
            let area = studio.world.size().map_or(Rect::centred(200, 90), |size| size.area());
            studio.world.write(&jumble(area, rule.states())).unwrap();
            let corner = Rect::new(area.right() - 9, area.y, 9, 7);
            for (seed, scale) in (1..).zip([7.0, 1.0, 0.3, 0.06, 0.02]) {
                let camera = Camera::centred(corner, scale, SIZE);
                studio.assert_true_to_the_states(camera, Theme::Ember);
                studio.assert_true_to_the_states(camera, Theme::Paper);
                studio.world.fill(Soup { density: 0.7, seed }, corner).unwrap();
                studio.note(Damage::Edited(vec![corner]));
                studio.assert_true_to_the_states(camera, Theme::Paper);
            }
        }
    }
}

#[test]
fn cells_are_sharp_at_the_far_end_of_the_plane() {
    let mut studio = Studio::new(&back_ends()[0], EngineKind::HashLife, World::builder());
    let far = Rect::new((1 << 62) - 500, 500 - (1 << 62), 300, 300);
    studio.world.fill(Soup { density: 0.3, seed: 1 }, far).unwrap();
    for scale in [9.0, 1.0, 0.2, 1e-9, 1e-17] {
        studio.assert_true_to_the_cells(Camera::centred(far, scale, SIZE));
    }
}

#[test]
fn the_picture_follows_edits_and_steps_and_a_small_pan_samples_nothing() {
    for (kind, scale) in [(EngineKind::Gpu, 1.0), (EngineKind::Gpu, 1.0 / 32.0), (EngineKind::Cpu, 0.25)] {
        let mut studio = Studio::new(&back_ends()[0], kind, soup("2000x700", Topology::Torus));
        let camera = Camera::centred(Rect::new(0, 0, 1, 1), scale, SIZE);
        studio.assert_true_to_the_cells(camera);

        let edited = Rect::new(-33, -21, 90, 50);
        studio.world.fill(Soup { density: 0.9, seed: 1 }, edited).unwrap();
        studio.note(Damage::Edited(vec![edited]));
        studio.assert_true_to_the_cells(camera);

        let panned = camera.panned([31.0, -17.0]);
        assert!(
            studio
                .sampler
                .sample(&studio.world, &mut studio.lens, &panned, LOOK.theme, false)
                .unwrap()
                .is_none()
        );
        studio.assert_true_to_the_cells(panned);

        studio.world.advance(3).unwrap();
        studio.note(Damage::Advanced);
        studio.assert_true_to_the_cells(panned);
    }
}

#[test]
fn a_torus_has_its_seam_marked_and_its_repeats_dimmed() {
    let full = World::builder().size("10".parse().unwrap()).soup(1.0, 1);
    let mut studio = Studio::new(&back_ends()[0], EngineKind::Gpu, full);
    let camera = Camera::centred(Rect::centred(10, 10), 4.0, [80, 40]);
    let row = &studio.picture(camera, Look { seams: true, ..LOOK })[20 * 80..];
    let repeat = row[10];
    let seam = row[20];
    let inside = row[30];
    assert_eq!(inside, [255; 3]);
    assert!(repeat[0] < 128 && seam[1] > seam[0], "{repeat:?} {seam:?}");
}

#[test]
fn still_cells_cool_and_changing_ones_stay_hot() {
    let block_and_blinker = World::builder().pattern("2o3b3o$2o!".parse().unwrap());
    let mut studio = Studio::new(&back_ends()[0], EngineKind::HashLife, block_and_blinker);
    let camera = Camera::fitting(Rect::new(0, 0, 8, 1), [8, 1]);
    let look = Look { theme: Theme::Ember, ..LOOK };
    let first = studio.picture(camera, look);
    assert_eq!(first[0], first[5]);
    let last = (0..40).fold(Vec::new(), |_, _| {
        studio.world.advance(1).unwrap();
        studio.note(Damage::Advanced);
        studio.picture(camera, look)
    });
    assert!(last[5] == first[5] && last[0][0] < first[0][0] - 50, "{first:?} {last:?}");

    studio.world.set(3, 0, true).unwrap();
    studio.note(Damage::Edited(vec![Rect::new(3, 0, 1, 1)]));
    assert_eq!(studio.picture(camera, look)[3], first[5]);
    // The minimap has no heat, whatever the theme.
    let field = studio
        .sampler
        .sample(&studio.world, &mut Lens::default(), &camera, LOOK.theme, false)
        .unwrap()
        .unwrap()
        .into_field(&studio.gpu, &mut studio.pool);
    assert_eq!(Painter::capture(&studio.gpu, &field, camera, look).unwrap()[2], look.theme.background());
}

#[test]
fn a_running_world_takes_turns_with_a_few_textures_and_leaves_a_shown_one_alone() {
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut studio = Studio::new(&back_ends()[0], kind, soup("900x700", Topology::Torus));
        let camera = Camera::centred(Rect::new(0, 0, 1, 1), 1.0, SIZE);
        let look = Look { theme: Theme::Ember, ..LOOK };
        let first_picture = studio.picture(camera, look);
        let first_field = studio.field.clone().unwrap();

        let mut textures = Vec::new();
        for frame in 0..12 {
            studio.world.advance(1).unwrap();
            studio.note(Damage::Advanced);
            studio.picture(camera.panned([f64::from(frame) * 9.0, 0.0]), look);
            let field = studio.field.as_ref().unwrap();
            textures.extend(
                [&field.layers.densities, field.heat.as_ref().unwrap()].map(|it| it.texture().clone()),
            );
        }
        textures.sort();
        textures.dedup();
        assert_eq!(textures.len(), 4, "densities and heat, for the field on show and the one being made");
        assert!(Painter::capture(&studio.gpu, &first_field, camera, look).unwrap() == first_picture);
        studio.assert_true_to_the_cells(camera);
    }
}

#[test]
fn a_screenshot_shows_the_cells_as_they_were_when_it_was_asked_for() {
    let mut studio = Studio::new(&back_ends()[0], EngineKind::Gpu, soup("300x200", Topology::Torus));
    let camera = Camera::centred(Rect::new(0, 0, 1, 1), 1.0, SIZE);
    let before = studio.picture(camera, LOOK);
    let asked = Painter::ask_capture(&studio.gpu, studio.field.as_ref().unwrap(), camera, LOOK).unwrap();

    // An edit is sampled into the very texture that the screenshot is drawn from.
    let edited = Rect::new(-30, -20, 60, 40);
    studio.world.fill(Soup { density: 0.9, seed: 1 }, edited).unwrap();
    studio.note(Damage::Edited(vec![edited]));
    assert!(studio.picture(camera, LOOK) != before);
    assert!(asked.collect().unwrap() == before);
}

#[test]
fn sampling_that_the_device_leaves_unfinished_is_an_error() {
    let gpu = Gpu::open(&instance(None), None, None).unwrap();
    let mut studio = Studio::new(&gpu, EngineKind::Gpu, soup("300x200", Topology::Torus));
    let camera = Camera::centred(Rect::new(0, 0, 1, 1), 1.0, SIZE);
    gpu.faults.drop_one(|kernel| *kernel == GpuKernel::Seal, 0);
    studio.sampler.sample(&studio.world, &mut studio.lens, &camera, LOOK.theme, false).unwrap();
    let error = studio.sampler.wait().unwrap_err();
    assert!(error.to_string().contains("passes that it was given"), "{error}");
}

#[test]
fn a_picture_is_the_same_when_its_kernels_are_cut_into_rows_of_workgroups() {
    let card = mock_card(0, true);
    card.faults.cut_finely();
    for rule in ["B3/S23", "345/2/4"] {
        let [cut, whole] = [&card, &back_ends()[0]].map(|gpu| {
            let soup = soup("700x600", Topology::Klein).rule(rule.parse().unwrap());
            let mut studio = Studio::new(gpu, EngineKind::Gpu, soup);
            [1.0, 0.2, 0.03].map(|scale| {
                studio.world.advance(1).unwrap();
                studio.note(Damage::Advanced);
                let camera = Camera::centred(Rect::new(349, 299, 1, 1), scale, [60, 60]);
                studio.picture(camera, Look { theme: Theme::Ember, ..LOOK })
            })
        });
        assert!(cut == whole, "{rule}");
    }
    use ViewKernel::*;
    for kernel in [Count, Mix, Halve, HalveTints, Heat, Unfold] {
        assert!(card.faults.cut.lock().contains(&GpuKernel::View(kernel)), "{kernel:?} was never cut");
    }
}

#[test]
fn a_picture_is_the_same_when_it_is_made_on_the_host_or_fetched_from_another_device() {
    let look = Look { theme: Theme::Ember, ..LOOK };
    for (rule, topology) in
        [("B3/S23", Topology::Torus), ("B3/S23", Topology::Klein), ("345/2/4", Topology::Plane)]
    {
        let studio =
            |kind| Studio::new(&back_ends()[0], kind, soup("300x200", topology).rule(rule.parse().unwrap()));
        let mut studios =
            [studio(EngineKind::Gpu), studio(EngineKind::Gpu).remote(), studio(EngineKind::Cpu).remote()];
        for (frame, scale) in (0..).zip([3.0, 3.0, 3.0, 0.3, 0.3, 0.3]) {
            let camera = Camera::centred(Rect::new(140 + 4 * frame, 95, 1, 1), scale, SIZE);
            let [shared, fetched, hosted] = studios.each_mut().map(|studio| {
                studio.world.advance(1).unwrap();
                studio.note(Damage::Advanced);
                studio.picture(camera, look)
            });
            assert!(fetched == shared, "{rule} at {scale}");
            let channels = hosted.as_flattened().iter().zip(shared.as_flattened());
            let furthest = channels.map(|(ours, theirs)| ours.abs_diff(*theirs)).max();
            assert!(furthest <= Some(3), "{rule} at {scale}: {furthest:?}");
        }
    }
}
