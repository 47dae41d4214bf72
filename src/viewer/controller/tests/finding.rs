//! Rewinding ships, and the searches of the panel.

use super::*;
use crate::viewer::session::{Hit, ReplaceWorld, SearchKind};

const GLIDER: &str = "bo$2bo$3o!";

fn repeat(rig: &mut Rig, action: Action, times: usize) {
    (0..times).for_each(|_| rig.perform(action));
}

#[test]
fn a_world_that_is_rewound_across_a_join_runs_back_to_what_it_was() {
    let mut rig = Rig::empty_torus("40");
    rig.place(GLIDER, (-19, -19));
    rig.place("3o!", (-8, -17));
    let before = rig.live_cells();
    repeat(&mut rig, Action::Rewind, 13);
    assert!(rig.notices.is_empty() && rig.live_cells() != before, "{:?}", rig.notices);
    rig.send(Command::GoTo(13));
    assert_eq!(rig.live_cells(), before);
}

#[test]
fn a_selection_keeps_the_ships_that_are_rewound_and_the_others_stay() {
    let mut rig = Rig::empty_torus("40");
    rig.place(GLIDER, (0, 0));
    rig.place("b2o$2o$bo!", (10, 10));
    let before = rig.live_cells();
    rig.controller.selection = Some(Rect::new(0, 0, 3, 3));
    repeat(&mut rig, Action::Rewind, 8);
    let moved = |&(x, y): &Cell| if x < 10 { (x - 2, y - 2) } else { (x, y) };
    assert_eq!(rig.live_cells(), before.iter().map(moved).collect::<Vec<_>>());
    repeat(&mut rig, Action::AdvanceInside, 12);
    assert_eq!((rig.live_cells()[0], rig.controller.selection), ((2, 1), Some(Rect::new(-2, -2, 6, 6))));
    repeat(&mut rig, Action::Undo, 20);
    assert_eq!((rig.live_cells(), rig.controller.selection), (before, Some(Rect::new(0, 0, 3, 3))));
}

#[test]
fn rewinding_stops_at_what_has_no_such_past() {
    for (other, place, cause) in
        [("b2o$2o$bo!", (10, 10), "the cells at (11, 10) are none"), ("2o$2o!", (-5, -5), "would have met")]
    {
        let mut rig = Rig::empty_torus("60");
        rig.place(GLIDER, (0, 0));
        rig.place(other, place);
        repeat(&mut rig, Action::Rewind, 30);
        assert!(rig.notices[0].contains(cause), "{:?}", rig.notices);
    }
}

#[test]
fn a_selected_ship_is_not_rewound_into_other_cells() {
    let mut rig = Rig::empty_torus("40");
    rig.place("2o$2o4$6bo$7bo$5b3o!", (0, 0));
    rig.controller.selection = Some(Rect::new(5, 5, 3, 3));
    repeat(&mut rig, Action::Rewind, 30);
    assert!(
        rig.notices.iter().all(|it| it.contains("too near the cells at (1, 1)")) && !rig.notices.is_empty(),
        "{:?}",
        rig.notices
    );
    assert_eq!(rig.live_cells()[..4], [(0, 0), (1, 0), (0, 1), (1, 1)]);
}

#[test]
fn a_shuttle_is_rewound_with_its_blocks_through_every_phase() {
    let mut rig = Rig::empty_torus("80");
    rig.place("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!", (0, 0));
    let before = rig.live_cells();
    repeat(&mut rig, Action::Rewind, 30);
    assert_eq!((rig.live_cells(), &rig.notices), (before, &Vec::new()));
}

#[test]
fn a_paste_is_rewound_before_its_first_phase() {
    let mut rig = Rig::empty_torus("40");
    rig.pick_up(GLIDER);
    let (_, first) = rig.controller.floating().unwrap();
    repeat(&mut rig, Action::StepBack, 8);
    let (held, area) = rig.controller.floating().unwrap();
    assert_eq!((held.phase, area), (-8, first.moved(-2, -2)));
}

fn hits(rig: &mut Rig, kind: SearchKind) -> Vec<Hit> {
    rig.send(Command::Search(kind, None));
    rig.controller.status().search.as_ref().unwrap().hits.clone()
}

#[test]
fn a_rule_that_is_found_opens_as_what_it_is_called() {
    let mut rig = Rig::new(World::builder().pattern("3o$bo!".parse().unwrap()));
    let found = hits(&mut rig, SearchKind::Rules { room: 0, moves: None, longest_period: None });
    assert_eq!(found.iter().filter_map(|hit| hit.count).sum::<u64>(), 1179);
    rig.send(Command::Leave(ReplaceWorld::Text(found[0].file.as_str().into())));
    let identity = rig.session().world().identify(None, &mut ()).unwrap();
    let title = format!("{} orthogonal, period {}", identity.speed.unwrap(), identity.period.unwrap());
    assert_eq!((&title, &rig.notices), (&found[0].title, &Vec::new()));
}

#[test]
fn a_recipe_that_is_found_makes_the_pattern_whatever_its_marks() {
    let mut rig =
        Rig::new(World::builder().pattern("x = 3, y = 2, rule = LifeHistory\n2AB$2C!".parse().unwrap()));
    let found = hits(&mut rig, SearchKind::Collisions { gliders: 2, has_a_target: true });
    assert_eq!((found.len(), &*found[0].title), (6, "block"));
    rig.send(Command::Leave(ReplaceWorld::Text(found[0].file.as_str().into())));
    rig.send(Command::GoTo(100));
    assert_eq!(rig.live_cells().len(), 4);
}
