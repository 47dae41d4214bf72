//! Scripts, speeds, the timeline and hexagons.

use super::*;
use crate::viewer::session::ReplaceWorld;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";

fn generations_of_steps(rig: &mut Rig, steps: usize) -> Vec<u64> {
    let mut step = |_| {
        if rig.session().due().is_some() {
            rig.session().tick(Duration::from_secs(9), &|| false);
        }
        rig.session().world().generation()
    };
    (0..steps).map(&mut step).collect()
}

#[test]
fn a_script_sets_the_view_and_the_speed_and_loops() {
    let mut rig = Rig::of_text(&format!("#C [[ ZOOM 10 X 7 Y -4 GPS 5 STEP 3 AUTOSTART LOOP 8 ]]\n{GLIDER}"));
    assert_eq!((rig.camera().scale(), rig.controller.middle_cell()), (10.0, (8, -3)));
    assert_eq!(rig.controller.speed(), Speed::Paced { rate: 5, step: 3 });
    assert_eq!(generations_of_steps(&mut rig, 5), [3, 6, 8, 3, 6]);
    assert_eq!(rig.controller.settings.rate(), 60);
}

#[test]
fn a_script_tracks_and_stops_and_does_not_start_a_world_that_was_to_wait() {
    let pattern = format!("#C [[ AUTOSTART STEP 25 STOP 40 TRACK 1/4 1/4 ]]\n{GLIDER}").parse().unwrap();
    let mut rig = Rig::open(Opening {
        world: World::builder().pattern(pattern),
        is_paused: true,
        ..Opening::default()
    });
    assert!(!rig.controller.status().running);
    rig.perform(Action::RunOrStop);
    assert_eq!(generations_of_steps(&mut rig, 3), [25, 40, 40]);
    rig.settle();
    assert_eq!(rig.controller.middle_cell(), (11, 11));
}

#[test]
fn labels_count_from_the_corner_of_the_pattern_wherever_that_is_put() {
    let rig = Rig::of_text("#C [[ LABEL 1 2 8 \"here\" ]]\nx = 5, y = 4, rule = B3/S23:T20,20\n$3bo!");
    let labels = &rig.controller.status().labels;
    assert_eq!((labels.frame, &*labels.all[0].text), (Some(Rect::new(-2, -2, 5, 4)), "here"));
    assert_eq!(rig.live_cells(), [(1, -1)]);
}

#[test]
fn a_step_belongs_to_its_world_and_a_rate_to_the_user() {
    let mut rig = Rig::of_text(GLIDER);
    rig.perform(Action::Slower);
    rig.send(Command::SetSpeed(Speed::Paced { rate: 2, step: 1000 }));
    rig.perform(Action::NextStep);
    assert_eq!(rig.controller.status().generation, 1000);
    rig.send(Command::Leave(ReplaceWorld::Text("3o!".into())));
    assert_eq!(
        (rig.controller.speed(), rig.controller.settings.rate()),
        (Speed::Paced { rate: 30, step: 1 }, 30)
    );
}

#[test]
fn the_timeline_goes_back_and_on_again_since_the_last_edit() {
    let mut rig = Rig::of_text(GLIDER);
    rig.send(Command::GoTo(100));
    let at_the_end = rig.live_cells();
    for generation in [20, 0, 60, 100] {
        rig.controller.scrubbed_to = Some(generation);
        rig.settle();
        assert_eq!(
            (rig.controller.status().generation, rig.controller.status().timeline),
            (generation, [0, 100])
        );
    }
    assert_eq!(rig.live_cells(), at_the_end);
    rig.click(rig.middle_of(0, 0));
    assert_eq!(rig.controller.status().timeline, [100, 100]);
}

#[test]
fn under_a_hexagonal_rule_the_six_neighbours_of_a_cell_are_equally_near() {
    let mut rig = Rig::new(World::builder().rule("B2/S34H".parse().unwrap()));
    let [x, y] = rig.middle_of(0, 0);
    for turn in 0..6 {
        let (down, across) = (f64::from(turn) * std::f64::consts::FRAC_PI_3).sin_cos();
        rig.click([x + across * rig.camera().scale(), y + down * rig.camera().scale()]);
    }
    assert_eq!(rig.live_cells(), [(-1, -1), (0, -1), (-1, 0), (1, 0), (0, 1), (1, 1)]);
    rig.perform(Action::Use(Tool::Flood));
    rig.click(rig.middle_of(0, -1));
    assert_eq!(rig.live_cells(), []);
    rig.perform(Action::Hexagons);
    assert!(!rig.camera().is_hexagonal());
}
