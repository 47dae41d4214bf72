//! What presses and drags on the cells mean.

use super::Controller;
use super::grip::Grip;
use crate::space::Rect;
use crate::viewer::actions::Tool;
use crate::viewer::session::{Cell, Editing, FloatingCells, Severity, region};
use std::sync::Arc;

/// A click that wavers by so many pixels is still a click.
const TREMOR: f64 = 2.0;
/// In points: how near an edge of the selection catches it, and how near the canvas's a drag begins to scroll.
const EDGE_REACH: f64 = 5.0;
/// A drag past the canvas scrolls so many times a second the distance that it is past, and this much more.
const SCROLL_RATE: f64 = 8.0;
const SCROLL_HEAD_START: f64 = 24.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::viewer) enum Button {
    Left,
    /// Middle or right.
    Other,
}

pub(super) struct Drag {
    button: Button,
    /// The pixel and the cell that were pressed.
    pressed: [f64; 2],
    from: Cell,
    has_moved: bool,
    purpose: Purpose,
}

enum Purpose {
    /// The last cell that was drawn.
    Drawing(Cell),
    /// The selection as it was.
    Selecting(Option<Rect>),
    /// A floating paste, and whether that is to go on floating.
    Placing(bool),
    /// It waits for the release, since a press may be the start of a gesture.
    Flooding,
    Resizing(Grip),
    /// The selection as it was, and a picture of its cells once that has come.
    Moving(Rect, Option<Arc<FloatingCells>>),
    Panning,
}

impl Controller {
    pub fn hovered_cell(&self) -> Option<Cell> {
        self.pointer.map(|position| self.navigator.camera.cell_at(position))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.drag, Some(Drag { purpose: Purpose::Panning, .. }))
    }

    /// Where the pointer has hold of the selection, or would with a press.
    pub fn grip(&self, shift: bool) -> Option<Grip> {
        match self.drag.as_ref().map(|drag| &drag.purpose) {
            Some(Purpose::Resizing(grip)) => return Some(*grip),
            Some(Purpose::Moving(area, _)) => return Some(Grip { area: *area, edges: [0, 0] }),
            Some(_) => return None,
            None => {}
        }
        let navigator = &self.navigator;
        let reach = EDGE_REACH * navigator.pixels_per_point;
        let grip = Grip::at(self.selection?, navigator.surface, &navigator.camera, self.pointer?, reach)?;
        let can_hold = if grip.is_inside() {
            self.tool == Tool::Select && !shift
        } else {
            self.tool == Tool::Select || shift
        };
        (can_hold && self.floating_paste.is_none()).then_some(grip)
    }

    /// Cells that are on their way somewhere, floating or by a drag, and where they would go.
    pub fn floating(&self) -> Option<(&Arc<FloatingCells>, Rect)> {
        if let Some(Drag { purpose: Purpose::Moving(_, Some(held)), .. }) = &self.drag {
            return Some((held, self.selection?));
        }
        let floating = self.floating_paste.as_ref()?;
        Some((&floating.held, floating.held.area_at(floating.anchor(self.hovered_cell()))))
    }

    /// Where the selection was, while its cells are being dragged.
    pub(super) fn dragged_from(&self) -> Option<Rect> {
        if let Purpose::Moving(area, _) = self.drag.as_ref()?.purpose { Some(area) } else { None }
    }

    pub(super) fn show_lifted(&mut self, held: Arc<FloatingCells>) {
        if let Some(Drag { purpose: Purpose::Moving(area, picture), .. }) = &mut self.drag {
            let lifted = held.cells.area();
            *picture = ((lifted.width, lifted.height) == (area.width, area.height)).then_some(held);
        }
    }

    pub fn press(&mut self, button: Button, position: [f64; 2], shift: bool) {
        if self.drag.is_some() {
            return;
        }
        self.move_to(position);
        let cell = self.navigator.camera.cell_at(position);
        let purpose = match (button, self.grip(shift)) {
            (Button::Other, _) => Purpose::Panning,
            _ if self.floating_paste.is_some() => Purpose::Placing(shift),
            (_, Some(grip)) if grip.is_inside() => Purpose::Moving(grip.area, None),
            (_, Some(grip)) => Purpose::Resizing(grip),
            _ if shift || self.tool == Tool::Select => Purpose::Selecting(self.selection.take()),
            _ if self.tool == Tool::Move => Purpose::Panning,
            _ if self.navigator.camera.scale() < 1.0 => {
                return self.notify(Severity::Info, "zoom in to draw: from here a cell is too small to see");
            }
            _ if let Tool::Draw(figure) = self.tool => {
                self.send(Editing::PenDown(cell, self.pen_state(), figure));
                Purpose::Drawing(cell)
            }
            _ => Purpose::Flooding,
        };
        self.drag = Some(Drag { button, pressed: position, from: cell, has_moved: false, purpose });
    }

    pub fn move_to(&mut self, position: [f64; 2]) {
        let last = self.pointer.replace(position).unwrap_or(position);
        let cell = self.navigator.camera.cell_at(position);
        if let Some(floating) = &mut self.floating_paste {
            floating.follow(position, cell);
        }
        let surface = self.navigator.surface;
        let Some(drag) = &mut self.drag else { return };
        let had_moved = drag.has_moved;
        drag.has_moved |= (position[0] - drag.pressed[0]).hypot(position[1] - drag.pressed[1]) > TREMOR;
        let by = (cell.0 - drag.from.0, cell.1 - drag.from.1);
        match &mut drag.purpose {
            Purpose::Drawing(drawn) if *drawn != cell => {
                *drawn = cell;
                self.send(Editing::PenTo(cell));
            }
            Purpose::Selecting(_) if drag.has_moved => {
                self.selection = region::between(surface, drag.from, cell)
            }
            Purpose::Resizing(grip) if drag.has_moved => self.selection = grip.resized(surface, by),
            &mut Purpose::Moving(area, _) if drag.has_moved => {
                self.selection = Some(area.moved(by.0, by.1));
                if !had_moved {
                    self.send(Editing::Lift(area));
                }
            }
            Purpose::Panning => self.steer().drag([last[0] - position[0], last[1] - position[1]]),
            _ => {}
        }
    }

    /// Scrolls for so many seconds if a drag has gone past an edge, and says whether it has.
    pub(super) fn scroll_with_drag(&mut self, seconds: f64) -> bool {
        let is_at_work = self.drag.as_ref().is_some_and(|drag| drag.has_moved) && !self.is_panning();
        let Some(pointer) = self.pointer.filter(|_| is_at_work) else { return false };
        // In a window that fills the screen, the pointer can reach an edge but not pass it.
        let margin = EDGE_REACH * self.navigator.pixels_per_point;
        let size = self.navigator.camera.size().map(f64::from);
        let past = [0, 1]
            .map(|axis| (pointer[axis] - size[axis] + margin).max(0.0) + (pointer[axis] - margin).min(0.0));
        if past == [0.0; 2] {
            return false;
        }
        let speed = |past: f64| {
            if past == 0.0 { 0.0 } else { (past + SCROLL_HEAD_START.copysign(past)) * SCROLL_RATE }
        };
        self.steer().drag(past.map(|past| speed(past) * seconds));
        self.move_to(pointer);
        true
    }

    /// Ends any drag, when its button's release will not be heard.
    pub fn let_go(&mut self) {
        self.drag.take_if(|drag| matches!(drag.purpose, Purpose::Placing(_) | Purpose::Flooding));
        self.release(Button::Left);
        self.release(Button::Other);
    }

    /// Takes back all that a finger has done since it landed, when that turns out to be the start of a gesture.
    pub fn cancel_drag(&mut self) {
        self.abandon_drag();
        match self.drag.take_if(|drag| drag.button == Button::Left).map(|drag| drag.purpose) {
            Some(Purpose::Drawing(_)) => self.send(Editing::PenCancel),
            Some(Purpose::Selecting(earlier)) => self.selection = earlier,
            _ => {}
        }
    }

    /// Puts the selection back if it was being dragged, and says whether it was.
    pub(super) fn abandon_drag(&mut self) -> bool {
        let area = match self.drag.as_ref().map(|drag| &drag.purpose) {
            Some(Purpose::Moving(area, _) | Purpose::Resizing(Grip { area, .. })) => *area,
            _ => return false,
        };
        self.selection = Some(area);
        self.drag = None;
        true
    }

    pub fn release(&mut self, button: Button) {
        let Some(drag) = self.drag.take_if(|drag| drag.button == button) else { return };
        match (drag.purpose, self.selection) {
            (Purpose::Drawing(_), _) => self.send(Editing::PenUp),
            (Purpose::Flooding, selection) => {
                self.send(Editing::Flood(drag.from, self.pen_state(), selection))
            }
            (Purpose::Placing(keeps_it), _) => self.put_down(keeps_it),
            (Purpose::Moving(area, _), Some(target)) if drag.has_moved => {
                self.selection = Some(area);
                self.shift_selection((target.x - area.x, target.y - area.y));
            }
            (Purpose::Moving(..), _) => self.selection = None,
            _ => {}
        }
    }
}
