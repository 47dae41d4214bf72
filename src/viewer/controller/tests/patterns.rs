//! Selections, pastes, following, the census, tabs and menus.

use super::*;
use crate::cells::CellSource;
use crate::render::Camera;
use crate::render::Theme;
use crate::viewer::folder::Direction;
use crate::viewer::menu::OpenMenu;
use crate::viewer::session::Recovery;
use crate::viewer::session::ReplaceWorld;
use crate::viewer::session::Sharing;
use egui::Key;

const GLIDER: &str = "bo$2bo$3o!";

impl Rig {
    pub(super) fn place(&mut self, text: &str, (x, y): Cell) {
        self.pick_up(text);
        self.click(self.middle_of(x, y));
    }

    fn drag_cells(&mut self, from: Cell, to: Cell, shift: bool) {
        self.drag(Button::Left, self.middle_of(from.0, from.1), self.middle_of(to.0, to.1), shift);
    }
}

#[test]
fn a_selection_is_resized_by_its_edges_moved_by_its_inside_and_shrunk() {
    let mut rig = Rig::empty_torus("20");
    rig.place("2o$2o!", (0, 0));
    rig.perform(Action::Use(Tool::Select));
    rig.drag_cells((-2, -2), (3, 3), false);
    let corner = rig.camera().corners(Rect::new(-2, -2, 6, 6))[1].map(|pixel| pixel + 2.0);
    rig.drag(Button::Left, corner, [corner[0] + 30.0, corner[1] - 15.0], false);
    assert_eq!(rig.controller.selection, Some(Rect::new(-2, -2, 8, 5)));

    rig.drag_cells((1, 1), (10, 0), false);
    assert_eq!(rig.live_cells(), [(-10, -1), (9, -1), (-10, 0), (9, 0)]);
    rig.perform(Action::Shrink);
    assert_eq!(rig.controller.selection, Some(Rect::new(9, -1, 2, 2)));
    rig.perform(Action::Shift([-1, 0]));
    assert_eq!(rig.live_cells(), [(8, -1), (9, -1), (8, 0), (9, 0)]);

    rig.perform(Action::Undo);
    rig.perform(Action::Undo);
    assert_eq!(rig.live_cells(), [(0, 0), (1, 0), (0, 1), (1, 1)]);
    assert_eq!(rig.controller.selection, Some(Rect::new(-2, -2, 8, 5)));
}

#[test]
fn a_drag_past_the_edge_scrolls_until_it_comes_back() {
    let mut rig = Rig::empty_torus("1000");
    let in_view = rig.camera().view();
    rig.controller.press(Button::Left, [200.0, 150.0], true);
    rig.controller.move_to([420.0, 150.0]);
    assert!((0..60).all(|_| rig.controller.glide(0.016)));
    assert!(rig.controller.selection.unwrap().right() > in_view.right() + 20);
    assert_eq!(rig.camera().view().y, in_view.y);
    rig.controller.move_to([380.0, 150.0]);
    assert!(!rig.controller.glide(0.016));
}

#[test]
fn a_paste_is_nudged_and_stepped_where_it_lies_and_a_tremor_does_not_move_it() {
    let mut rig = Rig::empty_torus("30");
    rig.pick_up(GLIDER);
    let pointer = rig.middle_of(0, 0);
    rig.controller.move_to(pointer);
    let keys = [Action::Scroll([1, 0]), Action::Scroll([0, -1]), Action::Scroll([0, -1]), Action::StepBack];
    keys.into_iter()
        .chain([Action::NextGeneration; 7])
        .chain([Action::StepBack])
        .for_each(|key| rig.perform(key));
    assert!(rig.notices.is_empty());
    rig.controller.move_to([pointer[0] + 12.0, pointer[1]]);
    rig.perform(Action::RunOrStop);
    assert_eq!((rig.controller.status().generation, rig.controller.status().running), (0, false));

    let mut expected = Rig::empty_torus("30");
    expected.place(GLIDER, (1, -2));
    expected.send(Command::GoTo(5));
    assert_eq!(rig.live_cells(), expected.live_cells());
}

#[test]
fn a_paste_from_another_rule_offers_that_rule_and_then_has_all_its_states() {
    let mut rig = Rig::empty_torus("10");
    rig.pick_up("x = 3, y = 1, rule = /2/3\nA.B!");
    rig.perform(Action::Turn(Turn::LeftRight));
    assert_eq!(rig.controller.floating().unwrap().0.foreign_rule, "/2/3".parse().ok());
    rig.perform(Action::Rule);
    assert_eq!(rig.controller.floating().unwrap().0.foreign_rule, None);
    rig.click(rig.middle_of(0, 0));
    assert_eq!(rig.session().world().read(Rect::new(0, 0, 1, 1)).unwrap().state(0, 0), 2);
}

#[test]
fn following_keeps_its_scale_and_its_ship_across_a_seam() {
    let mut rig =
        Rig::new(World::builder().pattern(Pattern::named("lwss").unwrap()).size("1000".parse().unwrap()));
    rig.perform(Action::Follow);
    let scale = rig.camera().scale();
    for generation in [998, 1000, 1002, 1004, 2000] {
        rig.send(Command::GoTo(generation));
        let view = rig.camera().view();
        let surface = rig.controller.status().surface;
        let is_in_view = |&(x, y): &Cell| surface.images(Rect::new(x, y, 1, 1), view).next().is_some();
        assert!(rig.live_cells().iter().all(is_in_view), "{generation}");
        assert_eq!(rig.camera().scale(), scale);
    }
}

#[test]
fn one_ship_is_followed_among_other_things_until_it_crashes() {
    let mut rig = Rig::new(World::builder().grid("K40*,40").unwrap());
    rig.place(GLIDER, (10, 10));
    rig.place("3o!", (14, 7));
    rig.drag_cells((9, 6), (15, 11), true);
    rig.perform(Action::Follow);
    rig.send(Command::GoTo(60));
    rig.perform(Action::ZoomIn);
    assert_eq!(rig.controller.middle_cell(), (26, 26));
    assert_eq!((rig.controller.follows, rig.controller.selection), (Some(Followed::Ship), None));

    rig.place("2o$2o!", (29, 29));
    rig.send(Command::GoTo(100));
    assert!(rig.controller.follows.is_none() && rig.notices.iter().any(|it| it.contains("no longer there")));

    rig.perform(Action::FitGrid);
    rig.drag_cells((13, 5), (17, 9), true);
    rig.perform(Action::Follow);
    assert!(rig.controller.follows.is_none() && rig.notices.last().unwrap().contains("no spaceship"));
}

#[test]
fn the_census_lists_the_rarest_first_and_each_visit_selects_just_that_object() {
    let mut rig = Rig::new(World::builder().pattern(Pattern::named("r-pentomino").unwrap()));
    rig.perform(Action::Show(Page::Census));
    let ash = rig.controller.status().ash.as_ref().unwrap().finding().unwrap().clone();
    assert!(ash.kinds.iter().map(|kind| kind.count).eq([1, 1, 1, 4, 4, 6, 8]));
    for kind in ash.kinds.iter().flat_map(|kind| kind.places.iter().map(move |_| kind)) {
        rig.perform(Action::Visit(Direction::Next));
        assert!(rig.camera().view().encloses(rig.controller.selection.unwrap()));
        rig.perform(Action::Show(Page::Identity));
        let found = rig.controller.status().identity.as_ref().unwrap().finding().unwrap().clone();
        assert_eq!(found.identity.apgcode.as_deref(), Some(&*kind.apgcode));
    }
}

#[test]
fn each_tab_has_its_own_world_view_and_history_and_quitting_asks_about_each() {
    let mut rig = Rig::empty_torus("20");
    rig.click(rig.middle_of(1, 1));
    rig.perform(Action::ZoomIn);
    let camera = rig.camera();
    rig.perform(Action::NewTab);
    assert!(rig.live_cells().is_empty() && !rig.controller.status().can_undo && rig.camera() != camera);
    rig.click(rig.middle_of(2, 2));
    rig.perform(Action::NewTab);
    rig.perform(Action::TurnTab(Direction::Next));
    assert_eq!((rig.live_cells(), rig.camera()), (vec![(1, 1)], camera));

    rig.perform(Action::TurnTab(Direction::Previous));
    // A quit that is given up part of the way closes nothing.
    rig.perform(Action::Quit);
    rig.send(Command::Discard(ReplaceWorld::Quit));
    assert!(rig.controller.tabs().iter().map(|tab| tab.is_unsaved).eq([true, true, false]));
    rig.events.clear();
    rig.perform(Action::TurnTab(Direction::Next));
    rig.perform(Action::Quit);
    for cell in [(1, 1), (2, 2)] {
        assert!(matches!(rig.events.pop(), Some(Event::Unsaved(ReplaceWorld::Quit))));
        assert_eq!(rig.live_cells(), [cell]);
        rig.send(Command::Discard(ReplaceWorld::Quit));
    }
    assert!(matches!(rig.events[..], [Event::Quit]));
}

#[test]
fn a_file_that_one_tab_saves_over_no_longer_holds_another_tabs_world() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut rig = Rig::empty_torus("20");
    rig.click(rig.middle_of(1, 1));
    rig.send(Command::Save(Some(path.clone()), None));
    rig.send(Command::NewTab(Some(path.clone())));
    assert_eq!((rig.live_cells(), rig.controller.settings.recent.len()), (vec![(1, 1)], 1));
    rig.click(rig.middle_of(1, 1));
    rig.send(Command::Save(Some(path), None));
    assert!(rig.controller.tabs().iter().map(|tab| tab.is_unsaved).eq([true, false]));
}

#[test]
fn unsaved_edits_are_offered_to_the_next_window_until_they_are_saved_or_discarded() {
    let folder = tempfile::tempdir().unwrap();
    let start =
        |world| Rig::open(Opening { world, backups: Some(folder.path().into()), ..Opening::default() });
    let offered = |rig: &Rig| rig.events.iter().any(|event| matches!(event, Event::OrphanedBackups(_)));
    let scene = |rig: &Rig| {
        let world = rig.tabs.session().world();
        let cells = world.read(world.bounding_box().unwrap().unwrap()).unwrap();
        (rig.controller.status().name.clone(), world.generation(), world.rule(), world.grid(), cells)
    };
    let marks = "LifeHistory".parse::<crate::rule::Rule>().unwrap();
    let soup = World::builder().size("30x20".parse().unwrap()).soup(0.4, 1);
    let gun = World::builder().pattern(Pattern::named("gosper-glider-gun").unwrap());
    for world in [soup.clone().grid("K30*,20").unwrap(), soup.rule(marks), gun] {
        let mut first = start(world);
        first.send(Command::GoTo(7));
        first.click(first.middle_of(3, 3));
        assert!(!offered(&start(World::builder())), "its window is still open");
        let edited = scene(&first);
        drop(first);

        let mut undecided = start(World::builder());
        assert!(offered(&undecided));
        undecided.send(Command::Recover(Recovery::Later));
        let mut next = start(World::builder());
        next.send(Command::Recover(Recovery::Open));
        assert!(scene(&next) == edited && next.controller.status().unsaved, "{:?}", next.notices);
        next.send(Command::Discard(ReplaceWorld::CloseTab));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_menu_is_worked_by_keys_and_passes_over_what_cannot_be_chosen() {
    let mut rig = Rig::empty_torus("20");
    rig.click(rig.middle_of(1, 1));
    let mut press = |keys: &[Key]| {
        let menu = OpenMenu::at(0).on_first(&rig.controller);
        let menu = keys.iter().try_fold(menu, |menu, &key| menu.press(key, &mut rig.controller));
        rig.settle();
        let highlighted = menu.and_then(|menu| Some(menu.items(&rig.controller)[menu.highlighted?].action));
        (highlighted, rig.live_cells().len(), rig.controller.settings.theme)
    };
    assert_eq!(press(&[Key::ArrowUp]), (Some(Action::Quit), 1, Theme::Ember));
    assert_eq!(press(&[Key::ArrowRight, Key::ArrowDown]), (Some(Action::Paste), 1, Theme::Ember));
    assert_eq!(press(&[Key::ArrowRight, Key::Enter]), (None, 0, Theme::Ember));
    assert_eq!(
        press(&[Key::ArrowLeft, Key::T, Key::ArrowRight, Key::P, Key::Enter]),
        (None, 0, Theme::Paper)
    );
    assert_eq!(
        press(&[Key::ArrowLeft, Key::T, Key::Enter, Key::Escape, Key::ArrowDown]).0,
        Some(Action::FullScreen)
    );
    assert_eq!(press(&[Key::Escape]).0, None);
}

#[test]
fn a_paste_takes_on_the_rule_of_each_tab_and_a_turn_keeps_its_phase() {
    let mut rig = Rig::empty_torus("20");
    rig.perform(Action::NewTab);
    rig.send(Command::SetRule("/2/3".parse().unwrap()));
    rig.pick_up("x = 3, y = 1, rule = /2/3\nABA!");
    rig.perform(Action::TurnTab(Direction::Next));
    rig.click(rig.middle_of(0, 0));
    assert!(rig.live_cells() == [(0, 0), (2, 0)] && rig.notices[0].starts_with("1 cell died"));

    let mut shown_after = |keys: &[Action]| {
        rig.pick_up(GLIDER);
        keys.iter().for_each(|&key| rig.perform(key));
        let (held, area) = rig.controller.floating().unwrap();
        (held.phase, area, held.cells.read(held.cells.area()).unwrap())
    };
    let [step, flip] = [Action::NextGeneration, Action::Turn(Turn::LeftRight)];
    assert_eq!(shown_after(&[step, step, step, flip, Action::StepBack]), shown_after(&[flip, step, step]));
}

#[test]
fn cells_that_are_moved_by_keys_pick_up_nothing_on_the_way() {
    let mut rig = Rig::empty_torus("30");
    rig.place("2o3b2o$2o3b2o!", (0, 0));
    let before = rig.live_cells();
    rig.drag_cells((0, 0), (1, 1), true);
    (0..9).for_each(|_| rig.perform(Action::Shift([1, 0])));
    assert!(rig.live_cells().into_iter().take(4).eq([(5, 0), (6, 0), (9, 0), (10, 0)]));
    assert!(rig.controller.must_wait_for(&Command::Undo));
    (0..9).for_each(|_| rig.perform(Action::Undo));
    assert_eq!((rig.live_cells(), rig.controller.selection), (before, Some(Rect::new(0, 0, 2, 2))));
}

#[test]
fn a_ship_that_lies_across_a_seam_is_followed_as_one() {
    let mut rig =
        Rig::new(World::builder().pattern(Pattern::named("lwss").unwrap()).size("100".parse().unwrap()));
    rig.send(Command::GoTo(98));
    rig.perform(Action::SelectAll);
    rig.perform(Action::Follow);
    assert!((47..=53).contains(&rig.controller.middle_cell().0.abs()), "{:?}", rig.controller.middle_cell());
    rig.perform(Action::CloseTab);
    assert!(rig.events.is_empty() && rig.notices[0].contains("the only tab"));
    assert_eq!(rig.controller.status().settled, None);
}

#[test]
fn a_link_brings_another_window_to_the_same_cells_and_view() {
    let mut rig = Rig::new(World::builder().size("200x100".parse().unwrap()).soup(0.3, 5));
    rig.controller.navigator.jump(Camera::centred(Rect::new(40, -20, 2, 2), 8.0, SIZE));
    for (action, field) in
        [(Action::NextGeneration, "&soup=0.3&seed=5&grid=T200,100&go=1"), (Action::Fill, "&cells=")]
    {
        rig.controller.selection = Some(Rect::new(0, 0, 9, 9));
        rig.controller.perform(action);
        rig.settle();
        rig.controller.perform(Action::Share(Sharing::Link));
        rig.settle();
        let Some(Event::Linked(fragment, _)) = rig.events.pop() else { panic!("no link") };
        assert!(fragment.contains(field), "{fragment}");

        let mut other = Rig::empty_torus("16");
        other
            .controller
            .send(Command::Leave(ReplaceWorld::Text(format!("https://example.org/#{fragment}").into())));
        other.settle();
        assert_eq!(other.live_cells(), rig.live_cells());
        assert_eq!(other.controller.status().generation, 1);
        assert_eq!(other.camera().scale(), 8.0);
        assert!(other.camera().view().contains(41, -19) && !other.camera().view().contains(-30, -19));
    }
}
