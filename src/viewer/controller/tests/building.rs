//! Moving, drawing, marking, and seeing what will come of it.

use super::*;

fn outcome(rig: &Rig) -> &str {
    &rig.controller.outcome().unwrap().summary
}

#[test]
fn a_paste_shows_its_outcome_wherever_it_is_and_changes_nothing() {
    let mut rig = Rig::of_text("bo$2bo$3o!");
    let glider = rig.live_cells();
    rig.pick_up("2o$2o!");
    for (cell, summary) in [((-5, 5), "Nothing reacts: "), ((5, 5), "It vanishes in 10 generations")] {
        rig.controller.move_to(rig.middle_of(cell.0, cell.1));
        rig.settle();
        assert!(outcome(&rig).starts_with(summary), "{cell:?}: {}", outcome(&rig));
    }
    assert_eq!((rig.live_cells(), rig.controller.status().can_undo), (glider, false));

    rig.controller.move_to(rig.middle_of(3, 5));
    rig.settle();
    let (summary, foreseen) = (outcome(&rig).to_owned(), rig.controller.outcome().unwrap().cells.clone());
    rig.perform(Action::RunOrStop);
    assert!(rig.controller.outcome().is_none());
    let lifespan = rig.session().world().identify(None, &mut ()).unwrap().lifespan.unwrap();
    rig.send(Command::GoTo(lifespan.max(32)));
    assert!(summary.contains(&format!(" {lifespan} generations")), "{summary}");
    assert_eq!(rig.live_cells(), foreseen);
}

#[test]
fn a_dragged_selection_is_foreseen_where_it_is_going_and_not_where_it_was() {
    let mut rig = Rig::of_text("bo$2bo$3o3$5b2o$5b2o!");
    rig.controller.selection = Some(Rect::new(5, 5, 2, 2));
    rig.perform(Action::Use(Tool::Select));
    let from = [0, 1].map(|axis| rig.middle_of(5, 5)[axis].midpoint(rig.middle_of(6, 6)[axis]));
    rig.controller.press(Button::Left, from, false);
    rig.controller.move_to(rig.middle_of(-4, 6));
    rig.settle();
    assert!(
        outcome(&rig).starts_with("Nothing reacts") && outcome(&rig).contains("block"),
        "{}",
        outcome(&rig)
    );
}

#[test]
fn cells_that_are_turned_or_moved_again_leave_their_neighbours_and_each_move_is_undone_alone() {
    let mut rig = Rig::of_text("4b2o$4b2o2$bo$2bo$3o!");
    let start = rig.live_cells();
    rig.controller.selection = Some(Rect::new(0, 3, 10, 3));
    for action in [Action::Turn(Turn::Clockwise), Action::Turn(Turn::Anticlockwise)] {
        rig.perform(action);
    }
    assert_eq!(rig.live_cells(), start);

    rig.perform(Action::Shift([0, -1]));
    let moved = rig.live_cells();
    for action in [[0, -1], [0, -1], [0, 1], [0, 1], [0, 1]].map(Action::Shift) {
        rig.perform(action);
    }
    assert_eq!(rig.live_cells(), start);
    rig.perform(Action::Undo);
    assert_eq!(rig.live_cells(), moved);
}

#[test]
fn a_line_and_a_rectangle_keep_only_their_last_shape_and_a_flood_needs_walls() {
    let mut rig = Rig::new(World::builder());
    let draw = |rig: &mut Rig, figure, to: Cell| {
        rig.perform(Action::Use(Tool::Draw(figure)));
        rig.controller.press(Button::Left, rig.middle_of(0, 0), false);
        rig.controller.move_to(rig.middle_of(-6, 3));
        rig.drag(Button::Left, [0.0; 2], rig.middle_of(to.0, to.1), false);
    };
    draw(&mut rig, Figure::Line, (2, 2));
    assert_eq!(rig.live_cells(), [(0, 0), (1, 1), (2, 2)]);
    rig.perform(Action::Undo);
    draw(&mut rig, Figure::Rectangle, (4, 3));
    assert_eq!(rig.live_cells().len(), 14);

    rig.perform(Action::Use(Tool::Flood));
    rig.click(rig.middle_of(-2, 0));
    assert!(rig.notices.remove(0).contains("not closed"));
    rig.click(rig.middle_of(1, 1));
    assert!(rig.live_cells().into_iter().eq(Rect::new(0, 0, 5, 4).positions()));
    rig.perform(Action::Undo);
    assert_eq!(rig.live_cells().len(), 14);
}

#[test]
fn history_is_one_key_and_marks_outlast_the_trails() {
    let mut rig = Rig::of_text("3o!");
    let counts = |rig: &Rig| (rig.controller.status().live, rig.controller.status().extent.population);
    rig.perform(Action::History);
    assert!(
        rig.controller.status().rule.to_string().ends_with("History") && !rig.controller.status().unsaved
    );
    rig.perform(Action::History);
    assert_eq!(counts(&rig), (None, 3));

    rig.controller.selection = Some(Rect::new(0, 0, 1, 1));
    rig.perform(Action::Mark);
    rig.perform(Action::Deselect);
    rig.perform(Action::NextGeneration);
    assert_eq!(counts(&rig), (Some(3), 5));
    rig.perform(Action::ClearTrails);
    rig.perform(Action::CopyForAForum);
    assert!(rig.copied().ends_with("\n.A$DA$.A!\n"));
    rig.perform(Action::Undo);
    assert_eq!(counts(&rig), (Some(3), 5));
}

#[test]
fn a_file_is_placed_in_the_world_and_a_history_pattern_offers_its_rule() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("marked.rle");
    std::fs::write(&path, "x = 2, y = 1, rule = LifeHistory\nCD!").unwrap();
    let mut rig = Rig::of_text("o!");
    rig.send(Editing::PickUp(Source::File(path)));
    rig.perform(Action::Rule);
    rig.click(rig.middle_of(2, 0));
    let cells = rig.session().world().read(Rect::new(0, 0, 4, 1)).unwrap();
    assert_eq!(cells.to_states().unwrap(), [1, 0, 3, 4]);
}

#[test]
fn a_larger_torus_keeps_what_lay_across_the_joins_whole() {
    for block in ["", "2o$2o!"] {
        let mut rig = Rig::empty_torus("40");
        for (text, corner) in [("bo$2bo$3o!", (18, 18)), (block, (0, -9)), (block, (-9, 0))] {
            if !text.is_empty() {
                rig.pick_up(text);
                rig.controller.navigator.jump(rig.camera().moved_to(Rect::new(corner.0, corner.1, 1, 1)));
                rig.click(rig.middle_of(corner.0, corner.1));
            }
        }
        let population = rig.live_cells().len();
        rig.send(Command::SetRule("B3/S23:T80,80".parse().unwrap()));
        rig.send(Command::GoTo(4));
        assert_eq!(rig.live_cells().len(), population, "{block}");
    }
}

#[test]
fn a_census_selects_every_phase_of_an_oscillator() {
    let mut rig = Rig::new(World::builder().pattern(Pattern::named("pulsar").unwrap()));
    rig.perform(Action::Show(Page::Census));
    rig.send(Command::GoTo(rig.controller.status().ash.as_ref().unwrap().finding().unwrap().generation));
    for _ in 0..3 {
        rig.perform(Action::NextGeneration);
        rig.controller.visit_kind(0);
        rig.settle();
        let live = rig.session().world().bounding_box().unwrap().unwrap();
        assert!(rig.controller.selection.is_some_and(|area| area.encloses(live) && area.width == 15));
    }
}

#[test]
fn a_census_of_a_world_that_has_not_settled_can_be_taken_again_and_says_when_it_goes_back() {
    let mut rig = Rig::new(World::builder().size("64".parse().unwrap()).soup(0.4, 1));
    rig.send(Command::GoTo(200));
    rig.send(Command::Census(Some(0)));
    rig.send(Command::GoTo(230));
    assert!(rig.controller.needs_asking(Page::Census));
    rig.notices.clear();
    rig.controller.visit_kind(0);
    rig.settle();
    assert_eq!(rig.controller.status().generation, 200);
    assert!(rig.notices[0].starts_with("went back to generation 200"));
}
