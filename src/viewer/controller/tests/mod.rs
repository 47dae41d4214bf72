//! Keys and the pointer, driving a real session with no window.

mod building;
mod credit;
mod finding;
mod patterns;
mod showing;

use super::*;
use crate::cells::pattern::Pattern;
use crate::engine::EngineKind;
use crate::viewer::navigator::follow;
use crate::viewer::session::{Opening, Session, Source, Turn};
use crate::viewer::tabs::Tabs;
use crate::world::{World, WorldBuilder};
use std::time::Duration;

const SIZE: [u32; 2] = [400, 300];

struct Rig {
    controller: Controller,
    tabs: Tabs,
    notices: Vec<String>,
    /// What the window would have acted on.
    events: Vec<Event>,
}

fn ui_state(tabs: &mut Tabs) -> UiState {
    UiState { status: tabs.session_mut().status().unwrap(), tabs: tabs.tabs(), frames_recorded: None }
}

impl Rig {
    fn new(world: WorldBuilder) -> Self {
        Self::open(Opening { world, ..Opening::default() })
    }

    fn open(opening: Opening) -> Self {
        let mut tabs = Tabs::open(opening).unwrap();
        let controller = Controller::new(ui_state(&mut tabs), Settings::default(), SIZE);
        let mut rig = Self { controller, tabs, notices: Vec::new(), events: Vec::new() };
        rig.settle();
        rig
    }

    fn empty_torus(size: &str) -> Self {
        Self::new(World::builder().size(size.parse().unwrap()))
    }

    fn session(&mut self) -> &mut Session {
        self.tabs.session_mut()
    }

    fn live_cells(&self) -> Vec<Cell> {
        self.tabs.session().live_cells()
    }

    /// Does what the window and the worker would, until nothing moves.
    fn settle(&mut self) {
        for request in std::mem::take(&mut self.controller.requests) {
            let outcome = match request {
                Request::Worker(command) => self.tabs.apply(command, &mut ()),
                Request::Notice(_, text) => Err(crate::error::Error::input(text)),
                Request::Window(action) => panic!("{action:?} needs a window"),
            };
            self.notices.extend(outcome.err().map(|error| error.to_string()));
            while self.session().is_stepping() {
                self.session().tick(Duration::from_secs(1), &|| false);
            }
        }
        self.session().finish_background_tasks();
        self.pass_on_updates();
        self.controller.scrub();
        self.controller.foresee();
        if !self.controller.requests.is_empty() {
            return self.settle();
        }
        if self.controller.follows.is_some() {
            let camera = self.camera();
            let target = self.session().target(camera.view().middle()).unwrap();
            self.controller.navigator.camera = target.map_or(camera, |target| follow(camera, target));
            self.pass_on_updates();
        }
        while self.controller.navigator.glide(0.016) {}
    }

    fn pass_on_updates(&mut self) {
        self.controller.receive(ui_state(&mut self.tabs));
        for event in self.tabs.take_events() {
            match event {
                Event::Notice(_, text) => self.notices.push(text),
                event => self.events.extend(self.controller.observe(event)),
            }
        }
    }

    fn send(&mut self, command: impl Into<Command>) {
        self.controller.send(command);
        self.settle();
    }

    fn pick_up(&mut self, text: &str) {
        self.send(Editing::PickUp(Source::Text(text.into())));
    }

    fn perform(&mut self, action: Action) {
        self.controller.perform(action);
        self.settle();
    }

    fn drag(&mut self, button: Button, from: [f64; 2], to: [f64; 2], shift: bool) {
        self.controller.press(button, from, shift);
        self.controller.move_to(to);
        self.controller.release(button);
        self.settle();
    }

    fn click(&mut self, at: [f64; 2]) {
        self.drag(Button::Left, at, at, false);
    }

    fn camera(&self) -> crate::render::Camera {
        self.controller.navigator.camera
    }

    fn middle_of(&self, x: i64, y: i64) -> [f64; 2] {
        let [near, far] = self.camera().corners(Rect::new(x, y, 1, 1));
        self.camera().slanted([0, 1].map(|axis| near[axis].midpoint(far[axis])))
    }

    fn of_text(text: &str) -> Self {
        Self::new(World::builder().pattern(text.parse().unwrap()))
    }

    fn copied(&mut self) -> String {
        let Some(Event::Copied(text, _)) = self.events.pop() else { panic!("{:?}", self.notices) };
        text
    }
}

#[test]
fn a_small_grid_fills_the_view_and_a_large_one_opens_on_visible_cells() {
    let small = Rig::empty_torus("20x30").camera();
    assert_eq!((small.scale(), small.cell_at([100.5, 0.5])), (10.0, (-10, -15)));
    let large = Rig::new(World::builder().size("2000".parse().unwrap()).soup(0.5, 1)).camera();
    assert_eq!((large.scale(), large.cell_at([200.0, 150.0])), (4.0, (0, 0)));
}

#[test]
fn the_wheel_keeps_the_cell_under_the_pointer_and_a_click_toggles_it_only_if_it_can_be_seen() {
    let mut rig = Rig::empty_torus("1000");
    let pointer = rig.middle_of(-9, 7);
    for doublings in [9.0, -0.5, -1.3, -2.0, -3.0, -20.0] {
        rig.controller.steer().zoom_by(doublings, pointer);
        rig.settle();
        assert!((0.09..=64.0).contains(&rig.camera().scale()));
        rig.click(pointer);
        let can_be_seen = rig.camera().scale() >= 1.0;
        assert_eq!(rig.controller.hovered_cell(), Some((-9, 7)));
        assert_eq!(rig.live_cells(), Vec::from_iter(can_be_seen.then_some((-9, 7))));
        assert_eq!(rig.notices.drain(..).any(|notice| notice.starts_with("zoom in")), !can_be_seen);
        rig.click(pointer);
        assert_eq!(rig.live_cells(), []);
    }
}

#[test]
fn a_drag_pans_by_its_own_length_and_on_round_the_torus() {
    let mut rig = Rig::empty_torus("30");
    rig.drag(Button::Other, [390.0, 100.0], [70.0, 110.0], false);
    assert_eq!(rig.live_cells(), []);
    rig.click([205.0, 155.0]);
    assert_eq!(rig.live_cells(), [(2, -1)]);
}

#[test]
fn a_selection_crosses_the_seam_but_goes_round_only_once() {
    let mut rig = Rig::new(World::builder().size("10".parse().unwrap()).soup(1.0, 1));
    rig.drag(Button::Left, rig.middle_of(4, 0), rig.middle_of(5, 40), true);
    assert_eq!(rig.controller.selection, Some(Rect::new(4, 0, 2, 10)));
    rig.perform(Action::Erase);
    assert_eq!(rig.session().world().bounding_box().unwrap(), Some(Rect::new(-4, -5, 8, 10)));

    rig.perform(Action::Cancel);
    rig.perform(Action::Erase);
    assert!(rig.notices[0].contains("nothing is selected"));
    assert_eq!(rig.controller.status().extent.population, 80);
}

#[test]
fn fitting_a_tube_shows_it_all_the_way_round() {
    let mut rig = Rig::new(World::builder().grid("T0,40").unwrap());
    rig.perform(Action::FitGrid);
    assert_eq!(rig.camera().scale(), 6.0);
    rig.click([200.0, 10.0]);
    assert_eq!(rig.live_cells(), [(0, 16)]);
}

#[test]
fn a_floating_pattern_turns_before_it_is_put_down_and_one_too_large_is_refused() {
    let mut rig = Rig::empty_torus("10");
    rig.pick_up("11o!");
    assert!(rig.notices[0].contains("11x1 cells do not fit") && rig.controller.floating_paste.is_none());

    rig.pick_up("x = 3, y = 1, rule = B36/S23\n3o!");
    rig.perform(Action::Turn(Turn::Clockwise));
    assert!(rig.live_cells().is_empty());
    rig.click(rig.middle_of(1, 3));
    assert_eq!(rig.live_cells(), [(1, -5), (1, 3), (1, 4)]);
    assert!(rig.controller.floating_paste.is_none());
}

#[test]
fn following_keeps_a_spreading_pattern_in_view_until_the_user_steers() {
    let mut rig = Rig::new(World::builder().pattern(Pattern::named("gosper-glider-gun").unwrap()));
    rig.perform(Action::Follow);
    for power in 1..50 {
        rig.send(Command::GoTo(1 << power));
        let live = rig.session().world().bounding_box().unwrap().unwrap();
        assert!(rig.camera().view().encloses(live), "2^{power}");
    }
    assert!(rig.controller.follows.is_some());
    rig.perform(Action::ZoomIn);
    assert!(rig.controller.follows.is_none());
}

#[test]
fn the_other_engine_takes_over_the_cells_the_history_and_the_view() {
    let soup = World::builder().size("60x40".parse().unwrap()).soup(0.4, 1);
    let mut rig = Rig::new(soup.engine(EngineKind::Cpu));
    let start = rig.live_cells();
    for other in [EngineKind::Gpu, EngineKind::Cpu] {
        rig.perform(Action::NextGeneration);
        rig.drag(Button::Left, [200.0, 150.0], [230.0, 150.0], false);
        rig.perform(Action::ZoomIn);
        let cells = rig.live_cells();
        let generation = rig.controller.status().generation;
        let camera = rig.controller.navigator.camera;

        rig.perform(Action::OtherEngine);
        assert_eq!(rig.live_cells(), cells);
        assert_eq!(rig.controller.status().generation, generation);
        assert_eq!(rig.controller.navigator.camera, camera);

        rig.perform(Action::Undo);
        rig.perform(Action::Undo);
        assert_eq!(rig.live_cells(), start);
        assert_eq!(rig.controller.status().engine, other);
    }
}

#[test]
fn the_pen_goes_round_the_rules_states_and_falls_back_to_1_without_them() {
    let mut rig = Rig::new(World::builder().size("10".parse().unwrap()).rule("Star Wars".parse().unwrap()));
    for (action, state) in
        [(Action::PreviousState, 0), (Action::PreviousState, 3), (Action::PreviousState, 2)]
    {
        rig.perform(action);
        rig.click(rig.middle_of(1, 2));
        assert_eq!(rig.session().world().read(Rect::new(1, 2, 1, 1)).unwrap().state(1, 2), state);
    }
    rig.send(Command::SetRule("Life".parse().unwrap()));
    assert!(rig.notices.remove(0).starts_with("1 cell died"));
    rig.perform(Action::NextState);
    rig.click(rig.middle_of(0, 0));
    assert_eq!((rig.live_cells(), rig.notices.len()), (vec![(0, 0)], 0));
}

#[test]
fn a_paste_keeps_the_states_that_the_rule_has_and_warns_of_the_rest() {
    for (rule, states, warnings) in [("LifeSuper", [1, 2, 3], 0), ("Life", [1, 0, 1], 1)] {
        let rule = rule.parse::<crate::rule::Rule>().unwrap();
        let mut rig = Rig::new(World::builder().size("10".parse().unwrap()).rule(rule.clone()));
        rig.pick_up("x = 3, y = 1, rule = LifeHistory\nABC!");
        rig.click(rig.middle_of(0, 0));
        let cells = rig.session().world().read(Rect::new(0, 0, 3, 1)).unwrap();
        assert_eq!(([0, 1, 2].map(|x| cells.state(x, 0)), rig.notices.len()), (states, warnings), "{rule}");
    }
}

#[test]
fn a_drag_that_becomes_a_gesture_leaves_no_trace() {
    let mut rig = Rig::empty_torus("20");
    rig.click(rig.middle_of(0, 0));
    rig.controller.selection = Some(Rect::new(1, 1, 2, 2));
    for shift in [false, true] {
        rig.controller.press(Button::Left, rig.middle_of(-5, -5), shift);
        rig.controller.move_to(rig.middle_of(-2, -5));
        rig.settle();
        rig.controller.cancel_drag();
        rig.controller.release(Button::Left);
        rig.settle();
        assert_eq!((rig.live_cells(), rig.controller.selection), (vec![(0, 0)], Some(Rect::new(1, 1, 2, 2))));
    }
    rig.perform(Action::Undo);
    assert_eq!(rig.live_cells(), []);
}
