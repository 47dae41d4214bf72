//! What keys and the pointer mean. This holds the state that must answer at once (the camera, the
//! tool, the selection, a paste in hand) and turns everything else into commands for the session.

#[cfg(test)]
mod tests;

use super::actions::{Action, Tool};
use super::navigator::Navigator;
use super::session::{Cell, Command, Departure, Event, Severity, Speed, Status, Turn, recast, region};
use crate::cells::grid::Grid;
use crate::cells::pattern::Pattern;
use crate::error::{Error, Result};
use crate::render::Theme;
use crate::render::device::Look;
use crate::space::{Rect, Surface};
use std::sync::Arc;

/// The share of the view that an arrow key moves.
const SCROLL_SHARE: f64 = 0.125;

/// What the controller cannot do for itself.
pub(super) enum Request {
    Session(Command),
    /// An action that needs a dialog, the clipboard or the window.
    Window(Action),
    Notice(Severity, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Button {
    Left,
    /// Middle or right.
    Other,
}

enum Drag {
    Drawing(Cell),
    /// From a cell, which was pressed at a pixel.
    Selecting(Cell, [f64; 2]),
    Panning(Button),
}

pub(super) struct Controller {
    /// The session's last word. Nothing in the window changes it.
    status: Status,
    /// A speed that has been asked for since then.
    asked_speed: Option<Speed>,
    pub navigator: Navigator,
    pub look: Look,
    pub tool: Tool,
    /// The state that was last picked to draw. The rule may have lost it since.
    picked_state: u8,
    /// The last word on a cell under the pointer: where it is on the grid, and its state.
    pub probed: Option<(Cell, u8)>,
    pub follows: bool,
    pub shows_minimap: bool,
    pub shows_plot: bool,
    pub selection: Option<Rect>,
    /// Cells that follow the pointer until they are put down.
    pub in_hand: Option<Arc<Grid>>,
    /// Where the pointer is, in the camera's pixels, while it is over the cells or dragging.
    pub pointer: Option<[f64; 2]>,
    drag: Option<Drag>,
    pub requests: Vec<Request>,
}

impl Controller {
    pub fn new(status: Status, theme: Theme, size: [u32; 2]) -> Self {
        Self {
            navigator: Navigator::new(status.surface, size),
            status,
            asked_speed: None,
            look: Look { theme, grid_lines: true, seams: true },
            tool: Tool::Draw,
            picked_state: 1,
            probed: None,
            follows: false,
            shows_minimap: true,
            shows_plot: true,
            selection: None,
            in_hand: None,
            pointer: None,
            drag: None,
            requests: Vec::new(),
        }
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn receive(&mut self, status: Status) {
        self.status = status;
        self.asked_speed = None;
    }

    /// The speed for the slider to show, which must not spring back while the session is busy.
    pub fn speed(&self) -> Speed {
        self.asked_speed.unwrap_or(self.status.speed)
    }

    pub fn ask_for_speed(&mut self, speed: Speed) {
        self.asked_speed = Some(speed);
        self.send(Command::SetSpeed(speed));
    }

    /// The state that the pen draws.
    pub fn pen_state(&self) -> u8 {
        let states = self.status.rule.states();
        if states > 2 && u16::from(self.picked_state) < states { self.picked_state } else { 1 }
    }

    pub fn set_pen_state(&mut self, state: u8) {
        self.picked_state = state;
    }

    /// Goes round the rule's states.
    fn shift_pen_state(&mut self, by: i16) {
        let states = self.status.rule.states() as i16;
        if states > 2 {
            self.picked_state = (i16::from(self.pen_state()) + by).rem_euclid(states) as u8;
        }
    }

    pub fn send(&mut self, command: Command) {
        self.requests.push(Request::Session(command));
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.requests.push(Request::Notice(Severity::Error, error.to_string()));
        }
    }

    /// Takes in an event that concerns the view, and gives back any other.
    pub fn observe(&mut self, event: Event) -> Option<Event> {
        let grid = self.navigator.surface.size().map(|size| size.area());
        match event {
            Event::Arrived(surface, census) => {
                self.selection = None;
                self.drag = None;
                self.follows = false;
                self.navigator.arrive(surface, census);
            }
            Event::Fit(live) => self.navigator.fit(live.or(grid).unwrap_or(Rect::centred(1, 1))),
            Event::Moved(live) => {
                if self.navigator.surface.images(live, self.navigator.camera.view()).next().is_none() {
                    self.navigator.fit(live);
                }
            }
            Event::Selected(area) => self.selection = area.or(grid),
            other => return Some(other),
        }
        None
    }

    pub fn is_available(&self, action: Action) -> bool {
        match action {
            Action::Undo => self.status.can_undo,
            Action::Redo => self.status.can_redo,
            Action::Cut | Action::Copy | Action::Erase | Action::Fill => self.selection.is_some(),
            Action::Turn(_) => self.selection.is_some() || self.in_hand.is_some(),
            Action::NextState | Action::PreviousState => self.status.rule.states() > 2,
            Action::FitGrid => self.status.surface != Surface::UNBOUNDED,
            Action::OtherEngine => self.status.other_engine().is_some(),
            _ => true,
        }
    }

    /// Whether an action that switches something has it on.
    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Use(tool) => self.tool == tool,
            Action::Follow => self.follows,
            Action::GridLines => self.look.grid_lines,
            Action::Minimap => self.shows_minimap,
            Action::Plot => self.shows_plot,
            _ => false,
        }
    }

    pub fn perform(&mut self, action: Action) {
        let middle = self.navigator.middle();
        match action {
            Action::Reseed => self.send(Command::Leave(Departure::Reseed)),
            Action::Quit => self.send(Command::Leave(Departure::Quit)),
            Action::Clear => self.send(Command::Clear),
            Action::OtherEngine => match self.status.other_engine() {
                Some(other) => self.send(Command::SetEngine(other)),
                None => self.perform(Action::Engine),
            },
            Action::Save if self.status.path.is_some() => self.send(Command::Save(None, None)),
            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Cut => self.on_selection(Command::Cut),
            Action::Copy => self.on_selection(Command::Copy),
            Action::Erase => self.on_selection(Command::Erase),
            Action::Fill => self.on_selection(Command::Fill),
            Action::SelectAll => self.send(Command::SelectAll),
            Action::Turn(turn) => {
                let outcome = self.turn(turn);
                self.report(outcome);
            }
            Action::Use(tool) => self.tool = tool,
            Action::NextState => self.shift_pen_state(1),
            Action::PreviousState => self.shift_pen_state(-1),
            Action::RunOrStop => self.send(Command::RunOrStop),
            Action::NextGeneration => self.send(Command::NextGeneration),
            Action::NextStep => self.send(Command::NextStep),
            Action::StepBack => self.send(Command::StepBack),
            Action::Reset => self.send(Command::Reset),
            Action::Faster => self.send(Command::ChangeSpeed(1)),
            Action::Slower => self.send(Command::ChangeSpeed(-1)),
            Action::Cancel if self.in_hand.is_some() => self.in_hand = None,
            Action::Cancel => {
                self.selection = self.selection.filter(|_| self.status.running);
                self.send(Command::Stop);
            }
            Action::ZoomIn => self.steer().zoom_by(1.0, middle),
            Action::ZoomOut => self.steer().zoom_by(-1.0, middle),
            Action::OnePixel => self.steer().zoom_to(1.0, middle),
            Action::FitGrid if self.is_available(action) => self.steer().fit_grid(),
            Action::Fit | Action::FitGrid => self.send(Command::Fit),
            Action::Follow if self.follows => self.follows = false,
            Action::Follow => {
                self.follows = true;
                self.send(Command::Fit);
            }
            Action::Scroll(way) => self.steer().scroll(way.map(|sign| f64::from(sign) * SCROLL_SHARE)),
            Action::GridLines => self.look.grid_lines ^= true,
            Action::Minimap => self.shows_minimap ^= true,
            Action::Plot => self.shows_plot ^= true,
            Action::NextTheme => {
                let mut themes = Theme::ALL.into_iter().skip_while(|&theme| theme != self.look.theme);
                self.look.theme = themes.nth(1).unwrap_or(Theme::ALL[0]);
            }
            _ => self.requests.push(Request::Window(action)),
        }
    }

    /// The navigator, for a movement of the user's own, which ends following.
    pub fn steer(&mut self) -> &mut Navigator {
        self.follows = false;
        &mut self.navigator
    }

    fn on_selection(&mut self, command: impl FnOnce(Rect) -> Command) {
        let nothing =
            || Request::Notice(Severity::Info, "nothing is selected: drag with Shift held".to_owned());
        self.requests.push(self.selection.map_or_else(nothing, |area| Request::Session(command(area))));
    }

    fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(cells) = &mut self.in_hand {
            *cells = Arc::new(turn.cells(Grid::clone(cells))?);
            return Ok(());
        }
        let turned = self.selection.map(|area| turn.area(area));
        self.selection.map_or(Ok(()), |area| turn.check(self.status.surface, area))?;
        self.on_selection(|area| Command::Turn(area, turn));
        self.selection = turned;
        Ok(())
    }

    /// Takes a pattern in hand, to be put down by a click.
    pub fn pick_up(&mut self, pattern: &Pattern) -> Result<()> {
        // Marks whose own rule cannot be run are still good under one that can.
        let pattern =
            pattern.clone().with_all_states().unwrap_or_else(|_| pattern.clone().under(self.status.rule));
        let live =
            pattern.cells.census()?.bounding_box.ok_or_else(|| Error::input("it has no live cells"))?;
        region::check(self.status.surface, Rect::centred(live.width, live.height))?;
        let theirs = pattern.rule.rule;
        let ours = self.status.rule;
        let (cells, loss) = recast(pattern.cells.read(live)?, theirs, ours)?;
        self.in_hand = Some(Arc::new(cells));
        let other_rule = (theirs.without_marks() != ours.without_marks())
            .then(|| format!("this pattern is for {theirs}, and the rule here is {ours}"));
        let warnings = pattern.warnings.iter().cloned().chain(other_rule).chain(loss);
        self.requests.extend(warnings.map(|text| Request::Notice(Severity::Warning, text)));
        Ok(())
    }

    pub fn hovered_cell(&self) -> Option<Cell> {
        self.pointer.map(|position| self.navigator.camera.cell_at(position))
    }

    /// The cell of the grid whose state is worth showing.
    pub fn cell_to_probe(&self) -> Option<Cell> {
        let (x, y) = self.hovered_cell().filter(|_| self.status.rule.states() > 2)?;
        self.status.surface.fold(x, y)
    }

    pub fn hovered_state(&self) -> Option<u8> {
        self.probed.filter(|&(cell, _)| self.cell_to_probe() == Some(cell)).map(|(_, state)| state)
    }

    /// Where the cells in hand would go: as in Golly, their top-left corner is under the pointer.
    pub fn landing(&self) -> Option<Rect> {
        let area = self.in_hand.as_ref()?.area();
        let (x, y) = self.hovered_cell()?;
        Some(Rect::new(x, y, area.width, area.height))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.drag, Some(Drag::Panning(_)))
    }

    pub fn press(&mut self, button: Button, position: [f64; 2], shift: bool) {
        if self.drag.is_some() {
            return;
        }
        self.pointer = Some(position);
        let cell = self.navigator.camera.cell_at(position);
        self.drag = match (button, self.in_hand.clone().zip(self.landing()), self.tool) {
            (Button::Left, Some((cells, area)), _) => {
                let fits = region::check(self.status.surface, area);
                if fits.is_ok() {
                    self.send(Command::Paste(cells, cell));
                    self.in_hand.take_if(|_| !shift);
                }
                return self.report(fits);
            }
            (Button::Left, _, tool) if shift || tool == Tool::Select => {
                self.selection = None;
                Some(Drag::Selecting(cell, position))
            }
            (Button::Left, _, Tool::Draw) => {
                self.send(Command::PenDown(cell, self.pen_state()));
                Some(Drag::Drawing(cell))
            }
            _ => Some(Drag::Panning(button)),
        };
    }

    pub fn move_to(&mut self, position: [f64; 2]) {
        let last = self.pointer.replace(position).unwrap_or(position);
        let cell = self.navigator.camera.cell_at(position);
        match self.drag {
            Some(Drag::Drawing(drawn)) if drawn != cell => {
                self.drag = Some(Drag::Drawing(cell));
                self.send(Command::PenTo(cell));
            }
            // A click that wavers by a pixel or two is still a click, and only deselects.
            Some(Drag::Selecting(from, pressed))
                if self.selection.is_some()
                    || (position[0] - pressed[0]).hypot(position[1] - pressed[1]) > 2.0 =>
            {
                self.selection = region::between(self.status.surface, from, cell);
            }
            Some(Drag::Panning(_)) => self.steer().drag([last[0] - position[0], last[1] - position[1]]),
            _ => {}
        }
    }

    /// Ends any drag, when its button's release will not be heard.
    pub fn let_go(&mut self) {
        self.release(Button::Left);
        self.release(Button::Other);
    }

    pub fn release(&mut self, button: Button) {
        let holder = if let Some(Drag::Panning(holder)) = self.drag { holder } else { Button::Left };
        if let Some(Drag::Drawing(_)) = self.drag.take_if(|_| holder == button) {
            self.send(Command::PenUp);
        }
    }
}
