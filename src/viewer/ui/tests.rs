//! The widgets, found by their names and worked as a screen reader would work them.

use super::*;
use crate::cells::pattern::Pattern;
use crate::link::Speed;
use crate::viewer::actions::{MENU_BAR, bindings};
use crate::viewer::controller::Request;
use crate::viewer::session::{Command, Editing, Figure, Opening};
use crate::viewer::settings::Settings;
use crate::viewer::tabs::Tabs;
use crate::viewer::worker::UiState;
use crate::world::World;
use egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};

struct Window {
    interface: Interface,
    controller: Controller,
    tabs: Tabs,
    /// What the app would have acted on.
    events: Vec<Event>,
}

type Harness = egui_kittest::Harness<'static, Window>;

fn ui_state(tabs: &mut Tabs) -> UiState {
    UiState { status: tabs.session_mut().status().unwrap(), tabs: tabs.tabs(), frames_recorded: None }
}

impl Window {
    /// Does what the app and the worker would.
    fn show(&mut self, ui: &mut egui::Ui) {
        let Self { interface, controller, tabs, events } = self;
        for request in std::mem::take(&mut controller.requests) {
            match request {
                Request::Worker(Command::Submit(command)) => tabs.apply(*command, &mut ()).unwrap(),
                Request::Worker(command) => tabs.apply(command, &mut ()).unwrap(),
                Request::Window(action) => interface.open_for(action, controller),
                Request::Notice(severity, text) => interface.notify(severity, &text),
            }
        }
        controller.receive(ui_state(tabs));
        for event in tabs.take_events() {
            events.extend(controller.observe(event).and_then(|event| interface.observe(event, controller)));
        }
        interface.show(ui, controller, None);
    }
}

fn window_of(size: [f32; 2], pattern: &str) -> Harness {
    let world = World::builder().pattern(Pattern::named(pattern).unwrap());
    let mut tabs = Tabs::open(Opening { world, ..Opening::default() }).unwrap();
    let controller = Controller::new(ui_state(&mut tabs), Settings::default(), [800, 600]);
    let window = Window { interface: Interface::new(false), controller, tabs, events: Vec::new() };
    egui_kittest::Harness::builder().with_size(size).build_ui_state(|ui, window| window.show(ui), window)
}

fn window() -> Harness {
    window_of([1280.0, 800.0], "gosper-glider-gun")
}

fn press(harness: &mut Harness, names: &[&str]) {
    for name in names {
        harness.run_steps(5);
        harness.get_all_by_label(name).last().unwrap().click_accesskit();
    }
    harness.run_steps(5);
}

fn fill_in(harness: &mut Harness, field: &str, text: &str) {
    harness.get_by_role_and_label(Role::TextInput, field).set_text_value_accesskit(text);
    harness.run_steps(2);
}

fn assert_every_control_has_a_name(harness: &Harness, place: &str) {
    let is_a_control = |node: &egui_kittest::Node| {
        let node = node.accesskit_node();
        let is_plain =
            matches!(node.role(), Role::Label | Role::GenericContainer | Role::Window | Role::ScrollBar);
        !is_plain && node.data().supports_action(egui::accesskit::Action::Click)
    };
    for control in harness.root().children_recursive().filter(is_a_control) {
        assert!(
            control.accesskit_node().label().is_some_and(|name| !name.is_empty()),
            "{place}: {control:?}"
        );
    }
}

#[test]
fn every_menu_and_every_dialog_names_its_controls() {
    let mut harness = window();
    harness.state_mut().controller.selection = Some(crate::space::Rect::new(0, 0, 9, 9));
    for (menu, _) in MENU_BAR {
        press(&mut harness, &[menu]);
        assert!((5..=18).contains(&harness.query_all_by_role(Role::MenuItem).count()), "{menu}");
        assert_every_control_has_a_name(&harness, menu);
    }
    let mut dialogs = 0;
    for &(action, name, _) in bindings() {
        let Window { interface, controller, .. } = harness.state_mut();
        interface.dialog = None;
        interface.open_for(action, controller);
        dialogs += usize::from(interface.has_dialog());
        harness.run_steps(3);
        assert_every_control_has_a_name(&harness, name);
    }
    assert!(dialogs >= 16, "{dialogs}");
}

#[test]
fn a_screen_reader_can_go_through_a_menu_to_a_dialog_and_set_any_step() {
    let mut harness = window();
    press(&mut harness, &["Control", "Step size and speed…"]);
    fill_in(&mut harness, "Generations a step", "30");
    fill_in(&mut harness, "Steps a second", "7");
    press(&mut harness, &["Set"]);
    assert_eq!(harness.state().controller.speed(), Speed::Paced { rate: 7, step: 30 });
    harness.get_by_label("steps of 30, 7/s");
}

#[test]
fn typing_finds_a_command_that_no_menu_has() {
    let mut harness = window();
    press(&mut harness, &["Find a command"]);
    harness.get_by_role(Role::TextInput).type_text("COLOR");
    harness.run_steps(2);
    harness.key_press(Key::Enter);
    harness.run_steps(5);
    fill_in(&mut harness, "Background", "#fff");
    fill_in(&mut harness, "Cells", "ffffff");
    harness.get_by_label_contains("would not show");
    fill_in(&mut harness, "Cells", "003366");
    press(&mut harness, &["Use them"]);
    assert_eq!(harness.state().controller.settings.theme.to_string(), "ffffff,003366");
}

#[test]
fn an_edited_pattern_loses_its_name_unless_the_user_keeps_it() {
    for (answer, start) in
        [("Use these", "#O me\nx = "), ("Keep the old Shift+Enter", "#N Gosper glider gun\n#O Bill")]
    {
        let mut harness = window();
        harness.state_mut().controller.send(Editing::PenDown((0, 0), 1, Figure::Freehand));
        press(&mut harness, &["World", "Copy for a forum"]);
        fill_in(&mut harness, "Author", "me");
        press(&mut harness, &[answer]);
        let Some(Event::Copied(text, 37)) = harness.state_mut().events.pop() else { panic!("{answer}") };
        assert!(text.starts_with(start), "{text}");
    }
}

#[test]
fn the_library_keeps_its_search_ready_and_opens_a_pattern_at_its_own_speed() {
    let mut harness = window();
    press(&mut harness, &["Patterns"]);
    harness.get_by_role_and_label(Role::Button, "Oscillators").click();
    harness.run_steps(3);
    assert!(harness.query_by_label("Block").is_none());
    harness.event(egui::Event::Text("kok".to_owned()));
    harness.run_steps(3);
    harness.get_by_label("Jan Kok, 1971");
    press(&mut harness, &["Watch it Shift+Enter"]);
    let status = harness.state().controller.status();
    assert_eq!((&*status.name, status.running, status.speed.steps_a_second()), ("Kok's galaxy", true, 8));
}

#[test]
fn the_welcome_is_remembered_and_gives_an_empty_world_in_one_click() {
    let mut harness = window();
    harness.state_mut().interface.welcomes = true;
    press(&mut harness, &["Draw your own"]);
    let Window { interface, controller, .. } = harness.state();
    assert!(
        !interface.welcomes && controller.settings.welcomed && controller.status().extent.population == 0
    );
}

#[test]
fn in_a_small_window_the_buttons_of_the_long_dialogs_are_in_view() {
    for (action, button) in
        [(Action::Rule, "Change"), (Action::Patterns, "Place it"), (Action::New, "Create")]
    {
        let mut harness = window_of([700.0, 420.0], "glider");
        harness.state_mut().controller.perform(action);
        harness.run_steps(6);
        assert!(harness.get_by_label(button).rect().bottom() < 405.0, "{button}");
    }
}

#[test]
fn a_name_gets_the_ending_that_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let saved_as = |name| Purpose::Save(None).checked(folder.path().join(name)).ok();
    assert_eq!(saved_as("my gun v1.2"), Some(folder.path().join("my gun v1.2.rle")));
    assert_eq!(saved_as("gun.mc"), Some(folder.path().join("gun.mc")));
    assert_eq!(saved_as("gun.doc"), None);
    assert_eq!(
        Purpose::Save(None).suggested_name(window().state().controller.status()),
        "gosper-glider-gun.rle"
    );
}

/// Lets the work in the background go on until `is_ready`.
fn wait_until(harness: &mut Harness, is_ready: impl Fn(&Harness) -> bool) {
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(120);
    while !is_ready(harness) {
        assert!(std::time::Instant::now() < deadline);
        std::thread::sleep(std::time::Duration::from_millis(10));
        harness.state_mut().tabs.session_mut().poll_background_tasks();
        harness.run_steps(2);
    }
}

#[test]
fn the_rule_dialog_shows_what_a_glider_needs_and_switches_transitions() {
    let mut harness = window_of([1280.0, 800.0], "glider");
    harness.state_mut().controller.perform(Action::Rule);
    press(&mut harness, &["Transitions"]);
    wait_until(&mut harness, |harness| harness.query_by_label("B3a, needed").is_some());
    assert_every_control_has_a_name(&harness, "transitions");
    press(&mut harness, &["S2i", "All of B6", "B6k", "Change"]);
    assert_eq!(harness.state().controller.status().rule.to_string(), "B36-k/S2-i3");
}

#[test]
fn a_search_of_soups_goes_on_until_it_is_stopped_and_a_click_opens_one() {
    let mut harness = window();
    harness.state_mut().controller.perform(Action::Show(crate::viewer::actions::Page::Find));
    press(&mut harness, &["Soups", "Search"]);
    wait_until(&mut harness, |harness| harness.query_by_label("blinker, xp2_7").is_some());
    assert_every_control_has_a_name(&harness, "soups");
    press(&mut harness, &["Stop", "blinker, xp2_7"]);
    let status = harness.state().controller.status();
    assert!(status.name.starts_with("hashsoup/C1/") && !status.search.as_ref().unwrap().is_running);
}
