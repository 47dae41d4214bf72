//! What each action of a key or a menu does.

use super::tour::Stop;
use super::{Controller, Followed, Request};
use crate::render::Theme;
use crate::rule::RuleSpec;
use crate::space::{Rect, Surface};
use crate::viewer::actions::{Action, Page, Submenu};
use crate::viewer::folder::{Direction, Filter};
use crate::viewer::session::{Blend, Command, Editing, Handling, ReplaceWorld, Report, Severity};

/// The share of the view that an arrow key moves.
const SCROLL_SHARE: f64 = 0.125;

impl Controller {
    pub fn is_available(&self, action: Action) -> bool {
        match action {
            Action::Undo => self.status().can_undo,
            Action::Redo => self.status().can_redo,
            Action::Turn(_) => self.selection.is_some() || self.floating_paste.is_some(),
            Action::NextState | Action::PreviousState => self.status().rule.states() > 2,
            Action::ClearTrails => self.status().rule.has_marks(),
            Action::Hexagons => self.has_hexagonal_rule,
            Action::FitGrid => self.selection.is_some() || self.status().surface != Surface::UNBOUNDED,
            Action::OtherEngine => self.status().other_engine().is_some(),
            Action::CloseTab | Action::TurnTab(_) => self.tabs().len() > 1,
            Action::Enter(Submenu::Recent) => !self.settings.recent.is_empty(),
            _ => self.selection.is_some() || !action.needs_a_selection(),
        }
    }

    /// Whether an action that switches something has it on.
    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Use(tool) => self.tool == tool,
            Action::Follow => self.follows.is_some(),
            Action::GridLines => self.settings.grid_lines,
            Action::History => self.status().rule.has_marks(),
            Action::Hexagons => self.settings.hexagons,
            Action::OwnColours => matches!(self.settings.theme, Theme::Own(_)),
            Action::Minimap => self.settings.minimap,
            Action::Plot => self.settings.plot,
            Action::SetTheme(theme) => self.settings.theme == theme,
            Action::Show(page) => self.page == Some(page),
            _ => false,
        }
    }

    /// An action's name just now, where that is not its usual one.
    pub fn name_of(&self, action: Action) -> Option<&'static str> {
        match action {
            Action::Record if self.frames_recorded().is_some() => Some("Stop recording"),
            Action::Follow if self.selection.is_some() && self.follows.is_none() => {
                Some("Follow the selected ship")
            }
            Action::Show(Page::Identity) if self.selection.is_some() => Some("Identify the selection"),
            _ => None,
        }
    }

    pub fn perform(&mut self, action: Action) {
        if self.perform_on_floating_paste(action) {
            return;
        }
        match self.selection {
            Some(area) if action.needs_a_selection() => self.perform_on_selection(action, area),
            None if action.needs_a_selection() => {
                self.notify(Severity::Info, "nothing is selected: drag with Shift held");
            }
            _ => self.perform_on_world(action),
        }
    }

    /// With a floating paste, the keys that would move or step the world do so to the paste.
    /// Returns whether this was one.
    fn perform_on_floating_paste(&mut self, action: Action) -> bool {
        let hovered = self.hovered_cell();
        let Some(floating) = &mut self.floating_paste else { return false };
        let held = floating.held.clone();
        match action {
            Action::Scroll(way) | Action::Shift(way) => floating.nudge(way, hovered, self.pointer),
            Action::Turn(turn) => self.send(Editing::Handle(held, Handling::Turn(turn))),
            Action::NextGeneration | Action::AdvanceInside => {
                self.send(Editing::Handle(held, Handling::NextPhase))
            }
            Action::StepBack | Action::Rewind => self.send(Editing::Handle(held, Handling::PreviousPhase)),
            Action::Rule if let Some(rule) = held.foreign_rule.clone() => {
                self.send(Command::SetRule(RuleSpec { rule, surface: None }));
            }
            Action::RunOrStop => self.put_down(false),
            Action::Cancel => self.floating_paste = None,
            _ => return false,
        }
        true
    }

    fn perform_on_selection(&mut self, action: Action, area: Rect) {
        match action {
            Action::Cut => self.send(Editing::Cut(area)),
            Action::Copy => self.send(Editing::Copy(area)),
            Action::Erase => self.send(Editing::Erase(area)),
            Action::EraseOutside => self.send(Editing::EraseOutside(area)),
            Action::Fill => self.send(Editing::Fill(area, None)),
            Action::Shrink => self.send(Editing::Shrink(area)),
            Action::Mark => self.send(Editing::Mark(area)),
            Action::Deselect => self.selection = None,
            Action::AdvanceInside => self.send(Editing::AdvanceInside(area)),
            Action::AdvanceOutside => self.send(Editing::AdvanceOutside(area)),
            Action::Turn(turn) => self.move_selection(area, turn.area(area), Editing::Turn(area, turn)),
            Action::Shift([dx, dy]) => self.shift_selection((dx.into(), dy.into())),
            _ => self.requests.push(Request::Window(action)),
        }
    }

    /// As `perform`, whatever is floating. It is for the buttons, whose meaning must not change.
    pub fn perform_on_world(&mut self, action: Action) {
        let middle = self.navigator.middle();
        match action {
            Action::Reseed => self.send(Command::Leave(ReplaceWorld::Reseed)),
            Action::Empty => self.send(Command::Leave(ReplaceWorld::Empty)),
            Action::Quit => self.send(Command::Leave(ReplaceWorld::Quit)),
            Action::Clear => self.send(Command::Clear),
            Action::OtherEngine => match self.status().other_engine() {
                Some(other) => self.send(Command::SetEngine(other)),
                None => self.perform(Action::Engine),
            },
            Action::OpenRecent(place) => self.open_recent(place),
            Action::OpenAdjacentFile(direction) if self.page == Some(Page::Census) => {
                self.tour(direction, Stop::of_another_kind)
            }
            Action::OpenAdjacentFile(_) if !action.is_offered() => {}
            Action::OpenAdjacentFile(direction) => {
                self.send(Command::OpenAdjacentFile(direction, self.filter.clone()))
            }
            Action::Save => self.send(Command::Save(None, None)),
            Action::SaveAs => self.send(Command::SaveAs),
            Action::CopyForAForum => self.send(Command::CopyForAForum(self.selection)),
            Action::Record if self.frames_recorded().is_some() => self.send(Command::Record(None)),
            Action::Share(sharing) => self.send(Command::Share {
                sharing,
                view: self.navigator.camera.nearest_view(),
                theme: self.settings.theme,
                is_following: self.follows.is_some(),
            }),
            Action::NewTab => self.send(Command::NewTab(None)),
            Action::TurnTab(direction) => {
                let shown = self.tabs().iter().position(|tab| tab.is_shown).unwrap_or(0);
                self.send(Command::ShowTab(self.tabs()[direction.around(shown, self.tabs().len())].id));
            }
            Action::CloseTab if self.tabs().len() == 1 => {
                let way_out = Action::Quit.key().map(|key| format!(": {key} quits")).unwrap_or_default();
                self.notify(Severity::Info, format!("this is the only tab{way_out}"));
            }
            Action::CloseTab => self.send(Command::Leave(ReplaceWorld::CloseTab)),

            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::SelectAll => self.send(Editing::SelectAll),
            Action::NextBlend => self.next_blend(),
            Action::Use(tool) => self.tool = tool,
            Action::History => self.send(Command::ToggleHistory),
            Action::ClearTrails if self.is_available(action) => {
                self.send(Editing::ClearTrails(self.selection))
            }
            Action::ClearTrails => self.notify(Severity::Info, "there are no trails while History is off"),
            Action::NextState => self.shift_pen_state(1),
            Action::PreviousState => self.shift_pen_state(-1),

            Action::RunOrStop => self.send(Command::RunOrStop),
            Action::NextGeneration => self.send(Command::NextGeneration),
            Action::NextStep => self.send(Command::NextStep),
            Action::StepBack => self.send(Command::StepBack),
            Action::Rewind => self.send(Editing::Rewind(self.selection)),
            Action::Reset => self.send(Command::Leave(ReplaceWorld::Reset)),
            Action::Faster => self.send(Command::ChangeSpeed(1)),
            Action::Slower => self.send(Command::ChangeSpeed(-1)),
            Action::Cancel => self.cancel(),

            Action::Show(page) => self.toggle(page),
            Action::ZoomIn => self.zoom_by(1.0, middle),
            Action::ZoomOut => self.zoom_by(-1.0, middle),
            Action::OnePixel => self.steer().zoom_to(1.0, middle),
            Action::FitGrid if self.is_available(action) => match self.selection {
                Some(area) => self.steer().fit(area),
                None => self.steer().fit_grid(),
            },
            Action::Fit | Action::FitGrid => self.send(Command::Fit(self.middle_cell())),
            Action::Follow => self.toggle_following(),
            Action::Visit(direction) => self.tour(direction, Stop::beside),
            Action::Scroll(way) => self.steer().scroll(way.map(|sign| f64::from(sign) * SCROLL_SHARE)),
            Action::GridLines => self.settings.grid_lines ^= true,
            Action::Minimap => self.settings.minimap ^= true,
            Action::Plot => self.settings.plot ^= true,
            Action::SetTheme(theme) => self.settings.theme = theme,
            Action::Hexagons => {
                self.settings.hexagons ^= true;
                self.shape_cells();
            }
            Action::NextTheme => {
                let themes = Theme::NAMED.map(|(theme, _)| theme);
                let next = themes.into_iter().skip_while(|&theme| theme != self.settings.theme).nth(1);
                self.settings.theme = next.unwrap_or(themes[0]);
            }
            _ => self.requests.push(Request::Window(action)),
        }
    }

    /// Escape takes back one thing at a time.
    fn cancel(&mut self) {
        if self.abandon_drag() {
            return;
        }
        let status = self.status();
        let is_studying = status.identity.as_ref().is_some_and(Report::is_awaited)
            || status.ash.as_ref().is_some_and(Report::is_awaited);
        if self.is_busy || status.running && !is_studying {
            return self.send(Command::Stop);
        }
        if is_studying || self.selection.take().is_none() {
            self.close_panel();
        }
    }

    fn open_recent(&mut self, place: usize) {
        if let Some(path) = self.settings.recent.get(place).cloned() {
            self.filter = Filter::default();
            self.send(Command::Leave(ReplaceWorld::Open(path)));
        }
    }

    fn next_blend(&mut self) {
        let place = Blend::FOR_PASTING.iter().position(|&(blend, _)| blend == self.blend).unwrap_or(0);
        let (blend, name) = Blend::FOR_PASTING[Direction::Next.around(place, Blend::FOR_PASTING.len())];
        self.blend = blend;
        if self.floating_paste.is_none() {
            self.notify(Severity::Info, format!("the next paste is as {name}"));
        }
    }

    /// Goes round the rule's states.
    fn shift_pen_state(&mut self, by: i16) {
        let states = self.status().rule.states() as i16;
        if states > 2 {
            self.picked_state = (i16::from(self.pen_state()) + by).rem_euclid(states) as u8;
        }
    }

    fn toggle_following(&mut self) {
        if self.follows.take().is_some() {
            return;
        }
        self.send(Command::Follow(self.selection));
        self.navigator.end_flight();
        self.follows = Some(if self.selection.is_some() { Followed::Ship } else { Followed::Pattern });
        if self.selection.is_none() {
            self.send(Command::Fit(self.middle_cell()));
        }
    }

    /// The key of a page that is open asks its question again if the answer would differ, and else closes it.
    fn toggle(&mut self, page: Page) {
        if self.page == Some(page) && !self.needs_asking(page) {
            self.close_panel()
        } else {
            self.open_page(page)
        }
    }

    pub fn open_page(&mut self, page: Page) {
        self.page = Some(page);
        self.makes_room = true;
        if self.needs_asking(page) {
            self.ask(page);
        }
    }

    pub fn ask(&mut self, page: Page) {
        match page {
            Page::About | Page::Find => {}
            Page::Identity => self.send(Command::Identify(self.selection)),
            Page::Census => {
                let report = self.status().ash.as_ref().filter(|report| !report.is_stale);
                let never_settles = report.and_then(Report::finding).is_some_and(|ash| !ash.has_settled);
                self.send(Command::Census(never_settles.then_some(0)));
            }
        }
    }

    pub fn close_panel(&mut self) {
        if self.page.take().is_some() {
            self.send(Command::CancelStudies);
        }
    }

    /// Whether a page has no answer for the world and the selection as they are.
    pub fn needs_asking(&self, page: Page) -> bool {
        let status = self.status();
        match page {
            Page::About | Page::Find => false,
            Page::Identity => status.identity.as_ref().is_none_or(|report| {
                let is_of_another = |it| it != (self.selection, status.generation);
                report.is_stale
                    || report.finding().map(|it| (it.area, it.generation)).is_some_and(is_of_another)
            }),
            Page::Census => status.ash.as_ref().is_none_or(|report| {
                report.is_stale
                    || report
                        .finding()
                        .is_some_and(|it| !it.has_settled && it.generation != status.generation)
            }),
        }
    }

    fn tour(&mut self, direction: Direction, onward: fn(Stop, Direction) -> Stop) {
        match self.stop.take() {
            Some(stop) => self.visit(Some(onward(stop, direction))),
            None => self.visit_kind(0),
        }
    }
}
