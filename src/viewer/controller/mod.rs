//! What keys and the pointer mean. This holds the state that must answer at once (the camera, the
//! tool, the selection, a floating paste) and turns everything else into commands for the worker.

mod floating;
mod foresight;
mod grip;
mod keys;
mod pointer;
#[cfg(test)]
mod tests;
mod tour;

pub(super) use pointer::Button;

use super::actions::{Action, Page, Tool};
use super::folder::Filter;
use super::gallery;
use super::navigator::Navigator;
use super::session::{
    Blend, Cell, Command, Editing, Event, Figure, Handling, Severity, Status, TabId, region,
};
use super::settings::Settings;
use super::tabs::Tab;
use super::worker::UiState;
use crate::error::Result;
use crate::link::Speed;
use crate::render::device::{Emphasis, Look};
use crate::space::{Beyond, Rect};
use crate::units::with_commas;
use floating::FloatingPaste;
use foresight::Question;
use pointer::Drag;
use std::collections::HashMap;
use std::sync::Arc;
use tour::Stop;

/// What the controller cannot do for itself.
pub(super) enum Request {
    Worker(Command),
    /// An action that needs a dialog, a menu, the clipboard or the window.
    Window(Action),
    Notice(Severity, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Followed {
    Pattern,
    Ship,
}

pub(super) struct Controller {
    /// The worker's last word. Nothing in the window changes it.
    ui_state: UiState,
    /// A speed that has been asked for since then.
    asked_speed: Option<Speed>,
    /// Where the timeline has been dragged to, until the world is free to go there.
    pub scrubbed_to: Option<u64>,
    /// These two take too long to work out for every frame.
    pub rule_label: String,
    has_hexagonal_rule: bool,
    /// The worker has commands that it has not yet answered.
    pub is_busy: bool,
    pub settings: Settings,
    pub navigator: Navigator,
    pub tool: Tool,
    /// The state that was last picked to draw. The rule may have lost it since.
    picked_state: u8,
    /// The last word on a cell under the pointer: where it is on the grid, and its state.
    pub probed: Option<(Cell, u8)>,
    pub follows: Option<Followed>,
    pub selection: Option<Rect>,
    /// Where selected cells were last moved to.
    moved_to: Option<Rect>,
    question: Option<Question>,
    pub floating_paste: Option<FloatingPaste>,
    pub blend: Blend,
    /// Where the pointer is, in the camera's pixels, while it is over the cells or dragging.
    pub pointer: Option<[f64; 2]>,
    drag: Option<Drag>,
    /// The page of the side panel, if that is open.
    pub page: Option<Page>,
    /// The panel has just opened, and must not hide a pattern that was all in view.
    makes_room: bool,
    stop: Option<Stop>,
    /// What was typed to find the last file that was opened. Leafing keeps to it.
    pub filter: Filter,
    /// The view and the selection of each tab that is not on show.
    parked: HashMap<TabId, (Navigator, Option<Rect>)>,
    pub requests: Vec<Request>,
}

impl Controller {
    pub fn new(ui_state: UiState, settings: Settings, size: [u32; 2]) -> Self {
        Self {
            navigator: Navigator::new(ui_state.status.surface, size),
            rule_label: gallery::label(&ui_state.status.rule),
            has_hexagonal_rule: ui_state.status.rule.is_hexagonal(),
            scrubbed_to: None,
            moved_to: None,
            question: None,
            ui_state,
            asked_speed: None,
            is_busy: false,
            settings,
            tool: Tool::Draw(Figure::Freehand),
            picked_state: 1,
            probed: None,
            follows: None,
            selection: None,
            floating_paste: None,
            blend: Blend::Or,
            pointer: None,
            drag: None,
            page: None,
            makes_room: false,
            stop: None,
            filter: Filter::default(),
            parked: HashMap::new(),
            requests: Vec::new(),
        }
    }

    pub fn status(&self) -> &Status {
        &self.ui_state.status
    }

    pub fn tabs(&self) -> &[Tab] {
        &self.ui_state.tabs
    }

    pub fn frames_recorded(&self) -> Option<u64> {
        self.ui_state.frames_recorded
    }

    pub fn receive(&mut self, ui_state: UiState) {
        let Status { usual_rate, rule, .. } = &ui_state.status;
        if *usual_rate != self.status().usual_rate {
            self.settings.set_rate(*usual_rate);
        }
        if *rule != self.status().rule {
            self.rule_label = gallery::label(rule);
            self.has_hexagonal_rule = rule.is_hexagonal();
            if let Some(floating) = &self.floating_paste {
                self.send(Editing::Handle(floating.held.clone(), Handling::Recast));
            }
        }
        self.ui_state = ui_state;
        self.asked_speed = None;
        self.shape_cells();
        let ash = self.ui_state.status.ash.as_ref().and_then(|report| report.finding());
        self.stop.take_if(|stop| !ash.is_some_and(|ash| Arc::ptr_eq(ash, &stop.ash)));
    }

    /// Beyond a twisted edge the hexagons would lean the other way, so there cells stay square.
    fn shape_cells(&mut self) {
        let is_hexagonal = self.has_hexagonal_rule
            && self.settings.hexagons
            && self.status().surface.beyond() != Beyond::Glued;
        self.navigator.camera = self.navigator.camera.on_hexagons(is_hexagonal);
    }

    /// Follows the timeline, leaving out the places that it passed while the world was on its way to another.
    pub fn scrub(&mut self) {
        let is_free = !self.is_busy && self.status().journey.is_none();
        if let Some(generation) = self.scrubbed_to.take_if(|_| is_free) {
            self.send(Command::GoTo(generation));
        }
    }

    pub fn look(&self) -> Look {
        let Status { extent, surface, .. } = self.status();
        let camera = &self.navigator.camera;
        let in_view_or_alive = extent.bounding_box.into_iter().fold(camera.view(), Rect::union);
        let bounds = surface.size().map_or(in_view_or_alive, |size| size.area());
        Look {
            theme: self.settings.theme,
            grid_lines: self.settings.grid_lines,
            seams: true,
            activity: false,
            emphasis: Emphasis::suiting(extent.population, bounds, camera),
        }
    }

    /// The speed for the slider to show, which must not spring back while the session is busy.
    pub fn speed(&self) -> Speed {
        self.asked_speed.unwrap_or(self.status().speed)
    }

    pub fn ask_for_speed(&mut self, speed: Speed) {
        self.asked_speed = Some(speed);
        self.send(Command::SetSpeed(speed));
    }

    /// The state that the pen draws.
    pub fn pen_state(&self) -> u8 {
        let states = self.status().rule.states();
        if states > 2 && u16::from(self.picked_state) < states { self.picked_state } else { 1 }
    }

    pub fn set_pen_state(&mut self, state: u8) {
        self.picked_state = state;
    }

    /// The cell of the grid whose state is worth showing.
    pub fn cell_to_probe(&self) -> Option<Cell> {
        let (x, y) = self.hovered_cell().filter(|_| self.status().rule.states() > 2)?;
        self.status().surface.fold(x, y)
    }

    pub fn hovered_state(&self) -> Option<u8> {
        self.probed.filter(|&(cell, _)| self.cell_to_probe() == Some(cell)).map(|(_, state)| state)
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        self.requests.push(Request::Worker(command.into()));
    }

    /// Whether what the next key or click means depends on the answer to this command.
    pub fn must_wait_for(&self, command: &Command) -> bool {
        // These can move the selection, or change the rule under a paste.
        let may_upset = matches!(command, Command::Undo | Command::Redo | Command::SetRule(_));
        command.holds_input() || may_upset && (self.selection.is_some() || self.floating_paste.is_some())
    }

    pub fn notify(&mut self, severity: Severity, text: impl Into<String>) {
        self.requests.push(Request::Notice(severity, text.into()));
    }

    /// Returns whether it went well.
    pub fn report(&mut self, outcome: Result<()>) -> bool {
        outcome.map_err(|error| self.notify(Severity::Error, error.to_string())).is_ok()
    }

    /// Takes in an event that concerns the view, and gives back any other.
    pub fn observe(&mut self, event: Event) -> Option<Event> {
        let grid = self.navigator.surface.size().map(|size| size.area());
        match event {
            Event::WorldReplaced(surface, extent) => {
                self.selection = None;
                self.drag = None;
                self.follows = None;
                self.shape_cells();
                self.navigator.arrive(surface, extent);
            }
            Event::Fit(live) => self.navigator.fit(live.or(grid).unwrap_or(Rect::centred(1, 1))),
            Event::Moved(live) => {
                if self.navigator.surface.images(live, self.navigator.camera.view()).next().is_none() {
                    self.navigator.fit(live);
                }
            }
            Event::ViewRequested(view) => self.navigator.frame(view),
            Event::ViewScripted(area, offset, zoom) => self.navigator.aim(area, offset, zoom),
            #[cfg(target_family = "wasm")]
            Event::CameraRestored(camera) => {
                self.navigator.jump(camera.resized(self.navigator.camera.size()))
            }
            Event::FollowRequested { is_a_ship } => {
                self.follows = Some(if is_a_ship { Followed::Ship } else { Followed::Pattern });
            }
            Event::Selected(area) => self.selection = area,
            Event::PickedUp(held) => match &mut self.floating_paste {
                Some(floating) => floating.held = held,
                None => {
                    self.floating_paste =
                        Some(FloatingPaste::new(held, self.hovered_cell().unwrap_or(self.middle_cell())))
                }
            },
            Event::Lifted(held) => self.show_lifted(held),
            Event::TabChanged { from, to } => self.turn_tab(from, to),
            Event::Unfollowed => self.follows = None,
            Event::Opened(path) | Event::Saved(path) => self.settings.note_file(&path),
            other => return Some(other),
        }
        None
    }

    /// That of a tab that has been on show.
    #[cfg(target_family = "wasm")]
    pub fn camera_of(&self, tab: &Tab) -> Option<crate::render::Camera> {
        let parked = || self.parked.get(&tab.id).map(|(navigator, _)| navigator.camera);
        if tab.is_shown { Some(self.navigator.camera) } else { parked() }
    }

    /// Keeps the view of one tab, and goes back to that of another. A floating paste comes along.
    fn turn_tab(&mut self, from: TabId, to: TabId) {
        self.drag = None;
        self.follows = None;
        self.parked.insert(from, (self.navigator, self.selection.take()));
        if let Some((navigator, selection)) = self.parked.remove(&to) {
            self.navigator.surface = navigator.surface;
            self.navigator.jump(navigator.camera.resized(self.navigator.camera.size()));
            self.selection = selection;
        }
    }

    /// Must be told the size of the canvas in every frame. If it `keeps_corner`, the cells stay where they are on the
    /// screen, and otherwise in the middle.
    pub fn resize(&mut self, size: [u32; 2], keeps_corner: bool) {
        let before = self.navigator.camera;
        let growth = [0, 1].map(|axis| (f64::from(size[axis]) - f64::from(before.size()[axis])) / 2.0);
        let after = before.resized(size).panned(if keeps_corner { growth } else { [0.0; 2] });
        self.navigator.camera = after;
        let is_cut_off = |live: &Rect| before.view().encloses(*live) && !after.view().encloses(*live);
        if std::mem::take(&mut self.makes_room)
            && let Some(live) = self.status().extent.bounding_box.filter(is_cut_off)
        {
            self.navigator.fit(live);
        }
    }

    /// Moves on by so many seconds, and says whether anything is still in motion.
    pub fn glide(&mut self, seconds: f64) -> bool {
        self.navigator.glide(seconds) | self.scroll_with_drag(seconds)
    }

    /// The navigator, for a movement of the user's own, which ends following.
    pub fn steer(&mut self) -> &mut Navigator {
        self.follows = None;
        self.navigator.end_flight();
        &mut self.navigator
    }

    /// A ship stays in the middle, and goes on being followed.
    pub fn zoom_by(&mut self, doublings: f64, anchor: [f64; 2]) {
        if self.follows == Some(Followed::Ship) {
            self.navigator.zoom_by(doublings, self.navigator.middle());
        } else {
            self.steer().zoom_by(doublings, anchor);
        }
    }

    pub fn go_to_cell(&mut self, (x, y): Cell) {
        let cell = Rect::new(x, y, 1, 1);
        self.selection.get_or_insert(cell);
        self.steer().fly_to(cell);
    }

    /// The object of the census that was last flown to.
    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    /// Flies to the first object of a kind in the census, or to the next if it is at one already.
    pub fn visit_kind(&mut self, kind: usize) {
        let another = self.stop.take().filter(|stop| stop.kind == kind).map(Stop::another);
        self.visit(another.or_else(|| Stop::first_of(self.status().ash.as_ref()?.finding()?, kind)));
    }

    fn visit(&mut self, stop: Option<Stop>) {
        let Some(stop) = stop else {
            return self.notify(Severity::Info, "there is no object to go to: take a census with Shift+C");
        };
        let is_stale = self.status().ash.as_ref().is_some_and(|report| report.is_stale);
        if !is_stale && !stop.is_in_place_at(self.status().generation) {
            self.send(Command::GoTo(stop.ash.generation));
            if stop.ash.generation < self.status().generation {
                let generation = with_commas(stop.ash.generation);
                self.notify(
                    Severity::Info,
                    format!("went back to generation {generation}, which was counted"),
                );
            }
        }
        self.selection = Some(stop.area());
        self.steer().fly_to(stop.area());
        self.stop = Some(stop);
    }

    fn middle_cell(&self) -> Cell {
        self.navigator.camera.cell_at(self.navigator.middle())
    }

    /// Lays down the floating cells where they are shown.
    fn put_down(&mut self, keeps_them: bool) {
        let Some((held, area)) = self.floating().map(|(held, area)| (held.clone(), area)) else {
            return;
        };
        if self.report(region::check(self.status().surface, area)) {
            self.send(Editing::Paste(held.cells.clone(), (area.x, area.y), self.blend, held.notes.clone()));
            self.floating_paste.take_if(|_| !keeps_them);
        }
    }

    fn shift_selection(&mut self, (dx, dy): Cell) {
        let Some(area) = self.selection.filter(|_| (dx, dy) != (0, 0)) else { return };
        self.move_selection(area, area.moved(dx, dy), Editing::Shift(area, (dx, dy)));
    }

    /// The selection goes ahead of its cells, so that the next key need not wait for them.
    fn move_selection(&mut self, from: Rect, to: Rect, editing: Editing) {
        if self.report(region::check_move(self.status().surface, from, to)) {
            self.send(editing);
            self.selection = Some(to);
            self.moved_to = Some(to);
        }
    }
}
