//! The page, as the app sees it.

use super::host::Page;
use super::input::Inbox;
use crate::error::Result;
use crate::viewer::actions::Action;
use crate::viewer::session::Sharing;
use crate::viewer::shell::{Input, Shell};
use egui::{CursorIcon, OutputCommand, Pos2, ViewportId};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::Closure;
use web_time::Instant;

pub(super) struct PageShell {
    page: Page,
    inbox: Rc<RefCell<Inbox>>,
    longest_side: u32,
    started: Instant,
    wants_text: bool,
}

impl PageShell {
    pub fn new(page: Page, longest_side: u32) -> Self {
        let mut inbox = Inbox::default();
        inbox.is_embedded = page.is_embedded();
        Self { page, inbox: Rc::new(inbox.into()), longest_side, started: Instant::now(), wants_text: false }
    }

    pub fn listen(&self) {
        // Once the viewer has ended, every event is the browser's again.
        let inbox = Rc::downgrade(&self.inbox);
        let receive = move |json: String| {
            let event = serde_json::from_str(&json).ok();
            inbox.upgrade().zip(event).is_some_and(|(inbox, event)| inbox.borrow_mut().add(event))
        };
        self.page.listen(Closure::<dyn Fn(String) -> bool>::new(receive).into_js_value());
    }

    /// The canvas's pixels, and how many of them are in a point. Too large a canvas has fewer, and is stretched.
    pub fn size_and_scale(&self) -> ([u32; 2], f32) {
        let size = [self.page.width(), self.page.height()];
        let share = (self.longest_side as f32 / size[0].max(size[1]) as f32).min(1.0);
        (size.map(|side| ((side as f32 * share) as u32).min(self.longest_side)), self.page.scale() * share)
    }
}

impl Shell for PageShell {
    fn take_input(&mut self) -> Input {
        let (size, scale) = self.size_and_scale();
        let mut inbox = self.inbox.borrow_mut();
        let mut for_egui = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                Pos2::ZERO,
                size.map(|side| side as f32 / scale).into(),
            )),
            max_texture_side: Some(self.longest_side as usize),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: std::mem::take(&mut inbox.events),
            ..Default::default()
        };
        for_egui.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let (to_open, notices) = (std::mem::take(&mut inbox.to_open), std::mem::take(&mut inbox.notices));
        Input { for_egui, to_open, notices, is_touch: self.page.is_touch() }
    }

    fn apply(&mut self, output: egui::PlatformOutput, has_dialog: bool) {
        self.inbox.borrow_mut().has_dialog = has_dialog;
        self.page.show_cursor(cursor_name(output.cursor_icon));
        if std::mem::replace(&mut self.wants_text, output.ime.is_some()) != self.wants_text {
            self.page.show_keyboard(self.wants_text);
        }
        for command in output.commands {
            match command {
                OutputCommand::CopyText(text) => self.page.copy(&text, None),
                OutputCommand::OpenUrl(link) => self.page.open_in_new_tab(&link.url),
                _ => {}
            }
        }
    }

    fn perform(&mut self, action: Action) -> bool {
        match action {
            Action::Open | Action::Place => self.page.pick_file(action == Action::Place),
            Action::FullScreen => self.page.toggle_full_screen(),
            Action::TestGpu => self.page.open_in_new_tab(&self.page.address("report.html")),
            _ => return false,
        }
        true
    }

    fn clipboard_text(&mut self, action: Action) -> Result<Option<String>> {
        self.page.read_clipboard(if action == Action::Paste { "paste" } else { "open" });
        Ok(None)
    }

    fn copy(&mut self, text: String, notice: String) {
        self.page.copy(&text, Some(notice));
    }

    fn link_text(&self, fragment: &str, sharing: Sharing) -> String {
        match sharing {
            Sharing::Link => self.page.address(&format!("./#{fragment}")),
            Sharing::Embedding => {
                // The browser has escaped any quotation mark or angle bracket in an address.
                let source = self.page.address(&format!("embed.html#{fragment}")).replace('&', "&amp;");
                // Many sites take the style out.
                let size = r#"width="100%" height="360" style="max-width:560px;border:0""#;
                format!(r#"<iframe src="{source}" {size} title="Game of Life" loading="lazy"></iframe>"#)
            }
        }
    }
}

fn cursor_name(icon: CursorIcon) -> &'static str {
    match icon {
        CursorIcon::Crosshair => "crosshair",
        CursorIcon::Grab => "grab",
        CursorIcon::Grabbing => "grabbing",
        CursorIcon::Move => "move",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::ResizeHorizontal => "ew-resize",
        CursorIcon::ResizeVertical => "ns-resize",
        CursorIcon::ResizeNeSw => "nesw-resize",
        CursorIcon::ResizeNwSe => "nwse-resize",
        CursorIcon::Text => "text",
        _ => "default",
    }
}
