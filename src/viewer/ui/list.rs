//! Long lists of rows, of which only those in view are laid out, and what goes with choosing among them.

use super::access;
use super::style::Colours;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Id, Key, Modifiers, Rect, Response, Role, ScrollArea, Sense, Ui, pos2, vec2};

pub(super) struct List {
    pub id: Id,
    pub count: usize,
    pub row_height: f32,
    pub height: f32,
    /// It is scrolled into view whenever it changes.
    pub highlighted: Option<usize>,
}

impl List {
    /// `row` is given the place of each row in view, and its area, whose background has been painted. It returns the
    /// name of the row.
    pub fn show(
        self,
        ui: &mut Ui,
        colours: &Colours,
        mut row: impl FnMut(&mut Ui, usize, Response) -> String,
    ) {
        let Self { id, count, row_height, height, highlighted } = self;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_newly_highlighted = has_changed(ui, id, (highlighted, count));
            let area = ScrollArea::vertical().id_salt(id).auto_shrink(false).max_height(height);
            area.min_scrolled_height(height).show_rows(ui, row_height, count, |ui, places| {
                if is_newly_highlighted {
                    let rows_down = highlighted.unwrap_or(0) as f32 - places.start as f32;
                    let corner = ui.max_rect().min + vec2(0.0, rows_down * row_height);
                    ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, row_height)), None);
                }
                for place in places {
                    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), row_height));
                    let response = ui.interact(rect, id.with(place), Sense::CLICK);
                    if highlighted == Some(place) {
                        ui.painter().rect_filled(rect, 6, ui.visuals().selection.bg_fill);
                    } else if response.hovered() {
                        ui.painter().rect_filled(rect, 6, colours.raised);
                    }
                    let name = row(ui, place, response.clone());
                    access::name_choice(&response, Role::ListBoxOption, &name, highlighted == Some(place));
                    if highlighted == Some(place) {
                        access::point_at(&response);
                    }
                }
            });
        });
    }
}

/// Takes the presses of Up, Down, Page Up and Page Down, and returns how far they lead.
pub(super) fn take_steps(ui: &Ui, row: isize, page: isize) -> isize {
    let keys = [(Key::ArrowUp, -row), (Key::ArrowDown, row), (Key::PageUp, -page), (Key::PageDown, page)];
    let presses =
        ui.input_mut(|input| keys.map(|(key, _)| input.count_and_consume_key(Modifiers::NONE, key)));
    if presses != [0; 4] {
        // egui has seen them already, and would move the focus.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    keys.into_iter().zip(presses).map(|((_, step), presses)| step * presses as isize).sum()
}

/// Where so many steps lead, among `count` places. From nowhere, any step leads to the first.
pub(super) fn stepped(from: Option<usize>, steps: isize, count: usize) -> Option<usize> {
    if steps == 0 {
        return from;
    }
    Some(from.map_or(0, |from| from.saturating_add_signed(steps)).min(count.checked_sub(1)?))
}

/// Whether a value differs from what it was when last asked about under this id.
pub(super) fn has_changed<T: Clone + PartialEq + Send + Sync + 'static>(ui: &Ui, id: Id, value: T) -> bool {
    // Nothing can be scrolled while it is only being measured.
    if ui.is_sizing_pass() {
        return false;
    }
    ui.data_mut(|data| data.get_temp_mut_or_default::<Option<T>>(id).replace(value.clone()) != Some(value))
}

/// A pointer that lies still must not take the highlight from the keyboard.
pub(super) fn has_pointer_moved(ui: &Ui) -> bool {
    ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_))))
}

/// One line at the left of `rect`, cut short if it must be.
pub(super) fn label(ui: &Ui, rect: Rect, text: &str, size: f32, colour: Color32) {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let line = ui.painter().layout_job(job);
    ui.painter().galley(pos2(rect.left(), rect.center().y - line.size().y / 2.0), line, colour);
}
