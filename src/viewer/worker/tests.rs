//! A simulation driven by the test's own loop, with no thread.

use super::*;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::render::device::{Look, Painter};
use crate::render::{Camera, Theme};
use crate::space::Rect;
use crate::testing::back_ends;
use crate::world::World;

fn paused_blinker() -> (Simulation, Arc<Mailbox>) {
    let blinker: Pattern = "x = 3, y = 1, rule = B3/S23:T9,9\n3o!".parse().unwrap();
    let world = World::builder().pattern(blinker).engine(EngineKind::Reference);
    let launch = Launch {
        world,
        source: None,
        output: None,
        two_states: false,
        paused: true,
        flat_out: false,
        theme: Theme::default(),
    };
    let mailbox = Arc::<Mailbox>::default();
    let (simulation, _) = Simulation::start(launch, back_ends()[0].clone(), mailbox.clone()).unwrap();
    (simulation, mailbox)
}

fn step_until_idle(simulation: &mut Simulation) {
    simulation.step();
    while simulation.due().is_some() {
        simulation.step();
    }
}

#[test]
fn any_loop_can_step_a_simulation_and_get_its_pictures() {
    let (mut simulation, mailbox) = paused_blinker();
    let camera = Camera::fitting(Rect::centred(3, 3), [3, 3]);
    mailbox.look(View { camera, overview: None, theme: Theme::Classic, follow: false, probe: None });
    mailbox.send(Command::GoTo(1001));
    assert!(!mailbox.is_caught_up());
    step_until_idle(&mut simulation);

    let news = mailbox.take_news();
    assert!(mailbox.is_caught_up());
    assert_eq!(news.status.unwrap().generation, 1001);
    let look = Look { theme: Theme::Classic, ..Look::default() };
    let pixels = Painter::capture(&back_ends()[0], &news.field.unwrap(), camera, look).unwrap();
    assert!((0..9).filter(|&index| pixels[index] == [255; 3]).eq([1, 4, 7]));
    assert!(!simulation.step(), "a paused world has no more news");
}

#[test]
fn a_stop_cancels_a_replay_that_was_asked_for_before_it() {
    let (mut simulation, mailbox) = paused_blinker();
    mailbox.send(Command::GoTo(9));
    step_until_idle(&mut simulation);
    [Command::StepBack, Command::Stop].into_iter().for_each(|command| mailbox.send(command));
    step_until_idle(&mut simulation);
    assert_eq!(mailbox.take_news().status.unwrap().generation, 9);

    [Command::Stop, Command::StepBack].into_iter().for_each(|command| mailbox.send(command));
    step_until_idle(&mut simulation);
    assert_eq!(mailbox.take_news().status.unwrap().generation, 8);
}

#[test]
fn the_state_of_a_probed_cell_is_told_whenever_it_may_have_changed() {
    let (mut simulation, mailbox) = paused_blinker();
    let camera = Camera::fitting(Rect::centred(3, 3), [3, 3]);
    mailbox.send(Command::SetRule("23/3/4".parse().unwrap()));
    mailbox.look(View { camera, overview: None, theme: Theme::Ink, follow: false, probe: Some((1, 0)) });
    for state in [1, 2, 3] {
        step_until_idle(&mut simulation);
        assert_eq!(mailbox.take_news().probed, Some(((1, 0), state)));
        assert!(!simulation.step());
        mailbox.send(Command::NextGeneration);
    }
}
