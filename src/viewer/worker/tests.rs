//! A simulation driven by the test's own loop, with no thread.

use super::mailbox::{Mailbox, View};
use super::simulation::{Display, Simulation};
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::render::device::{Emphasis, Look, Painter, Picture, Pool};
use crate::render::{Camera, Theme};
use crate::space::Rect;
use crate::testing::{back_ends, mock_card};
use crate::viewer::session::{Command, Event, Opening, RecordingOptions, ReplaceWorld};
use crate::world::{World, WorldBuilder};
use std::sync::Arc;
use std::time::Instant;

const DISPLAY: Display = Display { is_software: true, shares_device: true };

fn pixels_of(picture: Picture, camera: Camera, look: Look) -> Vec<[u8; 3]> {
    let gpu = &back_ends()[0];
    Painter::capture(gpu, &picture.into_field(gpu, &mut Pool::default()), camera, look).unwrap()
}

fn paused_blinker() -> (Simulation, Arc<Mailbox>) {
    let blinker: Pattern = "x = 3, y = 1, rule = B3/S23:T9,9\n3o!".parse().unwrap();
    paused(World::builder().pattern(blinker).engine(EngineKind::Reference))
}

fn paused(mut world: WorldBuilder) -> (Simulation, Arc<Mailbox>) {
    world.engine.gpu = Some(back_ends()[0].clone());
    let mailbox = Arc::<Mailbox>::default();
    let (simulation, _) =
        Simulation::start(Opening { world, ..Opening::default() }, DISPLAY, mailbox.clone()).unwrap();
    (simulation, mailbox)
}

fn view(camera: Camera) -> View {
    View {
        camera,
        overview: None,
        theme: Theme::Classic,
        grid_lines: false,
        emphasis: Emphasis::None,
        follow: false,
        probe: None,
    }
}

fn step_until_idle(simulation: &mut Simulation) {
    simulation.step();
    while let Some(due) = simulation.due() {
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        simulation.step();
    }
}

#[test]
fn any_loop_can_step_a_simulation_and_get_its_pictures() {
    let (mut simulation, mailbox) = paused_blinker();
    let camera = Camera::fitting(Rect::centred(3, 3), [3, 3]);
    mailbox.look(view(camera));
    mailbox.send(Command::GoTo(1001));
    assert!(!mailbox.is_caught_up());
    step_until_idle(&mut simulation);

    let (update, pictures) = mailbox.take_update();
    assert!(mailbox.is_caught_up());
    assert_eq!(update.ui_state.unwrap().status.generation, 1001);
    let look = Look { theme: Theme::Classic, ..Look::default() };
    let pixels = pixels_of(pictures.field.unwrap(), camera, look);
    assert!((0..9).filter(|&index| pixels[index] == [255; 3]).eq([1, 4, 7]));
    assert!(!simulation.step(), "a paused world has no more updates");
}

#[test]
fn a_stop_cancels_a_replay_that_was_asked_for_before_it() {
    let (mut simulation, mailbox) = paused_blinker();
    mailbox.send(Command::GoTo(9));
    step_until_idle(&mut simulation);
    [Command::StepBack, Command::Stop].into_iter().for_each(|command| mailbox.send(command));
    step_until_idle(&mut simulation);
    assert_eq!(mailbox.take_update().0.ui_state.unwrap().status.generation, 9);

    [Command::Stop, Command::StepBack].into_iter().for_each(|command| mailbox.send(command));
    step_until_idle(&mut simulation);
    assert_eq!(mailbox.take_update().0.ui_state.unwrap().status.generation, 8);
}

#[test]
fn the_state_of_a_probed_cell_is_told_whenever_it_may_have_changed() {
    let (mut simulation, mailbox) = paused_blinker();
    let camera = Camera::fitting(Rect::centred(3, 3), [3, 3]);
    mailbox.send(Command::SetRule("23/3/4".parse().unwrap()));
    mailbox.look(View { probe: Some((1, 0)), ..view(camera) });
    for state in [1, 2, 3] {
        step_until_idle(&mut simulation);
        assert_eq!(mailbox.take_update().0.probed, Some(((1, 0), state)));
        assert!(!simulation.step());
        mailbox.send(Command::NextGeneration);
    }
}

#[test]
fn a_dialog_is_told_whether_its_order_was_refused() {
    let (mut simulation, mailbox) = paused_blinker();
    for size in ["2^30", "9"] {
        let (rule, size) = ("Life".parse().unwrap(), size.parse().unwrap());
        let new = Command::Leave(ReplaceWorld::New { rule, size, density: 0.5, seed: 1 });
        mailbox.send(Command::Submit(Box::new(new)));
    }
    step_until_idle(&mut simulation);
    let mut verdicts = mailbox.take_update().0.events;
    verdicts.retain(|event| matches!(event, Event::Refused(_) | Event::Accepted));
    assert!(matches!(&verdicts[..], [Event::Refused(why), Event::Accepted] if why.contains("needs")));
}

#[test]
fn a_recording_has_a_frame_for_each_step_and_is_finished_by_quitting() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.gif");
    let (mut simulation, mailbox) = paused_blinker();
    let camera = Camera::fitting(Rect::centred(3, 3), [3, 3]);
    mailbox.look(view(camera));
    mailbox.send(Command::Record(Some(RecordingOptions { path: path.clone(), camera, caption: None })));
    for command in
        [Command::NextGeneration, Command::Stop, Command::NextGeneration, Command::Leave(ReplaceWorld::Quit)]
    {
        mailbox.send(command);
    }
    step_until_idle(&mut simulation);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(std::fs::File::open(path).unwrap()).unwrap().into_iter();
    let lit = |frame: gif::Frame| (0..9).filter(|pixel| frame.buffer[4 * pixel] == 255).collect::<Vec<_>>();
    assert!(frames.map(Result::unwrap).map(lit).eq([[3, 4, 5], [1, 4, 7], [3, 4, 5]]));
}

#[test]
fn the_minimap_lights_up_only_where_a_soup_still_changes() {
    for engine in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut cells =
            crate::cells::hash::Soup { density: 0.4, seed: 1 }.grid(Rect::centred(256, 256)).unwrap();
        // Blinkers and blocks on the left, with a gap on either side.
        for (x, y) in Rect::new(-128, -128, 128, 256).positions() {
            let [column, row] = [x, y].map(|at| at.rem_euclid(16));
            let is_alive = column < 3 && row == 0 || (8..10).contains(&column) && (8..10).contains(&row);
            cells.put(x, y, is_alive && (-112..-16).contains(&x));
        }
        let pattern = Pattern::new(cells, crate::cells::pattern::Anchor::Absolute);
        let (mut simulation, mailbox) =
            paused(World::builder().pattern(pattern).grid("T256,256").unwrap().engine(engine));
        let camera = Camera::fitting(Rect::centred(256, 256), [16, 16]);
        mailbox.look(View { overview: Some(camera), ..view(camera) });
        step_until_idle(&mut simulation);

        let map = mailbox.take_update().1.overview.unwrap();
        let look = Look { theme: Theme::Classic, activity: map.shows_activity, ..Look::default() };
        let pixels = pixels_of(map.field, camera, look);
        let greenest = |columns: std::ops::Range<usize>| {
            pixels.chunks(16).flat_map(|row| &row[columns.clone()]).map(|pixel| pixel[1] - pixel[0]).max()
        };
        assert_eq!(greenest(1..7), Some(0));
        assert!(greenest(9..15) > Some(40), "{:?}", greenest(9..15));
    }
}

#[test]
fn a_lone_glider_is_a_bright_spot_from_any_distance() {
    let glider = World::builder().pattern(Pattern::named("glider").unwrap());
    for world in [glider.clone(), glider.grid("T4096,4096").unwrap().engine(EngineKind::Gpu)] {
        let (mut simulation, mailbox) = paused(world);
        for scale in [0.5, 0.18, 0.01] {
            let camera = Camera::centred(Rect::centred(3, 3), scale, [40, 40]);
            let emphasis = Emphasis::suiting(5, Rect::centred(4096, 4096), &camera);
            mailbox.look(View { emphasis, ..view(camera) });
            step_until_idle(&mut simulation);
            let look = Look { theme: Theme::Classic, emphasis, ..Look::default() };
            let pixels = pixels_of(mailbox.take_update().1.field.unwrap(), camera, look);
            let brighter = |than: u8| pixels.iter().filter(|pixel| pixel[0] > than).count();
            assert!(brighter(200) >= 1 && (9..99).contains(&brighter(140)), "{scale}: {}", brighter(140));
        }
    }
}

#[test]
fn a_running_world_does_not_wait_for_its_counts_and_each_is_of_the_generation_shown_with_it() {
    let card = mock_card(60, true);
    let soup = World::builder().size("200".parse().unwrap()).rule("Seeds".parse().unwrap()).soup(0.2, 1);
    let mut on_cpu = soup.clone().engine(EngineKind::Cpu).build().unwrap();
    let mut world = soup.engine(EngineKind::Gpu);
    world.engine.gpu = Some(card);
    let mailbox = Arc::<Mailbox>::default();
    let (mut simulation, _) =
        Simulation::start(Opening { world, ..Opening::default() }, DISPLAY, mailbox.clone()).unwrap();
    let mut next_generation_shown = || {
        simulation.step();
        let status = mailbox.take_update().0.ui_state?.status;
        on_cpu.advance(status.generation - on_cpu.generation()).unwrap();
        assert_eq!(status.extent.population, on_cpu.population().unwrap());
        Some(status.generation)
    };

    [Command::SetSpeed(crate::link::Speed::FlatOut), Command::RunOrStop]
        .into_iter()
        .for_each(|it| mailbox.send(it));
    let mut shown = Vec::new();
    // A picture is of a new generation each time, so a repeat is one that did not wait for its count.
    while shown.last().is_none_or(|&last| last == 0)
        || shown.windows(2).all(|pair| pair[0] < pair[1] || pair[0] == 0)
    {
        shown.extend(next_generation_shown());
        assert!(shown.len() < 300, "{shown:?}");
    }
    mailbox.send(Command::Stop);
    assert!(next_generation_shown() > shown.last().copied());
}
