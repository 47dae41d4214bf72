//! What a screen reader is told of the widgets that paint themselves.

use egui::accesskit::Live;
use egui::{Response, Role, WidgetInfo};

pub(super) fn name(response: &Response, role: Role, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), name));
}

/// For one of several, or for something that is switched on and off.
pub(super) fn name_choice(response: &Response, role: Role, name: &str, is_chosen: bool) {
    response.widget_info(|| WidgetInfo::selected(role, response.enabled(), is_chosen, name));
}

/// Has it read out when it appears or changes, wherever the focus is.
pub(super) fn announce(response: &Response) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_live(Live::Polite));
}

/// Tells which entry of a list the keys have reached, while the focus stays in the field that narrows it.
pub(super) fn point_at(entry: &Response) {
    if let Some(focused) =
        entry.ctx.memory(|memory| memory.focused()).filter(|&id| entry.ctx.has_accesskit_node(id))
    {
        entry.ctx.accesskit_node_builder(focused, |node| node.set_active_descendant(entry.id.accesskit_id()));
    }
}
