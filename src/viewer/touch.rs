//! Turns fingers into a mouse. One finger is the left button, and two pan and pinch.
//!
//! Two fingers never land at once. So the first presses nothing until it moves or lifts, and if it has moved,
//! `mouse` takes back what it did when the second lands.

use egui::{Event, Modifiers, PointerButton, Pos2, TouchPhase};

/// In points: a finger that wavers by this much has not moved.
const TREMOR: f32 = 6.0;

#[derive(Default)]
pub(super) struct Fingers {
    /// In the order that they landed.
    down: Vec<(u64, Pos2)>,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Gesture {
    /// Also after any other, until the last finger has lifted.
    #[default]
    None,
    Resting(Pos2),
    Dragging,
    Pinching,
}

impl Fingers {
    pub fn handle(&mut self, id: u64, phase: TouchPhase, at: Pos2) -> Vec<Event> {
        match (phase, self.down.iter().position(|&(own, _)| own == id)) {
            (TouchPhase::Start, None) => self.land(id, at),
            (TouchPhase::Move, Some(place)) => self.slide(place, at),
            (TouchPhase::End | TouchPhase::Cancel, Some(place)) => self.lift(place, phase == TouchPhase::End),
            _ => Vec::new(),
        }
    }

    fn land(&mut self, id: u64, at: Pos2) -> Vec<Event> {
        self.down.push((id, at));
        match self.down[..] {
            [_] => {
                self.gesture = Gesture::Resting(at);
                vec![Event::PointerMoved(at)]
            }
            [(_, first), _] => {
                let was_dragging =
                    std::mem::replace(&mut self.gesture, Gesture::Pinching) == Gesture::Dragging;
                let mut events =
                    Vec::from_iter(was_dragging.then(|| button(PointerButton::Primary, first, false)));
                events.extend([
                    Event::PointerMoved(self.middle()),
                    button(PointerButton::Middle, self.middle(), true),
                ]);
                events
            }
            _ => Vec::new(),
        }
    }

    fn slide(&mut self, place: usize, at: Pos2) -> Vec<Event> {
        let before = std::mem::replace(&mut self.down[place].1, at);
        match self.gesture {
            Gesture::Resting(landed) if landed.distance(at) > TREMOR => {
                self.gesture = Gesture::Dragging;
                vec![button(PointerButton::Primary, landed, true), Event::PointerMoved(at)]
            }
            Gesture::Dragging => vec![Event::PointerMoved(at)],
            Gesture::Pinching if place < 2 => {
                let spread = |finger: Pos2| finger.distance(self.down[1 - place].1).max(TREMOR);
                vec![Event::PointerMoved(self.middle()), Event::Zoom(spread(at) / spread(before))]
            }
            _ => Vec::new(),
        }
    }

    /// A finger that the browser has taken away, to scroll with, was not `meant` to tap.
    fn lift(&mut self, place: usize, meant: bool) -> Vec<Event> {
        let mut events = match self.gesture {
            Gesture::Resting(landed) if meant => {
                [true, false].map(|pressed| button(PointerButton::Primary, landed, pressed)).into()
            }
            Gesture::Dragging => vec![button(PointerButton::Primary, self.down[place].1, false)],
            Gesture::Pinching if place < 2 => vec![button(PointerButton::Middle, self.middle(), false)],
            _ => Vec::new(),
        };
        self.down.remove(place);
        if place < 2 {
            self.gesture = Gesture::None;
        }
        events.extend(self.down.is_empty().then_some(Event::PointerGone));
        events
    }

    fn middle(&self) -> Pos2 {
        self.down[0].1.lerp(self.down[1].1, 0.5)
    }
}

fn button(button: PointerButton, pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

#[cfg(test)]
mod tests {
    use super::*;
    use PointerButton::{Middle, Primary};
    use TouchPhase::{Cancel, End, Move, Start};
    use egui::pos2;

    /// All but the moves, for fingers along one line.
    fn events(touches: &[(u64, TouchPhase, f32)]) -> Vec<Event> {
        let mut fingers = Fingers::default();
        let all = touches.iter().flat_map(|&(id, phase, x)| fingers.handle(id, phase, pos2(x, 0.0)));
        all.filter(|event| !matches!(event, Event::PointerMoved(_) | Event::PointerGone)).collect()
    }

    fn at(x: f32, which: PointerButton, pressed: bool) -> Event {
        button(which, pos2(x, 0.0), pressed)
    }

    #[test]
    fn a_tap_and_a_stroke_begin_where_the_finger_landed() {
        let tap = events(&[(7, Start, 10.0), (7, Move, 13.0), (7, End, 13.0)]);
        assert_eq!(tap, [at(10.0, Primary, true), at(10.0, Primary, false)]);
        let stroke = events(&[(7, Start, 10.0), (7, Move, 40.0), (7, End, 40.0)]);
        assert_eq!(stroke, [at(10.0, Primary, true), at(40.0, Primary, false)]);
        assert_eq!(events(&[(7, Start, 10.0), (7, Cancel, 10.0)]), []);
    }

    #[test]
    fn a_pinch_draws_nothing_however_its_fingers_come_and_go() {
        let pinch = [(1, Start, 100.0), (2, Start, 200.0), (3, Start, 0.0), (3, End, 0.0), (2, Move, 300.0)];
        let last_finger = [(1, End, 100.0), (2, Move, 400.0), (2, End, 400.0)];
        let expected = [at(150.0, Middle, true), Event::Zoom(2.0), at(200.0, Middle, false)];
        assert_eq!(events(&[&pinch[..], &last_finger].concat()), expected);
    }
}
