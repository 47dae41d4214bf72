//! A window of winit's, as the app and the screen see it.

use super::clipboard::{Clipboard, Selection};
use crate::error::{Error, Result};
use crate::viewer::actions::Action;
use crate::viewer::screen::Target;
use crate::viewer::session::{Severity, Sharing};
use crate::viewer::shell::{Input, Shell, commands_to_open};
use egui::{Event, Key, Modifiers, OutputCommand, PointerButton};
use egui_winit::accesskit_winit;
use std::sync::Arc;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window};

/// What another thread wakes the event loop for.
pub(super) enum Wakeup {
    Update,
    ScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Wakeup {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

pub(super) struct WindowShell {
    input: egui_winit::State,
    clipboard: Clipboard,
    has_dialog: bool,
    notices: Vec<(Severity, String)>,
    window: Arc<Window>,
}

impl WindowShell {
    pub fn new(window: Arc<Window>, context: egui::Context, longest_side: u32) -> Self {
        let scale = Some(window.scale_factor() as f32);
        let longest_side = Some(longest_side as usize);
        let mut input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, longest_side);
        input.set_clipboard_shortcuts(false);
        Self { input, clipboard: Clipboard::of(&window), has_dialog: false, notices: Vec::new(), window }
    }

    /// Must come before the window is first shown.
    pub fn offer_to_screen_readers(&mut self, event_loop: &ActiveEventLoop, proxy: EventLoopProxy<Wakeup>) {
        self.input.init_accesskit(event_loop, &self.window, proxy);
    }

    /// The tree of widgets is built only while something reads it.
    pub fn hear_screen_reader(&mut self, event: accesskit_winit::WindowEvent) {
        use accesskit_winit::WindowEvent::{AccessibilityDeactivated, ActionRequested, InitialTreeRequested};
        match event {
            InitialTreeRequested => self.input.egui_ctx().enable_accesskit(),
            ActionRequested(request) => self.input.on_accesskit_action_request(request),
            AccessibilityDeactivated => self.input.egui_ctx().disable_accesskit(),
        }
    }

    /// Returns whether the app should be updated.
    pub fn hear(&mut self, event: &WindowEvent) -> bool {
        self.input.on_window_event(&self.window, event).repaint
    }

    /// What a key or a click does to the clipboard in a text field, if anything.
    fn clipboard_event(&mut self, event: &Event) -> Option<Event> {
        match *event {
            Event::Key { key, pressed: true, modifiers, .. } => match clipboard_key(key, modifiers) {
                Key::Cut => Some(Event::Cut),
                Key::Copy => Some(Event::Copy),
                Key::Paste => {
                    let text = self.clipboard.get(Selection::Clipboard).ok()??;
                    Some(Event::Paste(text.replace("\r\n", "\n")))
                }
                _ => None,
            },
            Event::PointerButton { pos, button: PointerButton::Middle, pressed: true, .. } => {
                Some(Event::MiddleClickPaste { pos, text: self.clipboard.get(Selection::Primary).ok()?? })
            }
            _ => None,
        }
    }
}

/// `Key::Cut`, `Key::Copy` or `Key::Paste` for the shortcuts that stand for them, and otherwise the key itself.
fn clipboard_key(key: Key, modifiers: Modifiers) -> Key {
    match key {
        Key::X if modifiers.command_only() => Key::Cut,
        Key::C if modifiers.command_only() => Key::Copy,
        Key::V if modifiers.command_only() => Key::Paste,
        Key::Delete if cfg!(windows) && modifiers.shift => Key::Cut,
        Key::Insert if modifiers.ctrl => Key::Copy,
        Key::Insert if modifiers.shift => Key::Paste,
        _ => key,
    }
}

impl Shell for WindowShell {
    fn take_input(&mut self) -> Input {
        let mut for_egui = self.input.take_egui_input(&self.window);
        if self.has_dialog {
            for event in std::mem::take(&mut for_egui.events) {
                let for_clipboard = self.clipboard_event(&event);
                // A shortcut must not act as its key too, while a click must still move the focus.
                let is_replaced = for_clipboard.is_some() && matches!(event, Event::Key { .. });
                for_egui.events.extend((!is_replaced).then_some(event).into_iter().chain(for_clipboard));
            }
        }
        let to_open =
            commands_to_open(for_egui.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        Input { for_egui, to_open, notices: std::mem::take(&mut self.notices), is_touch: false }
    }

    fn apply(&mut self, output: egui::PlatformOutput, has_dialog: bool) {
        for command in &output.commands {
            // A text field has no way to show a failure.
            _ = match command {
                OutputCommand::CopyText(text) => self.clipboard.set(Selection::Clipboard, text.clone()),
                OutputCommand::TextSelectionSettled(text) => {
                    self.clipboard.set(Selection::Primary, text.clone())
                }
                _ => Ok(()),
            };
        }
        self.input.handle_platform_output(&self.window, output);
        self.has_dialog = has_dialog;
    }

    fn perform(&mut self, action: Action) -> bool {
        if action == Action::FullScreen {
            self.window
                .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        action == Action::FullScreen
    }

    fn clipboard_text(&mut self, _: Action) -> Result<Option<String>> {
        let text = self.clipboard.get(Selection::Clipboard)?;
        text.ok_or_else(|| Error::input("the clipboard holds no text")).map(Some)
    }

    fn copy(&mut self, text: String, notice: String) {
        self.notices.push(match self.clipboard.set(Selection::Clipboard, text) {
            Ok(()) => (Severity::Info, notice),
            Err(error) => (Severity::Error, error.to_string()),
        });
    }

    /// The desktop knows of no site unless it is told of one.
    fn link_text(&self, fragment: &str, _: Sharing) -> String {
        format!("{}#{fragment}", std::env::var("TORUS_LIFE_SITE").unwrap_or_default())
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
