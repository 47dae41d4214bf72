//! A window of winit's, as the app and the screen see it.

use crate::error::Result;
use crate::viewer::actions::Action;
use crate::viewer::screen::Target;
use crate::viewer::session::{Departure, Sharing};
use crate::viewer::shell::{Input, Shell};
use std::sync::Arc;
use winit::event::WindowEvent;
use winit::window::{Fullscreen, Window};

pub(super) struct WindowShell {
    input: egui_winit::State,
    window: Arc<Window>,
}

impl WindowShell {
    pub fn new(window: Arc<Window>, context: egui::Context, longest_side: u32) -> Self {
        let scale = Some(window.scale_factor() as f32);
        let longest_side = Some(longest_side as usize);
        let input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, longest_side);
        Self { input, window }
    }

    /// Returns whether the app should be updated.
    pub fn hear(&mut self, event: &WindowEvent) -> bool {
        self.input.on_window_event(&self.window, event).repaint
    }
}

impl Shell for WindowShell {
    fn take_input(&mut self) -> Input {
        let for_egui = self.input.take_egui_input(&self.window);
        let to_open = for_egui.dropped_files.last().map(|file| Departure::Open(file.path().to_owned()));
        Input { for_egui, to_open }
    }

    fn apply(&mut self, output: egui::PlatformOutput, has_dialog: bool) {
        self.input.handle_platform_output(&self.window, output);
        self.input.set_clipboard_shortcuts(has_dialog);
    }

    fn perform(&mut self, action: Action) -> bool {
        if action == Action::FullScreen {
            self.window
                .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        action == Action::FullScreen
    }

    fn clipboard_text(&mut self) -> Result<Option<String>> {
        Ok(self.input.clipboard_text())
    }

    fn copy(&mut self, text: String) {
        self.input.set_clipboard_text(text);
    }

    /// The desktop knows of no site, and the fragment alone is a link too.
    fn link_text(&self, fragment: &str, _: Sharing) -> String {
        format!("#{fragment}")
    }
}

impl Target for Arc<Window> {
    fn for_surface(&self) -> wgpu::SurfaceTarget<'static> {
        self.clone().into()
    }

    fn before_presenting(&self) {
        self.pre_present_notify();
    }
}
